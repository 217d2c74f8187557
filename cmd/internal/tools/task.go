package tools

import (
	"context"
	"errors"

	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

// StartArgs are the arguments of task_start.
type StartArgs struct {
	Who
	Title     string   `json:"title" arg:"required"`
	Objective string   `json:"objective" arg:"required" also:"content"`
	Plan      string   `json:"plan,omitempty"`
	Criteria  []string `json:"criteria,omitempty" doc:"what done means"`
	Checks    []string `json:"checks,omitempty" arg:"split" doc:"names from .whiteboard.yaml, or go, pytest, ruff, mypy, npm, cargo"`
	Contracts []string `json:"contracts,omitempty" doc:"ids or titles of contracts or decisions"`
	Steps     []string `json:"steps,omitempty" arg:"split" doc:"subset of plan, implement, test, review"`
	Review    string   `json:"review,omitempty" enum:"optional required"`
	Owner     string   `json:"owner,omitempty" also:"assignee" doc:"assign it to this member"`
	Reviewer  string   `json:"reviewer,omitempty" doc:"who must approve it"`
	Needs     []string `json:"needs,omitempty" also:"depends_on" doc:"ids or titles of tasks to be done first"`
	Reported
}

var taskStart = define(Operation{
	Name: "task_start", Toolset: ToolsetTasks, Effect: repeats,
	Traits:      Traits{Worktree: NeedsContent},
	Description: "Start or assign a task whose \"done\" needs evidence. Give plan, criteria and checks. Its owner ends with `whiteboard task finish ID --summary …`.",
}, func(_ context.Context, c *call, args *StartArgs) (*rooms.TaskView, error) {
	return c.StartTask(rooms.NewTask{
		Title: args.Title, Objective: args.Objective, Spec: rooms.Spec{Plan: args.Plan, Criteria: args.Criteria, Checks: args.Checks},
		Contracts: args.Contracts, Steps: args.Steps, ReviewRequired: args.Review == "required",
		Owner: args.Owner, Reviewer: args.Reviewer, Needs: args.Needs,
	})
}, func(out *text, _ *StartArgs, task *rooms.TaskView) {
	out.line("%s %s", task.Outcome, taskLine(*task))
	out.firstStep(task)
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
	out.stop(task)
	if task.Lesson != "" {
		out.line("Recorded as the lesson %s; reply to it once you know the cause.", task.Lesson)
	}
})

// TaskArgs are the arguments of task_status.
type TaskArgs struct {
	Who
	ID    string  `json:"id,omitempty" also:"task task_id" doc:"default: list all"`
	Limit float64 `json:"limit,omitempty" arg:"unlisted" doc:"of that list; default 60"`
	Short bool    `json:"short,omitempty" arg:"unlisted" doc:"leaves the reviews, the plan and the checks out of the text"`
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
	Description: "A task's state, or what is ready and what waits.",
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
}, func(out *text, args *TaskArgs, result *TaskResult) {
	if result.Tasks != nil {
		out.taskCounts(result.Tasks)
		writeList(out, result.Tasks.Tasks, textBudget-100, taskLine)
		return
	}
	out.taskStatus(result.TaskView)
	if !args.Short {
		writeList(out, result.Verdicts, textBudget-100, verdictLine)
		out.taskDetails(result.TaskView)
	}
})

// ReviewArgs are the arguments of task_review.
type ReviewArgs struct {
	Who
	ID      string      `json:"id" arg:"required" also:"task task_id"`
	Verdict string      `json:"verdict" arg:"required" enum:"approve reject"`
	Content string      `json:"content" arg:"required" also:"body text" doc:"what you checked and found"`
	Sources []string    `json:"sources,omitempty" also:"source"`
	Seen    *rooms.Seen `json:"seen,omitempty" arg:"unlisted" doc:"{plan, content}; a page adds what it showed, and nothing else is approved"`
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
	written, unseen, err := rooms.ReviewTask(c.Session, rooms.Reviewing{
		Task: id, Verdict: args.Verdict, Text: rooms.Text{Body: args.Content, Sources: args.Sources},
		ReadsNews: c.readsNews() && c.request.Voice != reason.Page, Seen: args.Seen,
	})
	return written, withNews(err, unseen, c.request.Voice)
}, func(out *text, _ *ReviewArgs, written *rooms.Written) {
	out.written(written)
})

// withNews returns a refusal that ends with some news. It keeps its code and its reason.
func withNews(err error, all []rooms.News, voice reason.Voice) error {
	refusal, isRefusal := errors.AsType[*rooms.Error](err)
	if !isRefusal || len(all) == 0 {
		return err
	}
	out := &text{voice: voice}
	out.raw(refusal.In(voice).Message)
	for _, news := range all {
		out.news(news)
	}
	return &rooms.Error{Code: refusal.Code, Reason: refusal.Reason, Message: out.String()}
}
