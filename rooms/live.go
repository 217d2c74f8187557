package rooms

import (
	"errors"
	"io/fs"
	"sync"
	"sync/atomic"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/claims"
	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/inbox"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
	"whiteboard/storage"
)

// unloadAfter is how long a room stays in memory after its last call.
const unloadAfter = 30 * time.Minute

// live is a room in use. Unless noted, its fields are guarded by the room's mu.
type live struct {
	*room
	tree *storage.Tree

	files    sync.Mutex // held to scan, stamp and save
	claiming sync.Mutex // held to write the claims; after files
	stamping atomic.Bool
	metaSeen fs.FileInfo // under files

	catalog  *format.Catalog
	board    *sections.Board
	reserved map[string]chan struct{} // titles and threads that are being written to
	writing  int
	restamp  []sections.ID
	// vanished holds posts whose files went, so that one which returns is no news.
	vanished map[sections.ID]*sections.Post

	openTasks map[sections.ID]*tasks.Task
	offers    map[sections.ID]*sections.Post // handovers that nobody has taken

	state
	marks  inbox.Marks
	claims claims.Table

	waiters map[string][]*waiter // by alias
	stale   staleFiles
}

// staleFiles says which of the derived files lag behind memory.
type staleFiles struct{ state, marks, claims, overview bool }

func (r *room) loaded() *live {
	defer r.lock()()
	return r.live
}

// use returns the room's board, which stays in memory until release is called.
func (r *room) use() (*live, error) {
	l := r.retain()
	if l != nil {
		return l, nil
	}
	err := r.change(func() (err error) {
		l, err = r.load()
		return err
	})
	if err != nil {
		r.release()
	}
	return l, err
}

func (r *room) retain() *live {
	defer r.lock()()
	r.users++
	return r.live
}

func (r *room) release() {
	defer r.lock()()
	r.users--
	r.lastUsed = time.Now()
}

// load needs the life lock.
func (r *room) load() (*live, error) {
	r.loading.Lock()
	defer r.loading.Unlock()
	if l := r.loaded(); l != nil {
		return l, nil
	}
	l := &live{
		room: r, catalog: format.NewCatalog(), tree: newPostTree(r.store.folder, r.dir, r.store.limits),
		reserved: map[string]chan struct{}{}, vanished: map[sections.ID]*sections.Post{},
		openTasks: map[sections.ID]*tasks.Task{}, offers: map[sections.ID]*sections.Post{},
		waiters: map[string][]*waiter{}, stale: staleFiles{overview: true},
	}
	l.board = l.catalog.Board
	for _, dir := range append(format.Folders(), ".", format.StateDir) {
		r.store.folder.RemoveLeftovers(r.path(dir))
	}
	err := readPosts(l.tree, l.catalog, r.meta.Load().Created.Time())
	var arrived map[sections.ID]bool
	if err == nil {
		arrived, err = l.readState()
	}
	if err != nil {
		r.store.log.Error("room not loaded", "room", r.name, "cause", format.Cause(err))
		return nil, Errorf(CodeStorage, "The server could not read room %s (%s). Call again; if it goes on, "+
			"tell whoever runs the server.", r.name, format.Cause(err))
	}
	l.restamp = l.catalog.IDs()
	defer r.lock()()
	l.rosterChanged(&access.Roster{}, r.roster.Load())
	l.trackAllWork()
	l.catchUp(arrived)
	r.live, r.lastUsed = l, time.Now()
	l.stampSoon()
	return l, nil
}

func (r *room) needsUpkeep() bool {
	return r.ended.Load() == nil && (r.loaded() != nil || r.mustEnd())
}

// upkeep runs once a second while a room is in use.
func (r *room) upkeep() {
	if r.mustEnd() {
		r.endInTime()
	}
	l := r.loaded()
	if l == nil {
		return
	}
	if l.settingsEdited() {
		r.recheck()
	}
	_ = r.change(func() error {
		l.files.Lock()
		defer l.files.Unlock()
		return l.scan(false) // what cannot be listed now is tried again in a second
	})
	l.tick()
	l.save()
	if r.unsaved.Load() {
		_ = r.changeRoster(func(*access.Roster) error { return nil })
	}
	l.unloadIfIdle()
}

func (l *live) tick() {
	defer l.lock()()
	l.review()
	l.warnOfExpiry()
}

func (l *live) settingsEdited() bool {
	l.files.Lock()
	defer l.files.Unlock()
	info, err := l.store.folder.Stat(l.path(format.RoomFile))
	seen := l.metaSeen
	l.metaSeen = info
	if err != nil || seen == nil || !seen.ModTime().Equal(info.ModTime()) || seen.Size() != info.Size() {
		defer l.lock()()
		l.stale.overview = true
		return err == nil || errors.Is(err, fs.ErrNotExist)
	}
	return false
}

func (l *live) unloadIfIdle() {
	defer l.lock()()
	settled := !l.stale.state && !l.stale.marks && !l.stale.claims && len(l.claims) == 0 && !l.stamping.Load()
	if l.users == 0 && settled && time.Since(l.lastUsed) >= unloadAfter {
		l.live = nil
	}
}
