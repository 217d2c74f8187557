package tasks

import (
	"fmt"
	"slices"

	"whiteboard/sections"
)

// Contracts returns the present revisions of the contracts that the task names.
func (t *Task) Contracts() []sections.ID {
	var ids []sections.ID
	for _, id := range t.Entry.Data.Contracts {
		if named := t.board.Post(id); named != nil {
			ids = append(ids, t.board.Latest(named).ID)
		}
	}
	return ids
}

// Texts returns the digests of some contracts' present texts, for Data.ContractTexts.
// Every contract must be on the board.
func Texts(board *sections.Board, contracts []sections.ID) []string {
	var digests []string
	for _, id := range contracts {
		digests = append(digests, hexDigest(board.Post(id)))
	}
	return digests
}

func hexDigest(contract *sections.Post) string { return fmt.Sprintf("%08x", contract.Digest()) }

// RevisedSince returns the task's contracts that were revised or edited since a post of its thread.
func (t *Task) RevisedSince(post *sections.Post) []sections.ID {
	recorded := post.Data
	unchanged := func(id sections.ID) bool {
		if !slices.Contains(recorded.Contracts, id) {
			return false
		}
		if len(recorded.ContractTexts) == 0 {
			return true // Without digests, an edit to the file cannot be detected.
		}
		return slices.Contains(recorded.ContractTexts, hexDigest(t.board.Post(id)))
	}
	return slices.DeleteFunc(t.Contracts(), unchanged)
}

// BuiltOn returns the revisions of its contracts that the work is known to follow: those at which it was done,
// or else those on which a check last passed after the owner was shown them, or else those that the task named.
func (t *Task) BuiltOn() []sections.ID {
	if t.Done() {
		return t.Ended.Data.Contracts
	}
	for _, run := range slices.Backward(t.Runs) {
		coversAll := len(run.Data.Contracts) == len(t.Entry.Data.Contracts)
		if t.isOwnersPass(run) && coversAll && len(run.Data.Unread) == 0 {
			return run.Data.Contracts
		}
	}
	return t.Entry.Data.Contracts
}

func (t *Task) isOwnersPass(run *sections.Post) bool {
	return t.everOwnedBy(run.Author) && succeeded(run.Data.Run) && !run.Data.Run.Disturbed
}

// CheckedAgainst reports whether every check has passed since the owner was shown a contract's present revision.
func (t *Task) CheckedAgainst(contract sections.ID) bool {
	for _, name := range t.Spec.Data.Checks {
		passedSince := func(run *sections.Post) bool {
			knewIt := !slices.Contains(run.Data.Unread, contract) && !slices.Contains(t.RevisedSince(run), contract)
			return run.Data.Run.Check == name && t.isOwnersPass(run) && knewIt
		}
		if !slices.ContainsFunc(t.Runs, passedSince) {
			return false
		}
	}
	return true
}
