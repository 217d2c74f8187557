package rooms

import (
	"time"

	"whiteboard/rooms/internal/presence"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/summary"
	"whiteboard/rooms/internal/view"
	"whiteboard/rooms/internal/words"
	"whiteboard/rooms/internal/work"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// Carry gives the session the caller's worktree as it is now, for the task or handover call that follows.
func (s *Session) Carry(worktree sections.Worktree, changes []tasks.Change) (err error) {
	s.carried, err = work.Sight(worktree, changes)
	return err
}

// taskDesk holds the steps that the task and handover calls of a session share.
type taskDesk struct{ session *Session }

// takeSighting returns the caller's worktree as it is now, or nil if that was not reported.
func (d taskDesk) takeSighting() (present *tasks.Sighting) {
	d.session.loaded.update(func(room *state.Room, now time.Time) {
		present = work.TakeSighting(room, d.session.caller.Alias, d.session.carried, now)
	})
	d.session.carried = nil
	return present
}

// showTask calls show with a task, under the room's lock.
func (d taskDesk) showTask(id sections.ID, show func(room *state.Room, now time.Time, task *tasks.Task) *TaskView) (shown *TaskView, err error) {
	d.session.loaded.update(func(room *state.Room, now time.Time) {
		var task *tasks.Task
		task, err = work.Find(room, id)
		if err == nil {
			shown = show(room, now, task)
		}
	})
	return shown, err
}

// StartTask opens a task that the caller owns, or assigns it. With a whole plan, that is frozen at once.
func (s *Session) StartTask(request NewTask) (*TaskView, error) {
	present := taskDesk{s}.takeSighting()
	draft, err := work.DraftTask(s.limits, s.caller, request, present)
	if err != nil {
		return nil, err
	}
	written, err := s.write(func(room *state.Room, now time.Time) (*sections.Post, error) {
		return work.DecideTask(room, s.caller, *draft, request, now)
	})
	if err != nil {
		return nil, err
	}
	lessons := s.boards().find(view.Lessons(request.Title + " " + request.Objective)).Hits
	return taskDesk{s}.showTask(written.ID, func(room *state.Room, now time.Time, task *tasks.Task) *TaskView {
		work.RelyOn(room, task.Owner, task, now)
		shown := work.Show(room, s.caller.Alias, task, present)
		shown.Outcome = written.Outcome
		shown.Lessons = lessons
		return shown
	})
}

// AdvanceTask passes as many gates as the evidence allows.
func (s *Session) AdvanceTask(id sections.ID, advance Advance) (*TaskView, error) {
	present := taskDesk{s}.takeSighting()
	draft, err := work.DraftAdvance(s.limits, s.caller, advance)
	if err != nil {
		return nil, err
	}
	var move work.Move
	written, err := s.write(func(room *state.Room, _ time.Time) (_ *sections.Post, err error) {
		move, err = work.DecideAdvance(room, s.caller, id, *draft, advance, present)
		return move.Post, err
	})
	if err != nil {
		return nil, err
	}
	var lesson sections.ID
	if gate, stopped := move.Setback(); stopped {
		// The lesson follows from the task's posts, so the next advance makes up for a failure here.
		learned, err := s.write(func(room *state.Room, _ time.Time) (*sections.Post, error) {
			return work.DecideLesson(room, s.caller, gate)
		})
		if err == nil && learned.Outcome == OutcomeCreated {
			lesson = learned.ID
		}
	}
	return taskDesk{s}.showTask(id, func(room *state.Room, _ time.Time, task *tasks.Task) *TaskView {
		shown := work.ShowMove(room, s.caller.Alias, task, present, move)
		shown.Outcome = written.Outcome
		shown.Lesson = lesson
		return shown
	})
}

// Task returns how a task stands, and changes nothing on the board.
func (s *Session) Task(id sections.ID) (*TaskView, error) {
	present := taskDesk{s}.takeSighting()
	return taskDesk{s}.showTask(id, func(room *state.Room, _ time.Time, task *tasks.Task) *TaskView {
		room.MarkTaskSeen(s.caller.Alias, task.Entry.ID)
		return work.Show(room, s.caller.Alias, task, present)
	})
}

// Tasks lists at most so many of the room's tasks.
func (s *Session) Tasks(most int) (list *Tasks) {
	s.loaded.read(func(room *state.Room, _ time.Time) { list = work.List(room, most) })
	return list
}

// RecordRun stores a run of a check as evidence on a task. output is the end of what it printed.
func (s *Session) RecordRun(id sections.ID, run sections.Run, worktree sections.Worktree, output string) (*Written, error) {
	ended := time.Now()
	draft, err := work.DraftEvidence(s.limits, s.caller, run, worktree, output)
	if err != nil {
		return nil, err
	}
	return s.write(func(room *state.Room, _ time.Time) (*sections.Post, error) {
		return work.DecideEvidence(room, s.caller, id, *draft, ended)
	})
}

// ReviewTask approves or rejects the content that a task's owner last put on record.
func (s *Session) ReviewTask(id sections.ID, verdict string, text Text) (*Written, error) {
	written, _, err := ReviewTask(s, Reviewing{Task: id, Verdict: verdict, Text: text})
	return written, err
}

// Reviewing is a verdict on a task.
type Reviewing struct {
	Task    sections.ID
	Verdict string
	Text    Text
	// ReadsNews is set for a caller that reads the news in a refusal. Only such a caller is stopped for news.
	ReadsNews bool
	// Seen is set for a caller that says what it had before it. It can approve nothing else.
	Seen *Seen
}

// ReviewTask is Session.ReviewTask with every choice. With a refusal it may return the news
// that the caller must see before it approves, which then counts as shown.
func ReviewTask(s *Session, reviewing Reviewing) (written *Written, unseen []News, err error) {
	present := taskDesk{s}.takeSighting()
	draft, err := work.DraftReview(s.limits, s.caller, reviewing.Verdict, reviewing.Text)
	if err != nil {
		return nil, nil, err
	}
	written, err = s.write(func(room *state.Room, now time.Time) (*sections.Post, error) {
		review, err := work.DecideReview(room, s.caller, reviewing.Task, *draft, present, now)
		if err == nil && reviewing.Seen != nil {
			err = work.CheckSeen(review, *reviewing.Seen)
		}
		if err == nil && reviewing.ReadsNews {
			err = work.CheckInformed(room, review)
		}
		return review, err
	})
	if err == nil {
		s.loaded.update(func(room *state.Room, _ time.Time) { work.ForgetLook(room, s.caller.Alias, written.Thread) })
	}
	mayTryAgain := reason.Of(err) == reason.NewsBeforeApproval || reason.Of(err) == reason.ContentChanged
	if mayTryAgain && reviewing.ReadsNews {
		s.loaded.newsPreparer(s.caller.Alias, Since{})()
		s.loaded.update(func(room *state.Room, now time.Time) {
			unseen, _ = s.reader(room, now).ShowNews(work.StopsApproval(room, s.caller.Alias, reviewing.Task))
		})
	}
	return written, unseen, err
}

// RateTask records a person's rating of a finished task. The last one counts.
func (s *Session) RateTask(id sections.ID, rating, comment string) (*Written, error) {
	draft, err := work.DraftRating(s.limits, s.caller, rating, comment)
	if err != nil {
		return nil, err
	}
	return s.write(func(room *state.Room, _ time.Time) (*sections.Post, error) {
		return work.DecideRating(room, s.caller, id, *draft)
	})
}

// Offered is the result of PrepareHandover.
type Offered struct {
	Written
	Work      *sections.Data `json:"work"`
	Addressee *Addressee     `json:"addressee_state,omitempty"`
}

// PrepareHandover offers the caller's tasks, claims and open questions. It replaces an earlier offer.
func (s *Session) PrepareHandover(offer Offer) (*Offered, error) {
	present := taskDesk{s}.takeSighting()
	draft, err := work.DraftOffer(s.limits, s.caller, offer)
	if err != nil {
		return nil, err
	}
	var post *sections.Post
	written, err := s.write(func(room *state.Room, now time.Time) (_ *sections.Post, err error) {
		post, err = work.DecideOffer(room, s.caller, *draft, present, now)
		return post, err
	})
	if err != nil {
		return nil, err
	}
	offered := &Offered{Written: *written, Work: post.Data}
	s.loaded.read(func(room *state.Room, now time.Time) { offered.Addressee = presence.AddresseeOf(room, post.To, now) })
	return offered, nil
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
	const mostFindings = 5
	var post *sections.Post
	written, err := s.write(func(room *state.Room, now time.Time) (_ *sections.Post, err error) {
		post, err = work.DecideTakeover(room, s.caller, id, from, now)
		return post, err
	})
	if err != nil {
		return nil, err
	}
	_ = s.handle.folder.unlessOver(s.loaded.saveClaims) // if this fails, they follow from the post again
	taken := &TakenOver{ID: written.ID, Outcome: written.Outcome, Work: post.Data, Brief: s.Brief()}
	s.loaded.update(func(room *state.Room, now time.Time) {
		taken.Findings = words.First(summary.Findings(room, s.voice, now), mostFindings)
		if offer := room.Board.Post(post.Thread); offer != nil {
			shown, _ := view.For(room, s.caller.Alias).Show(offer, 0, s.newBudget().Share(s.pageBytes/2), true)
			shown.Data = nil // Work has it as it is now
			taken.Handover = &shown
		}
	})
	return taken, nil
}
