package rooms

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// Bounds on a task's fields, which are shown whole with it.
const (
	maxPlanChars = 4000
	maxListItems = 20
)

// Spec is a task's plan. What is left empty stays as it is.
type Spec struct {
	Plan     string
	Criteria []string
	Checks   []string
}

// NewTask is a task to start.
type NewTask struct {
	Title, Objective string
	Spec
	// Contracts are ids or titles.
	Contracts []string
	// Steps is a subset of the gates, or empty for all.
	Steps          []string
	ReviewRequired bool
}

var checkName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.:-]{0,63}$`)

func checkCheckName(name string) error {
	if !checkName.MatchString(name) {
		return Errorf(CodeInvalid, "%.80q is no name of a check. Checks are named, never spelled out: use a name from the repository's "+
			".whiteboard.yaml, or one of the presets go, pytest, ruff, mypy, npm and cargo.", name)
	}
	return nil
}

func (spec Spec) check() error {
	if max(len(spec.Criteria), len(spec.Checks)) > maxListItems {
		return Errorf(CodeLimit, "A task has at most %d criteria and %[1]d checks. Split it.", maxListItems)
	}
	for _, name := range spec.Checks {
		if err := checkCheckName(name); err != nil {
			return err
		}
	}
	return cmp.Or(checkLength("plan", spec.Plan, maxPlanChars), checkLength("criteria", strings.Join(spec.Criteria, ""), maxPlanChars))
}

// over returns the spec in force, changed by this one.
func (spec Spec) over(present *sections.Data) *sections.Data {
	next := &sections.Data{Plan: cmp.Or(validUTF8(spec.Plan), present.Plan), Criteria: present.Criteria, Checks: present.Checks}
	if criteria := sections.CleanSources(spec.Criteria); len(criteria) > 0 {
		next.Criteria = criteria
	}
	if len(spec.Checks) > 0 {
		next.Checks = slices.Compact(slices.Sorted(slices.Values(spec.Checks)))
	}
	return next
}

// StartTask opens a task that the caller owns. With a whole plan, that is frozen at once.
func (s *Session) StartTask(request NewTask) (*TaskView, error) {
	l, text, present := s.live, Text{Body: request.Objective}, s.takeSighting()
	draft, err := s.draft(sections.Task, request.Title, text)
	if err = cmp.Or(err, needBody("objective", text), s.needAlias("task_start"), request.check()); err != nil {
		return nil, err
	}
	draft.Data = request.over(&sections.Data{})
	if draft.Data.Steps, err = chosenSteps(request); err != nil {
		return nil, err
	}
	draft.Data.ReviewRequired = request.ReviewRequired
	draft.Data.Worktree = worktreeOf(present)
	written, err := s.write(func() (*sections.Post, error) {
		if draft.Data.Contracts, err = l.contractsNamed(request.Contracts); err != nil {
			return nil, err
		}
		draft.Data.Passed, draft.Data.ContractTexts = nil, tasks.Texts(l.board, draft.Data.Contracts)
		if gates := tasks.Of(l.board, draft).Gates(tasks.Facts{}); gates[1].State == tasks.GateReady {
			draft.Data.Passed = []string{string(tasks.Plan)}
		}
		return cmp.Or(l.retried(draft, l.board.Titled(draft.Type, draft.Title)), draft), nil
	})
	if err != nil {
		return nil, err
	}
	lessons := s.lessons(request.Title + " " + request.Objective)
	defer l.lock()()
	l.relyOn(s.alias, draft.Data.Contracts)
	task, err := l.task(written.ID)
	if err != nil {
		return nil, err
	}
	view := l.taskView(task, present)
	view.Outcome, view.Lessons, view.Unreported = written.Outcome, lessons, present == nil
	return view, nil
}

func worktreeOf(present *tasks.Sighting) *sections.Worktree {
	if present == nil {
		return nil
	}
	return &present.Worktree
}

func chosenSteps(request NewTask) ([]string, error) {
	var chosen []string
	for _, name := range request.Steps {
		if name = strings.ToLower(strings.TrimSpace(name)); !slices.Contains(tasks.Steps(), tasks.Step(name)) {
			return nil, Errorf(CodeInvalid, "%.40q is no step. The steps are intake, plan, implement, test, review and finish.", name)
		}
		chosen = append(chosen, name)
	}
	if request.ReviewRequired && len(chosen) > 0 && !slices.Contains(chosen, string(tasks.Review)) {
		return nil, Errorf(CodeInvalid, "review=\"required\" needs the step review. Add it to steps.")
	}
	return chosen, nil
}

func (l *live) contractsNamed(names []string) ([]sections.ID, error) {
	if len(names) > maxListItems {
		return nil, Errorf(CodeLimit, "A task names at most %d contracts. Split it.", maxListItems)
	}
	var ids []sections.ID
	for _, name := range names {
		id, _ := sections.ParseID(name)
		found := l.board.Titled(sections.Contract, name)
		if post := l.board.Post(id); post != nil && post.Type == sections.Contract {
			found = []*sections.Post{post}
		}
		if len(found) == 0 {
			return nil, Errorf(CodeNotFound, "This room has no contract with the id or title %.200q. board_list(section=\"contracts\") shows them. "+
				"A task cannot follow a contract of another room, even an archive.", name)
		}
		ids = append(ids, sections.IDs(found)...)
	}
	return ids, nil
}

func (l *live) task(id sections.ID) (*tasks.Task, error) {
	entry, _, err := l.thread(id)
	if err != nil || entry.Type != sections.Task {
		return nil, Errorf(CodeNotFound, "There is no task %s. task_status lists them.", id)
	}
	return tasks.Of(l.board, entry), nil
}

func (l *live) openTask(id sections.ID) (*tasks.Task, error) {
	task, err := l.task(id)
	if err == nil && !task.Open() {
		return nil, Errorf(CodeConflict, "Task %s has ended, so nothing was recorded. For more work, call task_start.", id)
	}
	return task, err
}

// Advance is what a caller brings to the gates.
type Advance struct {
	Spec
	Summary string
	Abandon bool
}

// AdvanceTask passes as many gates as the evidence allows.
func (s *Session) AdvanceTask(id sections.ID, advance Advance) (*TaskView, error) {
	l, present := s.live, s.takeSighting()
	draft, err := s.draft(sections.Step, "", Text{Body: advance.Summary})
	if err = cmp.Or(err, advance.check()); err != nil {
		return nil, err
	}
	var gates []tasks.Gate
	written, err := s.write(func() (*sections.Post, error) {
		task, err := l.task(id)
		if err != nil {
			return nil, err
		}
		if !s.wrote(task.Owning) && (!advance.Abandon || !s.moderator) {
			return nil, Errorf(CodeForbidden, "Only its owner, %s, advances task %s%s. To take it over, call handover_takeover.", task.Owner, id, s.proofHint(task.Owning))
		}
		post := *draft
		var moves bool
		if gates, moves = l.move(task, &post, advance, present); !moves {
			return l.board.Post(task.Entry.ID), nil
		}
		return &post, nil
	})
	if err != nil {
		return nil, err
	}
	lesson := s.learn(gates)
	defer l.lock()()
	task, err := l.task(id)
	if err != nil {
		return nil, err
	}
	view := l.taskView(task, present)
	view.Outcome, view.Lesson, view.Unreported = written.Outcome, lesson, present == nil
	view.judged(gates)
	return view, nil
}

// move fills in the post that an advance comes to, and reports whether it is worth storing.
func (l *live) move(task *tasks.Task, post *sections.Post, advance Advance, present *tasks.Sighting) (gates []tasks.Gate, moves bool) {
	facts := l.factsOf(task, present)
	facts.Summary, post.Thread, post.Data = advance.Summary, task.Entry.ID, &sections.Data{}
	if !task.Open() || advance.Abandon {
		post.Data.Abandoned, post.Body = true, cmp.Or(post.Body, "Given up.")
		return nil, task.Open()
	}
	before, next := task.Spec.Data, advance.over(task.Spec.Data)
	redefined := len(advance.Checks) > 0 && slices.ContainsFunc(task.Checks(present), func(check tasks.Check) bool { return check.State == tasks.CheckRedefined })
	if redefined || next.Plan != before.Plan || !slices.Equal(next.Criteria, before.Criteria) || !slices.Equal(next.Checks, before.Checks) {
		post.Type, post.Data, moves = sections.Plan, next, true
		task.Apply(post)
	}
	gates = task.Gates(facts)
	var passed []string
	for i, gate := range gates {
		if gate.State == tasks.GateReady {
			gates[i].State, passed = tasks.GatePassed, append(passed, string(gate.Step))
		}
		// A stop at the review is put on record, which asks for one, unless that is asked already.
		if last := task.Moved.Data.Worktree; gate.Step == tasks.Review && gate.State == tasks.GateStopped {
			changed := present != nil && (last == nil || last.Fingerprint != present.Fingerprint)
			moves = moves || changed || task.ReviewedSinceMove()
		}
	}
	post.Data.Passed, post.Data.Worktree, post.Data.Contracts = passed, worktreeOf(present), task.Contracts()
	post.Data.ContractTexts = tasks.Texts(l.board, post.Data.Contracts)
	if !slices.Contains(passed, string(tasks.Finish)) {
		post.Body = describeMove(post, len(task.Amendments) > 0 && task.Amendments[len(task.Amendments)-1] == post)
	}
	return gates, moves || len(passed) > 0
}

func describeMove(post *sections.Post, amends bool) string {
	var sentences []string
	if amends {
		sentences = append(sentences, "Amended the frozen plan, which voids earlier evidence.")
	} else if post.Type == sections.Plan {
		sentences = append(sentences, "Set the plan.")
	}
	if len(post.Data.Passed) > 0 {
		sentences = append(sentences, "Passed "+strings.Join(post.Data.Passed, ", ")+".")
	}
	return cmp.Or(strings.Join(sentences, " "), "It awaits review.")
}

// learn writes the one lesson of a gate that a failed run or a rejection stopped.
// It follows from the task's posts, so the next advance makes up for a failure here.
func (s *Session) learn(gates []tasks.Gate) sections.ID {
	l := s.live
	at := slices.IndexFunc(gates, func(gate tasks.Gate) bool { return gate.Setback != "" })
	if at < 0 {
		return ""
	}
	gate := gates[at]
	written, err := s.write(func() (*sections.Post, error) {
		entry, setback, err := l.thread(gate.Setback)
		if err != nil {
			return nil, err
		}
		for lesson := range l.board.Entries(sections.Filter{Section: sections.Lesson.Section(), Since: entry.Created}, nil) {
			if lesson.Data != nil && lesson.Data.Task == entry.ID && lesson.Data.Gate == string(gate.Step) {
				return lesson, nil
			}
		}
		const quoted = 1500
		body := fmt.Sprintf("The %s gate stopped this task, because %s.\n\nObjective: %s", gate.Step, gate.Missing, clip(entry.Body, 500))
		if said := strings.TrimSpace(validUTF8(setback.Body[max(0, len(setback.Body)-quoted):])); said != "" {
			body += fmt.Sprintf("\n\n%s\n%s\n%[1]s", Fence(said), said)
		}
		return &sections.Post{
			Type: sections.Lesson, Title: fmt.Sprintf("%s: stopped at %s (%s)", clip(entry.Title, 150), gate.Step, entry.ID),
			Author: s.alias, Via: s.via, Sources: []string{string(setback.ID)}, Data: &sections.Data{Task: entry.ID, Gate: string(gate.Step)},
			Body: body,
		}, nil
	})
	if err != nil || written.Outcome == OutcomeUnchanged {
		return ""
	}
	return written.ID
}
