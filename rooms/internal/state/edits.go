package state

import (
	"slices"
	"time"
)

// Checkout is where a member edits.
type Checkout struct {
	// Path is the worktree's root.
	Path string `json:"path,omitempty"`
	// Repository lists the repository's names. A client of the first release gives none.
	Repository []string `json:"repository,omitempty"`
}

// Edits are the files that a member has edited lately, and whom it shares them with.
type Edits struct {
	In Checkout `json:"in,omitzero"`
	// Paths are oldest first, as are Overlaps.
	Paths    []string  `json:"paths,omitempty"`
	Overlaps []Overlap `json:"overlaps,omitempty"`
}

// Overlap is what a member and one other have both edited.
type Overlap struct {
	With string `json:"with"`
	// Told are the paths that a notice has named or counted. The last InNotice of them are those of the latest, given at ToldAt.
	Told     []string  `json:"told,omitempty"`
	InNotice int       `json:"in_notice,omitempty"`
	ToldAt   time.Time `json:"told_at,omitzero"`
	// Untold are the paths that wait for the next notice.
	Untold []string `json:"untold,omitempty"`
}

func (e Edits) clone() Edits {
	e.In.Repository = slices.Clone(e.In.Repository)
	e.Paths = slices.Clone(e.Paths)
	e.Overlaps = slices.Clone(e.Overlaps)
	for i := range e.Overlaps {
		overlap := &e.Overlaps[i]
		overlap.Told = slices.Clone(overlap.Told)
		overlap.Untold = slices.Clone(overlap.Untold)
	}
	return e
}
