package state

import "time"

// ImportMark is the commit that an import was made from.
type ImportMark struct {
	Commit string    `json:"commit,omitempty"`
	Time   time.Time `json:"time,omitzero"`
}

// ImportMarks holds the mark of the newest import from each repository, by its first name. It is the part Imports.
type ImportMarks map[string]ImportMark
