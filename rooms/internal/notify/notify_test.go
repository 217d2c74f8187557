package notify_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/notify"
	"whiteboard/rooms/internal/presence"
	"whiteboard/rooms/internal/roomtest"
	"whiteboard/rooms/internal/state"
	"whiteboard/sections"
)

const delay = time.Minute

// scene is a room with the agents hub, ann and bob and the person dana, and its time.
type scene struct {
	room *state.Room
	now  time.Time
}

type step func(*scene)

func play(steps ...step) *scene {
	s := &scene{roomtest.New("ann", "bob"), roomtest.Start}
	roomtest.Person(s.room, "dana")
	for _, next := range steps {
		next(s)
	}
	return s
}

func (s *scene) schedule(sent notify.Sent) notify.Schedule {
	return notify.ScheduleFor(s.room, sent, delay, s.now)
}

// passes lets time go by, in which no agent falls silent.
func passes(span time.Duration) step {
	return func(s *scene) {
		s.now = s.now.Add(span)
		for _, alias := range []string{"hub", "ann", "bob"} {
			presence.RecordContact(s.room, roomtest.Member(alias), s.now)
		}
		presence.RaiseAlarms(s.room, s.now)
	}
}

func asks(to string) step {
	return func(s *scene) {
		roomtest.Put(s.room, sections.Post{ID: "q-1", Author: "ann", Type: sections.Question, Title: "Port?", To: to, Created: s.now})
	}
}

func answers(s *scene) {
	roomtest.Put(s.room, sections.Post{Author: "dana", Type: sections.Answer, Thread: "q-1"})
}

func waitsFor(alias, other string) step {
	return func(s *scene) {
		presence.BeginWait(s.room, alias, state.Wait{Title: "From " + other, From: other}, s.now)
		presence.RaiseAlarms(s.room, s.now)
	}
}

func hubExpectsCy(s *scene) {
	next := s.room.Roster.Clone()
	terms := access.Member{Sponsor: "hub", Expected: s.now, Due: s.now.Add(5 * time.Minute)}
	presence.Dispatch(s.room, roomtest.Member("hub"), next, []string{"cy"}, terms, s.now)
	s.room.SetRoster(next, s.now)
}

func cyCalls(s *scene) {
	next := s.room.Roster.Clone()
	access.Enrol(next, roomtest.Member("cy"), s.now)
	s.room.SetRoster(next, s.now)
	presence.RecordContact(s.room, roomtest.Member("cy"), s.now)
}

func hubReadsItsInbox(s *scene) {
	hub := s.room.Member("hub")
	for _, item := range slices.Clone(hub.News) {
		hub.Show(item, s.now)
	}
}

func calls(alias string, maker access.Maker) step {
	return func(s *scene) {
		caller := roomtest.Member(alias)
		caller.Maker = maker
		presence.RecordContact(s.room, caller, s.now)
	}
}

func danaIsRevoked(s *scene) {
	next := s.room.Roster.Clone()
	access.Offboard(next, "dana", false)
	s.room.SetRoster(next, s.now)
}

func danaBecomesAGuest(s *scene) {
	next := s.room.Roster.Clone()
	access.InvitePerson(next, roomtest.Member("hub"), "dana", true, s.now)
	s.room.SetRoster(next, s.now)
}

