package jsonc_test

import (
	"strings"
	"testing"

	"whiteboard/cmd/internal/jsonc"
)

func TestAChangeKeepsTheRestAndCanBeUndone(t *testing.T) {
	for _, test := range []struct{ name, file, wanted, want string }{
		{"an empty object", "{}\n", `{"a":[1]}`, "{\n  \"a\": [\n    1\n  ]\n}\n"},
		{"a comment after the last member", "{\n\t\"a\": 1 // one\n}", `{"a":1,"b":{"c":2}}`, "{\n\t\"a\": 1, // one\n\t\"b\": {\n\t\t\"c\": 2\n\t}\n}"},
		{"a trailing comma", "{\n  \"a\": 1,\n  // \"b\": 0,\n}\n", `{"a":1,"b":2}`, "{\n  \"a\": 1,\n  // \"b\": 0,\n  \"b\": 2,\n}\n"},
		{"a mark and CRLF", "\uFEFF{\r\n  \"a\": 1\r\n}\r\n", `{"a":1,"b":[2]}`, "\uFEFF{\r\n  \"a\": 1,\r\n  \"b\": [\r\n    2\r\n  ]\r\n}\r\n"},
		{"one line", `{"a": [1, 3]} // end`, `{"a":[1,2,3],"b":true}`, `{"a": [1, 2, 3], "b": true} // end`},
		{"only a comment inside", "{\n  // none yet\n}", `{"a":1}`, "{\n  // none yet\n  \"a\": 1\n}"},
		{"a changed value", "{\n  /* why */ \"a\": [1.0, 2] // so\n}", `{"a":[1,5]}`, "{\n  /* why */ \"a\": [1.0, 5] // so\n}"},
	} {
		changed, err := jsonc.Rewrite([]byte(test.file), test.wanted)
		if err != nil || string(changed) != test.want {
			t.Errorf("%s: got %q, %v; want %q", test.name, changed, err, test.want)
		}
		original, _ := jsonc.Plain([]byte(test.file))
		undone, err := jsonc.Rewrite(changed, original)
		if err != nil || string(undone) != test.file {
			t.Errorf("%s: undone, it is %q, %v", test.name, undone, err)
		}
	}
}

func TestARemovalKeepsTheCommentsAroundIt(t *testing.T) {
	const file = "{\n  // first\n  \"a\": 1, // after\n  \"b\": [\n    1, // one\n    2, 3]\n}"
	const want = "{\n  // first\n   // after\n  \"b\": [\n    1 // one\n    ]\n}"
	changed, err := jsonc.Rewrite([]byte(file), `{"b":[1]}`)
	if err != nil || strings.Join(strings.Fields(string(changed)), " ") != strings.Join(strings.Fields(want), " ") {
		t.Errorf("got %q, %v", changed, err)
	}
	if plain, err := jsonc.Plain(changed); plain != `{"b":[1]}` {
		t.Errorf("it holds %s, %v", plain, err)
	}
}

func TestWhatCannotBeChangedIsRefusedWithItsCause(t *testing.T) {
	for file, cause := range map[string]string{"{\n\"a\":": "line ", "[]": "no object", `{"a":1,"a":2}`: `"a" twice`} {
		if _, err := jsonc.Rewrite([]byte(file), `{"b":1}`); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v", file, err)
		}
	}
}
