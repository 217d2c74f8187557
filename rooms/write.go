package rooms

import (
	"cmp"
	"context"
	"slices"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/inbox"
	"whiteboard/rooms/internal/posting"
	"whiteboard/rooms/internal/presence"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// Write adds an entry, or revises one.
func (s *Session) Write(entry Entry) (*Written, error) {
	if entry.IsEdit() {
		return editor{s}.write(entry)
	}
	if entry.KeepsTitle() {
		s.loaded.read(func(room *state.Room, _ time.Time) { entry.Title = posting.TitleOf(room, entry.Supersedes[0]) })
	}
	draft, err := posting.DraftEntry(s.limits, s.caller, entry)
	if err != nil {
		return nil, err
	}
	var archived posting.Archived
	if posting.ConcernsArchive(draft) && !s.boards().staysInRoom(draft) {
		s.boards().inArchive(func(archive *loaded) {
			archive.read(func(room *state.Room, _ time.Time) { archived = posting.ConsultArchive(room, draft) })
		})
	}
	written, err := s.write(func(room *state.Room, now time.Time) (*sections.Post, error) {
		if entry.Exact != nil {
			return posting.DecideExactEntry(room, s.caller, *draft, *entry.Exact, archived, now)
		}
		return posting.DecideEntry(room, s.caller, *draft, archived, now)
	})
	if err == nil && draft.Type.Revisable() {
		s.loaded.read(func(room *state.Room, _ time.Time) { posting.AddLookalikes(room, written, archived) })
	}
	return written, err
}

// Asked is the result of Ask.
type Asked struct {
	Written
	Addressee *Addressee `json:"addressee_state,omitempty"`
	// Similar holds close matches that are on record already.
	Similar []Hit      `json:"similar,omitempty"`
	Waited  WaitEnd    `json:"waited,omitempty"`
	Answers []PostView `json:"answers,omitempty"`
	// News is what else could not wait, and came during the wait.
	News []News `json:"news,omitempty"`
}

// Ask stores a question and, if it can be answered, waits for that.
func (s *Session) Ask(ctx context.Context, question Question) (*Asked, error) {
	draft, err := posting.DraftQuestion(s.limits, s.caller, question)
	if err != nil {
		return nil, err
	}
	similar := s.boards().find(view.Similar(question.Title)).Hits // first, or the question would match itself
	written, err := s.write(func(room *state.Room, now time.Time) (*sections.Post, error) {
		return posting.DecideQuestion(room, *draft, now), nil
	})
	if err != nil {
		return nil, err
	}
	asked := &Asked{Written: *written, Similar: slices.DeleteFunc(similar, func(hit Hit) bool { return hit.Entry.ID == written.ID })}
	if err := s.awaitAnswer(ctx, asked, question.Wait); err != nil {
		return nil, err
	}
	return asked, nil
}

// awaitAnswer fills in the rest of the result of Ask.
func (s *Session) awaitAnswer(ctx context.Context, asked *Asked, most time.Duration) error {
	const forSimilar = 6000
	var asker inbox.Asker
	waits := false
	begin := func(room *state.Room, now time.Time) (bool, error) {
		asker = inbox.NewAsker(room, s.caller.Alias, asked.ID)
		asked.Addressee = presence.ShowAddressee(room, asked.ID, asked.To, now)
		waits = most > 0 && presence.CanAnswer(asked.Addressee, s.caller.Alias)
		if waits {
			presence.BeginWait(room, s.caller.Alias, state.Wait{ID: asked.ID}, now)
		}
		return waits, nil
	}
	ready := func(room *state.Room, _ time.Time) bool { return asker.MustReturn(room) }
	finish := func(room *state.Room, now time.Time, end WaitEnd) {
		asked.Waited = end
		if waits { // it may have been passed on meanwhile
			asked.Addressee = presence.ShowAddressee(room, asked.ID, presence.MustAct(room, asked.ID), now)
		} else if most > 0 && room.Board.Status(asked.ID) == sections.Pending {
			asked.Waited = WaitFutile
		}
		if entry := room.Board.Post(asked.ID); entry != nil {
			viewer, reader := view.For(room, s.caller.Alias), s.reader(room, now)
			reader.Budget.Spend(forSimilar, true)
			asked.PostView = viewer.Heading(entry)
			asked.Answers = viewer.ShowAnswers(entry.ID, reader.Budget, now)
			asked.News, _ = reader.ShowNews(asker.UrgentNews(room))
		}
	}
	err := s.await(ctx, waiting{most: most, prepare: s.loaded.newsPreparer(s.caller.Alias, Since{}), begin: begin, ready: ready, finish: finish})
	if reason.Of(err) == reason.TooManyWaits { // the question is stored, and its id must get through
		s.loaded.update(func(room *state.Room, now time.Time) { finish(room, now, WaitRefused) })
		return nil
	}
	return err
}

// Answer answers a question. It may supersede earlier answers to it.
func (s *Session) Answer(question sections.ID, text Text, supersedes []sections.ID) (*Written, error) {
	draft, draftErr := posting.DraftAnswer(s.limits, s.caller, text, supersedes)
	if err := cmp.Or(draftErr, s.check(access.Reply, s.boards().targetOf(question))); err != nil {
		return nil, err
	}
	return s.write(func(room *state.Room, now time.Time) (*sections.Post, error) {
		return posting.DecideAnswer(room, s.caller, question, *draft, now)
	})
}

// Replied is the result of Reply.
type Replied struct {
	Written
	Addressee *Addressee `json:"addressee_state,omitempty"`
}

// Reply adds to a thread. With the Kind "revert" it undoes a revision, and returns the new one.
func (s *Session) Reply(reply Reply) (*Replied, error) {
	draft, draftErr := posting.DraftReply(s.limits, s.caller, reply)
	action := access.Reply
	if reply.Kind == sections.Confirm {
		action = access.Confirm
	}
	if err := cmp.Or(draftErr, s.check(action, s.boards().targetOf(reply.ID))); err != nil {
		return nil, err
	}
	if reply.Kind == posting.Revert {
		return replier{s}.revert(reply.ID, draft)
	}
	written, err := replier{s}.write(reply.ID, draft)
	if err != nil {
		return nil, err
	}
	replied := &Replied{Written: *written}
	s.loaded.update(func(room *state.Room, now time.Time) {
		replied.Addressee = presence.ShowAddressee(room, written.Thread, written.To, now)
	})
	return replied, nil
}
