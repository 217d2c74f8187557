package rooms

import (
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/state"
	"whiteboard/storage"
)

// unloadAfter is how long a room stays in memory after its last call.
const unloadAfter = 30 * time.Minute

// handle is what is always in memory of a room: its settings and its roster. It loads the rest on first use.
type handle struct {
	folder   *roomFolder
	registry *registry

	// Settings and a roster that are in use are never changed, so reading them takes no lock.
	settings atomic.Pointer[format.Room]
	roster   atomic.Pointer[access.Roster]
	// rosterUnsaved is set while the roster has a change that the disk refused.
	rosterUnsaved atomic.Bool
	inUpkeep      atomic.Bool
	outbox        outbox

	admin   sync.Mutex // held to change the settings, the roster or the phase
	loading sync.Mutex

	usage    sync.Mutex // guards the rest
	loaded   *loaded    // nil until first use, and again when idle
	users    int
	lastUsed time.Time
}

func newHandle(folder *roomFolder, registry *registry) *handle {
	h := &handle{folder: folder, registry: registry}
	h.settings.Store(&format.Room{Name: folder.name})
	h.roster.Store(&access.Roster{})
	return h
}

func (h *handle) isDeleted() bool { return h.folder.phase().stage == deleted }
func (h *handle) isArchive() bool { return h.settings.Load().Mode == Archive }

// access returns what the policy needs to know of the room.
func (h *handle) access() access.Room {
	return state.AccessOf(h.folder.host.server, h.settings.Load(), h.roster.Load())
}

// administer runs a change to the settings, the roster or the phase, one at a time.
func (h *handle) administer(change func() error) error {
	return h.folder.unlessOver(func() error {
		h.admin.Lock()
		defer h.admin.Unlock()
		if now := h.folder.phase(); now.isOver() { // the change before this one found the folder gone
			return now.cause
		}
		return change()
	})
}

// takeIn uses what was read of the room's own files, and shuts or opens the room accordingly.
func (h *handle) takeIn(files ownFiles) {
	if files.settingsErr == nil && files.settings != *h.settings.Load() {
		h.setSettings(&files.settings)
	}
	if files.roster != nil && files.rosterErr == nil {
		h.setRoster(files.roster)
	}
	switch {
	case files.rosterErr != nil:
		h.folder.setPhase(badRoster, h.folder.unusable(format.AccessFile, files.rosterErr))
	case files.settingsErr != nil:
		h.folder.setPhase(badSettings, h.folder.unusable(format.RoomFile, files.settingsErr))
	case h.folder.phase().isFaulty():
		h.folder.setPhase(open, nil)
	}
}

// reread reads the settings again, which a person may have edited, and a roster that was damaged.
// It returns why the room is shut, or nil. It needs the same lock as setPhase.
func (h *handle) reread() error {
	switch {
	case h.folder.isMissing():
		h.noteMissing()
	case h.isAway():
		h.noteReturned()
	default:
		h.takeIn(h.folder.readOwnFiles(h.folder.phase().stage == badRoster))
	}
	return h.folder.phase().refusal()
}

// recheck is reread with its lock.
func (h *handle) recheck() {
	_ = h.administer(h.reread) // the refusal stays in the phase
}

// errNoChange lets an edit of the roster end without a write.
var errNoChange = errors.New("no change")

// changeRoster edits a copy of the roster, makes it durable, and only then uses it.
func (h *handle) changeRoster(edit func(*access.Roster) error) error {
	return h.administer(func() error {
		next := h.roster.Load().Clone()
		err := edit(next)
		switch {
		case errors.Is(err, errNoChange):
			return nil
		case err != nil:
			return err
		}
		return h.saveRoster(next)
	})
}

func (h *handle) saveRoster(next *access.Roster) error {
	if err := access.CheckPlaces(h.access(), next); err != nil {
		return err
	}
	content, err := storage.MarshalYAML(next)
	if err == nil {
		err = h.folder.host.data.Write(h.folder.path(format.AccessFile), content)
	}
	if err != nil {
		return h.folder.writeFailed(err)
	}
	h.rosterUnsaved.Store(false)
	h.setRoster(next)
	return nil
}

