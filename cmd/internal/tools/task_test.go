package tools_test

import (
	"cmp"
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
)

// at reports the content that the caller's next task call sees.
func (u user) at(content string) user {
	u.do("report", args{"worktree": args{"path": "/work/" + cmp.Or(u.author, u.token[4:8]), "fingerprint": content}})
	return u
}

func (u user) start(more args) string {
	given := args{"title": "Refunds", "objective": "Add refunds.", "plan": "Write it.", "criteria": "It works", "checks": "unit"}
	maps.Copy(given, more)
	return u.at("aaaa").post("task_start", given)
}

func (u user) ran(task, content string, exitCode int, command ...string) {
	u.w.pass(2 * time.Second)
	u.do("evidence", args{
		"id": task, "worktree": args{"fingerprint": content}, "output": "the output",
		"run": args{"check": "unit", "command": append([]string{"make"}, command...), "exit_code": exitCode, "seconds": 1},
	})
}

func (w *world) wantScore(task string, points int) {
	w.t.Helper()
	equal(w.t, "the score", value[tools.TaskResult](w.guest, "task_status", args{"id": task}).Score.Points, points)
}

func finish(task string) args { return args{"id": task, "summary": "Done."} }

func verdict(task, which string) args {
	return args{"id": task, "verdict": which, "content": "I " + which + "."}
}

func TestStartCheckAdvanceIsAWholeTask(t *testing.T) {
	play(t, func(w *world) {
		owner := w.guest.join("owner")
		task := owner.start(nil)
		waiting := w.hub.begin("board_wait", args{"id": task})
		owner.at("aaaa").do("task_advance", finish(task), "Stopped at implement")
		owner.at("bbbb").do("task_advance", finish(task), "check unit has not run", "whiteboard task finish "+task)
		owner.ran(task, "bbbb", 0)
		owner.do("task_advance", finish(task), "was not reported", "whiteboard task finish "+task)
		owner.at("bbbb").do("task_advance", args{"id": task}, "Stopped at finish", "summary=")
		owner.at("cccc").do("task_advance", finish(task), "Stopped at test", "stale")
		waiting.stillOpen()
		owner.at("bbbb").do("task_advance", finish(task), `done at content "bbbb"`, "self-certified")
		w.wantScore(task, 6)
		waiting.returned("is over", "Done.")
		w.restart()
		status := value[tools.TaskResult](w.hub, "task_status", args{"id": task})
		equal(t, "step and done", fmt.Sprint(status.Step, status.Done), "finishtrue")
		owner.do("task_advance", finish(task), "done")
		w.hub.refused(rooms.CodeForbidden, "rate", args{"id": task, "rating": "good"})
		owner.onTheWeb("puppet").refused(rooms.CodeForbidden, "rate", args{"id": task, "rating": "good"})
		w.guest.onTheWeb("dana").do("rate", args{"id": task, "rating": "good"})
		w.guest.onTheWeb("dana").do("rate", args{"id": task, "rating": "bad"})
		w.wantScore(task, 2)
		equal(t, "the owner's record", fmt.Sprint(value[tools.TaskResult](w.hub, "task_status", nil).Standings), "[{owner [2] 2 level new}]")
	})
}

func TestAReportServesOneCall(t *testing.T) {
	play(t, func(w *world) {
		task := w.hub.start(nil)
		w.hub.ran(task, "bbbb", 0)
		w.hub.at("bbbb").do("task_status", args{"id": task})
		w.hub.do("task_advance", finish(task), "was not reported")
		w.hub.at("bbbb").do("report", args{"edited": "a.go"})
		w.hub.do("task_advance", finish(task), "was not reported")
		w.hub.at("bbbb")
		w.pass(3 * time.Minute)
		w.hub.do("task_advance", finish(task), "was not reported")
	})
}

func TestTheLatestRunCountsAndTeachesOneLesson(t *testing.T) {
	play(t, func(w *world) {
		owner := w.guest.join("owner")
		task := owner.start(nil)
		owner.ran(task, "bbbb", 0)
		owner.ran(task, "bbbb", 1)
		owner.at("bbbb").do("task_advance", finish(task), "failed with exit code 1", "Recorded as the lesson")
		owner.ran(task, "cccc", 2)
		owner.at("cccc").do("task_advance", finish(task), "failed with exit code 2")
		w.hub.do("board_pending", nil, "## News", "stopped at test")
		w.hub.do("board_read", args{"section": "lessons"}, "the output")
		w.hub.do("board_list", nil, "lessons 1")
		w.hub.do("task_start", args{"title": "More refunds", "objective": "Partial refunds."}, "Lessons that bear on it", "stopped at test", "it has no plan and no criteria and no checks")
	})
}

