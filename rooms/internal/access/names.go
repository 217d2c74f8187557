package access

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Aliases that no member can have.
const (
	// Anonymous is the author of posts by a caller that gave no alias.
	Anonymous = "anonymous"
	// Human addresses every person signed in to the web pages.
	Human = "human"
)

// ServerAuthor signs what the server writes itself, such as a room's outcome. Such a post is never proven.
const ServerAuthor = "whiteboard"

// Near returns the names that a mistyped one may have meant, closest first.
func Near(name string, known []string) []string {
	const most = 3
	distance := func(other string) int { return levenshtein.ComputeDistance(name, other) }
	near := slices.DeleteFunc(slices.Clone(known), func(other string) bool {
		part := min(len(name), len(other)) >= 3 && (strings.Contains(other, name) || strings.Contains(name, other))
		return !part && distance(other) > min(2, len(name)/3)
	})
	slices.SortStableFunc(near, func(a, b string) int { return distance(a) - distance(b) })
	return near[:min(most, len(near))]
}
