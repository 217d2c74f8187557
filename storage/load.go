package storage

import (
	"runtime"
	"sync"
	"sync/atomic"
)

const (
	// minLoadWorkers keeps a disk busy when the files are in no cache, however few the cores.
	minLoadWorkers = 8
	// loadQueueLength is how many parsed files may wait for report.
	loadQueueLength = 256
)

// Load takes the place of a tree's first Scan, and reads and parses its files on
// all cores. Calls of parse overlap. Their results go to report one at a time,
// in no order, on the caller's goroutine.
func Load[T any](tree *Tree, parse func(Change) T, report func(T)) error {
	parsed := make(chan T, loadQueueLength)
	first := scan{
		Tree:    tree,
		workers: max(runtime.GOMAXPROCS(0), minLoadWorkers),
		report:  func(change Change) { parsed <- parse(change) },
	}
	var err error
	go func() {
		defer close(parsed)
		err = first.run(true)
	}()
	for value := range parsed {
		report(value)
	}
	return err
}

// inParallel calls do for each number below count, on at most workers
// goroutines. The caller's own is one of them.
func inParallel(workers, count int, do func(i int)) {
	var taken atomic.Int64
	work := func() {
		for {
			i := int(taken.Add(1)) - 1
			if i >= count {
				return
			}
			do(i)
		}
	}
	var others sync.WaitGroup
	for range min(workers, count) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
}