func TestChangingThePlanOrACommandVoidsEvidence(t *testing.T) {
	play(t, func(w *world) {
		task := w.hub.start(nil)
		w.hub.ran(task, "bbbb", 0)
		w.hub.at("bbbb").do("task_advance", args{"id": task, "criteria": "It compiles", "summary": "Done."}, "before the plan in force was frozen", "the frozen plan was amended")
		w.hub.ran(task, "bbbb", 1)
		w.hub.ran(task, "bbbb", 0, "nothing")
		w.hub.at("bbbb").do("task_advance", finish(task), "Stopped at test", `Drift: the frozen plan was amended`, `was frozen as "make" but ran as "make nothing"`)
		w.hub.at("bbbb").do("task_advance", args{"id": task, "checks": "unit"}, "(2 in all")
		w.hub.do("evidence", args{"id": task, "worktree": args{"fingerprint": "bbbb"}, "run": args{"check": "unit", "command": []string{"make"}, "seconds": 60}})
		w.hub.at("bbbb").do("task_advance", finish(task), "before the plan in force was frozen")
		w.hub.ran(task, "bbbb", 0, "nothing")
		w.hub.at("bbbb").do("task_advance", finish(task), ": done")
		w.wantScore(task, 5)
	})
}

func TestARevisedContractStalesEvidenceAndOutdatesDone(t *testing.T) {
	play(t, func(w *world) {
		owner := w.guest.join("owner")
		w.hub.write("contracts", "API", "v1")
		owner.refused(rooms.CodeNotFound, "task_start", args{"title": "T", "objective": "O", "contracts": "Missing"})
		task := owner.start(args{"contracts": "API"})
		owner.ran(task, "bbbb", 0)
		revision := w.hub.post("board_write", entry("contracts", "API", "v2"+strings.Repeat(", too long to ride", 200)), "Told its readers: owner")
		owner.at("bbbb").do("task_advance", finish(task), "it ran before the contract revision "+revision)
		owner.ran(task, "bbbb", 0)
		owner.at("bbbb").do("task_advance", finish(task), "has not read the present text of contract "+revision)
		owner.do("board_pending", nil, "+v2")
		lacks(t, owner.at("bbbb").do("task_advance", finish(task), "done at"), "OUTDATED")
		w.hub.do("task_status", nil, "OUTDATED by the contract revision "+w.hub.write("contracts", "API", "v3"))
	})
}

func TestOnlyASecondPairOfEyesApproves(t *testing.T) {
	play(t, func(w *world) {
		first, owner, reviewer := w.guest.join("first"), w.guest.join("owner"), w.guest.join("reviewer")
		task := first.start(args{"review": "required"})
		first.do("handover_prepare", args{"to": "owner", "last_output": "half", "next_steps": "rest"})
		owner.do("handover_takeover", nil, task)
		owner.ran(task, "bbbb", 0)
		w.hub.do("board_pending", nil)
		asked := w.hub.begin("board_pending", nil)
		owner.at("bbbb").do("task_advance", finish(task), "Stopped at review")
		asked.returned("It awaits review", task)
		for _, faker := range []user{owner, first, w.guest.as("reviewer"), owner.expect("puppet")["puppet"], owner.onTheWeb("friend")} {
			faker.refused(rooms.CodeForbidden, "task_review", verdict(task, "approve"), "second pair of eyes")
		}
		owner.as("reviewer").refused(rooms.CodeForbidden, "task_review", verdict(task, "approve"))
		w.guest.as("owner").refused(rooms.CodeForbidden, "task_advance", finish(task), "member token")
		reviewer.do("task_review", verdict(task, "rejected"))
		owner.at("bbbb").do("task_advance", finish(task), "reviewer rejected it", "lesson")
		owner.ran(task, "cccc", 0)
		owner.at("cccc").do("task_advance", finish(task), "reviewer rejected it")
		reviewer.do("board_pending", nil, "It awaits review")
		reviewer.do("task_review", verdict(task, "approve"))
		owner.ran(task, "dddd", 0)
		owner.at("dddd").do("task_advance", finish(task), "has approved this content")
		reviewer.ran(task, "dddd", 0)
		reviewer.do("task_review", verdict(task, "approve"))
		lacks(t, owner.at("dddd").do("task_advance", finish(task), ": done"), "self-certified")
		w.wantScore(task, 9)
	})
}

