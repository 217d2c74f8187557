package summary_test

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"whiteboard/rooms/internal/inbox"
	"whiteboard/rooms/internal/roomtest"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/summary"
	"whiteboard/rooms/internal/view"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

type post = sections.Post

var now = roomtest.Start

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func idsOf(titles summary.Titles) string {
	var ids []string
	for _, each := range titles.Posts {
		ids = append(ids, string(each.ID))
	}
	return strings.Join(ids, " ")
}

// busyRoom returns a room in which ann has work of every kind, and ann and bob are behind on a contract.
func busyRoom() *state.Room {
	room := roomtest.New("ann", "bob")
	first := roomtest.Put(room, post{ID: "c-1", Type: sections.Contract, Title: "API", Body: "one"})
	room.MarkRead("ann", first)
	room.MarkRead("bob", first)
	for _, each := range []post{
		{ID: "c-2", Type: sections.Contract, Title: "API", Body: "two", Supersedes: []sections.ID{"c-1"}},
		{ID: "q-owed", Type: sections.Question, Title: "Port?", Author: "bob", To: "ann"},
		{ID: "q-asked", Type: sections.Question, Title: "Host?", Author: "ann", To: "hub"},
		{ID: "q-lost", Type: sections.Question, Title: "Key?", Author: "ann", To: "zed"},
		{ID: "q-answered", Type: sections.Question, Title: "User?", Author: "ann", To: "hub"},
		{Type: sections.Answer, Thread: "q-answered"},
		{ID: "t-1", Type: sections.Task, Title: "Ledger export", Author: "ann", Data: &sections.Data{}},
	} {
		inbox.Deliver(room, roomtest.Put(room, each), true, now)
	}
	room.SetClaims(state.Claims{{Path: "api", Holder: "ann", Minutes: 60, Taken: now}, {Path: "docs", Holder: "bob", Minutes: 1, Taken: now}})
	return room
}

func TestABriefHoldsWhatIsTheCallersOwn(t *testing.T) {
	for _, row := range []struct {
		name, alias            string
		duties, asked, changed string
		tasks, claims          int
	}{
		{"a worker", "ann", "q-owed", "q-asked q-lost", "c-2", 1, 1},
		{"a worker whose claim has lapsed", "bob", "", "q-owed", "c-2", 0, 0},
		{"the moderator", "hub", "q-asked", "", "", 0, 0},
		{"a caller that is no member", "zed", "", "", "", 0, 0},
	} {
		t.Run(row.name, func(t *testing.T) {
			room := busyRoom()
			brief := summary.BriefFor(room, roomtest.Member(row.alias), now.Add(2*time.Minute))
			equal(t, "duties", idsOf(brief.Duties), row.duties)
			equal(t, "asked", idsOf(brief.Asked), row.asked)
			equal(t, "changed", idsOf(brief.Changed), row.changed)
			equal(t, "tasks and claims", []int{len(brief.Tasks), len(brief.Claims)}, []int{row.tasks, row.claims})
			equal(t, "moderator", brief.Moderator, row.alias == "hub")
			equal(t, "contracts", idsOf(brief.Contracts), "c-2")
			equal(t, "readers of the contract", room.Readers("c-2"), []string{"hub"})
		})
	}
}

func TestABriefOfALargeRoomNamesTheNewestAndCountsAll(t *testing.T) {
	room := roomtest.New()
	for i := range 25 {
		for _, postType := range []sections.Type{sections.Contract, sections.Decision, sections.Note, sections.Alert} {
			roomtest.Put(room, post{Type: postType, Title: fmt.Sprint(postType, i)})
		}
	}
	brief := summary.BriefFor(room, roomtest.Member("hub"), now)
	for want, titles := range map[string]summary.Titles{
		"20 of 25, from contract24": brief.Contracts, "20 of 25, from decision24": brief.Decisions,
		"20 of 25, from note24": brief.Notes, "5 of 25, from alert24": brief.Alerts,
	} {
		equal(t, "titles", fmt.Sprintf("%d of %d, from %s", len(titles.Posts), titles.Total, titles.Posts[0].Title), want)
	}
}

