package view

import (
	"cmp"
	"slices"

	"whiteboard/rooms/internal/words"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// Offer is a reply that a caller could make to a post.
type Offer string

// The offers. OfferChoose is a resolve on an answer, and OfferReplace an answer that supersedes one.
const (
	OfferAnswer   Offer = "answer"
	OfferComment  Offer = "comment"
	OfferApprove  Offer = "approve"
	OfferReject   Offer = "reject"
	OfferRating   Offer = "rating"
	OfferChoose   Offer = "choose"
	OfferDispute  Offer = "dispute"
	OfferConfirm  Offer = "confirm"
	OfferResolve  Offer = "resolve"
	OfferReplace  Offer = "replace"
	OfferRevert   Offer = "revert"
	OfferWithdraw Offer = "withdraw"
)

// Context is what a page shows around a part of a thread.
type Context struct {
	// Answers are the contested and the chosen answers that lie outside the part.
	Answers []PostView `json:"answers,omitempty"`
	// MoreAnswers counts those that did not fit.
	MoreAnswers int `json:"more_answers,omitempty"`
	// Disputes has the open disputes of each post.
	Disputes map[sections.ID][]OpenDispute `json:"disputes,omitempty"`
	// Settled lists the disputes among its posts that are no longer open.
	Settled []sections.ID `json:"settled,omitempty"`
	// Titles has the title of each post that is cited. That of a reply is its entry's.
	Titles map[sections.ID]string `json:"titles,omitempty"`
	// MayPost is set if the caller may write in the room. Offers has what it could reply to each post.
	MayPost bool                    `json:"may_post,omitempty"`
	Offers  map[sections.ID][]Offer `json:"offers,omitempty"`
	Task    *TaskHistory            `json:"task,omitempty"`
}

// OpenDispute is a dispute without its text. Drift is set if it says that cited code has changed.
type OpenDispute struct {
	ID     sections.ID `json:"id"`
	Author string      `json:"author"`
	Drift  bool        `json:"drift,omitempty"`
}

// TaskHistory has the headings of the posts that shaped a task, oldest first.
type TaskHistory struct {
	// Plan is the post whose plan is in force.
	Plan      sections.ID `json:"plan"`
	Plans     []PostView  `json:"plans,omitempty"`
	Handovers []PostView  `json:"handovers,omitempty"`
	// Contracts are the present revisions of those that it relies on.
	Contracts []PostView `json:"contracts,omitempty"`
	// Checks are judged against the content that its owner last put on record.
	Checks []tasks.Check `json:"checks,omitempty"`
}

// Posts returns every post whose text a thread holds, apart from its revisions.
func (t *Thread) Posts() []PostView {
	posts := slices.Concat([]PostView{t.Entry}, t.Replies, t.Rivals)
	for _, single := range []*PostView{t.Resolution, t.Standing} {
		if single != nil {
			posts = append(posts, *single)
		}
	}
	if t.Context != nil {
		posts = append(posts, t.Context.Answers...)
	}
	return posts
}

// addContext gives a part of a thread the answers and the disputes that its reader must not miss.
func (v Viewer) addContext(thread *Thread) {
	const mostAnswers = 20
	board := v.room.Board
	outside := slices.DeleteFunc(slices.Clone(board.Answers(thread.Entry.ID)), func(answer *sections.Post) bool {
		matters := board.Status(answer.ID) == sections.Contested || board.Chosen(answer.ID)
		return !matters || indexOf(thread.Replies, answer.ID) >= 0
	})
	thread.Context = &Context{Answers: v.wholes(words.First(outside, mostAnswers)), Disputes: map[sections.ID][]OpenDispute{}}
	thread.Context.MoreAnswers = max(0, len(outside)-mostAnswers)
	for _, shown := range thread.Posts() {
		post := board.Post(shown.ID)
		if post == nil || !shown.Status.Stands() {
			continue
		}
		if isSettledDispute(board, post) {
			thread.Context.Settled = append(thread.Context.Settled, post.ID)
		}
		var open []OpenDispute
		for _, dispute := range words.First(board.Disputes(post), mostLinks) {
			open = append(open, OpenDispute{ID: dispute.ID, Author: dispute.Author, Drift: dispute.Data != nil && dispute.Data.Drift != ""})
		}
		if open != nil {
			thread.Context.Disputes[post.ID] = open
		}
	}
}

func isSettledDispute(board *sections.Board, post *sections.Post) bool {
	if post.Type != sections.Dispute {
		return false
	}
	target := board.Post(post.Target())
	return target != nil && !slices.Contains(board.Disputes(target), post)
}

// Cited returns the posts that a thread's texts name as sources, and the tasks that a handover passes on.
func (t *Thread) Cited() []sections.ID {
	var ids []sections.ID
	for _, post := range t.Posts() {
		ids = append(ids, sections.CitedPosts(post.Sources)...)
		if post.Data != nil {
			ids = append(ids, post.Data.Tasks...)
		}
	}
	return ids
}

// AddTitles notes the titles of those of some posts that are on this board.
func (v Viewer) AddTitles(titles map[sections.ID]string, ids []sections.ID) {
	for _, id := range ids {
		if post := v.Post(id); post != nil {
			heading := v.Heading(post)
			titles[id] = words.Clip(cmp.Or(heading.ThreadTitle, heading.Title), 200)
		}
	}
}
