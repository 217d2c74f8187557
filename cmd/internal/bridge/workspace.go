package bridge

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/server"
	"whiteboard/cmd/internal/tools"
	"whiteboard/cmd/internal/workspace"
	"whiteboard/rooms"
)

// pageBytes leaves room for a fence, a closing line and the news within a result.
const pageBytes = 20_000

var (
	reads = tools.Effect{ReadOnly: true, Idempotent: true}
	// runsCode is the effect of the repository's own commands, which may do anything.
	runsCode = tools.Effect{Destructive: true, OpenWorld: true}
)

// localTool makes a tool that the bridge runs itself.
func localTool[A any](name, description string, effect tools.Effect, run func(context.Context, *A) (string, error)) server.Tool {
	op, decode := tools.Local[A](name, description, effect)
	return server.Tool{Operation: op, Run: func(ctx context.Context, request *mcp.CallToolRequest, waiting func()) (string, error) {
		args, err := decode(request.Params.Arguments)
		if err != nil {
			return "", err
		}
		waiting()
		return run(ctx, args)
	}}
}

type checkArgs struct {
	tools.Who
	Names       []string `json:"names,omitempty" arg:"split" also:"name checks" doc:"default: the task's checks"`
	Task        string   `json:"task,omitempty" also:"id" doc:"default: your one open task"`
	Summary     string   `json:"summary,omitempty" doc:"what was done; finishes the task, with all its checks"`
	WaitSeconds float64  `json:"wait_seconds,omitempty" doc:"with summary: how long to wait for the review"`
}

type verifyArgs struct {
	tools.Who
	IDs []string `json:"ids,omitempty" arg:"split" also:"id" doc:"default: every post that stands"`
}

type diffArgs struct {
	Path   string `json:"path,omitempty"`
	Commit string `json:"commit,omitempty" doc:"hash to compare with; default HEAD"`
}

type searchArgs struct {
	Query string `json:"query" arg:"required" also:"text pattern" doc:"exact text"`
	Path  string `json:"path,omitempty"`
}

type readArgs struct {
	Path string  `json:"path" arg:"required"`
	Line float64 `json:"line,omitempty" doc:"the first line to show"`
}

func (b bridge) workspaceTools() []server.Tool {
	return []server.Tool{
		localTool("run_check", "Run named checks in the worktree and record them on a task. "+
			"Call it with summary wherever a result says to run `whiteboard task finish`. This runs the repository's own code.", runsCode, b.runCheck),
		localTool("verify_file_refs", "Check that the path:line sources of posts still hold in this worktree.", reads, b.verifyFileRefs),
		localTool("repo_status", "The worktree's branch, and its changed files.", reads, b.repoStatus),
		localTool("git_diff", "The worktree's changes to tracked files.", reads, b.gitDiff),
		localTool("search_code", "Find the lines of the worktree that hold some text.", reads, b.searchCode),
		localTool("read_file", "Read a file of the worktree, with line numbers.", reads, b.readFile),
	}
}

// WorkspaceToolNames names the tools that Options.Workspace adds.
func WorkspaceToolNames() []string {
	var names []string
	for _, tool := range (bridge{}).workspaceTools() {
		names = append(names, tool.Name)
	}
	return names
}

// seatAs returns a copy of the seat with a call's own identity.
func (b bridge) seatAs(who tools.Who) *client.Seat {
	seat := *b.Seat
	seat.Given = b.WithGiven(who)
	return &seat
}

// runCheck returns a line for each check, and the output of the first that did not pass. With a summary, it finishes the task.
func (b bridge) runCheck(ctx context.Context, args *checkArgs) (string, error) {
	if args.Summary != "" {
		wait := time.Duration(min(args.WaitSeconds, time.Hour.Seconds())) * time.Second
		how := client.Finishing{Task: args.Task, Summary: args.Summary, CheckLimit: workspace.DefaultTimeLimit, Wait: wait, ForReader: true}
		finished, err := b.seatAs(args.Who).Finish(ctx, how)
		return finished.Text(fenced), err
	}
	all, err := b.seatAs(args.Who).RunChecks(ctx, args.Task, args.Names, workspace.DefaultTimeLimit, io.Discard)
	var lines []string
	failure := ""
	for _, checked := range all {
		lines = append(lines, checked.String())
		if !checked.Passed && failure == "" {
			failure = fenced(checked.Output)
		}
	}
	return b.withNews(ctx, args.Who, strings.TrimSpace(strings.Join(lines, "\n")+"\n"+failure), err)
}

func (b bridge) verifyFileRefs(ctx context.Context, args *verifyArgs) (string, error) {
	verified, err := b.seatAs(args.Who).Verify(ctx, client.VerifyOptions{IDs: args.IDs})
	if err != nil {
		return "", err
	}
	return b.withNews(ctx, args.Who, fenced(verified.Text(len(args.IDs) > 0)), nil)
}

func (b bridge) repoStatus(ctx context.Context, _ *struct{}) (string, error) {
	status, err := b.Workspace.Status(ctx)
	return b.withNews(ctx, tools.Who{}, fenced(status), err)
}

func (b bridge) gitDiff(ctx context.Context, args *diffArgs) (string, error) {
	diff, err := b.Workspace.Diff(ctx, args.Commit, args.Path)
	return b.withNews(ctx, tools.Who{}, fenced(diff), err)
}

func (b bridge) searchCode(ctx context.Context, args *searchArgs) (string, error) {
	matches, err := b.Workspace.Grep(ctx, args.Query, args.Path)
	return b.withNews(ctx, tools.Who{}, fenced(matches), err)
}

func (b bridge) readFile(ctx context.Context, args *readArgs) (string, error) {
	text, err := b.Workspace.ReadFile(args.Path)
	return b.withNews(ctx, tools.Who{}, fenced(numberLines(text, args.Line)), err)
}

// numberLines returns the lines of text from the one numbered first, each after its number.
func numberLines(text string, first float64) string {
	var numbered strings.Builder
	number := 0
	for line := range strings.Lines(text) {
		number++
		if float64(number) >= first {
			fmt.Fprintf(&numbered, "%d\t%s", number, line)
		}
	}
	return numbered.String()
}

// fenced puts text from the worktree into a code fence, and cuts it to a result's size.
func fenced(text string) string {
	if text == "" {
		return "Nothing."
	}
	shown := text
	for len(shown)+2*len(rooms.Fence(shown)) > pageBytes {
		shown = shown[:min(pageBytes-100, len(shown)*3/4)]
		if end := strings.LastIndexByte(shown, '\n'); end > 0 {
			shown = shown[:end]
		}
	}
	result := fmt.Sprintf("%s\n%s\n%[1]s", rooms.Fence(shown), strings.ToValidUTF8(strings.TrimSuffix(shown, "\n"), "\uFFFD"))
	if len(shown) < len(text) {
		result += fmt.Sprintf("\n%d more bytes. Narrow the path, or start at a later line.", len(text)-len(shown))
	}
	return result
}
