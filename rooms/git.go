package rooms

import (
	"errors"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/state"
	"whiteboard/sections"
)

// errGitAtWork puts a stamp off, since a changed file would stop git's operation or become part of it.
var errGitAtWork = errors.New("git is in the middle of an operation")

func (f *roomFolder) isGitAtWork() bool { return f.host.data.IsGitAtWork(f.dir) }

// wasCleaned reports whether the roster's file has gone from a room that has tokens, as after git clean.
func (h *handle) wasCleaned() bool {
	if h.folder.phase().refusal() != nil || !h.folder.lacks(format.AccessFile) {
		return false
	}
	return len(h.roster.Load().Tokens()) > 0 && !h.folder.lacks(format.RoomFile)
}

// restoreIfCleaned writes the files that git ignores again, from memory.
func (h *handle) restoreIfCleaned() {
	if !h.wasCleaned() {
		return
	}
	err := h.changeRoster(func(*access.Roster) error { return h.folder.ignoreSecrets() })
	if err != nil {
		return // it is tried again at the next tick
	}
	h.folder.host.log.Warn("room's roster was missing, and is written again", "room", h.folder.name)
	if l := h.loadedOrNil(); l != nil {
		_ = l.withFiles(l.markAllUnsaved)
	}
}

// markAllUnsaved has the next save write every file that is derived from memory. It needs the life and files locks.
func (l *loaded) markAllUnsaved() error {
	l.markedInUse = false
	var arrivals []sections.ID
	l.update(func(room *state.Room, _ time.Time) {
		for _, part := range stateParts {
			room.MarkUnsaved(part)
		}
		room.MarkUnsaved(state.Overview)
		arrivals = room.AllArrivals()
	})
	return l.moveArrivals(arrivals, 0)
}
