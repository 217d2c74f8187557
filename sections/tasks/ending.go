package tasks

import (
	"slices"

	"whiteboard/sections"
)

// EndingOf returns "done" or "abandoned" for a step that says so of its task, and "" for any other post.
func EndingOf(post *sections.Post) string {
	switch {
	case post.Type != sections.Step || post.Data == nil:
		return ""
	case post.Data.Abandoned:
		return "abandoned"
	case slices.Contains(post.Data.Passed, string(Finish)):
		return "done"
	}
	return ""
}
