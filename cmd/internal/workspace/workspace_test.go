//go:build unix

package workspace_test

import (
	"io"
	"os/exec"
	"testing"
	"time"

	kit "whiteboard/cmd/internal/testkit"
	"whiteboard/cmd/internal/workspace"
)

// repository returns a shell in a new repository with one commit.
func repository(t *testing.T) (*workspace.Workspace, func(script string) string) {
	dir := t.TempDir()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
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
		{"git update-index --no-assume-unchanged a; rm a; mkdir a; touch a/inner", true},
		{"git worktree add -q nested", false},
		{"git clone -q . $HOME/library; git submodule -q add $HOME/library library", true},
		{"echo edited >library/a", true},
	} {
		before := fingerprint()
		if sh(step.script); (fingerprint() != before) != step.changes {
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
	if long := run("long", time.Minute); !long.Passed() || len(kit.Holds(t, long.Output, "100000\nthe end")) > 4000 {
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
