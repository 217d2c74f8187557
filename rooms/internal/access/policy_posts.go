package access

import (
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// The policy's rules about posts and their threads.

// mayPost asks only that the caller has a place in the room. It comes before every write, and gets no target.
func mayPost(a attempt) error {
	if a.caller.NoPlace && !a.caller.Operator {
		return a.room.full()
	}
	return nil
}

func mayImportPosts(a attempt) error {
	if !a.caller.Moderator {
		return a.refuse(reason.ImportNeedsModerator)
	}
	return nil
}

func mayRevise(a attempt) error {
	if a.caller.Alias == "" && a.target.Owner != Anonymous && !a.target.Type.Traits().LastWriteWins {
		return a.refuse(reason.AnonymousRevises)
	}
	return nil
}

func mayReply(a attempt) error {
	if a.target.Archive != "" {
		return a.refuse(reason.PostInArchive)
	}
	return nil
}

func mayConfirm(a attempt) error {
	if a.target.Archive != "" {
		return a.refuse(reason.ConfirmInArchive)
	}
	return nil
}

// mayWithdraw also lets the member to whom a handover is offered decline it.
func mayWithdraw(a attempt) error {
	declines := a.target.Addressee != "" && a.target.Addressee == a.caller.Holder
	if a.target.Archive == "" && !a.caller.Owns(a.target) && !a.caller.Moderator && !declines {
		return a.refuse(reason.AuthorWithdraws)
	}
	return mayReply(a)
}

func mayResolveThread(a attempt) error {
	isAsker := a.target.Type == sections.Question && a.caller.Owns(a.target)
	presides := isAsker || a.caller.Moderator || a.caller.Via == sections.ViaWeb
	if a.target.Archive == "" && !presides {
		return a.refuse(reason.AskerResolves)
	}
	return mayReply(a)
}

// mayResolveDispute is asked of a caller that may not resolve the whole thread.
func mayResolveDispute(a attempt) error {
	if a.target.Archive == "" && !a.caller.Owns(a.target) {
		return a.refuse(reason.AskerResolves)
	}
	return mayReply(a)
}
