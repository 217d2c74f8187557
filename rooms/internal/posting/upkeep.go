package posting

import (
	"cmp"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/limits"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/words"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// driftSource is the source of every drift dispute.
const driftSource = "whiteboard verify"

// DraftRepin checks a repin.
func DraftRepin(checker limits.Checker, caller access.Caller, pins *sections.Pins) (*sections.Post, error) {
	draft, err := Draft(checker, caller, sections.Repin, "", Text{Pins: pins})
	if err == nil && draft.Pins == nil {
		return nil, reason.BadPins.Refuse(reason.Facts{Argument: "places"})
	}
	return draft, err
}

// PinnedAlready returns the result of a repin that repeats a post's own newest pins, or nil.
// Unlike one who repeats a post's text, its caller has not read the post.
func PinnedAlready(room *state.Room, id sections.ID, pins *sections.Pins) *Written {
	post := room.Board.Post(id)
	if post == nil || room.Board.Upkeep().LastPinned(post) != post || !post.CanCite() || !pins.Equal(post.Pins) {
		return nil
	}
	return describe(room, post, OutcomeUnchanged)
}

// DecideRepin gives a post fresh pins, unless they are its newest already. Then it returns the post that holds them.
func DecideRepin(room *state.Room, about sections.ID, draft sections.Post) (*sections.Post, error) {
	_, target, err := attach(room, about, &draft)
	if err != nil {
		return nil, err
	}
	if !target.CanCite() {
		return nil, reason.NotPinnable.Refuse(reason.Facts{ID: target.ID, Type: target.Type})
	}
	if holder := room.Board.Upkeep().LastPinned(target); draft.Pins.Equal(holder.Pins) {
		return holder, nil
	}
	return &draft, NeedStanding(room, target)
}

// DraftDrift checks a dispute which says that cited code has changed. The key names that change.
func DraftDrift(checker limits.Checker, caller access.Caller, key, text string) (*sections.Post, error) {
	draft, draftErr := Draft(checker, caller, sections.Dispute, "", Text{Body: text, Sources: []string{driftSource}})
	if err := cmp.Or(draftErr, NeedText("key", key), limits.Length("key", key, limits.RefChars), NeedText("content", text)); err != nil {
		return nil, err
	}
	draft.Data = &sections.Data{Drift: words.ValidUTF8(key)}
	return draft, nil
}

// DecideDrift disputes a post, unless it has an open drift dispute or ever had one with that key.
func DecideDrift(room *state.Room, about sections.ID, draft sections.Post) (*sections.Post, error) {
	entry, target, err := attach(room, about, &draft)
	if err != nil {
		return nil, err
	}
	upkeep := room.Board.Upkeep()
	if open := upkeep.OpenDrifts(target); len(open) > 0 {
		return open[0], nil
	}
	if earlier := upkeep.Drift(target, draft.Data.Drift); earlier != nil {
		return earlier, nil
	}
	return &draft, checkDispute(room, entry, target)
}

// pinsNothing reports whether a post confirms cited lines without saying what they are now.
func pinsNothing(board *sections.Board, post *sections.Post) bool {
	target := board.Post(post.Target())
	return post.Type == sections.Confirm && post.Pins == nil && target != nil && target.CitesLines()
}
