package work

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"whiteboard/rooms/internal/limits"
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
	// Reviewer is the member that is named for the review.
	Reviewer string `json:"reviewer,omitempty"`
	// Ready is set on an open task that waits for no other. WaitsFor lists the open tasks that it needs.
	Ready    bool          `json:"ready,omitempty"`
	WaitsFor []sections.ID `json:"waits_for,omitempty"`
	// BuiltOn lists the revisions of its contracts that the work is known to follow.
	BuiltOn []sections.ID `json:"built_on,omitempty"`
	// Failing names the checks whose latest run failed, on an open task.
	Failing []string `json:"failing,omitempty"`

	// The rest is left out of a list of tasks.
	Plan     string        `json:"plan,omitempty"`
	Criteria []string      `json:"criteria,omitempty"`
	Gates    []tasks.Gate  `json:"gates,omitempty"`
	Checks   []tasks.Check `json:"checks,omitempty"`
	// Drift lists how the work has come apart from what was agreed.
	Drift []string `json:"drift,omitempty"`
	// Amendments counts the changes to its frozen plan.
	Amendments int `json:"amendments,omitempty"`
	// Asked lists the members whose review it awaits. Worktree is what its owner last put on record.
	Asked    []string           `json:"asked,omitempty"`
	Worktree *sections.Worktree `json:"worktree,omitempty"`
	// Verdicts has the last review of each member that gave one, newest first.
	Verdicts []Verdict `json:"verdicts,omitempty"`

	// Yours is set if the owner made this call.
	Yours bool `json:"yours,omitempty"`
	// Unreported is set if the owner made this call, and no client reported its worktree with it.
	Unreported bool `json:"unreported,omitempty"`
	// Outcome is set by a start or an advance. Lessons bear on a new task; Lesson was just written.
	Outcome posting.Outcome `json:"outcome,omitempty"`
	Lessons []view.Hit      `json:"lessons,omitempty"`
	Lesson  sections.ID     `json:"lesson,omitempty"`
}

// Verdict is a review without its text.
type Verdict struct {
	ID       sections.ID `json:"id"`
	Author   string      `json:"author"`
	Approves bool        `json:"approves"`
	// Content is the fingerprint of what was reviewed, if one was on record.
	Content string `json:"content,omitempty"`
	// Outdated is set if the content on record or the plan has changed since.
	Outdated bool `json:"outdated,omitempty"`
}

func verdictsOn(task *tasks.Task) []Verdict {
	var verdicts []Verdict
	onRecord := cmp.Or(task.Worktree(), &sections.Worktree{})
	for _, review := range slices.Backward(task.Reviews) {
		isReplaced := slices.ContainsFunc(verdicts, func(later Verdict) bool { return later.Author == review.Author })
		if isReplaced || len(verdicts) == limits.ListItems {
			continue
		}
		reviewed := cmp.Or(review.Data.Worktree, &sections.Worktree{})
		verdicts = append(verdicts, Verdict{
			ID: review.ID, Author: review.Author, Approves: review.Data.Verdict == tasks.Approve,
			Content: reviewed.Fingerprint, Outdated: review.Data.Under != task.Spec.ID || !onRecord.SameContent(reviewed),
		})
	}
	return verdicts
}

// Tasks is a room's tasks: those that are ready, those that wait, and then the newest of the others.
type Tasks struct {
	Tasks []TaskView `json:"tasks"`
	Total int        `json:"total"`
	// ReadyCount and WaitingCount divide the open ones.
	ReadyCount   int `json:"ready_count,omitempty"`
	WaitingCount int `json:"waiting_count,omitempty"`
	// Standings has the record of each member that has finished a task.
	Standings []tasks.Standing `json:"standings,omitempty"`
}

// summaryOf returns what a list of tasks shows of one.
func summaryOf(task *tasks.Task) TaskView {
	shown := TaskView{
		ID: task.Entry.ID, Title: words.Clip(task.Entry.Title, 200), Status: task.Status(), Owner: task.Owner, Step: task.Step(),
		Done: task.Done(), Abandoned: !task.Open() && !task.Done(), Skipped: task.Skipped(), Score: task.Score(),
		Reviewer: task.Reviewer(), BuiltOn: task.BuiltOn(),
	}
	if task.Open() {
		shown.WaitsFor, _ = task.Needs()
		shown.Ready = len(shown.WaitsFor) == 0
		shown.Failing = failingChecks(task)
	}
	if shown.Done {
		shown.DoneAt = task.Ended.Data.Worktree
		shown.Outdated = task.RevisedSince(task.Ended)
		shown.SelfCertified = task.ApprovalOf(cmp.Or(shown.DoneAt, &sections.Worktree{})) == nil
	}
	return shown
}

// failingChecks judges the checks as someone who only looks is shown them.
func failingChecks(task *tasks.Task) (names []string) {
	for _, check := range task.Checks(nil) {
		if check.State == tasks.CheckFailed {
			names = append(names, check.Name)
		}
	}
	return names
}

