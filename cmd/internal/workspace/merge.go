package workspace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// Side is one of the two things that a trial merge merges.
type Side struct {
	Commit string `json:"commit"`
	// Uncommitted is set if there was uncommitted work on top of Commit, which is merged too.
	Uncommitted bool `json:"uncommitted,omitempty"`
	// Unseen is set if the worktree is out of reach, so that only Commit is merged.
	Unseen bool `json:"unseen,omitempty"`
}

// Merged is what a trial merge came to.
type Merged struct {
	Ours   Side `json:"ours"`
	Theirs Side `json:"theirs"`
	// Clean is false if there is a conflict. Conflicts names its files, though a conflict of folders may have none.
	Clean     bool     `json:"clean"`
	Conflicts []string `json:"conflicts,omitempty"`
}

// Trial is a merge that exists only in a temporary folder. The repository is only read.
type Trial struct {
	Merged
	workspace *Workspace
	folder    string
	tree      string
	parents   []string
}

// TryMerge merges this worktree's content with that of another member. The caller removes the trial.
// The member's path is read only if it is a worktree of this repository.
func (w *Workspace) TryMerge(ctx context.Context, alias string, theirs sections.Worktree) (*Trial, error) {
	if err := w.checkMergeable(ctx, alias, theirs); err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "whiteboard-merge")
	if err != nil {
		return nil, err
	}
	trial := &Trial{workspace: w, folder: realPath(folder)}
	if err := trial.merge(ctx, alias, theirs); err != nil {
		trial.Remove()
		return nil, err
	}
	return trial, nil
}

func (w *Workspace) checkMergeable(ctx context.Context, alias string, theirs sections.Worktree) error {
	facts := reason.Facts{Alias: alias, Given: theirs.Commit}
	version, err := w.git(ctx, "version")
	if err != nil && !errors.Is(err, ErrNoRepository) {
		return err
	}
	ours := w.Head(ctx)
	switch {
	case ours.Commit == "":
		return reason.MergeNeedsOwnCommit.Err()
	case !mergesWithoutWorktree(version):
		return reason.GitTooOldToMerge.Refuse(reason.Facts{Given: strings.TrimSpace(version)})
	case !sections.IsHash(theirs.Commit):
		return reason.NoCommitReported.Refuse(facts)
	case theirs.Path == w.Root && theirs.Commit == ours.Commit:
		return reason.MergeWithOwnWork.Refuse(facts)
	}
	// In a partial clone, git would otherwise fetch the commit into the repository.
	offline := gitInput{env: []string{"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none"}}
	if _, err := w.gitWith(ctx, offline, "cat-file", "-e", theirs.Commit+"^{commit}"); err != nil {
		return reason.CommitNotHere.Refuse(facts)
	}
	return nil
}

// mergesWithoutWorktree reports whether what `git version` printed is a git with `merge-tree --write-tree`.
func mergesWithoutWorktree(version string) bool {
	var major, minor int
	_, _ = fmt.Sscanf(version, "git version %d.%d", &major, &minor) // what cannot be read counts as too old
	return major > 2 || (major == 2 && minor >= 38)
}

