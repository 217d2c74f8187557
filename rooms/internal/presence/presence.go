// Package presence derives what each member is doing and who waits on whom,
// and raises the alarms that follow from that.
package presence

import (
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/limits"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/words"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// MemberView is what is known of a member.
type MemberView struct {
	Alias string `json:"alias"`
	// State is expected, never-started, working, waiting, blocked, idle, silent, done or left.
	State     string `json:"state"`
	Moderator bool   `json:"moderator,omitempty"`
	Person    bool   `json:"person,omitempty"`
	// ReadOnly is set for a guest.
	ReadOnly bool `json:"read_only,omitempty"`
	// Invited is set for a person who has not used their invitation yet.
	Invited bool `json:"invited,omitempty"`
	// Sponsor is the member that expected it, or whose token signed it in.
	Sponsor string `json:"sponsor,omitempty"`
	// Due is when an expected member should have appeared.
	Due          time.Time `json:"due,omitzero"`
	LastContact  time.Time `json:"last_contact,omitzero"`
	LastProgress time.Time `json:"last_progress,omitzero"`
	Note         string    `json:"note,omitempty"`
	Branch       string    `json:"branch,omitempty"`
	Commit       string    `json:"commit,omitempty"`
	// Worktree is the path of the one that it last reported.
	Worktree string `json:"worktree,omitempty"`
	// WaitsFor says in words what it waits for, and WaitsOn names who must act.
	WaitsFor string `json:"waits_for,omitempty"`
	WaitsOn  string `json:"waits_on,omitempty"`
	// Unfinished lists the open tasks of a member that is done or has left.
	Unfinished []sections.ID `json:"unfinished,omitempty"`
}

// Of returns what an alias is doing, or "" if it is no member.
func Of(room *state.Room, alias string, now time.Time) state.Presence {
	if listed := room.Roster.Member(alias); listed != nil {
		return derive(room, listed, now)
	}
	return ""
}

// HasArrived reports whether an alias is a member that has made a call since it was expected or invited.
func HasArrived(room *state.Room, alias string) bool {
	listed := room.Roster.Member(alias)
	return listed != nil && !listed.Invited && hasArrived(listed, room.Member(alias))
}

func hasArrived(listed *access.Member, member *state.Member) bool {
	return !listed.Arrived.IsZero() || member.Contact.After(listed.Expected)
}

func derive(room *state.Room, listed *access.Member, now time.Time) state.Presence {
	member := room.Member(listed.Alias)
	if !hasArrived(listed, member) {
		if listed.Revoked() {
			return state.Left
		}
		if now.Before(dueTime(room, listed)) {
			return state.Expected
		}
		return state.NeverStarted
	}
	reachable := member.OpenWaits > 0 || (member.Idle && member.Listeners > 0)
	switch {
	case member.Declared.Stopped():
		return member.Declared
	case !reachable && comesAndGoes(room, listed) && now.Sub(member.Contact) >= room.Server.SilentAfter:
		return state.Idle
	case !reachable && isSilent(room, member, now):
		return state.Silent
	case member.Declared == state.Blocked:
		return state.Blocked
	case member.Wait != nil || member.OpenWaits > 0:
		return state.Waiting
	case member.Idle:
		return state.Idle
	}
	return state.Working
}

// comesAndGoes reports whether a member's silence is only idleness, and raises no alarm.
func comesAndGoes(room *state.Room, listed *access.Member) bool {
	return listed.Person || room.IsArchive()
}

func isSilent(room *state.Room, member *state.Member, now time.Time) bool {
	if member.Told == state.Silent && member.Contact.Before(room.Server.Started) {
		return true // it was silent before the restart too
	}
	heard := LastHeard(room, member, now)
	if member.Idle {
		heard = later(heard, member.Listened)
	}
	return now.Sub(heard) >= room.Server.SilentAfter
}

// LastHeard returns the time from which silence and leases are counted.
func LastHeard(room *state.Room, member *state.Member, now time.Time) time.Time {
	if member.OpenWaits > 0 {
		return now
	}
	return later(member.Contact, room.Server.Started)
}

// dueTime returns when an expected member counts as never started. A restart gives it its time again.
func dueTime(room *state.Room, listed *access.Member) time.Time {
	if room.Member(listed.Alias).Told == state.NeverStarted {
		return listed.Due
	}
	return later(listed.Expected, room.Server.Started).Add(listed.Due.Sub(listed.Expected))
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// View returns what is known of a member of the roster.
func View(room *state.Room, listed *access.Member, now time.Time) MemberView {
	member, presence := room.Member(listed.Alias), derive(room, listed, now)
	view := MemberView{
		Alias: listed.Alias, State: string(presence), Moderator: listed.Alias == room.Roster.Moderator, Person: listed.Person,
		ReadOnly: listed.ReadOnly, Sponsor: listed.Sponsor, LastContact: member.Contact, LastProgress: member.Progress,
		Note: member.Note, Branch: member.Worktree.Branch, Commit: member.Worktree.Commit, Worktree: member.Worktree.Path,
	}
	if member.OpenWaits > 0 {
		view.LastContact = now
	}
	if listed.Invited {
		view.Invited = true
		view.LastContact = time.Time{}
	}
	if presence == state.Left && listed.Revoked() {
		view.Note = "its token was revoked"
	}
	switch {
	case presence.Stopped():
		for _, task := range words.First(room.TasksOf(listed.Alias), limits.ListItems) {
			view.Unfinished = append(view.Unfinished, task.Entry.ID)
		}
	case presence == state.Expected || presence == state.NeverStarted:
		view.Due = dueTime(room, listed)
	default:
		if wait := waitOf(room, listed.Alias); wait != nil {
			view.WaitsFor = Describe(room, wait).String()
			view.WaitsOn = blockerOfMember(room, listed.Alias)
		}
	}
	return view
}

// Views returns every member, in the order in which they came.
func Views(room *state.Room, now time.Time) []MemberView {
	views := make([]MemberView, len(room.Roster.Members))
	for i := range room.Roster.Members {
		views[i] = View(room, &room.Roster.Members[i], now)
	}
	return views
}

// Situation returns what a notice or a refusal says of an alias. It holds no
// more than the words show, so that an inbox merges notices which read the same.
func Situation(room *state.Room, alias string, now time.Time) reason.Situation {
	listed := room.Roster.Member(alias)
	if listed == nil {
		return reason.Situation{}
	}
	view := View(room, listed, now)
	situation := reason.Situation{State: view.State}
	if len(view.Unfinished) > 0 {
		situation.Unfinished = view.Unfinished[0]
	}
	switch state.Presence(view.State) {
	case state.Silent:
		situation.SilentFor = roundAsSpelled(now.Sub(view.LastContact))
	case state.Blocked, state.Done, state.Left:
		situation.Note = view.Note
	default:
	}
	return situation
}

// roundAsSpelled drops the precision that words.Spell does not show.
func roundAsSpelled(span time.Duration) time.Duration {
	if span < 90*time.Second {
		return span.Round(time.Second)
	}
	return span.Round(time.Minute)
}

// Target returns a member as the policy must know it, to judge who may dispatch it again or take its work.
func Target(room *state.Room, alias string, now time.Time) access.Target {
	target, presence := access.OfMember(alias), Of(room, alias, now)
	target.Situation = Situation(room, alias, now)
	target.Gone = presence.Gone()
	target.OutOfAction = presence == state.Expected || presence == state.Done || presence.Unreachable()
	if presence == state.Left {
		target.Proven = room.Member(alias).HasReleasedWork()
	}
	return target
}
