package storage

import (
	"errors"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"

	"github.com/gofrs/flock"
)

// folderLock keeps a second server out of a data folder.
type folderLock struct {
	path string
	// isLost is set while another process holds the file that is at path now.
	isLost atomic.Bool

	mu       sync.Mutex // guards the rest
	held     *flock.Flock
	heldFile fs.FileInfo
	isClosed bool
}

// take locks the file that is at the path now, unless it holds that one already.
func (l *folderLock) take() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	present, _ := os.Stat(l.path) // A missing file is made below.
	if l.isClosed || os.SameFile(l.heldFile, present) {
		return nil
	}
	fresh := flock.New(l.path, flock.SetPermissions(0o600))
	locked, err := fresh.TryLock()
	if err != nil {
		return err
	}
	if !locked {
		return ErrLocked
	}
	earlier := l.held
	l.held = fresh
	l.heldFile, err = fresh.Stat()
	if earlier != nil {
		err = errors.Join(err, earlier.Close())
	}
	return err
}

func (l *folderLock) release() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.isClosed = true
	if l.held == nil {
		return nil
	}
	return l.held.Close()
}
