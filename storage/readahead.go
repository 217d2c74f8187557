package storage

import (
	"fmt"
	"io/fs"
	"iter"
	"path"
	"slices"
	"sync"
)

// readAheadFrom is the number of new files from which a folder is read in parallel.
const readAheadFrom = 256

// sighting is what was found under a name.
type sighting struct {
	name string
	info fs.FileInfo // nil if err is why there is none
	// settled is as of before the read: an edit made after it must have another date.
	settled bool
	data    []byte
	err     error
}

func (s *sighting) describe(info fs.FileInfo) { s.info, s.settled = info, settled(info) }

// readContent reads the file that info describes, if it is one that a tree may read.
func (t *Tree) readContent(from fileReader, name string, info fs.FileInfo) ([]byte, error) {
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		return nil, errLink
	case !info.Mode().IsRegular():
		return nil, errNotFile
	case info.Size() > t.maxSize:
		return nil, fmt.Errorf("is larger than %d bytes", t.maxSize)
	}
	return from.ReadFile(name)
}

// fileReader is a Disk or a Reader.
type fileReader interface {
	ReadFile(name string) ([]byte, error)
	Lstat(name string) (fs.FileInfo, error)
}

// look finds a name of the tree at a place in from, and reads it if it is wanted.
func (t *Tree) look(from fileReader, place, name string) sighting {
	info, err := from.Lstat(place)
	seen := sighting{name: name, err: err}
	if err != nil {
		return seen
	}
	if seen.describe(info); t.wanted(path.Base(name)) {
		seen.data, seen.err = t.readContent(from, place, info)
	}
	return seen
}

// lookAtAll looks at names of one folder, in any order.
func (t *Tree) lookAtAll(dir string, names []string) iter.Seq[sighting] {
	return func(yield func(sighting) bool) {
		if len(names) >= readAheadFrom {
			t.readAhead(dir, names, yield)
			return
		}
		for _, name := range names {
			if !yield(t.look(t.folder.disk, path.Join(t.base, name), name)) {
				return
			}
		}
	}
}

// readAhead reads several files at once, since a disk that has them in no cache serves those side by side.
func (t *Tree) readAhead(dir string, names []string, yield func(sighting) bool) {
	const readers, batchSize = 8, 16
	entered, err := t.folder.disk.Enter(path.Join(t.base, dir))
	if err != nil {
		yield(sighting{name: dir, err: err})
		return
	}
	var reading sync.WaitGroup
	found, stop := make(chan []sighting), make(chan struct{})
	defer func() {
		close(stop)
		reading.Wait()
		_ = entered.Close()
	}()
	for share := range slices.Chunk(names, len(names)/readers+1) {
		reading.Go(func() {
			for batch := range slices.Chunk(share, batchSize) {
				select {
				case found <- t.lookInside(entered, batch):
				case <-stop:
					return
				}
			}
		})
	}
	for left := len(names); left > 0; {
		for _, seen := range <-found {
			if left--; !yield(seen) {
				return
			}
		}
	}
}

func (t *Tree) lookInside(entered Reader, names []string) []sighting {
	found := make([]sighting, len(names))
	for i, name := range names {
		found[i] = t.look(entered, path.Base(name), name)
	}
	return found
}
