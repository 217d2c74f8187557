package workspace

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// checkedFile, in the worktree's cache, lists the last fingerprints that checks ran on.
const checkedFile = "whiteboard-checked"

// Changes names the files in which a fingerprint differs from those that checks last ran on.
func (w *Workspace) Changes(ctx context.Context, fingerprint string) []tasks.Change {
	const maxPaths = 20
	cache, err := w.cacheDir()
	if err != nil {
		return nil
	}
	withCachedTrees := gitInput{env: w.objectsIn(objectsDir(cache))}
	var changes []tasks.Change
	for _, earlier := range checkedFingerprints(cache) {
		if earlier == fingerprint {
			continue
		}
		out, err := w.gitWith(ctx, withCachedTrees, "diff-tree", "-r", "-z", "--name-only", earlier, fingerprint, "--")
		if err != nil {
			continue // The earlier tree may have been pruned.
		}
		paths := splitAtNUL(out)
		changes = append(changes, tasks.Change{Since: earlier, Paths: paths[:min(maxPaths, len(paths))]})
	}
	return changes
}

// checkedFingerprints returns the fingerprints in checkedFile, oldest first.
func checkedFingerprints(cache string) []string {
	data, _ := os.ReadFile(filepath.Join(cache, checkedFile))
	return slices.DeleteFunc(strings.Fields(string(data)), func(text string) bool { return !sections.IsHash(text) })
}

// recordChecked adds a fingerprint to checkedFile. It ignores a failure, because
// the file only serves to name changed files in a later message.
func (w *Workspace) recordChecked(fingerprint string) {
	const maxKept = 4
	cache, err := w.cacheDir()
	if err != nil {
		return
	}
	kept := slices.DeleteFunc(checkedFingerprints(cache), func(known string) bool { return known == fingerprint })
	kept = append(kept, fingerprint)
	kept = kept[max(0, len(kept)-maxKept):]
	_ = os.WriteFile(filepath.Join(cache, checkedFile), []byte(strings.Join(kept, "\n")), 0o600)
}
