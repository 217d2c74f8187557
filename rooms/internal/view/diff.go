package view

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"whiteboard/sections"
)

// MaxDiffBytes bounds a compact diff.
const MaxDiffBytes = 4000

// Diff returns the lines that differ between two posts' texts, in unified form
// with so many lines of context.
func Diff(before, after *sections.Post, context int) string {
	text := func(post *sections.Post) string {
		body := strings.TrimRight(post.Body, "\n") + "\n"
		if before.Title != after.Title {
			return "title: " + post.Title + "\n" + body
		}
		return body
	}
	diff, _ := udiff.ToUnified("", "", text(before), udiff.Lines(text(before), text(after)), context) // its own edits always apply
	if start := strings.Index(diff, "@@"); start >= 0 {
		return diff[start:]
	}
	return ""
}

// CompactDiff returns a short diff, or nothing if there is none that is short.
func CompactDiff(before, after *sections.Post) string {
	if diff := Diff(before, after, 1); FencedCost(diff) <= MaxDiffBytes {
		return diff
	}
	return ""
}
