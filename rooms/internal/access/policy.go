package access

import (
	"slices"

	"whiteboard/rooms/reason"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// Action is something that a caller may be allowed to do.
type Action string

// The actions. Each has a rule in policy, and rows in that table's test.
const (
	Read       Action = "read"
	CreateRoom Action = "create a room"
	Operate    Action = "operate the server"
	Extend     Action = "extend the room"
	Close      Action = "close the room"
	Unlink     Action = "close the room without its archive"
	LinkRoom   Action = "link a room to the archive"
	KeepLink   Action = "keep a room linked to the archive"

	ActAs      Action = "act as"
	TakeName   Action = "sign in as"
	Join       Action = "join as"
	Rejoin     Action = "rejoin as"
	Dispatch   Action = "dispatch"
	InviteName Action = "invite"
	Listen     Action = "use an inbox"
	TakePart   Action = "take part as a member"

	Post           Action = "post"
	ImportPosts    Action = "import exported posts"
	Revise         Action = "revise"
	Reply          Action = "reply to"
	Confirm        Action = "confirm"
	Withdraw       Action = "withdraw"
	ResolveThread  Action = "resolve the thread of"
	ResolveDispute Action = "resolve the dispute"
	Redact         Action = "redact"
	ChooseAnswer   Action = "choose an answer to"

	GiveUp     Action = "give up"
	ForceClaim Action = "force a claim"

	AssignTask   Action = "assign a task to"
	PassReview   Action = "pass on the review of"
	AdvanceTask  Action = "advance"
	AbandonTask  Action = "abandon"
	HandOverTask Action = "hand over"
	Review       Action = "review"
	Approve      Action = "approve"
	Rate         Action = "rate"
	AcceptOffer  Action = "accept"
	SeizeWork    Action = "seize the work of"
)

// Room is what the policy needs to know of a room. It is empty for an action outside any.
type Room struct {
	Name               string
	Roster             *Roster
	IsArchive          bool
	ModeratorOnlyClose bool
	MemberLimit        int
}

// Target is what an action is done to. Each action looks at a few of its fields.
type Target struct {
	ID   sections.ID
	Type sections.Type
	// Owner is the author of a post, the holder of a claim, or the member itself.
	Owner string
	// Proven is set if the owner proved who it was.
	Proven bool
	// Archive names the archive that holds a post which is not in the room.
	Archive string

	// Owners lists all who ever owned a task. Rejected is set if the caller's own rejection of it stands.
	Owners   []string
	Rejected bool
	// Reviewers are those whose review of a task it is to give. OwnerChooses is set if its owner may name another.
	Reviewers    []string
	OwnerChooses bool
	// Addressee is whom a handover is offered to.
	Addressee string
	// Situation is what a member is doing. Gone is set if it has left or never
	// started, and OutOfAction also if it is expected, done or silent.
	Situation         reason.Situation
	Gone, OutOfAction bool
	// Locked is set if creating a room takes a key that the caller lacks.
	Locked bool
}

// OfPost returns a post as a target.
func OfPost(post *sections.Post) Target {
	proven := post.Via == sections.ViaMember || post.Via == sections.ViaWeb
	return Target{ID: post.ID, Type: post.Type, Owner: post.Author, Proven: proven}
}

// OfTask returns a task as a target. The owner of an assigned task must prove who it is, whoever assigned it.
func OfTask(task *tasks.Task) Target {
	target := OfPost(task.Owning)
	target.ID = task.Entry.ID
	target.Owner = task.Owner
	target.Owners = task.Owners
	if task.Assigned() && task.Owning == task.Entry {
		target.Proven = true
	}
	return target
}

// OfMember returns a member as a target.
func OfMember(alias string) Target { return Target{Owner: alias, Proven: true} }

// Check is the one policy. It returns nil if the caller may do the action to
// the target, and otherwise the refusal.
func Check(room Room, caller Caller, action Action, target Target) error {
	if caller.Guest && !slices.Contains(guestActions, action) {
		return reason.ReadOnly.Refuse(reason.Facts{Room: room.Name})
	}
	return policy[action](attempt{room, caller, target})
}

// guestActions are all that a guest may try. Their rules hold it to its own name.
var guestActions = []Action{Read, Listen, ActAs, TakeName, Join, Rejoin}

// Allows is Check for a caller that does not need the refusal.
func Allows(room Room, caller Caller, action Action, target Target) bool {
	return Check(room, caller, action, target) == nil
}

type attempt struct {
	room   Room
	caller Caller
	target Target
}

var policy = map[Action]func(attempt) error{
	Read: mayRead, CreateRoom: mayCreateRoom, Operate: mayOperate, Extend: mayPost, Close: mayClose, Unlink: mayUnlink,
	ActAs: mayActAs, TakeName: mayTakeName, Join: mayJoin, Rejoin: mayRejoin, Dispatch: mayDispatch, TakePart: mayTakePart,
	InviteName: mayInvite, Listen: mayTakePart, LinkRoom: mayRead, KeepLink: mayKeepLink,
	Post: mayPost, Revise: mayRevise, Reply: mayReply, Withdraw: mayWithdraw, ResolveThread: mayResolveThread, ResolveDispute: mayResolveDispute,
	ChooseAnswer: mayResolveThread, Confirm: mayConfirm, ImportPosts: mayImportPosts, Redact: mayRedact,
	GiveUp: mayGiveUp, ForceClaim: mayForceClaim,
	AssignTask: mayAssignTask, PassReview: mayPassReview,
	AdvanceTask: mayAdvanceTask, AbandonTask: mayAbandonTask, HandOverTask: mayHandOverTask,
	Review: mayReview, Approve: mayApprove, Rate: mayRate, AcceptOffer: mayAcceptOffer, SeizeWork: maySeizeWork,
}

// refuse gives a reason the facts that most refusals name. Facts.Alias is the
// target's owner; a rule that names another member fills in its own facts.
func (a attempt) refuse(why reason.Reason) error {
	rightName := a.caller.Alias == a.target.Owner || a.caller.Alias == a.room.Roster.Moderator
	return why.Refuse(reason.Facts{
		Room: a.room.Name, OtherRoom: a.target.Archive, ID: a.target.ID, Alias: a.target.Owner,
		Situation: a.target.Situation, Typed: a.caller.Typed() && rightName,
	})
}

// isProtected reports whether the room token cannot take an alias over: it is the moderator's or a person's.
func (a attempt) isProtected(alias string) bool {
	member := a.room.Roster.Member(alias)
	return member != nil && (member.Person || alias == a.room.Roster.Moderator)
}

// leads reports whether the caller is the moderator, let a member in, or has the room token, which lets anyone in.
func (a attempt) leads(member *Member) bool {
	return a.caller.Holder == "" || a.caller.Moderator || member.Sponsor == a.caller.Holder
}
