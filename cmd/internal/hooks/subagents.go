package hooks

import (
	"context"
	"fmt"

	"whiteboard/cmd/internal/client"
)

// inferSubagent returns the hook of the agent whose event this is, in a client that does not say so.
// While a tool that runs a sub-agent is at work, all other calls are taken for the sub-agent's.
// Sub-agents that run at the same time count as one agent.
func (h *hook) inferSubagent(ctx context.Context) *hook {
	if !h.hidesSubagents || h.Seat == nil {
		return h
	}
	var wasRunning, isRunning bool
	var number int
	h.updateMemory(func(m *memory) {
		wasRunning = m.RunningSubagents > 0
		switch {
		case h.Tool == "": // Between turns none runs. One that was cancelled has no event for its end.
			m.RunningSubagents = 0
		case h.use.runsSubagent && h.Name == "PreToolUse":
			m.RunningSubagents++
		case h.use.runsSubagent:
			m.RunningSubagents = max(0, m.RunningSubagents-1)
		}
		isRunning = m.RunningSubagents > 0
		if isRunning && !wasRunning {
			m.LastSubagent++
		}
		number = m.LastSubagent
	})
	subagent := *h
	subagent.Seat = new(*h.Seat)
	subagent.Agent.ID = fmt.Sprintf("%s/%d", h.SessionID, number)
	switch {
	case isRunning && !h.use.runsSubagent:
		return &subagent
	case wasRunning && !isRunning:
		h.endAgents(ctx, func(agent client.Agent) bool { return agent.ID == subagent.Agent.ID })
		subagent.deleteMemory()
	}
	return h
}
