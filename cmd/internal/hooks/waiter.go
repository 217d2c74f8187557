package hooks

import (
	"context"
	"io"
	"os"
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
func Wait(ctx context.Context, input io.Reader, output io.Writer, options Options) string {
	h := readHook(input, options)
	if h == nil || h.Seat == nil {
		return ""
	}
	own := h.OwnMemberships()
	if len(own) == 0 {
		return ""
	}
	if claude, isClaude := h.dialect.(claude); isClaude && !claude.beginWait(output) {
		return ""
	}
	h.updateMemory(func(m *memory) { m.Waiter = os.Getpid() })
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		defer cancel()
		for sleep(ctx, watchEvery) {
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
				words <- signed(line)
				cancel()
			}
		})
	}
	watchers.Wait()
	close(words)
	said := <-words
	if waker, wakesByCall := h.dialect.(waker); wakesByCall && said != "" {
		waker.wake(context.WithoutCancel(ctx), h.Event, said)
		return ""
	}
	return said
}

// sleep waits, and returns false if the context ends first.
func sleep(ctx context.Context, span time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(span):
		return true
	}
}

// stillWanted reports whether the agent is still there and idle, and this process is still its waiter.
func (h *hook) stillWanted() bool {
	if _, err := os.Stat(h.memoryFile()); err != nil { // the session has ended
		return false
	}
	clientRuns := process.Alive(h.Agent.Client) && os.Getppid() == h.Agent.Client
	if !clientRuns {
		return false
	}
	wanted := false
	h.updateMemory(func(m *memory) { wanted = m.Waiter == os.Getpid() })
	return wanted
}

// watch waits until the agent should be woken for a membership, and returns what to tell it.
// It returns "" if the context ends or the token dies.
func (h *hook) watch(ctx context.Context, m *client.Membership, memberships int) string {
	args := tools.PeekArgs{Who: m.Who(), WaitSeconds: peekSeconds}
	// The first delay lets the Stop hook, which runs beside this one, speak first.
	delay := watchEvery / 2
	for sleep(ctx, delay) {
		delay = 0
		glimpse, err := client.Do[rooms.Glimpse](ctx, h.Client, "peek", args)
		if client.IsTokenDead(err) {
			return ""
		}
		if err != nil || glimpse.Waited == rooms.WaitShutdown {
			delay = retryAfter
			continue
		}
		if glimpse.Waited != rooms.WaitReady {
			continue
		}
		decided := putOff
		h.updateMemory(func(memory *memory) { decided = memory.decideWake(os.Getpid(), glimpse.Mark, time.Now()) })
		switch decided {
		case wakeNow:
			return announce(m, glimpse, memberships)
		case alreadyTold:
			args.Known = glimpse.Mark
		case putOff:
			delay = retryAfter
		}
	}
	return ""
}
