package posting_test

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/posting"
	"whiteboard/rooms/internal/roomtest"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

type (
	ids   = []sections.ID
	posts = []sections.Post
)

var (
	now           = roomtest.Start.Add(time.Second)
	hub, ann, bob = roomtest.Member("hub"), roomtest.Member("ann"), roomtest.Member("bob")
	dana          = roomtest.Person(roomtest.New(), "dana")
	anonymous     = roomtest.Typed("")
)

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func sameIDs(t *testing.T, what string, got, want ids) {
	t.Helper()
	equal(t, what, slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
}

func filled(room *state.Room, board posts) *state.Room {
	for _, post := range board {
		roomtest.Put(room, post)
	}
	return room
}

func entry(section sections.Section, title, body string, supersedes ...sections.ID) posting.Entry {
	return posting.Entry{Section: section, Title: title, Text: posting.Text{Body: body}, Supersedes: supersedes}
}

func citing(sources ...string) posting.Entry {
	written := entry("contracts", "API", "v1")
	written.Sources = sources
	return written
}

func contract(id sections.ID, author, body string, supersedes ...sections.ID) sections.Post {
	return sections.Post{ID: id, Type: sections.Contract, Title: "API", Author: author, Body: body, Supersedes: supersedes}
}

func reply(id sections.ID, kind sections.Type, author string, thread, target sections.ID) sections.Post {
	return sections.Post{ID: id, Type: kind, Author: author, Thread: thread, ReplyTo: target, Body: "Earlier."}
}

// write takes an entry through every step, in a room that is linked to an archive.
func write(room, archive *state.Room, caller access.Caller, given posting.Entry) (*posting.Written, error) {
	draft, err := posting.DraftEntry(roomtest.Limits, caller, given)
	if err != nil {
		return nil, err
	}
	var archived posting.Archived
	if posting.ConcernsArchive(draft) {
		archived = posting.ConsultArchive(archive, draft)
	}
	post, err := posting.DecideEntry(room, caller, *draft, archived, now)
	if err != nil {
		return nil, err
	}
	if post.ID != "" {
		return posting.Unchanged(room, caller.Alias, post), nil
	}
	if err := posting.CheckSources(room, post); err != nil {
		return nil, err
	}
	written := posting.Stored(room, roomtest.Put(room, *post), nil)
	posting.AddLookalikes(room, written, archived)
	return written, nil
}

func mustWrite(t *testing.T, room *state.Room, caller access.Caller, given posting.Entry) *posting.Written {
	t.Helper()
	written, err := write(room, roomtest.NewArchive(), caller, given)
	if err != nil {
		t.Fatal(err)
	}
	return written
}

func TestTheArgumentsOfAWrite(t *testing.T) {
	for _, row := range []struct {
		name    string
		entry   posting.Entry
		refusal reason.Reason
	}{
		{"a lesson", entry("lessons", "T", "x"), ""},
		{"a question", entry("questions", "T", "x"), ""},
		{"a task", entry("tasks", "T", "x"), reason.SectionHasOwnTool},
		{"a handover", entry("handovers", "T", "x"), reason.SectionHasOwnTool},
		{"an unknown section", entry("ideas", "T", "x"), reason.SectionNotWritable},
		{"no section", entry("", "T", "x"), reason.SectionNotWritable},
		{"a blank title", entry("notes", " ", "x"), reason.TitleEmpty},
		{"blank content", entry("notes", "T", "\n"), reason.TextEmpty},
		{"the longest title", entry("notes", strings.Repeat("é", 200), "x"), ""},
		{"a longer title", entry("notes", strings.Repeat("e", 201), "x"), reason.TitleTooLong},
		{"the longest content", entry("notes", "T", strings.Repeat("x", 256<<10)), ""},
		{"longer content", entry("notes", "T", strings.Repeat("x", 256<<10+1)), reason.ContentTooLong},
		{"fifty sources", citing(slices.Repeat([]string{"s"}, 50)...), ""},
		{"fifty-one sources", citing(slices.Repeat([]string{"s"}, 51)...), reason.TooManySources},
		{"a whole file as a source", citing(strings.Repeat("s", 8<<10)), reason.SourcesTooLong},
		{"a path as the channel", posting.Entry{Section: "notes", Title: "T", Text: posting.Text{Body: "x"}, Channel: "a/b"}, reason.NameHoldsPath},
	} {
		t.Run(row.name, func(t *testing.T) {
			_, err := posting.DraftEntry(roomtest.Limits, ann, row.entry)
			roomtest.WantReason(t, err, row.refusal)
		})
	}
}

func TestWhatAWriteReplaces(t *testing.T) {
	const created, revised, unchanged = posting.OutcomeCreated, posting.OutcomeRevised, posting.OutcomeUnchanged
	v1 := contract("c-1", "ann", "v1")
	revision, rival := contract("c-2", "bob", "v2", "c-1"), contract("c-2", "bob", "v2")
	note := sections.Post{ID: "n-1", Type: sections.Note, Title: "port", Body: "80"}
	unsigned := sections.Post{ID: "f-1", Type: sections.Finding, Title: "Slow", Author: access.Anonymous, Via: sections.ViaRoom}
	alert := func(age time.Duration) posts {
		return posts{{Type: sections.Alert, Title: "Down", Author: "ann", Body: "now", Created: now.Add(-age)}}
	}
	api := func(body string, supersedes ...sections.ID) posting.Entry {
		return entry("contracts", "API", body, supersedes...)
	}
	for _, row := range []struct {
		name           string
		board, archive posts
		caller         access.Caller // ann, unless given
		entry          posting.Entry
		outcome        posting.Outcome
		replaces       ids
		rivals, known  int
		refusal        reason.Reason
	}{
		{name: "your own title, spelled otherwise", board: posts{v1}, entry: entry("contracts", " api", "new"), outcome: revised, replaces: ids{"c-1"}},
		{name: "your title in another section", board: posts{v1}, entry: entry("decisions", "API", "new"), outcome: created},
		{name: "another member's title", board: posts{v1}, caller: bob, entry: api("new"), outcome: created, rivals: 1},
		{name: "the title of a member whose name is only typed", board: posts{v1}, caller: roomtest.Typed("ann"), entry: api("new"), outcome: created, rivals: 1},
		{name: "the same text again", board: posts{v1}, entry: api("v1"), outcome: unchanged},
		{name: "the same text with a new source", board: posts{v1}, entry: citing("a.go:1"), outcome: revised, replaces: ids{"c-1"}},
		{name: "a revision is retried", board: posts{v1, revision}, caller: bob, entry: api("v2", "c-1"), outcome: unchanged, replaces: ids{"c-1"}},
		{name: "another member's entry by id", board: posts{v1}, caller: bob, entry: api("new", "c-1", "c-1"), outcome: revised, replaces: ids{"c-1"}},
		{name: "a contest is settled with one side's text", board: posts{v1, rival}, entry: api("v1", "c-1", "c-2"), outcome: revised, replaces: ids{"c-1", "c-2"}},
		{name: "another revision came first", board: posts{v1, revision}, entry: api("new", "c-1"), refusal: reason.SupersedesOutdated},
		{name: "the entry was withdrawn", board: posts{v1, reply("", sections.Withdraw, "ann", "c-1", "")}, entry: api("new", "c-1"), refusal: reason.SupersedesWithdrawn},
		{name: "a mistyped id", entry: api("new", "c-9"), refusal: reason.NothingToSupersede},
		{name: "an id of another section", board: posts{note}, entry: api("new", "n-1"), refusal: reason.SupersedesOtherType},
		{name: "no name, and a signed entry", board: posts{v1}, caller: anonymous, entry: api("new", "c-1"), refusal: reason.AnonymousRevises},
		{name: "no name, and an unsigned entry", board: posts{unsigned}, caller: anonymous, entry: entry("findings", "Slow", "2"), outcome: revised, replaces: ids{"f-1"}},
		{name: "anyone's note by title", board: posts{note}, entry: entry("notes", "Port", "81"), outcome: revised, replaces: ids{"n-1"}},
		{name: "no name, and a note by id", board: posts{note}, caller: anonymous, entry: entry("notes", "port", "81", "n-1"), outcome: revised, replaces: ids{"n-1"}},
		{name: "the same alert after 60 seconds", board: alert(time.Minute), entry: entry("alerts", "Down", "now"), outcome: unchanged},
		{name: "the same alert after 61 seconds", board: alert(61 * time.Second), entry: entry("alerts", "Down", "now"), outcome: created},
		{name: "the same alert from another member", board: alert(0), caller: bob, entry: entry("alerts", "Down", "now"), outcome: created},
		{name: "a title that the archive has", archive: posts{v1}, entry: api("new"), outcome: created, known: 1},
		{name: "the archive's entry by id", archive: posts{v1}, entry: api("new", "c-1"), outcome: revised, replaces: ids{"c-1"}},
		{name: "the archive's entry is named afterwards", archive: posts{v1}, board: posts{rival}, caller: bob, entry: api("v2", "c-1"), outcome: revised, replaces: ids{"c-1", "c-2"}},
		{name: "a revision of the archive's entry is retried", archive: posts{v1}, board: posts{revision}, caller: bob, entry: api("v2", "c-1"), outcome: unchanged, replaces: ids{"c-1"}},
		{name: "the archive has revised its entry", archive: posts{v1, revision}, entry: api("new", "c-1"), refusal: reason.SupersedesOutdated},
		{name: "this room has revised the archive's entry", archive: posts{v1}, board: posts{revision}, entry: api("new", "c-1"), refusal: reason.SupersedesOutdated},
		{name: "the archive's note, which no close would replace", archive: posts{note}, entry: entry("notes", "port", "81", "n-1"), refusal: reason.NothingToSupersede},
	} {
		t.Run(row.name, func(t *testing.T) {
			written, err := write(filled(roomtest.New(), row.board), filled(roomtest.NewArchive(), row.archive), cmp.Or(row.caller, ann), row.entry)
			roomtest.WantReason(t, err, row.refusal)
			if err != nil {
				return
			}
			equal(t, "the outcome", written.Outcome, row.outcome)
			sameIDs(t, "it replaces", written.Supersedes, row.replaces)
			equal(t, "rivals", len(written.Rivals), row.rivals)
			equal(t, "entries of that title in the archive", len(written.InArchive), row.known)
		})
	}
}

func TestWritingInAnArchive(t *testing.T) {
	for _, row := range []struct {
		name    string
		caller  access.Caller
		entry   posting.Entry
		status  sections.Status
		refusal reason.Reason
	}{
		{"a decision without a source", ann, entry("decisions", "T", "x"), "", reason.SourceNeeded},
		{"a blank source", ann, citing(" "), "", reason.SourceNeeded},
		{"a cited post that does not exist", ann, citing("c-00000000"), "", reason.SourceMissing},
		{"a note needs no source", ann, entry("notes", "T", "x"), sections.Current, ""},
		{"a person's word is a source", dana, entry("decisions", "T", "x"), sections.Current, ""},
		{"your own title replaces nothing by itself", ann, citing("c-11111111"), sections.Contested, ""},
	} {
		t.Run(row.name, func(t *testing.T) {
			archive := filled(roomtest.NewArchive(), posts{contract("c-11111111", "ann", "old")})
			written, err := write(archive, roomtest.NewArchive(), row.caller, row.entry)
			roomtest.WantReason(t, err, row.refusal)
			if err == nil {
				equal(t, "the status", written.Status, row.status)
			}
		})
	}
}

func TestWhatARevisionLeavesOut(t *testing.T) {
	room, first := roomtest.New("ann", "bob"), citing("a.go:1")
	first.Channel = "Public API"
	id := mustWrite(t, room, ann, first).ID
	equal(t, "the same text without channel or sources", mustWrite(t, room, bob, citing()).ID, id)
	equal(t, "who wrote the same text is a reader", slices.Contains(room.Readers(id), "bob"), true)
	revision := mustWrite(t, room, ann, entry("contracts", "API", "v2\n"))
	equal(t, "the channel", revision.Channel, "public-api")
	equal(t, "the author is told of the dropped sources", revision.SourcesDropped, true)
	equal(t, "the same text from Windows", mustWrite(t, room, ann, entry("contracts", "API", "v2\r\n")).ID, revision.ID)
}

func TestANewEntryNamesTitlesThatAreNearlyItsOwn(t *testing.T) {
	room := roomtest.New()
	mustWrite(t, room, ann, entry("contracts", "POST /payments", "1"))
	equal(t, "near a singular", len(mustWrite(t, room, ann, entry("contracts", "POST /payment", "2")).Near), 1)
	equal(t, "near a revision", len(mustWrite(t, room, ann, entry("contracts", "POST /payment", "3")).Near), 0)
	equal(t, "near another subject", len(mustWrite(t, room, ann, entry("contracts", "GET /refunds", "4")).Near), 0)
}

func TestARoomFillsToItsLimits(t *testing.T) {
	room := filled(roomtest.New(), posts{contract("c-1", "ann", "v1")})
	roomtest.WantReason(t, posting.CheckSpace(room, 999, 1<<20-2), "")
	roomtest.WantReason(t, posting.CheckSpace(room, 1000, 0), reason.TooManyPosts)
	roomtest.WantReason(t, posting.CheckSpace(room, 1, 1<<20-1), reason.TooManyBytes)
}

func TestOnlyAFullRoomIsToldToGoOnInANewOne(t *testing.T) {
	for wanted, refusal := range map[string]error{
		"Go on in a new room.":     posting.CheckSpace(roomtest.New(), 1001, 0),
		"raise limits.posts.":      posting.CheckSpace(roomtest.NewArchive(), 1001, 0),
		"raise limits.room_bytes.": posting.CheckSpace(roomtest.NewArchive(), 1, 2<<20),
	} {
		if refusal == nil || !strings.HasSuffix(refusal.Error(), wanted) {
			t.Errorf("want %q at the end of: %v", wanted, refusal)
		}
	}
}

func TestWhichPostsAreNotWrittenAtTheSameTime(t *testing.T) {
	takeover := func(id sections.ID, data sections.Data) sections.Post {
		return sections.Post{ID: id, Type: sections.Handover, Title: string(id), Data: &data}
	}
	for _, row := range []struct {
		name string
		a, b sections.Post
		want bool
	}{
		{"one title in two spellings", contract("c-1", "ann", ""), sections.Post{ID: "c-2", Type: sections.Contract, Title: "api "}, true},
		{"one title in two sections", contract("c-1", "ann", ""), sections.Post{ID: "n-1", Type: sections.Note, Title: "API"}, false},
		{"a revision and a reply to the old text", contract("c-2", "ann", "", "c-1"), reply("r-1", sections.Dispute, "bob", "c-1", ""), true},
		{"replies in two threads", reply("r-1", sections.Answer, "ann", "q-1", ""), reply("r-2", sections.Answer, "ann", "q-2", ""), false},
		{"two takeovers from one member", takeover("h-1", sections.Data{From: "ann"}), takeover("h-2", sections.Data{From: "ann"}), true},
		{"a takeover and a step of its task", takeover("h-1", sections.Data{Tasks: ids{"t-1"}}), reply("r-1", sections.Step, "ann", "t-1", ""), true},
	} {
		isShared := func(key string) bool { return slices.Contains(posting.Conflicts(&row.b), key) }
		equal(t, row.name, slices.ContainsFunc(posting.Conflicts(&row.a), isShared), row.want)
	}
}
