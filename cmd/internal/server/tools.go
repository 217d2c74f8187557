package server

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms/reason"
)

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
				IdempotentHint: tool.Effect.Idempotent, OpenWorldHint: new(tool.Effect.OpenWorld),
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
