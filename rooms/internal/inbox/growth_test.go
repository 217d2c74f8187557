package inbox_test

import (
	"fmt"
	"strings"
	"testing"

	"whiteboard/rooms/internal/inbox"
	"whiteboard/rooms/internal/roomtest"
	"whiteboard/rooms/internal/state"
	"whiteboard/sections"
)

func TestLongTextsAreComparedOnlyBeforehand(t *testing.T) {
	long := strings.Repeat("a line\n", 2000)
	for _, kept := range []string{"", "the kept diff"} {
		room := roomAfter(post{ID: "c-1", Type: sections.Contract, Title: "API", Body: long + "one"})
		deliver(room, post{ID: "c-2", Type: sections.Contract, Title: "API", Body: long + "two", Supersedes: ids{"c-1"}})
		needed := inbox.LongRevisions(room, "bob", inbox.Since{})
		equal(t, "diffs needed", len(needed), 1)
		if kept != "" {
			room.Diffs.Keep(needed[0], kept)
		}
		news := open(room, "bob").News[0]
		equal(t, "diff", news.Diff, kept)
		equal(t, "the text is shown instead", news.Post.Body != "", kept == "")
		equal(t, "diffs needed for a replay", inbox.LongRevisions(room, "bob", inbox.Since{Time: now}), needed)
	}
}

// roomBehindOnANote returns a room whose members each read another of a note's first revisions.
func roomBehindOnANote(readers, revisions int) *state.Room {
	var aliases []string
	for i := range readers {
		aliases = append(aliases, fmt.Sprint("reader-", i))
	}
	room := roomtest.New(aliases...)
	var older ids
	for i := range revisions {
		note := roomtest.Put(room, post{Type: sections.Note, Title: "Status", Supersedes: older})
		older = ids{note.ID}
		if i < readers {
			room.ChangeMember(aliases[i]).FallBehind(note.ID)
		}
	}
	return room
}

func TestARevisionCostsNoMoreForEachReaderThatIsBehind(t *testing.T) {
	allocations := func(readers int) float64 {
		room := roomBehindOnANote(readers, 1000)
		older := roomtest.Put(room, contract)
		return testing.AllocsPerRun(3, func() {
			older = roomtest.Put(room, post{Type: sections.Contract, Title: "API", Supersedes: ids{older.ID}})
			inbox.Deliver(room, older, true, now)
			for _, alias := range room.Aliases() {
				room.ChangedFor(alias)
			}
		})
	}
	one, fifty := allocations(1), allocations(50)
	if fifty > 2*one {
		t.Errorf("%v allocations with one reader, and %v with 50", one, fifty)
	}
}
