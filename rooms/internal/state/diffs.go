package state

import "whiteboard/sections"

// MaxKeptDiffs is how many diffs a room keeps. Beyond that the oldest goes.
const MaxKeptDiffs = 64

// Rewrite is a text, and the text that took its place.
type Rewrite struct{ Before, After *sections.Post }

// same compares the texts, since a stamp replaces a post and an edit keeps its id.
func (w Rewrite) same(other Rewrite) bool {
	return sameText(w.Before, other.Before) && sameText(w.After, other.After)
}

func sameText(a, b *sections.Post) bool { return a.Title == b.Title && a.Body == b.Body }

type keptDiff struct {
	of   Rewrite
	diff string
}

// KeptDiff returns the diff of a rewrite, if the room has it.
func (r *Room) KeptDiff(rewrite Rewrite) (diff string, found bool) {
	for _, kept := range r.diffs {
		if kept.of.same(rewrite) {
			return kept.diff, true
		}
	}
	return "", false
}

// KeepDiff keeps the diff of a rewrite for all of its readers. It is not saved.
func (r *Room) KeepDiff(rewrite Rewrite, diff string) {
	if len(r.diffs) == MaxKeptDiffs {
		r.diffs = r.diffs[1:]
	}
	r.diffs = append(r.diffs, keptDiff{rewrite, diff})
}
