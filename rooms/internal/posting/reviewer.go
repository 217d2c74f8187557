package posting

import (
	"cmp"
	"slices"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/presence"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// MemberCalled returns the alias that a name stands for, which may be a word for the moderator.
func MemberCalled(roster *access.Roster, name string) string {
	return cmp.Or(resolveAddress(roster, name), name)
}

// CheckReviewer refuses an alias whose approval of a task would not count.
func CheckReviewer(room *state.Room, task *tasks.Task, alias string) error {
	if room.Roster.Member(alias) == nil {
		return reason.NotInThePlan.Refuse(reason.Facts{Alias: alias, Names: room.Roster.Aliases()})
	}
	reviewer := access.AsMember(room.Roster, alias)
	if reviewer.Guest {
		return reason.MemberOnlyReads.Refuse(reason.Facts{Alias: alias})
	}
	if room.Roster.IsRevoked(alias) {
		return reason.MemberRevoked.Refuse(reason.Facts{Alias: alias})
	}
	if !access.Allows(room.Access(), reviewer, access.Approve, access.OfTask(task)) {
		return reason.ReviewerNotIndependent.Refuse(reason.Facts{Alias: alias})
	}
	return nil
}

// checkPassingReview checks a comment that names a task's reviewer. An owner
// cannot choose its way around a rejection, or around a reviewer that is still there.
func checkPassingReview(room *state.Room, caller access.Caller, entry *sections.Post, to string, now time.Time) error {
	task := tasks.Of(room.Board, entry)
	if !task.Open() || slices.Contains(task.Skipped(), tasks.Review) {
		return reason.NoReviewToPassOn.Refuse(reason.Facts{ID: entry.ID})
	}
	rejections := task.Rejections(room.Roster.Moderator)
	target := access.OfTask(task)
	target.Reviewers = []string{task.Reviewer()}
	if task.Assigned() {
		target.Reviewers = append(target.Reviewers, entry.Author)
	}
	for _, rejection := range rejections {
		target.Reviewers = append(target.Reviewers, task.StandIn(rejection))
	}
	target.OwnerChooses = len(rejections) == 0 && (task.Reviewer() == "" || presence.ReviewIsStranded(room, task, now))
	return cmp.Or(access.Check(room.Access(), caller, access.PassReview, target), CheckReviewer(room, task, to))
}
