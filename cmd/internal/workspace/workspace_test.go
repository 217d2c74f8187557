//go:build unix

package workspace_test

import (
	"io"
	"os/exec"
	"reflect"
	"testing"
	"time"

	kit "whiteboard/cmd/internal/testkit"
	"whiteboard/cmd/internal/workspace"
	"whiteboard/sections/tasks"
)

// repository returns a new repository with one commit, and a function that runs a script in it.
func repository(t *testing.T) (*workspace.Workspace, func(script string) string) {
	dir := t.TempDir()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("XDG_CACHE_HOME", "")
	sh := func(script string) string {
		t.Helper()
		command := exec.CommandContext(t.Context(), "sh", "-ec", script)
		command.Dir = dir
		out, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", script, err, out)
		}
		return string(out)
	}
	sh(`git config --global user.name test; git config --global user.email test@localhost; git config --global protocol.file.allow always
		git init -q; echo one >a; echo '*.log' >.gitignore; git add .; git commit -qm first`)
	return workspace.Find(dir), sh
}

func TestTheFingerprintFollowsTheContentAndNothingElse(t *testing.T) {
	here, sh := repository(t)
	fingerprint := func() string {
		index := sh("cksum .git/index")
		content, err := here.Content(t.Context())
		kit.Must(t, err)
		kit.Holds(t, sh("cksum .git/index"), index)
		return content.Fingerprint
	}
	for _, step := range []struct {
		script  string
		changes bool
	}{
		{"echo two >a", true},
		{"echo new >':b *'", true},
		{"git add . && git commit -qm second", false},
		{"echo x >build.log; touch a", false},
		{"mkdir -p data/r/notes; touch data/.operator-key data/r/room.yaml data/r/access.yaml data/r/notes/n.md", false},
		{"chmod +x a", true},
		{"git update-index --assume-unchanged a; echo hidden >a", true},
		{"git update-index --no-assume-unchanged a; git update-index --skip-worktree a; echo skipped >a", true},
		{"rm a; mkdir a; touch a/inner", true},
		{"git update-index --no-skip-worktree a", false},
		{"git worktree add -q nested", false},
		{"git clone -q . $HOME/library; git submodule -q add $HOME/library library", true},
		{"echo edited >library/a", true},
	} {
		before := fingerprint()
		sh(step.script)
		changed := fingerprint() != before
		if changed != step.changes {
			t.Errorf("after %q, want a change: %t", step.script, step.changes)
		}
	}
}

func TestOnlyAnUndisturbedRunWithinItsTimePasses(t *testing.T) {
	here, sh := repository(t)
	sh(`cat >.whiteboard.yaml <<END
checks:
  long: [sh, -c, "seq 100000; echo the end >&2; echo x >build.log"]
  writes: touch generated
  hangs: [sh, -c, "sleep 600 & wait"]
  absent: [no-such-program]
END`)
	run := func(name string, limit time.Duration) *workspace.Outcome {
		outcome, err := here.RunCheck(t.Context(), name, limit, io.Discard)
		kit.Must(t, err)
		return outcome
	}
	long := run("long", time.Minute)
	kit.Holds(t, long.Output, "100000\nthe end")
	if !long.Passed() || len(long.Output) > 4000 {
		t.Errorf("got %+v", long.Run)
	}
	if writes := run("writes", time.Minute); writes.Passed() || !writes.Run.Disturbed {
		t.Errorf("got %+v", writes.Run)
	}
	if hangs := run("hangs", 50*time.Millisecond); hangs.Passed() || !hangs.Run.TimedOut {
		t.Errorf("got %+v", hangs.Run)
	}
	for name, wanted := range map[string]string{"absent": "cannot start", "touch from-a-board": "there is no check"} {
		_, err := here.RunCheck(t.Context(), name, time.Minute, io.Discard)
		if err == nil {
			t.Fatalf("%s ran", name)
		}
		kit.Holds(t, err.Error(), wanted)
	}
}

func TestChangesNameTheFilesEditedSinceACheck(t *testing.T) {
	here, sh := repository(t)
	sh(`echo 'checks: {unit: ["true"]}' >.whiteboard.yaml`)
	outcome, err := here.RunCheck(t.Context(), "unit", time.Minute, io.Discard)
	kit.Must(t, err)
	checked := outcome.Worktree.Fingerprint
	if got := here.Changes(t.Context(), checked); got != nil {
		t.Errorf("before any edit, got %v", got)
	}

	sh("echo two >a; echo new >b; echo ignored >c.log")
	content, err := here.Content(t.Context())
	kit.Must(t, err)
	want := []tasks.Change{{Since: checked, Paths: []string{"a", "b"}}}
	if got := here.Changes(t.Context(), content.Fingerprint); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestASnapshotSavesUncommittedWorkAndLeavesTheBranchAlone(t *testing.T) {
	here, sh := repository(t)
	clean, err := here.Snapshot(t.Context())
	kit.Must(t, err)
	if clean.Snapshot != "" {
		t.Errorf("a clean worktree got the snapshot %s", clean.Snapshot)
	}

	const state = "git rev-parse HEAD; git status --short --branch"
	before := sh("echo two >a; echo new >b; " + state)
	saved, err := here.Snapshot(t.Context())
	kit.Must(t, err)
	kit.Lacks(t, sh("git for-each-ref"), "whiteboard")
	kit.Must(t, here.KeepSnapshot(t.Context(), saved.Snapshot))
	kit.Holds(t, sh("git for-each-ref refs/whiteboard/handover/"), saved.Snapshot+" commit")
	kit.Holds(t, sh("git show "+saved.Snapshot+":a "+saved.Snapshot+":b"), "two\nnew\n")
	if after := sh(state); after != before {
		t.Errorf("the worktree was\n%s\nand is now\n%s", before, after)
	}
}
