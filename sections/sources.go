package sections

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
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

// isGeneratedID reports whether text has the shape of an id that the server gives.
func isGeneratedID(text string) bool {
	if !generatedID.MatchString(text) {
		return false
	}
	letter := text[:1]
	return letter == replyLetter || slices.ContainsFunc(table, func(row Traits) bool { return row.Letter == letter })
}

// CitedPosts returns the sources that are post ids.
func CitedPosts(sources []string) []ID {
	var ids []ID
	for _, source := range sources {
		id := ID(strings.TrimSpace(source))
		if isGeneratedID(string(id)) && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

var (
	hash     = regexp.MustCompile(`^[0-9a-fA-F]{4,64}$`)
	citation = regexp.MustCompile(`^(.+?):(\d{1,9})(?:-(\d{1,9})|:\d+)?(?:@(\S+))?$`)
)

// IsHash reports whether text can name a git object, and nothing else.
func IsHash(text string) bool { return hash.MatchString(text) }

// Citation is a source of the form path:line[-line][@commit].
type Citation struct {
	Path        string
	First, Last int
	// Commit is as it was written, and may be no hash.
	Commit string
}

// ParseCitation reports whether a source cites lines of a file.
func ParseCitation(source string) (Citation, bool) {
	parts := citation.FindStringSubmatch(strings.TrimSpace(source))
	if parts == nil {
		return Citation{}, false
	}
	isURL := strings.Contains(parts[1], "://")
	isProse := strings.Contains(parts[1], " ") && !strings.ContainsAny(parts[1], "./") // as in "met at 10:30"
	if isURL || isProse {
		return Citation{}, false
	}
	first, _ := strconv.Atoi(parts[2])
	last, _ := strconv.Atoi(cmp.Or(parts[3], parts[2]))
	return Citation{Path: parts[1], First: first, Last: last, Commit: parts[4]}, true
}