// Show returns how a task stands for a member whose worktree is present, which may be nil.
func Show(room *state.Room, alias string, task *tasks.Task, present *tasks.Sighting) *TaskView {
	shown := summaryOf(task)
	shown.Amendments = len(task.Amendments)
	shown.Asked = words.First(Reviewers(room, task), limits.ListItems)
	shown.Worktree = task.Worktree()
	shown.Verdicts = verdictsOn(task)
	shown.Yours = task.Owner == alias
	shown.Unreported = shown.Yours && present == nil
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

// ShowDuty returns what a member needs to do or to review a task, with the checks as of the content on record.
func ShowDuty(room *state.Room, alias string, task *tasks.Task) *TaskView {
	shown := Show(room, alias, task, nil)
	shown.Gates = nil
	shown.Unreported = false
	if shown.Worktree != nil {
		shown.Checks = task.Checks(&tasks.Sighting{Worktree: *shown.Worktree})
	}
	return shown
}

// Cost returns about how many bytes the details of a duty take in a result.
func (v *TaskView) Cost() int {
	const fixed, perCheck = 400, 60
	return fixed + perCheck*len(v.Checks) + len(v.Plan) + len(strings.Join(slices.Concat(v.Criteria, v.Drift), "; "))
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
		binds := post.Type == sections.Contract || slices.Contains(task.Contracts(), post.ID)
		if binds && isBehind(room, task.Owner, post.ID) {
			facts.Behind = append(facts.Behind, post.ID)
		}
	}
	for _, alias := range room.Aliases() {
		other := room.Member(alias)
		sameWorktree := owner.Worktree.Path != "" && other.Worktree.Path == owner.Worktree.Path
		onlyVisits := slices.ContainsFunc(task.Reviews, func(review *sections.Post) bool { return review.Author == alias })
		if other != owner && sameWorktree && !onlyVisits && !other.Declared.Stopped() {
			facts.Sharers = append(facts.Sharers, alias)
		}
	}
	slices.Sort(facts.Sharers)
	return facts
}

// isBehind reports whether a member has not been shown the present text of a post.
// A text or a diff that rode whole on a result counts, although it stays in the inbox.
func isBehind(room *state.Room, alias string, id sections.ID) bool {
	post, member := room.Board.Post(id), room.Member(alias)
	wasSent := member != nil && member.WasSent(post)
	return !wasSent && room.DigestRead(alias, id) != post.Digest()
}

// driftingContracts returns the revisions that a task's work is not known to follow.
func driftingContracts(room *state.Room, task *tasks.Task) []sections.ID {
	if task.Done() {
		return task.RevisedSince(task.Ended)
	}
	return slices.DeleteFunc(task.RevisedSince(task.Entry), func(contract sections.ID) bool {
		return !isBehind(room, task.Owner, contract) && task.CheckedAgainst(contract)
	})
}

// drift lists what has come apart, and has not been dealt with.
func drift(room *state.Room, task *tasks.Task, checks []tasks.Check) []string {
	var found []string
	lacksEvidence := slices.ContainsFunc(checks, func(check tasks.Check) bool {
		return !slices.Contains([]tasks.CheckState{tasks.CheckPassed, tasks.CheckUnverified, tasks.CheckStale}, check.State)
	})
	if count := len(task.Amendments); count > 0 && lacksEvidence {
		found = append(found, fmt.Sprintf("the frozen plan was amended (%d in all, last in %s)", count, task.Amendments[count-1].ID))
	}
	for _, id := range driftingContracts(room, task) {
		title := words.Clip(room.Board.Post(id).Title, 100)
		found = append(found, fmt.Sprintf("its contract %q was revised, and is now %s%s", title, id, room.Board.Status(id).Warning()))
	}
	if !task.Open() {
		return found
	}
	_, lost := task.Needs()
	for _, id := range lost {
		found = append(found, fmt.Sprintf("it needs %s, which was abandoned", id))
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
	var ready, waiting, ended []TaskView
	scores := map[string][]int{}
	for entry := range room.Board.Entries(sections.Filter{Section: sections.Task.Section()}, nil) {
		task := tasks.Of(room.Board, entry)
		shown := summaryOf(task)
		switch {
		case shown.Ready:
			ready = append(ready, shown)
		case task.Open():
			waiting = append(waiting, shown)
		default:
			ended = append(ended, shown)
		}
		if shown.Score != nil {
			scores[shown.Owner] = append(scores[shown.Owner], shown.Score.Points)
		}
	}
	slices.Reverse(waiting) // the oldest are the next to be ready
	all := slices.Concat(ready, waiting, ended)
	list := &Tasks{Tasks: append([]TaskView{}, words.First(all, most)...), Total: len(all), ReadyCount: len(ready), WaitingCount: len(waiting)}
	for _, alias := range slices.Sorted(maps.Keys(scores)) {
		slices.Reverse(scores[alias])
		list.Standings = append(list.Standings, tasks.StandingOf(alias, scores[alias]))
	}
	return list
}
