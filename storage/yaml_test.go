package storage_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"whiteboard/storage"
)

func frontMatter(t *testing.T, front string) (*storage.Document, error) {
	t.Helper()
	doc, err := storage.ParseDocument([]byte("---\n" + front + "\n---\ntext\n"))
	if err != nil {
		return nil, err
	}
	return doc, doc.Decode(&fields{})
}

// numbered repeats a pattern, with a new number for its %d each time.
func numbered(pattern string, count int) string {
	var out strings.Builder
	for i := range count {
		fmt.Fprintf(&out, pattern, i)
	}
	return out.String()
}

func TestHugeFrontMatterIsRefusedByName(t *testing.T) {
	anchor := "a: &a\n" + numbered("  k%d: 1\n", 900)
	for name, test := range map[string]struct{ front, want string }{
		"one key, repeated":    {strings.Repeat("title: a\n", 3000), `line 12: the key "title" is repeated`},
		"in several spellings": {strings.Repeat("title: a\nTitle: a\n", 6), `line 12: the key "title" is repeated`},
		"repeated and nested":  {"data:\n" + strings.Repeat("  plan: a\n", 3000), `the key "plan" is repeated`},
		"many keys":            {numbered("k%d: 1\n", 50_000), "more than 1000 keys"},
		"many nested keys":     {"data:\n" + numbered("  k%d: 1\n", 50_000), "more than 1000 keys"},
		"many small mappings":  {"data:\n" + numbered("- k%d: 1\n", 50_000), "more than 10000 keys"},
		"keys through aliases": {anchor + "<<: [" + strings.Repeat("*a, ", 60) + "]", "more than 10000 keys"},
		"text through aliases": {"a: &a " + strings.Repeat("x", 1<<16) + "\nb: [" + strings.Repeat("*a, ", 99) + "]", "more than 4194304 bytes"},
		"an alias of itself":   {"a: &a [*a]", "more than 250000 values"},
		"many values":          {"a: [" + strings.Repeat("1,", 300_000) + "]", "more than 250000 values"},
		"many bytes":           {"a: " + strings.Repeat("x", 5<<20), "more than 4194304 bytes"},
	} {
		if _, err := frontMatter(t, test.front); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: want %q, got %v", name, test.want, err)
		}
	}
}

func TestLargeOrUntidyFrontMatterOpens(t *testing.T) {
	for name, front := range map[string]string{
		"the ids of a full room":    "resolves: [" + numbered("r-%08d, ", 200_000) + "]",
		"a full mapping":            numbered("k%d: 1\n", 1000),
		"no-break spaces in texts":  "title: 10\u00a0km\na: |\n  \u00a0b: 1\nc: \"x\n  \u00a0y\"",
		"a repeat that is not read": "mine:\n  a: 1\n  a: 2",
	} {
		if _, err := frontMatter(t, front); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestBadYAMLNamesItsLineAndWhatToType(t *testing.T) {
	for front, want := range map[string]string{
		"a: 1\nb: 2\n\tc: 3":                   "line 4: YAML allows no tab",
		"a: 1\nsources:\n\t- x\nb: 2":          "line 4: YAML allows no tab",
		"title:\u00a0x":                        "line 2: a no-break space",
		"title:\u00a0x\nb: 2":                  "line 2: a no-break space",
		"a: 1\ntitle:\u00a0x\nb: 2":            "line 3: a no-break space",
		"a: 1\nb:\n\u00a0\u00a0- x\nc: 2":      "line 4: a no-break space",
		"mine:\n\u00a0\u00a0title: x":          "line 3: a no-break space",
		"mine:\n  a:\n  \u2003b: x":            "line 4: a no-break space",
		"a: 1\ntitle:\u00a0Auth: v2":           "line 3: a no-break space",
		"sources:\n  -\u00a0x":                 "line 3: a no-break space",
		"a: 1\ntitle: \x1b[1mx":                "line 3: it has a control character",
		"```yaml\na: 1\n```":                   "line 2: a Markdown fence",
		"~~~\na: 1\n~~~":                       "line 2: a Markdown fence",
		"a: 1\n```\nb: 2":                      "line 3: a Markdown fence",
		"title:x\nb: 2":                        `line 2: a space must follow the colon; write "title: "`,
		"a: 1\nb: 2\ntitle: [WIP] x\nc: 3":     `line 4: YAML takes a sign in the value of title for syntax; if it is text, put it in quotes: title: "..."`,
		"a: [1,\n  2]\ntitle: Auth: v2":        "line 4: YAML takes a sign in the value of title",
		"a: 1\ntitle: `x` is gone":             "line 3: YAML takes a sign in the value of title",
		"a: 1\ntitle: \"x\nb: 2":               "line 3: the quotes of title do not pair up",
		"a: 1\ntitle: \"x\" is gone\nb: 2":     "line 3: the quotes of title do not pair up",
		"a: 1\nb:\n  - [spec](a.md)\nc: 1":     "line 4: YAML takes a sign in this item",
		"a: 1\nhosts: [a, *.example.com]":      "line 3: an item that starts with * needs quotes",
		"a: 1\nhosts:\n  - *.example.com":      "line 4: an item that starts with * needs quotes",
		"a: 1\ntitle: [dana, lee]":             "line 3: title takes one value",
		"a: 1\ntitle:\n  - dana\n  - lee":      "line 3: title takes one value",
		"a: 1\nb:\n    c: 1\n    d: 1\n  e: 2": "line 6: did not find expected key; write key: value",
		"a: 1\nkey: *s3cret":                   "line 3: YAML takes a sign in the value of key",
		"a: 1\nb: {\n  \"key\": *s3cret}":      "line 4: a value that starts with * needs quotes",
	} {
		_, err := frontMatter(t, front)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%q: want %q, got %v", front, want, err)
		}
	}
}

func TestValuesThatYAMLCutsAreFound(t *testing.T) {
	for front, want := range map[string][]storage.Cut{
		"a: 1\ntitle: Revert PR #412":          {{Line: 3, Key: "title", At: "#"}},
		"title: #412 is back\na: 1":            {{Line: 2, Key: "title", At: "#"}},
		"Server:\n  create-key: #k3y":          {{Line: 3, Key: "server.create_key", At: "#"}},
		"sources:\n  - PR #412\n  - #413":      {{Line: 3, Key: "sources", At: "#"}, {Line: 4, Key: "sources", At: "#"}},
		"title: \"Revert PR #412\" #quoted":    nil,
		"title: C# and a#b # a comment":        nil,
		"#top\ntitle:\n#below\na: 1\n#end":     nil,
		"title: !important thing":              {{Line: 2, Key: "title", At: "!"}},
		"title: &more stuff":                   {{Line: 2, Key: "title", At: "&"}},
		"sources: [a/pay.go:5,99]":             {{Line: 2, Key: "sources", At: "a comma"}},
		"a: &same !!str x\nb: *same\nc: [1,2]": nil,
		"sources: #why\n  - a":                 nil,
	} {
		doc, err := frontMatter(t, front)
		must(t, err)
		if got := doc.Cuts(); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", front, got, want)
		}
	}
}
