package posting

import (
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/sections"
)

// Outcome says what a write did.
type Outcome string

// The outcomes.
const (
	OutcomeCreated   Outcome = "created"
	OutcomeRevised   Outcome = "revised"
	OutcomeUnchanged Outcome = "unchanged"
)

// Written is the result of a write.
type Written struct {
	Outcome Outcome `json:"outcome"`
	// PostView is the post, without its body.
	view.PostView
	// Told lists the members that it woke.
	Told []string `json:"told,omitempty"`
	// Rivals contest it. Near have almost its title, and InArchive the same one.
	Rivals    []view.PostView `json:"rivals,omitempty"`
	Near      []view.PostView `json:"near,omitempty"`
	InArchive []view.PostView `json:"in_archive,omitempty"`
	// Namesakes are the records and proposals of its own room that have its title. They do not contest it.
	Namesakes []view.PostView `json:"namesakes,omitempty"`
	// SourcesDropped is set on a revision that cites nothing, of a text that did.
	SourcesDropped bool `json:"sources_dropped,omitempty"`
	// Unlinked is the path of the file that the replaced text was published from, if this text no longer follows that file.
	Unlinked string `json:"unlinked,omitempty"`
	// LeftSuperseded is set on the withdrawal of a revision. It is the earlier text, which a revert brings back.
	LeftSuperseded sections.ID `json:"left_superseded,omitempty"`
	// NothingPinned is set on a confirmation without pins, of a post that cites lines.
	NothingPinned bool `json:"nothing_pinned,omitempty"`
	// ThreadStatus is that of a reply's entry.
	ThreadStatus sections.Status `json:"thread_status,omitempty"`
}

// Unchanged is the result of a write that only repeats a post. Who writes
// the same text relies on it, and so becomes its reader.
func Unchanged(room *state.Room, alias string, post *sections.Post) *Written {
	if post.Type.Revisable() {
		room.MarkRead(alias, post)
	}
	return describe(room, post, OutcomeUnchanged)
}

// Stored is the result of a write whose post is now on the board.
func Stored(room *state.Room, post *sections.Post, told []string) *Written {
	written := describe(room, post, OutcomeCreated)
	written.Told = told
	if len(post.Supersedes) > 0 {
		older := room.Board.Post(post.Supersedes[0])
		written.Outcome = OutcomeRevised
		written.SourcesDropped = older != nil && len(givenSources(older)) > 0 && len(givenSources(post)) == 0
		written.Unlinked = unlinkedFile(older, post)
	}
	return written
}

func describe(room *state.Room, post *sections.Post, outcome Outcome) *Written {
	const mostRivals = 5
	viewer := view.Of(room)
	return &Written{
		Outcome: outcome, PostView: viewer.Heading(post),
		Rivals: viewer.Headings(room.Board.Rivals(post), mostRivals), ThreadStatus: room.Board.Status(post.Thread),
		LeftSuperseded: leftSuperseded(room.Board, post), NothingPinned: pinsNothing(room.Board, post),
	}
}

// unlinkedFile returns the file that an older text was taken from and its revision is not, or "". The older text may be nil.
func unlinkedFile(older, revision *sections.Post) string {
	if older == nil || older.Pins.PublishedFile() == nil || revision.Pins.PublishedFile() != nil {
		return ""
	}
	return older.Pins.PublishedFile().Path
}
