// Package workspace reads the checkout that a member works in: its content, its
// checks and the lines that posts cite. It never runs anything that comes from a board.
package workspace

import (
	"os"
	"path/filepath"
	"strings"

	"whiteboard/storage"
)

// Workspace is a git worktree or, outside of one, a plain folder.
type Workspace struct {
	Root string
	// Repository is the same for all worktrees of one repository.
	Repository string
	// gitDir is empty outside a git worktree.
	gitDir string
}

// Find returns the workspace that holds a folder, without running git.
func Find(dir string) *Workspace {
	dir = realPath(dir)
	for root := dir; ; root = filepath.Dir(root) {
		gitDir := storage.GitDirAt(root)
		if _, err := os.Stat(filepath.Join(gitDir, "HEAD")); gitDir != "" && err == nil {
			common, _ := os.ReadFile(filepath.Join(gitDir, "commondir"))
			return &Workspace{Root: root, Repository: realPath(joinIfRelative(gitDir, string(common))), gitDir: gitDir}
		}
		if root == filepath.Dir(root) {
			return &Workspace{Root: dir, Repository: dir}
		}
	}
}

// joinIfRelative returns path if it is absolute, and otherwise its place under base.
func joinIfRelative(base, path string) string {
	path = strings.TrimSpace(path)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(base, path)
}

// realPath returns the absolute form of a path, with links followed. The end of the path need not exist.
func realPath(path string) string {
	path, _ = filepath.Abs(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

// Relative returns a file's repository-relative path, if it is in any worktree of this repository.
func (w *Workspace) Relative(file string) (string, bool) {
	file = realPath(joinIfRelative(w.Root, file))
	root := w.Root
	if holder := Find(filepath.Dir(file)); holder.Repository == w.Repository {
		root = holder.Root
	}
	relative, err := filepath.Rel(root, file)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

// IsDetourFrom reports whether this workspace is no place of work of its own
// beside a worktree: it is a submodule of that repository, or a folder in none.
func (w *Workspace) IsDetourFrom(worktree *Workspace) bool {
	isSubmodule := strings.HasPrefix(w.Repository, worktree.Repository+string(filepath.Separator))
	return worktree.gitDir != "" && (isSubmodule || w.gitDir == "")
}

// exists reports whether a file, folder or link has this path relative to the root.
func (w *Workspace) exists(name string) bool {
	_, err := os.Lstat(filepath.Join(w.Root, name))
	return err == nil
}
