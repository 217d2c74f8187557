//go:build unix

package e2e

import (
	"os/exec"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

func TestAnOverlapIsToldAndItsMergeIsTriedWithoutATrace(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.env = append(m.env, "TMPDIR="+m.home+"/tmp")
	first := m.repository("first")
	first.write(".whiteboard.yaml", "checks:\n  both: [sh, -c, 'git tag made; cat mine theirs']\n  slow: [sh, -c, 'echo begun; sleep 60']\n")
	first.sh("mkdir ../tmp; git add . && git commit -qm checks && git worktree add -q ../second && git clone -q . ../clone")
	first.serve()
	_, room := first.Create(t, kit.Args{"name": "r"})
	ann, bob, cy := first.session("ann"), m.in("second").session("bob"), m.in("clone").session("cy")
	for _, agent := range []session{ann, bob, cy} {
		agent.call("room_join", kit.Args{"token": room, "author": agent.id})
	}
	kit.Holds(t, ann.exits(4, "whiteboard", "check", "--with", "bob"), "reported no commit")
	cy.sh("git commit -q --allow-empty -m apart")
	cy.hook(afterBash)
	kit.Holds(t, ann.exits(4, "whiteboard", "check", "--with", "cy"), "not in this repository")

	for _, agent := range []session{ann, bob} {
		agent.write("src/a.txt", agent.id+"\n")
	}
	ann.silent(edits("PostToolUse", "src/a.txt"))
	told := kit.Holds(t, bob.hook(edits("PostToolUse", "src/a.txt")), "ann edits files")
	kit.Lacks(t, told, "no conflict") // A busy machine may leave no time for the merge.
	t.Log(told)
	bob.silent(edits("PostToolUse", "src/a.txt"))
	kit.Holds(t, ann.run("write", "notes", "k", "v", "--as", "ann"), "have both edited")
	kit.Lacks(t, ann.hook(afterBash), "edits files", "Waiting for you")
	kit.Holds(t, ann.exits(1, "whiteboard", "check", "--with", "bob"), `conflict in "src/a.txt"`, "uncommitted work")

	bob.write("src/a.txt", "one\n")
	ann.write("mine", "from ann\n")
	kit.Holds(t, ann.exits(1, "whiteboard", "check", "both", "--with", "bob"), "failed with exit code 1")
	bob.write("theirs", "from bob\n")
	const traces = "find . ../second ../tmp -type f | sort | xargs cksum; ls -A ../tmp"
	before := first.sh(traces)
	t.Cleanup(func() { first.sh("chmod -R u+w .git") })
	first.sh("chmod -R a-w .git")
	kit.Holds(t, ann.run("check", "both", "--with", "bob"), "from ann\nfrom bob", "passed on the merge")
	if ann.start(ann.command("whiteboard", "check", "slow", "--with", "bob")).await(t, "begun").stop() == nil {
		t.Error("an interrupted check passed")
	}
	if after := first.sh(traces); after != before {
		t.Errorf("before:\n%s\nafter:\n%s", before, after)
	}

	git, err := exec.LookPath("git")
	kit.Must(t, err)
	m.write("old/git", "#!/bin/sh\ncase \"$*\" in *version) echo git version 2.37.1;; *) exec "+git+" \"$@\";; esac\n")
	kit.Holds(t, ann.exits(2, "sh", "-c", `chmod +x ../old/git; PATH=$HOME/old:$PATH whiteboard check --with bob`), "needs git 2.38")
}

func TestAPreviewOfTheCloseKeepsTheToken(t *testing.T) {
	hub, _, _ := roomWithHub(t)
	hub.call("room_close", kit.Args{"preview": "true"}, "nothing has changed")
	kit.Holds(t, hub.run("close", "--preview"), "nothing has changed")
	kit.Holds(t, hub.run("rooms", "close", "day", "--preview"), "nothing has changed")
	hub.call("room_close", kit.Args{}, "closed day")
	hub.hasNoToken()
}
