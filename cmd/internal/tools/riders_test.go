package tools_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"whiteboard/cmd/internal/testkit"
	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
)

func placeIn(w *world, text string) string {
	return strings.TrimPrefix(testkit.Find(w.t, `after=\d+`, text), "after=")
}

func TestNewsRidesOnceAndAPlaceMarksIt(t *testing.T) {
	play(t, func(w *world) {
		b := w.guest.join("b")
		question := w.hub.ask("b", "Which port?")
		w.hub.write("alerts", "Fire", "Run.")
		place := placeIn(w, b.do("board_write", entry("notes", "k", "v"), "### "+question, "About Which port?", "Run."))
		again := b.result("board_list", args{"section": "notes"})
		lacks(t, again.Text, question, "Run.", "board_pending")
		equal(t, "awaiting", again.Awaiting, rooms.Attention{Questions: 1, News: 1})
		w.restart()
		open := b.begin("board_pending", args{"after": place})
		open.stillOpen()
		w.pass(time.Hour)
		lacks(t, open.returned("Still yours: "+question), "About Which port?", "Run.", "Shown earlier")
	})
}

func TestNewsOnADroppedResultIsNotLost(t *testing.T) {
	play(t, func(w *world) {
		b := w.guest.join("b")
		first := w.hub.write("alerts", "Fire", "Run.")
		b.do("board_write", entry("notes", "k", "v"), "Run.")
		w.hub.write("alerts", "Flood", "Swim.")
		b.do("board_write", entry("notes", "k", "w"), "Swim.", "Sent before: "+first)
		open := b.begin("board_wait", args{"title": "Later", "wait_seconds": 50})
		open.stillOpen()
		w.pass(50 * time.Second)
		open.returned("Sent before: " + first)
		w.crash()
		b.do("board_pending", args{"wait_seconds": 50}, "Run.", "Swim.")
	})
}

func TestActingOnARiderMarksIt(t *testing.T) {
	play(t, func(w *world) {
		b := w.guest.join("b")
		contract := b.write("contracts", "API", "one")
		alert := w.hub.write("alerts", "Fire", "Run.")
		question := w.hub.ask("b", "Which port?")
		w.hub.reply("dispute", contract)
		b.do("board_list", nil, "Run.", "dispute on "+contract)
		b.do("board_read", args{"id": alert})
		b.answer(question, "80")
		b.write("contracts", "API", "two")
		equal(t, "awaiting", b.result("board_list", nil).Awaiting, rooms.Attention{})
	})
}

func TestWhatAReadShowsDoesNotRideOnIt(t *testing.T) {
	play(t, func(w *world) {
		b := w.guest.join("b")
		w.hub.write("alerts", "Fire", "Run.")
		w.hub.ask("b", "Which port?")
		text := b.do("board_read", nil)
		equal(t, "texts", strings.Count(text, "Run.")+strings.Count(text, "About Which port?"), 2)
		lacks(t, b.do("board_pending", args{"after": placeIn(w, text)}), "Run.", "About Which port?")
	})
}

func TestAFloodOfLongNewsIsNamedAndFitsTheResult(t *testing.T) {
	play(t, func(w *world) {
		b := w.guest.join("b")
		for i := range 12 {
			w.hub.write("alerts", fmt.Sprint(i, strings.Repeat("🙂", 150)), strings.Repeat("long ", 400))
		}
		text := b.do("board_write", entry("notes", "k", "v"), "Not shown here", "more")
		equal(t, "small", len(text) < 3500 && len(text) < tools.MaxResultBytes, true)
		lacks(t, text, "long long")
		b.do("board_pending", args{"after": placeIn(w, text)}, "long long")
	})
}

func TestADisputeAndANoteArriveWhole(t *testing.T) {
	play(t, func(w *world) {
		b, c := w.guest.join("b"), w.guest.join("c")
		b.do("board_read", args{"id": w.hub.write("contracts", "API", "one")})
		second := w.hub.write("contracts", "API", "two")
		w.hub.do("board_reply", args{"id": second, "kind": "dispute", "content": "It is three."})
		b.do("board_list", nil, "+two", "It is three.")
		c.do("board_pending", nil, "It is three.")
		note := strings.Repeat("word ", 90) + "end"
		b.do("board_status", args{"state": "done", "note": note})
		c.do("board_status", args{"state": "done", "note": note})
		text := w.hub.do("board_wait", args{"member": "b"}, "c is done")
		equal(t, "notes", strings.Count(text, note), 2)
	})
}

