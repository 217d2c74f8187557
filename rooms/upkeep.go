package rooms

import (
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/claims"
	"whiteboard/rooms/internal/life"
	"whiteboard/rooms/internal/presence"
	"whiteboard/rooms/internal/state"
)

// ticksPerRound is how many ticks pass between two looks at what nobody is using.
const ticksPerRound = 30

// tickUntilClosed is the only timer: rooms have no goroutines of their own.
func (s *Store) tickUntilClosed() {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	upSince := s.host.uptime.since()
	for count := 0; ; count++ {
		since := s.host.uptime.tick()
		if !since.Equal(upSince) {
			s.host.log.Info("the server was paused; silence and claims are counted from now")
			upSince = since
		}
		s.tick(count%ticksPerRound == 0)
		select {
		case <-ticker.C:
		case <-s.stopping:
			return
		}
	}
}

// tick starts the work that is due. It touches no file itself, so a slow disk is not taken for a pause.
// A full round includes the archives that are not loaded, since git works in their folders.
func (s *Store) tick(fullRound bool) {
	for _, h := range s.registry.all() {
		if h.loadedOrNil() != nil || h.isAway() || mustEnd(h) || (fullRound && h.isArchive()) {
			s.host.inBackground(h.folder.name, &h.inUpkeep, func() { s.upkeep(h) })
		}
	}
	if fullRound || len(s.registry.removed()) > 0 {
		s.host.inBackground("", &s.inUpkeep, func() {
			s.host.watchDataFolder()
			s.discoverReturned()
		})
	}
	if s.notifier.Load() != nil {
		s.host.inBackground("", &s.loadingToNotify, s.loadForNotifications)
	}
	if s.redactor.unfinished.Load() != nil {
		s.host.inBackground("", &s.redactor.resuming, func() { s.redactor.retry(s) })
	}
	s.registry.forgetDeleted(s.host.server.Limits.Rooms)
}

// upkeep runs once a second for a room that needs it. What fails is tried again next time.
func (s *Store) upkeep(h *handle) {
	if h.isAway() {
		h.recheck()
	}
	s.endIfDue(h)
	h.restoreIfCleaned()
	l := h.loadedOrNil()
	if l == nil {
		return
	}
	if l.settingsEdited() {
		h.recheck()
	}
	if h.isAway() {
		return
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
	if busy := s.notify(h, l); !busy {
		h.letGoIfIdle(l)
	}
}

// catchUpWithTime raises the alarms that are due, and ends the claims that have lapsed.
func catchUpWithTime(room *state.Room, now time.Time) {
	presence.RaiseAlarms(room, now)
	claims.DropLapsed(room, now)
}

// checkOpen returns why a room takes no calls, or nil. It does not wait for the next tick to find out.
func (s *Store) checkOpen(h *handle) error {
	if h.folder.phase().isFaulty() || (h.loadedOrNil() == nil && h.folder.isMissing()) {
		h.recheck()
	}
	s.endIfDue(h)
	return h.folder.phase().refusal()
}
