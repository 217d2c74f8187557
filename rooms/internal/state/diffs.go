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

// Diffs keeps the diffs of the latest rewrites for all of their readers. They are not saved.
type Diffs struct{ kept []keptDiff }

// Find returns the diff of a rewrite, if it is kept.
func (d *Diffs) Find(rewrite Rewrite) (diff string, found bool) {
	for _, kept := range d.kept {
		if kept.of.same(rewrite) {
			return kept.diff, true
		}
	}
	return "", false
}

// Keep adds the diff of a rewrite.
func (d *Diffs) Keep(rewrite Rewrite, diff string) {
	if len(d.kept) == MaxKeptDiffs {
		d.kept = d.kept[1:]
	}
	d.kept = append(d.kept, keptDiff{rewrite, diff})
}
