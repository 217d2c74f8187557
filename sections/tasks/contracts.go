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
