package tools_test

import (
	"strings"
	"testing"
	"time"

	"whiteboard/cmd/internal/testkit"
	"whiteboard/cmd/internal/tools"
)

func TestABriefShowsOnceWhatTheWorkNamesAndMakesAReader(t *testing.T) {
	play(t, func(w *world) {
		w.hub.write("decisions", "House rules", "Whole minutes only.")
		w.hub.write("decisions", "Fonts", "Serif.")
		w.hub.write("contracts", "API", "GET /rooms")
		long := w.hub.write("contracts", "Schema", strings.Repeat("column\n", 500))
		w.hub.reply("dispute", w.hub.write("decisions", "Ports", "Use 80."))
		prompt := w.hub.do("room_expect", args{"aliases": "ann", "brief": "Read the house rules, Schema and Ports."})
		w.hub.do("task_start", args{"title": "Server", "objective": "Serve.", "owner": "ann", "contracts": "API"})
		ann := user{w: w, token: testkit.Find(t, `wbm_\w+`, prompt)}

		unread, err := w.table.Call(t.Context(), tools.Request{Operation: "room_brief", Bearer: ann.token, CountsOnly: true})
		w.check(err)
		lacks(t, unread.Text, "Whole minutes only.")

		first := ann.do("room_brief", nil, "Whole minutes only.", "GET /rooms", "Contracts (1)", long, "Decisions (2)", `board_status(state="done")`)
		lacks(t, first, "Serif.", "column", "Use 80.")
		lacks(t, ann.do("room_brief", nil, "Decisions (3)"), "Whole minutes only.")
		w.hub.do("board_write", entry("decisions", "House rules", "Seconds too."), "Told its readers: ann")
	})
}

func TestAnAnswerWaitsOnUnlessAnotherQuestionIsOpen(t *testing.T) {
	play(t, func(w *world) {
		b := w.guest.join("b")
		first, second := w.hub.ask("b", "Which port?"), w.hub.ask("b", "Which host?")
		b.do("board_pending", nil)
		began := time.Now()
		b.do("board_answer", args{"question_id": first, "answer": "80", "wait_seconds": 50}, "is answered", "Still yours: "+second)
		equal(t, "the wait", time.Since(began), 0)

		open := b.begin("board_answer", args{"question_id": second, "answer": "Any.", "wait_seconds": 50})
		open.stillOpen()
		w.hub.do("board_pending", nil, "Any.")
		third := w.hub.ask("b", "Which path?")
		equal(t, "texts", strings.Count(open.returned("is answered", "### "+third), "About Which path?"), 1)

		open = b.begin("board_answer", args{"question_id": third, "answer": "/", "wait_seconds": 50})
		w.pass(50 * time.Second)
		open.returned("is answered", "Nothing new")
	})
}

func TestAnAnswerIsReportedEvenIfItsWaitIsRefused(t *testing.T) {
	play(t, func(w *world) {
		b := w.guest.join("b")
		open := b.begin("board_answer", args{"question_id": w.hub.ask("b", "Which port?"), "answer": "80", "wait_seconds": 50})
		open.stillOpen()
		w.hub.do("room_close", nil)
		open.returned("is answered", "closed")
	})
}
