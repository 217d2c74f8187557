package rooms

import (
	"cmp"
	"slices"

	"whiteboard/sections"
)

// Answer answers a question. It may supersede earlier answers to it.
func (s *Session) Answer(question sections.ID, text Text, supersedes []sections.ID) (*Written, error) {
	l := s.live
	draft, err := s.draft(sections.Answer, "", text)
	if err = cmp.Or(err, needBody("answer", text), s.checkHere(question)); err != nil {
		return nil, err
	}
	draft.Supersedes = slices.Compact(slices.Sorted(slices.Values(supersedes)))
	return s.write(func() (*sections.Post, error) {
		entry, _, err := l.thread(question)
		if err != nil {
			return nil, err
		}
		if entry.Type != sections.Question {
			return nil, Errorf(CodeInvalid, "%s has type %s, and only a question is answered. Call board_reply(id=%[1]q, content=…).", entry.ID, entry.Type)
		}
		draft.Thread = entry.ID
		if first := l.retried(draft, l.board.Replies(entry.ID)); first != nil {
			return first, nil
		}
		for _, id := range draft.Supersedes {
			if _, err := s.revisable(id, draft, archiveFacts{}); err != nil {
				return nil, err
			}
		}
		return draft, l.needStanding(entry)
	})
}

// Reply is a comment, dispute, resolve or withdraw to write.
type Reply struct {
	// ID is the entry or the reply that it is about.
	ID   sections.ID
	Kind sections.Type
	Text
	// To passes a question on, with a comment.
	To string
}

// Replied is the result of Reply.
type Replied struct {
	Written
	Addressee *Addressee `json:"addressee_state,omitempty"`
}

// Reply adds to a thread.
func (s *Session) Reply(reply Reply) (*Replied, error) {
	l := s.live
	draft, err := s.draft(cmp.Or(reply.Kind, sections.Comment), "", reply.Text)
	if err = cmp.Or(err, needBody("content", reply.Text), s.checkHere(reply.ID)); err != nil {
		return nil, err
	}
	if draft.To, err = l.store.limits.optionalName("to", reply.To); err != nil {
		return nil, err
	}
	if draft.To = l.byRole(draft.To); l.meansEveryone(draft.To) {
		return nil, Errorf(CodeInvalid, "A question is passed on to one alias. Anyone may answer it as it is; to tell everyone, call board_ask without to.")
	}
	written, err := s.write(func() (*sections.Post, error) {
		entry, target, err := l.thread(reply.ID)
		if err != nil {
			return nil, err
		}
		if draft.Thread = entry.ID; target != entry {
			draft.ReplyTo = target.ID
		}
		refusal := s.checkReply(draft, entry, target)
		first := l.retried(draft, l.board.Replies(entry.ID))
		if first != nil && subset(draft.Resolves, first.Resolves) && (draft.To == "" || l.board.Referral(entry) == first) {
			return first, nil
		}
		return draft, refusal
	})
	if err != nil {
		return nil, err
	}
	defer l.lock()()
	return &Replied{Written: *written, Addressee: l.addressee(draft.Thread, draft.To)}, nil
}

// checkReply also works out what a resolve settles.
func (s *Session) checkReply(draft, entry, target *sections.Post) (err error) {
	l := s.live
	if draft.To != "" && (draft.Type != sections.Comment || l.board.Status(entry.ID) != sections.Pending) {
		return Errorf(CodeInvalid, "to passes a pending question on, with a comment; %s is %s. Leave out to, or call board_ask.", entry.ID, l.board.Status(entry.ID))
	}
	switch draft.Type {
	case sections.Comment:
		return nil
	case sections.Dispute:
		if target != entry && target.Type != sections.Answer {
			return Errorf(CodeInvalid, "Only an entry or an answer is disputed, and %s has type %s. Comment on it instead.", target.ID, target.Type)
		}
		return l.needStanding(target)
	case sections.Resolve:
		draft.Resolves, err = s.resolvable(entry)
		return err
	case sections.Withdraw:
		return s.checkWithdrawal(entry, target)
	}
	return Errorf(CodeInvalid, "kind is comment, dispute, resolve or withdraw. To answer a question, call board_answer.")
}

