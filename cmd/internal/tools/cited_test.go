package tools_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/sections"
)

func pinsOf(citation, path, hash string) args {
	return args{"repository": []string{"example.com/shop"}, "places": []args{{"cited": citation, "path": path, "first": 1, "last": 1, "hash": hash}}}
}

var pinned = args{"sources": "pay.go:1", "pins": pinsOf("pay.go:1", "api/pay.go", "aa")}

func confirmOf(id, hash string) args {
	return args{"id": id, "kind": "confirm", "content": "Still so.", "pins": pinsOf("pay.go:1", "api/pay.go", hash)}
}

func driftOf(id, key string) args {
	return args{"id": id, "key": key, "content": "pay.go:1 has changed."}
}

// hashesOf returns the hashes of a post's pins, newest first.
func (u user) hashesOf(id string) string {
	u.w.t.Helper()
	var hashes []string
	for _, pins := range value[tools.CitedResult](u, "cited", args{"ids": id}).Posts[0].AllPins {
		for _, pin := range pins.Places {
			hashes = append(hashes, pin.Hash)
		}
	}
	return strings.Join(hashes, " ")
}

func (u user) wantCited(given args, ids ...string) {
	u.w.t.Helper()
	var got []string
	for _, post := range value[tools.CitedResult](u, "cited", given).Posts {
		got = append(got, string(post.ID))
	}
	slices.Sort(got)
	slices.Sort(ids)
	equal(u.w.t, fmt.Sprint("cited ", given), strings.Join(got, " "), strings.Join(ids, " "))
}

// linked returns the moderators of an archive, and of a room that closes into it.
func (w *world) linked() (keeper, hub user) {
	keeper, team := w.archive()
	hub, _ = w.create(args{"name": "sprint", "archive_token": team.token})
	return keeper, hub
}

func TestAConfirmationAddsPinsAndKeepsTheEntry(t *testing.T) {
	play(t, func(w *world) {
		ann := w.guest.join("ann")
		id := w.hub.write("decisions", "Cents", "Use cents.", pinned)
		first := ann.post("board_reply", confirmOf(id, "bb"), "created")
		ann.do("board_reply", confirmOf(id, "bb"), "unchanged "+first)
		w.pass(time.Second)
		second := ann.post("board_reply", confirmOf(id, "cc"), "created")
		w.hub.do("board_pending", nil, second)
		w.restart()
		equal(t, "pins", ann.hashesOf(id), "cc bb aa")
		w.hub.do("board_read", args{"title": "Cents"}, id, "confirmed by ann, ")
		ann.reply("withdraw", second)
		equal(t, "pins", ann.hashesOf(id), "bb aa")
		equal(t, "confirmation", string(value[rooms.Page](ann, "board_read", args{"id": id}).Posts[0].Confirmed.ID), first)

		ann.do("board_reply", replyOf("confirm", id), "Nothing was pinned", "`whiteboard reply "+id+" TEXT --kind confirm`")
		lacks(t, ann.do("board_reply", replyOf("confirm", w.hub.write("findings", "F", "x"))), "pinned")
		ann.refused(rooms.CodeInvalid, "board_reply", confirmOf(first, "dd"), "Only an entry or an answer")
		newer := w.hub.write("decisions", "Cents", "Use whole cents.")
		ann.refused(rooms.CodeConflict, "board_reply", confirmOf(id, "dd"), newer)
	})
}

