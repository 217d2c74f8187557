package rooms

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"whiteboard/rooms/internal/claims"
	"whiteboard/sections"
)

// takenClaimMinutes is the lease on a path that comes with a takeover.
const takenClaimMinutes = 60

// Offer is a member's work, to hand over.
type Offer struct {
	// To is empty for anyone.
	To                                     string
	LastOutput, NextSteps, Blockers, Notes string
}

// Offered is the result of PrepareHandover.
type Offered struct {
	Written
	Work      *sections.Data `json:"work"`
	Addressee *Addressee     `json:"addressee_state,omitempty"`
}

// PrepareHandover offers the caller's tasks, claims and open questions. It replaces an earlier offer.
func (s *Session) PrepareHandover(offer Offer) (*Offered, error) {
	l, present := s.live, s.takeSighting()
	var parts []string
	for _, part := range [][2]string{{"Last output", offer.LastOutput}, {"Next steps", offer.NextSteps}, {"Blockers", offer.Blockers}, {"Notes", offer.Notes}} {
		if strings.TrimSpace(part[1]) != "" {
			parts = append(parts, "## "+part[0]+"\n\n"+part[1])
		}
	}
	draft, err := s.draft(sections.Handover, "Handover from "+s.alias, Text{Body: strings.Join(parts, "\n\n")})
	err = cmp.Or(err, s.needAlias("handover_prepare"), needBody("last_output", Text{Body: offer.LastOutput}), needBody("next_steps", Text{Body: offer.NextSteps}))
	if err != nil {
		return nil, err
	}
	if draft.To, err = l.store.limits.optionalName("to", offer.To); err != nil {
		return nil, err
	}
	if draft.To == s.alias {
		return nil, Errorf(CodeInvalid, "A handover to yourself moves nothing. To keep notes for later, write to the section notes.")
	}
	written, err := s.write(func() (*sections.Post, error) {
		draft.Data, draft.Supersedes = l.workOf(s.alias), nil
		for _, id := range draft.Data.Tasks {
			if owning := l.openTasks[id].Owning; !s.wrote(owning) {
				return nil, Errorf(CodeForbidden, "Only its owner hands task %s over%s.", id, s.proofHint(owning))
			}
		}
		draft.Data.Worktree = cmp.Or(worktreeOf(present), draft.Data.Worktree)
		if earlier := l.offerBy(s.alias); earlier != nil {
			if earlier.SameContent(draft) {
				return earlier, nil
			}
			draft.Supersedes = []sections.ID{earlier.ID}
		}
		return draft, nil
	})
	if err != nil {
		return nil, err
	}
	defer l.lock()()
	return &Offered{Written: *written, Work: draft.Data, Addressee: l.addressee("", draft.To)}, nil
}

// askedBy returns who awaits a question's answer: its author, or whoever has taken over that member's work.
func (l *live) askedBy(question *sections.Post) string {
	asker := question.Author
	for _, takeover := range l.board.Takeovers(question.ID) {
		if takeover.Data.From == asker {
			asker = takeover.Author
		}
	}
	return asker
}

// workOf returns what a member has that can change hands.
func (l *live) workOf(alias string) *sections.Data {
	const most = 100
	work := &sections.Data{From: alias, Claims: head(pathsOf(l.claimsOf(alias)), most)}
	for _, task := range l.tasksOf(alias) {
		work.Tasks = append(work.Tasks, task.Entry.ID)
	}
	for question := range l.board.Entries(sections.Filter{Section: sections.Question.Section(), Statuses: []sections.Status{sections.Pending}}, nil) {
		if l.askedBy(question) == alias || l.board.Referral(question).To == alias {
			work.Questions = append(work.Questions, question.ID)
		}
	}
	if m := l.Members[alias]; m != nil && m.Worktree != (sections.Worktree{}) {
		worktree := m.Worktree
		work.Worktree = &worktree
	}
	return work
}

func (l *live) sortedOffers() []*sections.Post {
	return slices.SortedFunc(maps.Values(l.offers), sections.Compare)
}

func (l *live) offerBy(alias string) *sections.Post {
	for _, offer := range slices.Backward(l.sortedOffers()) {
		if offer.Author == alias {
			return offer
		}
	}
	return nil
}

// TakenOver is all that a member needs to carry on another's work.
type TakenOver struct {
	ID      sections.ID `json:"id"`
	Outcome Outcome     `json:"outcome"`
	// Handover is the offer, if there was one.
	Handover *PostView `json:"handover,omitempty"`
	// Work is what changed hands, and where it was left.
	Work     *sections.Data `json:"work"`
	Brief    *Brief         `json:"brief"`
	Findings []Finding      `json:"findings,omitempty"`
}

// TakeOver takes the handover with this id, or the work of the member from.
// With neither, it takes the one handover that is offered to the caller.
func (s *Session) TakeOver(id sections.ID, from string) (*TakenOver, error) {
	l := s.live
	from, err := l.store.limits.optionalName("from", from)
	if err = cmp.Or(err, s.needAlias("handover_takeover")); err != nil {
		return nil, err
	}
	if from == s.alias {
		return nil, Errorf(CodeInvalid, "That work is yours already. Call room_brief.")
	}
	written, err := s.write(func() (*sections.Post, error) {
		offer, err := s.chooseOffer(id, from)
		if err != nil {
			return nil, err
		}
		if offer == nil {
			return s.seize(from)
		}
		return s.accept(offer)
	})
	if err != nil {
		return nil, err
	}
	_ = l.change(l.saveClaims) // if this fails, they follow from the post again
	taken := &TakenOver{ID: written.ID, Outcome: written.Outcome, Brief: s.Brief()}
	defer l.lock()()
	entry, post, err := l.thread(written.ID)
	if err != nil {
		return nil, err
	}
	if budget := pageBudget / 2; entry != post {
		offer, _ := s.show(entry, 0, &budget, true)
		taken.Handover, offer.Data = &offer, nil
	}
	taken.Work, taken.Findings = post.Data, head(l.findings(), 5)
	return taken, nil
}

