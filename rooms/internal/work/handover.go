package work

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/claims"
	"whiteboard/rooms/internal/limits"
	"whiteboard/rooms/internal/posting"
	"whiteboard/rooms/internal/presence"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/words"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// Offer is a member's work, to hand over.
type Offer struct {
	// To is empty for anyone.
	To                                     string
	LastOutput, NextSteps, Blockers, Notes string
}

// DraftOffer checks an offer.
func DraftOffer(checker limits.Checker, caller access.Caller, offer Offer) (*sections.Post, error) {
	var parts []string
	for _, part := range []struct{ heading, text string }{
		{"Last output", offer.LastOutput}, {"Next steps", offer.NextSteps}, {"Blockers", offer.Blockers}, {"Notes", offer.Notes},
	} {
		if strings.TrimSpace(part.text) != "" {
			parts = append(parts, "## "+part.heading+"\n\n"+part.text)
		}
	}
	draft, draftErr := posting.Draft(checker, caller, sections.Handover, "Handover from "+caller.Alias, posting.Text{Body: strings.Join(parts, "\n\n")})
	to, toErr := checker.OptionalName("to", offer.To)
	if err := cmp.Or(draftErr, posting.NeedText("last_output", offer.LastOutput), posting.NeedText("next_steps", offer.NextSteps), toErr); err != nil {
		return nil, err
	}
	if to != "" && to == caller.Alias {
		return nil, reason.HandoverToSelf.Err()
	}
	draft.To = to
	return draft, nil
}

// DecideOffer lists the caller's tasks, claims and open questions. It replaces an earlier offer.
func DecideOffer(room *state.Room, caller access.Caller, draft sections.Post, present *tasks.Sighting, now time.Time) (*sections.Post, error) {
	if err := access.Check(room.Access(), caller, access.TakePart, access.Target{}); err != nil {
		return nil, err
	}
	if err := checkOffer(room, caller, now); err != nil {
		return nil, err
	}
	draft.Data = workOf(room, caller.Alias, now)
	draft.Data.Worktree = cmp.Or(worktreeOf(present), draft.Data.Worktree)
	earlier := offerBy(room, caller.Alias)
	switch {
	case earlier == nil:
	case earlier.SameContent(&draft) && (earlier.Via == draft.Via || caller.Typed()):
		return earlier, nil
	default:
		if err := access.Check(room.Access(), caller, access.GiveUp, access.OfPost(earlier)); err != nil {
			return nil, err
		}
		draft.Supersedes = []sections.ID{earlier.ID}
	}
	return &draft, nil
}

// checkOffer returns why a caller may not give up all the work of its alias, or nil.
func checkOffer(room *state.Room, caller access.Caller, now time.Time) error {
	for _, task := range room.TasksOf(caller.Alias) {
		if err := access.Check(room.Access(), caller, access.HandOverTask, access.OfTask(task)); err != nil {
			return err
		}
	}
	return claims.CheckGiveUp(room, caller, claims.HeldBy(room, caller.Alias, now))
}

// workOf returns what a member has that can change hands.
func workOf(room *state.Room, alias string, now time.Time) *sections.Data {
	const mostClaims = 100
	work := &sections.Data{From: alias, Claims: words.First(claims.HeldBy(room, alias, now).Paths(), mostClaims)}
	for _, task := range room.TasksOf(alias) {
		work.Tasks = append(work.Tasks, task.Entry.ID)
	}
	pending := sections.Filter{Section: sections.Question.Section(), Statuses: []sections.Status{sections.Pending}}
	for question := range room.Board.Entries(pending, nil) {
		if room.Asker(question) == alias || room.Board.Referral(question).To == alias {
			work.Questions = append(work.Questions, question.ID)
		}
	}
	if member := room.Member(alias); member != nil && member.Worktree != (sections.Worktree{}) {
		work.Worktree = new(member.Worktree)
	}
	return work
}

func sortedOffers(room *state.Room) []*sections.Post {
	return slices.SortedFunc(maps.Values(room.Offers), sections.Compare)
}

// offerBy returns a member's newest offer that nobody has taken, or nil.
func offerBy(room *state.Room, alias string) *sections.Post {
	for _, offer := range slices.Backward(sortedOffers(room)) {
		if offer.Author == alias {
			return offer
		}
	}
	return nil
}

// DecideTakeover takes the handover with this id, or the work of the member from.
// With neither, it takes the one handover that is offered to the caller.
func DecideTakeover(room *state.Room, caller access.Caller, id sections.ID, from string, now time.Time) (*sections.Post, error) {
	from, fromErr := room.Server.Limits.OptionalName("from", from)
	if err := cmp.Or(fromErr, access.Check(room.Access(), caller, access.TakePart, access.Target{})); err != nil {
		return nil, err
	}
	if from == caller.Alias {
		return nil, reason.WorkIsYours.Err()
	}
	offer, err := chooseOffer(room, caller, id, from)
	if err != nil {
		return nil, err
	}
	if offer == nil {
		return seize(room, caller, from, now)
	}
	return accept(room, caller, offer, now)
}

