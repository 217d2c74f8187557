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
	l.read(func(room *state.Room, _ time.Time) { _, found = room.Diffs.Find(rewrite) })
	return found
}

func (l *loaded) makeDiff(rewrite state.Rewrite) {
	l.diffing.Lock()
	defer l.diffing.Unlock()
	if l.hasDiff(rewrite) { // another reader made it meanwhile
		return
	}
	diff := view.CompactDiff(rewrite.Before, rewrite.After)
	l.update(func(room *state.Room, _ time.Time) { room.Diffs.Keep(rewrite, diff) })
}

// newsPreparer returns a function that makes the diffs which a member's news needs,
// with the earlier news that since asks to be shown again.
func (l *loaded) newsPreparer(alias string, since Since) func() {
	return func() {
		l.makeDiffs(func(room *state.Room) []state.Rewrite { return inbox.LongRevisions(room, alias, since) })
	}
}