func TestSkippedStepsAlwaysShowAndATaskCanBeGivenUp(t *testing.T) {
	play(t, func(w *world) {
		light := w.hub.post("task_start", args{"title": "Docs", "objective": "Fix a typo.", "steps": "implement"}, "skipped plan, test, review")
		w.hub.do("task_advance", finish(light), "done", "skipped plan, test, review")
		w.wantScore(light, 0)
		owner := w.guest.join("owner")
		task := owner.start(nil)
		w.guest.join("other").refused(rooms.CodeForbidden, "task_advance", args{"id": task, "abandon": true})
		owner.refused(rooms.CodeInvalid, "task_advance", args{"id": task, "checks": "rm -rf /"}, "no name of a check")
		w.hub.do("task_advance", args{"id": task, "abandon": true}, "abandoned")
		owner.do("board_pending", nil, "Given up.")
	})
}

func TestAHandoverMovesEverythingAndHasOneWinner(t *testing.T) {
	play(t, func(w *world) {
		leaver := w.guest.join("leaver")
		task, owed, asked := leaver.start(nil), w.hub.ask("leaver", "To the leaver"), leaver.ask("context-oracle", "From the leaver")
		leaver.do("board_claim", args{"paths": "api"})
		leaver.do("report", args{"worktree": args{"path": "/w", "branch": "x; rm -rf /", "commit": "abc123", "fingerprint": "bbbb", "snapshot": "def456"}})
		offer := leaver.post("handover_prepare", args{"last_output": "Half done.", "next_steps": "The rest."}, task, owed, asked, `"api"`)
		leaver.do("board_status", args{"state": "left"})
		var takers []user
		for i := range 20 {
			takers = append(takers, w.guest.join(fmt.Sprint("m", i)))
		}
		won, lost := race(20, func(i int) (*tools.Result, error) {
			return takers[i].call(t.Context(), "handover_takeover", args{"id": offer})
		})
		equal(t, "winners and losers", [2]int{len(won), len(lost)}, [2]int{1, 19})
		taken := won[0].Value.(*tools.TakeoverResult)
		holds(t, won[0].Text, "Half done.", "Your tasks (1)", "Your claims (1)")
		holds(t, taken.Restore, "abc123", "def456")
		lacks(t, taken.Restore, "rm")
		w.crash()
		winner := w.guest.as(taken.Brief.Alias)
		w.hub.answer(asked, "The late answer.")
		winner.do("board_pending", nil, owed, "The late answer.")
		w.hub.do("room_info", nil, `"api" by `+taken.Brief.Alias)
		leaver.refused(rooms.CodeForbidden, "task_advance", finish(task), taken.Brief.Alias)
	})
}

func TestWorkIsTakenWithoutAnOfferOnlyFromWhoIsGone(t *testing.T) {
	play(t, func(w *world) {
		owner, other := w.guest.join("owner"), w.guest.join("other")
		task := owner.start(nil)
		other.refused(rooms.CodeNotFound, "handover_takeover", nil, "from=")
		other.refused(rooms.CodeForbidden, "handover_takeover", args{"from": "owner"}, "has not left")
		owner.do("report", args{"left": true})
		won, _ := race(10, func(i int) (*tools.Result, error) {
			return w.guest.as(fmt.Sprint("m", i)).call(t.Context(), "handover_takeover", args{"from": "owner"})
		})
		equal(t, "winners", len(won), 1)
		w.hub.do("handover_takeover", args{"from": won[0].Value.(*tools.TakeoverResult).Brief.Alias}, task)
		other.do("task_status", nil, "owned by context-oracle")
	})
}

func TestEditsUnderAnothersClaimAreDrift(t *testing.T) {
	play(t, func(w *world) {
		owner := w.guest.join("owner")
		task := owner.start(nil)
		w.hub.do("board_claim", args{"paths": "api"})
		equal(t, "holders", fmt.Sprint(value[rooms.Glimpse](owner, "report", args{"editing": "api/a.go"}).Holders), "[context-oracle]")
		owner.do("report", args{"edited": "api/a.go", "worktree": args{"path": "/shared"}})
		w.hub.do("report", args{"worktree": args{"path": "/shared"}})
		owner.do("task_status", args{"id": task}, `edited what others had claimed: "api/a.go"`, "context-oracle also works in this worktree")
	})
}

