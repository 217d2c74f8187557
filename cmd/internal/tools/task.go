package tools

import (
	"context"
	"fmt"
	"strings"

	"whiteboard/rooms"
	"whiteboard/sections/tasks"
)

// StartArgs are the arguments of task_start.
type StartArgs struct {
	Who
	Title     string   `json:"title" arg:"required"`
	Objective string   `json:"objective" arg:"required" also:"content"`
	Plan      string   `json:"plan,omitempty"`
	Criteria  []string `json:"criteria,omitempty" doc:"what done means"`
	Checks    []string `json:"checks,omitempty" arg:"split" doc:"names from .whiteboard.yaml, or go, pytest, ruff, mypy, npm, cargo"`
	Contracts []string `json:"contracts,omitempty" doc:"ids or titles that the work relies on"`
	Steps     []string `json:"steps,omitempty" arg:"split" doc:"subset of plan, implement, test, review"`
	Review    string   `json:"review,omitempty" enum:"optional required"`
	Reported
}

var taskStart = define(Operation{
	Name: "task_start", Toolset: ToolsetTasks, Effect: repeats,
	Traits:      Traits{Worktree: NeedsContent},
	Description: "Start a task whose \"done\" needs evidence. Give plan, criteria and checks; do the work; run `whiteboard check --task ID`; then task_advance.",
}, func(_ context.Context, c *call, args *StartArgs) (*rooms.TaskView, error) {
	return c.StartTask(rooms.NewTask{
		Title: args.Title, Objective: args.Objective, Spec: rooms.Spec{Plan: args.Plan, Criteria: args.Criteria, Checks: args.Checks},
		Contracts: args.Contracts, Steps: args.Steps, ReviewRequired: args.Review == "required",
	})
}, func(out *text, _ *StartArgs, task *rooms.TaskView) {
	out.line("%s %s", task.Outcome, taskLine(*task))
	out.gates(task)
	if len(task.Lessons) > 0 {
		out.line("Lessons that bear on it:")
		out.hits(task.Lessons, 10_000)
	}
})

// AdvanceArgs are the arguments of task_advance.
type AdvanceArgs struct {
	Who
	ID       string   `json:"id" arg:"required" also:"task task_id"`
	Plan     string   `json:"plan,omitempty" doc:"changing a frozen plan voids its evidence"`
	Criteria []string `json:"criteria,omitempty"`
	Checks   []string `json:"checks,omitempty" arg:"split"`
	Summary  string   `json:"summary,omitempty" doc:"needed to finish"`
	Abandon  bool     `json:"abandon,omitempty"`
	Reported
}

var taskAdvance = define(Operation{
	Name: "task_advance", Toolset: ToolsetTasks, Effect: repeats,
	Traits:      Traits{Worktree: NeedsContent},
	Description: "Pass as many of your task's gates as the evidence allows. A stop names what is missing and the next call.",
}, func(_ context.Context, c *call, args *AdvanceArgs) (*rooms.TaskView, error) {
	id, err := parseID("id", args.ID)
	if err != nil {
		return nil, err
	}
	return c.AdvanceTask(id, rooms.Advance{Spec: rooms.Spec{Plan: args.Plan, Criteria: args.Criteria, Checks: args.Checks}, Summary: args.Summary, Abandon: args.Abandon})
}, func(out *text, _ *AdvanceArgs, task *rooms.TaskView) {
	out.raw(taskLine(*task))
	out.gates(task)
	if task.Lesson != "" {
		out.line("The setback is on record as the lesson %s. Once you know its cause, add that with board_reply.", task.Lesson)
	}
})

// TaskArgs are the arguments of task_status.
type TaskArgs struct {
	Who
	ID    string  `json:"id,omitempty" also:"task task_id" doc:"default: list all"`
	Limit float64 `json:"limit,omitempty" arg:"unlisted" doc:"of that list; default 60"`
	Reported
}

// TaskResult holds one task, or else the list.
type TaskResult struct {
	*rooms.TaskView
	*rooms.Tasks
}

