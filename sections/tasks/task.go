// Package tasks derives a task's state, gates and score from the posts of its
// thread. Like a board, it is pure.
package tasks

import (
	"fmt"
	"slices"

	"whiteboard/sections"
)

// Step is one gate of a task.
type Step string

// The steps, in order.
const (
	Intake    Step = "intake"
	Plan      Step = "plan"
	Implement Step = "implement"
	Test      Step = "test"
	Review    Step = "review"
	Finish    Step = "finish"
)

// Steps returns all steps in order.
func Steps() []Step { return []Step{Intake, Plan, Implement, Test, Review, Finish} }

// The verdicts of a review, and those of a rating.
const (
	Approve = "approve"
	Reject  = "reject"
	Good    = "good"
	Mixed   = "mixed"
	Bad     = "bad"
)

// Task is a task as its posts leave it.
type Task struct {
	Entry *sections.Post
	// Owning is the post from which Owner has the task, and Owners lists all who ever did.
	Owning *sections.Post
	Owner  string
	Owners []string

	// Spec is the post whose plan, criteria and checks are in force. Freeze is
	// the post that froze them, or nil.
	Spec       *sections.Post
	Freeze     *sections.Post
	Amendments []*sections.Post
	// Moved is the last post that advanced the task, and Ended the one that finished or abandoned it.
	Moved, Ended *sections.Post

	Runs, Reviews []*sections.Post
	Rating        *sections.Post

	board  *sections.Board
	passed []string
}

// Of derives the task that starts with this entry.
func Of(board *sections.Board, entry *sections.Post) *Task {
	if entry.Data == nil { // written by hand
		bare := *entry
		bare.Data = &sections.Data{}
		entry = &bare
	}
	t := &Task{Entry: entry, Owning: entry, Owner: entry.Author, Owners: []string{entry.Author}, board: board, passed: []string{string(Intake)}}
	for _, takeover := range board.Takeovers(entry.ID) {
		if takeover.Data.From == t.Owner {
			t.Owning, t.Owner, t.Owners = takeover, takeover.Author, append(t.Owners, takeover.Author)
		}
	}
	t.Apply(entry)
	for _, reply := range board.Replies(entry.ID) {
		t.Apply(reply)
	}
	return t
}

// Apply takes in the next post of the task's thread.
func (t *Task) Apply(post *sections.Post) {
	if post.Data == nil || (t.Ended != nil && post.Type != sections.Rating) {
		return
	}
	switch post.Type {
	case sections.Task, sections.Plan, sections.Step:
		t.move(post)
	case sections.Evidence:
		if post.Data.Run != nil && post.Data.Worktree != nil {
			t.Runs = append(t.Runs, post)
		}
	case sections.Review:
		t.Reviews = append(t.Reviews, post)
	case sections.Rating:
		t.Rating = post
	default:
	}
}

func (t *Task) move(post *sections.Post) {
	if post.Type != sections.Step {
		if t.Freeze != nil {
			t.Amendments = append(t.Amendments, post)
			t.passed = slices.DeleteFunc(t.passed, func(step string) bool { return step == string(Test) || step == string(Review) })
		}
		t.Spec, t.Freeze = post, nil
	}
	t.Moved, t.passed = post, append(t.passed, post.Data.Passed...)
	// Without a plan gate, naming the checks is what freezes them.
	if t.Freeze == nil && (t.Passed(Plan) || (t.skips(Plan) && len(t.Spec.Data.Checks) > 0)) {
		t.Freeze = post
	}
	if post.Data.Abandoned || t.Passed(Finish) {
		t.Ended = post
	}
}

// Passed reports whether a gate was passed, and not voided by an amendment since.
func (t *Task) Passed(step Step) bool { return slices.Contains(t.passed, string(step)) }

// skips reports whether the task was started without a step. None skips the first or the last.
func (t *Task) skips(step Step) bool {
	chosen := t.Entry.Data.Steps
	return len(chosen) > 0 && step != Intake && step != Finish && !slices.Contains(chosen, string(step))
}

