package rooms

import (
	"errors"
	"io/fs"
	"path"
	"sync"
	"sync/atomic"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/format"
	"whiteboard/storage"
)

// room is what is always in memory of a room: its settings and its roster.
//
// Locks are taken in the order life, admin or files, mu. Only mu is needed to
// read, and it is never held across a file operation.
type room struct {
	store     *Store
	name, dir string

	meta        atomic.Pointer[format.Room]
	roster      atomic.Pointer[access.Roster]
	metaFault   atomic.Pointer[Error] // why room.yaml cannot be used
	rosterFault atomic.Pointer[Error]
	ended       atomic.Pointer[Error] // why no call is taken any more
	held        atomic.Pointer[hold]
	deleted     atomic.Bool
	deletedAt   time.Time // under the store's lock
	inUpkeep    atomic.Bool
	unsaved     atomic.Bool // the roster has an arrival that the disk refused

	life    sync.RWMutex // shared by whatever writes to the folder; exclusive to end the room
	admin   sync.Mutex   // changes to the settings, the roster and the claims
	loading sync.Mutex

	mu       sync.Mutex
	live     *live // nil until first use, and again when idle
	users    int
	lastUsed time.Time
}

func (s *Store) newRoom(name, dir string) *room {
	r := &room{store: s, name: name, dir: dir}
	r.meta.Store(&format.Room{})
	r.roster.Store(&access.Roster{})
	return r
}

func (r *room) path(name ...string) string { return path.Join(r.dir, path.Join(name...)) }

func (r *room) isArchive() bool { return r.meta.Load().Mode == Archive }

func (r *room) expired() bool {
	meta := r.meta.Load()
	return meta.Mode == Volatile && !time.Now().Before(meta.Expires.Time())
}

func (r *room) lock() (unlock func()) {
	r.mu.Lock()
	return r.mu.Unlock
}

// fault returns why the room's own files keep it shut, or nil.
func (r *room) fault() *Error {
	if fault := r.metaFault.Load(); fault != nil {
		return fault
	}
	return r.rosterFault.Load()
}

func (r *room) unusable(file string, err error) *Error {
	return Errorf(CodeUnavailable, "Room %s is left alone, because its %s %s. Whoever runs the server can mend the file.",
		r.name, file, predicate(err))
}

// predicate words an error to follow a file's name.
func predicate(err error) string {
	if errors.Is(err, fs.ErrNotExist) {
		return "is missing"
	}
	if _, failed := errors.AsType[*fs.PathError](err); failed {
		return "cannot be read (" + format.Cause(err) + ")"
	}
	return err.Error()
}

// readMeta reads room.yaml, which a person may have edited.
func (r *room) readMeta() error {
	data, err := r.store.folder.Read(r.path(format.RoomFile))
	var meta format.Room
	if err == nil {
		meta, err = format.ParseRoom(data)
	}
	if err != nil {
		r.metaFault.Store(r.unusable(format.RoomFile, err))
		return err
	}
	meta.Name = r.name
	r.meta.Store(&meta)
	r.metaFault.Store(nil)
	return nil
}

// readRoster reads access.yaml. A clone has none, and so no tokens.
func (r *room) readRoster() (*access.Roster, error) {
	var roster access.Roster
	data, err := r.store.folder.Read(r.path(format.AccessFile))
	if err == nil {
		err = storage.UnmarshalYAML(data, &roster)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		r.rosterFault.Store(r.unusable(format.AccessFile, err))
		return nil, err
	}
	r.rosterFault.Store(nil)
	return &roster, nil
}

// recheck reads the room's own files again, and ends a room whose folder someone removed.
func (r *room) recheck() {
	_ = r.administer(func() error {
		if _, err := r.store.folder.Stat(r.dir); errors.Is(err, fs.ErrNotExist) {
			r.end(Errorf(CodeGone, "Room %s is gone: its folder was removed from the server.", r.name))
			r.store.bury(r)
			return nil
		}
		_ = r.readMeta() // kept as the room's fault
		if r.rosterFault.Load() != nil {
			if roster, err := r.readRoster(); err == nil {
				r.setRoster(roster)
			}
		}
		return nil
	})
}

