package tasks

import (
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
func (t *Task) Rejections(moderator string) []*sections.Post {
	var standing []*sections.Post
	for _, review := range t.Reviews {
		mayOverrule := review.Author == moderator || t.everOwnedBy(moderator)
		overrules := mayOverrule && t.isIndependentApproval(review)
		standing = slices.DeleteFunc(standing, func(earlier *sections.Post) bool {
			return overrules || earlier.Author == review.Author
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

// AwaitsReview reports whether the task's last move stopped at the review step,
// and no review has come since.
func (t *Task) AwaitsReview(moderator string) bool {
	if !t.Open() || t.skips(Review) || t.ReviewedSinceMove() {
		return false
	}
	if step := t.Step(); step != Review && step != Finish {
		return false
	}
	if len(t.Rejections(moderator)) > 0 {
		return true
	}
	return t.Entry.Data.ReviewRequired && t.ApprovalOf(contentOf(t.Moved)) == nil
}
