package hooks

import (
	"context"
	"fmt"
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
	editedIn := h.editedIn(ctx, edited)
	glimpses := make([]*rooms.Glimpse, len(own))
	for i, m := range own {
		glimpses[i] = h.report(ctx, m, tools.ReportArgs{Worktree: head, Edited: edited, EditedIn: editedIn})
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
	return append(h.tellOfOverlaps(ctx, glimpses), lines...)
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

// unseenAndUrgent announces the inboxes that hold a question or an alert which is not marked as seen.
// It does so once for each state of an inbox, even if an earlier hook has told of it.
func (h *hook) unseenAndUrgent(ctx context.Context, own []*client.Membership) []string {
	var lines []string
	for _, m := range own {
		glimpse, err := h.Peek(ctx, m.Who())
		if err != nil || glimpse.Unshown.Questions+glimpse.Alerts == 0 {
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

// stop holds the turn open for an unseen question or alert, and otherwise reports that the agent is idle.
func (h *hook) stop(ctx context.Context) []string {
	own := h.OwnMemberships()
	if lines := h.unseenAndUrgent(ctx, own); len(lines) > 0 {
		return lines
	}
	for _, m := range own {
		h.report(ctx, m, tools.ReportArgs{Idle: true})
	}
	return nil
}

// subagentStop keeps a sub-agent going for an unseen question or alert, and otherwise ends it.
func (h *hook) subagentStop(ctx context.Context) *Answer {
	if h.AgentID == "" { // it would be taken for the session itself
		return nil
	}
	if lines := h.unseenAndUrgent(ctx, h.OwnMemberships()); len(lines) > 0 {
		return &Answer{Decision: "block", Reason: signed(lines...)}
	}
	h.endAgents(ctx, func(agent client.Agent) bool { return agent.ID == h.Agent.ID })
	h.deleteMemory()
	return nil
}
