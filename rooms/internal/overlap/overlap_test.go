package overlap_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"whiteboard/rooms/internal/overlap"
	"whiteboard/rooms/internal/roomtest"
	"whiteboard/rooms/internal/state"
)

var (
	start = roomtest.Start
	anns  = state.Checkout{Path: "/ann", Repository: []string{"shop"}}
	bobs  = state.Checkout{Path: "/bob", Repository: []string{"fork", "shop"}}
	file  = []string{"api/a.go"}
)

func TestWhoIsToldOfAnOverlap(t *testing.T) {
	for _, row := range []struct {
		name    string
		in      state.Checkout
		prepare func(*state.Room)
		notices int
	}{
		{"another worktree", bobs, nil, 1},
		{"a client that names no repository", state.Checkout{Path: "/bob"}, nil, 1},
		{"the same worktree", anns, nil, 0},
		{"no worktree", state.Checkout{}, nil, 0},
		{"another repository", state.Checkout{Path: "/bob", Repository: []string{"blog"}}, nil, 0},
		{"a member that has left", bobs, func(room *state.Room) { room.ChangeMember("ann").Declared = state.Left }, 0},
		{"a claim", bobs, func(room *state.Room) {
			room.SetClaims(state.Claims{{Path: "api", Holder: "bob", Minutes: 60, Taken: start}})
		}, 0},
	} {
		room := roomtest.New("ann", "bob")
		overlap.Record(room, "ann", anns, file, start)
		if row.prepare != nil {
			row.prepare(room)
		}
		overlap.Record(room, "bob", row.in, file, start)
		overlap.Record(room, "bob", row.in, file, start.Add(time.Minute))
		for _, alias := range []string{"ann", "bob"} {
			if got := len(overlap.Unread(room, alias)); got != row.notices {
				t.Errorf("%s: %s has %d notices, want %d", row.name, alias, got, row.notices)
			}
		}
	}
}

func TestABurstIsOneNoticeAndLaterFilesWaitTheirTurn(t *testing.T) {
	room := roomtest.New("ann", "bob")
	both := func(name string) {
		overlap.Record(room, "ann", anns, []string{name}, start)
		overlap.Record(room, "bob", bobs, []string{name}, start)
	}
	for i := range 300 {
		both(fmt.Sprint(i))
	}
	ann := room.Member("ann")
	if len(ann.News) != 1 || ann.News[0].Notice.Facts.Count != 292 || len(ann.Edits.Paths) != 200 || len(ann.Edits.Overlaps[0].Told) != 200 {
		t.Fatalf("got %+v and %+v", ann.News, ann.Edits)
	}
	if files := overlap.Unread(room, "ann")[0].Files; files != 300 {
		t.Errorf("the notice counts %d files", files)
	}
	ann.Show(ann.News[0], start)
	both("late")
	if len(ann.News) != 0 {
		t.Fatalf("told again at once: %+v", ann.News)
	}
	overlap.Record(room, "ann", anns, nil, start.Add(2*time.Minute))
	if len(ann.News) != 1 || !slices.Equal(ann.News[0].Notice.Facts.Names, []string{"late"}) {
		t.Errorf("got %+v", ann.News)
	}
}

func TestANoticeThatHasRiddenIsNotExtended(t *testing.T) {
	room := roomtest.New("ann", "bob")
	both := func(name string, now time.Time) {
		overlap.Record(room, "ann", anns, []string{name}, now)
		overlap.Record(room, "bob", bobs, []string{name}, now)
	}
	both("early", start)
	ann := room.Member("ann")
	ann.News[0].Ride = state.Ride{Place: 1, Whole: true}
	both("late", start.Add(2*time.Minute))
	partners := overlap.Unread(room, "ann")
	if len(partners) != 2 || !partners[0].Sent || partners[1].Sent || !slices.Equal(ann.News[1].Notice.Facts.Names, []string{"late"}) {
		t.Errorf("got %+v of %+v", partners, ann.News)
	}
}
