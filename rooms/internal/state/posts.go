package state

import (
	"maps"
	"slices"

	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// FoundFile is what is at one path now: a file, a failure to read one, or with neither nothing.
type FoundFile struct {
	Path    string
	File    *format.File
	Failure error
}

// FileChange is what one file did to the board. Unreadable is set if that file cannot be read.
type FileChange struct {
	format.Change
	Unreadable bool
}

// PutFiles brings the board up to date with some paths. It also returns the posts whose stamps need looking at.
// It reads no status until all are on the board, so a thread is derived once however many of its replies come.
func (r *Room) PutFiles(files ...FoundFile) (changes []FileChange, restamp []sections.ID) {
	var touched, entries []sections.ID
	for _, found := range files {
		made, affected := r.Catalog.Set(found.Path, found.File, found.Failure)
		touched = append(touched, affected...)
		for _, change := range made {
			changes = append(changes, FileChange{change, found.Failure != nil})
			entries = append(entries, entriesAround(change.Before)...)
			entries = append(entries, entriesAround(change.After)...)
		}
	}
	r.MarkUnsaved(Overview)
	if r.Catalog.TakeAdoptedChange() {
		r.MarkUnsaved(Stamps)
	}
	for _, id := range distinct(entries) {
		r.track(id)
	}
	touched = distinct(touched)
	if len(r.Catalog.Restamps(touched)) == 0 {
		return changes, nil
	}
	return changes, touched
}

func distinct(ids []sections.ID) []sections.ID {
	slices.Sort(ids)
	return slices.Compact(ids)
}

// entriesAround returns every entry that the coming or going of a post can change. The post may be nil.
func entriesAround(post *sections.Post) []sections.ID {
	if post == nil {
		return nil
	}
	ids := append([]sections.ID{post.Entry()}, post.Supersedes...)
	if post.Data != nil {
		ids = append(ids, post.Data.Tasks...)
	}
	return ids
}

// track puts an entry into OpenTasks, Offers and Revisers, or takes it out.
func (r *Room) track(id sections.ID) {
	r.Plan.set(id, openTask(r.Board, id))
	delete(r.Offers, id)
	delete(r.Revisers, id)
	entry := r.Board.Post(id)
	if entry == nil || !entry.IsEntry() {
		return
	}
	if slices.ContainsFunc(entry.Supersedes, func(older sections.ID) bool { return r.Board.Post(older) == nil }) {
		r.Revisers[id] = entry
	}
	if entry.Type == sections.Handover && entry.Data != nil && r.Board.Status(id).Stands() && r.TakeoverOf(entry) == nil {
		r.Offers[id] = entry
	}
}

// openTask returns the open task that starts with a post, or nil.
func openTask(board *sections.Board, id sections.ID) *tasks.Task {
	entry := board.Post(id)
	if entry == nil || !entry.IsEntry() || entry.Type != sections.Task {
		return nil
	}
	if task := tasks.Of(board, entry); task.Open() {
		return task
	}
	return nil
}

// Thread returns the post with this id, and its entry.
func (r *Room) Thread(id sections.ID) (entry, post *sections.Post, err error) {
	post = r.Board.Post(id)
	if post != nil {
		entry = r.Board.Post(post.Entry())
	}
	if entry == nil || !entry.IsEntry() {
		return nil, nil, reason.NoPost.Refuse(reason.Facts{ID: id})
	}
	return entry, post, nil
}

// TakeoverOf returns the post by which a handover was taken, or nil.
func (r *Room) TakeoverOf(handover *sections.Post) *sections.Post {
	for _, post := range append([]*sections.Post{handover}, r.Board.Replies(handover.ID)...) {
		if post.IsTakeover() {
			return post
		}
	}
	return nil
}

// TasksOf returns a member's open tasks, oldest first.
func (r *Room) TasksOf(alias string) []*tasks.Task {
	owned := slices.DeleteFunc(slices.Collect(maps.Values(r.OpenTasks)), func(task *tasks.Task) bool { return task.Owner != alias })
	slices.SortFunc(owned, oldestFirst)
	return owned
}

// Asker returns who awaits a question's answer: its author, or whoever has taken over that member's work.
func (r *Room) Asker(question *sections.Post) string {
	asker := question.Author
	for _, takeover := range r.Board.Takeovers(question.ID) {
		if takeover.Data.From == asker {
			asker = takeover.Author
		}
	}
	return asker
}

// Vanished returns a post whose file has gone, or nil.
func (r *Room) Vanished(id sections.ID) *sections.Post { return r.vanished[id] }

// MarkVanished remembers a post whose file has gone.
func (r *Room) MarkVanished(post *sections.Post) { r.vanished[post.ID] = post }

// MarkReturned forgets that a post's file had gone.
func (r *Room) MarkReturned(id sections.ID) { delete(r.vanished, id) }
