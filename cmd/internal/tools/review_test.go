package tools_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
)

// submit starts a task and asks for the review of the content "bbbb".
func (u user) submit(more args) string {
	task := u.start(more)
	u.ran(task, "bbbb", 0)
	u.at("bbbb").do("task_advance", finish(task), "Stopped at review")
	return task
}

func TestAnApprovalIsStoppedOnceWithTheNewsThatBearsOnIt(t *testing.T) {
	play(t, func(w *world) {
		ann, bob := w.guest.join("ann"), w.guest.join("bob")
		w.hub.write("contracts", "API", "Amounts are floats.")
		w.hub.write("contracts", "Other", "v1")
		task := ann.submit(args{"reviewer": "bob", "contracts": "API"})
		bob.do("board_read", args{"section": "contracts"})
		bob.do("board_pending", nil)
		w.hub.write("contracts", "Other", "UNRELATED")
		w.hub.write("contracts", "API", "Amounts are cents.")
		for i := range 10 {
			w.hub.write("alerts", fmt.Sprint("Alert ", i), fmt.Sprint("Stop ", i, "."))
		}
		ann.refused(rooms.CodeForbidden, "task_review", verdict(task, "approve"), "second pair of eyes")
		stop := bob.refused(rooms.CodeConflict, "task_review", verdict(task, "approve"), "give it again", "Amounts are cents.", "Stop 0.", "Stop 9.")
		lacks(t, stop, "UNRELATED")
		lacks(t, w.hub.do("task_status", args{"id": task}), "approved by")
		lacks(t, bob.do("task_review", verdict(task, "approve"), "UNRELATED"), "Stop 0.", "cents")
		w.hub.write("alerts", "Later", "x")
		bob.do("task_review", verdict(task, "approve"), "on the board already")
	})
}

func TestAnAlertThatWasOnlyNamedStopsAnApprovalAndOneThatRodeDoesNot(t *testing.T) {
	play(t, func(w *world) {
		ann, bob := w.guest.join("ann"), w.guest.join("bob")
		task := ann.submit(args{"reviewer": "bob"})
		w.hub.write("alerts", "Short", "It rides.")
		w.hub.write("alerts", "Long", strings.Repeat("Too long to ride.\n", 200))
		lacks(t, bob.do("task_status", args{"id": task}, "It rides."), "Too long")
		lacks(t, bob.refused(rooms.CodeConflict, "task_review", verdict(task, "approve"), "Too long"), "It rides.")
		bob.do("task_review", verdict(task, "approve"))
	})
}

func TestNewsStopsNoRejectionAndNoProgramOfTheFirstRelease(t *testing.T) {
	play(t, func(w *world) {
		ann, bob, cat, dan := w.guest.join("ann"), w.guest.join("bob"), w.guest.join("cat"), w.guest.join("dan")
		released := ann.submit(args{"title": "As released", "review": "required"})
		named := ann.submit(args{"reviewer": "cat"})
		w.hub.write("alerts", "Fire", "Leave now.")
		bob.do("task_review", verdict(released, "approve"), "Leave now.")
		dan.do("task_review", verdict(named, "reject"), "Leave now.")

		arguments, err := json.Marshal(tools.ReviewArgs{Who: tools.Who{Token: cat.token}, ID: named, Verdict: "approve", Content: "Fine."})
		w.check(err)
		_, err = w.table.Call(t.Context(), tools.Request{Operation: "task_review", Arguments: arguments, CountsOnly: true})
		w.check(err)
		cat.do("board_pending", nil, "Leave now.")
	})
}

func TestOneRefusalNamesTheNewContentAndHoldsTheNews(t *testing.T) {
	play(t, func(w *world) {
		ann, bob := w.guest.join("ann"), w.guest.join("bob")
		task := ann.submit(args{"reviewer": "bob"})
		bob.do("board_pending", nil, "It awaits review")
		ann.do("evidence", args{
			"id": task, "worktree": args{"fingerprint": "cccc", "commit": "0123456789abcdef", "branch": "refunds", "path": "/ann"},
			"run": args{"check": "unit", "command": []string{"make"}, "seconds": 1},
		})
		w.hub.write("alerts", "Fire", "Leave now.")
		bob.refused(rooms.CodeConflict, "task_review", verdict(task, "approve"), `now "cccc": commit "012345678"`, `"refunds"`, `"/ann"`, "Leave now.")
		ann.ran(task, "dddd", 0)
		bob.refused(rooms.CodeConflict, "task_review", verdict(task, "approve"), `It is now "dddd". Read`)
		bob.do("task_review", verdict(task, "approve"))
		ann.at("dddd").do("task_advance", finish(task), ": done")
	})
}

func TestATasksStatusShowsEachMembersLastVerdict(t *testing.T) {
	play(t, func(w *world) {
		ann, bob := w.guest.join("ann"), w.guest.join("bob")
		task := ann.submit(args{"reviewer": "bob"})
		status := args{"id": task}
		rejection := bob.post("task_review", verdict(task, "reject"))
		lacks(t, w.hub.do("task_status", status, "review "+rejection+`: rejected by bob at content "bbbb"`), "changed since")
		ann.ran(task, "cccc", 0)
		w.hub.do("task_status", status, `"bbbb"; the work or its plan has changed since`)
		bob.do("task_review", verdict(task, "approve"))
		ann.at("cccc").do("task_advance", finish(task), ": done")
		lacks(t, w.hub.do("task_status", status, `approved by bob at content "cccc"`), "rejected", "changed since", "score")

		unreported := ann.post("task_start", args{"title": "Words", "objective": "O", "steps": "review"})
		bob.do("task_review", verdict(unreported, "approve"))
		lacks(t, w.hub.do("task_status", args{"id": unreported}, "approved by bob"), "changed since", "at content")
	})
}

func TestATaskThatItsRejecterTookOverGoesToTheModerator(t *testing.T) {
	play(t, func(w *world) {
		ann, bob := w.guest.join("ann"), w.guest.join("bob")
		task := ann.submit(args{"reviewer": "bob"})
		bob.do("task_review", verdict(task, "reject"))
		ann.do("handover_prepare", args{"to": "bob", "last_output": "x", "next_steps": "y"})
		bob.do("handover_takeover", nil)
		bob.ran(task, "cccc", 0)
		bob.at("cccc").do("task_advance", finish(task), "asked context-oracle")
		equal(t, "reviews", value[rooms.Glimpse](w.hub, "peek", nil).Unshown.Reviews, 1)
		w.hub.do("task_review", verdict(task, "approve"))
		lacks(t, bob.at("cccc").do("task_advance", finish(task), "done"), "Stopped")
	})
}
