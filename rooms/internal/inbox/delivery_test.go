package inbox_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/inbox"
	"whiteboard/rooms/internal/roomtest"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/sections"
)

type (
	post = sections.Post
	ids  = []sections.ID
)

var now = roomtest.Start

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func deliver(room *state.Room, posts ...post) (woken []string) {
	for _, each := range posts {
		woken = inbox.Deliver(room, roomtest.Put(room, each), true, now)
	}
	return woken
}

func readerOf(room *state.Room, alias string) inbox.Reader {
	return inbox.Reader{Room: room, Alias: alias, Budget: view.NewBudget(20_000), Now: now}
}

func open(room *state.Room, alias string) *inbox.Inbox { return readerOf(room, alias).Open(nil) }

// openAll opens every inbox, and says what is new in each, as in "hub:duty bob:line".
func openAll(room *state.Room) string {
	var told []string
	for _, alias := range room.Roster.Aliases() {
		box := open(room, alias)
		for _, duty := range box.Duties {
			if duty.New {
				told = append(told, alias+":duty")
			}
		}
		for _, news := range box.News {
			told = append(told, alias+":"+string(news.Kind))
		}
		for range box.Lines {
			told = append(told, alias+":line")
		}
	}
	return strings.Join(told, " ")
}

// roomAfter returns a room of hub, ann, bob and cy, whose inboxes hold nothing new. Bob has read all of its posts.
func roomAfter(posts ...post) *state.Room {
	room := roomtest.New("ann", "bob", "cy")
	for _, each := range posts {
		deliver(room, each)
		room.MarkRead("bob", room.Board.Post(each.ID))
	}
	openAll(room)
	room.TakeWakes()
	return room
}

// checkDelivery checks who is told of a post, and that exactly those are woken who get more than a line.
func checkDelivery(t *testing.T, room *state.Room, arrival post, want string) {
	t.Helper()
	woken := deliver(room, arrival)
	var wantWoken []string
	for told := range strings.FieldsSeq(want) {
		alias, kind, _ := strings.Cut(told, ":")
		if kind != "line" {
			wantWoken = append(wantWoken, alias)
		}
	}
	slices.Sort(wantWoken)
	equal(t, "named as woken", woken, slices.Compact(wantWoken))
	wakes := room.TakeWakes().Aliases
	for _, alias := range room.Roster.Aliases() {
		equal(t, alias+" has something new", inbox.HasUnshown(room, alias), slices.Contains(woken, alias))
		if slices.Contains(woken, alias) && !slices.Contains(wakes, alias) {
			t.Errorf("the wait of %s is not woken", alias)
		}
	}
	equal(t, "told", openAll(room), want)
	equal(t, "told a second time", openAll(room), "")
}

func TestWhoIsToldOfEachTypeOfEntry(t *testing.T) {
	const lines, readerAndLines = "hub:line bob:line cy:line", "hub:line bob:revised cy:line"
	rows := map[sections.Type]struct {
		data           *sections.Data
		first, revised string
	}{
		sections.Contract: {first: lines, revised: readerAndLines},
		sections.Decision: {first: lines, revised: readerAndLines},
		sections.Finding:  {revised: readerAndLines},
		sections.Lesson:   {revised: readerAndLines},
		sections.Note:     {revised: "bob:revised"},
		sections.Alert:    {first: "hub:posted bob:posted cy:posted"},
		sections.Question: {first: "hub:duty bob:posted cy:posted"},
		sections.Task:     {data: &sections.Data{}},
		sections.Handover: {data: &sections.Data{From: "ann"}, first: "hub:duty bob:posted cy:posted"},
	}
	for _, traits := range sections.EntryTypes() {
		t.Run(string(traits.Type), func(t *testing.T) {
			row, found := rows[traits.Type]
			if !found {
				t.Fatal("this type needs a row")
			}
			first := post{ID: "x-1", Type: traits.Type, Title: "API", Author: "ann", Body: "one", Data: row.data}
			checkDelivery(t, roomAfter(), first, row.first)
			if traits.Revisable {
				second := post{Type: traits.Type, Title: "API", Author: "ann", Body: "two", Supersedes: ids{"x-1"}}
				checkDelivery(t, roomAfter(first), second, row.revised)
			}
		})
	}
}

