// Package view is the one view of a post. Every read, wait, search, brief,
// inbox and page shows a post through a Viewer, so that all give the same status.
package view

import (
	"slices"
	"time"

	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/words"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// TitleChars is how much of a title is shown. Only a file can have a longer one.
const TitleChars = 1000

// mostLinks is how many of the posts that supersede or contest a post are named.
const mostLinks = 10

// PostView is a post with all that is derived about it. Its Body may be a part, or left out.
type PostView struct {
	sections.Post
	Status       sections.Status `json:"status"`
	SupersededBy []sections.ID   `json:"superseded_by,omitempty"`
	// ContestedBy lists the rivals and the open disputes. A proposal that is disputed has them, and stays proposed.
	ContestedBy []sections.ID `json:"contested_by,omitempty"`
	Unsourced   bool          `json:"unsourced,omitempty"`
	// Ends is "done" or "abandoned" on the step that ends a task.
	Ends string `json:"ends,omitempty"`
	// Chosen is set on an answer that a resolve has chosen.
	Chosen bool `json:"chosen,omitempty"`
	// Confirmed is its newest standing confirmation.
	Confirmed *Confirmation `json:"confirmed,omitempty"`
	// Addressee is whom a question is for now.
	Addressee string `json:"addressee,omitempty"`
	Replies   int    `json:"replies,omitempty"`
	// ThreadTitle and ThreadStatus are those of a reply's entry.
	ThreadTitle  string          `json:"thread_title,omitempty"`
	ThreadStatus sections.Status `json:"thread_status,omitempty"`
	// Archive is set on a post that is in the room's archive, and not in the room.
	Archive string `json:"archive,omitempty"`
	// SuccessorDiff leads from such a post to the room's text that supersedes it.
	SuccessorDiff string `json:"successor_diff,omitempty"`
	// Length is that of the whole body in bytes, and Offset is where Body starts in it.
	Length int `json:"length"`
	Offset int `json:"offset,omitempty"`
	// Rest is the cursor with which reading its thread goes on, if Body stops short.
	Rest string `json:"rest,omitempty"`

	// older and newer are the texts that AddDiffs compares.
	older, newer *sections.Post
}

// Confirmation says who confirmed a post, and when.
type Confirmation struct {
	ID sections.ID `json:"id"`
	By string      `json:"by"`
	At time.Time   `json:"at"`
}

// Viewer shows the posts of one board: a room's own, or its archive's as that room sees them.
type Viewer struct {
	room *state.Room
	// reader is the member that becomes a reader of what Show shows.
	reader string
	// archive and overlay are set if the board is that of the caller's archive.
	archive string
	overlay Overlay
}

// Of returns the viewer of a room's own posts.
func Of(room *state.Room) Viewer { return Viewer{room: room} }

// For is Of for a member, which becomes a reader of each post that it is shown in full.
func For(room *state.Room, reader string) Viewer { return Viewer{room: room, reader: reader} }

// OfArchive returns the viewer of an archive's posts, for the room that has this overlay.
func OfArchive(archive *state.Room, overlay Overlay) Viewer {
	return Viewer{room: archive, archive: archive.Name(), overlay: overlay}
}

// Post returns the post with this id, or nil.
func (v Viewer) Post(id sections.ID) *sections.Post { return v.room.Board.Post(id) }

// Heading returns a post without its body and its sources.
func (v Viewer) Heading(post *sections.Post) PostView {
	board := v.room.Board
	view := PostView{
		Post: *post, Archive: v.archive, Replies: len(board.Replies(post.ID)), Length: len(post.Body),
		Unsourced: len(post.Sources) == 0 && post.Type.Asserts() && v.room.IsArchive(),
	}
	v.setStatus(&view, post)
	view.Ends = tasks.EndingOf(post)
	if confirm := board.Upkeep().Confirmation(post); confirm != nil {
		view.Confirmed = &Confirmation{ID: confirm.ID, By: confirm.Author, At: confirm.Created}
	}
	if post.Type == sections.Question {
		view.Addressee = board.Referral(post).To
	}
	if entry := board.Post(post.Thread); entry != nil {
		view.ThreadTitle = words.Clip(entry.Title, 200)
		view.ThreadStatus = v.statusOf(entry)
	}
	return withoutText(view)
}

func withoutText(view PostView) PostView {
	view.Title = words.Clip(view.Title, TitleChars)
	view.OwnStatus = words.Clip(view.OwnStatus, TitleChars)
	view.Body = ""
	view.Sources = nil
	view.Data = nil
	view.Pins = nil
	view.Record = recordInHeading(view.Record)
	return view
}

// statusOf also knows of successors that cannot be read, and of those in the overlay.
func (v Viewer) statusOf(post *sections.Post) sections.Status {
	_, replaced := v.overlay.successorOf(post)
	if replaced || v.room.Catalog.HiddenSuccessors(post.ID) != nil {
		return sections.Superseded
	}
	return v.room.Board.Status(post.ID)
}

func (v Viewer) setStatus(view *PostView, post *sections.Post) {
	view.Status = v.statusOf(post)
	view.Chosen = v.room.Board.Chosen(post.ID)
	view.SupersededBy = sections.IDs(words.First(v.room.Board.Successors(post), mostLinks))
	if hidden := v.room.Catalog.HiddenSuccessors(post.ID); hidden != nil {
		view.SupersededBy = slices.Clone(words.First(hidden, mostLinks))
	}
	if successor, replaced := v.overlay.successorOf(post); replaced {
		view.SupersededBy = append(view.SupersededBy, successor.post.ID)
		view.older = post
		view.newer = successor.post
	}
	if view.Status == sections.Contested || view.Status == sections.Proposed {
		view.ContestedBy = sections.IDs(words.First(v.contesting(post), mostLinks))
	}
}

func (v Viewer) contesting(post *sections.Post) []*sections.Post {
	board := v.room.Board
	against := slices.Concat(board.FirstRivals(post, mostLinks), board.Disputes(post))
	for _, answer := range board.Answers(post.ID) {
		if board.Status(answer.ID) == sections.Contested {
			against = append(against, answer)
		}
	}
	return against
}

// Headings returns the headings of the first few posts.
func (v Viewer) Headings(posts []*sections.Post, most int) []PostView {
	var views []PostView
	for _, post := range words.First(posts, most) {
		views = append(views, v.Heading(post))
	}
	return views
}

// Whole returns a post with all of its text.
func (v Viewer) Whole(post *sections.Post) PostView {
	view := v.Heading(post)
	view.Post = *post
	return view
}

func (v Viewer) wholes(posts []*sections.Post) []PostView {
	var views []PostView
	for _, post := range posts {
		views = append(views, v.Whole(post))
	}
	return views
}

// Outcome returns a thread's standing answers, after the resolve that settled them.
func Outcome(board *sections.Board, entry sections.ID) []*sections.Post {
	if resolution := board.Resolution(entry); resolution != nil {
		return append([]*sections.Post{resolution}, board.Answers(entry)...)
	}
	return board.Answers(entry)
}

// withContext returns an entry, and what its reader must see with it: its outcome and the open disputes.
func withContext(board *sections.Board, entry *sections.Post) []*sections.Post {
	posts := append([]*sections.Post{entry}, Outcome(board, entry.ID)...)
	for _, post := range slices.Clone(posts) {
		posts = append(posts, board.Disputes(post)...)
	}
	return posts
}

// Newest returns the first few entries that a filter picks.
func Newest(board *sections.Board, filter sections.Filter, most int) []*sections.Post {
	if most == 0 {
		return nil
	}
	var entries []*sections.Post
	for entry := range board.Entries(filter, nil) {
		entries = append(entries, entry)
		if len(entries) == most {
			break
		}
	}
	return entries
}

// TitledInForce returns the entries with a title that are in force, oldest first.
func TitledInForce(board *sections.Board, entryType sections.Type, title string) []*sections.Post {
	return slices.DeleteFunc(slices.Clone(board.Titled(entryType, title)), func(entry *sections.Post) bool {
		return !board.Status(entry.ID).InForce()
	})
}

// Name returns the name of the room whose board it shows.
func (v Viewer) Name() string { return v.room.Name() }
