package rooms

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"whiteboard/rooms/internal/presence"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// TaskView is how a task stands.
type TaskView struct {
	ID    sections.ID `json:"id"`
	Title string      `json:"title"`
	Owner string      `json:"owner"`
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
	Outcome Outcome     `json:"outcome,omitempty"`
	Lessons []Hit       `json:"lessons,omitempty"`
	Lesson  sections.ID `json:"lesson,omitempty"`
}

// Tasks is a room's tasks: the open ones, and then the newest of the others.
type Tasks struct {
	Tasks []TaskView `json:"tasks"`
	Total int        `json:"total"`
	// Standings has the record of each member that has finished a task.
	Standings []tasks.Standing `json:"standings,omitempty"`
}

func taskLine(task *tasks.Task) TaskView {
	view := TaskView{
		ID: task.Entry.ID, Title: clip(task.Entry.Title, 200), Owner: task.Owner, Step: task.Step(),
		Done: task.Done(), Abandoned: !task.Open() && !task.Done(), Skipped: task.Skipped(), Score: task.Score(),
	}
	if view.Done {
		view.DoneAt, view.Outdated = task.Ended.Data.Worktree, task.RevisedSince(task.Ended)
		view.SelfCertified = task.Approval(cmp.Or(view.DoneAt, &sections.Worktree{}).Fingerprint) == nil
	}
	return view
}

func (l *live) taskView(task *tasks.Task, present *tasks.Sighting) *TaskView {
	view := taskLine(task)
	if view.DoneAt != nil {
		present = &tasks.Sighting{Worktree: *view.DoneAt}
	}
	view.Plan, view.Criteria, view.Checks = task.Spec.Data.Plan, task.Spec.Data.Criteria, task.Checks(present)
	// Someone who only looks is shown the gates as of the content last on record.
	if last := task.Worktree(); present == nil && last != nil {
		present = &tasks.Sighting{Worktree: *last}
	}
	view.Gates = task.Gates(l.factsOf(task, present))
	if at := slices.IndexFunc(view.Gates, func(gate tasks.Gate) bool { return gate.State == tasks.GateStopped || gate.State == tasks.GateReady }); at >= 0 {
		view.Step = view.Gates[at].Step
	}
	view.Drift = l.drift(task, view.Checks)
	return &view
}

// judged puts the gates as an advance found them in place of a bystander's view.
func (v *TaskView) judged(gates []tasks.Gate) {
	if gates == nil {
		return
	}
	v.Gates = gates
	if at := slices.IndexFunc(gates, func(gate tasks.Gate) bool { return gate.State == tasks.GateStopped }); at >= 0 {
		v.Step = gates[at].Step
	}
}

func (l *live) factsOf(task *tasks.Task, present *tasks.Sighting) tasks.Facts {
	facts := tasks.Facts{Present: present, Moderator: l.roster.Load().Moderator}
	owner := l.Members[task.Owner]
	if owner == nil {
		return facts
	}
	for _, post := range l.changedFor(task.Owner) {
		if post.Type == sections.Contract {
			facts.Behind = append(facts.Behind, post.ID)
		}
	}
	for _, alias := range slices.Sorted(maps.Keys(l.Members)) {
		other := l.Members[alias]
		if other != owner && owner.Worktree.Path != "" && other.Worktree.Path == owner.Worktree.Path && other.Declared != presence.Left && other.Declared != presence.Done {
			facts.Sharers = append(facts.Sharers, alias)
		}
	}
	return facts
}

func (l *live) drift(task *tasks.Task, checks []tasks.Check) []string {
	var drift []string
	if amendments := task.Amendments; len(amendments) > 0 {
		drift = append(drift, fmt.Sprintf("the frozen plan was amended (%d in all, last in %s)", len(amendments), amendments[len(amendments)-1].ID))
	}
	for _, id := range task.RevisedSince(task.Entry) {
		drift = append(drift, fmt.Sprintf("its contract %q was revised, and is now %s", clip(l.board.Post(id).Title, 100), id))
	}
	for _, check := range checks {
		if task.Open() && (check.State == tasks.CheckStale || check.State == tasks.CheckRedefined) {
			drift = append(drift, "check "+check.Name+" "+check.Why)
		}
	}
	if owner := l.Members[task.Owner]; owner != nil && len(owner.Trespasses) > 0 && task.Open() {
		drift = append(drift, fmt.Sprintf("%s edited what others had claimed: %q", task.Owner, clip(listed(owner.Trespasses), 400)))
	}
	return drift
}

// Task returns how a task stands, and changes nothing.
func (s *Session) Task(id sections.ID) (*TaskView, error) {
	present := s.takeSighting()
	defer s.live.lock()()
	task, err := s.live.task(id)
	if err != nil {
		return nil, err
	}
	if s.sawTask(id); task.Owner != s.alias {
		present = nil // another member's worktree says nothing about this task
	}
	view := s.live.taskView(task, present)
	view.Unreported = task.Owner == s.alias && present == nil
	return view, nil
}

// Tasks lists at most so many of the room's tasks.
func (s *Session) Tasks(most int) *Tasks {
	l := s.live
	s.takeSighting()
	defer l.lock()()
	var open, ended []TaskView
	scores := map[string][]int{}
	for entry := range l.board.Entries(sections.Filter{Section: sections.Task.Section()}, nil) {
		task := tasks.Of(l.board, entry)
		view := taskLine(task)
		if task.Open() {
			open = append(open, view)
			continue
		}
		if ended = append(ended, view); view.Score != nil {
			scores[view.Owner] = append(scores[view.Owner], view.Score.Points)
		}
	}
	list := &Tasks{Tasks: head(slices.Concat([]TaskView{}, open, ended), most), Total: len(open) + len(ended)}
	for _, alias := range slices.Sorted(maps.Keys(scores)) {
		slices.Reverse(scores[alias])
		list.Standings = append(list.Standings, tasks.StandingOf(alias, scores[alias]))
	}
	return list
}