var (
	contract = post{ID: "c-1", Type: sections.Contract, Title: "API", Author: "ann", Body: "one"}
	revision = post{ID: "c-2", Type: sections.Contract, Title: "API", Author: "ann", Body: "two", Supersedes: ids{"c-1"}}
	question = post{ID: "q-1", Type: sections.Question, Title: "Port?", Author: "ann", To: "cy"}
	answer   = post{ID: "r-1", Type: sections.Answer, Thread: "q-1", Author: "cy", Body: "80"}
	alert    = post{ID: "a-1", Type: sections.Alert, Title: "Stop", Author: "hub"}
)

func reply(author string, replyType sections.Type, thread sections.ID) post {
	return post{Type: replyType, Thread: thread, Author: author}
}

func TestWhoIsToldOfAPost(t *testing.T) {
	anonymous := post{ID: "q-1", Type: sections.Question, Title: "Port?", Author: "anonymous", To: "cy"}
	note := post{ID: "n-1", Type: sections.Note, Title: "Port", Author: "ann"}
	work := &sections.Data{From: "ann"}
	offer := post{ID: "h-1", Type: sections.Handover, Title: "Mine", Author: "ann", To: "cy", Data: work}
	task := post{ID: "t-1", Type: sections.Task, Title: "Export", Author: "ann", Data: &sections.Data{ReviewRequired: true}}
	step := func(data sections.Data) post {
		return post{Type: sections.Step, Thread: "t-1", Author: "ann", Data: &data}
	}
	for _, row := range []struct {
		name    string
		before  []post
		arrival post
		want    string
	}{
		{"a question to a member", nil, question, "cy:duty"},
		{"a question to an alias that has not joined", nil, post{Type: sections.Question, Title: "Port?", To: "zed"}, ""},
		{"the moderator asks the whole room", nil, post{Type: sections.Question, Title: "Port?"}, "ann:posted bob:posted cy:posted"},
		{"an answer", []post{question}, answer, "ann:posted"},
		{"an answer to an anonymous question", []post{anonymous}, answer, "hub:posted ann:posted bob:posted"},
		{"a second answer", []post{question, answer}, reply("hub", sections.Answer, "q-1"), "ann:posted cy:posted"},
		{"a revised answer", []post{question, answer}, post{Type: sections.Answer, Thread: "q-1", Author: "cy", Body: "81", Supersedes: ids{"r-1"}}, "ann:posted bob:revised"},
		{"a comment on an open question", []post{question}, reply("hub", sections.Comment, "q-1"), "ann:posted cy:posted"},
		{"a question is passed on", []post{question}, post{Type: sections.Comment, Thread: "q-1", Author: "cy", To: "hub"}, "hub:duty ann:posted"},
		{"a resolve", []post{question, answer}, reply("ann", sections.Resolve, "q-1"), "cy:posted"},
		{"a comment on a contract", []post{contract}, reply("cy", sections.Comment, "c-1"), "ann:posted"},
		{"a contract is disputed", []post{contract}, reply("cy", sections.Dispute, "c-1"), "hub:line ann:posted bob:posted"},
		{"a contract is withdrawn", []post{contract}, reply("ann", sections.Withdraw, "c-1"), "hub:line bob:posted cy:line"},
		{"a note is withdrawn", []post{note}, reply("ann", sections.Withdraw, "n-1"), "bob:posted"},
		{"a rival takes a title", []post{contract}, post{Type: sections.Contract, Title: "api", Author: "cy"}, "hub:line ann:contested bob:contested"},
		{"a handover to a member", nil, offer, "cy:duty"},
		{"a takeover", []post{offer}, post{Type: sections.Takeover, Thread: "h-1", Author: "cy", To: "cy", Data: work}, "hub:posted ann:posted"},
		{"a task reaches its review", []post{task}, step(sections.Data{Passed: []string{"plan", "implement", "test"}}), "hub:duty"},
		{"a task is reviewed", []post{task}, post{Type: sections.Review, Thread: "t-1", Author: "cy", Data: &sections.Data{Verdict: "approve"}}, "ann:posted"},
		{"a task is given up", []post{task}, step(sections.Data{Abandoned: true}), "hub:line"},
		{"a gate writes a lesson", nil, post{Type: sections.Lesson, Title: "Lint", Author: "ann", Data: &sections.Data{Gate: "test"}}, "hub:posted"},
		{"an answer is saved from a closed room", []post{question}, post{Type: sections.Answer, Thread: "q-1", Author: "cy", Origin: "old@then"}, ""},
		{"a post of an unknown type", nil, post{ID: "x-1", Type: "poem", Title: "Ode"}, ""},
	} {
		t.Run(row.name, func(t *testing.T) { checkDelivery(t, roomAfter(row.before...), row.arrival, row.want) })
	}
}

