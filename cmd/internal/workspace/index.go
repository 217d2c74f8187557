package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// scratchIndex is a copy of git's index. Files are staged in it, so that the user's index stays as it is.
type scratchIndex struct {
	workspace *Workspace
	file      string
	folders   scratch
	// storesContent sends trees and the files' content to the repository. Otherwise trees go to folders, and content nowhere.
	storesContent bool
	// objects, if set, is the folder that takes what storesContent would send to the repository.
	objects string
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
	files, err := index.start(ctx)
	if err != nil {
		folders.remove()
	}
	return index, files, err
}

// start makes the index a copy of its worktree's, and lists the files.
func (x scratchIndex) start(ctx context.Context) (fileLists, error) {
	if err := x.copyFrom(filepath.Join(x.workspace.gitDir, "index")); err != nil {
		return fileLists{}, err
	}
	listing, err := x.git(ctx, nil, "ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard")
	return x.workspace.classify(listing), err
}

// copyFrom starts the index as a copy of another, or empty if there is none.
func (x scratchIndex) copyFrom(original string) error {
	data, written, err := readIndex(original)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return x.write(data, written)
}

// readIndex returns an index file and its time, by which git decides which of the entries it can trust.
func readIndex(file string) (data []byte, written time.Time, err error) {
	info, err := os.Stat(file)
	if err != nil {
		return nil, time.Time{}, err
	}
	data, err = os.ReadFile(file)
	return data, info.ModTime(), err
}

// write gives the index what readIndex has returned.
func (x scratchIndex) write(data []byte, written time.Time) error {
	if err := os.WriteFile(x.file, data, 0o600); err != nil {
		return err
	}
	return os.Chtimes(x.file, written, written)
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
	} else if x.objects != "" {
		input.env = append(input.env, x.workspace.objectsIn(x.objects)...)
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

// put adds entries as `git ls-files --stage` prints them. It reads no file.
func (x scratchIndex) put(ctx context.Context, entries []string) error {
	return x.update(ctx, entries, "--add", "--replace", "--index-info")
}

// entries returns the index's entries by their paths. A file with a conflict has several.
func (x scratchIndex) entries(ctx context.Context) (map[string][]string, error) {
	listing, err := x.git(ctx, nil, "ls-files", "-z", "--stage")
	entries := map[string][]string{}
	for _, entry := range splitAtNUL(listing) {
		_, name, _ := strings.Cut(entry, "\t")
		entries[name] = append(entries[name], entry)
	}
	return entries, err
}

// stage puts the present content of the tracked and untracked files in the index. Tracked ones go
// first: when a file has replaced a folder, or the reverse, the old entries are then gone before the new come.
func (x scratchIndex) stage(ctx context.Context, files fileLists) error {
	if err := x.drop(ctx, files.gone); err != nil {
		return err
	}
	return x.add(ctx, slices.Concat(files.tracked, files.untracked))
}

// unhide makes git see the edits of files that it was told to ignore.
func (x scratchIndex) unhide(ctx context.Context, names []string) error {
	if err := x.update(ctx, names, "--no-assume-unchanged", "--stdin"); err != nil {
		return err
	}
	return x.update(ctx, names, "--no-skip-worktree", "--stdin")
}

// writeTreeWith puts entries in the index, and then does what writeTree does.
func (x scratchIndex) writeTreeWith(ctx context.Context, entries []string) (string, error) {
	if err := x.put(ctx, entries); err != nil {
		return "", err
	}
	return x.writeTree(ctx)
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
