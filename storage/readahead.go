package storage

import (
	"io/fs"
	"iter"
	"path"
	"slices"
	"sync"
)

const (
	// readAheadFrom is the number of new files from which a folder is read in parallel.
	readAheadFrom = 256
	// largestReadAhead bounds the memory that reading ahead takes.
	largestReadAhead = 64 << 10
)

// sighting is what is known so far of a name.
type sighting struct {
	name string
	info fs.FileInfo // nil if it was not looked at, or err says why not
	err  error
	// settled is as of before the read: an edit made after it must have another date.
	settled bool
	data    []byte // nil if it is still to be read
}

func sightingOf(name string, info fs.FileInfo, err error) sighting {
	if err != nil {
		return sighting{name: name, err: err}
	}
	return sighting{name: name, info: info, settled: settled(info)}
}

// lookAtAll looks at names of one folder, in any order.
func (t *Tree) lookAtAll(dir string, names []string) iter.Seq[sighting] {
	return func(yield func(sighting) bool) {
		if len(names) >= readAheadFrom {
			t.readAhead(dir, names, yield)
			return
		}
		for _, name := range names {
			if info, err := t.folder.disk.Lstat(path.Join(t.base, name)); !yield(sightingOf(name, info, err)) {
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
		base := path.Base(name)
		info, err := entered.Lstat(base)
		found[i] = sightingOf(name, info, err)
		if err != nil || !t.wanted(base) || !info.Mode().IsRegular() || info.Size() > min(t.maxSize, largestReadAhead) {
			continue
		}
		if data, err := entered.ReadFile(base); err == nil { // if not, the scan tries again and says why
			found[i].data = data
		}
	}
	return found
}
