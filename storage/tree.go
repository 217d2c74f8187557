package storage

import (
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"
	"path"
	"strings"
	"sync"
	"time"
)

const (
	// settleTime exceeds the coarsest timestamp step of a common file system.
	// Until a time is this old, a second change could hide behind it.
	settleTime = 2500 * time.Millisecond
	// filesPerScan is how many known files a scan checks for edits in place.
	filesPerScan = 2000
)

var hashSeed = maphash.MakeSeed()

// Tree follows the files in some folders by polling, since file events do not
// cross every mount. Create may be called at any time; scans must take turns.
type Tree struct {
	folder  *Folder
	base    string
	tops    []string
	wanted  func(name string) bool
	maxSize int64

	dirs     map[string]*dirState // the scanner's own
	baseSeen time.Time            // the base's date at the last whole scan, if it had settled
	rotation []string             // files still to check in this round

	mu    sync.Mutex
	files map[string]fileState

	mkdirMu sync.Mutex
	durable map[string]bool
}

type dirState struct {
	modified time.Time
	settled  bool
	subdirs  []string
}

type fileState struct {
	size     int64
	modified int64
	hash     uint64
	settled  bool
	writing  bool
	failed   bool
}

// Change is a file that appeared, changed, went, or cannot be read.
type Change struct {
	Path     string // relative to the tree's base
	Data     []byte
	Modified time.Time
	Removed  bool
	Err      error
}

// NewTree follows the folders tops, and those below them, in base. Hidden
// names and files that wanted refuses are passed over. Calls of wanted may overlap.
func (f *Folder) NewTree(base string, tops []string, wanted func(name string) bool, maxSize int64) *Tree {
	return &Tree{
		folder: f, base: base, tops: tops, wanted: wanted, maxSize: maxSize,
		dirs: map[string]*dirState{}, files: map[string]fileState{}, durable: map[string]bool{},
	}
}

// Create durably writes a new file, which no scan will report as a change.
func (t *Tree) Create(name string, data []byte) error {
	t.mu.Lock()
	_, taken := t.files[name]
	if !taken {
		t.files[name] = fileState{writing: true}
	}
	t.mu.Unlock()
	if taken {
		return &fs.PathError{Op: "create", Path: name, Err: fs.ErrExist}
	}
	err := t.create(name, data, false)
	if errors.Is(err, fs.ErrNotExist) {
		err = t.create(name, data, true) // git removes folders that it empties
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if err != nil {
		delete(t.files, name)
		return err
	}
	t.files[name] = fileState{hash: maphash.Bytes(hashSeed, data)}
	return nil
}

func (t *Tree) create(name string, data []byte, remakeDir bool) error {
	if err := t.ensureDir(path.Dir(name), remakeDir); err != nil {
		return err
	}
	defer t.folder.takeSlot()()
	return t.folder.create(path.Join(t.base, name), data)
}

// ensureDir holds other writers back until the folder itself is durable.
func (t *Tree) ensureDir(dir string, again bool) error {
	t.mkdirMu.Lock()
	defer t.mkdirMu.Unlock()
	if t.durable[dir] && !again {
		return nil
	}
	err := t.folder.MakeDir(path.Join(t.base, dir))
	t.durable[dir] = err == nil
	return err
}

// Scan reports what changed since the last one; the first reports every file.
// Added and removed files show at once. Unless thorough, edits in place are
// looked for in a bounded share of the files, in rotation. An error means that
// a folder could not be listed.
func (t *Tree) Scan(thorough bool, report func(Change)) error {
	var errs []error
	checked := map[string]bool{}
	check := func(seen sighting) {
		if !checked[seen.name] {
			checked[seen.name] = true
			t.checkFile(seen, report)
		}
	}
	// While the base is unchanged, a top folder that was missing still is.
	base, err := t.folder.disk.Lstat(t.base)
	unchanged := err == nil && !thorough && base.ModTime().Equal(t.baseSeen)
	isSettled := err == nil && settled(base)
	for _, dir := range t.tops {
		if !unchanged || t.dirs[dir] != nil {
			errs = append(errs, t.scanDir(dir, check))
		}
	}
	if t.baseSeen = (time.Time{}); isSettled && errors.Join(errs...) == nil {
		t.baseSeen = base.ModTime()
	}
	if thorough || len(t.rotation) == 0 {
		t.rotation = t.known(func(string) bool { return true })
	}
	share := len(t.rotation)
	if !thorough {
		share = min(share, filesPerScan)
	}
	for _, name := range t.rotation[:share] {
		check(sighting{name: name})
	}
	t.rotation = t.rotation[share:]
	return errors.Join(errs...)
}

func (t *Tree) known(keep func(name string) bool) []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	var names []string
	for name := range t.files {
		if keep(name) {
			names = append(names, name)
		}
	}
	return names
}

