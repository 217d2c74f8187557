package posting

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

// Reply is a comment, dispute, resolve, withdraw, revert or confirm to write.
type Reply struct {
	// ID is the entry or the reply that it is about.
	ID   sections.ID
	Kind sections.Type
	Text
	// To passes a question or a review on, with a comment.
	To string
}

// DraftReply checks a reply. The draft of a revert is the comment that gives its reason.
func DraftReply(checker limits.Checker, caller access.Caller, reply Reply) (*sections.Post, error) {
	postType := reply.Kind
	if postType == "" || postType == Revert {
		postType = sections.Comment
	}
	draft, draftErr := Draft(checker, caller, postType, "", reply.Text)
	to, toErr := checker.OptionalName("to", reply.To)
	if err := cmp.Or(draftErr, NeedText("content", reply.Body), toErr); err != nil {
		return nil, err
	}
	if reply.Kind == Revert && to != "" {
		return nil, reason.RevertPassesNothingOn.Err()
	}
	draft.To = to
	return draft, nil
}

// DecideReply puts a reply into the thread of the post that it is about.
func DecideReply(room *state.Room, caller access.Caller, about sections.ID, draft sections.Post, now time.Time) (*sections.Post, error) {
	if draft.To != "" {
		draft.To = resolveAddress(room.Roster, draft.To)
		if draft.To == "" {
			return nil, reason.PassedToEveryone.Err()
		}
	}
	entry, target, err := attach(room, about, &draft)
	if err != nil {
		return nil, err
	}
	if draft.Type == sections.Confirm {
		draft.Resolves = sections.IDs(room.Board.Upkeep().OpenDrifts(target))
	}
	// A retry is refused for what its first attempt did, so that must be looked for even after a refusal.
	refusal := checkReply(room, caller, &draft, entry, target, now)
	if refusal == nil && draft.Type == sections.Resolve {
		refusal = decideResolve(room, caller, &draft, entry, target)
	}
	first := Retried(room, &draft, room.Board.Replies(entry.ID), now)
	if first != nil && subset(draft.Resolves, first.Resolves) && (draft.To == "" || room.Board.Referral(entry) == first) {
		return first, nil
	}
	return &draft, refusal
}

// attach makes a draft a reply to a post, and returns that post with its entry.
func attach(room *state.Room, about sections.ID, draft *sections.Post) (entry, target *sections.Post, err error) {
	entry, target, err = room.Thread(about)
	if err != nil {
		return nil, nil, err
	}
	draft.Thread = entry.ID
	if target != entry {
		draft.ReplyTo = target.ID
	}
	return entry, target, nil
}

func checkReply(room *state.Room, caller access.Caller, draft, entry, target *sections.Post, now time.Time) error {
	if draft.To != "" && draft.Type == sections.Comment && entry.Type == sections.Task {
		return checkPassingReview(room, caller, entry, draft.To, now)
	}
	if draft.To != "" && room.Offers[entry.ID] != nil {
		return reason.HandoverNotPassedOn.Refuse(reason.Facts{ID: entry.ID})
	}
	status := room.Board.Status(entry.ID)
	if draft.To != "" && (draft.Type != sections.Comment || status != sections.Pending) {
		return reason.NothingToPassOn.Refuse(reason.Facts{ID: entry.ID, Status: status})
	}
	switch draft.Type {
	case sections.Comment, sections.Resolve:
		return nil
	case sections.Dispute:
		return checkDispute(room, entry, target)
	case sections.Confirm:
		if target != entry && target.Type != sections.Answer {
			return reason.NotConfirmable.Refuse(reason.Facts{ID: target.ID, Type: target.Type})
		}
		return cmp.Or(NeedStanding(room, target), NeedStanding(room, entry))
	case sections.Withdraw:
		return checkWithdrawal(room, caller, target)
	default:
		return reason.BadReplyKind.Err()
	}
}

func checkDispute(room *state.Room, entry, target *sections.Post) error {
	if target != entry && target.Type != sections.Answer {
		return reason.NotDisputable.Refuse(reason.Facts{ID: target.ID, Type: target.Type})
	}
	return NeedStanding(room, target)
}

func checkWithdrawal(room *state.Room, caller access.Caller, target *sections.Post) error {
	withdrawable := []sections.Type{sections.Answer, sections.Comment, sections.Dispute, sections.Confirm, sections.Repin}
	switch {
	case target.Type == sections.Task:
		return reason.TaskNotWithdrawn.Refuse(reason.Facts{ID: target.ID})
	case !target.IsEntry() && !slices.Contains(withdrawable, target.Type):
		return reason.NotWithdrawable.Refuse(reason.Facts{ID: target.ID, Type: target.Type})
	}
	withdrawn := access.OfPost(target)
	if room.Offers[target.ID] != nil {
		withdrawn.Addressee = target.To
	}
	return cmp.Or(access.Check(room.Access(), caller, access.Withdraw, withdrawn), NeedStanding(room, target))
}

// settledBy returns what the caller's resolve settles: the whole thread if it may, and otherwise its own disputes.
func settledBy(room *state.Room, caller access.Caller, entry *sections.Post) ([]sections.ID, error) {
	answers := room.Board.Answers(entry.ID)
	var disputes []*sections.Post
	for _, post := range append([]*sections.Post{entry}, answers...) {
		disputes = append(disputes, room.Board.Disputes(post)...)
	}
	if len(disputes) == 0 {
		if err := checkUndisputed(room, entry); err != nil {
			return nil, err
		}
	}
	settled := slices.Concat(disputes, answers)
	refusal := access.Check(room.Access(), caller, access.ResolveThread, access.OfPost(entry))
	if refusal != nil {
		settled = slices.DeleteFunc(disputes, func(dispute *sections.Post) bool {
			return !access.Allows(room.Access(), caller, access.ResolveDispute, access.OfPost(dispute))
		})
		if len(settled) == 0 {
			return nil, refusal
		}
	}
	if entry.Type == sections.Question && (refusal == nil || len(answers) > 0) {
		settled = append(settled, entry)
	}
	return sections.IDs(settled), NeedStanding(room, entry)
}

// checkUndisputed refuses to resolve a thread without disputes, unless it is a question that is not resolved yet.
func checkUndisputed(room *state.Room, entry *sections.Post) error {
	if rivals := room.Board.Rivals(entry); len(rivals) > 0 {
		return reason.RivalsNotResolved.Refuse(reason.Facts{ID: entry.ID, OtherID: rivals[0].ID})
	}
	if status := room.Board.Status(entry.ID); entry.Type != sections.Question || status == sections.Resolved {
		return reason.NothingToResolve.Refuse(reason.Facts{ID: entry.ID, Status: status})
	}
	return nil
}
