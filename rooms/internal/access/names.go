package access

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"whiteboard/sections"
)

// Aliases that no member can have.
const (
	// Anonymous is the author of posts by a caller that gave no alias.
	Anonymous = "anonymous"
	// Human addresses every person signed in to the web pages.
	Human = "human"
)

// maxNameBytes keeps a name usable as a folder name on every file system.
const maxNameBytes = 200

// ErrTooLong marks a name that is refused only for its length.
var ErrTooLong = errors.New("is too long")

// FoldName returns the slug of a room name, an alias or a channel.
func FoldName(name string, maxChars int) (string, error) {
	if strings.ContainsAny(name, `/\`) || strings.Contains(name, "..") {
		return "", errors.New(`must not hold a path (/, \ or ..)`)
	}
	slug := sections.Slug(name)
	if slug == "" {
		return "", errors.New("needs a letter or a digit")
	}
	if utf8.RuneCountInString(slug) > maxChars || len(slug) > maxNameBytes {
		return "", fmt.Errorf("%w: the limit name_chars is %d", ErrTooLong, maxChars)
	}
	return slug, nil
}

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
