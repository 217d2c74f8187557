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

var citedPost = regexp.MustCompile(`^[cdaqfnlthr]-[0-9a-z]{8}$`)

// CitedPosts returns the sources that are post ids.
func CitedPosts(sources []string) []ID {
	var ids []ID
	for _, source := range sources {
		if source = strings.TrimSpace(source); len(source) == len("c-7k2mxa4e") && citedPost.MatchString(source) && !slices.Contains(ids, ID(source)) {
			ids = append(ids, ID(source))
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
	if parts == nil || strings.Contains(parts[1], "://") || (strings.Contains(parts[1], " ") && !strings.ContainsAny(parts[1], "./")) { // as in "met at 10:30"
		return Citation{}, false
	}
	first, _ := strconv.Atoi(parts[2])
	last, _ := strconv.Atoi(cmp.Or(parts[3], parts[2]))
	return Citation{Path: parts[1], First: first, Last: last, Commit: parts[4]}, true
}
