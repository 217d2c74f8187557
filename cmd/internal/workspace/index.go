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
	folders   scratch
	// storesContent sends trees and the files' content to the repository. Otherwise trees go to folders, and content nowhere.
	storesContent bool
}

// openScratchIndex copies the worktree's index, and lists its files. The caller removes the index's folders.
func (w *Workspace) openScratchIndex(ctx context.Context) (scratchIndex, fileLists, error) {
	if w.gitDir == "" {
		return scratchIndex{}, fileLists{}, ErrNoRepository
	}
	folders, err := w.newScratch()
	if err != nil {
		return scratchIndex{}, fileLists{}, err
	}
	index := scratchIndex{workspace: w, file: filepath.Join(folders.temporary, "index"), folders: folders}
	listing := ""
	err = index.copyFrom(filepath.Join(w.gitDir, "index"))
	if err == nil {
		listing, err = index.git(ctx, nil, "ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard")
	}
	if err != nil {
		folders.remove()
	}
	return index, w.classify(listing), err
}

// copyFrom starts the index as a copy of another, or empty if there is none. The copy keeps the
// time of the original, because git uses that time to decide which of the entries it can trust.
func (x scratchIndex) copyFrom(original string) error {
	info, err := os.Stat(original)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	data, err := os.ReadFile(original)
	if err != nil {
		return err
	}
	if err := os.WriteFile(x.file, data, 0o600); err != nil {
		return err
	}
	return os.Chtimes(x.file, info.ModTime(), info.ModTime())
}

// indexFlags keep git from writing a part of the index to the repository, from
// refusing a file for its line ends, and from overlooking an edit.
var indexFlags = []string{
	"-c", "core.splitIndex=false", "-c", "core.safecrlf=false",
	"-c", "core.ignoreStat=false", "-c", "core.trustctime=true", "-c", "core.checkStat=default",
}

// git runs git on this index, with NUL between the lines of its standard input.
func (x scratchIndex) git(ctx context.Context, lines []string, args ...string) (string, error) {
	input := gitInput{flags: indexFlags, env: []string{"GIT_INDEX_FILE=" + x.file}, stdin: strings.Join(lines, "\x00")}
	if !x.storesContent {
		input.env = append(input.env, x.workspace.objectsIn(objectsDir(x.folders.kept))...)
	}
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

func (x scratchIndex) drop(ctx context.Context, names []string) error {
	return x.update(ctx, names, "--force-remove", "--stdin")
}

// add puts the present content of files in the index, and removes those that are gone.
func (x scratchIndex) add(ctx context.Context, names []string) error {
	flags := []string{"--add", "--remove", "--replace"}
	if !x.storesContent {
		flags = append(flags, "--info-only")
	}
	return x.update(ctx, names, append(flags, "--stdin")...)
}

// stage puts the present content of the tracked and untracked files in the index. Tracked ones go
// first: when a file has replaced a folder, or the reverse, the old entries are then gone before the new come.
func (x scratchIndex) stage(ctx context.Context, files fileLists) error {
	if err := x.drop(ctx, files.gone); err != nil {
		return err
	}
	if err := x.add(ctx, files.tracked); err != nil {
		return err
	}
	return x.stageUntracked(ctx, files)
}

// stageHidden does the same for files whose edits git was told to ignore.
func (x scratchIndex) stageHidden(ctx context.Context, names []string) error {
	if err := x.update(ctx, names, "--no-assume-unchanged", "--stdin"); err != nil {
		return err
	}
	if err := x.update(ctx, names, "--no-skip-worktree", "--stdin"); err != nil {
		return err
	}
	return x.add(ctx, names)
}

// stageUntracked adds untracked files. Unless their content is to be stored, they pass through
// an index of their own that is kept, by which git knows the ones that it need not read again.
func (x scratchIndex) stageUntracked(ctx context.Context, files fileLists) error {
	names := files.untracked
	if x.storesContent || len(names) == 0 {
		return x.add(ctx, names)
	}
	kept := filepath.Join(x.folders.kept, "untracked-"+x.workspace.conversionKey(ctx, files))
	untracked := x
	untracked.file = filepath.Join(x.folders.temporary, "untracked-now")
	if err := untracked.copyFrom(kept); err != nil {
		return err
	}
	entries, err := untracked.entriesFor(ctx, names)
	if err != nil {
		_ = os.Remove(kept) // If it is damaged, the next call starts afresh.
		return err
	}
	_ = os.Rename(untracked.file, kept) // A failure only costs time.
	return x.update(ctx, entries, "--add", "--replace", "--index-info")
}

// entriesFor makes the index hold only the named files, as they are now, and returns its entries.
func (x scratchIndex) entriesFor(ctx context.Context, names []string) ([]string, error) {
	listing, err := x.git(ctx, nil, "ls-files", "-z")
	if err != nil {
		return nil, err
	}
	wanted := slices.Sorted(slices.Values(names))
	unwanted := slices.DeleteFunc(splitAtNUL(listing), func(name string) bool {
		_, found := slices.BinarySearch(wanted, name)
		return found
	})
	if err := x.drop(ctx, unwanted); err != nil {
		return nil, err
	}
	if err := x.add(ctx, names); err != nil {
		return nil, err
	}
	listing, err = x.git(ctx, nil, "ls-files", "-z", "--stage")
	return splitAtNUL(listing), err
}

// writeTree stores the index as a git tree, and returns the tree's hash.
func (x scratchIndex) writeTree(ctx context.Context) (string, error) {
	args := []string{"write-tree"}
	if !x.storesContent {
		args = append(args, "--missing-ok")
	}
	out, err := x.git(ctx, nil, args...)
	return strings.TrimSpace(out), err
}
