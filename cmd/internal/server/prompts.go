package server

import (
	"context"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"whiteboard/cmd/internal/tools"
	"whiteboard/sections"
)

// addPrompts adds the hub and worker prompts. Each argument is one word, since
// clients split arguments at spaces.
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
