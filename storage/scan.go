package storage

import (
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"
	"path"
	"strings"
	"time"
)

const (
	// settleTime exceeds the coarsest timestamp step of a common file system.
	// Until a time is this old, a second change could hide behind it.
	settleTime = 2500 * time.Millisecond
	// filesPerScan is how many known files a scan checks for edits in place.
	filesPerScan = 2000
	// maxDepth is how many levels of folders are followed below a top folder. Every scan visits each.
	maxDepth = 16
	// largeFileBytes is the size above which files are read one at a time. Parsing one can take a hundred times its size.
	largeFileBytes = 128 << 10
)

var errTooDeep = fmt.Errorf("is nested more than %d folders deep, so nothing in it is read; move its files up", maxDepth)

// isTooDeep reports whether a name is that of a folder which is not followed.
// The tree keeps such a folder as a file that cannot be read.
func isTooDeep(name string, info fs.FileInfo) bool {
	return info.IsDir() && strings.Count(name, "/") > maxDepth
}

var hashSeed = maphash.MakeSeed()

func hashOf(data []byte) uint64 { return maphash.Bytes(hashSeed, data) }

func hasSettled(info fs.FileInfo) bool { return time.Since(info.ModTime()).Abs() > settleTime }

// Change is a file that appeared, changed, went, or cannot be read.
type Change struct {
	Path     string // relative to the tree's base
	Data     []byte
	Modified time.Time
	Removed  bool
	Err      error
}

// dirState is what the tree knew of a folder when it last listed it.
type dirState struct {
	modified time.Time
	settled  bool // while the date stays the same, so do the names
	subdirs  []string
}

// Scan reports what changed since the last one; the first reports every file.
// Added and removed files show at once. Unless thorough, edits in place are
// looked for in a bounded share of the files, in rotation. An error means that
// a folder could not be listed.
func (t *Tree) Scan(thorough bool, report func(Change)) error {
	return scan{Tree: t, workers: 1, report: report}.run(thorough)
}

// scan is one pass over a tree. With several workers, calls of report overlap.
type scan struct {
	*Tree
	workers int
	report  func(Change)
}

func (s scan) run(thorough bool) error {
	due := s.takeDueFiles(thorough) // first, so that no new file is read twice
	err := s.checkTops(thorough)
	for _, name := range due {
		s.checkKnownFile(name)
	}
	return err
}

// takeDueFiles returns the known files whose turn it is to be checked for edits.
func (t *Tree) takeDueFiles(thorough bool) []string {
	if thorough {
		t.rotation = nil
		return t.knownFiles("")
	}
	if len(t.rotation) == 0 {
		t.rotation = t.knownFiles("")
	}
	due := t.rotation[:min(len(t.rotation), filesPerScan)]
	t.rotation = t.rotation[len(due):]
	return due
}

func (s scan) checkTops(thorough bool) error {
	base, baseErr := s.folder.disk.Lstat(s.base)
	baseSettled := baseErr == nil && hasSettled(base)
	// While the base is unchanged, a top folder that was missing still is.
	skipMissing := baseErr == nil && !thorough && base.ModTime().Equal(s.baseModified)
	var err error
	for _, dir := range s.tops {
		if skipMissing && s.dirs[dir] == nil {
			continue
		}
		err = errors.Join(err, s.checkDir(dir))
	}
	s.baseModified = time.Time{}
	if baseSettled && err == nil {
		s.baseModified = base.ModTime()
	}
	return err
}

