// Package hooks answers Claude Code's hook events.
//
// A hook never breaks or stalls its agent, so every failure is silence. What it
// says is fixed wording, counts, ids and aliases: never a token or a member's text.
package hooks

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"strings"
	"time"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
	"whiteboard/cmd/internal/workspace"
)

// ToolPrefix starts the names under which Claude Code knows the tools. Only the
// server registered under this name is ever given a token.
const ToolPrefix = "mcp__whiteboard__"

const (
	// patience bounds all of one hook's calls to the server.
	patience = time.Second
	// patienceForContent allows for the fingerprint of a large worktree.
	patienceForContent = 25 * time.Second
)

// Event is what Claude Code says to a hook.
type Event struct {
	Name      string `json:"hook_event_name"`
	SessionID string `json:"session_id"`
	// AgentID is set inside a sub-agent.
	AgentID      string          `json:"agent_id"`
	Dir          string          `json:"cwd"`
	Source       string          `json:"source"`
	Reason       string          `json:"reason"`
	Tool         string          `json:"tool_name"`
	ToolInput    json.RawMessage `json:"tool_input"`
	ToolResponse json.RawMessage `json:"tool_response"`
}

// Answer is what a hook says back.
type Answer struct {
	Specific *Specific `json:"hookSpecificOutput,omitempty"`
	Decision string    `json:"decision,omitempty"`
	Reason   string    `json:"reason,omitempty"`
}

// Specific is the part of an Answer that depends on the event.
type Specific struct {
	Event        string          `json:"hookEventName"`
	Context      string          `json:"additionalContext,omitempty"`
	UpdatedInput json.RawMessage `json:"updatedInput,omitempty"`
}

type hook struct {
	Event
	*client.Seat
}

func open(input io.Reader, address string) *hook {
	h, keyring := &hook{}, client.UserKeyring()
	if json.NewDecoder(input).Decode(&h.Event) != nil || h.SessionID == "" {
		return nil
	}
	server, err := client.New(address, keyring)
	if err != nil {
		return nil
	}
	agent := client.Agent{ID: strings.TrimSuffix(h.SessionID+"/"+h.AgentID, "/"), Client: os.Getppid()}
	h.Seat = &client.Seat{Client: server, Keyring: keyring, Workspace: workspace.Find(h.Dir), Agent: agent}
	return h
}

// Handle answers one event. address may be empty for the usual server.
func Handle(ctx context.Context, input io.Reader, output io.Writer, address string) {
	h := open(input, address)
	if h == nil {
		return
	}
	limit := patience
	if op := h.operation(); op != nil && op.Toolset == tools.ToolsetTasks && h.Name == "PreToolUse" {
		limit = patienceForContent
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if answer := h.answer(ctx); answer != nil {
		_ = json.NewEncoder(output).Encode(answer)
	}
}

func (h *hook) answer(ctx context.Context) *Answer {
	switch h.Name {
	case "SessionStart":
		return h.say(h.sessionStart(ctx))
	case "UserPromptSubmit":
		return h.say(h.between(ctx, nil))
	case "PreToolUse":
		if h.operation() != nil {
			return h.supplyToken(ctx)
		}
		return h.say(h.beforeEdit(ctx))
	case "PostToolUse":
		if h.operation() != nil {
			h.learn(ctx)
			return nil
		}
		return h.say(h.between(ctx, h.editedPaths()))
	case "Stop":
		return h.say(h.stop(ctx))
	case "SubagentStop":
		return h.subagentStop(ctx)
	case "SessionEnd":
		h.sessionEnd(ctx)
	}
	return nil
}

func (h *hook) say(lines []string) *Answer {
	if len(lines) == 0 {
		return nil
	}
	return &Answer{Specific: &Specific{Event: h.Name, Context: "Whiteboard: " + strings.Join(lines, " ")}}
}

// operation returns the whiteboard tool that the event is about, or nil.
func (h *hook) operation() *tools.Operation {
	if name, ours := strings.CutPrefix(h.Tool, ToolPrefix); ours {
		return tools.Named(name)
	}
	return nil
}
