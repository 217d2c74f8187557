package inbox_test

import (
	"strings"
	"testing"
	"time"

	"whiteboard/rooms/internal/inbox"
	"whiteboard/rooms/internal/roomtest"
	"whiteboard/rooms/internal/state"
	"whiteboard/sections"
)

func TestAnAgendaHasOwnDutiesAndThoseOfAnyPersonOnce(t *testing.T) {
	room := roomtest.New("ann", "bob")
	roomtest.Person(room, "dana")
	roomtest.Person(room, "guest")
	room.Roster.Member("guest").ReadOnly = true
	for _, to := range []string{"human", "dana", "ann"} {
		roomtest.Put(room, sections.Post{Author: "bob", Type: sections.Question, Title: to, To: to})
	}
	for alias, want := range map[string]string{"dana": "human dana", "ann": "human ann", "": "human", "stranger": "human", "guest": ""} {
		var titles []string
		for _, duty := range inbox.AgendaFor(room, alias, time.Time{}).Duties {
			titles = append(titles, duty.Title)
		}
		if got := strings.Join(titles, " "); got != want {
			t.Errorf("%q: got %q, want %q", alias, got, want)
		}
	}
}

func TestAnAgendaSaysWhenItsEventsDoNotReachBack(t *testing.T) {
	room := roomtest.New("ann")
	minute := func(count int) time.Time { return roomtest.Start.Add(time.Duration(count) * time.Minute) }
	for i := range 200 {
		room.RecordEvent(state.Event{Member: "ann", Kind: "touched"}, minute(i))
		room.RecordEvent(state.Event{Member: "ann", Kind: "blocked"}, minute(i))
	}
	for _, test := range []struct {
		since, events int
		lost          bool
	}{{0, 150, true}, {190, 10, false}, {200, 0, false}} {
		agenda := inbox.AgendaFor(room, "", minute(test.since))
		if len(agenda.Events) != test.events || agenda.EventsLost != test.lost {
			t.Errorf("%+v: got %d events, lost %v", test, len(agenda.Events), agenda.EventsLost)
		}
	}
}
