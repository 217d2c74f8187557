package life

import (
	"slices"

	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// CheckOmit refuses an id that names no thread of the room.
func CheckOmit(room *state.Room, omit []sections.ID) error {
	for _, id := range omit {
		post := room.Board.Post(id)
		if post == nil {
			return reason.OmitsUnknown.Refuse(reason.Facts{ID: id})
		}
		if !post.IsEntry() {
			return reason.OmitsReply.Refuse(reason.Facts{ID: id, OtherID: post.Thread})
		}
	}
	return nil
}

// omitted holds the posts that a close leaves out.
type omitted map[sections.ID]bool

// omittedBy returns the posts of some threads and of all their revisions, older and newer.
// So no text stands in the archive only because its successor stayed behind.
func omittedBy(board *sections.Board, omit []sections.ID) omitted {
	out := omitted{}
	for _, id := range omit {
		entry := board.Post(id)
		if entry == nil || out[id] { // its file may have gone since the close began
			continue
		}
		for _, revision := range board.Revisions(entry) {
			out[revision.ID] = true
			for _, reply := range slices.Concat(board.Replies(revision.ID), board.Upkeep().Repins(revision.ID)) {
				out[reply.ID] = true
			}
		}
	}
	return out
}

// removeFrom takes the omitted posts out of a record, whose posts are copies, and leaves no link to them.
func (o omitted) removeFrom(record []*sections.Post) []*sections.Post {
	if len(o) == 0 {
		return record
	}
	record = slices.DeleteFunc(record, func(post *sections.Post) bool { return o[post.ID] })
	for _, post := range record {
		post.Supersedes = slices.DeleteFunc(slices.Clone(post.Supersedes), func(id sections.ID) bool { return o[id] })
		post.Sources = slices.Clone(post.Sources)
		for i, source := range post.Sources {
			if cited := sections.CitedPosts([]string{source}); len(cited) > 0 && o[cited[0]] {
				post.Sources[i] = "a post that was left out when its room closed (" + string(cited[0]) + ")"
			}
		}
	}
	return record
}