func TestAnApprovalIsOfWhatTheReviewerSaw(t *testing.T) {
	play(t, func(w *world) {
		owner := w.guest.join("owner")
		task := owner.start(args{"review": "required"})
		owner.ran(task, "bbbb", 0)
		owner.at("bbbb").do("task_advance", finish(task))
		w.hub.do("board_pending", nil, "It awaits review")
		owner.ran(task, "cccc", 0)
		w.hub.refused(rooms.CodeConflict, "task_review", verdict(task, "approve"), "changed since you looked")
		w.hub.do("task_status", args{"id": task})
		w.hub.do("task_review", verdict(task, "approve"))
		owner.at("cccc").do("task_advance", finish(task), "done at")
	})
}

func TestWithoutHooksAStopNamesAWholeCommand(t *testing.T) {
	play(t, func(w *world) {
		task := w.hub.post("task_start", args{"title": "T", "objective": "O", "plan": "P", "criteria": "C", "checks": "unit"})
		w.hub.do("task_advance", finish(task), "whiteboard task finish "+task, "--url http://board --token <your token>")
		w.hub.ran(task, "bbbb", 0)
		w.hub.do("task_advance", finish(task), "whiteboard task finish "+task+" --summary", "--token")
		lacks(t, w.hub.at("cccc").do("task_advance", finish(task), "stale"), "--token")
	})
}

func TestEditingAContractsFileMakesEvidenceStale(t *testing.T) {
	play(t, func(w *world) {
		contract := w.hub.write("contracts", "Fee", "2%, rounded down")
		edit := func(from, to string) {
			w.save(w.fileOf(contract), strings.Replace(w.read(w.fileOf(contract)), from, to, 1))
			w.hub.do("board_pending", nil, to)
		}
		task := w.hub.start(args{"contracts": "Fee"})
		w.hub.ran(task, "bbbb", 0)
		edit("2%", "5%")
		w.hub.at("bbbb").do("task_advance", finish(task), "Stopped at test", "ran before the contract revision "+contract)
		w.hub.ran(task, "bbbb", 0)
		lacks(t, w.hub.at("bbbb").do("task_advance", finish(task), "done at"), "OUTDATED")
		edit("rounded down", "rounded up")
		w.hub.do("task_status", args{"id": task}, "OUTDATED")
	})
}

func TestWhoApprovedOlderContentIsAskedAgain(t *testing.T) {
	play(t, func(w *world) {
		owner, reviewer := w.guest.join("owner"), w.guest.join("reviewer")
		task := owner.start(args{"review": "required"})
		owner.ran(task, "bbbb", 0)
		owner.at("bbbb").do("task_advance", finish(task), "Stopped at review")
		reviewer.wantNothingNew()
		reviewer.do("task_review", verdict(task, "approve"))
		owner.ran(task, "cccc", 0)
		owner.at("cccc").do("task_advance", finish(task), "Stopped at review")
		reviewer.do("board_pending", nil, "It awaits review")
	})
}

func TestCheckingInAsDoneHidesNoOpenTask(t *testing.T) {
	play(t, func(w *world) {
		owner := w.guest.join("owner")
		task := owner.start(nil)
		owner.do("board_claim", args{"paths": "api"})
		owner.do("board_status", args{"state": "done"}, "Not finished", task, `You still hold "api"`)
		w.hub.do("board_pending", nil, "owner is done, but its task "+task+" is not finished")
		lacks(t, w.hub.do("room_info", nil, task+" is not finished"), "Nobody is stuck")
	})
}

func TestAnOpenQuestionFollowsTheWorkThroughTwoHandovers(t *testing.T) {
	play(t, func(w *world) {
		holder := w.guest.join("first")
		question := holder.ask("context-oracle", "Which currency?")
		for _, alias := range []string{"second", "third"} {
			offer := holder.post("handover_prepare", args{"last_output": "Half.", "next_steps": "The rest."}, "questions "+question)
			holder = w.guest.join(alias)
			holder.do("handover_takeover", args{"id": offer})
			holder.do("room_brief", nil, question)
		}
	})
}
