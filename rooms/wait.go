package rooms

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"whiteboard/rooms/internal/presence"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/reason"
)

// maxWait is the longest that one call waits.
const maxWait = time.Hour

// waiting is what a call waits for. Its functions, but for prepare, run under the room's lock.
type waiting struct {
	// alias is whose wakes it hears.
	alias string
	// own is set for a member's own wait, as opposed to its client's or a watcher's.
	own  bool
	most time.Duration
	// prepare may be nil. It does slow work for finish without the lock, before each look at ready.
	prepare func()
	// begin may be nil. It runs in the same step as the parking, so that what a member
	// is known to wait for is what its parked call waits for. It can call the wait off.
	begin func(room *state.Room, now time.Time) (goOn bool, err error)
	ready func(room *state.Room, now time.Time) bool
	// finish makes the result, in the same step as the last look at ready.
	finish func(room *state.Room, now time.Time, end WaitEnd)
}

// waiter is a call that is parked.
type waiter struct {
	waiting
	woken    chan struct{}
	parked   bool
	replaced bool
}

func (w *waiter) signal() {
	select {
	case w.woken <- struct{}{}:
	default:
	}
}

func (w *waiter) prepareToFinish() {
	if w.prepare != nil {
		w.prepare()
	}
}

// wake makes some waits check again what they wait for. It needs the room's lock.
func (l *loaded) wake(wakes state.Wakes) {
	aliases := wakes.Aliases
	if wakes.Everyone {
		aliases = slices.Collect(maps.Keys(l.waiters))
	}
	for _, alias := range aliases {
		for _, w := range l.waiters[alias] {
			w.signal()
		}
	}
}

// await blocks, without the lock, until a wait is ready or ends otherwise. stillIn says whether its caller may go on.
// With an error it does not finish the wait, so nothing is marked as shown to a caller that has gone.
func (l *loaded) await(ctx context.Context, wait waiting, stillIn func() error) (err error) {
	w := &waiter{waiting: wait, woken: make(chan struct{}, 1)}
	w.prepareToFinish()
	l.update(func(_ *state.Room, now time.Time) { err = l.finishOrPark(ctx, w, stillIn, now) })
	if !w.parked {
		return err
	}
	defer l.update(func(_ *state.Room, now time.Time) { l.unpark(w, now) })
	timer := time.NewTimer(min(wait.most, maxWait))
	defer timer.Stop()
	for w.parked && err == nil {
		end := l.block(ctx, w, timer)
		w.prepareToFinish()
		l.update(func(_ *state.Room, now time.Time) {
			err = cmp.Or(ctx.Err(), stillIn())
			if err == nil {
				l.finishIfOver(w, end, now)
			}
		})
	}
	return err
}

func (l *loaded) finishOrPark(ctx context.Context, w *waiter, stillIn func() error, now time.Time) (err error) {
	goOn := true
	if w.begin != nil {
		goOn, err = w.begin(l.room, now)
	}
	switch {
	case err != nil:
		return err
	case !goOn:
		w.finish(l.room, now, "")
	case ctx.Err() != nil:
		return ctx.Err()
	case w.most <= 0:
		w.finish(l.room, now, "")
	case w.ready(l.room, now):
		w.finish(l.room, now, WaitReady)
	case stillIn() != nil: // whatever ended it has woken the waiters already
		return stillIn()
	default:
		return l.park(w)
	}
	return nil
}

// block returns "" if it was only woken.
func (l *loaded) block(ctx context.Context, w *waiter, timer *time.Timer) WaitEnd {
	select {
	case <-w.woken:
	case <-ctx.Done():
	case <-timer.C:
		return WaitTimedOut
	case <-l.folder.host.draining:
		return WaitShutdown
	}
	return ""
}

func (l *loaded) finishIfOver(w *waiter, end WaitEnd, now time.Time) {
	switch {
	case w.replaced:
		end = WaitReplaced
	case w.ready(l.room, now):
		end = WaitReady
	case end == "":
		return
	}
	l.unpark(w, now)
	w.finish(l.room, now, end)
}

// park registers a waiter. A member's own wait ends its earlier one.
func (l *loaded) park(w *waiter) error {
	host := l.folder.host
	for _, earlier := range l.waiters[w.alias] {
		if w.own && earlier.own {
			earlier.replaced = true
			earlier.signal()
		}
	}
	if limit := host.server.Limits.OpenWaits; host.openWaits.Add(1) > int64(limit) {
		host.openWaits.Add(-1)
		return reason.TooManyWaits.Refuse(reason.Facts{Limit: limit})
	}
	l.waiters[w.alias] = append(l.waiters[w.alias], w)
	w.parked = true
	presence.RecordWaitOpened(l.room, w.alias, w.own)
	return nil
}

func (l *loaded) unpark(w *waiter, now time.Time) {
	if !w.parked {
		return
	}
	w.parked = false
	l.folder.host.openWaits.Add(-1)
	l.waiters[w.alias] = slices.DeleteFunc(l.waiters[w.alias], func(other *waiter) bool { return other == w })
	if len(l.waiters[w.alias]) == 0 {
		delete(l.waiters, w.alias)
	}
	presence.RecordWaitClosed(l.room, w.alias, w.own, now)
}

// doubtingIfAbandoned returns a member's wait that notes whether its client may have given it up
// without hanging up: it outlasted the patience of some clients, or the member made other calls meanwhile.
func doubtingIfAbandoned(wait waiting) waiting {
	const patience = 55 * time.Second
	var began time.Time
	var calls int64
	doubting := wait
	doubting.begin = func(room *state.Room, now time.Time) (bool, error) {
		began = now
		if member := room.Member(wait.alias); member != nil {
			calls = member.Calls
		}
		if wait.begin == nil {
			return true, nil
		}
		return wait.begin(room, now)
	}
	doubting.finish = func(room *state.Room, now time.Time, end WaitEnd) {
		wait.finish(room, now, end)
		if member := room.Member(wait.alias); member != nil && (member.Calls != calls || now.Sub(began) > patience) {
			room.ChangeMember(wait.alias).DoubtCall()
		}
	}
	return doubting
}
