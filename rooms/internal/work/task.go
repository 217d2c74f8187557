// Package work holds the rules of tasks, reviews and handovers that need more than
// the board. What the board alone decides, such as the gates, is in sections/tasks.
//
// As in package posting, a Draft function checks the arguments, and a Decide
// function returns the post to store, or one that is on the board already.
package work

import (
	"cmp"
	"regexp"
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
	// Contracts are ids or titles, of contracts or decisions.
	Contracts []string
	// Steps is a subset of the gates, or empty for all.
	Steps          []string
	ReviewRequired bool
	// Owner is empty for the caller. Naming a Reviewer requires a review.
	Owner, Reviewer string
	// Needs are the ids or titles of the tasks that must be done first.
	Needs []string
}

var checkNameShape = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.:-]{0,63}$`)

func validateCheckName(name string) error {
	if !checkNameShape.MatchString(name) {
		return reason.BadCheckName.Refuse(reason.Facts{Given: name})
	}
	return nil
}

func (spec Spec) validate() error {
	if max(len(spec.Criteria), len(spec.Checks)) > limits.ListItems {
		return reason.TooManyCriteria.Refuse(reason.Facts{Limit: limits.ListItems})
	}
	for _, name := range spec.Checks {
		if err := validateCheckName(name); err != nil {
			return err
		}
	}
	return cmp.Or(limits.Length("plan", spec.Plan, limits.PlanChars), limits.Length("criteria", strings.Join(spec.Criteria, ""), limits.PlanChars))
}

// over returns the plan in force, changed by this one.
func (spec Spec) over(inForce *sections.Data) *sections.Data {
	next := &sections.Data{Plan: cmp.Or(words.ValidUTF8(spec.Plan), inForce.Plan), Criteria: inForce.Criteria, Checks: inForce.Checks}
	if criteria := sections.CleanSources(spec.Criteria); len(criteria) > 0 {
		next.Criteria = criteria
	}
	if len(spec.Checks) > 0 {
		next.Checks = slices.Compact(slices.Sorted(slices.Values(spec.Checks)))
	}
	return next
}

// DraftTask checks a task. present is the caller's worktree, or nil.
func DraftTask(checker limits.Checker, caller access.Caller, request NewTask, present *tasks.Sighting) (*sections.Post, error) {
	draft, draftErr := posting.Draft(checker, caller, sections.Task, request.Title, posting.Text{Body: request.Objective})
	owner, ownerErr := checker.OptionalName("owner", request.Owner)
	reviewer, reviewerErr := checker.OptionalName("reviewer", request.Reviewer)
	request.ReviewRequired = request.ReviewRequired || reviewer != ""
	steps, stepsErr := chosenSteps(request)
	if err := cmp.Or(draftErr, posting.NeedText("objective", request.Objective), request.validate(), stepsErr, ownerErr, reviewerErr); err != nil {
		return nil, err
	}
	draft.Data = request.over(&sections.Data{})
	draft.Data.Steps = steps
	draft.Data.Owner = owner
	draft.Data.Reviewer = reviewer
	draft.Data.ReviewRequired = request.ReviewRequired
	draft.Data.Worktree = worktreeOf(present)
	return draft, nil
}

func chosenSteps(request NewTask) ([]string, error) {
	var chosen []string
	for _, given := range request.Steps {
		name := strings.ToLower(strings.TrimSpace(given))
		if !slices.Contains(tasks.Steps(), tasks.Step(name)) {
			return nil, reason.NoStep.Refuse(reason.Facts{Given: name})
		}
		chosen = append(chosen, name)
	}
	if request.ReviewRequired && len(chosen) > 0 && !slices.Contains(chosen, string(tasks.Review)) {
		return nil, reason.ReviewStepNeeded.Err()
	}
	return chosen, nil
}

func worktreeOf(present *tasks.Sighting) *sections.Worktree {
	if present == nil {
		return nil
	}
	return &present.Worktree
}

// DecideTask finds a new task's contracts, needs and members. With a whole plan, that is frozen at once.
func DecideTask(room *state.Room, caller access.Caller, draft sections.Post, request NewTask, now time.Time) (*sections.Post, error) {
	ids, contractsErr := contractsNamed(room, request.Contracts)
	needs, needsErr := needsNamed(room, draft.Title, request.Needs)
	if err := cmp.Or(access.Check(room.Access(), caller, access.TakePart, access.Target{}), contractsErr, needsErr); err != nil {
		return nil, err
	}
	draft.Data = new(*draft.Data)
	draft.Data.Contracts = ids
	draft.Data.ContractTexts = tasks.Texts(room.Board, ids)
	if err := staff(room, caller, &draft); err != nil {
		return nil, err
	}
	for _, gate := range tasks.Of(room.Board, &draft).Gates(tasks.Facts{}) {
		if gate.Step == tasks.Plan && gate.State == tasks.GateReady {
			draft.Data.Passed = []string{string(tasks.Plan)}
		}
	}
	draft.Data.Needs = needs // only now, since they would stop the gates short of the plan
	return cmp.Or(posting.Retried(room, &draft, room.Board.Titled(draft.Type, draft.Title), now), &draft), nil
}

func contractsNamed(room *state.Room, names []string) ([]sections.ID, error) {
	if len(names) > limits.ListItems {
		return nil, reason.TooManyContracts.Refuse(reason.Facts{Limit: limits.ListItems})
	}
	var ids []sections.ID
	for _, name := range names {
		found := entriesNamed(room, name, sections.Contract, sections.Decision)
		if len(found) == 0 {
			return nil, reason.NoContract.Refuse(reason.Facts{Given: name})
		}
		usable := slices.DeleteFunc(sections.IDs(found), func(id sections.ID) bool { return room.Board.Status(id) == sections.Proposed })
		if len(usable) == 0 {
			return nil, reason.ContractProposed.Refuse(reason.Facts{ID: found[0].ID})
		}
		ids = append(ids, usable...)
	}
	return ids, nil
}

// entriesNamed returns the entry with an id, or else those with that title, of the first of the types that has any.
func entriesNamed(room *state.Room, name string, types ...sections.Type) []*sections.Post {
	id, _ := sections.ParseID(name)
	if post := room.Board.Post(id); post != nil && slices.Contains(types, post.Type) {
		return []*sections.Post{post}
	}
	for _, entryType := range types {
		if found := room.Board.Titled(entryType, name); len(found) > 0 {
			return found
		}
	}
	return nil
}

// RelyOn makes a member a reader of the contracts that a task names, so that a revision reaches it.
func RelyOn(room *state.Room, alias string, task *tasks.Task, now time.Time) {
	if room.Member(alias) == nil {
		return
	}
	for _, id := range task.Entry.Data.Contracts {
		named := room.Board.Post(id)
		if named == nil || room.DigestRead(alias, room.Board.Latest(named).ID) != 0 {
			continue
		}
		room.MarkRead(alias, named)
		if room.Board.Latest(named) != named {
			room.ChangeMember(alias).FallBehind(id)
			room.Tell(alias, state.Item{Kind: state.Revised, About: id}, now)
		}
	}
}

// Find returns the task whose thread holds a post.
func Find(room *state.Room, id sections.ID) (*tasks.Task, error) {
	entry, _, err := room.Thread(id)
	if err != nil || entry.Type != sections.Task {
		return nil, reason.NoTask.Refuse(reason.Facts{ID: id, Room: room.Name()})
	}
	return tasks.Of(room.Board, entry), nil
}

func findOpen(room *state.Room, id sections.ID) (*tasks.Task, error) {
	task, err := Find(room, id)
	if err == nil && !task.Open() {
		return nil, reason.TaskEnded.Refuse(reason.Facts{ID: id})
	}
	return task, err
}
