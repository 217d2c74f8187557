// Package tasks derives a task's state, gates and score from the posts of its
// thread. Like package sections, it uses no files, clock or locks.
package tasks

import (
	"cmp"
	"slices"
	"strings"

	"whiteboard/sections"
)

// Step is one stage of a task. Each step has a Gate, which says whether the task may pass it.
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

// Task is the state of a task, derived from the posts of its thread.
type Task struct {
	Entry *sections.Post
	// Owning is the post that gave the task to Owner: the entry, or a takeover.
	Owning *sections.Post
	Owner  string
	// Owners lists everyone who has owned the task, in order.
	Owners []string

	// Spec is the post whose plan, criteria and checks are in force.
	Spec *sections.Post
	// Freeze is the post that froze Spec, or nil.
	Freeze *sections.Post
	// Amendments are the plans that replaced a frozen one.
	Amendments []*sections.Post
	// Moved is the last post that started, planned or advanced the task.
	Moved *sections.Post
	// Ended is the post that finished or abandoned the task, or nil.
	Ended *sections.Post

	// Runs and Reviews are oldest first.
	Runs, Reviews []*sections.Post
	// Rating is the latest rating, or nil.
	Rating *sections.Post

	board  *sections.Board
	passed []Step
}

// Of derives the task that starts with this entry.
func Of(board *sections.Board, entry *sections.Post) *Task {
	if entry.Data == nil { // A file written by hand may have no data.
		withData := *entry
		withData.Data = &sections.Data{}
		entry = &withData
	}
	owner := cmp.Or(sections.Slug(entry.Data.Owner), entry.Author)
	t := &Task{
		Entry:  entry,
		Owning: entry,
		Owner:  owner,
		Owners: []string{owner},
		board:  board,
		passed: []Step{Intake},
	}
	for _, takeover := range board.Takeovers(entry.ID) {
		if takeover.Data.From == t.Owner {
			t.Owning = takeover
			t.Owner = takeover.Author
			t.Owners = append(t.Owners, takeover.Author)
		}
	}
	t.Apply(entry)
	for _, reply := range board.Replies(entry.ID) {
		t.Apply(reply)
	}
	return t
}

// Apply updates the task with the next post of its thread. Once the task has
// ended, only a rating changes it.
func (t *Task) Apply(post *sections.Post) {
	if post.Data == nil {
		return
	}
	if t.Ended != nil && post.Type != sections.Rating {
		return
	}
	switch post.Type {
	case sections.Task, sections.Plan:
		t.replaceSpec(post)
		t.move(post)
	case sections.Step:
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

// replaceSpec puts a new plan in force. If the old one was frozen, this is an
// amendment, and the test and review steps must be passed again.
func (t *Task) replaceSpec(post *sections.Post) {
	if t.Freeze != nil {
		t.Amendments = append(t.Amendments, post)
		t.passed = slices.DeleteFunc(t.passed, func(step Step) bool { return step == Test || step == Review })
	}
	t.Spec = post
	t.Freeze = nil
}

// move records the steps that a post has passed, and whether it freezes the plan or ends the task.
func (t *Task) move(post *sections.Post) {
	t.Moved = post
	for _, step := range post.Data.Passed {
		t.passed = append(t.passed, Step(step))
	}
	if t.Freeze == nil && t.specIsFinal() {
		t.Freeze = post
	}
	if post.Data.Abandoned || t.Passed(Finish) {
		t.Ended = post
	}
}

// specIsFinal reports whether the plan step is passed. A task that skips
// that step has a final plan as soon as it names its checks.
func (t *Task) specIsFinal() bool {
	if t.Passed(Plan) {
		return true
	}
	return t.skips(Plan) && len(t.Spec.Data.Checks) > 0
}

// Passed reports whether a step was passed, and no amendment has voided that since.
func (t *Task) Passed(step Step) bool { return slices.Contains(t.passed, step) }

// skips reports whether the task was started without a step. No task skips Intake or Finish.
// An assigned task that chose no steps skips those for which its plan gives nothing to judge.
func (t *Task) skips(step Step) bool {
	if step == Intake || step == Finish {
		return false
	}
	chosen := t.Entry.Data.Steps
	if len(chosen) > 0 {
		return !slices.Contains(chosen, string(step))
	}
	if !t.Assigned() {
		return false
	}
	spec := t.Spec.Data
	lacksPlan := strings.TrimSpace(spec.Plan) == "" || len(spec.Criteria) == 0
	return (step == Plan && lacksPlan) || (step == Test && len(spec.Checks) == 0)
}

func (t *Task) everOwnedBy(alias string) bool { return slices.Contains(t.Owners, alias) }

// Skipped returns the steps that the task was started without.
func (t *Task) Skipped() []Step {
	return slices.DeleteFunc(Steps(), func(step Step) bool { return !t.skips(step) })
}

// Step returns the first step that is neither passed nor skipped, or Finish if there is none.
func (t *Task) Step() Step {
	for _, step := range Steps() {
		if !t.Passed(step) && !t.skips(step) {
			return step
		}
	}
	return Finish
}

// Open reports whether the task is still in progress: it has not ended, and its entry stands.
func (t *Task) Open() bool { return t.Ended == nil && t.board.Status(t.Entry.ID).Stands() }

// Done reports whether the task passed its last step.
func (t *Task) Done() bool { return t.Ended != nil && !t.Ended.Data.Abandoned }

// Worktree returns the worktree that an owner last reported in the thread, or nil.
func (t *Task) Worktree() *sections.Worktree {
	for _, post := range slices.Backward(t.board.Replies(t.Entry.ID)) {
		hasWorktree := post.Data != nil && post.Data.Worktree != nil
		if hasWorktree && post.Type != sections.Review && t.everOwnedBy(post.Author) {
			return post.Data.Worktree
		}
	}
	return t.startingPoint()
}

// startingPoint returns the owner's worktree as it was when the task began, or nil.
// Whoever assigns a task cannot report that.
func (t *Task) startingPoint() *sections.Worktree {
	if t.Assigned() {
		return nil
	}
	return t.Entry.Data.Worktree
}

// contentOf returns the worktree that a post reports, which is empty if it reports none.
func contentOf(post *sections.Post) *sections.Worktree {
	if post.Data.Worktree == nil {
		return &sections.Worktree{}
	}
	return post.Data.Worktree
}

// Status returns the status of the task's entry.
func (t *Task) Status() sections.Status { return t.board.Status(t.Entry.ID) }
