//go:build unix && released

package e2e

import (
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

func TestReleasedEvidenceStaysFreshBesideASubmodule(t *testing.T) {
	released := releasedBinary(t)
	for name, script := range map[string]string{
		"checked out":     "true",
		"edited":          "echo edited >library/src/a.txt",
		"not checked out": "git submodule -q deinit library",
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t).repository("repo")
			m.write(".whiteboard.yaml", "checks:\n  unit: ['true']\n")
			m.sh("git clone -q . ../library && git -c protocol.file.allow=always submodule -q add $HOME/library library && git add . && git commit -qm library && " + script)
			server := m.serveWith(released)
			lead, room := m.Create(t, kit.Args{"name": "r"})
			m.exits(0, released, "join", "worker", "--token", room)
			task := kit.Find(t, kit.ID, m.exits(0, released, "task", "start", "Refunds", "Add them.",
				"--plan", "Write it.", "--criteria", "It refunds", "--checks", "unit", "--review", "required"))
			advance := []string{"task", "advance", task, "--summary", "Refunds work."}
			kit.Holds(t, m.exits(1, released, advance...), "Stopped at implement")
			m.write("src/a.txt", "refund\n")
			m.exits(0, released, "check")
			kit.Holds(t, m.exits(1, released, advance...), "Stopped at review")
			m.Do(t, "task_review", kit.Args{"token": lead, "id": task, "verdict": "approve", "content": "Fine."})
			kit.Must(t, server.stop())

			m.serve()
			m.write("src/a.txt", "changed\n")
			kit.Holds(t, m.exits(1, "whiteboard", advance...), "stale")
			m.write("src/a.txt", "refund\n")
			kit.Lacks(t, kit.Holds(t, m.run(advance...), "done at content"), "self-certified")
		})
	}
}
