package format

import (
	"strings"
	"testing"
	"time"

	"whiteboard/sections"
)

func mustDecode(t *testing.T, name, text string) *File {
	t.Helper()
	file, err := Decode(name, []byte(text), time.Unix(0, 0), time.Time{})
	if err != nil {
		t.Fatalf("%s, %q: %v", name, text, err)
	}
	return file
}

func TestADateIsReadOrRefused(t *testing.T) {
	for text, want := range map[string]string{
		"2026-12-25T09:15:00.123456789Z": "2026-12-25T09:15:00.123456789Z",
		"2026-12-25T09:15:00,5-02:30":    "2026-12-25T11:45:00.5Z",
		"2026-12-25t9:15":                "2026-12-25T09:15:00Z",
		"13/02/2026 3:04 pm":             "2026-02-13T15:04:00Z",
		"02-13-2026":                     "2026-02-13T00:00:00Z",
		"02/02/2026":                     "2026-02-02T00:00:00Z",
		"1.2.2026":                       "2026-02-01T00:00:00Z",
		"01/02/2026":                     "can be read two ways",
		"2026-02-30":                     "is not a date",
		"tomorrow":                       "is not a date",
	} {
		moment, err := parseTime(text)
		got := moment.Format(time.RFC3339Nano)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestWhatAFileLeavesOutIsFilledIn(t *testing.T) {
	for _, test := range []struct {
		name, text string
		postType   sections.Type
		title      string
	}{
		{"decisions/cents.md", "Floats lose money.", sections.Decision, "cents"},
		{"notes/a.MD.txt", "```\n# code\n```\n# Heading\n", sections.Note, "Heading"},
		{"notes/a.md", "Underlined\n===\n", sections.Note, "Underlined"},
		{"notes/a.md", "---\ntype: Contracts\n---\ntext", sections.Contract, "a"},
		{"notes/a.md", "---\ntype: recipe\n---\ntext", "recipe", "a"},
		{"notes/a.md", "---\nthread: q-aaaaaaaa\n---\ntext", sections.Answer, ""},
		{"notes/a.md", "---\nthread: d-aaaaaaaa\n---\ntext", sections.Comment, ""},
	} {
		post := mustDecode(t, test.name, test.text).Post
		if post.Type != test.postType || post.Title != test.title {
			t.Errorf("%s, %q: got the %s %q", test.name, test.text, post.Type, post.Title)
		}
	}
}

func TestAFileThatIsNoPostIsRefusedWithTheCause(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                                            "is empty",
		"<<<<<<< a\nx\n=======\n>>>>>>> b\n":             "merge markers",
		"---\nid: a b?\n---\ntext":                       "not an id",
		"---\ntype: answer\n---\ntext":                   "thread: <id of the entry>",
		"---\nid: n-aaaaaaaa\nthread: n-aaaaaaaa\n---\n": "names itself",
		"---\nsources: [[a]]\n---\ntext":                 "line 2: expected text or a list",
	} {
		_, err := Decode("notes/a.md", []byte(text), time.Time{}, time.Time{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestANULIsKeptOnlyInABodyThatTheServerWrote(t *testing.T) {
	if _, err := Decode("decisions/a.md", []byte(cleanFile+"\x00\x00"), time.Time{}, time.Time{}); err == nil || !strings.Contains(err.Error(), "without NULs") {
		t.Errorf("a person's file with NULs: got %v", err)
	}
	post := mustDecode(t, "decisions/a.md", cleanFile).Post
	post.Body = "a\x00b"
	post.Via = sections.ViaMember
	data, err := Encode(post)
	if err != nil {
		t.Fatal(err)
	}
	stamp := Stamp{Status: sections.Contested}
	stamped, err := Restamp{File: &File{Path: "decisions/a.md", Post: post}, Stamp: stamp}.Apply(data, time.Time{})
	if err != nil {
		t.Fatal(err)
	}
	file := mustDecode(t, "decisions/a.md", string(stamped))
	if file.Post.Body != "a\x00b" || !file.lines.stamp.equal(stamp) {
		t.Errorf("got %q", stamped)
	}
}

func TestOfTwoFilesWithOneIDTheOriginalIsOnTheBoard(t *testing.T) {
	for _, test := range []struct{ original, other string }{
		{"notes/long-title.n-aaaaaaaa.md", "notes/a.md"},
		{"notes/x.n-aaaaaaaa.md", "notes/x.n-aaaaaaaa (copy).md"},
		{"notes/a.md", "notes/b.md"},
	} {
		for _, order := range [][]string{{test.original, test.other}, {test.other, test.original}} {
			catalog := NewCatalog()
			for _, name := range order {
				catalog.Set(name, mustDecode(t, name, "---\nid: n-aaaaaaaa\n---\n"+name), nil)
			}
			problems := catalog.Problems()
			if catalog.Board.Post("n-aaaaaaaa").Body != test.original || len(problems) != 1 || problems[0].Path != test.other {
				t.Errorf("%v: the problems are %v", order, problems)
			}
		}
	}
}

func TestPostsAreToldFromOtherFilesByName(t *testing.T) {
	for name, want := range map[string]bool{
		"a.md": true, "a.MD": true, "a.markdown": true, "a.md.txt": true,
		"a.txt": false, "a.md~": false, "#a.md": false, "~$a.md": false, ".md": false,
	} {
		if got := IsPostName(name); got != want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestARoomFileThatLeavesDoubtIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"mode: archive":                 `lacks the line "format: 1"`,
		"format: 2\nmode: [a, b]":       "upgrade it",
		"format: 1\nmode: forever":      `needs "mode: volatile" or`,
		"format: 1\nmode: Volatile":     `has no "expires"`,
		"format: 1\nexpires: next week": "is not a date",
	} {
		if _, err := ParseRoom([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
