package storage

import (
	"errors"
	"testing"
	"testing/synctest"
)

// heldDisk is a disk on which a folder's sync lasts until it is sent its result.
type heldDisk struct {
	Disk
	results map[string]chan error
}

func (d heldDisk) SyncDir(dir string) error { return <-d.results[dir] }

func TestWritersShareTheNextSyncOfTheirFolder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		disk := heldDisk{results: map[string]chan error{"notes": make(chan error), "other": make(chan error)}}
		syncs := dirSyncs{latest: map[string]*dirSync{}}
		returned := make(chan error, 10)
		ask := func(dir string) {
			go func() { returned <- syncs.sync(disk, dir) }()
			synctest.Wait()
		}
		endSync := func(dir string, result error, wantReturned int) {
			t.Helper()
			disk.results[dir] <- result
			synctest.Wait()
			if len(returned) != wantReturned {
				t.Fatalf("a sync of %s served %d writers, want %d", dir, len(returned), wantReturned)
			}
			for range wantReturned {
				if err := <-returned; !errors.Is(err, result) {
					t.Errorf("a writer got %v, want %v", err, result)
				}
			}
		}

		for range 4 {
			ask("notes")
		}
		ask("other")
		endSync("other", nil, 1)
		endSync("notes", nil, 1) // it began before the other three asked
		ask("notes")
		endSync("notes", errors.New("input/output error"), 3)
		endSync("notes", nil, 1)
		if len(syncs.latest) > 0 {
			t.Errorf("still remembered: %v", syncs.latest)
		}
	})
}