func (t *Trial) merge(ctx context.Context, alias string, theirs sections.Worktree) (err error) {
	if err := os.Mkdir(objectsDir(t.folder), 0o700); err != nil {
		return err
	}
	t.Ours, err = t.addWorktree(ctx, t.workspace)
	if err != nil {
		return err
	}
	if other := t.workspace.sibling(theirs.Path); other != nil && other.Head(ctx).Commit != "" {
		t.Theirs, err = t.addWorktree(ctx, other)
	} else {
		t.Theirs = Side{Commit: theirs.Commit, Unseen: true}
		t.parents = append(t.parents, theirs.Commit)
	}
	if err != nil {
		return err
	}
	if _, err := t.git(ctx, "merge-base", t.Ours.Commit, t.Theirs.Commit); err != nil && ctx.Err() == nil {
		return reason.NoCommonHistory.Refuse(reason.Facts{Alias: alias})
	}
	// On a conflict git fails, but prints a tree all the same.
	out, err := t.git(ctx, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", t.parents[0], t.parents[1])
	printed := splitAtNUL(out)
	if len(printed) == 0 || ctx.Err() != nil {
		return errors.Join(errors.New("the trial merge failed"), err, ctx.Err())
	}
	t.tree = printed[0]
	t.Conflicts = printed[1:]
	t.Clean = err == nil
	return nil
}

// sibling returns the other worktree of this repository that has this root, or nil.
func (w *Workspace) sibling(root string) *Workspace {
	if !filepath.IsAbs(root) || root == w.Root || strings.HasPrefix(filepath.ToSlash(root), "//") { // a look at a share would reach out to its host
		return nil
	}
	other := Find(root)
	if other.Root != root || other.Repository != w.Repository || !other.IsRepository() {
		return nil
	}
	return other
}

// addWorktree makes a worktree's content the next parent of the merge. As in a snapshot, edits that are hidden from git stay out.
func (t *Trial) addWorktree(ctx context.Context, w *Workspace) (Side, error) {
	side := Side{Commit: w.Head(ctx).Commit}
	index := scratchIndex{workspace: w, file: filepath.Join(t.folder, fmt.Sprint("index-", len(t.parents))), storesContent: true, objects: objectsDir(t.folder)}
	files, err := index.start(ctx)
	if err != nil {
		return side, err
	}
	if err := index.stage(ctx, files); err != nil {
		return side, err
	}
	tree, err := index.writeTree(ctx)
	if err != nil {
		return side, err
	}
	committed, err := t.git(ctx, "rev-parse", side.Commit+"^{tree}")
	if err != nil {
		return side, err
	}
	parent := side.Commit
	side.Uncommitted = strings.TrimSpace(committed) != tree
	if side.Uncommitted {
		parent, err = t.commit(ctx, tree, "Uncommitted work", side.Commit)
	}
	t.parents = append(t.parents, parent)
	return side, err
}

func (t *Trial) commit(ctx context.Context, tree, message string, parents ...string) (string, error) {
	args := []string{"commit-tree", "--no-gpg-sign", "-m", message}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	commit, err := t.git(ctx, append(args, tree)...)
	return strings.TrimSpace(commit), err
}

// git runs git with the repository's settings, and has it write its objects to the trial's folder.
func (t *Trial) git(ctx context.Context, args ...string) (string, error) {
	input := gitInput{env: append(t.workspace.objectsIn(objectsDir(t.folder)), ownIdentity...), printsOnFailure: true}
	return t.workspace.gitWith(ctx, input, args...)
}

// CheckOut writes the merge's files to the trial's folder. They get a repository of their own,
// which borrows the objects, so a check that runs git cannot change the real one.
func (t *Trial) CheckOut(ctx context.Context) error {
	commit, err := t.commit(ctx, t.tree, "Trial merge", t.parents...)
	if err != nil {
		return err
	}
	format, err := t.git(ctx, "rev-parse", "--show-object-format")
	if err != nil {
		return err
	}
	scratch := t.checkout()
	if _, err := t.workspace.git(ctx, "init", "--quiet", "--template=", "--object-format="+strings.TrimSpace(format), scratch.Root); err != nil {
		return err
	}
	lenders := objectsDir(t.folder) + "\n" + objectsDir(t.workspace.Repository) + "\n"
	if err := os.WriteFile(filepath.Join(objectsDir(scratch.gitDir), "info", "alternates"), []byte(lenders), 0o600); err != nil {
		return err
	}
	if shallow, err := os.ReadFile(filepath.Join(t.workspace.Repository, "shallow")); err == nil {
		if err := os.WriteFile(filepath.Join(scratch.gitDir, "shallow"), shallow, 0o600); err != nil {
			return err
		}
	}
	quiet := gitInput{flags: []string{"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false"}}
	_, err = scratch.gitWith(ctx, quiet, "checkout", "--quiet", "--detach", commit)
	return err
}

func (t *Trial) checkout() *Workspace {
	root := filepath.Join(t.folder, "merge", filepath.Base(t.workspace.Root))
	gitDir := filepath.Join(root, ".git")
	return &Workspace{Root: root, Repository: gitDir, gitDir: gitDir}
}

// RunCheck runs a check on what CheckOut wrote. Its command is this worktree's, whatever the other member has made of it.
func (t *Trial) RunCheck(ctx context.Context, name string, limit time.Duration, live io.Writer) (sections.Run, error) {
	words, err := t.workspace.CheckCommand(name)
	if err != nil {
		return sections.Run{}, err
	}
	run, err := t.checkout().execute(ctx, words, limit, live)
	if err != nil {
		return run, fmt.Errorf("check %s cannot start: %w", name, err)
	}
	run.Check = name
	return run, ctx.Err()
}

// Remove deletes all that the trial wrote, even folders that a check has made read-only.
func (t *Trial) Remove() {
	_ = filepath.WalkDir(t.folder, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(t.folder)
}

// QuickNames returns names by which other checkouts of this repository know it. A long history is not walked to its root.
func (w *Workspace) QuickNames(ctx context.Context) []string {
	const limit = 250 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return append([]string{w.Repository}, w.newNames().all(ctx)...)
}