// chooseOffer returns nil if from has made none.
func chooseOffer(room *state.Room, caller access.Caller, id sections.ID, from string) (*sections.Post, error) {
	if id != "" {
		entry, _, err := room.Thread(id)
		if err != nil || entry.Type != sections.Handover || entry.Data == nil {
			return nil, reason.NoHandover.Refuse(reason.Facts{ID: id})
		}
		return entry, nil
	}
	if from != "" {
		return offerBy(room, from), nil
	}
	for _, to := range []string{caller.Alias, ""} {
		offers := slices.DeleteFunc(sortedOffers(room), func(offer *sections.Post) bool { return offer.To != to || offer.Author == caller.Alias })
		if len(offers) == 1 {
			return offers[0], nil
		}
		if len(offers) > 1 {
			return nil, reason.SeveralOffers.Refuse(reason.Facts{Count: len(offers), ID: offers[0].ID})
		}
	}
	return nil, reason.NoOffer.Err()
}

func accept(room *state.Room, caller access.Caller, offer *sections.Post, now time.Time) (*sections.Post, error) {
	if takeover := room.TakeoverOf(offer); takeover != nil {
		return takenAlready(caller, takeover, now)
	}
	// An offer covers the work as it is when it is taken, which may be more than when it was made.
	target := access.OfPost(offer)
	target.Addressee = offer.To
	target.Proven = checkOffer(room, access.AuthorOf(offer), now) == nil
	if err := cmp.Or(access.Check(room.Access(), caller, access.AcceptOffer, target), posting.NeedStanding(room, offer)); err != nil {
		return nil, err
	}
	work := workOf(room, offer.Author, now)
	// The offer's snapshot is of no use if a commit has been made since.
	if offered := offer.Data.Worktree; offered != nil && (work.Worktree == nil || work.Worktree.Commit == offered.Commit) {
		work.Worktree = offered
	}
	// Its claims ended if it has left since, but they still mark out the work.
	work.Claims = slices.Compact(slices.Sorted(slices.Values(slices.Concat(work.Claims, offer.Data.Claims))))
	return &sections.Post{
		Type: sections.Takeover, Thread: offer.ID, Author: caller.Alias, Via: caller.Via, To: caller.Alias, Data: work,
		Body: caller.Alias + " has taken over from " + offer.Author + ".",
	}, nil
}

// takenAlready treats the winner's own second call as a retry.
func takenAlready(caller access.Caller, takeover *sections.Post, now time.Time) (*sections.Post, error) {
	if takeover.Author == caller.Alias {
		return takeover, nil
	}
	return nil, reason.WorkTaken.Refuse(reason.Facts{Alias: takeover.Author, Span: now.Sub(takeover.Created)})
}

// seize takes a member's work without an offer.
func seize(room *state.Room, caller access.Caller, from string, now time.Time) (*sections.Post, error) {
	listed := room.Roster.Member(from)
	if listed == nil {
		return nil, access.NoMember(room.Roster, from)
	}
	work := workOf(room, from, now)
	if len(work.Tasks)+len(work.Claims)+len(room.Board.PendingFor(from)) == 0 {
		for handover := range room.Board.Entries(sections.Filter{Section: sections.Handover.Section()}, nil) {
			if takeover := room.TakeoverOf(handover); takeover != nil && takeover.Data.From == from {
				return takenAlready(caller, takeover, now)
			}
		}
	}
	target := presence.Target(room, from, now)
	if err := access.Check(room.Access(), caller, access.SeizeWork, target); err != nil {
		return nil, err
	}
	body := fmt.Sprintf("%s has taken over without an offer: %s %s.", caller.Alias, from, target.Situation)
	if listed.Brief != "" {
		body += "\n\n## Its brief\n\n" + listed.Brief
	}
	return &sections.Post{
		Type: sections.Handover, Title: "Takeover from " + from, Author: caller.Alias, Via: caller.Via, To: caller.Alias, Data: work, Body: body,
	}, nil
}

// PassOn moves what follows from a takeover but is not on the board: claims, and reliance on contracts.
// An old takeover, which arrives again after a crash or a pull, moves nothing.
func PassOn(room *state.Room, takeover *sections.Post, now time.Time) {
	if room.Member(takeover.Author) == nil || now.Sub(takeover.Created) > claims.TakenOverFor {
		return
	}
	for _, id := range takeover.Data.Tasks {
		if task := room.OpenTasks[id]; task != nil {
			RelyOn(room, takeover.Author, task, now)
		}
	}
	claims.PassOn(room, takeover, now)
}
