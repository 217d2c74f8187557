package rooms

import (
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/inbox"
	"whiteboard/rooms/internal/state"
	"whiteboard/sections"
	"whiteboard/storage"
)

// loaded is a room in memory, with the lock that guards it.
type loaded struct {
	folder *roomFolder
	tree   *storage.Tree

	files        sync.Mutex  // held to scan, stamp and save
	settingsSeen fs.FileInfo // under files
	markedInUse  bool        // under files
	changes      changeFiles // under files
	diffing      sync.Mutex  // held to compare long texts
	claiming     sync.Mutex  // held to write the claims
	stamping     atomic.Bool

	// mu guards the rest. Only read and update take it, and it is never held across a file operation.
	mu       sync.Mutex
	room     *state.Room
	reserved map[string]chan struct{} // the conflict keys of the posts that are being written
	writing  int
	restamp  []sections.ID
	waiters  map[string][]*waiter // by alias
}

// read looks at the room under its lock.
func (l *loaded) read(look func(room *state.Room, now time.Time)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.room.Server.Started = l.folder.host.uptime.since()
	look(l.room, time.Now())
}

// update changes the room under its lock, and then wakes those whom the change concerns.
func (l *loaded) update(change func(room *state.Room, now time.Time)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.room.Server.Started = l.folder.host.uptime.since()
	change(l.room, time.Now())
	l.wake(l.room.TakeWakes())
}

// loadRoom reads a room's posts and state, and delivers what has happened to its files meanwhile.
func loadRoom(folder *roomFolder, settings *format.Room, roster *access.Roster) (*loaded, error) {
	host := folder.host
	for _, dir := range append(format.Folders(), ".", format.StateDir) {
		host.data.RemoveLeftovers(folder.path(dir))
	}
	tree := newPostTree(host.data, folder.dir, host.server.Limits.ContentBytes)
	catalog, err := readPosts(tree, settings.Created.Time())
	if err != nil {
		return nil, err
	}
	room := state.New(host.server, settings, catalog)
	room.Server.Started = host.uptime.since()
	arrived, changes, err := restoreState(folder, room)
	if err != nil {
		return nil, err
	}
	if catalog.TakeAdoptedChange() {
		room.MarkUnsaved(state.Stamps)
	}
	crashed, err := wasLeftInUse(folder)
	if err != nil {
		return nil, err
	}
	room.SetRoster(roster, time.Now())
	if crashed {
		room.AssumeMarksLost()
	}
	inbox.CatchUp(room, arrived, time.Now())
	l := &loaded{folder: folder, tree: tree, changes: changes, room: room, reserved: map[string]chan struct{}{}, waiters: map[string][]*waiter{}}
	_ = l.markInUse() // reading goes on when the disk is full, and each save tries again
	return l, nil
}

// isAtRest reports whether the room could be let go: all is saved, and no claim is waiting to lapse.
func (l *loaded) isAtRest() (atRest bool) {
	l.read(func(room *state.Room, _ time.Time) {
		atRest = !slices.ContainsFunc(stateParts, room.IsUnsaved) && len(room.Claims) == 0 && !l.stamping.Load()
	})
	return atRest
}

func (l *loaded) has(id sections.ID) (found bool) {
	l.read(func(room *state.Room, _ time.Time) { found = room.Board.Post(id) != nil })
	return found
}
