// Package presence derives what each member is doing, and who waits on whom.
package presence

import (
	"slices"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/sections"
)

// State is what a member is doing, as far as the server can tell.
type State string

// The states. A member declares Working, Blocked, Done and Left; its client reports Idle.
const (
	Expected     State = "expected"
	NeverStarted State = "never-started"
	Working      State = "working"
	Waiting      State = "waiting"
	Blocked      State = "blocked"
	Idle         State = "idle"
	Silent       State = "silent"
	Done         State = "done"
	Left         State = "left"
)

// Newsworthy reports whether a member's lead is told when it enters this state.
func (s State) Newsworthy() bool { return s.Unreachable() || s == Blocked || s == Done }

// Unreachable reports whether a question to such a member may go unread.
func (s State) Unreachable() bool { return s == Silent || s.Gone() }

// Gone reports whether a wait on such a member cannot end.
func (s State) Gone() bool { return s == NeverStarted || s == Left }

// Wait is what a member waits for: an entry by title, a thread, or a member.
type Wait struct {
	Title   string           `json:"title,omitempty"`
	Section sections.Section `json:"section,omitempty"`
	ID      sections.ID      `json:"id,omitempty"`
	Member  string           `json:"member,omitempty"`
	From    string           `json:"from,omitempty"`
	Since   time.Time        `json:"since"`
}

// Record is what is known of one member.
type Record struct {
	Contact  time.Time `json:"contact,omitzero"`
	Progress time.Time `json:"progress,omitzero"`
	Declared State     `json:"declared,omitempty"`
	// Finished stays set when a member that is done leaves.
	Finished bool   `json:"finished,omitempty"`
	Idle     bool   `json:"idle,omitempty"`
	Note     string `json:"note,omitempty"`
	Wait     *Wait  `json:"wait,omitempty"`
	// Worktree is the last one reported.
	Worktree sections.Worktree `json:"worktree,omitzero"`
	// Told is the newsworthy state that was last announced.
	Told State `json:"told,omitempty"`
	// ToldOfWait names what was last said about Wait: a deadlock or a near match.
	ToldOfWait []string `json:"told_of_wait,omitempty"`
	// Trespasses are the paths that it edited under another member's claim.
	Trespasses []string `json:"trespasses,omitempty"`
	// AtTheWeb is set once it has signed in to the web pages.
	AtTheWeb bool  `json:"at_the_web,omitempty"`
	Calls    int64 `json:"calls,omitempty"`
	Bytes    int64 `json:"bytes,omitempty"`

	OpenWaits int `json:"-"`
	// Listeners counts its client's waits, which show that an idle member can be woken.
	Listeners int       `json:"-"`
	Listened  time.Time `json:"-"`
}

// Clock is the time, and what turns time into a state.
type Clock struct {
	Now time.Time
	// Started is when the server came up. Nobody is blamed for the time before.
	Started     time.Time
	SilentAfter time.Duration
}

// LastHeard returns the time from which silence and leases are counted.
func (r *Record) LastHeard(clock Clock) time.Time {
	if r.OpenWaits > 0 {
		return clock.Now
	}
	return latest(r.Contact, clock.Started)
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// Due returns when an expected member counts as never started.
func (r *Record) Due(member *access.Member, clock Clock) time.Time {
	if r.Told == NeverStarted {
		return member.Due
	}
	return latest(member.Expected, clock.Started).Add(member.Due.Sub(member.Expected))
}

// State derives a member's state. For a member that comes and goes as it
// pleases, silence is no more than idleness.
func (r *Record) State(member *access.Member, clock Clock, atLeisure bool) State {
	if member.Arrived.IsZero() && !r.Contact.After(member.Expected) {
		if clock.Now.Before(r.Due(member, clock)) {
			return Expected
		}
		return NeverStarted
	}
	heard := r.LastHeard(clock)
	if r.Idle {
		heard = latest(heard, r.Listened)
	}
	reachable := r.OpenWaits > 0 || (r.Idle && r.Listeners > 0)
	stillSilent := r.Told == Silent && r.Contact.Before(clock.Started)
	switch {
	case r.Declared == Left || r.Declared == Done:
		return r.Declared
	case atLeisure && !reachable && clock.Now.Sub(r.Contact) >= clock.SilentAfter:
		return Idle
	case !reachable && (stillSilent || clock.Now.Sub(heard) >= clock.SilentAfter):
		return Silent
	case r.Declared == Blocked:
		return Blocked
	case r.Wait != nil || r.OpenWaits > 0:
		return Waiting
	case r.Idle:
		return Idle
	}
	return Working
}

// Chain follows waits from a member to the root blocker. The path starts with
// the member. In a cycle, it ends with the first alias that comes again.
func Chain(alias string, blockerOf func(alias string) string) (path []string, cycle bool) {
	path = []string{alias}
	for next := blockerOf(alias); next != ""; next = blockerOf(next) {
		cycle = slices.Contains(path, next)
		if path = append(path, next); cycle {
			break
		}
	}
	return path, cycle
}
