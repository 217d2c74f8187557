package work

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/limits"
	"whiteboard/rooms/internal/posting"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/words"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// Advance is what a caller brings to the gates.
type Advance struct {
	Spec
	Summary string
	Abandon bool
}

// Move is what an advance comes to.
type Move struct {
	// Post is the task's own entry if there is nothing to store.
	Post *sections.Post
	// Gates are as the advance found them. They are nil if it did not come to the gates.
	Gates []tasks.Gate
}

// DraftAdvance checks an advance.
func DraftAdvance(checker limits.Checker, caller access.Caller, advance Advance) (*sections.Post, error) {
	draft, err := posting.Draft(checker, caller, sections.Step, "", posting.Text{Body: advance.Summary})
	return draft, cmp.Or(err, advance.validate())
}

// DecideAdvance passes as many of a task's gates as the evidence allows.
func DecideAdvance(room *state.Room, caller access.Caller, id sections.ID, draft sections.Post, advance Advance, present *tasks.Sighting) (Move, error) {
	task, err := Find(room, id)
	if err != nil {
		return Move{}, err
	}
	action := access.AdvanceTask
	if advance.Abandon {
		action = access.AbandonTask
	}
	if err := access.Check(room.Access(), caller, action, access.OfTask(task)); err != nil {
		return Move{}, err
	}
	nothingNew := room.Board.Post(task.Entry.ID)
	draft.Thread = task.Entry.ID
	switch {
	case !task.Open():
		return Move{Post: nothingNew}, nil
	case advance.Abandon:
		draft.Data = &sections.Data{Abandoned: true}
		draft.Body = cmp.Or(draft.Body, "Given up.")
		return Move{Post: &draft}, nil
	}
	gates, worthStoring := passGates(room, task, &draft, advance, present)
	if !worthStoring {
		return Move{nothingNew, gates}, nil
	}
	return Move{&draft, gates}, nil
}

// passGates fills in the post that an advance comes to.
func passGates(room *state.Room, task *tasks.Task, post *sections.Post, advance Advance, present *tasks.Sighting) (gates []tasks.Gate, worthStoring bool) {
	facts := factsOf(room, task, present)
	facts.Summary = advance.Summary
	post.Data = &sections.Data{}
	newPlan := changesPlan(task, advance.Spec, present)
	if newPlan {
		post.Type = sections.Plan
		post.Data = advance.over(task.Spec.Data)
		task.Apply(post)
	}
	gates = task.Gates(facts)
	for i := range gates {
		if gates[i].State == tasks.GateReady {
			gates[i].State = tasks.GatePassed
			post.Data.Passed = append(post.Data.Passed, string(gates[i].Step))
		}
	}
	worthStoring = newPlan || len(post.Data.Passed) > 0 || asksForReview(task, gates, present)
	post.Data.Worktree = worktreeOf(present)
	post.Data.Contracts = task.Contracts()
	post.Data.ContractTexts = tasks.Texts(room.Board, post.Data.Contracts)
	if !slices.Contains(post.Data.Passed, string(tasks.Finish)) { // the last gate keeps the summary
		post.Body = describeMove(post, slices.Contains(task.Amendments, post))
	}
	return gates, worthStoring
}

// changesPlan also holds if the same checks are named again after one's command has changed, which accepts that command.
func changesPlan(task *tasks.Task, spec Spec, present *tasks.Sighting) bool {
	before, next := task.Spec.Data, spec.over(task.Spec.Data)
	isRedefined := func(check tasks.Check) bool { return check.State == tasks.CheckRedefined }
	if len(spec.Checks) > 0 && slices.ContainsFunc(task.Checks(present), isRedefined) {
		return true
	}
	return next.Plan != before.Plan || !slices.Equal(next.Criteria, before.Criteria) || !slices.Equal(next.Checks, before.Checks)
}

// asksForReview reports whether a stop at the review must be put on record, since none is asked for this content yet.
func asksForReview(task *tasks.Task, gates []tasks.Gate, present *tasks.Sighting) bool {
	stopsAtReview := func(gate tasks.Gate) bool { return gate.Step == tasks.Review && gate.State == tasks.GateStopped }
	if !slices.ContainsFunc(gates, stopsAtReview) {
		return false
	}
	last := task.Moved.Data.Worktree
	changed := present != nil && (last == nil || !present.SameContent(last))
	return changed || task.OnlyPlanned() || task.ReviewedSinceMove()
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

// Setback returns the gate that a failed run or a rejection stopped, if there is one.
func (m Move) Setback() (tasks.Gate, bool) {
	for _, gate := range m.Gates {
		if gate.Setback != "" {
			return gate, true
		}
	}
	return tasks.Gate{}, false
}

// DecideLesson returns the one lesson of a gate that a setback stopped.
func DecideLesson(room *state.Room, caller access.Caller, gate tasks.Gate) (*sections.Post, error) {
	const quotedBytes = 1500
	entry, setback, err := room.Thread(gate.Setback)
	if err != nil {
		return nil, err
	}
	for lesson := range room.Board.Entries(sections.Filter{Section: sections.Lesson.Section(), Since: entry.Created}, nil) {
		if lesson.Data != nil && lesson.Data.Task == entry.ID && lesson.Data.Gate == string(gate.Step) {
			return lesson, nil
		}
	}
	body := fmt.Sprintf("The %s gate stopped this task, because %s.\n\nObjective: %s", gate.Step, gate.Missing, words.Clip(entry.Body, 500))
	end := setback.Body[max(0, len(setback.Body)-quotedBytes):]
	if quoted := strings.TrimSpace(words.ValidUTF8(end)); quoted != "" {
		body += fmt.Sprintf("\n\n%s\n%s\n%[1]s", words.Fence(quoted), quoted)
	}
	return &sections.Post{
		Type: sections.Lesson, Title: fmt.Sprintf("%s: stopped at %s (%s)", words.Clip(entry.Title, 150), gate.Step, entry.ID),
		Author: caller.Alias, Via: caller.Via, Body: body, Sources: []string{string(setback.ID)},
		Data: &sections.Data{Task: entry.ID, Gate: string(gate.Step)},
	}, nil
}
