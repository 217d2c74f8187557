package work

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"whiteboard/rooms/internal/posting"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/rooms/internal/words"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// TaskView is how a task stands.
type TaskView struct {
	ID     sections.ID     `json:"id"`
	Title  string          `json:"title"`
	Status sections.Status `json:"status"`
	Owner  string          `json:"owner"`
	// Step is the gate that it is at.
	Step      tasks.Step   `json:"step"`
	Done      bool         `json:"done"`
	Abandoned bool         `json:"abandoned,omitempty"`
	Skipped   []tasks.Step `json:"skipped,omitempty"`
	// DoneAt is the content at which it was done. Outdated lists its contracts' revisions since.
	DoneAt        *sections.Worktree `json:"done_at,omitempty"`
	Outdated      []sections.ID      `json:"outdated,omitempty"`
	SelfCertified bool               `json:"self_certified,omitempty"`
	Score         *tasks.Score       `json:"score,omitempty"`

	// The rest is left out of a list of tasks.
	Plan     string        `json:"plan,omitempty"`
	Criteria []string      `json:"criteria,omitempty"`
	Gates    []tasks.Gate  `json:"gates,omitempty"`
	Checks   []tasks.Check `json:"checks,omitempty"`
	// Drift lists how the work has come apart from what was agreed.
	Drift []string `json:"drift,omitempty"`

	// Unreported is set if the owner made this call, and no client reported its worktree with it.
	Unreported bool `json:"unreported,omitempty"`
	// Outcome is set by a start or an advance. Lessons bear on a new task; Lesson was just written.
	Outcome posting.Outcome `json:"outcome,omitempty"`
	Lessons []view.Hit      `json:"lessons,omitempty"`
	Lesson  sections.ID     `json:"lesson,omitempty"`
}

// Tasks is a room's tasks: the open ones, and then the newest of the others.
type Tasks struct {
	Tasks []TaskView `json:"tasks"`
	Total int        `json:"total"`
	// Standings has the record of each member that has finished a task.
	Standings []tasks.Standing `json:"standings,omitempty"`
}

// summaryOf returns what a list of tasks shows of one.
func summaryOf(task *tasks.Task) TaskView {
	shown := TaskView{
		ID: task.Entry.ID, Title: words.Clip(task.Entry.Title, 200), Status: task.Status(), Owner: task.Owner, Step: task.Step(),
		Done: task.Done(), Abandoned: !task.Open() && !task.Done(), Skipped: task.Skipped(), Score: task.Score(),
	}
	if shown.Done {
		shown.DoneAt = task.Ended.Data.Worktree
		shown.Outdated = task.RevisedSince(task.Ended)
		shown.SelfCertified = task.ApprovalOf(cmp.Or(shown.DoneAt, &sections.Worktree{})) == nil
	}
	return shown
}

// Show returns how a task stands for a member whose worktree is present, which may be nil.
func Show(room *state.Room, alias string, task *tasks.Task, present *tasks.Sighting) *TaskView {
	shown := summaryOf(task)
	shown.Unreported = task.Owner == alias && present == nil
	if task.Owner != alias {
		present = nil // another member's worktree says nothing about this task
	}
	if shown.DoneAt != nil {
		present = &tasks.Sighting{Worktree: *shown.DoneAt}
	}
	shown.Plan = task.Spec.Data.Plan
	shown.Criteria = task.Spec.Data.Criteria
	shown.Checks = task.Checks(present)
	shown.Drift = drift(room, task, shown.Checks)
	// Someone who only looks is shown the gates as of the content last on record.
	if last := task.Worktree(); present == nil && last != nil {
		present = &tasks.Sighting{Worktree: *last}
	}
	shown.setGates(task.Gates(factsOf(room, task, present)))
	return &shown
}

// ShowMove is Show after an advance, with the gates as that found them.
func ShowMove(room *state.Room, alias string, task *tasks.Task, present *tasks.Sighting, move Move) *TaskView {
	shown := Show(room, alias, task, present)
	if move.Gates != nil {
		shown.setGates(move.Gates)
	}
	return shown
}

func (v *TaskView) setGates(gates []tasks.Gate) {
	v.Gates = gates
	for _, gate := range gates {
		if gate.State == tasks.GateStopped || gate.State == tasks.GateReady {
			v.Step = gate.Step
			return
		}
	}
}

// factsOf returns what a task's gates need to know beyond the board.
func factsOf(room *state.Room, task *tasks.Task, present *tasks.Sighting) tasks.Facts {
	facts := tasks.Facts{Present: present, Moderator: room.Roster.Moderator}
	owner := room.Member(task.Owner)
	if owner == nil {
		return facts
	}
	for _, post := range room.ChangedFor(task.Owner) {
		if post.Type == sections.Contract {
			facts.Behind = append(facts.Behind, post.ID)
		}
	}
	for _, alias := range room.Aliases() {
		other := room.Member(alias)
		sameWorktree := owner.Worktree.Path != "" && other.Worktree.Path == owner.Worktree.Path
		if other != owner && sameWorktree && !other.Declared.Stopped() {
			facts.Sharers = append(facts.Sharers, alias)
		}
	}
	slices.Sort(facts.Sharers)
	return facts
}

func drift(room *state.Room, task *tasks.Task, checks []tasks.Check) []string {
	var found []string
	if count := len(task.Amendments); count > 0 {
		found = append(found, fmt.Sprintf("the frozen plan was amended (%d in all, last in %s)", count, task.Amendments[count-1].ID))
	}
	for _, id := range task.RevisedSince(task.Entry) {
		title := words.Clip(room.Board.Post(id).Title, 100)
		found = append(found, fmt.Sprintf("its contract %q was revised, and is now %s%s", title, id, room.Board.Status(id).Warning()))
	}
	if !task.Open() {
		return found
	}
	for _, check := range checks {
		if check.State == tasks.CheckStale || check.State == tasks.CheckRedefined {
			found = append(found, "check "+check.Name+" "+check.Why)
		}
	}
	if owner := room.Member(task.Owner); owner != nil && len(owner.Trespasses) > 0 {
		found = append(found, fmt.Sprintf("%s edited what others had claimed: %q", task.Owner, words.Clip(words.List(owner.Trespasses), 400)))
	}
	return found
}

// List returns at most so many of the room's tasks.
func List(room *state.Room, most int) *Tasks {
	open, ended := []TaskView{}, []TaskView{}
	scores := map[string][]int{}
	for entry := range room.Board.Entries(sections.Filter{Section: sections.Task.Section()}, nil) {
		task := tasks.Of(room.Board, entry)
		shown := summaryOf(task)
		if task.Open() {
			open = append(open, shown)
			continue
		}
		ended = append(ended, shown)
		if shown.Score != nil {
			scores[shown.Owner] = append(scores[shown.Owner], shown.Score.Points)
		}
	}
	list := &Tasks{Tasks: words.First(append(open, ended...), most), Total: len(open) + len(ended)}
	for _, alias := range slices.Sorted(maps.Keys(scores)) {
		slices.Reverse(scores[alias])
		list.Standings = append(list.Standings, tasks.StandingOf(alias, scores[alias]))
	}
	return list
}
