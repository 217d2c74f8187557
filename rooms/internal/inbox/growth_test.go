package inbox_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"whiteboard/rooms/internal/format"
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

// pull takes in posts as the files of one scan, each a moment newer than the one before.
func pull(room *state.Room, posts []post) {
	var files []state.FoundFile
	for i := range posts {
		posts[i].Created = now.Add(time.Duration(i))
		path := string(posts[i].ID)
		files = append(files, state.FoundFile{Path: path, File: &format.File{Path: path, Post: &posts[i]}})
	}
	inbox.TakeInEdits(room, files, now)
}

func TestRivalsThatArriveTogetherNameTheOldestOtherThatAMemberKnows(t *testing.T) {
	room := roomtest.New("ann")
	pull(room, []post{
		{ID: "f-1", Type: sections.Finding, Title: "Port", Author: "ann"},
		{ID: "f-2", Type: sections.Finding, Title: "Port", Author: "ann"},
		{ID: "f-3", Type: sections.Finding, Title: "Port", Author: "someone"},
	})
	about := map[sections.ID]sections.ID{}
	for _, item := range room.Member("ann").News {
		about[item.Post] = item.About
	}
	equal(t, "the rivals named", about, map[sections.ID]sections.ID{"f-1": "f-2", "f-2": "f-1", "f-3": "f-1"})
}

func TestTenTimesThePullAllocatesAboutTenTimesAsOften(t *testing.T) {
	for name, each := range map[string]post{
		"answers":              {Type: sections.Answer, Thread: "q-1"},
		"entries of one title": {Type: sections.Finding, Title: "Port"},
		"forks of one entry":   {Type: sections.Finding, Supersedes: ids{"f-1"}},
	} {
		allocations := func(size int) float64 {
			return testing.AllocsPerRun(1, func() {
				posts := []post{{ID: "q-1", Type: sections.Question, Title: "Which"}, {ID: "f-1", Type: sections.Finding, Title: "First"}}
				for i := range size {
					next := each
					next.ID = sections.ID(fmt.Sprint("p-", i))
					next.Author = fmt.Sprint("author-", i)
					next.Title = cmp.Or(each.Title, fmt.Sprint("Title ", i))
					posts = append(posts, next)
				}
				pull(roomtest.New("ann"), posts)
			})
		}
		if few, many := allocations(30), allocations(300); many > 15*few {
			t.Errorf("%s: %v allocations for 30, and %v for 300", name, few, many)
		}
	}
}

func TestCatchingUpOnManyRivalsCostsNoMoreForEach(t *testing.T) {
	allocationsForEach := func(count int) float64 {
		room := roomtest.New("ann")
		for i := range count {
			roomtest.Put(room, post{Type: sections.Finding, Title: "Fees", Author: fmt.Sprint("author-", i)})
		}
		return testing.AllocsPerRun(1, func() { inbox.CatchUp(room, nil, now) }) / float64(count)
	}
	few, many := allocationsForEach(150), allocationsForEach(600)
	if many > 2*few {
		t.Errorf("%v allocations for each of 150 rivals, and %v for each of 600", few, many)
	}
}
