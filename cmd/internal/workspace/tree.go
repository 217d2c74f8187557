package workspace

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"whiteboard/cmd/internal/parallel"
	"whiteboard/sections"
)

// Tree is a repository's files as an import sees them: the worktree's, or those of one commit. It follows no link.
type Tree struct {
	checkout *Checkout
	// commit is empty for the worktree.
	commit string
	// entries holds a commit's files and folders.
	entries map[string]treeEntry
}

type treeEntry struct {
	mode, object string
	size         int
}

// The modes that git gives to what is no plain file.
const (
	folderMode    = "040000"
	linkMode      = "120000"
	submoduleMode = "160000"
)

// Tree returns the files of a commit or, with none, of the worktree.
func (w *Workspace) Tree(ctx context.Context, commit string) (*Tree, error) {
	tree := &Tree{checkout: w.Checkout()}
	if commit == "" {
		return tree, nil
	}
	hash, err := w.git(ctx, "rev-parse", "--verify", "--end-of-options", commit+"^{commit}")
	if err != nil {
		return nil, err
	}
	tree.commit = strings.TrimSpace(hash)
	listing, err := w.git(ctx, "ls-tree", "-r", "-t", "-l", "-z", tree.commit)
	if err != nil {
		return nil, err
	}
	tree.entries = map[string]treeEntry{".": {mode: folderMode}}
	for _, line := range splitAtNUL(listing) {
		about, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(about)    // The mode, the type, the hash and the size.
		size, _ := strconv.Atoi(fields[3]) // A folder has none.
		tree.entries[name] = treeEntry{fields[0], fields[2], size}
	}
	return tree, nil
}

// RecordFolders returns the folders that the tree's settings name. It has none if it has no settings.
func (t *Tree) RecordFolders(ctx context.Context) ([]string, error) {
	settings, err := t.settings(ctx)
	if len(settings.Record) > 0 { // a check that is refused does not concern the record
		return settings.Record, nil
	}
	return nil, cmp.Or(err, settings.RecordErr)
}

func (t *Tree) settings(ctx context.Context) (Settings, error) {
	if t.commit == "" {
		return t.checkout.w.Settings()
	}
	if !t.Has(SettingsFile) {
		return parseSettings(nil)
	}
	text, err := t.checkout.w.git(ctx, "cat-file", "blob", t.entries[SettingsFile].object)
	if err != nil {
		return Settings{}, err
	}
	return parseSettings([]byte(text))
}

// Names returns the repository's names. A folder that has none goes by its own.
func (t *Tree) Names(ctx context.Context) []string {
	if names := t.checkout.names.all(ctx); len(names) > 0 {
		return names
	}
	return []string{filepath.Base(t.checkout.w.Root)}
}

// Has reports whether the tree has a file or a folder.
func (t *Tree) Has(name string) bool {
	if t.commit == "" {
		return filepath.IsLocal(name) && t.checkout.w.exists(name)
	}
	return t.entries[name].mode != ""
}

// Lacks reports whether a file is really gone, and not only left out of this checkout.
func (t *Tree) Lacks(ctx context.Context, name string) bool {
	if t.commit == "" {
		return !t.Has(name) && t.checkout.entryAt(ctx, name).obstacle == ""
	}
	isSubmodule := func(above string) bool { return t.entries[above].mode == submoduleMode }
	return !t.Has(name) && !slices.ContainsFunc(sections.PathAndFolders(name), isSubmodule)
}

// File is one file of a tree. Err says why it was not read.
type File struct {
	Path string
	Data []byte
	Err  error
}

var errIsLink = errors.New("is a link, and no link is followed")

// List returns the files under a path, which may be one file, in order and not yet read. It leaves out what git ignores.
func (t *Tree) List(ctx context.Context, root string) ([]File, error) {
	root = path.Clean(strings.ReplaceAll(root, `\`, "/"))
	if !filepath.IsLocal(root) {
		return nil, errors.New(isOutside)
	}
	if !t.Has(root) {
		return nil, fs.ErrNotExist
	}
	if t.commit != "" {
		return t.listCommit(root), nil
	}
	at := t.checkout.entryAt(ctx, root)
	if at.obstacle != "" {
		return nil, errors.New(at.obstacle)
	}
	if at.path != root {
		return nil, errors.New("a link leads there, and no link is followed")
	}
	return t.listWorktree(ctx, root)
}

func (t *Tree) listCommit(root string) []File {
	var files []File
	for name, entry := range t.entries {
		switch {
		case !IsWithin(name, root) || entry.mode == folderMode || entry.mode == submoduleMode:
		case entry.mode == linkMode:
			files = append(files, File{Path: name, Err: errIsLink})
		default:
			files = append(files, File{Path: name})
		}
	}
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return files
}

func (t *Tree) listWorktree(ctx context.Context, root string) ([]File, error) {
	var files []File
	listed := t.checkout.listed(ctx)
	top := t.checkout.w.Root
	err := filepath.WalkDir(filepath.Join(top, root), func(full string, entry fs.DirEntry, err error) error {
		relative, _ := filepath.Rel(top, full) // The walk starts under the top.
		name := filepath.ToSlash(relative)
		switch {
		case err != nil:
			files = append(files, File{Path: name, Err: errors.New("cannot be listed")})
		case !listed.files[name] && name != root && t.checkout.entryAt(ctx, name).obstacle != "":
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.Type() == fs.ModeSymlink:
			files = append(files, File{Path: name, Err: errIsLink})
		case !entry.IsDir():
			files = append(files, File{Path: name})
		}
		return ctx.Err()
	})
	return files, err
}

// Read fills in the data of some listed files, or why they have none. It refuses a file of more than so many bytes.
func (t *Tree) Read(ctx context.Context, files []File, mostBytes int) error {
	errTooLarge := fmt.Errorf("is larger than %d KiB", mostBytes>>10)
	if t.commit == "" {
		parallel.For(len(files), func(i int) {
			if file := &files[i]; file.Err == nil {
				file.Data, file.Err = readPlainFile(filepath.Join(t.checkout.w.Root, file.Path), mostBytes, errTooLarge)
			}
		})
		return nil
	}
	var wanted []*File
	var objects strings.Builder
	for i := range files {
		file := &files[i]
		switch {
		case file.Err != nil:
		case t.entries[file.Path].size > mostBytes:
			file.Err = errTooLarge
		default:
			wanted = append(wanted, file)
			objects.WriteString(t.entries[file.Path].object + "\n")
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	out, err := t.checkout.w.gitWith(ctx, gitInput{stdin: objects.String()}, "cat-file", "--batch")
	if err != nil {
		return err
	}
	// Each object comes after a line about it, and before a line end.
	batch := bufio.NewReader(strings.NewReader(out))
	for _, file := range wanted {
		_, headErr := batch.ReadString('\n')
		file.Data = make([]byte, t.entries[file.Path].size)
		_, dataErr := io.ReadFull(batch, file.Data)
		_, endErr := batch.ReadByte()
		if err := errors.Join(headErr, dataErr, endErr); err != nil {
			return fmt.Errorf("git did not give %s: %w", file.Path, err)
		}
	}
	return nil
}

func readPlainFile(name string, mostBytes int, errTooLarge error) ([]byte, error) {
	info, err := os.Lstat(name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("is no plain file")
	case info.Size() > int64(mostBytes):
		return nil, errTooLarge
	}
	return os.ReadFile(name)
}
