package rooms

import (
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/claims"
	"whiteboard/rooms/internal/life"
	"whiteboard/rooms/internal/presence"
	"whiteboard/rooms/internal/state"
)

// tickUntilClosed is the only timer: rooms have no goroutines of their own.
func (s *Store) tickUntilClosed() {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for {
		for _, h := range s.registry.all() {
			if h.loadedOrNil() != nil || mustEnd(h) {
				s.host.inBackground(h.folder.name, &h.inUpkeep, func() { s.upkeep(h) })
			}
		}
		s.registry.forgetDeleted(s.host.server.Limits.Rooms)
		select {
		case <-ticker.C:
		case <-s.stopping:
			return
		}
	}
}

// upkeep runs once a second while a room is in use. What fails is tried again next time.
func (s *Store) upkeep(h *handle) {
	s.endIfDue(h)
	l := h.loadedOrNil()
	if l == nil {
		return
	}
	if l.settingsEdited() {
		h.recheck()
	}
	_ = l.withFiles(func() error { return l.scan(false) })
	l.update(func(room *state.Room, now time.Time) {
		catchUpWithTime(room, now)
		life.WarnOfExpiry(room, now)
	})
	l.save()
	if h.rosterUnsaved.Load() {
		_ = h.changeRoster(func(*access.Roster) error { return nil })
	}
	h.unloadIfIdle()
}

// catchUpWithTime raises the alarms that are due, and ends the claims that have lapsed.
func catchUpWithTime(room *state.Room, now time.Time) {
	presence.RaiseAlarms(room, now)
	claims.DropLapsed(room, now)
}

// checkOpen returns why a room takes no calls, or nil. It does not wait for the next tick to find out.
func (s *Store) checkOpen(h *handle) error {
	if h.folder.phase().isFaulty() {
		h.recheck()
	}
	s.endIfDue(h)
	return h.folder.phase().refusal()
}
