package rooms

import (
	"cmp"
	"context"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/inbox"
	"whiteboard/rooms/internal/presence"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

func (s *Session) reader(room *state.Room, now time.Time) inbox.Reader {
	return inbox.Reader{Room: room, Alias: s.caller.Alias, Voice: s.voice, Budget: s.newBudget(), Now: now}
}

// Attention returns what awaits the caller, and marks nothing as shown.
func (s *Session) Attention() (attention Attention) {
	if !s.handle.folder.phase().isOver() {
		s.loaded.read(func(room *state.Room, _ time.Time) { attention = inbox.Count(room, s.caller.Alias) })
	}
	return attention
}

// Ride returns the items to add to a result, or nil. Each comes once, and stays in the inbox until it is
// marked as seen. With remind, those that are not yet marked are named even if nothing is new.
func (s *Session) Ride(remind bool) (riders *Riders) {
	hasNew := false
	s.loaded.read(func(room *state.Room, _ time.Time) { hasNew = inbox.MayRide(room, s.caller.Alias) })
	if (!hasNew && !remind) || s.handle.folder.phase().isOver() {
		return nil
	}
	s.loaded.newsPreparer(s.caller.Alias, Since{})()
	s.loaded.update(func(room *state.Room, now time.Time) { riders = s.reader(room, now).Ride(remind) })
	return riders
}

// Pending returns the caller's inbox. It first waits, for at most wait, until
// there is something that has not been shown.
func (s *Session) Pending(ctx context.Context, wait time.Duration, since Since) (box *Inbox, err error) {
	if err := s.check(access.Listen, access.Target{}); err != nil {
		return nil, err
	}
	hasNews := inbox.HasUnshown
	if since.SkipsSent {
		hasNews = inbox.HasUnsent
	}
	var replay []state.Item
	err = s.await(ctx, waiting{
		most:    wait,
		prepare: s.loaded.newsPreparer(s.caller.Alias, since),
		begin: func(room *state.Room, now time.Time) (goOn bool, err error) {
			inbox.MarkUpTo(room, s.caller.Alias, since.Place, now)
			replay, err = inbox.ShownSince(room, s.caller.Alias, since)
			return true, err
		},
		ready: func(room *state.Room, _ time.Time) bool {
			return len(replay) > 0 || hasNews(room, s.caller.Alias)
		},
		finish: func(room *state.Room, now time.Time, end WaitEnd) {
			box = &Inbox{Alias: s.caller.Alias}
			if end != WaitReplaced { // or else the newer wait gets what there is
				reader := s.reader(room, now)
				reader.SkipsSent = since.SkipsSent
				box = reader.Open(replay)
			}
			box.Waited = end
		},
	})
	return box, err
}

// Peek returns what awaits the caller, and marks nothing as shown. It first
// waits, for at most wait, until there is something that has not ridden on a result, and whose mark is not known.
func (s *Session) Peek(ctx context.Context, known string, wait time.Duration) (glimpse *Glimpse, err error) {
	if err := s.check(access.Listen, access.Target{}); err != nil {
		return nil, err
	}
	err = s.await(ctx, waiting{
		most: wait,
		ready: func(room *state.Room, now time.Time) bool {
			seen := inbox.Peek(room, s.caller.Alias, now)
			return seen.Mark != known && !seen.Attended && inbox.HasUnannounced(room, s.caller.Alias)
		},
		finish: func(room *state.Room, now time.Time, end WaitEnd) {
			glimpse = inbox.Peek(room, s.caller.Alias, now)
			glimpse.Waited = end
		},
	})
	return glimpse, err
}

// Gate is what Wait waits for: exactly one of Title, ID and Member. It has nothing to do with a task's gates.
type Gate struct {
	// Title is that of an entry that may not exist yet. Section may narrow it.
	Title   string
	Section sections.Section
	// ID is a question to be answered, a task to be done or a handover to be taken.
	ID sections.ID
	// Member is an alias to be done.
	Member string
	// From is who is expected to deliver.
	From string
	// After is a text of Title that the caller has already. Only a newer one ends the wait.
	After sections.ID
	// SkipsSent is set for a caller that reads what rides on its results. That does not end the wait early.
	SkipsSent bool
}

// Awaited is the result of Wait.
type Awaited struct {
	// Found is set once the thing awaited is there. Posts or Member then hold it.
	Found bool       `json:"found"`
	For   string     `json:"for"`
	Posts []PostView `json:"posts,omitempty"`
	// Revisions say how Posts differ from what the caller read, for a wait with After.
	Revisions []News `json:"revisions,omitempty"`
	// Member is the one awaited, or the one that must act.
	Member *Addressee `json:"member,omitempty"`
	// Inbox is set if it ended the wait early.
	Inbox *Inbox `json:"inbox,omitempty"`
	// InArchive is the archive's entry with the title awaited. It is given once, with the notice of it.
	InArchive *PostView `json:"in_archive,omitempty"`
	Waited    WaitEnd   `json:"waited,omitempty"`
}

// Wait blocks until something has come, or the caller's inbox needs attention.
// The caller shows as waiting until it comes, between calls too.
func (s *Session) Wait(ctx context.Context, gate Gate, most time.Duration) (*Awaited, error) {
	asked := state.Wait{Title: gate.Title, Section: gate.Section, ID: gate.ID, Member: gate.Member, From: gate.From, After: gate.After}
	wait, waitErr := presence.CheckWait(s.limits, s.caller, asked)
	if err := cmp.Or(waitErr, s.check(access.Listen, access.Target{})); err != nil {
		return nil, err
	}
	if wait.After != "" && !s.loaded.has(wait.After) && s.boards().targetOf(wait.After).Archive == "" {
		return nil, reason.NoPost.Refuse(reason.Facts{ID: wait.After})
	}
	hasNews := inbox.HasUnshown
	if gate.SkipsSent {
		hasNews = inbox.HasUnsent
	}
	var archived []PostView
	if wait.Title != "" && wait.After == "" && !s.loaded.isOver(&wait) {
		archived = s.boards().nearestInArchive(sections.Filter{Title: wait.Title, Section: wait.Section})
	}
	alias, result := s.caller.Alias, &Awaited{}
	err := s.await(ctx, waiting{
		most:    most,
		prepare: s.loaded.newsPreparer(s.caller.Alias, Since{}),
		begin: func(room *state.Room, now time.Time) (bool, error) {
			return true, result.begin(room, alias, &wait, archived, now)
		},
		ready: func(room *state.Room, now time.Time) bool {
			return presence.IsOver(room, &wait, now) || hasNews(room, alias)
		},
		finish: func(room *state.Room, now time.Time, end WaitEnd) {
			const forWords = 1500
			reader := s.reader(room, now)
			reader.SkipsSent = gate.SkipsSent
			result.Waited = end
			result.Member = presence.AddresseeOf(room, presence.Blocker(room, &wait), now)
			result.Found = presence.IsOver(room, &wait, now)
			if result.Found {
				result.show(reader, &wait)
			} else if end != WaitReplaced && hasNews(room, alias) {
				reader.Budget.Spend(forWords+view.DiffCost(result.InArchive), true)
				result.Inbox = reader.Open(nil)
			}
		},
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

// show fills in what a wait was for.
func (a *Awaited) show(reader inbox.Reader, wait *state.Wait) {
	if wait.After != "" {
		differ := reader
		differ.Budget = reader.Budget.Share(reader.Budget.Left) // a text gives a post or its diff, not both
		a.Revisions = differ.ShowRevisions(presence.AwaitedEntries(reader.Room, wait))
	}
	if wait.Member != "" && reader.SkipsSent {
		reader.MarkCheckInShown(wait.Member)
	}
	a.Posts = presence.ShowAwaited(reader.Room, reader.Alias, wait, reader.Budget, reader.Now)
}

// isOver reports whether what a wait is for is there already.
func (l *loaded) isOver(wait *state.Wait) (over bool) {
	l.read(func(room *state.Room, now time.Time) { over = presence.IsOver(room, wait, now) })
	return over
}

// begin records a wait, and fills in what is known at its start. A wait for a reply becomes one for its entry.
func (a *Awaited) begin(room *state.Room, alias string, wait *state.Wait, archived []PostView, now time.Time) error {
	if wait.ID != "" {
		entry, err := presence.AwaitableEntry(room, wait.ID)
		if err != nil {
			return err
		}
		wait.ID = entry
	}
	if err := presence.CheckAwaited(room, wait); err != nil {
		return err
	}
	presence.BeginWait(room, alias, *wait, now)
	a.For = presence.Describe(room, wait).String()
	if wait.Member != "" {
		a.For = wait.Member + " to be done"
	}
	if len(archived) == 0 || presence.IsOver(room, wait, now) {
		return nil
	}
	if told := presence.TellOfArchived(room, alias, archived[0], now); told {
		a.InArchive = &archived[0]
	}
	return nil
}
