package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// scratchIndex is a copy of git's index. Files are staged in it, so that the user's index stays as it is.
type scratchIndex struct {
	workspace *Workspace
	file      string
}

// copyIndex copies the worktree's index into a folder. The copy keeps the time of the
// original, because git uses that time to decide which of the entries it can trust.
func (w *Workspace) copyIndex(dir string) (scratchIndex, error) {
	index := scratchIndex{workspace: w, file: filepath.Join(dir, "index")}
	original := filepath.Join(w.gitDir, "index")
	info, err := os.Stat(original)
	if errors.Is(err, fs.ErrNotExist) {
		return index, nil // A new repository has no index yet.
	}
	if err != nil {
		return index, err
	}
	data, err := os.ReadFile(original)
	if err != nil {
		return index, err
	}
	if err := os.WriteFile(index.file, data, 0o600); err != nil {
		return index, err
	}
	return index, os.Chtimes(index.file, info.ModTime(), info.ModTime())
}

// git runs git on this index, with NUL between the lines of its standard input.
func (x scratchIndex) git(ctx context.Context, lines []string, args ...string) (string, error) {
	input := gitInput{env: []string{"GIT_INDEX_FILE=" + x.file}, stdin: strings.Join(lines, "\x00")}
	return x.workspace.gitWith(ctx, input, args...)
}

// update gives lines to `git update-index`. Without lines, it does nothing.
func (x scratchIndex) update(ctx context.Context, lines []string, flags ...string) error {
	if len(lines) == 0 {
		return nil
	}
	_, err := x.git(ctx, lines, slices.Concat([]string{"update-index", "-z"}, flags)...)
	return err
}

// stage puts the present content of the counted files in the index.
func (x scratchIndex) stage(ctx context.Context, files fileLists) error {
	if err := x.update(ctx, files.hidden, "--no-assume-unchanged", "--stdin"); err != nil {
		return err
	}
	if err := x.update(ctx, files.hidden, "--no-skip-worktree", "--stdin"); err != nil {
		return err
	}
	return x.update(ctx, files.counted, "--add", "--remove", "--replace", "--stdin")
}

// writeTree stores the index as a git tree, and returns the tree's hash.
func (x scratchIndex) writeTree(ctx context.Context) (string, error) {
	out, err := x.git(ctx, nil, "write-tree")
	return strings.TrimSpace(out), err
}
