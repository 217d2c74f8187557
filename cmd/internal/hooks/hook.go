// Package hooks answers the hook events of coding agents.
//
// A hook never breaks or stalls its agent, so every failure is silence. What it
// says is fixed wording, counts, ids and aliases: never a token or a member's text.
package hooks

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
	"whiteboard/cmd/internal/workspace"
)

const (
	// timeLimit bounds all of one hook's calls to the server.
	timeLimit = time.Second
	// timeLimitWithReport allows for the fingerprint of a large worktree, or a look through it for copies of cited lines.
	timeLimitWithReport = 25 * time.Second
	// timeLimitWithVerdicts allows for a look through it for lines that have moved.
	timeLimitWithVerdicts = 3 * time.Second
)

// Event is what a client says to a hook, in Claude Code's terms.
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
	circumstances
}

// Answer is what a hook says back, in the same terms.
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
	// Permission is "deny" for a call that is not to be made. The model then reads PermissionReason.
	// It is "allow" for one that needs no prompt.
	Permission       string `json:"permissionDecision,omitempty"`
	PermissionReason string `json:"permissionDecisionReason,omitempty"`
}

// Options are the flags of the hook command.
type Options struct {
	// Client names the dialect.
	Client string
	// Address is empty for the usual server.
	Address string
	// Keyring is nil for the user's own.
	Keyring *client.Keyring
	// Plugin is nil unless the Claude Code plugin runs the hook.
	Plugin *Plugin
}

// hook is one run of the hook command.
type hook struct {
	Event
	dialect dialect
	use     toolUse
	// Seat is nil if the keyring cannot be read, or the server's address is wrong.
	*client.Seat
}

// readHook reads an event, and returns nil if the input is none or is for another hook.
func readHook(input io.Reader, options Options) *hook {
	dialect := dialects[options.Client]
	if dialect == nil {
		return nil
	}
	event, err := dialect.readEvent(input)
	if err != nil || event.SessionID == "" || !options.answers(event) {
		return nil
	}
	h := &hook{Event: event, dialect: dialect, use: dialect.toolUse(event).from(event.Dir)}
	keyring := cmp.Or(options.Keyring, client.UserKeyring())
	server, err := client.New(options.Address, keyring)
	if err != nil {
		return h
	}
	agent := client.Agent{ID: h.SessionID, Client: os.Getppid()}
	if h.AgentID != "" {
		agent.ID += "/" + h.AgentID
	}
	h.Seat = &client.Seat{Client: server, Keyring: keyring, Workspace: workspace.Find(h.Dir), WorkingDir: h.Dir, Agent: agent}
	h.returnFromDetour()
	return h
}

// returnFromDetour keeps an agent in its worktree while its shell is in a submodule, or in no repository.
func (h *hook) returnFromDetour() {
	own := h.OwnMemberships()
	for _, m := range own {
		if home := h.detourHome(m.Worktree); home != nil {
			h.Workspace = home
			return
		}
	}
	if len(own) == 0 {
		h.Workspace = cmp.Or(h.homeWithoutRoom(), h.Workspace)
	}
}

// homeWithoutRoom returns the worktree of an agent on a detour whose only link may be its person's membership
// of an archive, or nil. That is where its session was started, or else where the tool's file is.
func (h *hook) homeWithoutRoom() *workspace.Workspace {
	if h.startDir != "" {
		if home := h.detourHome(h.startDir); home != nil {
			return home
		}
	}
	files := h.use.files()
	if len(files) == 0 {
		return nil
	}
	if home := h.detourHome(filepath.Dir(files[0])); home != nil && h.Archive() == nil {
		return home
	}
	return nil
}

// detourHome returns the worktree that holds a folder if the shell is on a detour from it, and otherwise nil.
func (h *hook) detourHome(dir string) *workspace.Workspace {
	if home := workspace.Find(dir); h.Workspace.IsDetourFrom(home) {
		return home
	}
	return nil
}

// Handle answers one event.
func Handle(ctx context.Context, input io.Reader, output io.Writer, options Options) {
	h := readHook(input, options)
	if h == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, h.timeLimit())
	defer cancel()
	h = h.inferSubagent(ctx)
	answer := h.withDeferred(h.answer(ctx))
	if options.Plugin != nil {
		answer = h.withApproval(answer)
	}
	if answer != nil {
		_ = h.dialect.writeAnswer(output, h.Event, *answer)
	}
}

func (h *hook) timeLimit() time.Duration {
	op := h.use.operation
	switch {
	case op == nil:
	case h.Name == "PreToolUse" && (op.Traits.Worktree != tools.NeedsNoWorktree || op.ParamName("sources") != ""):
		return timeLimitWithReport
	case h.Name == "PostToolUse" && op.Traits.ShowsPosts:
		return timeLimitWithVerdicts
	}
	return timeLimit
}

// answer does what an event calls for. It returns nil if there is nothing to say.
func (h *hook) answer(ctx context.Context) *Answer {
	op := h.use.operation
	if h.Name == "PreToolUse" && op != nil {
		return h.prepareCall(ctx, op)
	}
	if h.Seat == nil {
		return nil
	}
	switch h.Name {
	case "SessionStart":
		return h.addContext(h.sessionStart(ctx))
	case "UserPromptSubmit":
		return h.addContext(h.withChangedFiles(ctx, h.reportWork(ctx, nil)))
	case "PreToolUse":
		return h.guardEdit(ctx)
	case "PostToolUse":
		if op != nil {
			return h.addContext(h.withChangedFiles(ctx, h.afterCall(ctx, op)))
		}
		return h.addContext(h.withChangedFiles(ctx, h.afterOtherTool(ctx)))
	case toolFailed:
		return h.replaceFailure()
	case "Stop":
		return h.addContext(h.stop(ctx))
	case "SubagentStop":
		return h.subagentStop(ctx)
	case "SessionEnd":
		h.sessionEnd(ctx)
	}
	return nil
}

// addContext returns the answer that puts some lines into the agent's context, or nil if there are none.
func (h *hook) addContext(lines []string) *Answer {
	if len(lines) == 0 {
		return nil
	}
	return &Answer{Specific: &Specific{Event: h.Name, Context: signed(lines...)}}
}

// signed joins lines into one message that says where it comes from.
func signed(lines ...string) string { return "Whiteboard: " + strings.Join(lines, " ") }

// deny stops a tool before it runs, and gives the model some lines as the cause.
func (h *hook) deny(lines ...string) *Answer {
	return &Answer{Specific: &Specific{Event: h.Name, Permission: "deny", PermissionReason: signed(lines...)}}
}
