package bridge

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/server"
	"whiteboard/cmd/internal/tools"
	"whiteboard/cmd/internal/workspace"
	"whiteboard/rooms"
)

// pageBytes leaves room for a fence and a closing line within a result.
const pageBytes = 20_000

var reads = tools.Effect{ReadOnly: true, Idempotent: true}

func local[A any](name, description string, effect tools.Effect, run func(context.Context, *A) (string, error)) server.Tool {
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
	Names []string `json:"names,omitempty" arg:"split" also:"name checks" doc:"default: the task's checks"`
	Task  string   `json:"task,omitempty" also:"id" doc:"default: your one open task"`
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
	here := b.Workspace
	return []server.Tool{
		local("run_check", "Run named checks in the worktree and record them on a task. This runs the repository's own code.", tools.Effect{}, b.runCheck),
		local("verify_file_refs", "Check that the path:line sources of posts still hold in this worktree.", reads, func(ctx context.Context, args *verifyArgs) (string, error) {
			verified, err := b.as(args.Who).Verify(ctx, args.IDs)
			if err != nil {
				return "", err
			}
			return page(verified.String(), nil)
		}),
		local("repo_status", "The worktree's branch, and its changed files.", reads, func(ctx context.Context, _ *struct{}) (string, error) {
			return page(here.Status(ctx))
		}),
		local("git_diff", "The worktree's changes to tracked files.", reads, func(ctx context.Context, args *diffArgs) (string, error) {
			return page(here.Diff(ctx, args.Commit, args.Path))
		}),
		local("search_code", "Find the lines of the worktree that hold some text.", reads, func(ctx context.Context, args *searchArgs) (string, error) {
			return page(here.Grep(ctx, args.Query, args.Path))
		}),
		local("read_file", "Read a file of the worktree, with line numbers.", reads, func(_ context.Context, args *readArgs) (string, error) {
			text, err := here.ReadFile(args.Path)
			var numbered strings.Builder
			number := 0
			for line := range strings.Lines(text) {
				if number++; float64(number) >= args.Line {
					fmt.Fprintf(&numbered, "%d\t%s", number, line)
				}
			}
			return page(numbered.String(), err)
		}),
	}
}

// as returns the seat with a call's own identity.
func (b bridge) as(who tools.Who) *client.Seat {
	seat := *b.Seat
	seat.Given = tools.Who{Room: cmp.Or(who.Room, b.Given.Room), Token: cmp.Or(who.Token, b.Given.Token), Author: cmp.Or(who.Author, b.Given.Author)}
	return &seat
}

func (b bridge) runCheck(ctx context.Context, args *checkArgs) (string, error) {
	all, err := b.as(args.Who).RunChecks(ctx, args.Task, args.Names, workspace.DefaultTimeLimit, io.Discard)
	var lines []string
	failure := ""
	for _, checked := range all {
		if lines = append(lines, checked.String()); !checked.Passed && failure == "" {
			failure, _ = page(checked.Output, nil)
		}
	}
	return strings.TrimSpace(strings.Join(lines, "\n") + "\n" + failure), err
}

// page fences text from the worktree, and cuts it to a result's size.
func page(text string, err error) (string, error) {
	if err != nil || text == "" {
		return "Nothing.", err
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
	return result, nil
}
