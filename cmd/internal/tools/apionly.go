package tools

import (
	"cmp"
	"context"

	"whiteboard/rooms"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// The operations in this file are not MCP tools. Hooks, the CLI and the web pages call them.

// ReportArgs are the arguments of report.
type ReportArgs struct {
	Who
	Idle     bool              `json:"idle,omitempty" doc:"the agent's turn has ended"`
	Left     bool              `json:"left,omitempty" doc:"its session has ended"`
	Worktree sections.Worktree `json:"worktree,omitzero" doc:"path, branch, commit; and fingerprint and snapshot for the next task or handover call"`
	Changes  []tasks.Change    `json:"changes,omitempty" doc:"a list of {since, paths}: the files that differ from an earlier fingerprint"`
	Editing  []string          `json:"editing,omitempty" doc:"paths about to be edited; the result names their holders"`
	Edited   []string          `json:"edited,omitempty"`
	EditedIn rooms.Checkout    `json:"edited_in,omitzero" doc:"{path, repository}: the worktree of those edits, and a list of its repository's names"`
	File     *rooms.FileReport `json:"file,omitempty" doc:"{path, hash, changed} of a file that the caller published; the other arguments are then ignored"`
}

var report = define(Operation{
	Name: "report", Effect: repeats, showsInbox: true,
	Description: "Report contact, idleness and the worktree. Returns what peek does, less what has ridden on a result.",
}, func(_ context.Context, c *call, args *ReportArgs) (*rooms.Glimpse, error) {
	return c.Report(rooms.Report{Idle: args.Idle, Left: args.Left, Worktree: args.Worktree, Changes: args.Changes, Editing: args.Editing, Edited: args.Edited, EditedIn: args.EditedIn, File: args.File})
}, func(out *text, _ *ReportArgs, glimpse *rooms.Glimpse) { out.glimpse(glimpse) })

// PeekArgs are the arguments of peek.
type PeekArgs struct {
	Who
	WaitSeconds float64 `json:"wait_seconds,omitempty"`
	Known       string  `json:"known,omitempty" doc:"a mark that does not end the wait"`
}

var peek = define(Operation{
	Name: "peek", Effect: reads, entry: entersQuietly, showsInbox: true,
	Description: "Count what awaits a member. It marks nothing as shown, and is not contact.",
}, func(ctx context.Context, c *call, args *PeekArgs) (*rooms.Glimpse, error) {
	c.table.firstRelease.notePeek(c.caller.Token, c.request.FirstRelease)
	return c.Peek(ctx, args.Known, c.wait(args.WaitSeconds))
}, func(out *text, _ *PeekArgs, glimpse *rooms.Glimpse) { out.glimpse(glimpse) })

func (t *text) glimpse(glimpse *rooms.Glimpse) {
	t.line("%s in %s: %s. Not yet shown: %s.", glimpse.Alias, glimpse.Room, glimpse.State, cmp.Or(Awaits(glimpse.Unshown), "nothing"))
}

// NewsArgs are the arguments of news.
type NewsArgs struct{ Who }

var ridingNews = define(Operation{
	Name: "news", Effect: reads,
	Description: "Do nothing, so that the text is only the news that rides on it. The stdio bridge ends its own tools' results with that.",
}, func(_ context.Context, c *call, _ *NewsArgs) (*rooms.Attention, error) {
	return new(c.Attention()), nil
}, func(*text, *NewsArgs, *rooms.Attention) {})

// maxExactInteger is the end of the range in which a JSON number holds every integer.
const maxExactInteger = 1 << 53

// EventsArgs are the arguments of events.
type EventsArgs struct {
	Who
	After       *float64 `json:"after,omitempty" doc:"the last event seen; without it, the newest"`
	Limit       float64  `json:"limit,omitempty" doc:"how many of the newest; default 10"`
	WaitSeconds float64  `json:"wait_seconds,omitempty"`
}

var events = define(Operation{
	Name: "events", Effect: reads, entry: entersQuietly, showsInbox: true,
	Traits:      Traits{OnlyLooks: true},
	Description: "Follow a room's activity. It is not contact.",
}, func(ctx context.Context, c *call, args *EventsArgs) (*rooms.Activity, error) {
	const newest = 10
	if args.After == nil {
		return c.Recent(countOr(args.Limit, newest)), nil
	}
	return c.Follow(ctx, int64(min(*args.After, maxExactInteger)), c.wait(args.WaitSeconds))
}, func(out *text, _ *EventsArgs, activity *rooms.Activity) { out.activity(activity) })

// EvidenceArgs are the arguments of evidence.
type EvidenceArgs struct {
	Who
	ID       string            `json:"id" arg:"required" doc:"the task"`
	Run      sections.Run      `json:"run" arg:"required" doc:"check, command, exit_code, seconds, timed_out, disturbed"`
	Worktree sections.Worktree `json:"worktree" arg:"required"`
	Output   string            `json:"output,omitempty" doc:"the end of what the check printed"`
}

var evidence = define(Operation{
	Name: "evidence", Effect: changes,
	Description: "Record a run of a check on a task. `whiteboard check` calls it.",
}, func(_ context.Context, c *call, args *EvidenceArgs) (*rooms.Written, error) {
	id, err := parseID("id", args.ID)
	if err != nil {
		return nil, err
	}
	return c.RecordRun(id, args.Run, args.Worktree, args.Output)
}, func(out *text, _ *EvidenceArgs, written *rooms.Written) { out.written(written) })

// RateArgs are the arguments of rate.
type RateArgs struct {
	Who
	ID      string `json:"id" arg:"required" doc:"the task"`
	Rating  string `json:"rating" arg:"required" enum:"good mixed bad"`
	Content string `json:"content,omitempty"`
}

var rate = define(Operation{
	Name: "rate", Effect: repeats,
	Description: "Rate a finished task. It is for a person on the web pages, and for the operator.",
}, func(_ context.Context, c *call, args *RateArgs) (*rooms.Written, error) {
	id, err := parseID("id", args.ID)
	if err != nil {
		return nil, err
	}
	return c.RateTask(id, args.Rating, args.Content)
}, func(out *text, _ *RateArgs, written *rooms.Written) { out.written(written) })

// CitationsArgs are the arguments of citations.
type CitationsArgs struct {
	Who
	IDs []string `json:"ids,omitempty" arg:"split" doc:"default: every post that stands"`
}

// CitationsResult is the result of citations.
type CitationsResult struct {
	Posts []rooms.PostView `json:"posts"`
}

var citations = define(Operation{
	Name: "citations", Effect: reads, entry: entersQuietly,
	Traits:      Traits{OnlyLooks: true},
	Description: "List the sources that cite lines of a file, without becoming a reader. cited also covers the archive, and has the pins.",
}, func(_ context.Context, c *call, args *CitationsArgs) (*CitationsResult, error) {
	ids, err := parseIDs("ids", args.IDs)
	if err != nil {
		return nil, err
	}
	posts, err := c.Citing(ids)
	return &CitationsResult{posts}, err
}, func(out *text, _ *CitationsArgs, result *CitationsResult) {
	out.line("%s with citations.", pluralize(len(result.Posts), "post"))
	writeList(out, result.Posts, textBudget-100, citerLine)
})