func TestWhatIsNotified(t *testing.T) {
	const lastHour = 23*time.Hour + time.Minute
	bobTypes := calls("bob", access.PersonAtTerminal)
	for name, test := range map[string]struct {
		steps []step
		want  notify.Kind
	}{
		"a question to any person":       {[]step{asks("human"), passes(delay)}, notify.Question},
		"a question to one person":       {[]step{asks("dana"), passes(delay)}, notify.Question},
		"a question that is still young": {[]step{asks("human"), passes(delay - time.Second)}, ""},
		"a question that was answered":   {[]step{asks("human"), answers, passes(delay)}, ""},
		"a question to an agent":         {[]step{asks("bob"), passes(delay)}, ""},
		"a question to the room":         {[]step{asks(""), passes(delay)}, ""},
		"a question of weeks ago":        {[]step{asks("human"), passes(14 * 24 * time.Hour)}, ""},

		"to a person at a terminal":          {[]step{bobTypes, asks("bob"), passes(delay)}, notify.Question},
		"to an alias that a model took over": {[]step{bobTypes, calls("bob", access.Model), asks("bob"), passes(delay)}, ""},
		"to a dispatched agent, typed as":    {[]step{hubExpectsCy, cyCalls, calls("cy", access.PersonAtTerminal), asks("cy"), passes(delay)}, ""},
		"to a person who was revoked":        {[]step{asks("dana"), danaIsRevoked, passes(delay)}, ""},
		"to a person who is now a guest":     {[]step{asks("dana"), danaIsRevoked, danaBecomesAGuest, passes(delay)}, ""},

		"a deadlock":                      {[]step{waitsFor("ann", "bob"), waitsFor("bob", "ann"), passes(delay)}, notify.Deadlock},
		"a deadlock that is still young":  {[]step{waitsFor("ann", "bob"), passes(delay), waitsFor("bob", "ann")}, ""},
		"a deadlock with one behind it":   {[]step{waitsFor("hub", "ann"), waitsFor("ann", "bob"), waitsFor("bob", "ann"), passes(delay)}, notify.Deadlock},
		"a deadlock that the lead missed": {[]step{waitsFor("ann", "hub"), waitsFor("hub", "ann"), passes(delay)}, notify.Deadlock},
		"a deadlock that the lead saw":    {[]step{waitsFor("ann", "hub"), waitsFor("hub", "ann"), hubReadsItsInbox, passes(delay)}, ""},
		"a plain wait":                    {[]step{waitsFor("ann", "bob"), passes(delay)}, ""},

		"a member that never started":  {[]step{hubExpectsCy, passes(5 * time.Minute), passes(delay)}, notify.NeverStarted},
		"one that the lead knows of":   {[]step{hubExpectsCy, passes(5 * time.Minute), hubReadsItsInbox, passes(delay)}, ""},
		"one that started late":        {[]step{hubExpectsCy, passes(5 * time.Minute), cyCalls, passes(delay)}, ""},
		"the last hour, with work":     {[]step{asks("bob"), passes(lastHour)}, notify.Expiry},
		"the last hour, with no work":  {[]step{asks("bob"), answers, passes(lastHour)}, ""},
		"the hour before that of work": {[]step{asks("bob"), passes(lastHour - time.Hour)}, ""},
	} {
		s := play(test.steps...)
		sent := notify.Sent{}
		var kinds []string
		for _, due := range s.schedule(sent).Due {
			kinds = append(kinds, string(due.Kind))
			sent.Add(due.ID, s.now)
		}
		if got := strings.Join(kinds, " "); got != string(test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
		passes(time.Second / 2)(s)
		if again := s.schedule(sent).Due; len(again) > 0 {
			t.Errorf("%s: %+v is due again", name, again)
		}
	}
}

func TestTheScheduleSaysWhenToLookAgain(t *testing.T) {
	for name, test := range map[string]struct {
		cause step
		after time.Duration
	}{
		"a question":         {asks("human"), delay},
		"an expected member": {hubExpectsCy, 5 * time.Minute},
		"unfinished work":    {asks("bob"), 23 * time.Hour},
	} {
		if next := play(test.cause).schedule(nil).Next; !next.Equal(roomtest.Start.Add(test.after)) {
			t.Errorf("%s: at %v, want after %v", name, next, test.after)
		}
	}
}

func TestInAnArchiveEveryAliasIsAPersons(t *testing.T) {
	s := &scene{roomtest.NewArchive("ann", "bob"), roomtest.Start}
	asks("bob")(s)
	passes(delay)(s)
	if due := s.schedule(nil).Due; len(due) != 1 || due[0].Summary != "ann asks bob" {
		t.Errorf("got %+v", due)
	}
}
