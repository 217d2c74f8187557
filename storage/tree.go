package storage

import (
	"errors"
	"io/fs"
	"path"
	"strings"
	"sync"
	"time"
)

// Tree follows the files in some folders by polling, since file events do not
// cross every mount. Create may be called at any time; scans must take turns.
type Tree struct {
	folder  *Folder
	base    string
	tops    []string
	wanted  func(name string) bool
	maxSize int64

	// Only scans use these.
	dirs         map[string]*dirState
	baseModified time.Time  // the base's date at the last scan, if it had settled and the scan succeeded
	rotation     []string   // the files still to check for edits in this round
	largeFile    sync.Mutex // held to read and report a file of over largeFileBytes

	filesMu sync.Mutex
	files   map[string]fileState

	mkdirMu     sync.Mutex
	durableDirs map[string]bool
}

// fileState is what the tree last knew of a file.
type fileState struct {
	size       int64
	modified   int64 // in nanoseconds since 1970
	hash       uint64
	settled    bool // any later edit has another date
	writing    bool // Create is at work on it
	unreadable bool
}

// NewTree follows the folders tops, and those below them, in base. Hidden
// names and files that wanted refuses are passed over. Calls of wanted may overlap.
func (f *Folder) NewTree(base string, tops []string, wanted func(name string) bool, maxSize int64) *Tree {
	return &Tree{
		folder: f, base: base, tops: tops, wanted: wanted, maxSize: maxSize,
		dirs: map[string]*dirState{}, files: map[string]fileState{}, durableDirs: map[string]bool{},
	}
}

// Create durably writes a new file, which no scan will report as a change.
func (t *Tree) Create(name string, data []byte) error {
	if t.folder.HasMoved() {
		return ErrMoved
	}
	if !t.reserve(name) {
		return &fs.PathError{Op: "create", Path: name, Err: fs.ErrExist}
	}
	err := t.create(name, data)
	if errors.Is(err, fs.ErrNotExist) { // git removes the folders that it empties
		t.forgetDir(path.Dir(name))
		err = t.create(name, data)
	}
	if err != nil {
		t.forgetFile(name)
		return err
	}
	t.setFile(name, fileState{hash: hashOf(data)})
	return nil
}

func (t *Tree) create(name string, data []byte) error {
	if err := t.ensureDir(path.Dir(name)); err != nil {
		return err
	}
	defer t.folder.takeSlot()()
	return t.folder.create(t.fullName(name), data)
}

// Rewrite is Folder.Rewrite for a file of the tree. The next scan compares the file with
// the new content, so it reports a return to the old. It must take turns with scans.
func (t *Tree) Rewrite(name string, edit func(old []byte) ([]byte, error)) error {
	var written []byte
	err := t.folder.Rewrite(t.fullName(name), func(old []byte) (_ []byte, err error) {
		written, err = edit(old)
		return written, err
	})
	if err == nil {
		t.setFile(name, fileState{hash: hashOf(written)})
	}
	return err
}

// ensureDir holds other writers back until the folder itself is durable.
func (t *Tree) ensureDir(dir string) error {
	t.mkdirMu.Lock()
	defer t.mkdirMu.Unlock()
	if t.durableDirs[dir] {
		return nil
	}
	err := t.folder.MakeDir(t.fullName(dir))
	t.durableDirs[dir] = err == nil
	return err
}

func (t *Tree) forgetDir(dir string) {
	t.mkdirMu.Lock()
	defer t.mkdirMu.Unlock()
	delete(t.durableDirs, dir)
}

// Sync makes the files that are in the top folders durable under their names,
// whoever put them there.
func (t *Tree) Sync() error {
	defer t.folder.takeSlot()()
	for _, dir := range append([]string{"."}, t.tops...) {
		err := t.folder.disk.SyncDir(t.fullName(dir))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// fullName turns a name within the tree into one within the data folder.
func (t *Tree) fullName(name string) string { return path.Join(t.base, name) }

// reserve marks a name as being written, and reports whether it was free.
func (t *Tree) reserve(name string) bool {
	t.filesMu.Lock()
	defer t.filesMu.Unlock()
	if _, taken := t.files[name]; taken {
		return false
	}
	t.files[name] = fileState{writing: true}
	return true
}

func (t *Tree) file(name string) (state fileState, known bool) {
	t.filesMu.Lock()
	defer t.filesMu.Unlock()
	state, known = t.files[name]
	return state, known
}

func (t *Tree) setFile(name string, state fileState) {
	t.filesMu.Lock()
	defer t.filesMu.Unlock()
	t.files[name] = state
}

func (t *Tree) forgetFile(name string) {
	t.filesMu.Lock()
	defer t.filesMu.Unlock()
	delete(t.files, name)
}

// knownFiles returns the names that start with prefix, in no order.
func (t *Tree) knownFiles(prefix string) []string {
	t.filesMu.Lock()
	defer t.filesMu.Unlock()
	var names []string
	for name := range t.files {
		if strings.HasPrefix(name, prefix) {
			names = append(names, name)
		}
	}
	return names
}
