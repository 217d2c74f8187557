package sections_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"whiteboard/sections"
)

func mixedBoard() *sections.Board {
	return history{
		0: {ID: "q", Type: sections.Question, Title: "Which port?", Channel: "net"},
		1: entry("idea", "i1", "API"),
		2: contract("c1"),
		3: entry(sections.Decision, "d1", "API"),
		4: contract("c2", "c1"),
		5: {ID: "c3", Type: sections.Contract, Title: "Ports", Channel: "net"},
		6: answer("a1", "ann"),
	}.board()
}

func TestWhichEntriesAFilterPicks(t *testing.T) {
	board := mixedBoard()
	for _, test := range []struct {
		name   string
		filter sections.Filter
		want   string
	}{
		{"no filter", sections.Filter{}, "c3 c2 c1 d1 q i1"},
		{"a section", sections.Filter{Section: "contracts"}, "c3 c2 c1"},
		{"the section of unknown types", sections.Filter{Section: sections.Other}, "i1"},
		{"a channel", sections.Filter{Channel: "net"}, "c3 q"},
		{"a section and a channel", sections.Filter{Section: "questions", Channel: "net"}, "q"},
		{"two statuses", sections.Filter{Statuses: []sections.Status{sections.Superseded, sections.Answered}}, "c1 q"},
		{"a title in another case and spacing", sections.Filter{Title: "a pi"}, "c2 c1 d1 i1"},
		{"a title that stands", sections.Filter{Title: "api", Statuses: sections.Standing()}, "c2 d1 i1"},
		{"a title that was superseded", sections.Filter{Title: "api", Statuses: []sections.Status{sections.Superseded}}, "c1"},
		{"a time, when an old thread has a newer reply", sections.Filter{Since: time.Unix(5, 0)}, "c3 q"},
		{"a time after every post", sections.Filter{Since: time.Unix(7, 0)}, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := idsOf(slices.Collect(board.Entries(test.filter, nil))); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
			if got, want := board.Count(test.filter), len(strings.Fields(test.want)); got != want {
				t.Errorf("the count is %d, want %d", got, want)
			}
		})
	}
}

func TestAListContinuesFromAnEntry(t *testing.T) {
	board := mixedBoard()
	removed := &sections.Post{ID: "gone", Type: sections.Contract, Created: time.Unix(3, 0)}
	for _, test := range []struct {
		name string
		from *sections.Post
		want string
	}{
		{"in the first section", board.Post("c2"), "c2 c1 d1 q i1"},
		{"in a later section", board.Post("q"), "q i1"},
		{"that was removed", removed, "c1 d1 q i1"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := idsOf(slices.Collect(board.Entries(sections.Filter{}, test.from))); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