func TestABriefFindsTheLessonsThatBearOnTheWork(t *testing.T) {
	room := busyRoom()
	roomtest.Put(room, post{ID: "l-1", Type: sections.Lesson, Title: "Ledger exports time out"})
	roomtest.Put(room, post{ID: "l-2", Type: sections.Lesson, Title: "Fonts"})
	hits := view.Of(room).Hits(view.Lessons(summary.WorkOf(summary.BriefFor(room, roomtest.Member("ann"), now))))
	equal(t, "lessons", len(hits), 1)
	equal(t, "the lesson", hits[0].Entry.ID, "l-1")
}

func TestInfoNamesWhoIsBehindUntilTheyRead(t *testing.T) {
	room := busyRoom()
	for _, next := range []struct{ want, reader string }{{"c-2 [ann bob]", "ann"}, {"c-2 [bob]", "bob"}, {"", "hub"}} {
		info := summary.InfoFor(room, roomtest.Member("hub"), now.Add(2*time.Minute))
		var behind []string
		for _, each := range info.Behind {
			behind = append(behind, fmt.Sprint(each.Post.ID, " ", each.Readers))
		}
		equal(t, "behind", strings.Join(behind, ", "), next.want)
		equal(t, "standing claims", len(info.Claims), 1)
		room.MarkRead(next.reader, room.Board.Post("c-2"))
	}
}

func finding(why reason.Reason, facts reason.Facts) summary.Finding {
	statement := why.With(facts)
	return summary.Finding{What: statement.What(reason.Terminal), Next: statement.Next(reason.Terminal)}
}

func TestWhatAnAuditFinds(t *testing.T) {
	question := post{ID: "x-1", Type: sections.Question, Title: "Port", Created: now}
	note := func(bytes int) post {
		return post{ID: "x-1", Type: sections.Note, Title: "Port", Body: strings.Repeat("x", bytes), Created: now}
	}
	for _, row := range []struct {
		name  string
		room  *state.Room
		posts []post
		age   time.Duration
		want  reason.Reason
	}{
		{"a recent question", roomtest.New(), []post{question}, 29 * time.Minute, ""},
		{"an old question", roomtest.New(), []post{question}, 30 * time.Minute, reason.QuestionOld},
		{"an old question with an answer", roomtest.New(), []post{question, {Type: sections.Answer, Thread: "x-1"}}, time.Hour, ""},
		{"an archive's question of a day", roomtest.NewArchive(), []post{question}, 29 * time.Hour, ""},
		{"an archive's old question", roomtest.NewArchive(), []post{question}, 30 * time.Hour, reason.QuestionOld},
		{"a note at both limits", roomtest.New(), []post{note(8192)}, 12*time.Hour - time.Second, ""},
		{"a large note", roomtest.New(), []post{note(8193)}, 0, reason.NoteLarge},
		{"a stale note", roomtest.New(), []post{note(1)}, 12 * time.Hour, reason.NoteOld},
		{"a large note that was withdrawn", roomtest.New(), []post{note(8193), {Type: sections.Withdraw, Thread: "x-1"}}, 0, ""},
		{"a disputed entry", roomtest.New(), []post{note(1), {Type: sections.Dispute, Thread: "x-1"}}, 0, reason.EntryContested},
	} {
		for _, each := range row.posts {
			roomtest.Put(row.room, each)
		}
		want := []summary.Finding{}
		if row.want != "" {
			want = append(want, finding(row.want, reason.Facts{ID: "x-1", Title: "Port", Span: row.age, Count: 8}))
		}
		equal(t, row.name, summary.Findings(row.room, reason.Terminal, now.Add(row.age)), want)
	}
}

func TestAnAuditCountsWhatItLeavesOutAndPutsTheCostliestFirst(t *testing.T) {
	room := roomtest.New("ann")
	for i := range 13 {
		room.PutFiles(state.FoundFile{Path: fmt.Sprintf("notes/%02d.md", i), Failure: errors.New("is no text")})
	}
	room.ChangeMember("ann").Calls = 2
	room.ChangeMember("ann").Bytes = 900
	audit := summary.AuditOf(room, reason.Terminal, now)
	equal(t, "the first finding", audit.Findings[0], finding(reason.FileUnreadable, reason.Facts{Path: "notes/00.md", Cause: "is no text"}))
	equal(t, "after the tenth", audit.Findings[10:], []summary.Finding{finding(reason.MoreFindings, reason.Facts{Count: 3})})
	equal(t, "costs", audit.Costs, []summary.Cost{{Alias: "ann", Calls: 2, Bytes: 900}, {Alias: "hub"}})
}
