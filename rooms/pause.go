package rooms

import (
	"sync/atomic"
	"time"
)

// shortestPause is the shortest gap between two ticks that counts as a pause of the server.
const shortestPause = 10 * time.Second

// uptime knows since when the server has run without a pause, such as a laptop's sleep.
// It is safe for concurrent use, and takes no lock.
type uptime struct {
	origin time.Time // of the monotonic clock
	latest atomic.Pointer[stretch]
}

// reading is a moment by both clocks. The monotonic clock stops during sleep on some
// systems, and the wall clock can be set back, so a pause may show on only one.
type reading struct {
	wall      time.Time
	monotonic time.Duration
}

func (r reading) gapSince(earlier reading) time.Duration {
	return max(r.wall.Sub(earlier.wall), r.monotonic-earlier.monotonic)
}

// stretch is a time in which the server ran.
type stretch struct {
	start    time.Time
	lastTick reading
}

func newUptime() *uptime {
	now := time.Now()
	u := &uptime{origin: now}
	u.latest.Store(&stretch{now, u.read(now)})
	return u
}

func (u *uptime) read(now time.Time) reading {
	return reading{wall: now.Round(0), monotonic: now.Sub(u.origin)}
}

// current returns the present stretch. Whoever first runs after a pause begins a
// new one, since that may be a call and not the ticker.
func (u *uptime) current() *stretch {
	latest := u.latest.Load()
	now := time.Now()
	present := u.read(now)
	if present.gapSince(latest.lastTick) < shortestPause {
		return latest
	}
	u.latest.CompareAndSwap(latest, &stretch{now, present})
	return u.latest.Load()
}

// since returns when the server started, or last woke from a pause.
func (u *uptime) since() time.Time { return u.current().start }

// tick notes that the server is running, and returns the same as since.
func (u *uptime) tick() time.Time {
	now := time.Now()
	latest := u.current()
	u.latest.CompareAndSwap(latest, &stretch{latest.start, u.read(now)})
	return latest.start
}
