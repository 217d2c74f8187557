package hooks

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/process"
	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
)

// Two agents can keep waking each other. Beyond maxWakes within wakeWindow, a wake is put off.
const (
	maxWakes   = 20
	wakeWindow = 10 * time.Minute
)

const (
	watchEvery = 500 * time.Millisecond
	retryAfter = 3 * time.Second
	// peekSeconds suits a proxy that gives up after a minute.
	peekSeconds = 50
)

// Wait blocks until something new awaits an idle agent, and returns what to tell
// it. It returns "" once the agent is at work, has a newer waiter, or has gone.
func Wait(ctx context.Context, input io.Reader, address string) string {
	h := open(input, address)
	// Without a terminal there is no later turn, and a waiter would keep the client from exiting.
	if h == nil || strings.HasPrefix(os.Getenv("CLAUDE_CODE_ENTRYPOINT"), "sdk") {
		return ""
	}
	own := h.Own()
	if len(own) == 0 {
		return ""
	}
	h.remember(func(m *memory) { m.Waiter = os.Getpid() })
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		defer cancel()
		for pause(ctx, watchEvery) {
			if !h.stillWanted() {
				return
			}
		}
	}()
	words := make(chan string, len(own))
	var watchers sync.WaitGroup
	for _, m := range own {
		watchers.Go(func() {
			if line := h.watch(ctx, m, len(own)); line != "" {
				words <- "Whiteboard: " + line
				cancel()
			}
		})
	}
	watchers.Wait()
	close(words)
	return <-words
}

func pause(ctx context.Context, span time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(span):
		return true
	}
}

func (h *hook) stillWanted() (wanted bool) {
	if _, err := os.Stat(h.memoryFile()); err == nil && process.Alive(h.Agent.Client) && os.Getppid() == h.Agent.Client {
		h.remember(func(m *memory) { wanted = m.Waiter == os.Getpid() })
	}
	return wanted
}

func (h *hook) watch(ctx context.Context, m *client.Membership, memberships int) string {
	known := ""
	// The first pause lets the Stop hook, which runs beside this one, speak first.
	for delay := watchEvery / 2; pause(ctx, delay); {
		glimpse, err := client.Do[rooms.Glimpse](ctx, h.Client, "peek", tools.PeekArgs{Who: m.Who(), Known: known, WaitSeconds: peekSeconds})
		if code := rooms.CodeOf(err); code == rooms.CodeGone || code == rooms.CodeUnauthorized {
			return ""
		}
		if delay = 0; err != nil || glimpse.Waited == rooms.WaitShutdown {
			delay = retryAfter
			continue
		}
		if glimpse.Waited != rooms.WaitReady {
			continue
		}
		wake := false
		delay = retryAfter
		h.remember(func(memory *memory) {
			memory.Wakes = slices.DeleteFunc(memory.Wakes, func(at time.Time) bool { return time.Since(at) > wakeWindow })
			if memory.Waiter != os.Getpid() || len(memory.Wakes) >= maxWakes {
				return
			}
			if known, delay, wake = glimpse.Mark, 0, memory.isNews(glimpse.Mark); wake {
				memory.Wakes, memory.JustWoken = append(memory.Wakes, time.Now()), true
			}
		})
		if wake {
			return announce(m, glimpse, memberships)
		}
	}
	return ""
}
