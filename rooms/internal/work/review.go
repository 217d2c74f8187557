package work

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/limits"
	"whiteboard/rooms/internal/posting"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/words"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// DraftReview checks an approval or a rejection.
func DraftReview(checker limits.Checker, caller access.Caller, verdict string, text posting.Text) (*sections.Post, error) {
	draft, draftErr := posting.Draft(checker, caller, sections.Review, "", text)
	if err := cmp.Or(draftErr, posting.NeedText("content", text.Body)); err != nil {
		return nil, err
	}
	if verdict != tasks.Approve && verdict != tasks.Reject {
		return nil, reason.BadVerdict.Err()
	}
	draft.Data = &sections.Data{Verdict: verdict}
	return draft, nil
}

// DecideReview ties a review to the content that the task's owner last put on record.
// A refusal that names new content counts as the caller's look at it.
func DecideReview(room *state.Room, caller access.Caller, id sections.ID, draft sections.Post, present *tasks.Sighting, now time.Time) (*sections.Post, error) {
	task, taskErr := findOpen(room, id)
	if err := cmp.Or(access.Check(room.Access(), caller, access.Review, access.Target{}), taskErr); err != nil {
		return nil, err
	}
	verdict, reviewed := draft.Data.Verdict, task.Worktree()
	seesThoseFiles := present != nil && reviewed != nil && (present.Path == reviewed.Path || present.SameContent(reviewed))
	if seesThoseFiles {
		reviewed = &present.Worktree
	}
	if verdict == tasks.Approve {
		if !seesThoseFiles && changedSinceLook(room, caller.Alias, task) {
			room.MarkTaskSeen(caller.Alias, task.Entry.ID)
			return nil, reason.ContentChanged.Refuse(reason.Facts{ID: task.Entry.ID, Worktree: *reviewed})
		}
		if err := checkApprover(room, caller, task); err != nil {
			return nil, err
		}
	}
	draft.Thread = task.Entry.ID
	draft.Data = &sections.Data{Verdict: verdict, Under: task.Spec.ID, Worktree: reviewed, Sponsors: caller.Sponsors(room.Roster)}
	return cmp.Or(posting.Retried(room, &draft, words.Last(task.Reviews, 1), now), &draft), nil
}

func changedSinceLook(room *state.Room, alias string, task *tasks.Task) bool {
	member := room.Member(alias)
	if member == nil || task.Worktree() == nil {
		return false
	}
	looked := member.LookedAt[task.Entry.ID]
	return looked != "" && !task.Worktree().HasContent(looked)
}

// StopsApproval returns the test for news that a member must be shown before it approves a task: alerts, and changes
// to the task's contracts. Only a task with an assigned owner or a named reviewer has any. The first release had
// no such tasks, so none of its programs meets a refusal that it does not know.
func StopsApproval(room *state.Room, alias string, id sections.ID) func(state.Item) bool {
	task, err := findOpen(room, id)
	if err != nil || (!task.Assigned() && task.Reviewer() == "") {
		return func(state.Item) bool { return false }
	}
	contracts := task.Contracts()
	return func(item state.Item) bool {
		post := room.Board.Post(cmp.Or(item.Post, item.About))
		if post == nil || item.Kind == state.Notice {
			return false
		}
		if item.Kind == state.Revised {
			post = room.Board.Latest(post)
		}
		bearsOnIt := post.IsAlert() || slices.Contains(contracts, post.ID)
		return bearsOnIt && room.Board.Status(post.ID).Stands() && isBehind(room, alias, post.ID)
	}
}

// CheckInformed refuses an approval while its author has news that StopsApproval accepts. A retry is let through.
func CheckInformed(room *state.Room, review *sections.Post) error {
	member := room.Member(review.Author)
	if member == nil || review.ID != "" || review.Data.Verdict != tasks.Approve {
		return nil
	}
	if slices.ContainsFunc(member.News, StopsApproval(room, review.Author, review.Thread)) {
		return reason.NewsBeforeApproval.Refuse(reason.Facts{ID: review.Thread})
	}
	return nil
}

func checkApprover(room *state.Room, caller access.Caller, task *tasks.Task) error {
	target := access.OfTask(task)
	target.Rejected = slices.ContainsFunc(task.Rejections(""), func(rejection *sections.Post) bool {
		return caller.Owns(access.OfPost(rejection))
	})
	return access.Check(room.Access(), caller, access.Approve, target)
}

// ForgetLook notes that a member has reviewed what it was shown of a task.
func ForgetLook(room *state.Room, alias string, task sections.ID) {
	if member := room.Member(alias); member != nil {
		delete(member.LookedAt, task)
	}
}

// Reviewers returns who is asked to review a task: those who rejected it or stand in for them, or else its named reviewer, or else those
// who reviewed it before and the moderator, or if that owned it, everyone who did not.
func Reviewers(room *state.Room, task *tasks.Task) []string {
	moderator := room.Roster.Moderator
	if !task.AwaitsReview(moderator) {
		return nil
	}
	var asked []string
	for _, rejection := range task.Rejections(moderator) {
		if standIn := task.StandIn(rejection); !slices.Contains(task.Owners, standIn) { // It may have taken the task over.
			asked = append(asked, standIn)
		}
	}
	if len(asked) == 0 && task.Reviewer() != "" {
		return []string{task.Reviewer()}
	}
	if len(asked) == 0 && !slices.Contains(task.Owners, moderator) {
		asked = []string{moderator}
		for _, review := range task.Reviews {
			if task.Independent(review) && !slices.Contains(asked, review.Author) {
				asked = append(asked, review.Author)
			}
		}
	}
	if len(asked) == 0 {
		asked = room.Roster.Aliases()
	}
	return slices.DeleteFunc(asked, func(alias string) bool { return slices.Contains(task.Owners, alias) })
}

// DraftRating checks a person's rating.
func DraftRating(checker limits.Checker, caller access.Caller, rating, comment string) (*sections.Post, error) {
	draft, err := posting.Draft(checker, caller, sections.Rating, "", posting.Text{Body: cmp.Or(strings.TrimSpace(comment), "Rated "+rating+".")})
	if err != nil {
		return nil, err
	}
	if !slices.Contains([]string{tasks.Good, tasks.Mixed, tasks.Bad}, rating) {
		return nil, reason.BadRating.Err()
	}
	draft.Data = &sections.Data{Verdict: rating}
	return draft, nil
}

// DecideRating puts a rating into the thread of a task that is done.
func DecideRating(room *state.Room, caller access.Caller, id sections.ID, draft sections.Post) (*sections.Post, error) {
	task, err := Find(room, id)
	if err != nil {
		return nil, err
	}
	if err := access.Check(room.Access(), caller, access.Rate, access.OfTask(task)); err != nil {
		return nil, err
	}
	if !task.Done() {
		return nil, reason.TaskNotDone.Refuse(reason.Facts{ID: id})
	}
	draft.Thread = task.Entry.ID
	return &draft, nil
}
