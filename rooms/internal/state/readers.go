package state

import (
	"maps"
	"slices"
	"time"

	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// marks holds, for each member, the digest of every text that it was shown.
type marks map[string]map[sections.ID]uint32

// DigestRead returns the digest of the text that a member was shown of a post, or 0.
func (r *Room) DigestRead(alias string, id sections.ID) uint32 { return r.marks[alias][id] }

// PostsRead returns the posts that a member was shown, in no order.
func (r *Room) PostsRead(alias string) []sections.ID {
	return slices.Collect(maps.Keys(r.marks[alias]))
}

// Readers returns the members that were shown any text of a post, sorted.
func (r *Room) Readers(id sections.ID) []string {
	var readers []string
	for alias, read := range r.marks {
		if read[id] != 0 {
			readers = append(readers, alias)
		}
	}
	slices.Sort(readers)
	return readers
}

// AssumeMarksLost takes every member for a possible reader of every post on the board.
// After a crash nobody knows who read what in its last moments.
func (r *Room) AssumeMarksLost() {
	var newest time.Time
	for _, id := range r.Catalog.IDs() {
		if created := r.Board.Post(id).Created; created.After(newest) {
			newest = created
		}
	}
	for _, alias := range r.Aliases() {
		r.ChangeMember(alias).MarksLostUntil = newest
	}
}

// MayHaveLostMark reports whether a member has no mark for a post, and a crash may be the cause.
func (r *Room) MayHaveLostMark(alias string, post *sections.Post) bool {
	until := r.Member(alias).MarksLostUntil
	return !until.IsZero() && takesMarks(post) && !post.Created.After(until) && r.DigestRead(alias, post.ID) == 0
}

func takesMarks(post *sections.Post) bool { return post.IsEntry() || post.Type == sections.Answer }

// MarkRead makes a member a reader of a post, and no longer behind on the texts that it replaces.
func (r *Room) MarkRead(alias string, post *sections.Post) {
	member := r.Member(alias)
	if member == nil {
		return
	}
	if takesMarks(post) {
		r.setMark(alias, post.ID, post.Digest())
	}
	caughtUp := func(id sections.ID) bool {
		older := r.Board.Post(id)
		return older == nil || r.Board.Latest(older) == post
	}
	if slices.ContainsFunc(member.Behind, caughtUp) {
		r.ChangeMember(alias).Behind = slices.DeleteFunc(member.Behind, caughtUp)
	}
}

func (r *Room) setMark(alias string, id sections.ID, digest uint32) {
	if r.marks[alias][id] == digest {
		return
	}
	if r.marks[alias] == nil {
		r.marks[alias] = map[sections.ID]uint32{}
	}
	r.marks[alias][id] = digest
	r.changed.add(Marks, alias)
}

// ForgetRead makes a member no longer a reader of a post.
func (r *Room) ForgetRead(alias string, id sections.ID) {
	delete(r.marks[alias], id)
	r.changed.add(Marks, alias)
}

// ChangedFor returns the present texts of what a member read and is behind on.
func (r *Room) ChangedFor(alias string) []*sections.Post {
	var changed []*sections.Post
	for _, id := range r.Member(alias).Behind {
		older := r.Board.Post(id)
		if older == nil {
			continue
		}
		latest := r.Board.Latest(older)
		if r.DigestRead(alias, latest.ID) != latest.Digest() && !slices.Contains(changed, latest) {
			changed = append(changed, latest)
		}
	}
	return changed
}

// MarkTaskSeen notes which content of an open task a member would be reviewing.
func (r *Room) MarkTaskSeen(alias string, id sections.ID) {
	task, member := r.OpenTasks[id], r.Member(alias)
	if task == nil || member == nil || task.Worktree() == nil || !task.Passed(tasks.Implement) {
		return
	}
	if member.LookedAt == nil {
		member.LookedAt = map[sections.ID]string{}
	}
	member.LookedAt[id] = task.Worktree().Fingerprint
}
