package rooms

import (
	"sync/atomic"
	"time"
)

// shortestPause is the shortest gap between two ticks that counts as a pause of the server.
const shortestPause = 10 * time.Second

// uptime knows since when the server has run without a pause, such as a laptop's sleep.
// It is safe for concurrent use, and takes no lock.
type uptime struct{ latest atomic.Pointer[stretch] }

// stretch is a time in which the server ran.
type stretch struct{ start, lastTick time.Time }

func newUptime() *uptime {
	now := time.Now()
	u := &uptime{}
	u.latest.Store(&stretch{now, now})
	return u
}

// current returns the present stretch. Whoever first runs after a pause begins a
// new one, since that may be a call and not the ticker.
func (u *uptime) current() *stretch {
	latest := u.latest.Load()
	now := time.Now()
	// The monotonic clock stops during sleep on some systems, and the wall clock can be set back.
	gap := max(now.Sub(latest.lastTick), now.Round(0).Sub(latest.lastTick))
	if gap < shortestPause {
		return latest
	}
	u.latest.CompareAndSwap(latest, &stretch{now, now})
	return u.latest.Load()
}

// since returns when the server started, or last woke from a pause.
func (u *uptime) since() time.Time { return u.current().start }

// tick notes that the server is running, and returns the same as since.
func (u *uptime) tick() time.Time {
	now := time.Now()
	latest := u.current()
	u.latest.CompareAndSwap(latest, &stretch{latest.start, now})
	return latest.start
}
