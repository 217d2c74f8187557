//go:build unix

package e2e

import (
	"strings"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

func TestATaskIsDoneAcrossAHandoverAndCannotBeFaked(t *testing.T) {
	t.Parallel()
	first := newMachine(t).repository("first")
	const checks = "checks:\n  unit: [grep, -q, refund, src/a.txt]\n"
	first.write(".whiteboard.yaml", checks)
	first.sh("git add . && git commit -qm checks && git worktree add -q ../second")
	first.serve()
	second := first.in("second")
	lead, room := first.Create(t, kit.Args{"name": "r"})
	first.run("join", "first", "--token", room)
	owner := kit.Find(t, kit.MemberToken, second.run("join", "second", "--token", room))
	first.run("write", "contracts", "Refund API", "v1")
	task := kit.Find(t, kit.ID, first.run("task", "start", "Refunds", "Add them.", "--plan", "Write it.", "--criteria", "It refunds",
		"--checks", "unit", "--contracts", "Refund API", "--review", "required"))
	stops := func(m *machine, wanted ...string) {
		t.Helper()
		kit.Holds(t, m.exits(1, "whiteboard", "task", "advance", task, "--summary", "Tests pass."), wanted...)
	}
	stops(first, "Stopped at implement")

	first.write("src/a.txt", "half\n")
	first.write("src/new.txt", "untracked\n")
	kit.Holds(t, first.exits(1, "whiteboard", "check"), "failed with exit code 1")
	stops(first, "Stopped at test", "lesson")
	first.run("call", "board_claim", `{"paths":"src"}`)
	first.run("call", "handover_prepare", `{"to":"second","last_output":"Half done.","next_steps":"Finish."}`)
	kit.Holds(t, first.sh("git status --porcelain"), " M src/a.txt", "?? src/new.txt")
	taken := kit.Holds(t, second.run("call", "handover_takeover"), "Half done.", task, `"src"`)
	second.sh(kit.Find(t, `git merge .*`, taken))
	kit.Holds(t, second.sh("cat src/*"), "half\nuntracked")
	kit.Holds(t, first.exits(3, "whiteboard", "task", "advance", task), "second")

	second.write("src/a.txt", "refund\n")
	second.run("check")
	second.write("src/late.txt", "added after the run\n")
	stops(second, "stale", "src/late.txt")
	second.sh("rm src/late.txt")
	second.write(".whiteboard.yaml", "checks:\n  unit: ['true']\n")
	kit.Holds(t, second.exits(1, "whiteboard", "check"), "does not count")
	stops(second, "Stopped at test", "was frozen as")
	second.write(".whiteboard.yaml", checks)
	second.run("check")
	first.run("write", "contracts", "Refund API", "v2")
	stops(second, "Stopped at test", "contract")
	second.run("check")
	kit.Holds(t, second.exits(1, "whiteboard", "task", "advance", task, "--criteria", "Less"), "Stopped at test", "amended")
	second.run("check")
	second.sh("git add . && git commit -qm refunds")
	kit.Holds(t, second.Do(t, "task_advance", kit.Args{"token": owner, "id": task}), "was not reported", "whiteboard task finish")
	stops(second, "Stopped at review")

	approve := `{"id":"` + task + `","verdict":"approve","content":"Fine."}`
	second.exits(3, "whiteboard", "call", "task_review", approve)
	first.exits(3, "whiteboard", "call", "task_review", approve)
	second.exits(3, "whiteboard", "call", "task_review", approve, "--token", room, "--as", "someone-else")
	second.run("call", "task_review", approve, "--token", lead)
	stops(second, "Stopped at finish")
	second.run("read", "contracts")
	kit.Holds(t, second.run("task", "advance", task, "--summary", "Refunds work."), "done at content", strings.TrimSpace(second.sh("git rev-parse --short=12 HEAD^{tree}")))
	kit.Holds(t, second.run("task", "status", task, "--json"), `"done":true`)
	first.run("write", "contracts", "Refund API", "v3")
	kit.Holds(t, strings.ToLower(second.run("task", "status", task)), "outdated")
	second.run("fsck")
}
