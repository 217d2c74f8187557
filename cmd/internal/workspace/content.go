package workspace

import (
	"context"
	"path/filepath"
	"strings"

	"whiteboard/sections"
)

// Content returns the worktree with its fingerprint. That is the git tree of its tracked
// and untracked files, without ignored files and rooms. Nothing is written to the repository.
func (w *Workspace) Content(ctx context.Context) (sections.Worktree, error) {
	content := w.Head(ctx)
	written, err := w.writeTrees(ctx, storeNothing)
	content.Fingerprint = written.fingerprint
	return content, err
}

// Snapshot returns what Content does. It also saves uncommitted work, as a commit under refs/whiteboard/.
func (w *Workspace) Snapshot(ctx context.Context) (sections.Worktree, error) {
	content := w.Head(ctx)
	written, err := w.writeTrees(ctx, storeContent)
	content.Fingerprint = written.fingerprint
	if err != nil || content.Commit == "" {
		return content, err
	}
	committed, err := w.git(ctx, "rev-parse", "HEAD^{tree}")
	if err != nil {
		return content, err
	}
	if strings.TrimSpace(committed) == written.snapshot {
		return content, nil // All work is committed.
	}
	identity := []string{
		"GIT_AUTHOR_NAME=whiteboard", "GIT_AUTHOR_EMAIL=whiteboard@localhost",
		"GIT_COMMITTER_NAME=whiteboard", "GIT_COMMITTER_EMAIL=whiteboard@localhost",
	}
	commit, err := w.gitWith(ctx, gitInput{env: identity},
		"commit-tree", "--no-gpg-sign", "-p", content.Commit, "-m", "Uncommitted work at a handover", written.snapshot)
	if err != nil {
		return content, err
	}
	content.Snapshot = strings.TrimSpace(commit)
	_, err = w.git(ctx, "update-ref", "refs/whiteboard/handover/"+content.Snapshot[:12], content.Snapshot)
	return content, err
}

// trees holds the hashes of two git trees of the worktree's content.
type trees struct {
	// snapshot can be committed. It has rooms and submodules as git tracks them.
	snapshot string
	// fingerprint has no rooms, and has each submodule's own fingerprint in place of its commit.
	fingerprint string
}

// storing says whether the files' content goes into the repository.
type storing bool

const (
	storeNothing storing = false
	storeContent storing = true
)

func (w *Workspace) writeTrees(ctx context.Context, store storing) (trees, error) {
	if w.gitDir == "" {
		return trees{}, ErrNoRepository
	}
	folders, err := w.newScratch()
	if err != nil {
		return trees{}, err
	}
	defer folders.remove()
	index := scratchIndex{workspace: w, file: filepath.Join(folders.temporary, "index")}
	if store == storeNothing {
		index.objects = folders.objects()
	}
	if err := index.copyFrom(filepath.Join(w.gitDir, "index")); err != nil {
		return trees{}, err
	}
	listing, err := index.git(ctx, nil, "ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return trees{}, err
	}
	files := w.classify(listing)
	// Tracked files go first. When a file has replaced a folder, or the reverse,
	// the old entries are then gone before the new come.
	if err := index.stageTracked(ctx, files); err != nil {
		return trees{}, err
	}
	if err := index.stageUntracked(ctx, files.untracked, folders); err != nil {
		return trees{}, err
	}
	snapshot, err := index.writeTree(ctx)
	if err != nil {
		return trees{}, err
	}

	submodules, err := w.submoduleEntries(ctx, files.tracked)
	if err != nil {
		return trees{}, err
	}
	if len(files.inRooms) == 0 && len(submodules) == 0 {
		return trees{snapshot: snapshot, fingerprint: snapshot}, nil
	}
	if err := index.drop(ctx, files.inRooms); err != nil {
		return trees{}, err
	}
	if err := index.update(ctx, submodules, "--index-info"); err != nil {
		return trees{}, err
	}
	fingerprint, err := index.writeTree(ctx)
	return trees{snapshot: snapshot, fingerprint: fingerprint}, err
}

// submoduleEntries returns index entries that give each submodule its own fingerprint in place of its commit.
func (w *Workspace) submoduleEntries(ctx context.Context, files []string) ([]string, error) {
	const submoduleMode = "160000"
	if !w.exists(".gitmodules") {
		return nil, nil
	}
	var entries []string
	for _, name := range files {
		if !w.exists(name + "/.git") {
			continue
		}
		dir := filepath.Join(w.Root, name)
		submodule := Find(dir)
		if submodule.Root != dir {
			continue
		}
		written, err := submodule.writeTrees(ctx, storeNothing)
		if err != nil {
			return nil, err
		}
		entries = append(entries, submoduleMode+" "+written.fingerprint+"\t"+name)
	}
	return entries, nil
}
