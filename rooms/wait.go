package rooms

import (
	"context"
	"slices"
	"time"
)

// maxWait is the longest that one call waits.
const maxWait = time.Hour

// WaitEnd says why a wait ended. It is empty if the call did not wait.
type WaitEnd string

// The ends of a wait.
const (
	WaitReady    WaitEnd = "ready"
	WaitTimedOut WaitEnd = "timed_out"
	WaitReplaced WaitEnd = "replaced" // by a newer wait of the same member
	WaitShutdown WaitEnd = "shutdown"
	WaitRefused  WaitEnd = "refused" // too many are open
	WaitFutile   WaitEnd = "futile"  // the addressee cannot answer
)

// watchers is the alias of those who wait for any event.
const watchers = "*"

type waiter struct {
	wake chan struct{}
	// own is set for a member's own wait, as opposed to its client's or a watcher's.
	own      bool
	replaced bool
}

func (w *waiter) signal() {
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

// wake makes an alias's waits check again what they wait for.
func (l *live) wake(alias string) {
	for _, w := range l.waiters[alias] {
		w.signal()
	}
}

func (l *live) wakeAll() {
	for alias := range l.waiters {
		l.wake(alias)
	}
}

// await blocks until ready, which is asked whenever the caller's alias is woken.
// It is called with the room's lock, and lets go of it only while it blocks.
func (s *Session) await(ctx context.Context, most time.Duration, ready func() bool) (WaitEnd, error) {
	return s.awaitAs(ctx, s.Alias(), most, ready)
}

func (s *Session) awaitAs(ctx context.Context, alias string, most time.Duration, ready func() bool) (WaitEnd, error) {
	l := s.live
	if most <= 0 {
		return "", ctx.Err()
	}
	if ready() {
		return WaitReady, ctx.Err()
	}
	w := &waiter{wake: make(chan struct{}, 1), own: alias == s.alias && !s.passive}
	for _, earlier := range l.waiters[alias] {
		if w.own && earlier.own {
			earlier.replaced = true
			earlier.signal()
		}
	}
	defer l.store.openWaits.Add(-1)
	if limit := l.store.limits.OpenWaits; l.store.openWaits.Add(1) > int64(limit) {
		return "", Errorf(CodeLimit, "Too many calls are waiting: the limit open_waits is %d. Call again without wait_seconds, or later.", limit)
	}
	defer l.register(alias, w)()
	timer := time.NewTimer(min(most, maxWait))
	defer timer.Stop()
	for {
		end := l.block(ctx, w, timer)
		switch err := s.shutOut(); {
		case ctx.Err() != nil:
			return "", ctx.Err() // nobody is there, so nothing may be marked as shown
		case err != nil:
			return "", err
		case w.replaced:
			return WaitReplaced, nil
		case ready():
			return WaitReady, nil
		case end != "":
			return end, nil
		}
	}
}

func (l *live) block(ctx context.Context, w *waiter, timer *time.Timer) WaitEnd {
	l.mu.Unlock()
	defer l.mu.Lock()
	select {
	case <-w.wake:
	case <-ctx.Done():
	case <-timer.C:
		return WaitTimedOut
	case <-l.store.draining:
		return WaitShutdown
	}
	return ""
}

// register counts an open wait as contact for as long as it lasts.
func (l *live) register(alias string, w *waiter) (unregister func()) {
	l.waiters[alias] = append(l.waiters[alias], w)
	m := l.Members[alias]
	if m == nil {
		m = &member{} // anonymous, or a watcher
	}
	count, since := &m.Listeners, &m.Listened
	if w.own {
		count, since = &m.OpenWaits, &m.Contact
	}
	*count++
	return func() {
		*count--
		*since = time.Now()
		l.stale.state = l.stale.state || w.own
		if l.waiters[alias] = slices.DeleteFunc(l.waiters[alias], func(other *waiter) bool { return other == w }); len(l.waiters[alias]) == 0 {
			delete(l.waiters, alias)
		}
	}
}