// change runs something that writes to the room's folder, unless the room has ended.
func (r *room) change(write func() error) error {
	r.life.RLock()
	defer r.life.RUnlock()
	if ended := r.ended.Load(); ended != nil {
		return ended
	}
	return write()
}

// administer is change for the settings, the roster and the claims, one at a time.
func (r *room) administer(write func() error) error {
	return r.change(func() error {
		r.admin.Lock()
		defer r.admin.Unlock()
		return write()
	})
}

// errNoChange lets an edit of the roster end without a write.
var errNoChange = errors.New("no change")

// changeRoster edits a copy of the roster, makes it durable, and only then uses it.
func (r *room) changeRoster(edit func(*access.Roster) error) error {
	return r.administer(func() error {
		next := r.roster.Load().Clone()
		if err := edit(next); errors.Is(err, errNoChange) {
			return nil
		} else if err != nil {
			return err
		}
		return r.saveRoster(next)
	})
}

func (r *room) saveRoster(next *access.Roster) error {
	if err := r.checkMembers(next); err != nil {
		return err
	}
	data, err := storage.MarshalYAML(next)
	if err == nil {
		err = r.store.folder.Write(r.path(format.AccessFile), data)
	}
	if err != nil {
		return r.store.failed(r.name, err)
	}
	r.unsaved.Store(false)
	r.setRoster(next)
	return nil
}

func (r *room) checkMembers(next *access.Roster) error {
	if most := r.store.limits.Members; len(next.Members) > max(most, len(r.roster.Load().Members)) {
		return Errorf(CodeLimit, "Room %s is full: the limit members is %d. Use an alias that it has.", r.name, most)
	}
	return nil
}

func (r *room) setRoster(next *access.Roster) {
	before := r.roster.Load()
	r.store.index(r, before, next)
	defer r.lock()()
	r.roster.Store(next)
	if r.live != nil {
		r.live.rosterChanged(before, next)
	}
}

// end refuses every later call, and tells those who wait.
func (r *room) end(reason *Error) {
	defer r.lock()()
	r.ended.Store(reason)
	if r.live != nil {
		r.live.wakeAll()
		r.live = nil
	}
}

// RoomView describes a room.
type RoomView struct {
	Name               string    `json:"name"`
	Description        string    `json:"description,omitempty"`
	Mode               string    `json:"mode"`
	Created            time.Time `json:"created"`
	Expires            time.Time `json:"expires,omitzero"`
	ModeratorOnlyClose bool      `json:"moderator_only_close"`
	Moderator          string    `json:"moderator,omitempty"`
	Members            int       `json:"members"`
	// Archive is where the room's record goes when it ends.
	Archive string `json:"archive,omitempty"`
	// Trouble says what keeps the room from opening, or from ending as it should.
	Trouble string `json:"trouble,omitempty"`
}

func (r *room) view() RoomView {
	meta, roster := r.meta.Load(), r.roster.Load()
	view := RoomView{
		Name: r.name, Description: clip(meta.Description, maxBriefChars), Mode: meta.Mode,
		Created: meta.Created.Time(), Expires: meta.Expires.Time(),
		ModeratorOnlyClose: meta.ModeratorOnlyClose, Moderator: roster.Moderator, Members: len(roster.Members),
	}
	if roster.Archive != nil {
		view.Archive = roster.Archive.Name
		if _, err := r.store.follow(roster.Archive); err != nil {
			view.Trouble = err.Error()
		}
	}
	if held := r.held.Load(); held != nil {
		view.Trouble = held.cause
	}
	for _, fault := range []*Error{r.fault(), r.ended.Load()} {
		if fault != nil {
			view.Trouble = fault.Message
		}
	}
	return view
}
