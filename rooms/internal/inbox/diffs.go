package inbox

import (
	"slices"

	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
)

// maxDiffsAtOnce is how many diffs one call has made. It leaves room for those of another call.
const maxDiffsAtOnce = state.MaxKeptDiffs / 2

// isLong reports whether comparing the texts could keep the room's other callers waiting.
func isLong(rewrite state.Rewrite) bool {
	const mostBytes = 8 << 10
	return len(rewrite.Before.Body)+len(rewrite.After.Body) > mostBytes
}

// diffOf returns a compact diff, or nothing if the reader must get the whole text.
// It never compares long texts: their diff is there only if the room was given it beforehand.
func diffOf(room *state.Room, rewrite state.Rewrite) string {
	if !isLong(rewrite) {
		return view.CompactDiff(rewrite.Before, rewrite.After)
	}
	diff, _ := room.Diffs.Find(rewrite)
	return diff
}

// LongRevisions returns the first rewrites of long texts that a member's inbox will show, with a replay.
func LongRevisions(room *state.Room, alias string, since Since) []state.Rewrite {
	member := room.Member(alias)
	if member == nil {
		return nil
	}
	replay, _ := ShownSince(room, alias, since) // the call itself reports a refusal
	var long []state.Rewrite
	for _, item := range slices.Concat(replay, currentNews(room, member)) {
		older := room.Board.Post(item.About)
		if item.Kind != state.Revised || older == nil {
			continue
		}
		rewrite := state.Rewrite{Before: older, After: room.Board.Latest(older)}
		if isLong(rewrite) && len(long) < maxDiffsAtOnce {
			long = append(long, rewrite)
		}
	}
	return long
}

// LongEdits returns the first rewrites of long texts that TakeInEdits will tell of.
func LongEdits(room *state.Room, files []state.FoundFile) []state.Rewrite {
	var long []state.Rewrite
	for _, found := range files {
		if found.File == nil || found.File.Post == nil {
			continue
		}
		rewrite := state.Rewrite{Before: room.Board.Post(found.File.Post.ID), After: found.File.Post}
		if rewrite.Before != nil && isLong(rewrite) && len(long) < maxDiffsAtOnce {
			long = append(long, rewrite)
		}
	}
	return long
}
