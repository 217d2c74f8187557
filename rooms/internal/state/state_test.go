package state_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/roomtest"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

var (
	now      = roomtest.Start
	allParts = []state.Part{state.Members, state.Marks, state.ClaimList, state.Overview}
)

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

// save returns the content of every part, as the server would write it.
func save(t *testing.T, room *state.Room) map[state.Part][]byte {
	t.Helper()
	files := map[state.Part][]byte{}
	members, marks, err := room.TakeChange("whole", true).AsParts()
	if err != nil {
		t.Fatal(err)
	}
	files[state.Members], files[state.Marks] = members, marks
	for _, part := range []state.Part{state.ClaimList, state.Overview} {
		data, err := room.Snapshot(part)
		if err != nil {
			t.Fatal(err)
		}
		files[part] = data
	}
	return files
}

func admit(room *state.Room, alias string, at time.Time) {
	next := room.Roster.Clone()
	access.Admit(next, alias, at)
	room.SetRoster(next, at)
}

func posted(id sections.ID) state.Item { return state.Item{Kind: state.Posted, Post: id} }

func postsOf(items []state.Item) string {
	var ids []string
	for _, item := range items {
		ids = append(ids, string(item.Post))
	}
	return strings.Join(ids, " ")
}

func TestEachChangeSaysWhatToSaveAndWhomToWake(t *testing.T) {
	contract := sections.Post{ID: "c-api", Type: sections.Contract, Title: "API"}
	claims := state.Claims{{Path: "api", Holder: "ann"}}
	const everyone = "everyone"
	for _, row := range []struct {
		name    string
		change  func(*state.Room)
		unsaved state.Part
		woken   string
	}{
		{"a member is told news", func(r *state.Room) { r.Tell("ann", posted("a-2"), now) }, state.Members, "ann"},
		{"a member is given a line", func(r *state.Room) { r.Tell("ann", state.Item{Kind: state.Line}, now) }, state.Members, ""},
		{"an asker without an inbox is told", func(r *state.Room) { r.Tell("anonymous", posted("a-2"), now) }, "", "anonymous"},
		{"news is kept for newcomers", func(r *state.Room) { r.TellNewcomers("a-2", func(state.Item) bool { return false }, now) }, state.Members, ""},
		{"news is shown some other way", func(r *state.Room) { r.MarkShown("ann", "a-1", now) }, state.Members, ""},
		{"a post that was no news is shown", func(r *state.Room) { r.MarkShown("ann", "a-2", now) }, "", ""},
		{"a member reads a contract", func(r *state.Room) { r.MarkRead("hub", &contract) }, state.Marks, ""},
		{"a member reads the same text again", func(r *state.Room) { r.MarkRead("ann", &contract) }, "", ""},
		{"a member reads a comment", func(r *state.Room) {
			r.MarkRead("ann", &sections.Post{ID: "r-1", Type: sections.Comment, Thread: "c-api"})
		}, "", ""},
		{"a stranger reads a contract", func(r *state.Room) { r.MarkRead("stranger", &contract) }, "", ""},
		{"a reader is forgotten", func(r *state.Room) { r.ForgetRead("ann", "c-api") }, state.Marks, ""},
		{"a member is looked at", func(r *state.Room) { r.Member("ann") }, "", ""},
		{"a member is changed", func(r *state.Room) { r.ChangeMember("ann") }, state.Members, ""},
		{"something happens", func(r *state.Room) { r.RecordEvent(state.Event{Kind: "joined"}, now) }, state.Members, state.Watchers},
		{"a post has arrived", func(r *state.Room) { r.MarkArrived("c-api") }, state.Members, ""},
		{"a deadline is set", func(r *state.Room) { r.SetDeadline("q-1", now) }, state.Members, ""},
		{"a deadline is cleared", func(r *state.Room) { r.ClearDeadline("q-1") }, state.Members, ""},
		{"a question is stranded", func(r *state.Room) { r.SetStranded("q-1", state.Left) }, state.Members, ""},
		{"a question is still not stranded", func(r *state.Room) { r.SetStranded("q-1", "") }, "", ""},
		{"the members are warned of the expiry", func(r *state.Room) { r.SetWarnedOf(now) }, state.Members, ""},
		{"claims change in memory", func(r *state.Room) { r.SetClaims(claims) }, state.ClaimList, ""},
		{"claims were written first", func(r *state.Room) { r.SetSavedClaims(claims) }, "", ""},
		{"the settings change", func(r *state.Room) { r.SetSettings(r.Settings) }, state.Overview, ""},
		{"a file comes", func(r *state.Room) { roomtest.Put(r, sections.Post{Type: sections.Note, Title: "Port"}) }, state.Overview, ""},
		{"a member joins", func(r *state.Room) { admit(r, "bob", now) }, state.Members, ""},
		{"a member rejoins, so its old token dies", func(r *state.Room) { admit(r, "ann", now) }, "", everyone},
	} {
		t.Run(row.name, func(t *testing.T) {
			room := roomtest.New("ann")
			room.MarkRead("ann", roomtest.Put(room, contract))
			room.Tell("ann", posted("a-1"), now)
			save(t, room)
			room.TakeWakes()

			row.change(room)

			for _, part := range allParts {
				equal(t, string(part)+" is unsaved", room.IsUnsaved(part), part == row.unsaved)
			}
			wakes := room.TakeWakes()
			if wakes.Everyone {
				wakes.Aliases = append(wakes.Aliases, everyone)
			}
			equal(t, "woken", strings.Join(wakes.Aliases, " "), row.woken)
			equal(t, "woken a second time", room.TakeWakes(), state.Wakes{})
		})
	}
}