// checkDir looks for files that have come to dir and the folders below it, or gone from them.
func (s scan) checkDir(dir string) error {
	info, err := s.folder.disk.Lstat(s.fullName(dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err != nil || !info.IsDir() {
		s.dropDir(dir)
		return nil
	}
	state := s.dirs[dir]
	if state == nil || !state.settled || !state.modified.Equal(info.ModTime()) {
		state = &dirState{modified: info.ModTime(), settled: hasSettled(info)}
		if err := s.listDir(dir, state); err != nil {
			return err
		}
		s.dirs[dir] = state
	}
	for _, subdir := range state.subdirs {
		err = errors.Join(err, s.checkDir(subdir))
	}
	return err
}

// dropDir reports the files of a folder that is gone.
func (s scan) dropDir(dir string) {
	if s.dirs[dir] == nil {
		return
	}
	delete(s.dirs, dir)
	for _, name := range s.knownFiles(dir + "/") {
		s.checkKnownFile(name)
	}
}

// listDir checks the files that have come to dir or gone from it, and fills in its state.
func (s scan) listDir(dir string, state *dirState) error {
	children, err := s.folder.disk.List(s.fullName(dir))
	if err != nil {
		return err
	}
	prefix := dir + "/"
	knownBefore := s.knownFiles(prefix)
	present := make(map[string]bool, len(children))
	var unknown []string
	for _, child := range children {
		present[child] = true
		name := prefix + child
		if _, known := s.file(name); !known && !strings.HasPrefix(child, ".") {
			unknown = append(unknown, name)
		}
	}
	if err := s.checkUnknownNames(dir, unknown, state); err != nil {
		return err
	}
	for _, name := range knownBefore {
		child, _, _ := strings.Cut(strings.TrimPrefix(name, prefix), "/")
		if !present[child] {
			s.checkKnownFile(name)
		}
	}
	return nil
}

// checkUnknownNames reports the wanted files among names, and adds the folders to their parent's state.
func (s scan) checkUnknownNames(dir string, names []string, parent *dirState) error {
	if len(names) == 0 {
		return nil
	}
	inside, err := s.folder.disk.Enter(s.fullName(dir))
	if errors.Is(err, fs.ErrNotExist) {
		parent.settled = false // the folder has moved, and may come back with its old date
		return nil
	}
	if err != nil {
		return err
	}
	defer func() { _ = inside.Close() }() // nothing was written
	isDir := make([]bool, len(names))
	errs := make([]error, len(names))
	inParallel(s.workers, len(names), func(i int) {
		isDir[i], errs[i] = s.checkUnknownName(inside, names[i])
	})
	for i, name := range names {
		switch {
		case errors.Is(errs[i], fs.ErrNotExist):
			parent.settled = false // the file went after it was listed
		case errs[i] != nil:
			return errs[i]
		case isDir[i]:
			parent.subdirs = append(parent.subdirs, name)
		}
	}
	return nil
}

func (s scan) checkUnknownName(inside Reader, name string) (isDir bool, err error) {
	info, err := inside.Lstat(path.Base(name))
	if err != nil {
		return false, err
	}
	switch {
	case isTooDeep(name, info): // readFile reports it
	case info.IsDir():
		return true, nil
	case !s.wanted(path.Base(name)):
		return false, nil
	}
	if info.Size() > largeFileBytes {
		s.largeFile.Lock()
		defer s.largeFile.Unlock()
	}
	change, state := s.readFile(name, info, func() ([]byte, error) { return inside.ReadFile(path.Base(name)) })
	if errors.Is(change.Err, fs.ErrNotExist) {
		return false, change.Err
	}
	s.setFile(name, state)
	s.report(change)
	return false, nil
}

// checkKnownFile reports a file if it differs from what the tree knew.
func (s scan) checkKnownFile(name string) {
	before, known := s.file(name)
	if !known || before.writing {
		return
	}
	change := Change{Path: name}
	after := fileState{unreadable: true}
	info, err := s.statKnownFile(name)
	switch {
	case err != nil:
		change.Err = err
	case before.settled && before.size == info.Size() && before.modified == info.ModTime().UnixNano():
		return
	default:
		change, after = s.readFile(name, info, func() ([]byte, error) { return s.folder.disk.ReadFile(s.fullName(name)) })
	}
	switch {
	case IsTransient(change.Err): // the file stays as it was, and is checked again
	case errors.Is(change.Err, fs.ErrNotExist):
		s.forgetFile(name)
		s.report(Change{Path: name, Removed: true})
	default:
		s.setFile(name, after)
		if before.unreadable != after.unreadable || before.hash != after.hash {
			s.report(change)
		}
	}
}

// statKnownFile takes a file for gone once its folder is no longer a real folder.
func (t *Tree) statKnownFile(name string) (fs.FileInfo, error) {
	if t.dirs[path.Dir(name)] != nil {
		return t.folder.disk.Lstat(t.fullName(name))
	}
	info, err := t.folder.Stat(t.fullName(name))
	if errors.Is(err, errLink) {
		return nil, fs.ErrNotExist
	}
	return info, err
}

// readFile returns a file's content, or why it cannot be read, and the state to remember.
func (t *Tree) readFile(name string, info fs.FileInfo, read func() ([]byte, error)) (Change, fileState) {
	settled := hasSettled(info) // as of before the read, so that an edit made after it has another date
	change := Change{Path: name, Modified: info.ModTime()}
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		change.Err = errLink
	case isTooDeep(name, info):
		change.Err = errTooDeep
	case !info.Mode().IsRegular():
		change.Err = errNotFile
	case info.Size() > t.maxSize:
		change.Err = fmt.Errorf("is larger than %d bytes", t.maxSize)
	default:
		change.Data, change.Err = read()
	}
	if change.Err != nil {
		return change, fileState{unreadable: true}
	}
	return change, fileState{size: info.Size(), modified: info.ModTime().UnixNano(), hash: hashOf(change.Data), settled: settled}
}
