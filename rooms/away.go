package rooms

import (
	"errors"
	"io/fs"
	"time"

	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/reason"
)

// removedAfter is how long a room's folder may be missing before its members are told that the room is gone.
const removedAfter = 10 * time.Second

// lacks reports whether a name is known not to exist in the folder. The name "." is the folder itself.
func (f *roomFolder) lacks(name string) bool {
	_, err := f.host.data.Stat(f.path(name))
	return errors.Is(err, fs.ErrNotExist)
}

func (f *roomFolder) isMissing() bool { return f.lacks(".") }

func (h *handle) isAway() bool { return h.folder.phase().stage == away }

// noteMissing shuts a room whose folder is missing, and ends it if that lasts. It needs the same lock as setPhase.
func (h *handle) noteMissing() {
	switch {
	case !h.isAway():
		h.folder.host.log.Warn("room's folder is missing", "room", h.folder.name)
		h.folder.setPhase(away, reason.RoomAway.Refuse(reason.Facts{Room: h.folder.name}))
	case time.Since(h.folder.phase().since) >= removedAfter:
		h.endAsRemoved()
	}
}

// noteReturned takes in the folder of a room that was away. A folder that holds
// another room ends this one, whose tokens must not open it. It needs the same lock as setPhase.
func (h *handle) noteReturned() {
	// A roster that is in use stays, since it may be newer than the file.
	files := h.folder.readOwnFiles(len(h.roster.Load().Tokens()) == 0)
	switch {
	case files.settingsErr != nil: // it may be a copy that is still being made
		h.noteMissing()
	case !files.settings.Created.Time().Equal(h.settings.Load().Created.Time()):
		h.endAsRemoved()
	default:
		h.folder.host.log.Info("room's folder is back", "room", h.folder.name)
		h.takeIn(files)
	}
}

func (h *handle) endAsRemoved() {
	h.folder.host.log.Warn("room removed", "room", h.folder.name)
	h.end(deleted, reason.RoomRemoved.Refuse(reason.Facts{Room: h.folder.name}))
}

// discoverReturned registers the rooms that had counted as removed, once their folders are back.
func (s *Store) discoverReturned() {
	for _, h := range s.registry.removed() {
		// Without the roster, a copy that is still being made would open with no tokens.
		if !h.folder.lacks(format.RoomFile) && !h.folder.lacks(format.AccessFile) {
			_ = s.discover() // it is tried again at the next tick
			return
		}
	}
}