func TestARepinIsSilentAndOutlivesAClose(t *testing.T) {
	play(t, func(w *world) {
		keeper, hub := w.linked()
		id := hub.write("decisions", "Cents", "Use cents.", pinned)
		ci := w.operator("sprint").as("ci")
		ci.do("repin", args{"id": id, "pins": pinsOf("pay.go:1", "api/pay.go", "aa")}, "unchanged")
		lacks(t, fmt.Sprint(value[rooms.Page](hub, "board_read", args{"id": id}).Readers), "ci")
		w.pass(time.Second)
		moved := args{"id": id, "pins": pinsOf("pay.go:1", "billing/pay.go", "bb")}
		repin := ci.post("repin", moved, "created")
		w.pass(2 * time.Minute)
		ci.do("repin", moved, "unchanged "+repin)
		ci.refused(rooms.CodeInvalid, "repin", args{"id": id}, "places")
		lacks(t, hub.do("board_pending", nil), repin, id)
		lacks(t, hub.do("board_read", args{"id": id}), repin, "reply", "confirmed")
		hub.do("board_read", args{"since": id}, "No entries match")
		hub.wantCited(args{"path": "billing"}, id)

		hub.post("board_reply", confirmOf(id, "cc"))
		hub.do("room_close", nil)
		w.restart()
		equal(t, "pins", keeper.hashesOf(id), "cc bb aa")
		keeper.do("board_read", args{"path": "billing/pay.go"}, id, "confirmed by")
	})
}

func TestAConfirmationSettlesDriftAndNoPersonsDispute(t *testing.T) {
	play(t, func(w *world) {
		keeper, hub := w.linked()
		id := keeper.write("decisions", "Cents", "Use cents.", pinned)
		drift := keeper.post("drift", driftOf(id, "one"), "created", "is contested")
		keeper.do("drift", driftOf(id, "two"), "unchanged "+drift)
		keeper.do("board_read", args{"id": id}, "whiteboard verify")
		hub.refused(rooms.CodeForbidden, "board_reply", confirmOf(id, "bb"), `board_reply(room="team", id="`+id+`", kind="confirm"`)
		confirm := keeper.post("board_reply", confirmOf(id, "bb"), "It settles "+drift)
		keeper.do("board_reply", confirmOf(id, "bb"), "unchanged")
		keeper.do("drift", driftOf(id, "one"), "unchanged "+drift)
		w.restart()
		keeper.wantStatus(id, "current")
		keeper.reply("withdraw", confirm)
		keeper.wantStatus(id, "contested")

		objection := keeper.post("board_reply", args{"id": id, "kind": "dispute", "content": "No.", "sources": "api/tax.go:3"})
		hub.wantCited(nil, id, objection)
		keeper.do("board_reply", confirmOf(id, "bb"), "created")
		keeper.do("board_read", args{"id": id}, "[contested: see "+objection+"]")
		keeper.do("drift", driftOf(id, "two"), "created")
	})
}

func TestCitedCoversTheRoomAndItsArchive(t *testing.T) {
	play(t, func(w *world) {
		keeper, hub := w.linked()
		old := keeper.write("decisions", "Cents", "Use cents.", pinned)
		folder := keeper.write("lessons", "Layout", "x", args{"sources": "api/"})
		bare := hub.write("findings", "Bare", "Its text.", args{"sources": "pay.go:5"})
		hub.write("findings", "Words", "x", args{"sources": "my word"})
		question := hub.ask("", "Which?")
		answer := hub.post("board_answer", args{"id": question, "answer": "This.", "sources": "`web/app.ts#L3`"})
		hub.wantCited(nil, old, folder, bare, answer)
		hub.wantCited(args{"path": "api/pay.go"}, old, folder, bare)
		hub.wantCited(args{"path": "lib/pay.go"}, bare)
		hub.wantCited(args{"path": "api"}, old, folder)
		hub.wantCited(args{"path": "apis"})
		hub.wantCited(args{"ids": []string{question, answer, old}}, answer, old)
		hub.refused(rooms.CodeNotFound, "cited", args{"ids": "d-00000000"})
		equal(t, "title", value[tools.CitedResult](hub, "cited", args{"path": "web"}).Posts[0].ThreadTitle, "Which?")
		equal(t, "archive", value[tools.CitedResult](hub, "cited", args{"ids": old}).Posts[0].Archive, "team")

		newer := hub.write("decisions", "Cents", "Whole cents.", args{"sources": "pay.go:1", "supersedes": old})
		hub.wantCited(args{"path": "api"}, newer, folder)
		equal(t, "status", value[tools.CitedResult](hub, "cited", args{"ids": old}).Posts[0].Status, sections.Superseded)
		hub.do("board_claim", args{"paths": "api/pay.go"}, newer+", "+bare+", "+folder+`, with board_read(path="api/pay.go")`)
		lacks(t, hub.do("board_claim", args{"paths": "docs"}), "board_read")
	})
}

