package access

import (
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// The policy's rules about rooms and their members.

// mayRead is asked at the start of a call, and again after each wait, since a token can die meanwhile.
func mayRead(a attempt) error {
	if _, valid := a.room.Roster.Holder(a.caller.Token); !valid && !a.caller.Operator {
		return reason.TokenDead.Err()
	}
	return nil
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
		member := a.room.Roster.Member(name)
		if member != nil && !member.Person && !a.isOwnArchiveAlias() {
			return a.refuse(reason.NameIsAgents)
		}
	default:
	}
	return nil
}

// isOwnArchiveAlias reports whether the target is the alias of the caller's token, in an
// archive. There, a member is a person and all the agents that work for that person.
func (a attempt) isOwnArchiveAlias() bool {
	return a.room.IsArchive && a.target.Owner == a.caller.Holder
}

// mayTakeName gives a person's name to one browser. Another gets in by a link from the first.
func mayTakeName(a attempt) error {
	member := a.room.Roster.Member(a.target.Owner)
	if member != nil && member.Person && !a.caller.Operator && !a.isOwnArchiveAlias() {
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
