package work

import (
	"slices"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/sections"
)

// FileReport says how a file that the caller has published stands in the worktree that it came from.
type FileReport struct {
	// Path and Hash are those of the post's pin.
	Path    string `json:"path"`
	Hash    string `json:"hash"`
	Changed bool   `json:"changed,omitempty"`
}

// RecordFile notes whether a published file has changed. It returns the caller's standing entries that hold the published text.
func RecordFile(room *state.Room, caller access.Caller, file FileReport) ([]view.PostView, error) {
	if err := access.Check(room.Access(), caller, access.TakePart, access.Target{}); err != nil {
		return nil, err
	}
	var posts []*sections.Post
	for post := range room.Board.Entries(sections.Filter{}, nil) {
		if post.Author == caller.Alias && post.Publishes(file.Path, file.Hash) && room.Board.Status(post.ID).Stands() {
			posts = append(posts, post)
		}
	}
	published := sections.IDs(posts)
	member := room.ChangeMember(caller.Alias)
	member.Unpublished = slices.DeleteFunc(member.Unpublished, func(id sections.ID) bool {
		return slices.Contains(published, id) || !room.Board.Status(id).Stands()
	})
	if file.Changed {
		member.Unpublished = append(member.Unpublished, published...)
	}
	return view.Of(room).Headings(posts, len(posts)), nil
}
