package rooms_test

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"whiteboard/storage"
)

// hookedDisk passes every operation through a hook, which may fail it or watch
// it. It never really syncs, since these tests only simulate a loss of power.
type hookedDisk struct {
	storage.Disk
	mu   sync.Mutex
	hook func(op operation, run func() error) error
}

type operation struct {
	kind, name, to string
	data           []byte
}

func (o operation) changes() bool { return o.kind != "read" }

func hooked(hook func(operation, func() error) error) func(storage.Disk) storage.Disk {
	return func(disk storage.Disk) storage.Disk { return &hookedDisk{Disk: disk, hook: hook} }
}

func unsynced(disk storage.Disk) storage.Disk {
	return hooked(func(_ operation, run func() error) error { return run() })(disk)
}

func (d *hookedDisk) do(op operation, run func() error) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.hook(op, run)
}

func through[T any](d *hookedDisk, kind, name string, run func(string) (T, error)) (value T, err error) {
	err = d.do(operation{kind: kind, name: name}, func() (err error) {
		value, err = run(name)
		return err
	})
	return value, err
}

func (d *hookedDisk) ReadFile(name string) ([]byte, error) {
	return through(d, "read", name, d.Disk.ReadFile)
}
func (d *hookedDisk) List(name string) ([]string, error) {
	return through(d, "read", name, d.Disk.List)
}
func (d *hookedDisk) Lstat(name string) (fs.FileInfo, error) {
	return through(d, "read", name, d.Disk.Lstat)
}

func (d *hookedDisk) Enter(dir string) (storage.Reader, error) {
	reader, err := through(d, "read", dir, d.Disk.Enter)
	return hookedReader{reader, d, dir}, err
}

type hookedReader struct {
	storage.Reader
	disk *hookedDisk
	dir  string
}

func (r hookedReader) ReadFile(name string) ([]byte, error) {
	return through(r.disk, "read", path.Join(r.dir, name), func(string) ([]byte, error) { return r.Reader.ReadFile(name) })
}

func (r hookedReader) Lstat(name string) (fs.FileInfo, error) {
	return through(r.disk, "read", path.Join(r.dir, name), func(string) (fs.FileInfo, error) { return r.Reader.Lstat(name) })
}

func (d *hookedDisk) Mkdir(name string) error {
	return d.do(operation{kind: "mkdir", name: name}, func() error { return d.Disk.Mkdir(name) })
}

func (d *hookedDisk) Remove(name string) error {
	return d.do(operation{kind: "remove", name: name}, func() error { return d.Disk.Remove(name) })
}

func (d *hookedDisk) Rename(from, to string) error {
	return d.do(operation{kind: "rename", name: from, to: to}, func() error { return d.Disk.Rename(from, to) })
}

func (d *hookedDisk) SyncDir(name string) error {
	return d.do(operation{kind: "sync folder", name: name}, func() error {
		_, err := d.Disk.Lstat(name)
		return err
	})
}

func (d *hookedDisk) Create(name string) (storage.File, error) {
	file, err := through(d, "create", name, d.Disk.Create)
	return &hookedFile{file, d, name}, err
}

type hookedFile struct {
	storage.File
	disk *hookedDisk
	name string
}

// Write leaves half of the data behind if the hook fails it.
func (f *hookedFile) Write(data []byte) (int, error) {
	half, _ := f.File.Write(data[:len(data)/2])
	if err := f.disk.do(operation{kind: "write", name: f.name, data: data}, func() error {
		_, err := f.File.Write(data[half:])
		return err
	}); err != nil {
		return half, err
	}
	return len(data), nil
}

func (f *hookedFile) Sync() error {
	return f.disk.do(operation{kind: "sync file", name: f.name}, func() error { return nil })
}

func (f *hookedFile) Close() error {
	_ = f.File.Close()
	return f.disk.do(operation{kind: "close", name: f.name}, func() error { return nil })
}

// inode is a file or a folder in the model of a disk that can lose power.
type inode struct {
	data, syncedData       string
	entries, syncedEntries map[string]*inode // entries is nil for a file
}

func newFolder() *inode { return &inode{entries: map[string]*inode{}} }

func (n *inode) at(name string) *inode {
	for part := range strings.SplitSeq(name, "/") {
		if part != "." {
			n = n.entries[part]
		}
	}
	return n
}

// apply follows an operation that has succeeded.
func (n *inode) apply(op operation) {
	if !op.changes() {
		return
	}
	siblings, base := n.at(path.Dir(op.name)).entries, path.Base(op.name)
	switch op.kind {
	case "create":
		siblings[base] = &inode{}
	case "mkdir":
		siblings[base] = newFolder()
	case "write":
		siblings[base].data += string(op.data)
	case "sync file":
		siblings[base].syncedData = siblings[base].data
	case "sync folder":
		n.at(op.name).syncedEntries = maps.Clone(n.at(op.name).entries)
	case "rename":
		n.at(path.Dir(op.to)).entries[path.Base(op.to)] = siblings[base]
		delete(siblings, base)
	case "remove":
		delete(siblings, base)
	}
}

// image is a data folder: contents by path, with a slash after each folder.
type image map[string]string

// survivors returns what a loss of power leaves. No unsynced data does; an
// unsynced change of a name does if keeps says so.
func (n *inode) survivors(prefix string, keeps func(name string) bool, into image) image {
	names := maps.Clone(n.entries)
	maps.Copy(names, n.syncedEntries)
	for name := range names {
		child := n.syncedEntries[name]
		if keeps(prefix + name) {
			child = n.entries[name]
		}
		switch {
		case child == nil:
		case child.entries != nil:
			into[prefix+name+"/"] = ""
			child.survivors(prefix+name+"/", keeps, into)
		default:
			into[prefix+name] = child.syncedData
		}
	}
	return into
}

func (i image) writeTo(t testing.TB, dir string) string {
	for name, content := range i {
		must(t, os.MkdirAll(filepath.Join(dir, path.Dir(name)), 0o700))
		if !strings.HasSuffix(name, "/") {
			must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
		}
	}
	return dir
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
