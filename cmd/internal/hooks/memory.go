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
	Wakes     []time.Time `json:"wakes,omitempty"`
	JustWoken bool        `json:"just_woken,omitempty"`
}

// isNews reports whether a mark has not been told yet, and counts it as told.
func (m *memory) isNews(mark string) bool {
	const kept = 20
	if mark == "" || slices.Contains(m.Told, mark) {
		return false
	}
	m.Told = append(m.Told[max(0, len(m.Told)+1-kept):], mark)
	return true
}

func (h *hook) memoryFile() string {
	return filepath.Join(h.Keyring.Dir, "agents", fmt.Sprintf("%.12x.json", sha256.Sum256([]byte(h.Agent.ID))))
}

// remember changes the agent's memory. If that cannot be read, change is not
// called, so a hook that could not remember what it says stays silent.
func (h *hook) remember(change func(*memory)) {
	if h.Keyring.Dir != "" && client.UpdateFile(h.memoryFile(), change) != nil {
		h.forget()
	}
}

func (h *hook) forget() {
	if h.Keyring.Dir != "" {
		_ = os.Remove(h.memoryFile())
	}
}
