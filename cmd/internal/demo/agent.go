package demo

import (
	"context"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"whiteboard/cmd/internal/server"
)

// agent is one MCP client.
type agent struct {
	*stage
	name, token string
	session     *mcp.ClientSession
}

// args are a call's arguments as a model would write them.
type args map[string]any

// shownArguments are those that the demo prints, in this order.
var shownArguments = []string{"name", "alias", "aliases", "section", "title", "query", "to", "from", "id", "question_id", "kind", "state", "wait_seconds"}

// connect returns an agent that adds the token to its calls, unless the token is empty.
func (s *stage) connect(ctx context.Context, name, token string) *agent {
	client := mcp.NewClient(&mcp.Implementation{Name: name, Version: server.Version()}, nil)
	transport := &mcp.StreamableClientTransport{Endpoint: s.url + "/mcp", DisableStandaloneSSE: true}
	session, err := client.Connect(ctx, transport, nil)
	if err != nil {
		s.fail(err)
	} else {
		s.sessions = append(s.sessions, session)
	}
	return &agent{stage: s, name: name, token: token, session: session}
}

// join returns an agent that has joined a room, and uses its member token.
func (s *stage) join(ctx context.Context, alias, roomToken string) *agent {
	member := s.connect(ctx, alias, roomToken)
	joined := member.callQuietly(ctx, "room_join", args{"alias": alias})
	member.token = s.find(memberTokenPattern, joined)
	return member
}

// callQuietly makes a call without printing it, and returns the result's text.
func (a *agent) callQuietly(ctx context.Context, tool string, arguments args) string {
	if a.failed() {
		return ""
	}
	if a.token != "" {
		arguments["token"] = a.token
	}
	result, err := a.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		a.fail(err)
		return ""
	}
	text, _ := result.Content[0].(*mcp.TextContent)
	if result.IsError {
		a.fail(fmt.Errorf("%s: %s: %s", a.name, tool, text.Text))
	}
	return text.Text
}

// call makes a call, and prints it with its result.
func (a *agent) call(ctx context.Context, tool string, arguments args) string {
	a.printCall(tool, arguments)
	result := a.callQuietly(ctx, tool, arguments)
	a.print("%s", indented(result))
	return result
}

func (a *agent) printCall(tool string, arguments args) {
	var shown []string
	for _, name := range shownArguments {
		if value, given := arguments[name]; given {
			shown = append(shown, fmt.Sprintf("%s=%q", name, fmt.Sprint(value)))
		}
	}
	a.print("\n%s → %s(%s)", a.name, tool, strings.Join(shown, ", "))
}

// startWait starts a call that waits. The returned function blocks until the result has come, and prints it.
func (a *agent) startWait(ctx context.Context, tool string, arguments args) (awaitResult func() string) {
	arguments["wait_seconds"] = 50
	a.printCall(tool, arguments)
	a.print("    … waits")
	done := make(chan string, 1)
	a.background.Go(func() { done <- a.callQuietly(ctx, tool, arguments) })
	return func() string {
		result := <-done
		a.print("\n%s ← %s returns\n%s", a.name, tool, indented(result))
		return result
	}
}
