package rooms

import (
	"math"
	"time"

	"whiteboard/rooms/internal/view"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// Read returns the entries that match, each with its standing answers and open disputes.
// With after, it returns only those that were written or replied to after that post.
func (s *Session) Read(filter sections.Filter, after sections.ID, from string) (page *Page, err error) {
	const mostNear = 5
	asksForStanding := after == "" && filter.Since.IsZero() && len(filter.Statuses) == 0
	suggests := false
	s.boards().viewRoom(func(room view.Viewer, _ time.Time) {
		page, err = room.Read(filter, after, from, s.newBudget())
		suggests = err == nil && len(page.Posts) == 0 && asksForStanding
		if suggests {
			page.Instead = room.Nearest(filter, mostNear)
		}
	})
	if suggests {
		page.Instead = append(page.Instead, s.boards().nearestInArchive(filter)...)
	}
	return page, err
}

// List returns the entries that match, without their bodies. most bounds them
// further than the size of a page does, unless it is zero.
func (s *Session) List(filter sections.Filter, from string, most int) (listing *Listing, err error) {
	s.boards().viewRoom(func(room view.Viewer, _ time.Time) { listing, err = room.List(filter, from, most, s.newBudget()) })
	return listing, err
}

// Citing returns the posts that cite lines of a file, with those sources and no
// bodies: the ones named with their threads, or else all that stand.
func (s *Session) Citing(ids []sections.ID) (views []PostView, err error) {
	s.boards().viewRoom(func(room view.Viewer, _ time.Time) { views, err = room.Citing(ids) })
	return views, err
}

// ReadThread returns the thread that holds a post, from the room or else from its archive.
func (s *Session) ReadThread(id sections.ID, from string) (page *Page, err error) {
	const mostRevisions = 20
	err = s.boards().viewThread(id, mostRevisions, func(board view.Viewer, revisions []PostView, now time.Time) (err error) {
		page, err = board.ReadThread(id, from, revisions, s.newBudget(), now)
		return err
	})
	if err == nil && from == "" {
		view.AddDiffs(page.Posts, 1)
	}
	return page, err
}

// Thread returns the whole thread that holds a post, from the room or else from its archive.
func (s *Session) Thread(id sections.ID) (thread *Thread, err error) {
	err = s.boards().viewThread(id, math.MaxInt, func(board view.Viewer, revisions []PostView, _ time.Time) (err error) {
		thread, err = board.Thread(id, revisions)
		return err
	})
	return thread, err
}

// ThreadPart is Thread for a part of bounded size.
func (s *Session) ThreadPart(id sections.ID, part Part) (thread *Thread, err error) {
	err = s.boards().viewThread(id, math.MaxInt, func(board view.Viewer, revisions []PostView, _ time.Time) (err error) {
		thread, err = board.ThreadPart(id, revisions, part)
		return err
	})
	if err != nil {
		return nil, err
	}
	thread.Context.Titles = s.boards().titlesOf(thread.Cited())
	replier{s}.addOffers(thread)
	return thread, nil
}

// File returns a post's file as it is on disk.
func (s *Session) File(id sections.ID) (content []byte, err error) {
	content, err = s.loaded.readFile(id)
	if reason.Of(err) == reason.NoPost {
		s.boards().inArchive(func(archive *loaded) { content, err = archive.readFile(id) })
	}
	return content, err
}

// Found is the result of a search.
type Found struct {
	// Searched names the room, and its archive if that was searched too.
	Searched []string `json:"searched"`
	Hits     []Hit    `json:"hits"`
	// Empty is set if the query holds nothing to search for.
	Empty bool `json:"empty,omitempty"`
}

// Search returns the best threads of the room and of its archive.
func (s *Session) Search(text string, filter sections.Filter, limit int) *Found {
	return s.SearchOn(text, filter, 0, limit)
}

// SearchOn is Search for the threads that follow the best few.
func (s *Session) SearchOn(text string, filter sections.Filter, skip, limit int) *Found {
	return s.boards().find(view.Search(text, filter, limit).After(skip))
}
