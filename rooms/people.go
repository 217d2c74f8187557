package rooms

import (
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/posting"
	"whiteboard/rooms/internal/presence"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// People holds a session's calls about the people of its room.
type People struct{ session *Session }

// People returns those calls.
func (s *Session) People() People { return People{s} }

// IsGuest reports whether the caller may only read.
func (p People) IsGuest() bool { return p.session.caller.Guest }

// TokenName returns the person whom the caller's token names, or "" if it names none. atTerminal
// is the caller's word that no agent uses the token. In an archive, a person's agents share their alias.
func (p People) TokenName(atTerminal bool) string {
	member := p.session.handle.roster.Load().Member(p.session.caller.Holder)
	if member == nil || !member.MayBePerson() {
		return ""
	}
	if member.Person || atTerminal || p.session.handle.isArchive() {
		return member.Alias
	}
	return ""
}

// IssueOwnToken gives a person on the pages their first token. It returns "" to any other caller.
func (p People) IssueOwnToken() (token string, err error) {
	h, caller := p.session.handle, p.session.caller
	if caller.Via != sections.ViaWeb || caller.Operator || !access.LacksOwnToken(h.roster.Load(), caller) {
		return "", nil
	}
	err = h.changeRoster(func(roster *access.Roster) error {
		if !access.LacksOwnToken(roster, caller) { // another tab was first
			return errNoChange
		}
		token = access.GiveOwnToken(roster, caller.Alias)
		return nil
	})
	if err != nil {
		return "", err
	}
	return token, nil
}

// ReplaceToken is Session.Rotate for a name that must be a person's.
func (p People) ReplaceToken(person string) (*Rotated, error) {
	name, err := p.session.operatorsTarget(person)
	if err != nil {
		return nil, err
	}
	if err := access.CheckPerson(p.session.handle.access(), name); err != nil {
		return nil, err
	}
	return p.session.Rotate(name)
}

// Invite makes a person a member, and returns their token.
func (p People) Invite(name string, readOnly bool) (*Invitation, error) {
	s := p.session
	name, err := s.limits.Alias("name", name)
	if err != nil {
		return nil, err
	}
	if readOnly {
		s.loaded.read(func(room *state.Room, _ time.Time) { err = posting.CheckGuest(room, name) })
		if err != nil {
			return nil, err
		}
	}
	var invitation Invitation
	err = s.handle.changeRoster(func(roster *access.Roster) error {
		if err := s.check(access.Read, access.Target{}); err != nil { // an offboarding may have come first
			return err
		}
		if err := s.check(access.InviteName, access.OfMember(name)); err != nil {
			return err
		}
		invitation = access.InvitePerson(roster, s.caller, name, readOnly, time.Now())
		return nil
	})
	if err != nil {
		return nil, err
	}
	s.loaded.update(func(room *state.Room, now time.Time) { presence.RecordInvitation(room, s.caller, name, now) })
	return &invitation, nil
}

// CheckName returns why nobody can have a name in any room, or nil.
func (s *Store) CheckName(name string) error {
	if _, isToken := Mask(name); name == "" || isToken {
		return reason.NameNeeded.Err()
	}
	_, err := s.host.server.Limits.Alias("name", name)
	return err
}
