package inbox

import (
	"cmp"
	"slices"
	"time"

	"whiteboard/rooms/internal/presence"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/rooms/internal/words"
	"whiteboard/sections"
)

// TakeInEdits puts files that were changed from outside on the board, and tells the members.
// They are one step, so a renamed file is not seen to go and come. It returns the posts to stamp again.
func TakeInEdits(room *state.Room, files []state.FoundFile, now time.Time) (restamp []sections.ID) {
	before, unreadable := map[sections.ID]*sections.Post{}, map[sections.ID]bool{}
	changes, restamp := room.PutFiles(files...)
	for _, change := range changes {
		id := cmp.Or(change.After, change.Before).ID
		unreadable[id] = change.Unreadable
		if _, seen := before[id]; !seen {
			before[id] = change.Before
		}
	}
	var arrivals []*sections.Post
	for id := range before {
		was, is := cmp.Or(before[id], room.Vanished(id)), room.Board.Post(id)
		switch {
		case was == nil && is != nil:
			arrivals = append(arrivals, is)
		case was != nil && is == nil:
			tellOfRemoval(room, was, unreadable[id], now)
		case was != nil:
			tellOfReturn(room, is, now)
			tellOfEdit(room, was, is, now)
			tellOfNewLinks(room, was, is, now)
		}
	}
	slices.SortFunc(arrivals, sections.Compare)
	known := newAudiences()
	for _, post := range arrivals {
		deliver(room, post, false, known, now)
	}
	presence.RaiseAlarms(room, now)
	room.WakeEveryone()
	return restamp
}

func tellOfEdit(room *state.Room, before, after *sections.Post, now time.Time) {
	if before.Digest() == after.Digest() {
		return
	}
	diff := ""
	if len(after.Redactions) <= len(before.Redactions) { // the diff of a redaction that git brings would show the text
		diff = diffOf(room, state.Rewrite{Before: before, After: after})
	}
	for _, alias := range readersOf(room, after) {
		room.ChangeMember(alias).FallBehind(after.ID)
		room.Tell(alias, state.Item{Kind: state.Edited, About: after.ID, Text: diff}, now)
	}
	room.RecordEvent(state.Event{Kind: "edited", Post: after.ID}, now)
	presence.SettleWaits(room, after, now)
}

// tellOfRemoval says nothing of a file that is only unreadable, since someone is editing it.
func tellOfRemoval(room *state.Room, post *sections.Post, unreadable bool, now time.Time) {
	room.MarkVanished(post)
	if unreadable {
		return
	}
	for _, alias := range readersOf(room, post) {
		room.Tell(alias, state.Item{Kind: state.Removed, About: post.ID, Text: words.Clip(post.Title, view.TitleChars)}, now)
	}
	room.RecordEvent(state.Event{Kind: "removed", Post: post.ID}, now)
}

// tellOfReturn tells of a post that had vanished, but only those who were shown that it had.
func tellOfReturn(room *state.Room, post *sections.Post, now time.Time) {
	if room.Vanished(post.ID) == nil {
		return
	}
	room.MarkReturned(post.ID)
	for _, alias := range readersOf(room, post) {
		if room.Member(alias).KnowsRemoved(post.ID) {
			room.Tell(alias, state.Item{Kind: state.Posted, Post: post.ID}, now)
		}
	}
}

// CatchUp delivers what happened to the files while the room was not loaded.
// arrived holds the posts that the members had been told of.
func CatchUp(room *state.Room, arrived map[sections.ID]bool, now time.Time) {
	for _, alias := range room.Aliases() {
		for _, id := range room.PostsRead(alias) {
			catchUpReader(room, alias, id, now)
		}
	}
	var missed []*sections.Post
	for _, id := range room.Catalog.IDs() {
		if !arrived[id] {
			missed = append(missed, room.Board.Post(id))
		}
	}
	slices.SortFunc(missed, sections.Compare)
	known := newAudiences()
	for _, post := range missed {
		deliver(room, post, post.Via != sections.ViaFile, known, now)
	}
}

func catchUpReader(room *state.Room, alias string, id sections.ID, now time.Time) {
	post, member := room.Board.Post(id), room.Member(alias)
	switch {
	case post == nil && room.Catalog.Unreadable(id):
	case post == nil:
		room.ForgetRead(alias, id)
		if !member.KnowsRemoved(id) {
			room.Tell(alias, state.Item{Kind: state.Removed, About: id}, now)
		}
	case post.Digest() != room.DigestRead(alias, id) && !slices.Contains(member.Behind, id):
		room.ChangeMember(alias).FallBehind(id)
		room.Tell(alias, state.Item{Kind: state.Edited, About: id}, now)
	}
}
