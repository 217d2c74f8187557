package posting

import (
	"cmp"
	"slices"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// Revert is the Kind of a Reply that undoes a revision. No post has this type: it comes to a revision and a comment.
const Revert sections.Type = "revert"

// DecideRevert returns the post that supersedes a revision with the text before it.
// The revision may be withdrawn. why is the caller's draft, which gives the author.
func DecideRevert(room *state.Room, caller access.Caller, id sections.ID, why *sections.Post, now time.Time) (*sections.Post, error) {
	entry, revision, err := room.Thread(id)
	if err != nil {
		return nil, err
	}
	earlier := earlierText(room.Board, revision)
	if err := checkEarlierText(revision, earlier); err != nil {
		return nil, err
	}
	draft := &sections.Post{
		Type: revision.Type, Thread: revision.Thread, Channel: revision.Channel, Author: why.Author, Via: why.Via,
		Title: earlier.Title, Body: earlier.Body, Sources: earlier.Sources, Supersedes: []sections.ID{id},
		Pins: storable(room.Board.Upkeep().NewestPins(earlier)),
	}
	if first := Retried(room, draft, room.Board.Successors(revision), now); first != nil {
		return first, nil
	}
	if draft.Type.Traits().LastWriteWins {
		sameTitle := sections.IDs(room.Board.Titled(draft.Type, draft.Title))
		draft.Supersedes = sortedIDs(slices.Concat(draft.Supersedes, sameTitle))
	}
	return draft, cmp.Or(checkRevertible(room, entry, revision), access.Check(room.Access(), caller, access.Revise, access.OfPost(revision)))
}

// checkEarlierText returns why the text before a revision cannot be written again, or nil. That text may be nil.
func checkEarlierText(revision, earlier *sections.Post) error {
	switch {
	case earlier == nil:
		return reason.NothingToRevert.Refuse(reason.Facts{ID: revision.ID})
	case revision.Record.IsImported():
		return reason.RevertOfImport.Refuse(reason.Facts{ID: revision.ID, Path: revision.Record.Path})
	case earlier.Declared() != "":
		return reason.RevertOutOfForce.Refuse(reason.Facts{ID: revision.ID, Status: earlier.Declared()})
	}
	return nil
}

func checkRevertible(room *state.Room, entry, revision *sections.Post) error {
	if room.Board.Status(revision.ID) == sections.Superseded {
		return NeedStanding(room, revision)
	}
	if revision != entry {
		return NeedStanding(room, entry)
	}
	return nil
}

// earlierText returns the post whose text a revert of this one writes again. It returns
// nil unless this is an answer or a revisable entry that replaced exactly one post of the board.
func earlierText(board *sections.Board, revision *sections.Post) *sections.Post {
	if revision.Type != sections.Answer && !revision.Type.Revisable() {
		return nil
	}
	replaced := board.Predecessors(revision)
	if len(replaced) != 1 {
		return nil
	}
	return replaced[0]
}

// leftSuperseded returns the earlier text that a withdrawal leaves with no standing successor, or "".
func leftSuperseded(board *sections.Board, post *sections.Post) sections.ID {
	target := board.Post(post.Target())
	if post.Type != sections.Withdraw || target == nil {
		return ""
	}
	earlier := earlierText(board, target)
	if checkEarlierText(target, earlier) != nil || board.Status(board.Latest(earlier).ID).Stands() {
		return ""
	}
	return earlier.ID
}
