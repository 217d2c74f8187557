package reason

// Refusals about a task's owner, reviewer and needs.
var (
	NotInThePlan = define("not_in_the_plan", row{
		code:  CodeNotFound,
		what:  "{{.Alias}} has not joined and is not expected. The members are {{list .Names}}.",
		next:  "Name one of them.",
		model: "Name one of them, or call room_expect first.",
	})
	LeadAssigns = define("lead_assigns", row{
		code: CodeForbidden,
		what: "Only the moderator, or the member that dispatched {{.Alias}}, assigns it a task.",
		next: "Ask {{.Alias}} to start the task itself.",
	})
	ReviewerNotIndependent = define("reviewer_not_independent", row{
		code: CodeInvalid,
		what: "{{.Alias}} owns or owned the task, or came in through one who did, so it cannot be the reviewer.",
		next: "Name another member.",
	})
	ReviewerPassesOn = define("reviewer_passes_on", row{
		code: CodeForbidden,
		what: "Only its reviewer, the member that assigned it or the moderator passes on the review of task {{.ID}}, with a member token.",
		next: "Ask one of them.",
	})
	NoReviewToPassOn = define("no_review_to_pass_on", row{
		code: CodeInvalid,
		what: "Task {{.ID}} has ended or skips its review, so there is none to pass on.",
	})
	NoNeededTask = define("no_needed_task", row{
		code:     CodeNotFound,
		what:     `This room has no task with the id or title {{printf "%.200q" .Given}}.`,
		model:    "Start a task before those that need it; task_status lists them.",
		terminal: "Start a task before those that need it; `whiteboard task status` lists them.",
	})
	NeedsItself = define("needs_itself", row{
		code: CodeInvalid,
		what: `The task {{printf "%.200q" .Given}} would need itself, and never be ready.`,
		next: "Take that out of needs. For an earlier task of the same title, give its id.",
	})
	TooManyNeeds = define("too_many_needs", row{
		code: CodeLimit,
		what: "A task needs at most {{.Limit}} others.",
		next: "Gather some of them under a task of their own.",
	})
)

// Notices about the plan.
var (
	TaskAssigned = define("task_assigned", row{
		what: "{{.Alias}} assigned you {{.ID}} {{q .Title}}. It waits for {{list .Names}}, and you are woken when it is ready.",
	})
	TaskReady = define("task_ready", row{
		what: "Your task {{.ID}} {{q .Title}} is ready: it waits for no other.",
	})
	NeedAbandoned = define("need_abandoned", row{
		what: "Task {{.OtherID}} was abandoned, so {{.ID}} {{q .Title}}, which needs it, no longer waits for it.",
		next: "Go on without it, or abandon that too.",
	})
	ReviewStranded = define("review_stranded", row{
		what:     "Task {{.ID}} {{q .Title}} awaits the review of {{.Alias}}, who {{.Situation}}.",
		model:    "To pass it on: board_reply(id={{q .ID}}, to=…, content=…).",
		terminal: "To pass it on: `whiteboard reply {{.ID}} TEXT --to ALIAS`.",
	})
)
