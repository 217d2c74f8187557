package storage

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io/fs"
	"path"
	"slices"
)

// TempPrefix starts the name of everything that is not yet, or no longer, part
// of the data. Such files are never read and may always be deleted.
const TempPrefix = ".wbtmp-"

func tempName(dir string) string { return path.Join(dir, TempPrefix+rand.Text()[:12]) }

// IsFull reports whether err means that the disk or the user's quota is full.
func IsFull(err error) bool { return isAnyOf(err, fullErrors) }

// IsTransient reports whether err says nothing about the file, so that the same
// operation may work a moment later.
func IsTransient(err error) bool { return isAnyOf(err, transientErrors) || IsFull(err) }

func isAnyOf(err error, targets []error) bool {
	return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
}

// Write makes name hold data. Once it returns nil, the data survives a power
// loss; when it fails, name is as it was. The folder must exist.
func (f *Folder) Write(name string, data []byte) error {
	if f.HasMoved() {
		return ErrMoved
	}
	defer f.takeSlot()()
	previous, err := f.read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return f.create(name, data)
	}
	if err != nil {
		return err
	}
	temp, err := f.stage(path.Dir(name), data)
	if err != nil {
		return err
	}
	return f.publish(temp, name, func() error { return f.restore(name, previous) })
}

// Rewrite replaces a file's content with edit's result, and fails with
// ErrChanged if someone else saved the file in between.
func (f *Folder) Rewrite(name string, edit func(old []byte) ([]byte, error)) error {
	if f.HasMoved() {
		return ErrMoved
	}
	defer f.takeSlot()()
	previous, err := f.read(name)
	if err != nil {
		return err
	}
	data, err := edit(previous)
	if err != nil || bytes.Equal(data, previous) {
		return err
	}
	temp, err := f.stage(path.Dir(name), data)
	if err != nil {
		return err
	}
	// The file is compared after the slow sync, so that only the rename is left.
	present, err := f.disk.ReadFile(name)
	if err != nil || !bytes.Equal(present, previous) {
		_ = f.disk.Remove(temp)
		return errors.Join(err, ErrChanged)
	}
	return f.publish(temp, name, func() error { return f.restore(name, previous) })
}

// create writes a file whose name is known to be free.
func (f *Folder) create(name string, data []byte) error {
	dir := path.Dir(name)
	if _, err := f.Stat(dir); err != nil {
		return err
	}
	temp, err := f.stage(dir, data)
	if err != nil {
		return err
	}
	return f.publish(temp, name, func() error { return f.disk.Remove(name) })
}

// restore puts a file's earlier content back.
func (f *Folder) restore(name string, previous []byte) error {
	temp, err := f.stage(path.Dir(name), previous)
	if err != nil {
		return err
	}
	return f.publish(temp, name, func() error { return nil })
}

// stage puts data on the disk under a temporary name in dir.
func (f *Folder) stage(dir string, data []byte) (string, error) {
	temp := tempName(dir)
	return temp, f.writeSynced(temp, data)
}

func (f *Folder) writeSynced(name string, data []byte) error {
	file, err := f.disk.Create(name)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err == nil {
		err = file.Sync()
	}
	err = errors.Join(err, file.Close())
	if err != nil {
		_ = f.disk.Remove(name)
	}
	return err
}

// publish is the commit point. A rename that cannot be made durable is undone,
// because the caller is about to report that nothing happened.
func (f *Folder) publish(temp, name string, undo func() error) error {
	if err := f.disk.Rename(temp, name); err != nil {
		_ = f.removeAll(temp)
		return err
	}
	err := f.syncs.sync(f.disk, path.Dir(name))
	if err != nil && undo() != nil {
		return errors.Join(err, ErrNotUndone)
	}
	return err
}

// MakeDir makes sure that a folder exists and is durable. It never creates the
// parent, so a write cannot bring a deleted room back.
func (f *Folder) MakeDir(name string) error {
	if f.HasMoved() {
		return ErrMoved
	}
	defer f.takeSlot()()
	if _, err := f.Stat(path.Dir(name)); err != nil {
		return err
	}
	if err := f.disk.Mkdir(name); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return f.disk.SyncDir(path.Dir(name))
}

// Content is a file's name and data.
type Content struct {
	Name string
	Data []byte
}

// CreateDir makes a folder appear with all its files, or not at all. It fails
// with fs.ErrExist if the name is taken.
func (f *Folder) CreateDir(name string, files ...Content) error {
	if f.HasMoved() {
		return ErrMoved
	}
	defer f.takeSlot()()
	_, err := f.disk.Lstat(name)
	if err == nil {
		return fs.ErrExist
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	temp := tempName(path.Dir(name))
	if err := f.fillDir(temp, files); err != nil {
		_ = f.removeAll(temp)
		return err
	}
	return f.publish(temp, name, func() error {
		err := f.disk.Rename(name, temp)
		_ = f.removeAll(temp)
		return err
	})
}

func (f *Folder) fillDir(dir string, files []Content) error {
	if err := f.disk.Mkdir(dir); err != nil {
		return err
	}
	for _, file := range files {
		if err := f.writeSynced(path.Join(dir, file.Name), file.Data); err != nil {
			return err
		}
	}
	return f.disk.SyncDir(dir)
}

// DeleteDir makes a folder disappear whole, or not at all.
func (f *Folder) DeleteDir(name string) error {
	if f.HasMoved() {
		return ErrMoved
	}
	defer f.takeSlot()()
	trash := tempName(path.Dir(name))
	if err := f.disk.Rename(name, trash); err != nil {
		return err
	}
	if err := f.disk.SyncDir(path.Dir(name)); err != nil {
		if f.disk.Rename(trash, name) != nil {
			return errors.Join(err, ErrNotUndone)
		}
		return err
	}
	_ = f.removeAll(trash) // it is gone already; Open removes what stays
	return nil
}