func (t *Tree) scanDir(dir string, check func(sighting)) error {
	info, err := t.folder.disk.Lstat(path.Join(t.base, dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	state := t.dirs[dir]
	if err != nil || !info.IsDir() {
		if state != nil {
			delete(t.dirs, dir)
			for _, name := range t.known(func(name string) bool { return strings.HasPrefix(name, dir+"/") }) {
				check(sighting{name: name})
			}
		}
		return nil
	}
	if state == nil || !state.settled || !state.modified.Equal(info.ModTime()) {
		state = &dirState{modified: info.ModTime(), settled: settled(info)}
		if err := t.listDir(dir, state, check); err != nil {
			return err
		}
		t.dirs[dir] = state
	}
	for _, subdir := range state.subdirs {
		err = errors.Join(err, t.scanDir(subdir, check))
	}
	return err
}

// listDir checks the files that have come to dir or gone from it, and fills in its state.
func (t *Tree) listDir(dir string, state *dirState, check func(sighting)) error {
	names, err := t.folder.disk.List(path.Join(t.base, dir))
	if err != nil {
		return err
	}
	prefix := dir + "/"
	before := t.known(func(name string) bool { return strings.HasPrefix(name, prefix) })
	if err := t.checkNew(dir, names, state, check); err != nil || len(before) == 0 {
		return err
	}
	present := make(map[string]bool, len(names))
	for _, base := range names {
		present[base] = true
	}
	for _, name := range before {
		if child, _, _ := strings.Cut(name[len(prefix):], "/"); !present[child] {
			check(sighting{name: name})
		}
	}
	return nil
}

// checkNew checks those of a folder's names that are no known file.
func (t *Tree) checkNew(dir string, names []string, state *dirState, check func(sighting)) error {
	var unknown []string
	for _, base := range names {
		name := dir + "/" + base
		if _, known := t.state(name); !known && !strings.HasPrefix(base, ".") {
			unknown = append(unknown, name)
		}
	}
	for seen := range t.lookAtAll(dir, unknown) {
		switch {
		case errors.Is(seen.err, fs.ErrNotExist):
			state.settled = false // the whole folder may have moved, and may come back with its old date
		case seen.err != nil:
			return seen.err
		case seen.info.IsDir():
			state.subdirs = append(state.subdirs, seen.name)
		case t.wanted(path.Base(seen.name)):
			check(seen)
		}
	}
	return nil
}

func (t *Tree) state(name string) (fileState, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	state, known := t.files[name]
	return state, known
}

// checkFile reports the file if it differs from what was last seen. Of a known one, it needs only the name.
func (t *Tree) checkFile(seen sighting, report func(Change)) {
	name := seen.name
	before, known := t.state(name)
	if before.writing || (!known && seen.info == nil) {
		return
	}
	if known {
		info, err := t.statKnown(name)
		seen = sightingOf(name, info, err)
	}
	var after fileState
	change, err := Change{Path: name, Data: seen.data}, seen.err
	if err == nil {
		after = fileState{size: seen.info.Size(), modified: seen.info.ModTime().UnixNano(), settled: seen.settled}
		if before.settled && before.size == after.size && before.modified == after.modified {
			return
		}
		if change.Modified = seen.info.ModTime(); change.Data == nil {
			change.Data, err = t.readFile(name, seen.info)
		}
		after.hash = maphash.Bytes(hashSeed, change.Data)
	}
	if known && IsTransient(err) {
		return // the file stays as it was last seen, and is checked again
	}
	change.Removed = errors.Is(err, fs.ErrNotExist)
	if err != nil && !change.Removed {
		change.Err, after = err, fileState{failed: true}
	}
	t.mu.Lock()
	if change.Removed {
		delete(t.files, name)
	} else {
		t.files[name] = after
	}
	t.mu.Unlock()
	if !known || change.Removed || before.failed != after.failed || before.hash != after.hash {
		report(change)
	}
}

// statKnown takes a file for gone once its folder is no longer a real folder.
func (t *Tree) statKnown(name string) (fs.FileInfo, error) {
	if t.dirs[path.Dir(name)] != nil {
		return t.folder.disk.Lstat(path.Join(t.base, name))
	}
	info, err := t.folder.Stat(path.Join(t.base, name))
	if errors.Is(err, errLink) {
		err = fs.ErrNotExist
	}
	return info, err
}

func (t *Tree) readFile(name string, info fs.FileInfo) ([]byte, error) {
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		return nil, errLink
	case !info.Mode().IsRegular():
		return nil, errNotFile
	case info.Size() > t.maxSize:
		return nil, fmt.Errorf("is larger than %d bytes", t.maxSize)
	}
	return t.folder.disk.ReadFile(path.Join(t.base, name))
}

func settled(info fs.FileInfo) bool { return time.Since(info.ModTime()).Abs() > settleTime }

// Sync makes the files that are in the top folders durable under their names,
// whoever put them there.
func (t *Tree) Sync() error {
	defer t.folder.takeSlot()()
	for _, dir := range append([]string{"."}, t.tops...) {
		if err := t.folder.disk.SyncDir(path.Join(t.base, dir)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