func TestARestartKeepsAllButOpenCalls(t *testing.T) {
	room := roomtest.New("ann")
	alert := roomtest.Put(room, sections.Post{Type: sections.Alert, Title: "Stop"})
	notice := reason.MemberSilent.With(reason.Facts{Alias: "bob", Situation: reason.Situation{State: "silent", SilentFor: time.Hour}})
	room.Tell("ann", state.Item{Kind: state.Notice, Notice: notice}, now)
	room.TellNewcomers(alert.ID, func(state.Item) bool { return false }, now)
	room.MarkRead("ann", alert)
	room.MarkArrived(alert.ID)
	room.RecordEvent(state.Event{Kind: "joined"}, now)
	room.SetDeadline("q-1", now)
	room.SetStranded("q-1", state.Left)
	room.SetWarnedOf(now)
	room.SetClaims(state.Claims{{Path: "api", Holder: "ann", Typed: true}})
	room.ChangeMember("ann").OpenWaits = 1
	files := save(t, room)

	restarted := state.New(room.Server, room.Settings, room.Catalog)
	for part, data := range files {
		equal(t, "restoring "+string(part), restarted.Restore(part, data), nil)
	}
	restarted.SetRoster(room.Roster, now)

	equal(t, "the files", save(t, restarted), files)
	equal(t, "the notice", restarted.Member("ann").News, []state.Item{{Kind: state.Notice, Notice: notice, At: now}})
	equal(t, "the file names the reason", strings.Contains(string(files[state.Members]), string(reason.MemberSilent)), true)
	equal(t, "the file holds the words", strings.Contains(string(files[state.Members]), notice.What(reason.Model)), false)
	equal(t, "readers", restarted.Readers(alert.ID), []string{"ann"})
	equal(t, "open waits", restarted.Member("ann").OpenWaits, 0)
	restarted.Tell("ann", state.Item{Kind: state.Notice, Notice: notice}, now)
	equal(t, "items after the same notice again", len(restarted.Member("ann").News), 1)
}

