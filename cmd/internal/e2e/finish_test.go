//go:build unix

package e2e

import (
	"regexp"
	"strings"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

func TestFinishIsTheWholeWayFromWorkingCodeToDone(t *testing.T) {
	t.Parallel()
	lead := newMachine(t).repository("lead")
	lead.write(".whiteboard.yaml", "checks:\n  unit: [sh, -c, 'echo chatter; grep -q refund src/a.txt']\n")
	lead.sh("git add . && git commit -qm checks && git worktree add -q ../ann")
	lead.serve()
	ann := lead.in("ann")
	hub, room := lead.Create(t, kit.Args{"name": "r"})
	ann.run("join", "ann", "--token", room)
	task := kit.Find(t, kit.ID, lead.run("task", "start", "Refunds", "Add them.", "--checks", "unit", "--owner", "ann", "--reviewer", "hub", "--token", hub))
	later := kit.Find(t, kit.ID, lead.run("task", "start", "Guide", "Write it.", "--owner", "ann", "--needs", "Refunds", "--token", hub))
	finish := func(code int, id string, flags ...string) string {
		t.Helper()
		return ann.exits(code, "whiteboard", append([]string{"task", "finish", id, "--summary", "It works."}, flags...)...)
	}
	lacks := func(text, unwanted string) {
		t.Helper()
		if strings.Contains(text, unwanted) {
			t.Errorf("%q is in:\n%s", unwanted, text)
		}
	}
	kit.Holds(t, finish(1, later), "waits for "+task, "whiteboard pending")
	kit.Holds(t, finish(1, task), "chatter", "Stopped at test", "mend it")
	ann.write("src/a.txt", "refund\n")
	lacks(kit.Holds(t, finish(1, task), "check unit passed", "Stopped at review", "--wait"), "chatter")

	// News rides on the command, is not printed again, does not end its wait, and is still in the inbox.
	lead.run("write", "alerts", "Fire", "Leave the building.", "--token", hub)
	lacks(finish(1, task, "--json"), "Leave the building.")
	kit.Holds(t, finish(1, task), "Leave the building.")
	kit.Lacks(t, finish(8, task, "--wait", "1"), "check unit passed", "Leave the building.", "Waiting for you")
	kit.Holds(t, ann.run("pending"), "Leave the building.")
	lead.run("call", "board_write", `{"section":"decisions","title":"Tax","content":"Refund it too.","alert":true}`, "--token", hub)
	kit.Holds(t, finish(8, task, "--wait", "3600"), "Refund it too.")
	kit.Holds(t, lead.run("pending", "--token", hub), `branch "ann"`, `check "unit": passed`)

	// The verdict is given once the command waits for it.
	judge := func(verdict string) string {
		t.Helper()
		return ann.sh(`whiteboard task finish ` + task + ` --summary Works --wait 60 & pid=$!
			until whiteboard call room_info --token ` + hub + ` | grep -q 'ann: waiting' || ! kill -0 $pid; do :; done
			whiteboard call task_review '{"id":"` + task + `","verdict":"` + verdict + `","content":"My reasons."}' --token ` + hub + ` >/dev/null
			code=0; wait $pid || code=$?; echo "exit $code"`)
	}
	kit.Holds(t, judge("reject"), "My reasons.", "rejected it in", "exit 1")
	lacks(lead.run("pending", "--token", hub), "task_review")
	ann.write("src/a.txt", "refund, mended\n")
	kit.Holds(t, judge("approve"), "done at content", "exit 0")
	kit.Holds(t, finish(0, task), "done at content")
	kit.Holds(t, finish(0, later), "done at content")
}

func TestFinishLeavesATaskOpenIfAnAlertCameWithItsApproval(t *testing.T) {
	t.Parallel()
	m := newMachine(t).repository("ann")
	m.serve()
	hub, room := m.Create(t, kit.Args{"name": "r"})
	m.run("join", "ann", "--token", room)
	task := kit.Find(t, kit.ID, m.Do(t, "task_start", kit.Args{"token": hub, "title": "Refunds", "objective": "Add them.", "owner": "ann", "reviewer": "hub"}))
	m.Do(t, "board_write", kit.Args{"token": hub, "section": "decisions", "title": "Partial refunds", "content": "Those too.", "alert": true})
	kit.Holds(t, m.exits(8, "whiteboard", "task", "finish", task, "--summary", "Works.", "--wait", "30"), "Those too.", "stays open")
}

func TestFinishAsksForNoReviewOfWorkThatIsAboutToChange(t *testing.T) {
	t.Parallel()
	m := newMachine(t).repository("ann")
	m.write(".whiteboard.yaml", "checks:\n  unit: ['true']\n")
	m.serve()
	hub, room := m.Create(t, kit.Args{"name": "r"})
	m.run("join", "ann", "--token", room)
	m.run("write", "contracts", "API", "GET /a", "--token", hub)
	m.run("read", "--section", "contracts")
	task := kit.Find(t, kit.ID, m.run("task", "start", "Refunds", "Add them.", "--plan", "p", "--criteria", "c", "--checks", "unit", "--reviewer", "hub", "--contracts", "API"))
	finish := []string{"task", "finish", task, "--summary", "Works.", "--wait", "1"}

	m.write("src/a.txt", "refund\n")
	m.Do(t, "board_ask", kit.Args{"token": hub, "to": "ann", "title": "Partial ones too?", "content": "Please."})
	kit.Holds(t, m.exits(8, "whiteboard", finish...), "Partial ones too?", "stays open")
	m.run("write", "contracts", "API", "GET /b", "--token", hub)
	kit.Holds(t, m.exits(8, "whiteboard", finish...), "+GET /b", "stays open")
	kit.Lacks(t, m.run("pending", "--token", hub), "task_review")
	m.exits(8, "whiteboard", finish...)
	kit.Holds(t, m.run("pending", "--token", hub), "task_review")
}

func TestFinishChecksOutOnlyAMemberThatNothingNeeds(t *testing.T) {
	t.Parallel()
	m := newMachine(t).repository("ann")
	m.serve()
	hub, room := m.Create(t, kit.Args{"name": "r"})
	m.run("join", "ann", "--token", room)
	start := func(title string, more kit.Args) string {
		more["token"], more["title"], more["objective"], more["steps"] = hub, title, "Do it.", "review"
		return kit.Find(t, kit.ID, m.Do(t, "task_start", more))
	}
	first, last := start("First", kit.Args{"owner": "ann"}), start("Last", kit.Args{"owner": "ann"})
	toReview := start("Not yet at review", kit.Args{"reviewer": "ann", "needs": "Last"})
	kit.Holds(t, m.run("task", "finish", first, "--summary", "Works.", "--check-out"), "Not checked out", last, toReview)
	m.Do(t, "task_advance", kit.Args{"token": hub, "id": toReview, "abandon": true, "summary": "No."})
	kit.Holds(t, m.run("task", "finish", last, "--summary", strings.Repeat("All is well. ", 100), "--check-out"), "ann: done.")
	kit.Holds(t, m.run("pending", "--token", hub), `ann is done: "All is well.`, `"Last" is done`)
}

func TestAKeyInAChecksOutputOrInASummaryIsWarnedOf(t *testing.T) {
	t.Parallel()
	key := "ghp_" + strings.Repeat("q7Zr2Lm9X", 4) // put together here, so that no scanner finds it in this file
	m := newMachine(t, "DEPLOY_KEY="+key).repository("lead")
	m.write(".whiteboard.yaml", "checks:\n  unit: [sh, -c, 'echo $DEPLOY_KEY']\n")
	m.sh("git add . && git commit -qm checks")
	m.serve()
	m.run("create", "r")
	task := kit.Find(t, kit.ID, m.run("task", "start", "Refunds", "Add them.", "--plan", "p", "--criteria", "c", "--checks", "unit"))
	const warning = "Warning: the text holds a GitHub token"
	wantOnce(t, m.run("check"), warning)
	kit.Holds(t, m.run("check", "--json"), `"key_warning"`)

	m.write("src/a.txt", "refund\n")
	finished := m.run("task", "finish", task, "--summary", "It works with "+key)
	kit.Lacks(t, finished, key)
	commands := regexp.MustCompile("`(whiteboard redact [^`]+)`").FindAllStringSubmatch(finished, -1)
	if len(commands) != 2 {
		t.Fatalf("want a warning of the check and one of the summary in:\n%s", finished)
	}
	m.sh(commands[1][1])
	m.exits(1, "grep", "-r", key[:12], m.Data)
}
