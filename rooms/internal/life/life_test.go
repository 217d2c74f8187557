package life_test

import (
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/life"
	"whiteboard/rooms/internal/roomtest"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

const day = 24 * time.Hour

var start = roomtest.Start

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func TestCreatingARoom(t *testing.T) {
	for _, row := range []struct {
		name    string
		request life.NewRoom
		expires time.Time
		refusal reason.Reason
	}{
		{name: "only a name", request: life.NewRoom{Name: "a"}, expires: start.Add(day)},
		{name: "the longest life", request: life.NewRoom{Name: "a", Life: 30 * day}, expires: start.Add(30 * day)},
		{name: "an archive never expires", request: life.NewRoom{Name: "a", Mode: "archive"}},
		{name: "too long a life", request: life.NewRoom{Name: "a", Life: 30*day + 1}, refusal: reason.LifeTooLong},
		{name: "a negative life", request: life.NewRoom{Name: "a", Life: -1}, refusal: reason.LifeNotPositive},
		{name: "a path as the name", request: life.NewRoom{Name: "../a"}, refusal: reason.NameHoldsPath},
		{name: "an unknown mode", request: life.NewRoom{Name: "a", Mode: "forever"}, refusal: reason.BadMode},
		{name: "an archive with a life", request: life.NewRoom{Name: "a", Mode: "archive", Life: day}, refusal: reason.ArchiveWithLife},
		{name: "an archive with an archive", request: life.NewRoom{Name: "a", Mode: "archive", Archive: life.ArchiveLink{Token: "x"}}, refusal: reason.ArchiveWithLink},
		{name: "an essay as the description", request: life.NewRoom{Name: "a", Description: strings.Repeat("x", 2001)}, refusal: reason.ArgumentTooLong},
	} {
		t.Run(row.name, func(t *testing.T) {
			settings, err := life.SettingsFor(roomtest.Limits, row.request, day, start)
			roomtest.WantReason(t, err, row.refusal)
			if err == nil {
				equal(t, "the expiry", settings.Expires.Time(), row.expires)
			}
		})
	}
}

func TestANewRoomIsDescribedAsItWasAskedFor(t *testing.T) {
	settings, err := life.SettingsFor(roomtest.Limits, life.NewRoom{Name: "Payments Risk", Description: "Refunds", ModeratorOnlyClose: true}, day, start)
	if err != nil {
		t.Fatal(err)
	}
	roster := roomtest.New("ann").Roster.Clone()
	roster.Archive = &access.Link{Name: "team"}
	roster.Add("revoked").Removed = true
	equal(t, "the room", life.Describe(settings, roster), life.RoomView{
		Name: "payments-risk", Description: "Refunds", Mode: "volatile", Created: start, Expires: start.Add(day),
		ModeratorOnlyClose: true, Moderator: "hub", Members: 2, Archive: "team",
	})
}

func TestExtendingARoom(t *testing.T) {
	for _, row := range []struct {
		name             string
		room             *state.Room
		age, more, lasts time.Duration
		refusal          reason.Reason
	}{
		{"time is added to what is left", roomtest.New(), time.Hour, day, 2 * day, ""},
		{"a room kept past its expiry gets the time from now", roomtest.New(), 3 * day, day, 4 * day, ""},
		{"time that has passed does not count against the limit", roomtest.New(), time.Hour, 29*day + time.Hour, 30*day + time.Hour, ""},
		{"more than can be left", roomtest.New(), 0, 29*day + 1, 0, reason.LifeTooLong},
		{"so much that the sum overflows", roomtest.New(), 0, math.MaxInt64, 0, reason.LifeTooLong},
		{"no time", roomtest.New(), 0, 0, 0, reason.ExtensionNotPositive},
		{"an archive", roomtest.NewArchive(), 0, day, 0, reason.ArchiveNotExtended},
	} {
		t.Run(row.name, func(t *testing.T) {
			settings, err := life.Extended(roomtest.Limits, *row.room.Settings, row.more, start.Add(row.age))
			roomtest.WantReason(t, err, row.refusal)
			if err == nil {
				equal(t, "the whole life", settings.Expires.Time().Sub(start), row.lasts)
			}
		})
	}
}

func TestOnlyAVolatileRoomExpires(t *testing.T) {
	equal(t, "just before its time", life.HasExpired(roomtest.New().Settings, start.Add(day-1)), false)
	equal(t, "at its time", life.HasExpired(roomtest.New().Settings, start.Add(day)), true)
	equal(t, "an archive", life.HasExpired(roomtest.NewArchive().Settings, start.Add(999*day)), false)
}

func setLife(room *state.Room, span time.Duration) {
	settings := *room.Settings
	settings.Expires = format.Time(start.Add(span))
	room.SetSettings(&settings)
}

func TestMembersAreWarnedBeforeTheRoomExpires(t *testing.T) {
	for _, row := range []struct {
		name       string
		life, left time.Duration
		warnings   int
	}{
		{"a day's room with 16 minutes left", day, 16 * time.Minute, 0},
		{"a day's room with 15 minutes left", day, 15 * time.Minute, 1},
		{"an hour's room with 7 minutes left", time.Hour, 7 * time.Minute, 0},
		{"an hour's room with 6 minutes left", time.Hour, 6 * time.Minute, 1},
		{"too late to act on it", day, 29 * time.Second, 0},
	} {
		t.Run(row.name, func(t *testing.T) {
			room := roomtest.New("ann")
			setLife(room, row.life)
			life.WarnOfExpiry(room, start.Add(row.life-row.left))
			equal(t, "the moderator's warnings", len(room.Member("hub").News), row.warnings)
			equal(t, "a member's warnings", len(room.Member("ann").News), row.warnings)
		})
	}
}

func TestEachExpiryIsWarnedOfOnce(t *testing.T) {
	room := roomtest.New()
	life.WarnOfExpiry(room, start.Add(day-10*time.Minute))
	room.TakeWakes()
	life.WarnOfExpiry(room, start.Add(day-9*time.Minute))
	equal(t, "woken a minute later", room.TakeWakes().Aliases, nil)
	setLife(room, 2*day)
	life.WarnOfExpiry(room, start.Add(2*day-10*time.Minute))
	equal(t, "woken before the extended end", room.TakeWakes().Aliases, []string{"hub"})
}

func TestHowARoomEnded(t *testing.T) {
	for _, row := range []struct {
		name   string
		roster access.Roster
		want   reason.Facts
	}{
		{"a member closed it", access.Roster{Ending: &access.Ending{By: "ann", Note: "done"}}, reason.Facts{Room: "a", Alias: "ann", Note: "done"}},
		{"it expired", access.Roster{Ending: &access.Ending{Expired: start}}, reason.Facts{Room: "a", Time: start}},
		{"the first release began the close", access.Roster{Closing: "Closed."}, reason.Facts{Room: "a", Cause: "Closed."}},
	} {
		equal(t, row.name, life.HowItEnded("a", &row.roster), row.want)
	}
}

func recordOf(t *testing.T, room *state.Room) []*sections.Post {
	t.Helper()
	record, err := life.Record(room)
	if err != nil {
		t.Fatal(err)
	}
	return record
}

func TestWhatOutlivesARoom(t *testing.T) {
	for _, row := range []struct {
		name    string
		entry   sections.Type
		replies []sections.Type
		saved   int
		leftOut []view.Count
	}{
		{"a contract with its dispute", sections.Contract, []sections.Type{sections.Dispute}, 2, nil},
		{"a withdrawn decision, as history", sections.Decision, []sections.Type{sections.Withdraw}, 2, nil},
		{"a finding", sections.Finding, nil, 1, nil},
		{"a lesson", sections.Lesson, nil, 1, nil},
		{"an answered question", sections.Question, []sections.Type{sections.Answer, sections.Comment}, 3, nil},
		{"not an open question", sections.Question, []sections.Type{sections.Comment}, 0, []view.Count{{Name: "questions", Entries: 1}}},
		{"not a withdrawn question", sections.Question, []sections.Type{sections.Answer, sections.Withdraw}, 0, nil},
		{"not a note", sections.Note, nil, 0, []view.Count{{Name: "notes", Entries: 1}}},
		{"not an alert", sections.Alert, nil, 0, []view.Count{{Name: "alerts", Entries: 1}}},
		{"not a task", sections.Task, nil, 0, []view.Count{{Name: "tasks", Entries: 1}}},
		{"not a handover", sections.Handover, nil, 0, []view.Count{{Name: "handovers", Entries: 1}}},
	} {
		t.Run(row.name, func(t *testing.T) {
			room := roomtest.New()
			entry := roomtest.Put(room, sections.Post{Type: row.entry, Title: "T"})
			for _, reply := range row.replies {
				roomtest.Put(room, sections.Post{Type: reply, Thread: entry.ID})
			}
			record := recordOf(t, room)
			equal(t, "saved", len(record), row.saved)
			equal(t, "left out", life.LeftOut(room, record), row.leftOut)
		})
	}
}

func TestTheRecordSaysWhereItCameFrom(t *testing.T) {
	const origin = "payments@2026-12-25T09:00:00Z"
	room := roomtest.New()
	plain := roomtest.Put(room, sections.Post{Type: sections.Contract, Title: "A"})
	roomtest.Put(room, sections.Post{Type: sections.Comment, Thread: plain.ID})
	roomtest.Put(room, sections.Post{Type: sections.Contract, Title: "B", Channel: "api", Origin: "older"})
	var got []string
	for _, post := range recordOf(t, room) {
		got = append(got, post.Title+"|"+post.Channel+"|"+post.Origin)
	}
	equal(t, "entries, then replies", got, []string{"A|payments|" + origin, "B|api|older", "||" + origin})
	equal(t, "the room's own post", plain.Channel+plain.Origin, "")
}

func TestAWithdrawnRevisionReplacesNothingInTheArchive(t *testing.T) {
	room, archived := roomtest.New(), []sections.ID{"c-t0000001"}
	revision := roomtest.Put(room, sections.Post{Type: sections.Contract, Title: "Money", Supersedes: archived})
	equal(t, "while it stands", recordOf(t, room)[0].Supersedes, archived)
	roomtest.Put(room, sections.Post{Type: sections.Withdraw, Thread: revision.ID})
	equal(t, "once it is withdrawn", len(recordOf(t, room)[0].Supersedes), 0)
}

func TestARevisionThatItsOwnStatusRetiresReplacesNothingInTheArchive(t *testing.T) {
	for status, replaced := range map[string]int{"accepted": 1, "Withdrawn": 0, "superseded": 0} {
		room := roomtest.New()
		roomtest.Put(room, sections.Post{Type: sections.Contract, Title: "Money", Supersedes: []sections.ID{"c-archived"}, OwnStatus: status})
		equal(t, status, len(recordOf(t, room)[0].Supersedes), replaced)
	}
}

func TestAnUnreadableFileOfTheRecordStopsTheClose(t *testing.T) {
	for path, refusal := range map[string]reason.Reason{
		"decisions/a.md": reason.RecordFileUnreadable, "questions/a.md": reason.RecordFileUnreadable, "notes/a.md": "",
	} {
		t.Run(path, func(t *testing.T) {
			room := roomtest.New()
			room.PutFiles(state.FoundFile{Path: path, Failure: errors.New("is damaged")})
			_, err := life.Record(room)
			roomtest.WantReason(t, err, refusal)
		})
	}
}

func TestWhatAnArchiveWithOnePlaceLeftTakes(t *testing.T) {
	archive := roomtest.NewArchive()
	archive.Server.Limits.Posts = 2
	saved := roomtest.Put(archive, sections.Post{Type: sections.Contract, Title: "A", Body: "a"})
	for _, row := range []struct {
		name    string
		record  []*sections.Post
		refusal reason.Reason
	}{
		{"the rest of a close that was cut short", []*sections.Post{saved, {ID: "c-1"}}, ""},
		{"two new posts", []*sections.Post{{ID: "c-1"}, {ID: "c-2"}}, reason.TooManyPosts},
		{"a post that is too large", []*sections.Post{{ID: "c-1", Body: strings.Repeat("x", 1<<20)}}, reason.TooManyBytes},
		{"a known id with another text", []*sections.Post{{ID: saved.ID, Title: "A", Body: "b"}}, reason.ArchiveHasID},
		{"a known id with another title", []*sections.Post{{ID: saved.ID, Title: "B", Body: "a"}}, reason.ArchiveHasID},
	} {
		t.Run(row.name, func(t *testing.T) { roomtest.WantReason(t, life.CheckIntake(archive, row.record), row.refusal) })
	}
}
