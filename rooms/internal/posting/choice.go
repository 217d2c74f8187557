package posting

import (
	"slices"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// decideResolve fills in what a resolve settles, and the answer that it chooses, if any.
func decideResolve(room *state.Room, caller access.Caller, draft, entry, target *sections.Post) (refusal error) {
	if !mayChoose(room, caller, entry, target) {
		draft.Resolves, refusal = settledBy(room, caller, entry)
		return refusal
	}
	if err := checkChoice(room, entry, target); err != nil {
		return err
	}
	// The disputes of the other answers stay open, since those answers may stand again.
	board := room.Board
	disputes := slices.Concat(board.Disputes(entry), board.Disputes(target))
	draft.Chooses = target.ID
	draft.Resolves = sections.IDs(slices.Concat(disputes, board.Alternatives(target), board.Choices(entry.ID)))
	return nil
}

func mayChoose(room *state.Room, caller access.Caller, entry, target *sections.Post) bool {
	return canBeChosen(room.Board, entry, target) && access.Allows(room.Access(), caller, access.ChooseAnswer, access.OfPost(entry))
}

// canBeChosen reports whether a post is an answer that is in force.
// One that was passed over counts, so that a choice can be changed.
func canBeChosen(board *sections.Board, entry, target *sections.Post) bool {
	if entry.Type != sections.Question || target.Type != sections.Answer {
		return false
	}
	return board.Status(target.ID).InForce() || board.PassedOver(target.ID)
}

// checkChoice refuses a choice that would change nothing.
func checkChoice(room *state.Room, question, answer *sections.Post) error {
	if err := NeedStanding(room, question); err != nil {
		return err
	}
	status := room.Board.Status(question.ID)
	if room.Board.Chosen(answer.ID) && status == sections.Resolved {
		return reason.NothingToResolve.Refuse(reason.Facts{ID: question.ID, Status: status})
	}
	return nil
}
