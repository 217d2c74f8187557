package storage_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"whiteboard/storage"
)

type fields struct {
	Title   string `yaml:"title,omitempty"`
	ReplyTo string `yaml:"reply_to,omitempty"`
	Status  string `yaml:"status,omitempty"`
}

func saved(t *testing.T, as encoding.Encoding, lineEnd, text string) string {
	t.Helper()
	data, err := as.NewEncoder().String(strings.ReplaceAll(text, "\n", lineEnd))
	must(t, err)
	return data
}

// parse takes status for the only cache key.
func parse(file string) (*storage.Document, fields, error) {
	var front fields
	doc, err := storage.ParseDocument([]byte(file), "status")
	if err == nil {
		err = doc.Decode(&front)
	}
	return doc, front, err
}

func TestAnEditKeepsTheEncodingTheBOMAndTheLineEnds(t *testing.T) {
	for name, as := range map[string]encoding.Encoding{
		"UTF-8":            unicode.UTF8,
		"UTF-8 with a BOM": unicode.UTF8BOM,
		"UTF-16LE":         unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":         unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			doc, front, err := parse(saved(t, as, lineEnd, "---\ntitle: Café\n---\n語\n🎉\n"))
			must(t, err)
			if front.Title != "Café" || doc.Body != "語\n🎉" {
				t.Errorf("%s, %q: read %+v and %q", name, lineEnd, front, doc.Body)
			}
			got, err := doc.Edit(nil, fields{Status: "old"})
			must(t, err)
			if want := saved(t, as, lineEnd, "---\ntitle: Café\nstatus: old\n---\n語\n🎉\n"); string(got) != want {
				t.Errorf("%s, %q: wrote %q, want %q", name, lineEnd, got, want)
			}
		}
	}
}

func TestAFileThatIsNotTextIsRefusedWithTheRemedy(t *testing.T) {
	for name, file := range map[string]string{
		"Latin-1":                saved(t, charmap.ISO8859_1, "\n", "title: Café\n"),
		"bad bytes after a BOM":  "\uFEFFtitle: Caf\xe9\n",
		"UTF-16LE without a BOM": saved(t, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "\n", "title: Cafe\n"),
		"UTF-16BE without a BOM": saved(t, unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "\n", "title: Café\n"),
		"UTF-32":                 saved(t, utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), "\n", "title: Café\n"),
		"a tail of NULs":         "title: Café\n\x00\x00",
	} {
		_, _, asDocument := parse(file)
		asYAML := storage.UnmarshalYAML([]byte(file), &fields{})
		for _, err := range []error{asDocument, asYAML} {
			if err == nil || !strings.Contains(err.Error(), "save it as UTF-8") {
				t.Errorf("%s: got %v", name, err)
			}
		}
	}
}

func TestFrontMatterIsToldFromTheBody(t *testing.T) {
	const conflict = "<<<<<<< ours\nstatus: a\n=======\nstatus: b\n>>>>>>> theirs\n"
	for _, test := range []struct {
		file, body string
		front      fields
		mangled    bool
	}{
		{file: ""},
		{file: "text\n---\nmore\n", body: "text\n---\nmore"},
		{file: "---\n---\ntext\n\n", body: "text\n"},
		{file: "\n \n--- \ntitle: a\n---\t\n---\n", body: "---", front: fields{Title: "a"}},
		{file: "---\u00a0\ntitle: a\n---\u00a0\ntext", body: "text", front: fields{Title: "a"}},
		{file: "---\rTitle: a\rReply-To: b\r2026-12-25: other\r---\rtext", body: "text", front: fields{Title: "a", ReplyTo: "b"}},
		{file: "---\ntitle: a\n" + conflict + "---\n", front: fields{Title: "a"}, mangled: true},
	} {
		doc, front, err := parse(test.file)
		must(t, err)
		if doc.Body != test.body || front != test.front || doc.Mangled() != test.mangled {
			t.Errorf("%q: got %q and %+v, and mangled is %t", test.file, doc.Body, front, doc.Mangled())
		}
	}
}

func TestBrokenFrontMatterIsRefusedWithTheCause(t *testing.T) {
	for file, want := range map[string]string{
		"---\ntitle: a\n":                                     "no closing ---",
		"\n---\ntitle: a\nstatus: b: c\n---\n":                "bad YAML: line 4",
		"---\ntitle: a\nTitle: b\n---\n":                      "already defined",
		"---\n- a\n---\n":                                     "key: value",
		"---\n<<<<<<< a\nstatus: a\n---\n":                    "merge markers",
		"---\n<<<<<<< a\ntitle: a\n=======\n>>>>>>> b\n---\n": "merge markers",
	} {
		if _, _, err := parse(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", file, err, want)
		}
	}
}

func TestAnEditOfYAMLKeepsCommentsAndOtherKeys(t *testing.T) {
	for file, want := range map[string]string{
		"title: a":                            "title: a\nstatus: new\n",
		"'Status': old\ntitle: a # why\n":     "title: a # why\nstatus: new\n",
		"status:\n  # why\n- old\ntitle: a\n": "  # why\ntitle: a\nstatus: new\n",
		"data:\n  status: inner\n":            "data:\n  status: inner\nstatus: new\n",
	} {
		got, err := storage.EditYAML([]byte(file), []string{"status"}, fields{Status: "new"})
		if err != nil || string(got) != want {
			t.Errorf("%q: got %q, %v", file, got, err)
		}
	}
}

func TestTextThatYAMLCouldMisreadIsQuoted(t *testing.T) {
	for title, want := range map[string]string{
		"plain words": `plain words`,
		"No":          `"No"`,
		"12":          `"12"`,
		"a: b":        `'a: b'`,
		"\ta\nb\x00":  `"\ta\nb\0"`,
	} {
		data, err := storage.MarshalYAML(fields{Title: title})
		must(t, err)
		var back fields
		must(t, storage.UnmarshalYAML(data, &back))
		if string(data) != "title: "+want+"\n" || back.Title != title {
			t.Errorf("%q is written as %q, and read as %q", title, data, back.Title)
		}
	}
}
