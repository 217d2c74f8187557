package summary

import (
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
)

// Unpublished is a standing entry whose file has changed in its author's worktree.
type Unpublished struct {
	Post view.PostView `json:"post"`
	Path string        `json:"path"`
}

func unpublished(room *state.Room) []Unpublished {
	var found []Unpublished
	for _, alias := range room.Roster.Aliases() {
		for _, id := range room.Member(alias).Unpublished {
			post := room.Board.Post(id)
			if post == nil || !room.Board.Status(id).Stands() {
				continue
			}
			if file := post.Pins.PublishedFile(); file != nil {
				found = append(found, Unpublished{Post: view.Of(room).Heading(post), Path: file.Path})
			}
		}
	}
	return found
}
