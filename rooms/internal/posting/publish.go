package posting

import (
	"slices"

	"whiteboard/rooms/internal/state"
	"whiteboard/sections"
)

// KeepsTitle reports whether an entry takes the title of the one that it replaces.
// A file may be published again without a title, because the hook that asks for that prints none.
func (e Entry) KeepsTitle() bool {
	return e.Title == "" && len(e.Supersedes) == 1 && e.Pins.PublishedFile() != nil
}

// TitleOf returns the title of a post of the room, or "" if there is none such.
func TitleOf(room *state.Room, id sections.ID) string {
	if post := room.Board.Post(id); post != nil {
		return post.Title
	}
	return ""
}

// linksAnew reports whether a draft is taken from a file that the current post is not linked to.
func linksAnew(draft, current *sections.Post) bool {
	file := draft.Pins.PublishedFile()
	return file != nil && !current.Publishes(file.Path, file.Hash)
}

// onlyLinks reports whether a draft links the current post's own text to a file.
func onlyLinks(draft, current *sections.Post) bool {
	return draft.Body == current.Body && linksAnew(draft, current)
}

// givenSources returns a post's sources without its published file, which the client adds unasked.
func givenSources(post *sections.Post) []string {
	file := post.Pins.PublishedFile()
	if file == nil {
		return post.Sources
	}
	return slices.DeleteFunc(slices.Clone(post.Sources), func(source string) bool { return source == file.Path })
}
