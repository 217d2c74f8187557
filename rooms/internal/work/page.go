package work

import (
	"slices"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// Seen is what a reviewer had before it: the post with the plan, and the fingerprint of the content, if there was one.
type Seen struct {
	Plan    sections.ID `json:"plan"`
	Content string      `json:"content"`
}

// CheckSeen refuses an approval of anything but what its author saw.
func CheckSeen(review *sections.Post, seen Seen) error {
	data := review.Data
	switch {
	case data.Verdict != tasks.Approve:
		return nil
	case data.Worktree != nil && !data.Worktree.HasContent(seen.Content):
		return reason.ContentChanged.Refuse(reason.Facts{ID: review.Thread, Worktree: *data.Worktree})
	case data.Under != seen.Plan:
		return reason.PlanChanged.Refuse(reason.Facts{ID: review.Thread, OtherID: data.Under})
	}
	return nil
}

// Offers returns the verdicts that the caller could now give on a task.
func Offers(room *state.Room, caller access.Caller, task *tasks.Task) []view.Offer {
	var offers []view.Offer
	if task.Open() && checkApprover(room, caller, task) == nil {
		offers = append(offers, view.OfferApprove)
	}
	if task.Open() && access.Allows(room.Access(), caller, access.Review, access.Target{}) {
		offers = append(offers, view.OfferReject)
	}
	if _, refusal := DecideRating(room, caller, task.Entry.ID, sections.Post{}); refusal == nil {
		offers = append(offers, view.OfferRating)
	}
	return offers
}

// HistoryOf returns a task's plans, the handovers that name it, its contracts and its checks.
func HistoryOf(room *state.Room, task *tasks.Task) *view.TaskHistory {
	viewer := view.Of(room)
	var onRecord *tasks.Sighting
	if worktree := task.Worktree(); worktree != nil {
		onRecord = &tasks.Sighting{Worktree: *worktree}
	}
	history := &view.TaskHistory{Plan: task.Spec.ID, Checks: task.Checks(onRecord)}
	for _, post := range slices.Concat([]*sections.Post{task.Entry}, room.Board.Replies(task.Entry.ID)) {
		if post.Data != nil && post.Data.Plan != "" {
			history.Plans = append(history.Plans, viewer.Heading(post))
		}
	}
	namesTask := func(post *sections.Post) bool {
		return post.Data != nil && slices.Contains(post.Data.Tasks, task.Entry.ID)
	}
	for handover := range room.Board.Entries(sections.Filter{Section: sections.Handover.Section()}, nil) {
		if namesTask(handover) || slices.ContainsFunc(room.Board.Replies(handover.ID), namesTask) {
			history.Handovers = append(history.Handovers, viewer.Heading(handover))
		}
	}
	slices.Reverse(history.Handovers)
	for _, id := range task.Contracts() {
		history.Contracts = append(history.Contracts, viewer.Heading(room.Board.Post(id)))
	}
	return history
}
