//go:build unix

package hooks

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/workspace"
	"whiteboard/rooms"
)

func TestAConflictInAFileThatJoinsANoticeIsToldOnce(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	sh := func(script string) {
		command := exec.CommandContext(t.Context(), "sh", "-ec", script)
		command.Dir = dir
		command.Env = append(command.Environ(), "GIT_CONFIG_GLOBAL=/dev/null")
		if out, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	sh("git init -q ann; cd ann; git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m first; git worktree add -q ../bob")
	h := &hook{Seat: &client.Seat{Keyring: &client.Keyring{Dir: t.TempDir()}, Workspace: workspace.Find(filepath.Join(dir, "ann"))}}
	partner := rooms.Partner{Alias: "bob", Worktree: workspace.Find(filepath.Join(dir, "bob")).Head(t.Context())}
	for _, step := range []struct{ edit, want string }{
		{"echo same | tee ann/a bob/a", "has no conflict so far."},
		{"echo same | tee ann/b bob/b", ""},
		{"echo one >ann/c; echo two >bob/c", `conflicts in "c".`},
		{"echo same | tee ann/d bob/d", ""},
	} {
		sh(step.edit)
		partner.Files++
		glimpses := []*rooms.Glimpse{{Overlaps: []rooms.Partner{partner}}}
		notices := h.untriedOverlaps(glimpses)
		if again := h.untriedOverlaps(glimpses); len(notices) != 1 || len(again) != 0 {
			t.Fatalf("after %q: got %v, and then %v", step.edit, notices, again)
		}
		if got := h.describeOverlap(t.Context(), notices[0]); !strings.HasSuffix(got, step.want) || (got == "") != (step.want == "") {
			t.Errorf("after %q: got %q, want %q", step.edit, got, step.want)
		}
	}
}