func TestARoomWorksWhateverItsStateFilesHold(t *testing.T) {
	for _, row := range []struct {
		name    string
		part    state.Part
		data    string
		damaged bool
	}{
		{"members cut short", state.Members, `{"members": {"ann": {"note": "x"`, true},
		{"members with a wrong type", state.Members, `{"members": {"ann": {"note": "x", "calls": "many"}}}`, true},
		{"a member that is null", state.Members, `{"members": {"ann": null}, "deadlines": null}`, false},
		{"readers cut short", state.Marks, `{"ann": {`, true},
		{"a reader that is null", state.Marks, `{"ann": null}`, false},
		{"claims with a wrong type", state.ClaimList, `[{"path": "api"}, 7]`, true},
	} {
		t.Run(row.name, func(t *testing.T) {
			before := roomtest.New("ann")
			room := state.New(before.Server, before.Settings, format.NewCatalog())
			equal(t, "damaged", room.Restore(row.part, []byte(row.data)) != nil, row.damaged)
			room.SetRoster(before.Roster, now)
			room.SetDeadline("q-1", now)
			room.MarkRead("ann", &sections.Post{ID: "c-1"})
			equal(t, "readers", room.Readers("c-1"), []string{"ann"})
			equal(t, "the note", room.Member("ann").Note, "")
			equal(t, "claims", len(room.Claims), 0)
		})
	}
}

func TestWhatANewcomerFinds(t *testing.T) {
	for _, row := range []struct {
		name     string
		room     *state.Room
		postType sections.Type
		after    time.Duration
		want     int
	}{
		{"a room's old alert", roomtest.New(), sections.Alert, 25 * time.Hour, 1},
		{"an archive's alert of today", roomtest.NewArchive(), sections.Alert, 23 * time.Hour, 1},
		{"an archive's old alert", roomtest.NewArchive(), sections.Alert, 25 * time.Hour, 0},
		{"an archive's old question", roomtest.NewArchive(), sections.Question, 25 * time.Hour, 1},
	} {
		post := roomtest.Put(row.room, sections.Post{Type: row.postType, Title: "Stop"})
		row.room.TellNewcomers(post.ID, func(state.Item) bool { return false }, now)
		admit(row.room, "late", now.Add(row.after))
		equal(t, row.name, len(row.room.Member("late").News), row.want)
	}
}

func TestAnInboxKeepsTheLastWord(t *testing.T) {
	edit := func(id sections.ID, diff string) state.Item {
		return state.Item{Kind: state.Edited, About: id, Text: diff}
	}
	ended := func(path string) state.Item {
		return state.Item{Kind: state.Notice, Notice: reason.ClaimEnded.With(reason.Facts{Path: path})}
	}
	type items = []state.Item
	for _, row := range []struct {
		name         string
		pushed, want items
	}{
		{"the same news again moves to the end", items{posted("a"), posted("b"), posted("a")}, items{posted("b"), posted("a")}},
		{"two edits of a file give way to its whole text", items{edit("a", "+1"), edit("a", "+2")}, items{edit("a", "")}},
		{"edits of two files keep their diffs", items{edit("a", "+1"), edit("b", "+2")}, items{edit("a", "+1"), edit("b", "+2")}},
		{"notices differ by their facts", items{ended("a"), ended("b"), ended("a")}, items{ended("b"), ended("a")}},
	} {
		var box state.Box
		for _, item := range row.pushed {
			box.Push(item)
		}
		equal(t, row.name, box.News, row.want)
	}
}

func TestAnOverfullInboxDropsItsOldestAndCountsThem(t *testing.T) {
	for kind, most := range map[state.Kind]int{state.Posted: 1000, state.Line: 30} {
		var box state.Box
		for i := range most + 2 {
			box.Push(state.Item{Kind: kind, Post: sections.ID(fmt.Sprint(i))})
		}
		kept := slices.Concat(box.News, box.Lines)
		equal(t, string(kind)+": kept, dropped", []int{len(kept), box.Dropped}, []int{most, 2})
		equal(t, string(kind)+": the oldest", kept[0].Post, "2")
	}
}

