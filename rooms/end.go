package rooms

import (
	"errors"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/life"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
	"whiteboard/storage"
)

// NoArchive is the archive's name that drops a room's link at its close.
const NoArchive = "none"

// retryEndAfter is how long a room that could not end is kept before the next try.
const retryEndAfter = time.Minute

// Closed is the result of a close.
type Closed struct {
	Room    string `json:"room"`
	Archive string `json:"archive,omitempty"`
	// Saved counts the posts that went to the archive as they were.
	Saved int `json:"saved"`
	// Outcome is the finding that holds the room's tasks and unfinished work, if it had any.
	Outcome sections.ID `json:"outcome,omitempty"`
	// Dropped counts, by section, the standing entries that did not go to the archive as they were.
	Dropped []Count `json:"dropped,omitempty"`
	// Lost counts those of them that the outcome does not hold either.
	Lost []Count `json:"lost,omitempty"`
	// Preview is set if nothing was done. Only then are Threads listed.
	Preview bool         `json:"preview,omitempty"`
	Threads []ThreadFate `json:"threads,omitempty"`
}

// Extend adds to the time that the room has left.
func (s *Session) Extend(more time.Duration) (RoomView, error) {
	err := s.check(access.Extend, access.Target{})
	if err == nil {
		err = s.handle.administer(func() error { return s.handle.extend(more) })
	}
	if err == nil {
		s.loaded.update(func(room *state.Room, now time.Time) {
			room.RecordEvent(Event{Member: s.Alias(), Kind: "extended", Text: "by " + Spell(more)}, now)
		})
	}
	return s.Room(), err
}

// extend needs the admin lock.
func (h *handle) extend(more time.Duration) error {
	if err := h.reread(); err != nil {
		return err
	}
	host := h.folder.host
	next, err := life.Extended(host.server.Limits, *h.settings.Load(), more, time.Now())
	if err != nil {
		return err
	}
	setExpiry := func(old []byte) ([]byte, error) { return format.SetExpiry(old, next.Expires.Time()) }
	if err := host.data.Rewrite(h.folder.path(format.RoomFile), setExpiry); err != nil {
		return h.folder.writeFailed(err)
	}
	h.setSettings(next)
	h.folder.setPhase(open, nil)
	return nil
}

// MayClose reports whether Close would be allowed.
func (s *Session) MayClose() bool { return s.check(access.Close, access.Target{}) == nil }

// Close saves the room's record to its archive, if it has one, and deletes the room.
func (s *Session) Close(why string, archive ArchiveLink) (*Closed, error) {
	return CloseRoom(s, Closing{Why: why, Archive: archive})
}

// archiveForClose returns where the record goes, which is nil for nowhere.
func (s *Session) archiveForClose(given ArchiveLink) (*access.Link, error) {
	linked := s.handle.roster.Load().Archive
	namesLinked := linked != nil && given.Token == "" && sections.Slug(given.Name) == linked.Name
	switch {
	case given.Name != "" && given.Name != NoArchive && given.Token == "" && s.caller.Operator:
		return s.store.linkByName(given.Name)
	case given == ArchiveLink{} || namesLinked:
		return linked, nil
	case given == ArchiveLink{Name: NoArchive}:
		return nil, s.check(access.Unlink, access.Target{})
	}
	link, err := s.store.checkLink(given)
	if err == nil && linked != nil && link.Name != linked.Name {
		err = s.check(access.Unlink, access.Target{})
	}
	return link, err
}

// mustEnd reports whether a room has expired, or a crash cut its close short.
func mustEnd(h *handle) bool {
	now := h.folder.phase()
	if now.refusal() != nil || (now.stage == kept && time.Since(now.since) < retryEndAfter) {
		return false
	}
	return life.HasExpired(h.settings.Load(), time.Now()) || (h.roster.Load().IsEnding() && !h.isArchive())
}

func (s *Store) endIfDue(h *handle) {
	if !mustEnd(h) || s.host.data.HasMoved() {
		return
	}
	h.folder.life.Lock()
	defer h.folder.life.Unlock()
	// Another call may have ended it meanwhile, or a person may have given it more time.
	if h.folder.phase().isOver() || h.reread() != nil || !mustEnd(h) {
		return
	}
	roster := h.roster.Load().Clone()
	if !roster.IsEnding() {
		roster.Ending = &access.Ending{Expired: h.settings.Load().Expires.Time()}
	}
	_, err := s.finish(h, roster)
	if refusal, ok := errors.AsType[*Error](err); ok && refusal.Reason == reason.RoomKept {
		h.keep(refusal)
	} else if err != nil && h.folder.phase().refusal() == nil { // a room that has just been shut ends once it opens again
		s.host.log.Warn("room ended but not deleted", "room", h.folder.name, "cause", err)
		h.end(ended, reason.RoomEnded.Refuse(life.HowItEnded(h.folder.name, roster)))
	}
}

