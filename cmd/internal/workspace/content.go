package workspace

import (
	"context"
	"path/filepath"
	"slices"

	"whiteboard/sections"
)

// Content returns the worktree with its fingerprint. That is the git tree of its tracked
// and untracked files, without ignored files and rooms. Nothing is written to the repository.
func (w *Workspace) Content(ctx context.Context) (sections.Worktree, error) {
	content := w.Head(ctx)
	fingerprint, err := w.fingerprint(ctx)
	content.Fingerprint = fingerprint
	return content, err
}

func (w *Workspace) fingerprint(ctx context.Context) (string, error) {
	index, files, err := w.openScratchIndex(ctx)
	if err != nil {
		return "", err
	}
	defer index.folders.remove()
	if err := index.stage(ctx, files); err != nil {
		return "", err
	}
	if err := index.stageHidden(ctx, files.hidden); err != nil {
		return "", err
	}
	if err := index.drop(ctx, files.inRooms); err != nil {
		return "", err
	}
	// Each submodule has its own fingerprint in place of its commit.
	for _, name := range w.submodules(files) {
		const submoduleMode = "160000"
		inner, err := Find(filepath.Join(w.Root, name)).fingerprint(ctx)
		if err != nil {
			return "", err
		}
		if err := index.update(ctx, []string{submoduleMode + " " + inner + "\t" + name}, "--index-info"); err != nil {
			return "", err
		}
	}
	return index.writeTree(ctx)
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
