package tools_test

import (
	"strings"
	"testing"
	"time"

	"whiteboard/rooms"
)

func (u user) assign(title, owner string, needs ...string) string {
	return u.at("9999").post("task_start", args{"title": title, "objective": "Do it.", "owner": owner, "needs": needs})
}

func passTo(task, reviewer string) args {
	return args{"id": task, "to": reviewer, "content": "Over to " + reviewer + "."}
}

func TestAnAssignedTaskIsADutyAndNeedsNoPlan(t *testing.T) {
	play(t, func(w *world) {
		w.hub.do("room_expect", args{"aliases": "ann"})
		task := w.hub.assign("Server", "ann")
		ann, bob := w.guest.join("ann"), w.guest.join("bob")
		w.restart()
		ann.do("board_pending", nil, task, "It is yours", "whiteboard task finish "+task)
		w.hub.refused(rooms.CodeForbidden, "task_advance", finish(task), "ann")
		w.guest.as("ann").refused(rooms.CodeForbidden, "task_advance", finish(task))
		bob.refused(rooms.CodeForbidden, "task_start", args{"title": "T", "objective": "O", "owner": "ann"})
		w.hub.refused(rooms.CodeNotFound, "task_start", args{"title": "T", "objective": "O", "owner": "anne"}, "room_expect")
		ann.at("9999").do("task_advance", finish(task), ": done", "skipped plan, test")
		ann.wantNothingNew()
		w.hub.do("board_pending", nil, "step on "+task+" (\"Server\" is done)")
	})
}

func TestATaskWaitsForWhatItNeeds(t *testing.T) {
	play(t, func(w *world) {
		ann, bob := w.guest.join("ann"), w.guest.join("bob")
		server := w.hub.assign("Server", "ann")
		client := w.hub.assign("Client", "bob", "server")
		guide := w.hub.assign("Guide", "ann", client)
		w.hub.refused(rooms.CodeInvalid, "task_start", args{"title": "T", "objective": "O", "needs": "t"}, "itself")
		w.hub.refused(rooms.CodeNotFound, "task_start", args{"title": "T", "objective": "O", "needs": "Other"})
		w.hub.do("task_status", nil, "1 ready", "2 waiting", "waits for "+server)
		w.hub.do("room_info", nil, "bob waits on ann for task "+server)
		bob.do("room_brief", nil, "waits for "+server)
		bob.do("task_advance", finish(client), "Stopped at intake")
		lacks(t, bob.do("board_pending", nil, "assigned you "+client), "It is yours")
		waiting := bob.begin("board_pending", args{"wait_seconds": 50})
		ann.do("task_advance", finish(server), ": done")
		waiting.returned(client, "It is yours")
		bob.do("task_advance", args{"id": client, "abandon": true})
		ann.do("board_pending", nil, client+" was abandoned", "It is yours")
		w.hub.do("board_pending", nil, client+" was abandoned")
		ann.do("task_advance", finish(guide), ": done")
	})
}

func TestNeedsCountInDeadlocks(t *testing.T) {
	play(t, func(w *world) {
		ann := w.guest.join("ann")
		w.guest.join("bob")
		server := w.hub.assign("Server", "ann")
		client := w.hub.assign("Client", "bob", server)
		ann.do("board_pending", nil)
		ann.do("board_wait", args{"member": "bob"}, "Deadlock", "ann → bob → ann")

		file := w.fileOf(server)
		w.save(file, strings.Replace(w.read(file), "owner: ann", "owner: ann\n  needs: ["+client+"]", 1))
		w.hub.do("task_status", nil, "0 ready")
		w.hub.do("room_info", nil, "Tasks need each other")
	})
}

