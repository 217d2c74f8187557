package workspace_test

import (
	"os/exec"
	"strings"
	"testing"

	"whiteboard/cmd/internal/workspace"
)

func TestTheDefaultBranchIsOriginsUnlessTheLocalOneIsAhead(t *testing.T) {
	t.Parallel()
	// The tags a and b are commits in a row, and c is a second child of a. The worktree is on a branch at c.
	const history = `git init -qb idea .
		commit() { git commit -q --allow-empty -m $1; git tag $1; }
		commit a; commit b; git reset -q --hard a; commit c
		origin() { git update-ref refs/remotes/origin/$1 $2; }
		`
	for refs, want := range map[string]string{
		"true":                             "no-commit",
		"git branch master a":              "a",
		"git branch main a; origin main b": "b",
		"git branch main b; origin main a": "b",
		"git branch main c; origin main b": "b",
		"git branch main a; origin dev b; git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/dev": "b",
	} {
		dir := t.TempDir()
		script := exec.CommandContext(t.Context(), "sh", "-ec", history+refs+"; git tag --list --format='%(objectname)' "+want)
		script.Dir = dir
		script.Env = append(script.Environ(), "HOME="+dir, "GIT_AUTHOR_NAME=t", "GIT_AUTHOR_EMAIL=t@localhost", "GIT_COMMITTER_NAME=t", "GIT_COMMITTER_EMAIL=t@localhost")
		commit, err := script.Output()
		if got := workspace.Find(dir).DefaultBranch(t.Context()); err != nil || got.Commit != strings.TrimSpace(string(commit)) {
			t.Errorf("after %s: got %+v, want %s (%v)", refs, got, commit, err)
		}
	}
}

func TestARepositoryIsNamedAfterItsRemoteOrItsMainWorktree(t *testing.T) {
	t.Parallel()
	for change, want := range map[string]string{
		"true": "my-api",
		"git remote add upstream git@example.com:acme/Pay.git": "pay",
		"git remote add origin ../somewhere":                   "my-api",
	} {
		dir := t.TempDir()
		script := exec.CommandContext(t.Context(), "sh", "-ec", `git init -q 'My API'; cd 'My API'
			git -c user.name=t -c user.email=t@localhost commit -q --allow-empty -m a; git worktree add -q ../side; `+change)
		script.Dir = dir
		script.Env = append(script.Environ(), "HOME="+dir)
		err := script.Run()
		if got := workspace.Find(dir + "/side").UsualName(t.Context()); err != nil || got != want {
			t.Errorf("after %s: got %q, want %q (%v)", change, got, want, err)
		}
	}
}
