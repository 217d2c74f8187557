package workspace

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"whiteboard/sections"
	"whiteboard/storage"
)

// Snapshot returns what Content does. It also commits the uncommitted work, on
// no branch, and names what it left out. Only KeepSnapshot makes that commit last.
func (w *Workspace) Snapshot(ctx context.Context) (sections.Worktree, error) {
	content := w.Head(ctx)
	if content.Commit == "" {
		return w.Content(ctx)
	}
	index, files, err := w.openScratchIndex(ctx)
	if err != nil {
		return content, err
	}
	defer index.folders.remove()
	storing := index
	storing.storesContent = true
	if err := storing.stage(ctx, files); err != nil {
		return content, err
	}
	tree, err := storing.writeTree(ctx)
	if err != nil {
		return content, err
	}
	// People hide edits from git to keep passwords out of commits, so these count, but are not stored.
	if err := index.unhide(ctx, files.hidden); err != nil {
		return content, err
	}
	if err := index.add(ctx, files.hidden); err != nil {
		return content, err
	}
	content.Unsaved, err = w.describeUnsaved(ctx, index, files, tree)
	if err != nil {
		return content, err
	}
	content, err = w.withFingerprint(ctx, content, index, files)
	if err != nil {
		return content, err
	}
	content.Snapshot, err = w.commitIfChanged(ctx, tree, content.Commit)
	return content, err
}

// ownIdentity signs the commits that no person made.
var ownIdentity = []string{
	"GIT_AUTHOR_NAME=whiteboard", "GIT_AUTHOR_EMAIL=whiteboard@localhost",
	"GIT_COMMITTER_NAME=whiteboard", "GIT_COMMITTER_EMAIL=whiteboard@localhost",
}

// commitIfChanged commits a tree on top of a parent, and returns "" if that has the same tree.
func (w *Workspace) commitIfChanged(ctx context.Context, tree, parent string) (string, error) {
	committed, err := w.git(ctx, "rev-parse", parent+"^{tree}")
	if err != nil || strings.TrimSpace(committed) == tree {
		return "", err
	}
	commit, err := w.gitWith(ctx, gitInput{env: ownIdentity}, "commit-tree", "--no-gpg-sign", "-p", parent, "-m", "Uncommitted work at a handover", tree)
	return strings.TrimSpace(commit), err
}

// KeepSnapshot gives a snapshot a ref, so that git keeps it and a clone can fetch it. It ignores "".
func (w *Workspace) KeepSnapshot(ctx context.Context, commit string) error {
	if !sections.IsHash(commit) {
		return nil
	}
	_, err := w.git(ctx, "update-ref", fmt.Sprintf("refs/whiteboard/handover/%.12s", commit), commit)
	return err
}

// describeUnsaved names the work that a snapshot's tree lacks. The index must hold that tree, with the hidden edits.
func (w *Workspace) describeUnsaved(ctx context.Context, index scratchIndex, files fileLists, tree string) (string, error) {
	var parts []string
	entries, err := os.ReadDir(w.gitDir)
	if err != nil {
		return "", err
	}
	for _, entry := range entries {
		if operation := storage.GitOperation(entry.Name()); operation != "" {
			parts = append(parts, "that a "+operation+" is under way")
		}
	}
	for _, name := range w.submodules(files) {
		changes, err := Find(filepath.Join(w.Root, name)).git(ctx, "status", "--porcelain", "--untracked-files=normal")
		if err != nil {
			return "", err
		}
		if changes != "" {
			parts = append(parts, "uncommitted work in the submodule "+name)
		}
	}
	edited, err := index.git(ctx, nil, "diff-index", "--cached", "-z", "--name-only", tree, "--")
	for _, name := range splitAtNUL(edited) {
		parts = append(parts, "the edit of "+name+" that is hidden from git")
	}
	return joinShort(parts), err
}

// joinShort joins as many parts as a report may hold, and counts the rest.
func joinShort(parts []string) string {
	const mostParts, mostChars = 3, 120
	var shown []string
	for _, part := range parts[:min(mostParts, len(parts))] {
		shown = append(shown, fmt.Sprintf("%.*s", mostChars, part))
	}
	if len(parts) > mostParts {
		shown = append(shown, fmt.Sprintf("%d more", len(parts)-mostParts))
	}
	return strings.Join(shown, "; ")
}
