package view

import (
	"slices"

	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/words"
	"whiteboard/sections"
)

// Overlay is what a room has superseded of its archive, which learns of that only at the close.
// It is a copy, so that the room's lock need not be held while the archive is read.
type Overlay map[overlayKey]successor

// overlayKey holds the type too, since an entry is superseded only by its like.
type overlayKey struct {
	id        sections.ID
	entryType sections.Type
}

// successor is a text that stands in place of another, with its heading from the board that holds it.
type successor struct {
	post    *sections.Post
	heading PostView
}

// OverlayOf returns a room's overlay.
func OverlayOf(room *state.Room) Overlay {
	overlay := Overlay{}
	for _, reviser := range room.Revisers {
		for _, id := range reviser.Supersedes {
			if newer := Replacement(room, &sections.Post{ID: id, Type: reviser.Type}); newer != nil {
				overlay[overlayKey{id, reviser.Type}] = successor{newer, Of(room).Heading(newer)}
			}
		}
	}
	return overlay
}

func (o Overlay) successorOf(archived *sections.Post) (successor, bool) {
	found, replaced := o[overlayKey{archived.ID, archived.Type}]
	return found, replaced
}

// standingInPlaceOf returns the text that now stands for a superseded post, if any does.
func (v Viewer) standingInPlaceOf(post *sections.Post) (successor, bool) {
	latest := v.room.Board.Latest(post)
	for _, archived := range []*sections.Post{post, latest} {
		if inRoom, replaced := v.overlay.successorOf(archived); replaced {
			return inRoom, true
		}
	}
	heading := v.Heading(latest)
	return successor{latest, heading}, latest != post && heading.Status.Stands()
}

// Replacement returns the room's standing post that supersedes one of its archive, or nil.
func Replacement(room *state.Room, archived *sections.Post) *sections.Post {
	for _, newer := range room.Board.Successors(archived) {
		latest := room.Board.Latest(newer)
		if room.Board.Status(latest.ID).Stands() {
			return latest
		}
	}
	return nil
}

// AddDiffs fills in SuccessorDiff on the first few views that the overlay has superseded. It needs no lock.
func AddDiffs(views []PostView, most int) {
	for i := range views {
		if views[i].newer != nil && most > 0 {
			views[i].SuccessorDiff = CompactDiff(views[i].older, views[i].newer)
			most--
		}
	}
}

// Chain is the revisions of an entry that one board holds, oldest first.
type Chain struct {
	Revisions []PostView
	// Beyond lists the posts of the other board, the room's or its archive's, in which it may go on.
	Beyond []sections.ID

	entryType sections.Type
}

// Chain returns the last few revisions of the entry whose thread holds a post, whole.
func (v Viewer) Chain(id sections.ID, most int) Chain {
	entry, _, err := v.room.Thread(id)
	if err != nil {
		return Chain{}
	}
	return v.chainThrough([]sections.ID{entry.ID}, entry.Type, most)
}

// Continue returns a chain of the other board with this board's part of it. Of a post that both hold, it keeps the other's.
func (v Viewer) Continue(chain Chain, most int) []PostView {
	all := slices.Concat(chain.Revisions, v.chainThrough(chain.Beyond, chain.entryType, most).Revisions)
	slices.SortStableFunc(all, func(a, b PostView) int { return sections.Compare(&a.Post, &b.Post) })
	return words.Last(slices.CompactFunc(all, func(a, b PostView) bool { return a.ID == b.ID }), most)
}

func (v Viewer) chainThrough(ids []sections.ID, entryType sections.Type, most int) Chain {
	var posts []*sections.Post
	for _, id := range ids {
		if entry := v.Post(id); entry != nil && entry.Type == entryType {
			posts = append(posts, v.room.Board.Revisions(entry)...)
		}
	}
	slices.SortFunc(posts, sections.Compare)
	chain := Chain{Revisions: v.wholes(words.Last(slices.Compact(posts), most)), entryType: entryType}
	for _, revision := range chain.Revisions {
		for _, id := range slices.Concat(revision.Supersedes, revision.SupersededBy) {
			if v.Post(id) == nil {
				chain.Beyond = append(chain.Beyond, id)
			}
		}
	}
	return chain
}
