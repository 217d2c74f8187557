package storage

import "sync"

// dirSyncs lets writers to one folder share its syncs. While a sync runs, those
// who need one join the next, since the running one may have missed their change.
type dirSyncs struct {
	mu     sync.Mutex
	latest map[string]*dirSync // by folder, until it has ended
}

// dirSync is one sync of a folder.
type dirSync struct {
	started bool // guarded by dirSyncs.mu
	done    chan struct{}
	err     error // set before done is closed
}

// sync returns the result of a sync of dir that began after the call.
func (d *dirSyncs) sync(disk Disk, dir string) error {
	d.mu.Lock()
	previous := d.latest[dir]
	if previous != nil && !previous.started {
		d.mu.Unlock()
		<-previous.done
		return previous.err
	}
	own := &dirSync{done: make(chan struct{})}
	d.latest[dir] = own
	d.mu.Unlock()

	if previous != nil {
		<-previous.done
	}
	d.start(own)
	defer d.finish(dir, own)
	own.err = disk.SyncDir(dir)
	return own.err
}

func (d *dirSyncs) start(own *dirSync) {
	d.mu.Lock()
	defer d.mu.Unlock()
	own.started = true
}

func (d *dirSyncs) finish(dir string, own *dirSync) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.latest[dir] == own {
		delete(d.latest, dir)
	}
	close(own.done)
}
