package access

import (
	"cmp"
	"slices"
	"time"

	"whiteboard/rooms/reason"
)

// How people get their tokens and lose them. As in membership.go, a roster that is changed is not in use yet.

// LacksOwnToken reports whether a caller is a person who was never given a token.
func LacksOwnToken(roster *Roster, caller Caller) bool {
	member := roster.Member(caller.Alias)
	return member != nil && member.Person && member.Token == "" && !member.Revoked()
}

// GiveOwnToken issues the first token of such a person.
func GiveOwnToken(roster *Roster, alias string) string {
	member := roster.Member(alias)
	member.Proven = true
	return roster.Issue(&member.Token, MemberPrefix)
}

// InvitePerson starts a name afresh as a person that a caller has invited. Nobody waits for them to come.
func InvitePerson(roster *Roster, caller Caller, name string, readOnly bool, now time.Time) Invitation {
	return Invite(roster, Member{
		Alias: name, Person: true, Invited: true, NeedsOwnToken: true, ReadOnly: readOnly,
		Sponsor: cmp.Or(caller.Holder, caller.Alias), Arrived: now.UTC(),
	})
}

// CheckPerson refuses a name that is no person's in the room.
func CheckPerson(room Room, name string) error {
	var people []string
	for _, member := range room.Roster.Members {
		if member.Person && member.Alias == name {
			return nil
		}
		if member.Person {
			people = append(people, member.Alias)
		}
	}
	return reason.NoPerson.Refuse(reason.Facts{Room: room.Name, Alias: name, Names: people})
}

// Offboard revokes a member and all whom it let in, directly or not, and replaces
// the room token. It returns that token, and the aliases that were not revoked before.
func Offboard(roster *Roster, alias string, isArchive bool) (roomToken string, revoked []string) {
	killed := []Hash{roster.RoomToken}
	for _, leaving := range withThoseLetIn(roster, alias) {
		member := roster.Member(leaving)
		if member.Revoked() {
			continue
		}
		killed = append(killed, member.Token)
		revoked = append(revoked, leaving)
		remove(roster, member)
	}
	if isArchive {
		roster.KeptLinks = append(roster.KeptLinks, slices.DeleteFunc(killed, func(token Hash) bool { return token == "" })...)
	}
	return roster.Issue(&roster.RoomToken, RoomPrefix), revoked
}

func withThoseLetIn(roster *Roster, alias string) []string {
	found := []string{alias}
	for i := 0; i < len(found); i++ {
		for _, member := range roster.Members {
			if member.Sponsor == found[i] && !slices.Contains(found, member.Alias) {
				found = append(found, member.Alias)
			}
		}
	}
	return found
}