// keep lets a room outlive its end, and tells the moderator why, once. It needs the life lock exclusively.
func (h *handle) keep(cause *Error) {
	before := h.folder.phase()
	h.folder.setPhase(kept, cause)
	if before.stage == kept && before.cause.Message == cause.Message {
		return
	}
	h.folder.host.log.Warn("room kept: its archive cannot take its record", "room", h.folder.name, "reason", reason.StatementOf(cause).Facts.Because.Reason)
	if l, err := h.load(); err == nil {
		l.update(func(room *state.Room, now time.Time) {
			room.Tell(room.Roster.Moderator, state.Item{Kind: state.Notice, Notice: reason.StatementOf(cause)}, now)
		})
	}
}

// finish ends a room as roster says. It needs the life lock exclusively.
func (s *Store) finish(h *handle, roster *access.Roster) (*Closed, error) {
	err := h.checkDeletable()
	if roster.Archive != nil && reason.Of(err) == reason.RoomUnreadable {
		return nil, h.keptBecause(roster.Archive, err)
	}
	if err != nil {
		return nil, err
	}
	closed := &Closed{Room: h.folder.name}
	if roster.Archive != nil {
		if err := s.saveRecord(h, roster, closed); err != nil {
			h.callOffEnding()
			return nil, h.keptBecause(roster.Archive, err)
		}
	}
	if err := s.host.data.DeleteDir(h.folder.dir); err != nil {
		h.callOffEnding()
		if errors.Is(err, storage.ErrNotUndone) { // the server took the folder away itself, so nobody will bring it back
			h.endAsRemoved()
		}
		return nil, h.folder.writeFailed(err)
	}
	facts := life.HowItEnded(closed.Room, roster)
	facts.OtherRoom = closed.Archive
	h.end(deleted, reason.RoomDeleted.Refuse(facts))
	s.host.log.Info("room deleted", "room", closed.Room, "saved", closed.Saved)
	return closed, nil
}

func (h *handle) keptBecause(archive *access.Link, cause error) error {
	return reason.RoomKept.Refuse(reason.Facts{Room: h.folder.name, OtherRoom: archive.Name, Because: reason.StatementOf(cause)})
}

// checkDeletable looks at the folder itself, since a person may have just changed it.
func (h *handle) checkDeletable() error {
	if err := h.reread(); err != nil {
		return err
	}
	facts := reason.Facts{Room: h.folder.name}
	if h.isArchive() {
		return reason.ArchiveNotClosed.Refuse(facts)
	}
	holdsGit, err := h.folder.host.data.Holds(h.folder.dir, ".git")
	if err != nil {
		return h.folder.unreadable(err)
	}
	if holdsGit {
		return reason.RoomHoldsGit.Refuse(facts)
	}
	return nil
}

// saveRecord copies a room's record into its archive. Its commit point is the
// roster's Ending, from which a restart takes the close up again.
func (s *Store) saveRecord(h *handle, roster *access.Roster, closed *Closed) error {
	if s.redactor.isUnfinishedIn(h.folder.name) {
		return reason.RedactionUnfinished.Refuse(reason.Facts{Cause: "the disk refused a write"})
	}
	plan, err := h.planClose(roster)
	if err != nil {
		return err
	}
	return s.withIntake(roster.Archive, plan, closed, func(archive *loaded, posts []*sections.Post) error {
		if err := h.saveRoster(roster); err != nil {
			return err
		}
		return archive.commitRecord(posts)
	})
}

// planClose looks at every file first, so that no outside edit is lost. It needs the life lock.
func (h *handle) planClose(roster *access.Roster) (plan *life.Plan, err error) {
	h.retain()
	defer h.release()
	l, err := h.load()
	if err != nil {
		return nil, err
	}
	l.files.Lock()
	defer l.files.Unlock()
	if err := l.scan(true); err != nil {
		return nil, h.folder.unreadable(err)
	}
	l.read(func(room *state.Room, _ time.Time) {
		if roster.Archive == nil {
			plan = life.PlanDeletion(room)
		} else {
			plan, err = life.PlanClose(room, roster.Omitted())
		}
	})
	return plan, err
}

// callOffEnding lets the room go on after a close that failed halfway.
func (h *handle) callOffEnding() {
	if !h.roster.Load().IsEnding() {
		return
	}
	roster := h.roster.Load().Clone()
	roster.Ending = nil
	roster.Closing = ""
	_ = h.saveRosterOrLater(roster) // it adds no member, so nothing else can refuse it
}
