package hooks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/merged"
	"whiteboard/cmd/internal/tools"
)

// sessionStart tells an agent who it is, or who it could be, and where the archive is.
func (h *hook) sessionStart(ctx context.Context) []string {
	if h.Source == "clear" {
		h.inheritMemberships()
	}
	if h.Source == "compact" {
		h.updateMemory(func(m *memory) { m.Guard = nil })
	}
	_, _ = h.ReadKeysRetryingArchive(ctx) // The steps below read the keys themselves.
	merged.Start(ctx, h.Seat)
	lines := h.resumeMemberships(ctx)
	if len(lines) == 0 {
		lines = h.OfferVacancies(ctx)
	}
	archive := h.Archive()
	if archive != nil && !archive.Dead && h.isAccepted(ctx, archive) {
		lines = append(lines, fmt.Sprintf("The team's decisions are in the archive %s: board_search(room=%[1]q, query=…) before you investigate. Its token is filled in for you.", archive.Room))
	}
	return lines
}

// isAccepted reports whether the server answers, and takes a membership's token.
func (h *hook) isAccepted(ctx context.Context, m *client.Membership) bool {
	_, err := h.Peek(ctx, m.Who())
	return err == nil
}

// resumeMemberships reports that the agent is back in each of its rooms, and tells it who it is there.
func (h *hook) resumeMemberships(ctx context.Context) []string {
	var lines []string
	own := h.OwnMemberships()
	for _, m := range own {
		glimpse := h.report(ctx, m, tools.ReportArgs{Worktree: h.Workspace.Head(ctx)})
		if glimpse == nil {
			continue
		}
		if err := h.Learn(ctx, m.Who()); err != nil {
			continue
		}
		lines = append(lines, fmt.Sprintf("You are %s in room %s. Call room_brief(%s) to carry on; your token is filled in for you.",
			m.Alias, m.Room, argumentsIfSeveral(m, len(own))))
	}
	return lines
}

// argumentsNaming returns the arguments with which a call picks a membership.
func argumentsNaming(m *client.Membership) string {
	return fmt.Sprintf("room=%q, author=%q", m.Room, m.Alias)
}

// argumentsIfSeveral is argumentsNaming, but empty for an agent that has only one membership.
func argumentsIfSeveral(m *client.Membership, memberships int) string {
	if memberships == 1 {
		return ""
	}
	return argumentsNaming(m)
}

// inheritMemberships gives this session the memberships of the one that /clear has just ended.
func (h *hook) inheritMemberships() {
	keys, _ := h.Keyring.Read()
	previous := h.clearedSession(keys)
	isPrevious := func(agent client.Agent) bool { return agent.ID == previous }
	h.updateAgents(isPrevious, func(agent *client.Agent) { *agent = h.Agent })
}

// clearedSession returns the session that /clear has most likely ended, or "". The event does not name it.
// The best sign is that it was cleared in this worktree, and the next best that it ran in this process.
func (h *hook) clearedSession(keys *client.Keys) string {
	var best string
	var bestScore int
	for _, m := range keys.Memberships {
		for _, agent := range m.Agents {
			score := 0
			if agent.Cleared && m.Worktree == h.Workspace.Root {
				score += 2
			}
			exited := agent.Ended && !agent.Cleared
			if agent.Client == h.Agent.Client && !exited && !agent.IsSubagent() {
				score++
			}
			if score > bestScore {
				best = agent.ID
				bestScore = score
			}
		}
	}
	return best
}

// updateAgents changes the agents that match, and returns the memberships that they hold.
func (h *hook) updateAgents(matches func(client.Agent) bool, change func(*client.Agent)) []*client.Membership {
	isHeld := func(m *client.Membership) bool { return m.Server == h.URL && slices.ContainsFunc(m.Agents, matches) }
	keys, _ := h.Keyring.Read()
	if !slices.ContainsFunc(keys.Memberships, isHeld) {
		return nil
	}
	var held []*client.Membership
	_ = h.Keyring.Update(func(keys *client.Keys) {
		for _, m := range keys.Memberships {
			if !isHeld(m) {
				continue
			}
			held = append(held, m)
			for i := range m.Agents {
				if matches(m.Agents[i]) {
					change(&m.Agents[i])
				}
			}
		}
	})
	return held
}

// sessionEnd ends a session and its sub-agents. After /clear its members stay, for the next session to inherit.
func (h *hook) sessionEnd(ctx context.Context) {
	isSession := func(agent client.Agent) bool { return agent.ID == h.SessionID }
	if h.Reason == "clear" {
		h.updateAgents(isSession, func(agent *client.Agent) {
			agent.Ended = true
			agent.Cleared = true
		})
	} else {
		h.endAgents(ctx, func(agent client.Agent) bool {
			return isSession(agent) || strings.HasPrefix(agent.ID, h.SessionID+"/")
		})
	}
	h.deleteMemory()
}

// endAgents ends the agents that match, and reports as left each member that has no other agent.
func (h *hook) endAgents(ctx context.Context, matches func(client.Agent) bool) {
	isEnding := func(agent client.Agent) bool { return matches(agent) && !agent.Ended }
	held := h.updateAgents(isEnding, func(agent *client.Agent) { agent.Ended = true })
	keys, _ := h.Keyring.Read()
	for _, m := range held {
		hasOtherAgent := slices.ContainsFunc(keys.Memberships, func(other *client.Membership) bool {
			return other.SameMember(m) && !other.Vacant()
		})
		if !m.Archive && !m.Dead && !hasOtherAgent {
			h.report(ctx, m, tools.ReportArgs{Left: true})
		}
	}
}