func TestCitedMakesAReaderOnlyWithBodies(t *testing.T) {
	play(t, func(w *world) {
		ann := w.guest.join("ann")
		id := w.hub.write("findings", "F", "Its text.", cited)
		readers := func() string { return fmt.Sprint(value[rooms.Page](w.hub, "board_read", args{"id": id}).Readers) }
		equal(t, "body", value[tools.CitedResult](ann, "cited", nil).Posts[0].Body, "")
		lacks(t, readers(), "ann")
		equal(t, "body", value[tools.CitedResult](ann, "cited", args{"bodies": true}).Posts[0].Body, "Its text.")
		holds(t, readers(), "ann")
	})
}

func TestReadingByPathPagesThroughBothBoards(t *testing.T) {
	play(t, func(w *world) {
		keeper, hub := w.linked()
		long := strings.Repeat("A line of text.\n", 1500) + "End."
		source := args{"sources": "api/pay.go:5-9"}
		want := map[sections.ID]int{}
		for i, writer := range []user{keeper, keeper, hub, hub} {
			want[sections.ID(writer.write("findings", fmt.Sprint("F", i), long, source))] = len(long)
		}
		got := map[sections.ID]int{}
		var boards []string
		for cursor, first := "", true; first || cursor != ""; first = false {
			page := value[rooms.Page](hub, "board_read", args{"path": "api", "cursor": cursor})
			equal(t, "total", page.Total, 4)
			for _, post := range page.Posts {
				got[post.ID] += len(post.Body)
				boards = append(boards, post.Archive)
			}
			cursor = page.Cursor
		}
		equal(t, "bytes read", fmt.Sprint(got), fmt.Sprint(want))
		equal(t, "boards", fmt.Sprintf("%q", slices.Compact(boards)), `["" "team"]`)
		for _, path := range []string{"api/pay.go:77", "`api/pay.go`", "./api/pay.go", `api\pay.go`, "api/", "."} {
			hub.do("board_read", args{"path": path}, "4 entries citing", "4 entries left", "path=")
		}
		listed := value[rooms.Listing](hub, "board_list", args{"path": "api", "limit": 3})
		equal(t, "left", listed.Left, 1)
		equal(t, "rest", len(value[rooms.Listing](hub, "board_list", args{"path": "api", "cursor": listed.Cursor}).Posts), 1)

		question := hub.ask("", "Which?")
		answer := hub.post("board_answer", args{"id": question, "answer": "This.", "sources": "my docs/a b.md:3"})
		hub.do("board_read", args{"path": "my docs/a b.md"}, question, answer)
		hub.reply("withdraw", answer)
		hub.do("board_read", args{"path": "my docs/a b.md"}, `No standing entry cites "my docs/a b.md".`)
		hub.do("board_read", args{"path": "api", "section": "decisions"}, "No entry that matches cites")
		hub.refused(rooms.CodeInvalid, "board_read", args{"path": "/home/ann/api/pay.go:5"}, "absolute")
		hub.refused(rooms.CodeInvalid, "board_read", args{"path": `C:\shop\pay.go`}, "absolute")
		hub.refused(rooms.CodeInvalid, "board_read", args{"path": "api", "cursor": "f-00000000.f-00000000.0"}, "cursor")
	})
}