var taskStatus = define(Operation{
	Name: "task_status", Toolset: ToolsetTasks, Effect: reads,
	Traits:      Traits{Worktree: NeedsContent},
	Description: "A task's gates, drift and score. Changes nothing.",
}, func(_ context.Context, c *call, args *TaskArgs) (*TaskResult, error) {
	const listed = 60
	id, err := parseOptionalID(args.ID)
	if err != nil {
		return nil, err
	}
	if id == "" {
		return &TaskResult{Tasks: c.Tasks(countOr(args.Limit, listed))}, nil
	}
	task, err := c.Task(id)
	return &TaskResult{TaskView: task}, err
}, func(out *text, _ *TaskArgs, result *TaskResult) {
	if result.Tasks != nil {
		out.line("%s.", pluralize(result.Total, "task"))
		writeList(out, result.Tasks.Tasks, textBudget-100, taskLine)
		return
	}
	task := result.TaskView
	out.raw(taskLine(*task))
	out.gates(task)
	if len(task.Drift) == 0 {
		out.line("Drift: none.")
	}
	writeList(out, task.Checks, 10_000, func(check tasks.Check) string {
		return strings.TrimSpace(fmt.Sprintf("check %s: %s %s", quoteStart(check.Name, 64), check.State, check.Run))
	})
	if task.Plan != "" {
		out.line("Plan:")
		out.fenced("", task.Plan)
	}
	if len(task.Criteria) > 0 {
		out.line("Criteria:")
		writeList(out, task.Criteria, textBudget-100, quote)
	}
})

func taskLine(task rooms.TaskView) string {
	words := fmt.Sprintf("%s %s%s, owned by %s: ", task.ID, quote(task.Title), task.Status.Warning(), task.Owner)
	switch {
	case task.Abandoned:
		words += "abandoned"
	case !task.Done:
		words += "at " + string(task.Step)
	default:
		words += "done"
		if task.DoneAt != nil {
			words += " at content " + quoteStart(fmt.Sprintf("%.12s", task.DoneAt.Fingerprint), 12)
		}
		if task.SelfCertified {
			words += ", self-certified"
		}
		words += fmt.Sprintf(", score %d of 10", task.Score.Points)
		if len(task.Outdated) > 0 {
			words += "; OUTDATED by the contract revision " + joinFew(task.Outdated)
		}
	}
	if len(task.Skipped) > 0 {
		words += "; skipped " + joinFew(task.Skipped)
	}
	return words + "."
}

func (t *text) gates(task *rooms.TaskView) {
	if task.Abandoned {
		return
	}
	var states []string
	for _, gate := range task.Gates {
		states = append(states, string(gate.Step)+" "+string(gate.State))
	}
	t.line("Gates: %s.", strings.Join(states, ", "))
	for _, gate := range task.Gates {
		if gate.Advice != "" {
			t.line("Note on %s: %s.", gate.Step, gate.Advice)
		}
		if gate.State == tasks.GateStopped {
			t.line("Stopped at %s: %s.\nNext: %s.", gate.Step, gate.Missing, gate.Next)
			if task.Unreported && gate.NeedsShell {
				t.line("No hook reports your worktree, so give each whiteboard command --url %s --token <your token>.", t.baseURL)
			}
		}
	}
	if len(task.Drift) > 0 {
		t.line("Drift: %s.", strings.Join(task.Drift[:min(8, len(task.Drift))], "; "))
	}
}

// ReviewArgs are the arguments of task_review.
type ReviewArgs struct {
	Who
	ID      string   `json:"id" arg:"required" also:"task task_id"`
	Verdict string   `json:"verdict" arg:"required" enum:"approve reject"`
	Content string   `json:"content" arg:"required" also:"body text" doc:"what you checked and found"`
	Sources []string `json:"sources,omitempty" also:"source"`
	Reported
}

var taskReview = define(Operation{
	Name: "task_review", Toolset: ToolsetTasks, Effect: repeats,
	Traits:      Traits{Worktree: NeedsContent, OnOthersTask: true},
	Description: "Approve or reject another member's task at the content that its owner last put on record. Takes your member token.",
}, func(_ context.Context, c *call, args *ReviewArgs) (*rooms.Written, error) {
	id, err := parseID("id", args.ID)
	if err != nil {
		return nil, err
	}
	return c.ReviewTask(id, args.Verdict, rooms.Text{Body: args.Content, Sources: args.Sources})
}, func(out *text, args *ReviewArgs, written *rooms.Written) {
	out.written(written)
	if args.Verdict == tasks.Approve {
		out.line("It holds only for the content on record. If that changes and a review is required, you are asked again.")
	}
})