func (s *Session) checkWithdrawal(entry, target *sections.Post) error {
	switch {
	case target.Type == sections.Task:
		return Errorf(CodeInvalid, "A task is given up with task_advance(id=%q, abandon=true).", target.ID)
	case target != entry && !slices.Contains([]sections.Type{sections.Answer, sections.Comment, sections.Dispute}, target.Type):
		return Errorf(CodeInvalid, "%s has type %s, which cannot be withdrawn. Add a reply that says what holds now.", target.ID, target.Type)
	case !s.wrote(target) && !s.moderator:
		return Errorf(CodeForbidden, "Only %s or the moderator withdraws %s%s. To disagree, use kind=\"dispute\".", target.Author, target.ID, s.proofHint(target))
	}
	return s.live.needStanding(target)
}

// proofHint explains a refusal to a caller that has the right name and the wrong token.
func (s *Session) proofHint(post *sections.Post) string {
	if s.via == sections.ViaRoom && (s.alias == post.Author || s.alias == s.live.roster.Load().Moderator) {
		return ", and that takes their member token: a typed author is not enough"
	}
	return ""
}

// resolvable returns what the caller can settle in a thread: all of it for those
// who preside over it, and their own disputes for the rest.
func (s *Session) resolvable(entry *sections.Post) ([]sections.ID, error) {
	l := s.live
	isQuestion := entry.Type == sections.Question
	presides := s.moderator || s.via == sections.ViaWeb || (isQuestion && s.wrote(entry))
	answers := l.board.Answers(entry.ID)
	var settled []sections.ID
	disputed := false
	for _, post := range append([]*sections.Post{entry}, answers...) {
		for _, dispute := range l.board.Disputes(post) {
			if disputed = true; presides || s.wrote(dispute) {
				settled = append(settled, dispute.ID)
			}
		}
	}
	switch rivals := l.board.Rivals(entry); {
	case !disputed && len(rivals) > 0:
		return nil, Errorf(CodeConflict, "%s has a rival, %s, and a resolve would not say which holds. "+
			"Write the agreed text with supersedes=[%[1]q, %[2]q], or withdraw one.", entry.ID, rivals[0].ID)
	case !disputed && (!isQuestion || l.board.Status(entry.ID) == sections.Resolved):
		return nil, Errorf(CodeConflict, "%s is %s, so there is nothing to resolve.", entry.ID, l.board.Status(entry.ID))
	case !presides && len(settled) == 0:
		return nil, Errorf(CodeForbidden, "Only the asker, the disputer, the moderator or a person on the web pages resolves %s%s. "+
			"Add a comment, or supersede the text.", entry.ID, s.proofHint(entry))
	case presides:
		settled = append(settled, sections.IDs(answers)...)
	}
	if isQuestion && (presides || len(answers) > 0) {
		settled = append(settled, entry.ID)
	}
	return settled, l.needStanding(entry)
}

// thread returns the post with this id, and its entry.
func (l *live) thread(id sections.ID) (entry, post *sections.Post, err error) {
	if post = l.board.Post(id); post != nil {
		entry = l.board.Post(post.Entry())
	}
	if entry == nil || !entry.IsEntry() {
		return nil, nil, errNoPost(id)
	}
	return entry, post, nil
}

func errNoPost(id sections.ID) error {
	return Errorf(CodeNotFound, "There is no post %s here. board_list and board_search show the ids.", id)
}

func (l *live) needStanding(post *sections.Post) error {
	switch l.board.Status(post.ID) {
	case sections.Withdrawn:
		return Errorf(CodeConflict, "%s was withdrawn, so nothing was written.", post.ID)
	case sections.Superseded:
		return Errorf(CodeConflict, "%s was superseded by %s, so nothing was written. Read it with board_read(id=%[2]q).", post.ID, l.board.Latest(post).ID)
	}
	return nil
}
