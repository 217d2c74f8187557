package sections_test

import (
	"testing"

	"whiteboard/sections"
)

func TestTheRevisionsOfAnEntry(t *testing.T) {
	for _, test := range []struct {
		name  string
		posts history
		// revisions and latest are those of c1.
		revisions string
		latest    sections.ID
	}{
		{"it was never revised", history{contract("c1")}, "c1", "c1"},
		{"it is in the middle of a line", history{contract("c0"), contract("c1", "c0"), contract("c2", "c1"), contract("c3", "c2")}, "c0 c1 c2 c3", "c3"},
		{"it has a rival", history{contract("c1"), contract("c2")}, "c1", "c1"},
		{"a revision settled it and its rival", history{contract("c1"), contract("c2"), contract("c3", "c1", "c2")}, "c1 c2 c3", "c3"},
		{"two revisions compete", history{contract("c1"), contract("c2", "c1"), contract("c3", "c1")}, "c1 c2 c3", "c3"},
		{"the newer of those was withdrawn", history{contract("c1"), contract("c2", "c1"), contract("c3", "c1"), withdraw("c3", "c3")}, "c1 c2 c3", "c2"},
		{"its only revision was withdrawn", history{contract("c1"), contract("c2", "c1"), withdraw("c2", "c2")}, "c1 c2", "c2"},
		{"its revision has an older date", history{contract("c2", "c1"), contract("c1")}, "c2 c1", "c2"},
		{"its predecessor is missing", history{contract("c1", "c0")}, "c1", "c1"},
		{"it links to a post of another type", history{entry(sections.Note, "n1", "API"), contract("c1", "n1")}, "c1", "c1"},
		{"the links form a cycle", history{contract("c1", "c2"), contract("c2", "c1")}, "c1 c2", "c1"},
	} {
		t.Run(test.name, func(t *testing.T) {
			board := test.posts.board()
			if got := idsOf(board.Revisions(board.Post("c1"))); got != test.revisions {
				t.Errorf("the revisions are %q, want %q", got, test.revisions)
			}
			if got := board.Latest(board.Post("c1")).ID; got != test.latest {
				t.Errorf("the latest is %s, want %s", got, test.latest)
			}
		})
	}
}
