package workspace

import (
	"cmp"
	"context"
	"strings"
)

const (
	localBranches  = "refs/heads/"
	originBranches = "refs/remotes/origin/"
)

// Branch is a branch's name, and the commit at its tip.
type Branch struct{ Name, Commit string }

// DefaultBranch returns the branch that work is merged into, or the zero value if that cannot be told.
// Its commit is origin's, unless the local branch is ahead of that. Nothing is fetched.
func (w *Workspace) DefaultBranch(ctx context.Context) Branch {
	for _, name := range w.defaultBranchNames(ctx) {
		local := w.commitOf(ctx, localBranches+name)
		remote := w.commitOf(ctx, originBranches+name)
		if local != "" && remote != "" && local != remote {
			if _, err := w.git(ctx, "merge-base", "--is-ancestor", remote, local); err == nil {
				return Branch{name, local}
			}
		}
		if commit := cmp.Or(remote, local); commit != "" {
			return Branch{name, commit}
		}
	}
	return Branch{}
}

// defaultBranchNames returns the name that origin gives, and then the usual ones.
func (w *Workspace) defaultBranchNames(ctx context.Context) []string {
	target, _ := w.git(ctx, "symbolic-ref", "--quiet", originBranches+"HEAD") // This fails if origin was added by hand.
	if name, found := strings.CutPrefix(strings.TrimSpace(target), originBranches); found {
		return []string{name, "main", "master"}
	}
	configured, _ := w.git(ctx, "config", "init.defaultBranch")
	return append([]string{"main", "master", "trunk"}, strings.Fields(configured)...)
}

// commitOf returns "" for a ref that does not exist.
func (w *Workspace) commitOf(ctx context.Context, ref string) string {
	out, _ := w.git(ctx, "show-ref", "--verify", "--hash", ref)
	return strings.TrimSpace(out)
}

// RecordAt returns the RecordFolders of a commit.
func (w *Workspace) RecordAt(ctx context.Context, commit string) ([]string, error) {
	tree, err := w.Tree(ctx, commit)
	if err != nil {
		return nil, err
	}
	return tree.RecordFolders(ctx)
}
