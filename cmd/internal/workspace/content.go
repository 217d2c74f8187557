package workspace

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"whiteboard/sections"
)

// Content returns the worktree with its fingerprint. That is the git tree of its tracked
// and untracked files, without ignored files and rooms. Nothing is written to the repository.
func (w *Workspace) Content(ctx context.Context) (sections.Worktree, error) {
	content := w.Head(ctx)
	index, files, err := w.openScratchIndex(ctx)
	if err != nil {
		return content, err
	}
	defer index.folders.remove()
	if err := index.stageHashes(ctx, files); err != nil {
		return content, err
	}
	return w.withFingerprint(ctx, content, index, files)
}

// withFingerprint returns content with the fingerprints of an index in which every file is staged.
func (w *Workspace) withFingerprint(ctx context.Context, content sections.Worktree, index scratchIndex, files fileLists) (sections.Worktree, error) {
	if err := index.drop(ctx, files.inRooms); err != nil {
		return content, err
	}
	changed, all, err := w.submoduleEntries(ctx, files)
	if err != nil {
		return content, err
	}
	content.Fingerprint, err = index.writeTreeWith(ctx, changed)
	if err != nil || slices.Equal(changed, all) {
		return content, err
	}
	content.Expanded, err = index.writeTreeWith(ctx, all)
	return content, err
}

// submoduleEntries returns index entries that give a submodule its content in place of its commit: for
// the fingerprint those whose content is not their commit's, and for its expanded form all that are checked out.
func (w *Workspace) submoduleEntries(ctx context.Context, files fileLists) (changed, all []string, err error) {
	const submoduleMode = "160000"
	for _, name := range w.submodules(files) {
		submodule := Find(filepath.Join(w.Root, name))
		inner, err := submodule.Content(ctx)
		if err != nil {
			return nil, nil, err
		}
		committed, _ := submodule.git(ctx, "rev-parse", "HEAD^{tree}") // This fails if it has no commit.
		if inner.Fingerprint != strings.TrimSpace(committed) {
			changed = append(changed, submoduleMode+" "+inner.Fingerprint+"\t"+name)
		}
		all = append(all, submoduleMode+" "+cmp.Or(inner.Expanded, inner.Fingerprint)+"\t"+name)
	}
	return changed, all, nil
}

// submodules returns the paths of the submodules that are checked out.
func (w *Workspace) submodules(files fileLists) []string {
	if !w.exists(".gitmodules") {
		return nil
	}
	var names []string
	for _, name := range slices.Concat(files.tracked, files.hidden) {
		dir := filepath.Join(w.Root, name)
		if w.exists(name+"/.git") && Find(dir).Root == dir {
			names = append(names, name)
		}
	}
	return names
}
