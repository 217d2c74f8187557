//go:build unix

package e2e

import (
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	kit "whiteboard/cmd/internal/testkit"
)

// thread is one of Codex's windows or sub-agents, on a bridge that it shares.
type thread struct {
	t           *testing.T
	bridge      *kit.Agent
	session, id string
}

// gets makes a call, whose result or refusal must have all of wanted.
func (c thread) gets(tool string, args kit.Args, wanted ...string) string {
	c.t.Helper()
	meta := mcp.Meta{"threadId": c.id, "sessionId": c.session}
	result, err := c.bridge.CallTool(c.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: args, Meta: meta})
	kit.Must(c.t, err)
	text, _ := result.Content[0].(*mcp.TextContent)
	return kit.Holds(c.t, text.Text, wanted...)
}

func TestThreadsThatShareABridgeAreMembersOfTheirOwn(t *testing.T) {
	t.Parallel()
	m := newMachine(t).repository("repo")
	m.serve()
	bridge := m.stdio("--workspace")
	hub := thread{t, bridge, "one", "one"}
	window := thread{t, bridge, "two", "two"}
	subagent := thread{t, bridge, "one", "three"}
	room := kit.Find(t, kit.RoomToken, hub.gets("room_create", kit.Args{"name": "r"}))
	for alias, other := range map[string]thread{"window": window, "subagent": subagent} {
		kit.Lacks(t, other.gets("room_brief", nil, "needs a token"), "context-oracle")
		other.gets("room_join", kit.Args{"token": room, "alias": alias})
		other.gets("room_brief", nil, "You are "+alias)
	}
	hub.gets("room_brief", nil, "You are context-oracle")
	hub.gets("board_ask", kit.Args{"to": "window", "title": "Which port?", "content": "?"})
	kit.Lacks(t, subagent.gets("repo_status", nil), "Which port?")
	window.gets("repo_status", nil, "Which port?")

	// After a restart a thread is who it was, and a new one takes up an alias only by asking.
	kit.Must(t, bridge.Close())
	bridge = m.stdio()
	thread{t, bridge, "two", "two"}.gets("room_brief", nil, "You are window")
	later := thread{t, bridge, "four", "four"}
	kit.Lacks(t, later.gets("room_brief", nil, "needs a token", `room_brief(room="r", author="context-oracle")`), `"window"`)
	later.gets("room_brief", kit.Args{"room": "r", "author": "context-oracle"}, "You are context-oracle")
}
