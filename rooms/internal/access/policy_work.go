package access

import (
	"slices"

	"whiteboard/rooms/reason"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// The policy's rules about claims, tasks, reviews and handovers.

// mayGiveUp is asked before a claim is ended or changed, and before a member's word that it
// has left frees its work. A typed name does for an alias that the room token could take over anyway.
func mayGiveUp(a attempt) error {
	sameName := a.caller.Alias == a.target.Owner
	if a.caller.Owns(a.target) || (sameName && (a.caller.Operator || !a.isProtected(a.target.Owner))) {
		return nil
	}
	return a.refuse(reason.HolderReleases)
}

func mayForceClaim(a attempt) error {
	if !a.caller.Moderator {
		return reason.ModeratorForces.Err()
	}
	return nil
}

func mayAssignTask(a attempt) error {
	member := a.room.Roster.Member(a.target.Owner)
	switch {
	case a.target.Owner == a.caller.Alias:
		return nil
	case member == nil:
		return reason.NotInThePlan.Refuse(reason.Facts{Alias: a.target.Owner, Names: a.room.Roster.Aliases()})
	case member.ReadOnly:
		return a.refuse(reason.MemberOnlyReads)
	case member.Revoked():
		return a.refuse(reason.MemberRevoked)
	case !a.leads(member):
		return a.refuse(reason.LeadAssigns)
	}
	return nil
}

func mayPassReview(a attempt) error {
	isReviewer := !a.caller.Typed() && slices.Contains(a.target.Reviewers, a.caller.Alias)
	if a.caller.Moderator || isReviewer || (a.target.OwnerChooses && a.caller.Owns(a.target)) {
		return nil
	}
	return a.refuse(reason.ReviewerPassesOn)
}

func mayAdvanceTask(a attempt) error {
	if !a.caller.Owns(a.target) {
		return a.refuse(reason.OwnerAdvances)
	}
	return nil
}

func mayAbandonTask(a attempt) error {
	if a.caller.Moderator {
		return nil
	}
	return mayAdvanceTask(a)
}

func mayHandOverTask(a attempt) error {
	if !a.caller.Owns(a.target) {
		return a.refuse(reason.OwnerHandsOver)
	}
	return nil
}

func mayReview(a attempt) error {
	if a.caller.Typed() {
		return reason.ReviewNeedsProof.Err()
	}
	return nil
}

// mayApprove also lets a caller that is not independent lift a rejection of its own.
func mayApprove(a attempt) error {
	if err := mayReview(a); err != nil {
		return err
	}
	task := tasks.Task{Owners: a.target.Owners}
	approval := &sections.Post{Author: a.caller.Alias, Via: a.caller.Via, Data: &sections.Data{Sponsors: a.caller.Sponsors(a.room.Roster)}}
	if !task.Independent(approval) && !a.target.Rejected {
		return a.refuse(reason.ReviewNotIndependent)
	}
	return nil
}

func mayRate(a attempt) error {
	ownedIt := func(alias string) bool { return slices.Contains(a.target.Owners, alias) }
	switch {
	case a.caller.Via != sections.ViaWeb && !a.caller.Operator:
		return reason.PersonRates.Err()
	case ownedIt(a.caller.Holder), slices.ContainsFunc(a.caller.Sponsors(a.room.Roster), ownedIt):
		return reason.OwnerRates.Err()
	}
	return nil
}

// mayAcceptOffer takes a target that is not Proven if the offer now covers more than its author could give up.
func mayAcceptOffer(a attempt) error {
	switch {
	case a.target.Owner == a.caller.Alias:
		return a.refuse(reason.OwnOffer)
	case a.caller.Moderator:
		return nil
	case a.target.Addressee != "" && a.target.Addressee != a.caller.Alias:
		return reason.OfferedToOther.Refuse(reason.Facts{ID: a.target.ID, Alias: a.target.Addressee})
	case !a.target.Proven && a.isProtected(a.target.Owner):
		return a.refuse(reason.WordOnlyTyped)
	}
	return nil
}

// maySeizeWork takes a target that is not Proven if the word that it has left frees nothing.
func maySeizeWork(a attempt) error {
	switch {
	case a.target.Owner == a.caller.Alias:
		return reason.WorkIsYours.Err()
	case a.caller.Moderator:
		return nil
	case !a.target.Gone:
		return a.refuse(reason.MemberNotGone)
	case !a.target.Proven:
		return a.refuse(reason.WordOnlyTyped)
	}
	return nil
}
