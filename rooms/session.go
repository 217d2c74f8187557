package rooms

import (
	"cmp"
	"context"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/limits"
	"whiteboard/rooms/internal/posting"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// Session is one call's stay in a room. It must end with Leave, and is not for concurrent use.
type Session struct {
	store  *Store
	handle *handle
	loaded *loaded
	caller access.Caller
	limits limits.Checker

	voice     reason.Voice
	pageBytes int
	// carried is the caller's worktree, if its report came with this call.
	carried *tasks.Sighting
}

// Leave ends the call. resultBytes is what the call cost its member to read.
func (s *Session) Leave(resultBytes int) {
	defer s.handle.release()
	if s.caller.Passive {
		return
	}
	s.loaded.update(func(room *state.Room, _ time.Time) {
		if member := room.ChangeMember(s.caller.Alias); member != nil {
			member.Calls++
			member.Bytes += int64(resultBytes)
		}
	})
}

// Room describes the session's room.
func (s *Session) Room() RoomView { return s.store.describe(s.handle, s.voice) }

// Alias returns the caller's alias, which is Anonymous if it gave none.
func (s *Session) Alias() string { return s.caller.Name() }

// Moderates reports whether the caller has the moderator's powers.
func (s *Session) Moderates() bool { return s.caller.Moderator }

func (s *Session) newBudget() *view.Budget { return view.NewBudget(s.pageBytes) }

// check asks the policy, outside the room's lock.
func (s *Session) check(action access.Action, target access.Target) error {
	return access.Check(s.handle.access(), s.caller, action, target)
}

// checkStillIn returns why a caller that is already inside may not go on, or nil.
func (s *Session) checkStillIn() error {
	if now := s.handle.folder.phase(); now.isOver() {
		return now.cause
	}
	return s.check(access.Read, access.Target{})
}

// await waits under the caller's alias.
func (s *Session) await(ctx context.Context, wait waiting) error {
	wait.alias = s.Alias()
	wait.own = s.caller.Alias != "" && !s.caller.Passive
	if wait.own && wait.most > 0 {
		wait = doubtingIfAbandoned(wait)
	}
	return s.loaded.await(ctx, wait, s.checkStillIn)
}

// write commits what decide returns. A post that is on the board already is reported as unchanged.
func (s *Session) write(decide decision) (*Written, error) {
	var written *Written
	decideAndCheck := func(room *state.Room, now time.Time) (*sections.Post, error) {
		if err := cmp.Or(s.checkStillIn(), s.check(access.Post, access.Target{})); err != nil {
			return nil, err
		}
		post, err := decide(room, now)
		if err != nil {
			return nil, err
		}
		if post.ID != "" {
			written = posting.Unchanged(room, s.caller.Alias, post)
			return nil, nil
		}
		return post, cmp.Or(posting.CheckAddressee(room, post), posting.CheckSources(room, post))
	}
	err := s.loaded.commit(decideAndCheck, func(room *state.Room, now time.Time, post *sections.Post, woken []string) {
		written = posting.Stored(room, post, woken)
		if member := room.ChangeMember(s.caller.Alias); member != nil {
			member.Progress = now
		}
	})
	return written, err
}