// Skipped returns the steps that the task was started without.
func (t *Task) Skipped() []Step {
	return slices.DeleteFunc(Steps(), func(step Step) bool { return !t.skips(step) })
}

// Step returns the first gate not passed yet, and Finish if there is none.
func (t *Task) Step() Step {
	for _, step := range Steps() {
		if !t.Passed(step) && !t.skips(step) {
			return step
		}
	}
	return Finish
}

// Open reports whether the task is neither done nor given up.
func (t *Task) Open() bool { return t.Ended == nil && t.board.Status(t.Entry.ID).Stands() }

// Done reports whether the task passed its last gate.
func (t *Task) Done() bool { return t.Ended != nil && !t.Ended.Data.Abandoned }

// Contracts returns the present revisions of the contracts that the task names.
func (t *Task) Contracts() []sections.ID {
	var ids []sections.ID
	for _, id := range t.Entry.Data.Contracts {
		if named := t.board.Post(id); named != nil {
			ids = append(ids, t.board.Latest(named).ID)
		}
	}
	return ids
}

// Texts returns what a post keeps of the present texts of some contracts.
func Texts(board *sections.Board, contracts []sections.ID) []string {
	var texts []string
	for _, id := range contracts {
		texts = append(texts, textOf(board.Post(id)))
	}
	return texts
}

func textOf(contract *sections.Post) string { return fmt.Sprintf("%08x", contract.Digest()) }

// RevisedSince returns the task's contracts that were revised or edited since a post of its thread.
func (t *Task) RevisedSince(post *sections.Post) []sections.ID {
	then := post.Data
	return slices.DeleteFunc(t.Contracts(), func(id sections.ID) bool {
		return slices.Contains(then.Contracts, id) && (len(then.ContractTexts) == 0 || slices.Contains(then.ContractTexts, textOf(t.board.Post(id))))
	})
}

// Worktree returns the content that an owner last put on record, or nil.
func (t *Task) Worktree() *sections.Worktree {
	for _, post := range slices.Backward(t.board.Replies(t.Entry.ID)) {
		if post.Data != nil && post.Data.Worktree != nil && post.Type != sections.Review && slices.Contains(t.Owners, post.Author) {
			return post.Data.Worktree
		}
	}
	return t.Entry.Data.Worktree
}

// Rejections returns the rejections that stand. One is lifted by its author's
// approval or by the arbiter's; if the arbiter owned the task, by any independent one.
func (t *Task) Rejections(arbiter string) []*sections.Post {
	var standing []*sections.Post
	for _, review := range t.Reviews {
		overrules := review.Data.Verdict == Approve && (review.Author == arbiter || slices.Contains(t.Owners, arbiter)) && t.Independent(review)
		standing = slices.DeleteFunc(standing, func(earlier *sections.Post) bool { return overrules || earlier.Author == review.Author })
		if review.Data.Verdict == Reject {
			standing = append(standing, review)
		}
	}
	return standing
}

// Independent reports whether a post is a second pair of eyes: its author proved
// who it is, never owned the task, and was not let in by an owner.
func (t *Task) Independent(post *sections.Post) bool {
	related := append([]string{post.Author}, post.Data.Sponsors...)
	return (post.Via == sections.ViaMember || post.Via == sections.ViaWeb) &&
		!slices.ContainsFunc(related, func(alias string) bool { return slices.Contains(t.Owners, alias) })
}

func fingerprint(post *sections.Post) string {
	if post.Data.Worktree == nil {
		return ""
	}
	return post.Data.Worktree.Fingerprint
}

// Approval returns an independent approval of this content under the plan in force, or nil.
func (t *Task) Approval(content string) *sections.Post {
	for _, review := range slices.Backward(t.Reviews) {
		if review.Data.Verdict == Approve && t.Independent(review) && review.Data.Under == t.Spec.ID && fingerprint(review) == content {
			return review
		}
	}
	return nil
}
