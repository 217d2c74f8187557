package codex

import (
	"strings"
	"testing"
)

func TestEditsLeaveTheRestOfADocument(t *testing.T) {
	key := func(dotted string) []string { return strings.Split(dotted, ".") }
	set := func(d *Document) { d.Set(key("a.b.c"), "2") }
	appendX := func(d *Document) { d.Append(key("list"), "x") }
	remove := func(d *Document) { d.Delete(key("a.b")) }
	for _, test := range []struct {
		name, before string
		edit         func(*Document)
		want         string
	}{
		{"a value with a comment", "[a . 'b']\n\"c\"  =  1 # why\n", set, "[a . 'b']\n\"c\"  =  2 # why\n"},
		{"a new key", "[a.b] # ours\nx = 1\n\n# theirs\n[a.z]\n", set, "[a.b] # ours\nx = 1\nc = 2\n\n# theirs\n[a.z]\n"},
		{"dotted keys", "a.b.x = 1\n[z]\n", set, "a.b.x = 1\na.b.c = 2\n[z]\n"},
		{"a header inside a string", "[a]\nx = '''\n[a.b]\n'''\n", set, "[a]\nx = '''\n[a.b]\n'''\nb.c = 2\n"},
		{"a BOM, CRLF and no last line end", "\uFEFF# hi\r\n[a.b]", set, "\uFEFF# hi\r\n[a.b]\r\nc = 2\r\n"},
		{"a list of several lines", "list = [\n 'a', # one\n]\n", appendX, "list = [\n 'a', \"x\", # one\n]\n"},
		{"an empty list", "list = []\n", appendX, "list = [\"x\",]\n"},
		{"a table and its parts", "x = 1\n\n[a.b]\n# stays\nc = [\n1] # too\n[a.bb]\n[a.b.d]\ne = 1\n", remove, "x = 1\n# stays\n# too\n[a.bb]\n"},
		{"an inline table is refused", "[a]\nb = {x = 1}\n", set, ""},
	} {
		document := NewDocument(test.before)
		test.edit(document)
		got, err := document.Text()
		if got != test.want || (err != nil) != (test.want == "") {
			t.Errorf("%s: got %q and %v, want %q", test.name, got, err, test.want)
		}
	}
}
