package hooks

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"whiteboard/cmd/internal/client"
)

// memory is what the hooks of one agent keep between their runs.
type memory struct {
	// Told holds the marks of the inboxes that the agent was last told of.
	Told []string `json:"told,omitempty"`
	// Waiter is the one process that may wake the agent, or 0 while it is at work.
	Waiter int `json:"waiter,omitempty"`
	// Wakes holds the times at which it was woken since a person last typed.
	Wakes []time.Time `json:"wakes,omitempty"`
	// JustWoken is set from a wake until the prompt that it causes, which no person typed.
	JustWoken bool `json:"just_woken,omitempty"`
	// Guard holds what the agent has heard of posts and claims since its context was last compacted.
	Guard guardMemory `json:"guard,omitempty"`
	// Deferred holds the words that wait for an event at which the client passes them on.
	Deferred []string `json:"deferred,omitempty"`
	// RunningSubagents and LastSubagent count and number the sub-agents that a client does not name.
	RunningSubagents int `json:"running_subagents,omitempty"`
	LastSubagent     int `json:"last_subagent,omitempty"`
}

// guardMemory lists what an agent has heard, oldest first. Each item is a kind of word and its subject.
type guardMemory []string

// The kinds of word.
const (
	// shown is a post's text, named is its id after a read, and warned is the word before an edit.
	shown  = "shown"
	named  = "named"
	warned = "warned"
)

func (g *guardMemory) has(kind, subject string) bool { return slices.Contains(*g, kind+" "+subject) }

// add records a word, and reports whether it is new. Only the newest are kept.
func (g *guardMemory) add(kind, subject string) bool {
	const kept = 5000
	if g.has(kind, subject) {
		return false
	}
	*g = append(*g, kind+" "+subject)
	*g = (*g)[max(0, len(*g)-kept):]
	return true
}

// isNews reports whether the agent has not been told of a mark. An empty inbox has no mark.
func (m *memory) isNews(mark string) bool {
	return mark != "" && !slices.Contains(m.Told, mark)
}

// markTold records that the agent was told of a mark. Only the newest marks are kept.
func (m *memory) markTold(mark string) {
	const kept = 20
	if !m.isNews(mark) {
		return
	}
	m.Told = append(m.Told, mark)
	m.Told = m.Told[max(0, len(m.Told)-kept):]
}

// noteWork records that the agent is at work, which ends its waiter. A prompt
// that no wake has caused was typed by a person, and starts the count of wakes anew.
func (m *memory) noteWork(prompted bool) {
	m.Waiter = 0
	if prompted && !m.JustWoken {
		m.Wakes = nil
	}
	m.JustWoken = false
}

// decision is what a waiter does about an inbox that is not empty.
type decision int

const (
	putOff decision = iota
	alreadyTold
	wakeNow
)

// decideWake decides whether a waiter wakes the agent for a mark, and records it if so.
func (m *memory) decideWake(waiter int, mark string, now time.Time) decision {
	m.Wakes = slices.DeleteFunc(m.Wakes, func(at time.Time) bool { return now.Sub(at) > wakeWindow })
	if m.Waiter != waiter || len(m.Wakes) >= maxWakes {
		return putOff
	}
	if !m.isNews(mark) {
		return alreadyTold
	}
	m.markTold(mark)
	m.Wakes = append(m.Wakes, now)
	m.JustWoken = true
	return wakeNow
}

func (h *hook) memoryFile() string {
	return filepath.Join(h.Keyring.Dir, "agents", fmt.Sprintf("%.12x.json", sha256.Sum256([]byte(h.Agent.ID))))
}

// updateMemory changes the agent's memory. If that cannot be read, change is not
// called, so a hook that could not remember what it says stays silent.
func (h *hook) updateMemory(change func(*memory)) {
	if h.Keyring.Dir == "" {
		return
	}
	if err := client.UpdateFile(h.memoryFile(), change); err != nil {
		h.deleteMemory()
	}
}

func (h *hook) deleteMemory() {
	if h.Keyring.Dir != "" {
		_ = os.Remove(h.memoryFile())
	}
}