func TestShownNewsCanBeReplayedWhateverHappenedSince(t *testing.T) {
	var box state.Box
	for i, id := range []sections.ID{"a", "b", "c"} {
		box.Push(posted(id))
		box.Show(posted(id), now.Add(time.Duration(i)*time.Minute))
	}
	equal(t, "since the second minute", postsOf(box.ShownSince(now.Add(time.Minute))), "b c")
	equal(t, "since an hour on", postsOf(box.ShownSince(now.Add(time.Hour))), "")
	after, _ := box.ShownAfter("b")
	equal(t, "after b", postsOf(after), "c")

	box.Push(posted("d"))
	box.Unshow(after[0])
	equal(t, "news", postsOf(box.News), "c d")
	box.Prune(func(state.Item) bool { return true })
	equal(t, "news once all is overtaken", postsOf(box.News), "c")
}

func TestABusyRoomKeepsItsNewestEvents(t *testing.T) {
	room := roomtest.New()
	for range 305 {
		room.RecordEvent(state.Event{Kind: "touched", Text: strings.Repeat("長", 500)}, now)
	}
	equal(t, "the first and the last", []int64{room.Events()[0].Seq, room.LastEvent().Seq}, []int64{6, 305})
	equal(t, "characters", len([]rune(room.LastEvent().Text)), state.EventTextChars)
}

func TestWorkFollowsTheBoardAndATakeover(t *testing.T) {
	room := roomtest.New("ann", "bob")
	task := roomtest.Put(room, sections.Post{Type: sections.Task, Title: "Export", Author: "ann", Data: &sections.Data{}})
	question := roomtest.Put(room, sections.Post{Type: sections.Question, Title: "Port?", Author: "ann", To: "hub"})
	work := &sections.Data{From: "ann", Tasks: []sections.ID{task.ID}, Questions: []sections.ID{question.ID}}
	offer := roomtest.Put(room, sections.Post{Type: sections.Handover, Title: "Mine", Author: "ann", Data: work})
	check := func(when string, room *state.Room, owner string, offers int) {
		t.Helper()
		equal(t, when+": tasks of "+owner, len(room.TasksOf(owner)), 1)
		equal(t, when+": the asker", room.Asker(question), owner)
		equal(t, when+": offers", len(room.Offers), offers)
	}
	check("offered", room, "ann", 1)
	takeover := roomtest.Put(room, sections.Post{Type: sections.Takeover, Thread: offer.ID, Author: "bob", To: "bob", Data: work})
	check("taken", room, "bob", 0)
	check("loaded again", state.New(room.Server, room.Settings, room.Catalog), "bob", 0)
	room.PutFiles(state.FoundFile{Path: room.Catalog.File(takeover.ID).Path})
	check("the takeover's file is removed", room, "ann", 1)
}

func TestFindingAThread(t *testing.T) {
	room := roomtest.New()
	roomtest.Put(room, sections.Post{ID: "q-1", Type: sections.Question, Title: "Port?"})
	roomtest.Put(room, sections.Post{ID: "r-answer", Type: sections.Answer, Thread: "q-1"})
	roomtest.Put(room, sections.Post{ID: "r-orphan", Type: sections.Answer, Thread: "q-gone"})
	roomtest.Put(room, sections.Post{ID: "r-nested", Type: sections.Comment, Thread: "r-answer"})
	for id, want := range map[sections.ID]reason.Reason{"q-1": "", "r-answer": "", "q-gone": reason.NoPost, "r-orphan": reason.NoPost, "r-nested": reason.NoPost} {
		t.Run(string(id), func(t *testing.T) {
			entry, _, err := room.Thread(id)
			roomtest.WantReason(t, err, want)
			equal(t, "it is the question's", entry == room.Board.Post("q-1"), want == "")
		})
	}
}
