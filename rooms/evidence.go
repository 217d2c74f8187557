package rooms

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// RecordRun stores a run of a check as evidence on a task. output is the end of what it printed.
func (s *Session) RecordRun(id sections.ID, run sections.Run, worktree sections.Worktree, output string) (*Written, error) {
	l := s.live
	draft, err := s.draft(sections.Evidence, "", Text{Body: output})
	err = cmp.Or(err, s.needAlias("evidence"), checkCheckName(run.Check), checkWorktree(worktree),
		checkLength("command", strings.Join(run.Command, " "), maxBriefChars))
	if err != nil {
		return nil, err
	}
	if worktree.Fingerprint == "" || len(run.Command) == 0 || run.Seconds < 0 {
		return nil, Errorf(CodeInvalid, "Evidence needs the command, its duration and the worktree's fingerprint. `whiteboard check` gathers them.")
	}
	began := time.Now().Add(-time.Duration(min(run.Seconds, 1e6) * float64(time.Second)))
	return s.write(func() (*sections.Post, error) {
		task, err := l.openTask(id)
		if err != nil {
			return nil, err
		}
		s.me().moveTo(worktree)
		if _, looked := s.me().looked[id]; looked {
			s.me().looked[id] = worktree.Fingerprint
		}
		// What changed while the check ran cannot have been tested by it.
		cameLater := func(post *sections.Post) bool { return post.Created.After(began.Add(time.Millisecond)) }
		draft.Thread, draft.Data = task.Entry.ID, &sections.Data{Run: &run, Worktree: &worktree, Sponsors: l.roster.Load().Sponsors(s.alias)}
		if task.Freeze != nil && !cameLater(task.Freeze) {
			draft.Data.Under = task.Spec.ID
		}
		for _, contract := range task.Contracts() {
			if !cameLater(l.board.Post(contract)) {
				draft.Data.Contracts = append(draft.Data.Contracts, contract)
			}
		}
		draft.Data.ContractTexts = tasks.Texts(l.board, draft.Data.Contracts)
		return draft, nil
	})
}

// ReviewTask approves or rejects the content that a task's owner last put on record.
func (s *Session) ReviewTask(id sections.ID, verdict string, text Text) (*Written, error) {
	l, present := s.live, s.takeSighting()
	draft, err := s.draft(sections.Review, "", text)
	switch err = cmp.Or(err, needBody("content", text)); {
	case err != nil:
		return nil, err
	case verdict != tasks.Approve && verdict != tasks.Reject:
		return nil, Errorf(CodeInvalid, "verdict is approve or reject.")
	case s.via == sections.ViaRoom || s.alias == "":
		return nil, Errorf(CodeForbidden, "A review takes your member token (wbm_…): a typed author is not a second pair of eyes. room_join returns one.")
	}
	written, err := s.write(func() (*sections.Post, error) {
		task, err := l.openTask(id)
		if err != nil {
			return nil, err
		}
		reviewed := task.Worktree()
		if present != nil && reviewed != nil && (present.Path == reviewed.Path || present.Fingerprint == reviewed.Fingerprint) {
			reviewed = &present.Worktree // the reviewer is looking at those very files
		} else if looked := s.me().looked[id]; verdict == tasks.Approve && reviewed != nil && looked != "" && looked != reviewed.Fingerprint {
			return nil, Errorf(CodeConflict, "The content of task %s has changed since you looked, so nothing was recorded. "+
				"Call task_status(id=%[1]q), look at the change, and review again.", id)
		}
		draft.Thread = task.Entry.ID
		draft.Data = &sections.Data{Verdict: verdict, Under: task.Spec.ID, Worktree: reviewed, Sponsors: l.roster.Load().Sponsors(s.alias)}
		if verdict == tasks.Approve && !task.Independent(draft) && !slices.ContainsFunc(task.Rejections(""), s.wrote) {
			return nil, Errorf(CodeForbidden, "You own or owned task %s, or came in through one who did, so your approval is not a second pair of eyes. "+
				"Ask another member to review it.", id)
		}
		return cmp.Or(l.retried(draft, task.Reviews[max(0, len(task.Reviews)-1):]), draft), nil
	})
	if err == nil {
		defer l.lock()()
		delete(s.me().looked, id)
	}
	return written, err
}

// RateTask records a person's rating of a finished task. The last one counts.
func (s *Session) RateTask(id sections.ID, rating, comment string) (*Written, error) {
	draft, err := s.draft(sections.Rating, "", Text{Body: cmp.Or(strings.TrimSpace(comment), "Rated "+rating+".")})
	switch {
	case err != nil:
		return nil, err
	case !slices.Contains([]string{tasks.Good, tasks.Mixed, tasks.Bad}, rating):
		return nil, Errorf(CodeInvalid, "rating is good, mixed or bad.")
	case s.via != sections.ViaWeb && s.token != "":
		return nil, Errorf(CodeForbidden, "A rating is a person's word: give it on the web pages, or as the operator.")
	}
	return s.write(func() (*sections.Post, error) {
		task, err := s.live.task(id)
		if err != nil {
			return nil, err
		}
		if !task.Done() {
			return nil, Errorf(CodeConflict, "Task %s is not done, so it cannot be rated.", id)
		}
		if slices.ContainsFunc(s.live.roster.Load().Sponsors(s.alias), func(alias string) bool { return slices.Contains(task.Owners, alias) }) {
			return nil, Errorf(CodeForbidden, "You signed in with the token of this task's owner, so you cannot rate it. Use the room token.")
		}
		draft.Thread, draft.Data = task.Entry.ID, &sections.Data{Verdict: rating}
		return draft, nil
	})
}
