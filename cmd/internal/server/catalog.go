package server

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// progressEvery keeps clients that give up on a silent call from doing so.
const progressEvery = 15 * time.Second

// Runner runs one tool call and returns its text. It calls waiting before it may block for long.
type Runner func(ctx context.Context, request *mcp.CallToolRequest, waiting func()) (string, error)

// ParseToolsets reads a list such as "board,tasks". An empty one means all.
func ParseToolsets(list string) ([]string, error) {
	all := []string{tools.ToolsetBoard, tools.ToolsetTasks}
	named := strings.Fields(strings.ToLower(strings.ReplaceAll(list, ",", " ")))
	for _, name := range named {
		if !slices.Contains(all, name) {
			return nil, reason.NoToolset.Refuse(reason.Facts{Given: name})
		}
	}
	if len(named) == 0 {
		return all, nil
	}
	return slices.Compact(slices.Sorted(slices.Values(named))), nil
}

// Tool is an operation, and what runs it.
type Tool struct {
	*tools.Operation
	Run Runner
}

// ToolsOf returns the tools of some toolsets.
func ToolsOf(toolsets []string, run Runner) []Tool {
	var offered []Tool
	for _, op := range tools.All() {
		if slices.Contains(toolsets, op.Toolset) {
			offered = append(offered, Tool{op, run})
		}
	}
	return offered
}

// NewMCP returns an MCP server with the prompts and some tools.
func NewMCP(offered []Tool) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: tools.Service, Title: "Whiteboard", Version: Version()}, &mcp.ServerOptions{
		Instructions: tools.Instructions(),
		// With listChanged on, clients drop the tools during a short outage.
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}, Prompts: &mcp.PromptCapabilities{}},
	})
	for _, tool := range offered {
		server.AddTool(&mcp.Tool{
			Name: tool.Name, Description: tool.Description, InputSchema: tool.encodedSchema(),
			Annotations: &mcp.ToolAnnotations{
				ReadOnlyHint: tool.Effect.ReadOnly, DestructiveHint: new(tool.Effect.Destructive),
				IdempotentHint: tool.Effect.Idempotent, OpenWorldHint: new(false),
			},
		}, tool.handle)
	}
	addPrompts(server)
	return server
}

// encodedSchema returns a tool's schema as JSON. Given a jsonschema.Schema, the
// SDK encodes it again for every call, which adds a third to a call's cost.
func (t Tool) encodedSchema() json.RawMessage {
	encoded, err := json.Marshal(t.Schema())
	if err != nil {
		panic(fmt.Sprintf("the schema of %s: %v", t.Name, err)) // a mistake in the table of operations
	}
	return encoded
}

func (t Tool) handle(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	notifier := &progress{request: request}
	defer notifier.stop()
	text, err := t.Run(ctx, request, func() { notifier.notify(ctx) })
	if err != nil {
		text = err.Error()
	}
	// Text only: given structured content too, a client shows its model only that.
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: err != nil}, nil
}

// progress tells a client that its call is alive: at once, and then at intervals.
type progress struct {
	request *mcp.CallToolRequest

	mu      sync.Mutex
	timer   *time.Timer
	sent    int
	stopped bool
}

func (p *progress) notify(ctx context.Context) {
	token := p.request.Params.GetProgressToken()
	p.mu.Lock()
	defer p.mu.Unlock()
	if token == nil || p.stopped {
		return
	}
	p.sent++
	err := p.request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(p.sent), Message: "waiting"})
	if err == nil {
		p.timer = time.AfterFunc(progressEvery, func() { p.notify(ctx) })
	}
}

func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stopped = true
	if p.timer != nil {
		p.timer.Stop()
	}
}

// addPrompts gives each prompt one-word arguments, since clients split them at spaces.
func addPrompts(server *mcp.Server) {
	room := &mcp.PromptArgument{Name: "room", Description: "the room's name"}
	token := &mcp.PromptArgument{Name: "token", Description: "your token for it, if it exists"}
	alias := &mcp.PromptArgument{Name: "alias", Description: "your name in the room"}
	for _, prompt := range []struct {
		mcp.Prompt
		write func(tools.Role) string
	}{
		{mcp.Prompt{Name: "hub", Description: "Be the hub of a room: brief the workers and answer their questions."}, tools.Role.Hub},
		{mcp.Prompt{Name: "worker", Description: "Be a worker in a room: publish contracts, and ask instead of guessing."}, tools.Role.Worker},
	} {
		prompt.Arguments = []*mcp.PromptArgument{room, token, alias}
		server.AddPrompt(&prompt.Prompt, func(_ context.Context, request *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			given := request.Params.Arguments
			role := tools.Role{Room: sections.Slug(given["room"]), Alias: sections.Slug(given["alias"]), Token: tools.CleanToken(given["token"])}
			if strings.ContainsAny(role.Token, " \n\"") {
				return nil, fmt.Errorf("the %s prompt takes room, token and alias, in that order, one word each", prompt.Name)
			}
			return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: prompt.write(role)}}}}, nil
		})
	}
}
