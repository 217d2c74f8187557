package inbox

import (
	"slices"
	"time"

	"whiteboard/rooms/internal/state"
	"whiteboard/sections"
)

// newlyDisplaced returns the records that a post supersedes by its links, unless an earlier text of it did so already.
func newlyDisplaced(board *sections.Board, post *sections.Post, earlier ...*sections.Post) []*sections.Post {
	didSo := func(text *sections.Post) bool {
		counted := text.Declared() != sections.Proposed && text.Declared() != sections.Withdrawn
		return counted && text.Record != nil && slices.Equal(text.Record.Supersedes, post.Record.Supersedes)
	}
	if post.Record == nil || slices.ContainsFunc(earlier, didSo) {
		return nil
	}
	return board.Records().Displaced(post)
}

// tellOfNewLinks wakes the readers of what a post supersedes since its file was edited, as when a proposal is accepted.
func tellOfNewLinks(room *state.Room, before, after *sections.Post, now time.Time) {
	superseded := newlyDisplaced(room.Board, after, before)
	if before.Declared() == sections.Proposed && after.Declared() != sections.Proposed {
		superseded = append(superseded, room.Board.Predecessors(after)...)
	}
	d := &delivery{room: room, post: after, now: now, told: map[string]bool{}}
	d.tellReadersOf(superseded)
}

// isOtherRecord reports whether the text in place of a record is no revision of it, so that a diff would say nothing.
func isOtherRecord(board *sections.Board, older, latest *sections.Post) bool {
	return older != nil && older.Record != nil && !slices.Contains(board.Revisions(older), latest)
}
