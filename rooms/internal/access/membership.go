package access

import (
	"cmp"
	"time"

	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// The functions of this file change a roster that is not in use yet: a new one, or a Clone.

// DefaultModerator is the alias of a creator that names none.
const DefaultModerator = "context-oracle"

// Found makes the roster of a new room, and returns its two tokens.
func Found(moderator string, now time.Time) (roster *Roster, roomToken, memberToken string) {
	roster = &Roster{Moderator: moderator, Members: []Member{{Alias: moderator, Arrived: now, Proven: true}}}
	roomToken = roster.Issue(&roster.RoomToken, RoomPrefix)
	memberToken = roster.Issue(&roster.Members[0].Token, MemberPrefix)
	return roster, roomToken, memberToken
}

// CheckPlaces refuses a roster that has grown past the room's limit.
func CheckPlaces(room Room, next *Roster) error {
	if next.Places() > max(room.MemberLimit, room.Roster.Places()) {
		return room.full()
	}
	return nil
}

// IsNewcomer reports whether Enrol has something to record of a caller.
func IsNewcomer(roster *Roster, caller Caller) bool {
	member := roster.Member(caller.Alias)
	if member == nil || member.Arrived.IsZero() || member.Revoked() {
		return true
	}
	becomesPerson := caller.Via == sections.ViaWeb && !member.Person
	return caller.hasOwnToken() && (!member.Proven || becomesPerson)
}

// Enrol records that a caller has come, and reports whether that is its first time.
func Enrol(roster *Roster, caller Caller, now time.Time) (first bool) {
	isNew := roster.Member(caller.Alias) == nil
	member := roster.Add(caller.Alias)
	if member.Revoked() { // it comes back by the room token, and takes a place again
		*member = Member{Alias: member.Alias, Sponsor: member.Sponsor, Brief: member.Brief}
	}
	if isNew && caller.Via == sections.ViaWeb {
		member.Sponsor = caller.Holder
	}
	if caller.Via == sections.ViaWeb {
		member.Person = true
	}
	first = member.Arrived.IsZero() || (member.Invited && caller.hasOwnToken())
	if caller.hasOwnToken() {
		member.Proven = true
		member.Invited = false
	}
	if first {
		member.Arrived = now.UTC()
	}
	return first
}

// KeepsItsToken reports whether a join issues no token: the caller has the alias's own, or it is the moderator's.
func KeepsItsToken(roster *Roster, caller Caller, alias string) bool {
	return caller.Holder != "" || alias == roster.Moderator
}

// Admit gives an alias that joins its member token. tookOver is set if it had joined before.
func Admit(roster *Roster, alias string, now time.Time) (token string, tookOver bool) {
	member := roster.Add(alias)
	tookOver = member.Proven
	member.Proven = true
	if member.Arrived.IsZero() {
		member.Arrived = now.UTC()
	}
	return roster.Issue(&member.Token, MemberPrefix), tookOver
}

// Invitation is what one dispatched member is given.
type Invitation struct {
	Alias string `json:"alias"`
	// MemberToken is empty for a member that is here already, and keeps its own.
	MemberToken string `json:"member_token,omitempty"`
	// Replaced is set if an earlier token of this alias is now dead.
	Replaced bool `json:"replaced,omitempty"`
}

// Invite starts an alias afresh as one that is expected. Without a brief, it keeps the one that it had.
func Invite(roster *Roster, expected Member) Invitation {
	member := roster.Add(expected.Alias)
	expected.Token = member.Token
	expected.Brief = cmp.Or(expected.Brief, member.Brief)
	*member = expected
	token := roster.Issue(&member.Token, MemberPrefix)
	return Invitation{Alias: member.Alias, MemberToken: token, Replaced: expected.Token != ""}
}

// Rotated holds tokens that have replaced others. They are never shown again.
type Rotated struct {
	Room        string `json:"room"`
	RoomToken   string `json:"room_token,omitempty"`
	Alias       string `json:"alias,omitempty"`
	MemberToken string `json:"member_token,omitempty"`
}

// Rotate replaces a member's token, or with no alias the room token. A roster
// that has no tokens, as after a clone, also gets a moderator.
func Rotate(roster *Roster, alias string, now time.Time) (*Rotated, error) {
	rotated := &Rotated{}
	if alias == "" || roster.RoomToken == "" {
		rotated.RoomToken = roster.Issue(&roster.RoomToken, RoomPrefix)
		roster.KeptLinks = nil
	}
	if roster.Moderator == "" {
		alias = cmp.Or(alias, DefaultModerator)
		roster.Moderator = alias
		roster.Add(alias).Arrived = now.UTC()
	}
	if alias == "" {
		return rotated, nil
	}
	member := roster.Member(alias)
	if member == nil {
		return nil, NoMember(roster, alias)
	}
	member.NeedsOwnToken = member.Person
	rotated.Alias = alias
	rotated.MemberToken = roster.Issue(&member.Token, MemberPrefix)
	return rotated, nil
}

// Revoke kills a member's token, if it has one, and frees its place. A person's sign-ins end too.
func Revoke(roster *Roster, alias string) error {
	member := roster.Member(alias)
	if member == nil {
		return NoMember(roster, alias)
	}
	if member.Revoked() {
		return reason.NoTokenToRevoke.Refuse(reason.Facts{Alias: alias})
	}
	remove(roster, member)
	return nil
}

func remove(roster *Roster, member *Member) {
	member.Removed = true
	member.Invited = false
	member.NeedsOwnToken = member.Person
	roster.Retire(&member.Token)
}