func TestQuestionsThatAreNotForOneAgent(t *testing.T) {
	room := roomAfter()
	roomtest.Person(room, "dana")
	checkDelivery(t, room, post{Type: sections.Question, Title: "May I?", To: "human"}, "dana:duty")
	checkDelivery(t, roomtest.NewArchive("ann"), post{Type: sections.Question, Title: "Why?", Author: "ann"}, "hub:posted")
}

// fileOf returns the contract's file with another body.
func fileOf(path, body string) state.FoundFile {
	edited := contract
	edited.Body = body
	edited.Via = sections.ViaMember
	edited.Created = now
	return state.FoundFile{Path: path, File: &format.File{Path: path, Post: &edited}}
}

const path = "contracts/api.md"

func roomWithFile() *state.Room {
	room := roomAfter()
	inbox.TakeInEdits(room, []state.FoundFile{fileOf(path, "one")}, now)
	room.MarkRead("bob", room.Board.Post("c-1"))
	openAll(room)
	return room
}

func TestWhoIsToldOfAChangeToAFile(t *testing.T) {
	type scan = []state.FoundFile
	same, edited := fileOf(path, "one"), fileOf(path, "two")
	removed, broken := state.FoundFile{Path: path}, state.FoundFile{Path: path, Failure: errors.New("has a typo")}
	for _, row := range []struct {
		name  string
		scans []scan
		want  string
	}{
		{"it is edited", []scan{{edited}}, "ann:edited bob:edited"},
		{"it is saved unchanged", []scan{{same}}, ""},
		{"it is renamed", []scan{{removed, fileOf("contracts/new.md", "one")}}, ""},
		{"it is removed", []scan{{removed}}, "ann:removed bob:removed"},
		{"it is back before anyone looked", []scan{{removed}, {same}}, ""},
		{"it is unreadable for now", []scan{{broken}}, ""},
		{"it is mended with another text", []scan{{broken}, {edited}}, "ann:edited bob:edited"},
	} {
		room := roomWithFile()
		for _, files := range row.scans {
			inbox.TakeInEdits(room, files, now)
		}
		equal(t, row.name, openAll(room), row.want)
	}

	room := roomWithFile()
	inbox.TakeInEdits(room, scan{removed}, now)
	open(room, "bob")
	inbox.TakeInEdits(room, scan{same}, now)
	equal(t, "it is back after bob saw it gone", openAll(room), "bob:posted")
}

func TestWhatHappenedWhileTheServerWasDownIsToldOnce(t *testing.T) {
	changes := func(found state.FoundFile) func(*state.Room) { return func(room *state.Room) { room.PutFiles(found) } }
	adds := func(via sections.Via) func(*state.Room) {
		return func(room *state.Room) { roomtest.Put(room, post{Type: sections.Alert, Title: "Stop", Via: via}) }
	}
	for _, row := range []struct {
		name   string
		change func(*state.Room)
		want   string
	}{
		{"nothing", changes(fileOf(path, "one")), ""},
		{"a file was edited", changes(fileOf(path, "two")), "bob:edited"},
		{"a file was removed", changes(state.FoundFile{Path: path}), "bob:removed"},
		{"hub wrote an alert just before a crash", adds(sections.ViaMember), "ann:posted bob:posted cy:posted"},
		{"a file names hub as an alert's author", adds(sections.ViaFile), "hub:posted ann:posted bob:posted cy:posted"},
	} {
		room := roomWithFile()
		row.change(room)
		for start, want := range []string{row.want, ""} {
			arrived := map[sections.ID]bool{}
			for _, id := range room.RecentArrivals() {
				arrived[id] = true
			}
			inbox.CatchUp(room, arrived, now)
			equal(t, fmt.Sprint(row.name, ", start ", start+1), openAll(room), want)
		}
	}
}
