package access

import (
	"slices"

	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// The policy's rules about rooms and their members.

// mayRead is asked at the start of a call, and again after each wait, since a token can die meanwhile.
func mayRead(a attempt) error {
	if _, valid := a.room.Roster.Holder(a.caller.Token); !valid && !a.caller.Operator {
		return reason.TokenDead.Err()
	}
	return a.checkPersonsName()
}

// checkPersonsName refuses a caller that has lost the right to the person's name under which it calls.
func (a attempt) checkPersonsName() error {
	member := a.room.Roster.Member(a.caller.Alias)
	if member == nil {
		return nil
	}
	isSignIn := a.caller.Via == sections.ViaWeb && !a.caller.Operator && !a.caller.hasOwnToken()
	switch {
	case isSignIn && member.NeedsOwnToken && (member.Token == "" || member.Token != a.caller.OwnToken):
		return reason.TokenDead.Err()
	case member.Person && member.Revoked():
		return reason.NameRevoked.Refuse(reason.Facts{Room: a.room.Name, Alias: member.Alias})
	}
	return nil
}

// mayKeepLink is asked of an archive, with the token by which a room was linked to it.
func mayKeepLink(a attempt) error {
	if slices.Contains(a.room.Roster.KeptLinks, a.caller.Token) {
		return nil
	}
	return mayRead(a)
}

func mayCreateRoom(a attempt) error {
	if a.target.Locked && !a.caller.Operator {
		return reason.CreateKeyNeeded.Err()
	}
	return nil
}

func mayOperate(a attempt) error {
	if !a.caller.Operator {
		return reason.OperatorOnly.Err()
	}
	return nil
}

func mayClose(a attempt) error {
	switch {
	case a.room.IsArchive:
		return a.refuse(reason.ArchiveNotClosed)
	case a.room.ModeratorOnlyClose && !a.caller.Moderator:
		return reason.ModeratorCloses.Refuse(reason.Facts{Room: a.room.Name, Alias: a.room.Roster.Moderator})
	}
	return mayPost(a)
}

// mayUnlink is asked when a close would save the record elsewhere than in the linked archive, or nowhere.
func mayUnlink(a attempt) error {
	if linked := a.room.Roster.Archive; linked != nil && !a.caller.Moderator {
		return reason.ModeratorUnlinks.Refuse(reason.Facts{OtherRoom: linked.Name, Alias: a.room.Roster.Moderator})
	}
	return nil
}

func mayActAs(a attempt) error {
	name := a.target.Owner
	switch a.caller.Via {
	case sections.ViaMember:
		if name != a.caller.Holder {
			return reason.TokenOfOtherAlias.Refuse(reason.Facts{Alias: a.caller.Holder, OtherAlias: name})
		}
	case sections.ViaWeb:
		if err := a.checkNameOnThePages(); err != nil {
			return err
		}
	default:
	}
	return a.checkPersonsName()
}

// checkNameOnThePages keeps people apart from agents. Whoever joined at a terminal shows by their token that the alias is theirs.
func (a attempt) checkNameOnThePages() error {
	name := a.target.Owner
	member := a.room.Roster.Member(name)
	switch {
	case member == nil || member.Person:
		return nil
	case name == a.caller.Holder && (a.room.IsArchive || member.MayBePerson()):
		return nil
	}
	return a.refuse(reason.NameIsAgents)
}

// mayTakeName gives a person's name to one browser, and to their own token. That token takes no other name.
func mayTakeName(a attempt) error {
	name := a.target.Owner
	member := a.room.Roster.Member(name)
	holder := a.room.Roster.Member(a.caller.Holder)
	switch {
	case a.caller.Operator || name == a.caller.Holder:
	case holder != nil && holder.Person:
		return reason.TokenOfOtherAlias.Refuse(reason.Facts{Alias: holder.Alias, OtherAlias: name})
	case member != nil && member.Person && member.Revoked():
		return a.refuse(reason.NameRevoked)
	case member != nil && member.Person:
		return a.refuse(reason.NameTaken)
	}
	return mayActAs(a)
}

func mayJoin(a attempt) error {
	if err := mayRejoin(a); err != nil {
		return err
	}
	member := a.room.Roster.Member(a.target.Owner)
	if member != nil && member.Proven && !KeepsItsToken(a.room.Roster, a.caller, member.Alias) {
		return a.refuse(reason.AliasJoined)
	}
	return nil
}

func mayRejoin(a attempt) error {
	alias := a.target.Owner
	member := a.room.Roster.Member(alias)
	switch {
	case a.caller.Holder != "" && alias != a.caller.Holder:
		return reason.JoinNeedsRoomToken.Refuse(reason.Facts{Alias: a.caller.Holder, OtherAlias: alias})
	case a.caller.Holder == "" && member != nil && member.Person:
		return a.refuse(reason.AliasIsPersons)
	}
	return nil
}

// mayDispatch hands out a taken alias again only once its member is out of
// action, and only to a caller that leads it or could rejoin as it anyway.
func mayDispatch(a attempt) error {
	member := a.room.Roster.Member(a.target.Owner)
	if member == nil {
		return nil
	}
	if a.isProtected(member.Alias) || member.Alias == a.caller.Alias || !a.leads(member) || !a.target.OutOfAction {
		return a.refuse(reason.AliasInUse)
	}
	return nil
}

// mayInvite gives a name that is taken only to replace an invitation that was not used, or to let a revoked member back in.
func mayInvite(a attempt) error {
	member := a.room.Roster.Member(a.target.Owner)
	if member == nil {
		return mayPost(a)
	}
	mayReplace := a.caller.Moderator || (a.caller.Holder != "" && member.Sponsor == a.caller.Holder)
	switch {
	case member.Alias == a.room.Roster.Moderator:
		return a.refuse(reason.InvitedNameTaken)
	case member.Revoked() && !a.caller.Moderator:
		return a.refuse(reason.NameRevoked)
	case member.Revoked(), member.Invited && mayReplace:
		return nil
	}
	return a.refuse(reason.InvitedNameTaken)
}

// mayTakePart is asked by whatever needs an inbox or a state of the caller's own.
func mayTakePart(a attempt) error {
	switch {
	case a.caller.NoPlace:
		return a.room.full()
	case a.room.Roster.Member(a.caller.Alias) == nil:
		return reason.AliasNeeded.Err()
	}
	return nil
}

func (r Room) full() error {
	return reason.TooManyMembers.Refuse(reason.Facts{Room: r.Name, Limit: r.MemberLimit})
}
