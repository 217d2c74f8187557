package tasks

import (
	"cmp"
	"slices"

	"whiteboard/sections"
)

// The verdicts of a review.
const (
	Approve = "approve"
	Reject  = "reject"
)

// Independent reports whether a run or a review comes from outside the task: its
// author proved who it is, never owned the task, and was not let in by an owner.
func (t *Task) Independent(post *sections.Post) bool {
	authorIsProven := post.Via == sections.ViaMember || post.Via == sections.ViaWeb
	sponsoredByOwner := slices.ContainsFunc(post.Data.Sponsors, t.everOwnedBy)
	return authorIsProven && !sponsoredByOwner && !t.everOwnedBy(post.Author)
}

func (t *Task) isIndependentApproval(review *sections.Post) bool {
	return review.Data.Verdict == Approve && t.Independent(review)
}

// Approval returns the latest independent approval of the content with this
// fingerprint, under the plan in force. It returns nil if there is none.
func (t *Task) Approval(content string) *sections.Post {
	return t.ApprovalOf(&sections.Worktree{Fingerprint: content})
}

// ApprovalOf is Approval for a worktree's content, under either form of its fingerprint.
func (t *Task) ApprovalOf(content *sections.Worktree) *sections.Post {
	for _, review := range slices.Backward(t.Reviews) {
		isUpToDate := review.Data.Under == t.Spec.ID && content.SameContent(contentOf(review))
		if isUpToDate && t.isIndependentApproval(review) {
			return review
		}
	}
	return nil
}

// Rejections returns the rejections that stand, oldest first. A review replaces its
// author's earlier rejection. An independent approval by the moderator lifts every
// earlier rejection. If the moderator has owned the task, any independent approval does.
// So does that of a member to whom the review was passed on after the rejection.
func (t *Task) Rejections(moderator string) []*sections.Post {
	var standing []*sections.Post
	for _, review := range t.Reviews {
		mayOverrule := review.Author == moderator || t.everOwnedBy(moderator)
		overrules := mayOverrule && t.isIndependentApproval(review)
		standing = slices.DeleteFunc(standing, func(earlier *sections.Post) bool {
			standsIn := review.Author == t.StandIn(earlier) && t.isIndependentApproval(review)
			return overrules || standsIn || earlier.Author == review.Author
		})
		if review.Data.Verdict == Reject {
			standing = append(standing, review)
		}
	}
	return standing
}

// ReviewedSinceMove reports whether the latest review is newer than Moved.
func (t *Task) ReviewedSinceMove() bool {
	if len(t.Reviews) == 0 {
		return false
	}
	latest := t.Reviews[len(t.Reviews)-1]
	return sections.Compare(t.Moved, latest) < 0
}

// Referral returns the last comment that passed the review on, or nil.
func (t *Task) Referral() *sections.Post {
	if referral := t.board.Referral(t.Entry); referral.Type == sections.Comment {
		return referral
	}
	return nil
}

// Reviewer returns the member that is named for the review. It returns "" if none is, or if that has since owned the task.
func (t *Task) Reviewer() string {
	named := sections.Slug(t.Entry.Data.Reviewer)
	if referral := t.Referral(); referral != nil {
		named = referral.To
	}
	if t.everOwnedBy(named) {
		return ""
	}
	return named
}

// StandIn returns who is to judge whether a rejection has been mended: its author,
// or the member to whom someone other than an owner has since passed the review on.
func (t *Task) StandIn(rejection *sections.Post) string {
	referral := t.Referral()
	if referral == nil || sections.Compare(referral, rejection) < 0 || t.everOwnedBy(referral.Author) {
		return rejection.Author
	}
	return cmp.Or(t.Reviewer(), rejection.Author)
}

func (t *Task) requiresReview() bool {
	return t.Entry.Data.ReviewRequired || t.Entry.Data.Reviewer != "" || t.Referral() != nil
}

// OnlyPlanned reports whether the task was started ahead of its work, and has not moved since.
func (t *Task) OnlyPlanned() bool {
	return t.Moved == t.Entry && (t.Assigned() || len(t.Entry.Data.Needs) > 0)
}

// AtReview reports whether the task's last move took it as far as the review step, and no review has come since.
func (t *Task) AtReview() bool {
	if !t.Open() || t.skips(Review) || t.OnlyPlanned() || t.ReviewedSinceMove() {
		return false
	}
	step := t.Step()
	return step == Review || step == Finish
}

// AwaitsReview reports whether the task is AtReview, and cannot go on without one.
func (t *Task) AwaitsReview(moderator string) bool {
	if !t.AtReview() {
		return false
	}
	if len(t.Rejections(moderator)) > 0 {
		return true
	}
	return t.requiresReview() && t.ApprovalOf(contentOf(t.Moved)) == nil
}
