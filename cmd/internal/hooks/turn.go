package hooks

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/sections"
)

// report tells the server what a member is doing. It returns what awaits that member, or nil if the call fails.
func (h *hook) report(ctx context.Context, m *client.Membership, args tools.ReportArgs) *rooms.Glimpse {
	args.Who = m.Who()
	glimpse, _ := client.Do[rooms.Glimpse](ctx, h.Client, "report", args)
	return glimpse
}

// reportWork reports that the agent is at work, and tells it once of what is new.
func (h *hook) reportWork(ctx context.Context, edited []string) []string {
	own := h.OwnMemberships()
	if len(own) == 0 {
		return nil
	}
	head := h.Workspace.Head(ctx)
	glimpses := make([]*rooms.Glimpse, len(own))
	for i, m := range own {
		glimpses[i] = h.report(ctx, m, tools.ReportArgs{Worktree: head, Edited: edited})
	}
	var lines []string
	h.updateMemory(func(memory *memory) {
		memory.noteWork(h.Name == "UserPromptSubmit")
		for i, glimpse := range glimpses {
			if glimpse != nil && memory.isNews(glimpse.Mark) {
				memory.markTold(glimpse.Mark)
				lines = append(lines, announce(own[i], glimpse, len(own)))
			}
		}
	})
	return lines
}

// announce says what awaits a member. Of the server's words it repeats only slugs, so that no server can instruct the agent.
func announce(m *client.Membership, glimpse *rooms.Glimpse, memberships int) string {
	words := fmt.Sprintf("Waiting for you as %s in %s: %s", m.Alias, m.Room, tools.Awaits(glimpse.Unshown))
	if len(glimpse.From) > 0 {
		words += fmt.Sprintf(" (%s, from %s)", slugs(glimpse.IDs), slugs(glimpse.From))
	}
	return fmt.Sprintf("%s. Call board_pending(%s).", words, argumentsIfSeveral(m, memberships))
}

// slugs lists the first few names, each as a short slug.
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
	if !slices.Contains(EditingTools, h.Tool) {
		return nil
	}
	err := json.Unmarshal(h.ToolInput, &input)
	file := cmp.Or(input.File, input.Notebook)
	if err != nil || file == "" {
		return nil
	}
	if !filepath.IsAbs(file) {
		file = filepath.Join(h.Dir, file)
	}
	if relative, inside := h.Workspace.Relative(file); inside {
		return []string{relative}
	}
	return nil
}

// EditingTools are Claude Code's tools that change a file.
var EditingTools = []string{"Edit", "Write", "MultiEdit", "NotebookEdit"}

// warnOfClaims names the members that have claimed the file which is about to be edited.
func (h *hook) warnOfClaims(ctx context.Context) []string {
	paths := h.editedPaths()
	if len(paths) == 0 {
		return nil
	}
	var lines []string
	for _, m := range h.OwnMemberships() {
		glimpse := h.report(ctx, m, tools.ReportArgs{Editing: paths})
		if glimpse != nil && len(glimpse.Holders) > 0 {
			lines = append(lines, fmt.Sprintf("The file that you are editing is claimed by %s in %s. Agree on it with board_ask(to=%q) before you go further.",
				slugs(glimpse.Holders), m.Room, slugs(glimpse.Holders[:1])))
		}
	}
	return lines
}

// unseenQuestions announces the inboxes that hold a question which the agent has not seen.
// It does so once for each state of an inbox, even if an earlier hook has told of it.
func (h *hook) unseenQuestions(ctx context.Context, own []*client.Membership) []string {
	var lines []string
	for _, m := range own {
		glimpse, err := h.Peek(ctx, m.Who())
		if err != nil || glimpse.Unshown.Questions == 0 {
			continue
		}
		stopMark := "stop " + glimpse.Mark
		h.updateMemory(func(memory *memory) {
			if memory.isNews(stopMark) {
				memory.markTold(stopMark)
				memory.markTold(glimpse.Mark)
				lines = append(lines, announce(m, glimpse, len(own)))
			}
		})
	}
	return lines
}

// stop holds the turn open for an unseen question, and otherwise reports that the agent is idle.
func (h *hook) stop(ctx context.Context) []string {
	own := h.OwnMemberships()
	if lines := h.unseenQuestions(ctx, own); len(lines) > 0 {
		return lines
	}
	for _, m := range own {
		h.report(ctx, m, tools.ReportArgs{Idle: true})
	}
	return nil
}

// subagentStop keeps a sub-agent going for an unseen question, and otherwise ends it.
func (h *hook) subagentStop(ctx context.Context) *Answer {
	if h.AgentID == "" { // it would be taken for the session itself
		return nil
	}
	if lines := h.unseenQuestions(ctx, h.OwnMemberships()); len(lines) > 0 {
		return &Answer{Decision: "block", Reason: signed(lines...)}
	}
	h.endAgents(ctx, func(agent client.Agent) bool { return agent.ID == h.Agent.ID })
	h.deleteMemory()
	return nil
}
