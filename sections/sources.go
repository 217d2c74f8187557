package sections

import (
	"regexp"
	"slices"
	"strings"
)

// CleanSources drops the blank sources.
func CleanSources(sources []string) []string {
	var kept []string
	for _, source := range sources {
		if strings.TrimSpace(source) != "" {
			kept = append(kept, source)
		}
	}
	return kept
}

var generatedID = regexp.MustCompile(`^[a-z]-[0-9a-z]{8}$`)

// IsGeneratedID reports whether an id has the shape of one that the server gives.
func IsGeneratedID(id ID) bool {
	if !generatedID.MatchString(string(id)) {
		return false
	}
	letter := string(id[:1])
	return letter == replyLetter || slices.ContainsFunc(table, func(row Traits) bool { return row.Letter == letter })
}

// CitedPosts returns the sources that are post ids.
func CitedPosts(sources []string) []ID {
	var ids []ID
	for _, source := range sources {
		id := ID(strings.TrimSpace(source))
		if IsGeneratedID(id) && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// WordOf returns the source of a post for which a person gave no other.
func WordOf(alias string) string { return "the word of " + alias }

var hash = regexp.MustCompile(`^[0-9a-fA-F]{4,64}$`)

// IsHash reports whether text can name a git object, and nothing else.
func IsHash(text string) bool { return hash.MatchString(text) }
