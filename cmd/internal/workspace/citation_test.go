//go:build unix

package workspace_test

import (
	"strings"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

func TestWhetherACitationHolds(t *testing.T) {
	here, sh := repository(t)
	commit := strings.TrimSpace(sh(`seq 20 >f.go; printf 'x\ny\nx\n' >copies.go; git add .; git commit -qm second; git rev-parse --short HEAD`))
	for _, test := range []struct {
		name, edit string
		// In source, HASH stands for the commit before the edit.
		source string
		holds  bool
		note   string
	}{
		{"the lines exist", "", "f.go:19-20", true, ""},
		{"the path has backslashes", "", `.\f.go:1`, true, ""},
		{"the lines changed, but no commit is cited", "seq 21 40 >f.go", "f.go:2", true, ""},
		{"the file is too short", "", "f.go:20-21", false, "the file ends at line 20"},
		{"the file is gone", "rm f.go", "f.go:1", false, "the file is gone"},
		{"a file without an extension is gone", "rm a", "a:1", false, "the file is gone"},
		{"the line is zero", "", "f.go:0", false, "no range of lines"},
		{"the range is backwards", "", "f.go:3-2", false, "no range of lines"},
		{"the file is outside the worktree", "", "../f.go:1", false, "outside the worktree"},

		{"nothing changed since the commit", "", "f.go:2-3@HASH", true, ""},
		{"only the line ends changed", `printf '%s\r\n' $(seq 20) >f.go`, "f.go:2-3@HASH", true, ""},
		{"a line was added just below", "(seq 3; echo new; seq 4 20) >f.go", "f.go:2-3@HASH", true, ""},
		{"a line was added just above", "(seq 1; echo new; seq 2 20) >f.go", "f.go:2-3@HASH", true, "moved to f.go:3-4"},
		{"a line was removed above", "seq 2 20 >f.go", "f.go:2-3@HASH", true, "moved to f.go:1-2"},
		{"the lines moved to the end", "(seq 1; seq 4 20; seq 2 3) >f.go", "f.go:2-3@HASH", true, "moved to f.go:19-20"},
		{"the file was renamed", "git mv f.go g.go", "f.go:2-3@HASH", true, "moved to g.go:2-3"},
		{"a line was added between them", "(seq 2; echo new; seq 3 20) >f.go", "f.go:2-3@HASH", false, "have changed"},
		{"the last of the lines changed", "(seq 2; echo new; seq 4 20) >f.go", "f.go:2-3@HASH", false, "have changed"},
		{"the line changed, and a copy of it remains", `printf 'z\ny\nx\n' >copies.go`, "copies.go:1@HASH", false, "have changed"},
		{"the lines are newer than the commit", "seq 30 >f.go", "f.go:25@HASH", false, "did not exist at its commit"},
		{"the file is newer than the commit", "seq 3 >new.go", "new.go:1@HASH", false, "did not exist at its commit"},
		{"the commit is unknown", "", "f.go:1@abcdef1", false, "not in this repository"},
		{"the commit is a name", "", "f.go:1@HEAD", false, "not a hexadecimal hash"},
	} {
		t.Run(test.name, func(t *testing.T) {
			sh("git reset -q --hard; " + test.edit)
			got, cites := here.Verify(t.Context(), strings.Replace(test.source, "HASH", commit, 1))
			if !cites || got.Holds != test.holds || (got.Note == "") != (test.note == "") {
				t.Errorf("got %+v and %t, want a citation that holds: %t, with the note %q", got, cites, test.holds, test.note)
			}
			kit.Holds(t, got.Note, test.note)
		})
	}
}

func TestSourcesThatOnlyLookLikeCitationsAreNotJudged(t *testing.T) {
	here, _ := repository(t)
	for _, source := range []string{"my own word", "https://example.com:8080", "example.com:443", "localhost:8080", "192.0.2.1:5432", "agreed in v1.2 at 10:30"} {
		if got, cites := here.Verify(t.Context(), source); cites {
			t.Errorf("%q was judged: %+v", source, got)
		}
	}
}
