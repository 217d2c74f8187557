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

	ActAs    Action = "act as"
	TakeName Action = "sign in as"
	Join     Action = "join as"
	Rejoin   Action = "rejoin as"
	Dispatch Action = "dispatch"
	TakePart Action = "take part as a member"

	Post           Action = "post"
	ImportPosts    Action = "import exported posts"
	Revise         Action = "revise"
	Reply          Action = "reply to"
	Confirm        Action = "confirm"
	Withdraw       Action = "withdraw"
	ResolveThread  Action = "resolve the thread of"
	ResolveDispute Action = "resolve the dispute"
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
	return policy[action](attempt{room, caller, target})
}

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
	Post: mayPost, Revise: mayRevise, Reply: mayReply, Withdraw: mayWithdraw, ResolveThread: mayResolveThread, ResolveDispute: mayResolveDispute,
	ChooseAnswer: mayResolveThread, Confirm: mayConfirm, ImportPosts: mayImportPosts,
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

// leads reports whether the caller is the moderator, let a member in, or has the room token, which lets anyone in.
func (a attempt) leads(member *Member) bool {
	return a.caller.Holder == "" || a.caller.Moderator || member.Sponsor == a.caller.Holder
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

// mayPost asks only that the caller has a place in the room. It comes before every write, and gets no target.
func mayPost(a attempt) error {
	if a.caller.NoPlace && !a.caller.Operator {
		return a.room.full()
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

func mayWithdraw(a attempt) error {
	if a.target.Archive == "" && !a.caller.Owns(a.target) && !a.caller.Moderator {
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
	case slices.ContainsFunc(a.caller.Sponsors(a.room.Roster), ownedIt):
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

func mayImportPosts(a attempt) error {
	if !a.caller.Moderator {
		return a.refuse(reason.ImportNeedsModerator)
	}
	return nil
}
