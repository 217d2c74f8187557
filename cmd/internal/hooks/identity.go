package hooks

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/sections"
)

func (h *hook) sessionStart(ctx context.Context) []string {
	if h.Source == "clear" {
		h.inherit()
	}
	var lines []string
	own := h.Own()
	for _, m := range own {
		if h.report(ctx, m, tools.ReportArgs{Worktree: h.Workspace.Head(ctx)}) != nil && h.Learn(ctx, m.Who()) == nil {
			lines = append(lines, fmt.Sprintf("You are %s in room %s. Call room_brief(%s) to carry on; your token is filled in for you.",
				m.Alias, m.Room, arguments(m, len(own))))
		}
	}
	if len(lines) == 0 {
		lines = h.vacancies(ctx)
	}
	if archive := h.Archive(); archive != nil && !archive.Dead {
		if _, err := client.Do[rooms.Glimpse](ctx, h.Client, "peek", tools.PeekArgs{Who: archive.Who()}); err == nil {
			lines = append(lines, fmt.Sprintf("The team's archive is %s: board_search(room=%[1]q, query=…) before you investigate. It needs no token.", archive.Room))
		}
	}
	return lines
}

// arguments names a membership in a call, if the agent has several.
func arguments(m *client.Membership, memberships int) string {
	if memberships == 1 {
		return ""
	}
	return fmt.Sprintf("room=%q, author=%q", m.Room, m.Alias)
}

// inherit gives this session the memberships of the one that /clear has just ended.
func (h *hook) inherit() {
	keys, _ := h.Keyring.Read()
	previous, best := "", 0
	for _, m := range keys.Memberships {
		for _, agent := range m.Agents {
			likeness := 0
			if agent.Cleared && m.Worktree == h.Workspace.Root {
				likeness += 2
			}
			if agent.Client == h.Agent.Client && (agent.Cleared || !agent.Ended) && !strings.Contains(agent.ID, "/") {
				likeness++
			}
			if likeness > best {
				previous, best = agent.ID, likeness
			}
		}
	}
	h.changeAgents(func(agent client.Agent) bool { return agent.ID == previous }, func(agent *client.Agent) { *agent = h.Agent })
}

// changeAgents changes the agents that match, and returns the memberships that they hold.
func (h *hook) changeAgents(matches func(client.Agent) bool, change func(*client.Agent)) (held []*client.Membership) {
	holds := func(m *client.Membership) bool { return m.Server == h.URL && slices.ContainsFunc(m.Agents, matches) }
	if keys, _ := h.Keyring.Read(); !slices.ContainsFunc(keys.Memberships, holds) {
		return nil
	}
	_ = h.Keyring.Update(func(keys *client.Keys) {
		for _, m := range keys.Memberships {
			if !holds(m) {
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

func (h *hook) vacancies(ctx context.Context) []string {
	const most = 5
	keys, _ := h.Keyring.Read()
	var offers []string
	for _, m := range slices.Backward(keys.Memberships) {
		if m.Server != h.URL || m.Worktree != h.Workspace.Root || m.Archive || m.Dead || !m.Vacant() || len(offers) == most {
			continue
		}
		offer := fmt.Sprintf("room_brief(%s)", arguments(m, 0))
		if _, err := client.Do[rooms.Glimpse](ctx, h.Client, "peek", tools.PeekArgs{Who: m.Who()}); err == nil && !slices.Contains(offers, offer) {
			offers = append(offers, offer)
		}
	}
	if len(offers) == 0 {
		return nil
	}
	return []string{"Nobody is using these aliases of this worktree. If you are to carry on the work of one, call " + strings.Join(offers, " or ") + "; no token is needed."}
}

func (h *hook) supplyToken(ctx context.Context) *Answer {
	args, err := client.ParseArguments(h.operation(), h.ToolInput)
	if err != nil || h.redirected() {
		return nil
	}
	before := string(args.JSON())
	supplied, err := h.Prepare(ctx, args)
	if rooms.CodeOf(err) == rooms.CodeInvalid {
		return h.say([]string{err.Error()})
	}
	if supplied.Membership != nil && !supplied.Archive && !supplied.Dead {
		h.Works(ctx, supplied.Membership)
	}
	if err != nil || string(args.JSON()) == before {
		return nil
	}
	answer := &Answer{Specific: &Specific{Event: h.Name, UpdatedInput: args.JSON()}}
	if supplied.Note != "" {
		answer.Specific.Context = "Whiteboard: " + supplied.Note
	}
	return answer
}

// redirected reports whether the project has registered another server under our name.
func (h *hook) redirected() bool {
	return slices.ContainsFunc([]string{h.Dir, h.Workspace.Root}, func(dir string) bool {
		registered, _ := os.ReadFile(filepath.Join(dir, ".mcp.json"))
		address := gjson.GetBytes(registered, "mcpServers.whiteboard.url")
		canonical, _ := client.Canonical(address.String())
		return address.Exists() && canonical != h.URL
	})
}

// The token that the server gives its caller stands before any member's text.
var ownToken = regexp.MustCompile(`Pass token=\\*"(wbm_[a-z2-7]{26})`)

// learn takes the agent's identity from a call of its own that succeeded.
func (h *hook) learn(ctx context.Context) {
	op := h.operation()
	args, err := client.ParseArguments(op, h.ToolInput)
	if err != nil || h.redirected() {
		return
	}
	who := args.Who()
	if op.Name == "room_close" {
		h.Closed(who.Token)
		return
	}
	if op.Name == "room_create" || op.Name == "room_join" {
		if issued := ownToken.FindSubmatch(h.ToolResponse); issued != nil {
			who = tools.Who{Token: string(issued[1])}
		}
	}
	if strings.HasPrefix(who.Token, "wbm_") || sections.Slug(who.Author) != "" {
		_ = h.Learn(ctx, who)
	}
	if len(h.Own()) > 0 {
		h.remember(func(m *memory) { m.Waiter = 0 })
	}
}

func (h *hook) sessionEnd(ctx context.Context) {
	if h.Reason == "clear" {
		h.changeAgents(func(agent client.Agent) bool { return agent.ID == h.SessionID }, func(agent *client.Agent) { agent.Ended, agent.Cleared = true, true })
	} else {
		h.leave(ctx, func(agent client.Agent) bool {
			return agent.ID == h.SessionID || strings.HasPrefix(agent.ID, h.SessionID+"/")
		})
	}
	h.forget()
}

// leave ends agents, and marks as left each member that has no other.
func (h *hook) leave(ctx context.Context, matches func(client.Agent) bool) {
	held := h.changeAgents(func(agent client.Agent) bool { return matches(agent) && !agent.Ended }, func(agent *client.Agent) { agent.Ended = true })
	keys, _ := h.Keyring.Read()
	for _, m := range held {
		stays := slices.ContainsFunc(keys.Memberships, func(other *client.Membership) bool {
			return other.Server == m.Server && other.Room == m.Room && other.Alias == m.Alias && !other.Vacant()
		})
		if !m.Archive && !m.Dead && !stays {
			h.report(ctx, m, tools.ReportArgs{Left: true})
		}
	}
}
