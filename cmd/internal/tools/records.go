package tools

import (
	"regexp"
	"strings"
	"time"

	"whiteboard/rooms"
)

// plainPath matches a path that cannot be taken for anything else without quotes.
var plainPath = regexp.MustCompile(`^[\w./-]{1,250}$`)

// provenance says who wrote a post and when. A record has its date, its file and, outside a listing, all its authors.
func provenance(post *rooms.PostView) string {
	if post.Record == nil {
		return "by " + post.Author + ", " + ago(post.Created)
	}
	authors := post.Author
	if named := post.RecordAuthors(); len(named) > 0 {
		authors = strings.Join(quoteEach(named), ", ")
	}
	file := post.Record.Path
	if !plainPath.MatchString(file) {
		file = quoteStart(file, 250)
	}
	return "by " + authors + ", " + post.Created.UTC().Format(time.DateOnly) + ", from " + file
}

func isRemovedRecord(post *rooms.PostView) bool { return post.Record != nil && post.Record.Removed }
