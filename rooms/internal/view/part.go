package view

import (
	"slices"

	"whiteboard/sections"
)

// These are the most replies, revisions and rivals that a part of a thread holds.
const (
	repliesPerPart   = 100
	revisionsPerPart = 50
	rivalsPerPart    = 5
)

// Part picks a bounded part of a thread. Its zero value is what a reader should see first.
type Part struct {
	// RepliesEnd, RevisionsEnd and RivalsEnd are the number, from 1, of the last post wanted of each list.
	RepliesEnd, RevisionsEnd, RivalsEnd int
	// About is a reply, and From and To are two revisions, that are wanted wherever they lie.
	About, From, To sections.ID
}

// Span says where some posts lie in their list.
type Span struct {
	// Start counts the posts before them, and End also counts them.
	Start int `json:"start"`
	End   int `json:"end"`
	Total int `json:"total"`
	// Next is the End of the span that follows, if one does.
	Next int `json:"next,omitempty"`
}

// Paging is what a part of a thread knows of the rest.
type Paging struct {
	Replies   Span `json:"replies"`
	Revisions Span `json:"revisions"`
	Rivals    Span `json:"rivals"`
	// About is the reply that was named, without its text.
	About *PostView `json:"about,omitempty"`
	// From and To are the revisions to compare: those named, or else the entry and the one before it.
	From *PostView `json:"from,omitempty"`
	To   *PostView `json:"to,omitempty"`
	// Replaced is the revision that the entry supersedes, without its text, if there is exactly one.
	Replaced *PostView `json:"replaced,omitempty"`
}

// ThreadPart is Thread for a bounded part. Its revisions come without their texts.
func (v Viewer) ThreadPart(id sections.ID, revisions []PostView, part Part) (*Thread, error) {
	entry, asked, err := v.room.Thread(id)
	if err != nil {
		return nil, err
	}
	thread := v.openThread(entry)
	replies := v.room.Board.Replies(entry.ID)
	rivals := v.standingRivals(thread.Entry, entry)
	replyAt := slices.Index(replies, asked)
	if replyAt < 0 {
		replyAt = len(replies)
	}
	paging := &Paging{
		Replies:   spanOf(len(replies), repliesPerPart, part.RepliesEnd, replyAt),
		Revisions: spanOf(len(revisions), revisionsPerPart, part.RevisionsEnd, indexOf(revisions, entry.ID)),
		Rivals:    spanOf(len(rivals), rivalsPerPart, part.RivalsEnd, 0),
	}
	thread.Paging = paging
	thread.Replies = v.wholes(within(replies, paging.Replies))
	thread.Rivals = v.wholes(within(rivals, paging.Rivals))
	for _, revision := range within(revisions, paging.Revisions) {
		thread.Revisions = append(thread.Revisions, withoutText(revision))
	}
	if about := v.Post(part.About); about != nil && about.Thread == entry.ID {
		paging.About = new(v.Heading(about))
	}
	paging.pickRevisions(revisions, entry, part)
	v.addContext(thread)
	return thread, nil
}

// spanOf returns the span that has the end asked for, or else the one around an index.
func spanOf(total, size, end, around int) Span {
	if end <= 0 {
		end = max(size, around+size/2)
	}
	end = min(end, total)
	span := Span{Start: max(0, end-size), End: end, Total: total}
	if end < total {
		span.Next = min(end+size, total)
	}
	return span
}

func within[T any](list []T, span Span) []T { return list[span.Start:span.End] }

func indexOf(views []PostView, id sections.ID) int {
	return slices.IndexFunc(views, func(view PostView) bool { return view.ID == id })
}

// pickRevisions sets From, To and Replaced.
func (p *Paging) pickRevisions(chain []PostView, entry *sections.Post, part Part) {
	if len(chain) < 2 {
		return
	}
	to := indexOf(chain, part.To)
	if to < 0 {
		to = max(1, indexOf(chain, entry.ID))
	}
	from := indexOf(chain, part.From)
	if from < 0 {
		from = max(0, to-1)
	}
	p.From = &chain[from]
	p.To = &chain[to]
	if len(entry.Supersedes) != 1 {
		return
	}
	if at := indexOf(chain, entry.Supersedes[0]); at >= 0 {
		p.Replaced = new(withoutText(chain[at]))
	}
}