// chooseOffer returns nil if from has made none.
func (s *Session) chooseOffer(id sections.ID, from string) (*sections.Post, error) {
	l := s.live
	if id != "" {
		entry, _, err := l.thread(id)
		if err != nil || entry.Type != sections.Handover || entry.Data == nil {
			return nil, Errorf(CodeNotFound, "There is no handover %s. board_list(section=\"handovers\") shows them.", id)
		}
		return entry, nil
	}
	if from != "" {
		return l.offerBy(from), nil
	}
	for _, to := range []string{s.alias, ""} {
		offers := slices.DeleteFunc(l.sortedOffers(), func(offer *sections.Post) bool { return offer.To != to || offer.Author == s.alias })
		if len(offers) == 1 {
			return offers[0], nil
		}
		if len(offers) > 1 {
			return nil, Errorf(CodeInvalid, "%d handovers are open to you. Name one, as in handover_takeover(id=%q).", len(offers), offers[0].ID)
		}
	}
	return nil, Errorf(CodeNotFound, "No handover is open to you. To take the work of a member that has left, call handover_takeover(from=\"<alias>\").")
}

func (s *Session) accept(offer *sections.Post) (*sections.Post, error) {
	l := s.live
	switch taker := l.takerOf(offer); {
	case taker != nil:
		return s.lostTo(taker)
	case offer.Author == s.alias:
		return nil, Errorf(CodeInvalid, "%s is your own offer. To take it back: board_reply(id=%[1]q, kind=\"withdraw\", content=…).", offer.ID)
	case offer.To != "" && offer.To != s.alias && !s.moderator:
		return nil, Errorf(CodeForbidden, "%s is offered to %s. Only that member or the moderator takes it.", offer.ID, offer.To)
	}
	work := l.workOf(offer.Author)
	if offered := offer.Data.Worktree; offered != nil && (work.Worktree == nil || work.Worktree.Commit == offered.Commit) {
		work.Worktree = offered // or else its snapshot is older than a commit made since
	}
	// Its claims ended if it has left since, but they still mark out the work.
	work.Claims = slices.Compact(slices.Sorted(slices.Values(slices.Concat(work.Claims, offer.Data.Claims))))
	return &sections.Post{
		Type: sections.Takeover, Thread: offer.ID, Author: s.alias, Via: s.via, To: s.alias, Data: work,
		Body: s.alias + " has taken over from " + offer.Author + ".",
	}, l.needStanding(offer)
}

// lostTo treats the winner's own second call as a retry.
func (s *Session) lostTo(taker *sections.Post) (*sections.Post, error) {
	if taker.Author == s.alias {
		return taker, nil
	}
	return nil, Errorf(CodeConflict, "%s took that work over %s ago, so nothing changed.", taker.Author, Spell(time.Since(taker.Created)))
}

// seize takes a member's work without an offer.
func (s *Session) seize(from string) (*sections.Post, error) {
	l := s.live
	state := l.stateOf(from)
	if state == "" {
		return nil, errNoMember(l.roster.Load(), from)
	}
	work := l.workOf(from)
	if len(work.Tasks)+len(work.Claims)+len(l.board.PendingFor(from)) == 0 {
		for handover := range l.board.Entries(sections.Filter{Section: sections.Handover.Section()}, nil) {
			if taker := l.takerOf(handover); taker != nil && taker.Data.From == from {
				return s.lostTo(taker)
			}
		}
	}
	if !state.Gone() && !s.moderator {
		return nil, Errorf(CodeForbidden, "%s %s, and has offered nothing. Only the moderator takes the work of a member that has not left. "+
			"Ask it to call handover_prepare.", from, l.situation(from))
	}
	body := s.alias + " has taken over without an offer: " + from + " " + l.situation(from) + "."
	if brief := l.roster.Load().Member(from).Brief; brief != "" {
		body += "\n\n## Its brief\n\n" + brief
	}
	return &sections.Post{Type: sections.Handover, Title: "Takeover from " + from, Author: s.alias, Via: s.via, To: s.alias, Data: work, Body: body}, nil
}

// passOn moves what follows from a takeover but is not on the board: claims, and reliance on contracts.
func (l *live) passOn(takeover *sections.Post) {
	taker, work := takeover.Author, takeover.Data
	if l.Members[taker] == nil || time.Since(takeover.Created) > takenClaimMinutes*time.Minute {
		return
	}
	for _, id := range work.Tasks {
		if task := l.openTasks[id]; task != nil {
			l.relyOn(taker, task.Entry.Data.Contracts)
		}
	}
	l.claims = l.standingClaims().Where(func(claim claims.Claim) bool { return claim.Holder != work.From || claim.Taken.After(takeover.Created) })
	for _, name := range work.Claims {
		if scope, err := claims.Scope(name); err == nil && len(l.claims.Against(taker, []string{scope})) == 0 {
			l.claims = l.claims.With(claims.Claim{Path: scope, Holder: taker, Note: "from " + work.From, Minutes: takenClaimMinutes, Taken: takeover.Created})
		}
	}
	l.stale.claims = true
}
