package storage

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const (
	lockName = ".lock"
	// maxOpenFiles keeps a burst of writers within a small descriptor limit.
	maxOpenFiles = 48
)

var (
	// ErrLocked means that another process owns the data folder.
	ErrLocked = errors.New("another whiteboard server is using it")
	// ErrChanged means that a file was edited while it was being rewritten.
	ErrChanged = errors.New("the file was edited meanwhile")
	// ErrNotUndone comes with a failure that could not be taken back, so the change may stand.
	ErrNotUndone = errors.New("the change could not be undone")
	// ErrMoved means that the data folder is no longer at the path by which it was opened.
	ErrMoved = errors.New("the data folder was moved or replaced")

	errLink    = errors.New("is a symbolic link, which is never followed")
	errNotFile = errors.New("is not a regular file")
)

// Folder is an open data folder. It is safe for concurrent use, but two
// writers of one name must take turns.
type Folder struct {
	disk  Disk
	root  *os.Root
	path  string        // absolute
	info  fs.FileInfo   // of the folder that was at path when it was opened
	lock  *folderLock   // nil when only inspecting
	slots chan struct{} // one for each operation that may have a file open
	syncs *dirSyncs
}

// Open creates the folder if need be, takes its lock and removes what an
// interrupted operation left at its top. wrap may be nil.
func Open(dir string, wrap func(Disk) Disk) (*Folder, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	folder, err := Inspect(dir)
	if err != nil {
		return nil, err
	}
	folder.lock = &folderLock{path: filepath.Join(folder.path, lockName)}
	if err := folder.takeOwnership(); err != nil {
		return nil, errors.Join(err, folder.Close())
	}
	if wrap != nil {
		folder.disk = wrap(folder.disk)
	}
	folder.RemoveLeftovers(".")
	return folder, nil
}

// Inspect opens a folder for reading without its lock, so it works beside a
// running server.
func Inspect(dir string) (*Folder, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	info, err := root.Stat(".")
	if err != nil {
		return nil, errors.Join(err, root.Close())
	}
	return &Folder{
		disk:  rootDisk{root},
		root:  root,
		path:  absolute,
		info:  info,
		slots: make(chan struct{}, maxOpenFiles),
		syncs: &dirSyncs{latest: map[string]*dirSync{}},
	}, nil
}

func (f *Folder) takeOwnership() error {
	if err := f.lock.take(); err != nil {
		return err
	}
	return f.checkWritable()
}

// checkWritable lets a full disk pass: the server must start in order to free space.
func (f *Folder) checkWritable() error {
	probe := tempName(".")
	file, err := f.disk.Create(probe)
	if IsFull(err) {
		return nil
	}
	if err != nil {
		return err
	}
	return errors.Join(file.Close(), f.disk.Remove(probe))
}

// Close releases the folder and its lock.
func (f *Folder) Close() error {
	err := f.root.Close()
	if f.lock != nil {
		err = errors.Join(err, f.lock.release())
	}
	return err
}

// HasMoved reports whether the folder's path now leads to another folder or to none, or another server has its lock.
// While it does, changes fail with ErrMoved, since the next server would not find them.
func (f *Folder) HasMoved() bool {
	present, err := os.Stat(f.path)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	return !os.SameFile(f.info, present) || (f.lock != nil && f.lock.isLost.Load())
}

// KeepLock takes the lock again if its file was removed or replaced, as restoring a backup in place does.
// If another server was quicker, the folder counts as moved until that one has gone.
func (f *Folder) KeepLock() {
	present, err := os.Stat(f.path)
	if f.lock != nil && err == nil && os.SameFile(f.info, present) {
		f.lock.isLost.Store(errors.Is(f.lock.take(), ErrLocked))
	}
}

func (f *Folder) takeSlot() (release func()) {
	f.slots <- struct{}{}
	return func() { <-f.slots }
}

// Stat describes a file or folder, and fails if any part of its name is a
// symbolic link. os.Root alone would follow a link from one room to another.
func (f *Folder) Stat(name string) (fs.FileInfo, error) {
	if parent := path.Dir(name); parent != "." {
		if _, err := f.Stat(parent); err != nil {
			return nil, err
		}
	}
	info, err := f.disk.Lstat(name)
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return nil, &fs.PathError{Op: "open", Path: name, Err: errLink}
	}
	return info, err
}

// Read returns the content of a regular file.
func (f *Folder) Read(name string) ([]byte, error) {
	defer f.takeSlot()()
	return f.read(name)
}

func (f *Folder) read(name string) ([]byte, error) {
	info, err := f.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "read", Path: name, Err: errNotFile}
	}
	return f.disk.ReadFile(name)
}

// List returns the sorted names in a folder.
func (f *Folder) List(dir string) ([]string, error) {
	defer f.takeSlot()()
	info, err := f.Stat(dir)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", dir)
	}
	names, err := f.disk.List(dir)
	slices.Sort(names)
	return names, err
}

// Holds reports whether anything below dir is called base.
func (f *Folder) Holds(dir, base string) (bool, error) {
	names, err := f.List(dir)
	if err != nil {
		return false, err
	}
	if slices.Contains(names, base) {
		return true, nil
	}
	for _, name := range names {
		child := path.Join(dir, name)
		info, err := f.disk.Lstat(child)
		if errors.Is(err, fs.ErrNotExist) || (err == nil && !info.IsDir()) {
			continue
		}
		if err != nil {
			return false, err
		}
		if found, err := f.Holds(child, base); found || err != nil {
			return found, err
		}
	}
	return false, nil
}

// RemoveLeftovers deletes the temporary files and folders that a crash left in
// dir. Nothing may be writing there. What cannot go now goes next time.
func (f *Folder) RemoveLeftovers(dir string) {
	names, _ := f.List(dir)
	for _, name := range names {
		if strings.HasPrefix(name, TempPrefix) {
			_ = f.removeAll(path.Join(dir, name))
		}
	}
}

func (f *Folder) removeAll(name string) error {
	info, err := f.disk.Lstat(name)
	if err != nil {
		return err
	}
	if info.IsDir() {
		children, err := f.disk.List(name)
		if err != nil {
			return err
		}
		for _, child := range children {
			if err := f.removeAll(path.Join(name, child)); err != nil {
				return err
			}
		}
	}
	return f.disk.Remove(name)
}