// saveRosterOrLater is saveRoster for a change that must hold even if the disk refuses it now.
func (h *handle) saveRosterOrLater(next *access.Roster) error {
	if err := h.saveRoster(next); CodeOf(err) != CodeStorage {
		return err
	}
	h.setRoster(next)
	h.rosterUnsaved.Store(true)
	return nil
}

func (h *handle) setRoster(next *access.Roster) {
	h.registry.replaceTokens(h, h.roster.Load().Tokens(), next.Tokens())
	h.usage.Lock()
	defer h.usage.Unlock()
	if h.loaded == nil {
		h.roster.Store(next)
		return
	}
	// Both change in one step, so whoever finds a member in the roster finds it in the room too.
	h.loaded.update(func(room *state.Room, now time.Time) {
		h.roster.Store(next)
		room.SetRoster(next, now)
	})
}

func (h *handle) setSettings(next *format.Room) {
	h.usage.Lock()
	defer h.usage.Unlock()
	h.settings.Store(next)
	if h.loaded != nil {
		h.loaded.update(func(room *state.Room, _ time.Time) { room.SetSettings(next) })
	}
}

// end refuses every later call, and tells those who wait. It needs the same lock as setPhase.
func (h *handle) end(last stage, cause *Error) {
	h.folder.setPhase(last, cause)
	if last == deleted {
		h.registry.noteDeleted(h)
	}
	h.usage.Lock()
	defer h.usage.Unlock()
	if h.loaded != nil {
		h.loaded.update(func(room *state.Room, _ time.Time) { room.WakeEveryone() })
		h.loaded = nil
	}
}

func (h *handle) loadedOrNil() *loaded {
	h.usage.Lock()
	defer h.usage.Unlock()
	return h.loaded
}

// use returns the loaded room, which stays in memory until release is called.
func (h *handle) use() (*loaded, error) {
	l := h.retain()
	if l != nil {
		return l, nil
	}
	err := h.folder.unlessOver(func() (err error) {
		l, err = h.load()
		return err
	})
	if err != nil {
		h.release()
	}
	return l, err
}

func (h *handle) retain() *loaded {
	h.usage.Lock()
	defer h.usage.Unlock()
	h.users++
	return h.loaded
}

func (h *handle) release() {
	h.usage.Lock()
	defer h.usage.Unlock()
	h.users--
	h.lastUsed = time.Now()
}

// load reads the room, unless it is loaded. It needs the life lock.
func (h *handle) load() (*loaded, error) {
	h.usage.Lock()
	h.lastUsed = time.Now()
	h.usage.Unlock()
	return h.loadBriefly()
}

// loadBriefly is load that does not count as a use, so a room that nobody calls is let go again at once.
func (h *handle) loadBriefly() (*loaded, error) {
	h.loading.Lock()
	defer h.loading.Unlock()
	if l := h.loadedOrNil(); l != nil {
		return l, nil
	}
	l, err := loadRoom(h.folder, h.settings.Load(), h.roster.Load())
	if err == nil { // a missing folder reads as an empty room, whose state must not replace the real one
		_, err = h.folder.host.data.Stat(h.folder.dir)
	}
	if err != nil {
		h.folder.host.log.Error("room not loaded", "room", h.folder.name, "cause", format.Cause(err))
		return nil, h.folder.unreadable(err)
	}
	h.usage.Lock()
	defer h.usage.Unlock()
	l.update(func(room *state.Room, now time.Time) { // either may have changed while the files were read
		room.SetSettings(h.settings.Load())
		room.SetRoster(h.roster.Load(), now)
		l.queueStamps(room.Catalog.IDs())
	})
	h.loaded = l
	return l, nil
}

func (h *handle) unloadIfIdle() {
	h.usage.Lock()
	defer h.usage.Unlock()
	if h.loaded != nil && h.users == 0 && time.Since(h.lastUsed) >= unloadAfter && h.loaded.isAtRest() {
		h.loaded = nil
	}
}
