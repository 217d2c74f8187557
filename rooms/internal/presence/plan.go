package presence

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/words"
	"whiteboard/rooms/reason"
	"whiteboard/sections/tasks"
)

// waitOf returns what a member waits for: what it asked to, or else, if none
// of its tasks is ready, what the oldest of them needs. It returns nil for neither.
func waitOf(room *state.Room, alias string) *state.Wait {
	if wait := room.Member(alias).Wait; wait != nil {
		return wait
	}
	owned := room.TasksOf(alias)
	isReady := func(task *tasks.Task) bool { return room.Plan.FirstNeed(task) == nil }
	if len(owned) == 0 || slices.ContainsFunc(owned, isReady) {
		return nil
	}
	return &state.Wait{ID: room.Plan.FirstNeed(owned[0]).Entry.ID}
}

// ReviewIsStranded reports whether a task awaits the review of a named member that may never give it.
func ReviewIsStranded(room *state.Room, task *tasks.Task, now time.Time) bool {
	reviewer := task.Reviewer()
	if reviewer == "" || !task.AwaitsReview(room.Roster.Moderator) {
		return false
	}
	presence := Of(room, reviewer, now)
	return presence == "" || strands(room, reviewer, presence)
}

func strandedReview(room *state.Room, task *tasks.Task, now time.Time) *reason.Statement {
	return reason.ReviewStranded.With(reason.Facts{
		ID: task.Entry.ID, Title: words.Clip(task.Entry.Title, 200), Alias: task.Reviewer(), Situation: Situation(room, task.Reviewer(), now),
	})
}

// tellOfStrandedReviews tells a task's owner and its lead, once, that the reviewer is out of reach.
func tellOfStrandedReviews(room *state.Room, now time.Time) {
	for _, task := range room.Plan.AtReview() {
		id := task.Entry.ID
		if !ReviewIsStranded(room, task, now) {
			room.SetStranded(id, "")
			continue
		}
		presence, owner := Of(room, task.Reviewer(), now), room.Roster.Member(task.Owner)
		if room.Stranded(id) == presence || owner == nil {
			continue
		}
		room.SetStranded(id, presence)
		item := state.Item{Kind: state.Notice, About: id, Notice: strandedReview(room, task, now)}
		room.Tell(task.Owner, item, now)
		room.Tell(leadOf(room, owner, now), item, now)
	}
}

// holdupsOfPlan names the reviews that are stranded, and tasks that need each other.
func holdupsOfPlan(room *state.Room, now time.Time) (sentences []string) {
	if circle := room.Plan.Circle(); circle != nil {
		var names []string
		for _, id := range words.First(circle, mostInAChain) {
			names = append(names, string(id))
		}
		sentences = append(sentences, fmt.Sprintf("Tasks need each other: a deadlock (%s).", strings.Join(names, " → ")))
	}
	for _, task := range room.Plan.AtReview() {
		if ReviewIsStranded(room, task, now) {
			sentences = append(sentences, strandedReview(room, task, now).What(reason.Model))
		}
	}
	return sentences
}
