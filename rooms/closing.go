package rooms

import (
	"cmp"
	"slices"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/life"
	"whiteboard/rooms/internal/limits"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// ThreadFate is a thread, and what a close does with it.
type ThreadFate = life.ThreadFate

// Fate is what a close does with a thread.
type Fate = life.Fate

// The fates.
const (
	FateSaved     = life.Saved
	FateInOutcome = life.InOutcome
	FateOmitted   = life.Omitted
	FateLost      = life.Lost
)

// Closing says how to close a room.
type Closing struct {
	Why     string
	Archive ArchiveLink
	// Omit names threads that stay out of the archive, with all their revisions.
	Omit []sections.ID
	// Preview changes nothing. It returns what the close would, with the fate of each thread.
	Preview bool
}

// CloseRoom is Session.Close with every choice.
func CloseRoom(s *Session, closing Closing) (*Closed, error) {
	if err := cmp.Or(s.check(access.Close, access.Target{}), limits.Length("reason", closing.Why, limits.NoteChars)); err != nil {
		return nil, err
	}
	s.handle.folder.life.Lock()
	defer s.handle.folder.life.Unlock()
	if err := s.checkStillIn(); err != nil {
		return nil, err
	}
	link, err := s.archiveForClose(closing.Archive)
	if err != nil {
		return nil, err
	}
	s.loaded.read(func(room *state.Room, _ time.Time) { err = life.CheckOmit(room, closing.Omit) })
	if err != nil {
		return nil, err
	}
	roster := s.handle.roster.Load().Clone()
	roster.Archive = link
	roster.Ending = &access.Ending{By: s.Alias(), Note: closing.Why, Omit: slices.Compact(slices.Sorted(slices.Values(closing.Omit)))}
	if s.caller.Operator {
		roster.Ending.By = s.caller.Alias
	}
	if closing.Preview {
		return s.store.preview(s.handle, roster)
	}
	return s.store.finish(s.handle, roster)
}

// preview returns what finish would, and is refused where that would be. It needs the life lock exclusively.
func (s *Store) preview(h *handle, roster *access.Roster) (*Closed, error) {
	if err := h.checkDeletable(); err != nil {
		return nil, err
	}
	closed := &Closed{Room: h.folder.name, Preview: true}
	plan, err := h.planClose(roster)
	if err == nil && roster.Archive != nil {
		err = s.withIntake(roster.Archive, plan, closed, func(*loaded, []*sections.Post) error { return nil })
	}
	if err != nil && roster.Archive != nil {
		return nil, reason.CloseWouldFail.Refuse(reason.Facts{OtherRoom: roster.Archive.Name, Because: reason.StatementOf(err)})
	}
	if err != nil {
		return nil, err
	}
	closed.Dropped = plan.Dropped
	closed.Lost = plan.Lost
	closed.Threads = plan.Threads
	return closed, nil
}

// withIntake checks that an archive can take what a plan saves, and says in closed what that is. It then calls commit.
func (s *Store) withIntake(link *access.Link, plan *life.Plan, closed *Closed, commit func(archive *loaded, posts []*sections.Post) error) error {
	target, err := s.followLink(link)
	if err != nil {
		return err
	}
	archive, err := target.use()
	if err != nil {
		return err
	}
	defer target.release()
	var posts []*sections.Post
	archive.read(func(room *state.Room, _ time.Time) { posts, closed.Outcome, err = plan.Intake(room) })
	if err != nil {
		return err
	}
	closed.Archive = link.Name
	closed.Saved = len(plan.Record)
	closed.Dropped = plan.Dropped
	closed.Lost = plan.Lost
	return commit(archive, posts)
}

// linkByName returns a link to an archive by its present room token, for the operator, who needs none.
func (s *Store) linkByName(name string) (*access.Link, error) {
	link := &access.Link{Name: sections.Slug(name)}
	if archive := s.registry.named(link.Name); archive != nil {
		link.Token = archive.roster.Load().RoomToken
		if link.Token == "" {
			return nil, reason.ArchiveHasNoToken.Refuse(reason.Facts{OtherRoom: link.Name})
		}
	}
	if _, err := s.followLink(link); err != nil {
		return nil, err
	}
	return link, nil
}
