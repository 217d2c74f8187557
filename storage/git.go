package storage

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// GitOperation returns the operation of git that keeps a file or folder of this name in
// .git while it waits to be continued or aborted. It returns "" for any other name.
func GitOperation(name string) string {
	switch name {
	case "MERGE_HEAD":
		return "merge"
	case "rebase-merge", "rebase-apply":
		return "rebase"
	case "CHERRY_PICK_HEAD":
		return "cherry-pick"
	case "REVERT_HEAD":
		return "revert"
	}
	return ""
}

// IsGitAtWork reports whether the nearest git worktree that holds a folder is in the middle of
// a rebase, a merge or the like. To find out, it looks outside the data folder, but changes nothing.
func (f *Folder) IsGitAtWork(dir string) bool {
	start, err := filepath.EvalSymlinks(filepath.Join(f.path, filepath.FromSlash(dir)))
	if err != nil {
		return false
	}
	entries, _ := os.ReadDir(findGitDir(start)) // most folders are in no repository
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return GitOperation(entry.Name()) != "" })
}

// findGitDir returns git's folder for the worktree that holds dir, or "" if none does.
func findGitDir(dir string) string {
	gitDir := GitDirAt(dir)
	if gitDir != "" || filepath.Dir(dir) == dir {
		return gitDir
	}
	return findGitDir(filepath.Dir(dir))
}

// GitDirAt returns the folder that a worktree's root has as .git, or that its .git file names. Otherwise it returns "".
func GitDirAt(root string) string {
	const longestLink = 8 << 10
	name := filepath.Join(root, ".git")
	info, err := os.Stat(name)
	switch {
	case err == nil && info.IsDir():
		return name
	case err == nil && info.Mode().IsRegular() && info.Size() <= longestLink:
		return followGitFile(name)
	}
	return ""
}

// followGitFile returns the folder that the .git file of a linked worktree or a submodule names, or "".
func followGitFile(name string) string {
	content, err := os.ReadFile(name)
	target, isLink := strings.CutPrefix(strings.TrimSpace(string(content)), "gitdir: ")
	switch {
	case err != nil || !isLink:
		return ""
	case filepath.IsAbs(target):
		return target
	}
	return filepath.Join(filepath.Dir(name), target)
}