func TestARevisionInheritsPinsThatHaveNotDrifted(t *testing.T) {
	play(t, func(w *world) {
		hub, same := w.hub, args{"sources": "pay.go:1"}
		first := hub.write("decisions", "Cents", "v1", pinned)
		hub.post("board_reply", confirmOf(first, "bb"))
		second := hub.write("decisions", "Cents", "v2", same)
		equal(t, "inherited", hub.hashesOf(second), "bb")
		hub.post("drift", driftOf(second, "k"))
		third := hub.write("decisions", "Cents", "v3", same)
		equal(t, "after drift", hub.hashesOf(third), "")
		reverted := hub.reply("revert", third)
		equal(t, "reverted", hub.hashesOf(reverted), "bb")
		equal(t, "other sources", hub.hashesOf(hub.write("decisions", "Cents", "v4", args{"sources": "pay.go:2"})), "")

		file := args{"places": []args{{"cited": "api.yaml", "path": "api.yaml", "hash": "ff", "published": true}}}
		hub.write("contracts", "API", "v1", args{"sources": "api.yaml", "pins": file})
		typed := hub.write("contracts", "API", "v2", args{"sources": "api.yaml"})
		pin := value[tools.CitedResult](hub, "cited", args{"ids": typed}).Posts[0].AllPins[0].Places[0]
		equal(t, "pin", fmt.Sprint(pin), fmt.Sprint(sections.Pin{Cited: "api.yaml", Path: "api.yaml"}))
	})
}

func TestPinsAreBoundedAndReadBackAsStored(t *testing.T) {
	play(t, func(w *world) {
		with := func(places ...args) args {
			return entry("findings", nextTitle(), "x", args{"sources": "a.go:1", "pins": args{"repository": []string{}, "places": places}})
		}
		place := args{"cited": "a #b: c.go:1", "path": "- [a].go", "first": 1, "last": 1, "hash": "0123", "copies": []string{}}
		copied := args{
			"cited": "a.go:1", "path": "a.go", "first": 1, "last": 1, "hash": "a", "probe": "0:b", "above": "1:c", "below": "1:d",
			"twins": 1, "copies": slices.Repeat([]string{"x"}, 50), "common": true, "published": true,
		}
		for _, given := range []args{with(place), with(slices.Repeat([]args{copied}, 750)...)} {
			id := w.hub.post("board_write", given)
			before := value[rooms.Thread](w.hub, "thread", args{"id": id}).Entry
			w.restart()
			after := value[rooms.Thread](w.hub, "thread", args{"id": id}).Entry
			equal(t, "read back", before.Pins != nil && before.Equal(&after.Post), true)
		}
		w.hub.refused(rooms.CodeLimit, "board_write", with(slices.Repeat([]args{place}, 751)...), "751 places")
		w.hub.refused(rooms.CodeLimit, "board_write", with(args{"cited": "a", "path": strings.Repeat("a", 600_000)}), "bytes")
		for field, bad := range map[string]args{
			"path": {"cited": "a", "path": "../a"}, "cited": {"path": "a"}, "first and last": {"cited": "a", "path": "a", "first": 3, "last": 2},
			"hash": {"cited": "a", "path": "a", "hash": "a b"}, "twins and copies": {"cited": "a", "path": "a", "copies": slices.Repeat([]string{"x"}, 51)},
		} {
			w.hub.refused(rooms.CodeInvalid, "board_write", with(bad), "no usable "+field)
		}
	})
}

func TestAPersonsOwnPinsAndTypesStillOpen(t *testing.T) {
	play(t, func(w *world) {
		for i, line := range []string{"pins: 40", "pins: [GPIO4, GPIO5]", "pins: {places: [left, right]}", "pins: {led: 4}", "type: confirm", "type: repin"} {
			title := fmt.Sprint("Board ", i)
			w.save(fmt.Sprintf("payments/findings/%d.md", i), "---\ntitle: "+title+"\n"+line+"\n---\nWiring.")
			w.hub.do("board_read", args{"title": title}, "Wiring.")
		}
	})
}
