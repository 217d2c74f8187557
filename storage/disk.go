// Package storage keeps files durable. It is the only code that touches the
// data folder, and it knows nothing of rooms.
//
// Every name is slash-separated and relative to the data folder.
package storage

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"runtime"
	"syscall"
)

// Disk is the set of file operations that everything else is built from.
// It must be safe for concurrent use. Tests wrap it to inject faults and to
// simulate power loss.
type Disk interface {
	// Create makes a private file, and fails if the name is taken.
	Create(name string) (File, error)
	ReadFile(name string) ([]byte, error)
	// List returns the names in a folder, in any order.
	List(dir string) ([]string, error)
	Lstat(name string) (fs.FileInfo, error)
	Mkdir(name string) error
	Rename(from, to string) error
	Remove(name string) error
	// SyncDir makes the folder's list of names durable.
	SyncDir(name string) error
	// Enter opens a folder for reading, which spares each of its files a walk from the root.
	Enter(dir string) (Reader, error)
}

// Reader reads the files of one folder, by their base names, and is safe for concurrent use.
type Reader interface {
	io.Closer
	ReadFile(name string) ([]byte, error)
	Lstat(name string) (fs.FileInfo, error)
}

// File is a file being written.
type File interface {
	io.WriteCloser
	Sync() error
}

type rootDisk struct{ root *os.Root }

func (d rootDisk) Create(name string) (File, error) {
	file, err := d.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// ReadFile opens without blocking, so that a named pipe in a file's place cannot hang it.
func (d rootDisk) ReadFile(name string) ([]byte, error) {
	file, err := d.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(file)
	return data, errors.Join(err, file.Close())
}

func (d rootDisk) Lstat(name string) (fs.FileInfo, error) { return d.root.Lstat(name) }
func (d rootDisk) Mkdir(name string) error                { return d.root.Mkdir(name, 0o700) }
func (d rootDisk) Rename(from, to string) error           { return d.root.Rename(from, to) }
func (d rootDisk) Remove(name string) error               { return d.root.Remove(name) }

func (d rootDisk) Enter(dir string) (Reader, error) {
	root, err := d.root.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	return rootDisk{root}, nil
}

func (d rootDisk) Close() error { return d.root.Close() }

func (d rootDisk) List(dir string) ([]string, error) {
	folder, err := d.root.Open(dir)
	if err != nil {
		return nil, err
	}
	names, err := folder.Readdirnames(-1)
	return names, errors.Join(err, folder.Close())
}

func (d rootDisk) SyncDir(name string) error {
	if runtime.GOOS == "windows" {
		return nil // Windows cannot flush a folder opened for reading
	}
	folder, err := d.root.Open(name)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
