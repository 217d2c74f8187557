package rooms

import (
	"time"

	"whiteboard/rooms/internal/inbox"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
)

// makeDiffs gives the room the diffs that a rule is about to need. It compares
// the texts outside the room's lock, and once for all who ask.
func (l *loaded) makeDiffs(needed func(room *state.Room) []state.Rewrite) {
	var rewrites []state.Rewrite
	l.read(func(room *state.Room, _ time.Time) { rewrites = needed(room) })
	for _, rewrite := range rewrites {
		if !l.hasDiff(rewrite) {
			l.makeDiff(rewrite)
		}
	}
}

func (l *loaded) hasDiff(rewrite state.Rewrite) (found bool) {
	l.read(func(room *state.Room, _ time.Time) { _, found = room.KeptDiff(rewrite) })
	return found
}

func (l *loaded) makeDiff(rewrite state.Rewrite) {
	l.diffing.Lock()
	defer l.diffing.Unlock()
	if l.hasDiff(rewrite) { // another reader made it meanwhile
		return
	}
	diff := view.CompactDiff(rewrite.Before, rewrite.After)
	l.update(func(room *state.Room, _ time.Time) { room.KeepDiff(rewrite, diff) })
}

// prepareNews makes the diffs that the caller's news needs.
func (s *Session) prepareNews() { s.prepareReplay(Since{}) }

// prepareReplay is prepareNews for a call that also shows earlier news again.
func (s *Session) prepareReplay(since Since) {
	s.loaded.makeDiffs(func(room *state.Room) []state.Rewrite { return inbox.LongRevisions(room, s.caller.Alias, since) })
}