func TestShownEarlierIsOnlyForAResultThatMayBeLost(t *testing.T) {
	play(t, func(w *world) {
		b := w.guest.join("b")
		w.hub.write("alerts", "Fire", "Run.")
		b.do("board_pending", nil, "Run.")
		b.write("notes", "k", "v")
		lacks(t, b.do("board_pending", nil), "Shown earlier")
		abandoned := b.begin("board_pending", args{"wait_seconds": 3600})
		w.pass(2 * time.Minute)
		alert := w.hub.write("alerts", "Flood", "Swim.")
		abandoned.returned("Swim.")
		b.write("notes", "k", "w")
		b.do("board_pending", nil, "Shown earlier: "+alert)
		lacks(t, b.do("board_pending", nil), "Shown earlier")
	})
}

func TestAnAlertingWriteWakesEveryoneOnce(t *testing.T) {
	play(t, func(w *world) {
		reader, other := w.guest.join("reader"), w.guest.join("other")
		w.hub.do("room_expect", args{"aliases": "late"})
		reader.do("board_read", args{"id": w.hub.write("contracts", "API", "one")})
		alerting := entry("contracts", "API", "two", args{"alert": true})
		id := w.hub.post("board_write", alerting, "Told: other, reader.")
		lacks(t, w.hub.do("board_write", alerting, "unchanged"), "Told", "Nobody")
		w.restart()
		equal(t, "items", len(value[rooms.Inbox](reader, "board_pending", nil).News), 1)
		other.do("board_list", nil, "alerts everyone", "### "+id, "two")
		w.hub.do("room_info", nil, "seen by reader; sent with a result to other; not yet by late")
	})
}

func TestAWaitForARevision(t *testing.T) {
	play(t, func(w *world) {
		b := w.guest.join("b")
		first := w.hub.write("contracts", "API", "kept\n\n\n\none")
		b.do("board_read", args{"id": first})
		b.refused(rooms.CodeNotFound, "board_wait", args{"title": "API", "after": "c-00000000"})
		b.refused(rooms.CodeInvalid, "board_wait", args{"member": "x", "after": first})
		open := b.begin("board_wait", args{"title": "API", "after": first})
		open.stillOpen()
		w.hub.do("room_info", nil, `a revision of "API" after `+first+" from context-oracle")
		w.hub.write("contracts", "API", "kept\n\n\n\ntwo")
		lacks(t, open.returned("+two"), "kept", "For you")
		b.wantNothingNew()
		second := w.hub.write("contracts", "API", "three")
		b.do("board_pending", nil)
		b.begin("board_wait", args{"title": "API", "after": second})
		w.hub.do("board_wait", args{"member": "b"}, "eadlock")
	})
}

func TestAnAlertRidesWholeBeforeALongDuty(t *testing.T) {
	play(t, func(w *world) {
		b := w.guest.join("b")
		w.hub.do("board_ask", args{"to": "b", "title": "Which port?", "content": strings.Repeat("why ", 250)})
		w.hub.write("alerts", "Fire", strings.Repeat("run ", 200)+"Now.")
		b.do("board_write", entry("notes", "k", "v"), "Now.", "Which port?")
	})
}

func TestARevisionThatRodeIsNoDrift(t *testing.T) {
	play(t, func(w *world) {
		ann := w.guest.join("ann")
		w.hub.write("contracts", "API", "Amounts are in cents.")
		task := ann.start(args{"contracts": "API"})
		ann.do("board_read", args{"section": "contracts"})
		second := w.hub.write("contracts", "API", "Amounts are in yen.")
		ann.do("board_list", nil, "Amounts are in yen.")
		ann.ran(task, "bbbb", 0)
		lacks(t, ann.at("bbbb").do("task_advance", finish(task), ": done", "built on "+second), "Drift")
		ann.do("board_pending", nil, "Amounts are in yen.")
	})
}

func TestATaskDutyThatRidesIsEnoughToActOn(t *testing.T) {
	play(t, func(w *world) {
		ann, bob := w.guest.join("ann"), w.guest.join("bob")
		task := w.hub.start(args{"owner": "ann", "reviewer": "bob"})
		ann.do("board_list", nil, "Add refunds.", "Write it.", "It works", `check "unit"`, "whiteboard task finish "+task)
		submit := func(content string) {
			ann.at(content).ran(task, content, 0)
			ann.at(content).do("task_advance", finish(task), "asked bob")
		}
		rides := func() {
			bob.do("board_list", nil, "Add refunds.", "The work of ann is in", "It works", `check "unit": passed`, "task_review(")
		}
		submit("bbbb")
		rides()
		submit("cccc")
		_, err := bob.call(t.Context(), "task_review", verdict(task, "approve"))
		if err == nil {
			t.Fatal("content that was never named to the reviewer was approved")
		}
		rides()
		bob.do("task_review", verdict(task, "approve"))
		ann.at("cccc").do("task_advance", finish(task), ": done")
	})
}