func TestOnlyTheReviewerIsAskedAndCanPassItOn(t *testing.T) {
	play(t, func(w *world) {
		ann, bob, cat := w.guest.join("ann"), w.guest.join("bob"), w.guest.join("cat")
		ann.refused(rooms.CodeInvalid, "task_start", args{"title": "T", "objective": "O", "reviewer": "ann"})
		task := ann.start(args{"reviewer": "bob"})
		ann.ran(task, "bbbb", 0)
		ann.at("bbbb").do("task_advance", finish(task), "Stopped at review", "asked bob")
		w.hub.wantNothingNew()
		bob.do("board_pending", nil, "/work/", "It works", `check "unit": passed`, "task_review(")
		bob.do("task_review", verdict(task, "reject"))
		ann.refused(rooms.CodeForbidden, "board_reply", passTo(task, "cat"))
		ann.ran(task, "cccc", 0)
		ann.at("cccc").do("task_advance", finish(task), "asked bob")
		bob.refused(rooms.CodeInvalid, "board_reply", passTo(task, "ann"))
		bob.do("board_reply", passTo(task, "cat"))
		lacks(t, bob.do("board_pending", nil), "task_review(")
		cat.do("board_pending", nil, "Over to cat.", "task_review(")
		cat.do("task_review", verdict(task, "approve"))
		cat.wantNothingNew()
		ann.at("cccc").do("task_advance", finish(task), ": done")
	})
}

func TestTheLeadIsToldOnceOfAReviewerThatNeverStarted(t *testing.T) {
	play(t, func(w *world) {
		w.hub.do("room_expect", args{"aliases": "bob", "within_minutes": 1})
		ann := w.guest.join("ann")
		task := ann.start(args{"reviewer": "bob"})
		ann.ran(task, "bbbb", 0)
		ann.at("bbbb").do("task_advance", finish(task))
		w.pass(2 * time.Minute)
		w.hub.do("board_pending", nil, "awaits the review of bob, who never started")
		w.pass(time.Minute)
		w.hub.wantNothingNew()
		ann.do("board_reply", passTo(task, "hub"))
		w.hub.do("board_pending", nil, "task_review(")
	})
}

func TestDriftEndsOnceTheRevisionIsReadAndChecked(t *testing.T) {
	play(t, func(w *world) {
		ann := w.guest.join("ann")
		first := w.hub.write("decisions", "Rules", "v1")
		task := ann.start(args{"contracts": "Rules"})
		second := w.hub.write("decisions", "Rules", strings.Repeat("Too long to ride.\n", 200))
		status := args{"id": task}
		ann.ran(task, "bbbb", 0)
		ann.at("bbbb").do("task_advance", finish(task), "Stopped at finish", "Drift")
		ann.do("board_read", args{"id": second})
		w.hub.do("task_status", status, "Drift", "built on "+first)
		ann.ran(task, "bbbb", 0)
		lacks(t, w.hub.do("task_status", status, "built on "+second), "Drift")
		lacks(t, ann.at("bbbb").do("task_advance", finish(task), ": done"), "Drift")
	})
}

func TestAnAssignmentDoesNotEndTheWaitForItsAssignersAnswer(t *testing.T) {
	play(t, func(w *world) {
		ann := w.guest.join("ann")
		w.hub.assign("Which port for the server", "ann")
		asked := ann.do("board_ask", args{"to": "hub", "title": "Which port for the server", "content": "?", "wait_seconds": 5})
		lacks(t, asked, "needs you first")
		lacks(t, asked, "On record already")
	})
}

func TestAContractThatIsNotWrittenYetIsRefusedWithTheCallThatWritesIt(t *testing.T) {
	play(t, func(w *world) {
		task := args{"title": "T", "objective": "O", "contracts": "Booking API"}
		w.hub.refused(rooms.CodeNotFound, "task_start", task, `board_write(section="contracts", title="Booking API"`, "needs")
		contract := w.hub.write("contracts", "Booking API", "v1")
		w.hub.do("task_start", task, "built on "+contract)
	})
}

func TestTheLeadIsToldHowToGoOnWithoutAMemberThatNeverStarted(t *testing.T) {
	play(t, func(w *world) {
		w.hub.do("room_expect", args{"aliases": "bob, cat", "within_minutes": 1})
		ann := w.guest.join("ann")
		dropped, kept := w.hub.assign("Guide", "bob"), w.hub.assign("Client", "cat")
		w.pass(2 * time.Minute)
		w.hub.do("board_pending", nil, "cat never started, and owns "+kept, `handover_takeover(from="cat")`, `task_advance(id="`+dropped+`", abandon=true)`)
		w.hub.do("task_advance", args{"id": dropped, "abandon": true}, "abandoned")
		ann.do("handover_takeover", args{"from": "cat"}, kept)
		ann.do("task_advance", finish(kept), ": done")
	})
}
