package presence

import (
	"cmp"
	"slices"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/limits"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// CheckIn is a member's own word on how it is doing.
type CheckIn struct {
	// State is working, blocked, done or left.
	State, Note, Branch, Commit string
}

// RecordCheckIn records the caller's state.
func RecordCheckIn(room *state.Room, caller access.Caller, word CheckIn, now time.Time) error {
	declared := state.Presence(word.State)
	if !slices.Contains([]state.Presence{state.Working, state.Blocked, state.Done, state.Left}, declared) {
		return reason.BadState.Err()
	}
	err := cmp.Or(
		access.Check(room.Access(), caller, access.TakePart, access.Target{}),
		limits.Length("note", word.Note, limits.NoteChars),
		limits.Length("branch", word.Branch, limits.RefChars),
		limits.Length("commit", word.Commit, limits.RefChars))
	if err != nil {
		return err
	}
	member := room.ChangeMember(caller.Alias)
	hasNewNote := word.Note != "" && word.Note != member.Note
	if hasNewNote {
		member.Progress = now
		member.Told = "" // so that its lead is told again
	}
	if hasNewNote || declared != member.Declared {
		member.Note = word.Note
		room.RecordEvent(state.Event{Member: caller.Alias, Kind: word.State, Text: word.Note}, now)
	}
	member.MoveTo(sections.Worktree{Branch: word.Branch, Commit: word.Commit}, now)
	Declare(room, caller, declared, now)
	return nil
}

// Declare sets the caller's state, and raises the alarms that follow.
func Declare(room *state.Room, caller access.Caller, declared state.Presence, now time.Time) {
	member := room.ChangeMember(caller.Alias)
	member.Finished = declared == state.Done || (member.Finished && declared == state.Left)
	member.Declared = declared
	member.DeclaredUnproven = !access.Allows(room.Access(), caller, access.GiveUp, access.OfMember(caller.Alias))
	if declared != state.Blocked && member.OpenWaits == 0 {
		member.Wait = nil
	}
	RaiseAlarms(room, now)
}

// RecordContact counts a call as a sign of life.
func RecordContact(room *state.Room, caller access.Caller, now time.Time) {
	member := room.ChangeMember(caller.Alias)
	if member == nil {
		return
	}
	member.Contact = now
	member.Idle = false
	if caller.Via == sections.ViaWeb {
		member.AtTheWeb = true
	}
	if caller.Maker != access.UnknownMaker {
		member.AtTerminal = caller.Maker == access.PersonAtTerminal
	}
	if member.Declared == state.Left {
		member.Declared = state.Working
	}
}

// RecordJoin starts a member afresh that has just been given its token.
func RecordJoin(room *state.Room, alias string, tookOver bool, now time.Time) {
	member := room.ChangeMember(alias)
	member.Declared = state.Working
	member.Wait = nil
	event := state.Event{Member: alias, Kind: "joined"}
	if tookOver {
		event.Kind = "rejoined"
	}
	room.RecordEvent(event, now)
}

// Dispatch adds to the next roster those of the aliases that the caller may dispatch, each on the terms of expected.
func Dispatch(room *state.Room, caller access.Caller, next *access.Roster, aliases []string, expected access.Member, now time.Time) []access.Invitation {
	var invitations []access.Invitation
	for _, alias := range aliases {
		invitation := access.Invitation{Alias: alias}
		if access.Allows(room.Access(), caller, access.Dispatch, Target(room, alias, now)) {
			expected.Alias = alias
			invitation = access.Invite(next, expected)
		}
		invitations = append(invitations, invitation)
	}
	return invitations
}

// RecordDispatch forgets what an alias was doing, since it is expected anew.
func RecordDispatch(room *state.Room, lead access.Caller, alias string, now time.Time) {
	forgetState(room.ChangeMember(alias))
	room.RecordEvent(state.Event{Member: lead.Name(), Kind: "expected", Text: alias}, now)
}

// RecordInvitation is RecordDispatch for a person, who is idle until they come.
func RecordInvitation(room *state.Room, host access.Caller, name string, now time.Time) {
	member := room.ChangeMember(name)
	forgetState(member)
	member.Idle = true
	room.RecordEvent(state.Event{Member: host.Name(), Kind: "invited", Text: name}, now)
}

func forgetState(member *state.Member) {
	member.Declared = ""
	member.Told = ""
	member.Wait = nil
	member.Note = ""
	member.Idle = false
}

// RecordRevocation records that a member was revoked. The new roster has marked it as left.
func RecordRevocation(room *state.Room, alias string, now time.Time) {
	room.ChangeMember(alias).Note = ""
	room.RecordEvent(state.Event{Member: alias, Kind: "revoked"}, now)
	RaiseAlarms(room, now)
}

// RecordWaitOpened counts an open call as contact for as long as it lasts. own is false for a wait of the member's client.
func RecordWaitOpened(room *state.Room, alias string, own bool) {
	member := room.Member(alias)
	switch {
	case member == nil:
	case own:
		member.OpenWaits++
	default:
		member.Listeners++
	}
}

// RecordWaitClosed undoes RecordWaitOpened.
func RecordWaitClosed(room *state.Room, alias string, own bool, now time.Time) {
	member := room.Member(alias)
	switch {
	case member == nil:
	case own:
		member.OpenWaits--
		room.ChangeMember(alias).Contact = now
	default:
		member.Listeners--
		member.Listened = now
	}
}
