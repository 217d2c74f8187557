package hooks

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/sections"
)

// report returns nil if the server does not answer.
func (h *hook) report(ctx context.Context, m *client.Membership, args tools.ReportArgs) *rooms.Glimpse {
	args.Who = m.Who()
	glimpse, _ := client.Do[rooms.Glimpse](ctx, h.Client, "report", args)
	return glimpse
}

// between reports that the agent is at work, and tells it once of what is new.
func (h *hook) between(ctx context.Context, edited []string) []string {
	own := h.Own()
	if len(own) == 0 {
		return nil
	}
	head := h.Workspace.Head(ctx)
	glimpses := make([]*rooms.Glimpse, len(own))
	for i, m := range own {
		glimpses[i] = h.report(ctx, m, tools.ReportArgs{Worktree: head, Edited: edited})
	}
	var lines []string
	h.remember(func(memory *memory) {
		if memory.Waiter = 0; h.Name == "UserPromptSubmit" && !memory.JustWoken {
			memory.Wakes = nil
		}
		memory.JustWoken = false
		for i, glimpse := range glimpses {
			if glimpse != nil && memory.isNews(glimpse.Mark) {
				lines = append(lines, announce(own[i], glimpse, len(own)))
			}
		}
	})
	return lines
}

// announce uses the server's words only where they are slugs, whoever runs that server.
func announce(m *client.Membership, glimpse *rooms.Glimpse, memberships int) string {
	words := fmt.Sprintf("Waiting for you as %s in %s: %s", m.Alias, m.Room, tools.Awaits(glimpse.Unshown))
	if len(glimpse.From) > 0 {
		words += fmt.Sprintf(" (%s, from %s)", slugs(glimpse.IDs), slugs(glimpse.From))
	}
	return fmt.Sprintf("%s. Call board_pending(%s).", words, arguments(m, memberships))
}

func slugs[T ~string](names []T) string {
	var safe []string
	for _, name := range names[:min(5, len(names))] {
		safe = append(safe, fmt.Sprintf("%.64s", sections.Slug(string(name))))
	}
	return strings.Join(safe, ", ")
}

// editedPaths returns the repository-relative path of an editing tool's file.
func (h *hook) editedPaths() []string {
	var input struct {
		File     string `json:"file_path"`
		Notebook string `json:"notebook_path"`
	}
	if !slices.Contains(EditingTools, h.Tool) || json.Unmarshal(h.ToolInput, &input) != nil || input.File+input.Notebook == "" {
		return nil
	}
	if relative, inside := h.Workspace.Relative(cmp.Or(input.File, input.Notebook)); inside {
		return []string{relative}
	}
	return nil
}

// EditingTools are Claude Code's tools that change a file.
var EditingTools = []string{"Edit", "Write", "MultiEdit", "NotebookEdit"}

func (h *hook) beforeEdit(ctx context.Context) []string {
	paths := h.editedPaths()
	if len(paths) == 0 {
		return nil
	}
	var lines []string
	for _, m := range h.Own() {
		if glimpse := h.report(ctx, m, tools.ReportArgs{Editing: paths}); glimpse != nil && len(glimpse.Holders) > 0 {
			lines = append(lines, fmt.Sprintf("The file that you are editing is claimed by %s in %s. Agree on it with board_ask(to=%q) before you go further.",
				slugs(glimpse.Holders), m.Room, slugs(glimpse.Holders[:1])))
		}
	}
	return lines
}

// unseenQuestions holds a turn open once for each state of the inbox.
func (h *hook) unseenQuestions(ctx context.Context, own []*client.Membership) (lines []string) {
	for _, m := range own {
		glimpse, _ := client.Do[rooms.Glimpse](ctx, h.Client, "peek", tools.PeekArgs{Who: m.Who()})
		if glimpse == nil || glimpse.Unshown.Questions == 0 {
			continue
		}
		h.remember(func(memory *memory) {
			if memory.isNews("stop " + glimpse.Mark) {
				memory.isNews(glimpse.Mark)
				lines = append(lines, announce(m, glimpse, len(own)))
			}
		})
	}
	return lines
}

func (h *hook) stop(ctx context.Context) []string {
	own := h.Own()
	if lines := h.unseenQuestions(ctx, own); len(lines) > 0 {
		return lines
	}
	for _, m := range own {
		h.report(ctx, m, tools.ReportArgs{Idle: true})
	}
	return nil
}

func (h *hook) subagentStop(ctx context.Context) *Answer {
	if h.AgentID == "" { // it would be taken for the session itself
		return nil
	}
	if lines := h.unseenQuestions(ctx, h.Own()); len(lines) > 0 {
		return &Answer{Decision: "block", Reason: "Whiteboard: " + strings.Join(lines, " ")}
	}
	h.leave(ctx, func(agent client.Agent) bool { return agent.ID == h.Agent.ID })
	h.forget()
	return nil
}
