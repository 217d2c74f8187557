package web

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"whiteboard/rooms"
	"whiteboard/sections"
)

var languageName = regexp.MustCompile(`^[a-z0-9+]+$`)

// withoutTitleLine returns a record's body without a first heading that only repeats the title above it.
func withoutTitleLine(record *sections.Post) string {
	first, rest, _ := strings.Cut(strings.TrimLeft(record.Body, "\r\n"), "\n")
	if strings.HasPrefix(first, "# ") && strings.HasSuffix(sections.Slug(first), sections.Slug(record.Title)) {
		return rest
	}
	return record.Body
}

// markdownOf returns a post's body as Markdown. The text of a published file of any other kind is a block of code.
func markdownOf(post *sections.Post) string {
	if post.Record != nil {
		return withoutTitleLine(post)
	}
	file := post.Pins.PublishedFile()
	if file == nil {
		return post.Body
	}
	language := strings.ToLower(strings.TrimPrefix(path.Ext(file.Path), "."))
	if slices.Contains([]string{"md", "markdown"}, language) {
		return post.Body
	}
	fence := rooms.Fence(post.Body)
	return fence + languageName.FindString(language) + "\n" + post.Body + "\n" + fence
}
