package rooms

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/inbox"
	"whiteboard/sections"
)

// NoArchive is the archive's name that drops a room's link at its close.
const NoArchive = "none"

// retryEndAfter is how long a room that could not end is kept before the next try.
const retryEndAfter = time.Minute

// hold keeps a room open past its end, because its archive could not take its record.
type hold struct {
	cause string
	since time.Time
}

// Closed is the result of a close.
type Closed struct {
	Room    string `json:"room"`
	Archive string `json:"archive,omitempty"`
	// Saved counts the posts that went to the archive.
	Saved int `json:"saved"`
	// Dropped counts, by section, the standing entries that did not.
	Dropped []Count `json:"dropped,omitempty"`
}

// Extend adds to the time that the room has left.
func (s *Session) Extend(more time.Duration) (RoomView, error) {
	l := s.live
	if more <= 0 {
		return RoomView{}, Errorf(CodeInvalid, "hours must be more than 0. To end the room now, call room_close.")
	}
	err := l.administer(func() error {
		if l.readMeta() != nil {
			return l.fault()
		}
		meta := *l.meta.Load()
		if meta.Mode == Archive {
			return Errorf(CodeInvalid, "%s is an archive: it never expires, so there is nothing to extend.", l.name)
		}
		left := max(0, time.Until(meta.Expires.Time()))
		if err := cmp.Or(l.store.limits.life(more), l.store.limits.life(left+more)); err != nil {
			return err
		}
		if left == 0 {
			meta.Expires = format.Time(time.Now().UTC().Truncate(time.Microsecond))
		}
		expires := meta.Expires.Time().Add(more)
		err := l.store.folder.Rewrite(l.path(format.RoomFile), func(old []byte) ([]byte, error) { return format.SetExpiry(old, expires) })
		if err != nil {
			return l.store.failed(l.name, err)
		}
		meta.Expires = format.Time(expires)
		l.meta.Store(&meta)
		l.held.Store(nil)
		defer l.lock()()
		l.happen(Event{Member: s.Alias(), Kind: "extended", Text: "by " + Spell(more)})
		return nil
	})
	return l.view(), err
}

// Close saves the room's record to its archive, if it has one, and deletes the room.
func (s *Session) Close(reason string, archive ArchiveLink) (*Closed, error) {
	r := s.live.room
	if err := cmp.Or(s.mayClose(), checkLength("reason", reason, maxNoteChars)); err != nil {
		return nil, err
	}
	farewell := fmt.Sprintf("Room %s was closed by %s.", r.name, s.Alias())
	if s.token == "" && s.alias == "" {
		farewell = fmt.Sprintf("Room %s was closed by the operator.", r.name)
	}
	if reason != "" {
		farewell += fmt.Sprintf(" Reason: %q.", reason)
	}
	r.life.Lock()
	defer r.life.Unlock()
	if err := s.shutOut(); err != nil {
		return nil, err
	}
	roster := r.roster.Load().Clone()
	switch linked := roster.Archive; {
	case archive.Token == "" && linked != nil && sections.Slug(archive.Name) == linked.Name:
	case archive == ArchiveLink{Name: NoArchive}:
		if linked != nil && !s.moderator {
			return nil, Errorf(CodeForbidden, "Only the moderator, with its member token, closes a room without saving it to its archive.")
		}
		roster.Archive = nil
	case archive != ArchiveLink{}:
		var err error
		if roster.Archive, err = r.store.link(archive); err != nil {
			return nil, err
		}
	}
	roster.Closing = farewell
	return r.finish(roster)
}

func (s *Session) mayClose() error {
	r := s.live.room
	if r.isArchive() {
		return errArchiveStays(r.name)
	}
	if r.meta.Load().ModeratorOnlyClose && !s.moderator {
		return Errorf(CodeForbidden, "Only the moderator, %s, closes room %s, and that takes its member token (wbm_…) from room_create: "+
			"a typed author is not enough. If you are finished, call board_status(state=\"done\").", r.roster.Load().Moderator, r.name)
	}
	return nil
}

func errArchiveStays(name string) error {
	return Errorf(CodeForbidden, "%s is an archive: it is the lasting record, so no tool closes it. "+
		"To retire it, a person moves its folder out of the data folder.", name)
}

// finish ends the room as roster says. It needs the life lock exclusively.
func (r *room) finish(roster *access.Roster) (*Closed, error) {
	if err := r.checkDeletable(); err != nil {
		return nil, err
	}
	closed := &Closed{Room: r.name}
	farewell := roster.Closing
	if roster.Archive != nil {
		if err := r.saveRecord(roster, closed); err != nil {
			return nil, &keptError{&Error{Code: CodeOf(err), Message: fmt.Sprintf("Room %s is kept, because its record could not be saved to the archive %s. %s "+
				"Mend that and call room_close again, which saves no post twice, perhaps with another archive and archive_token; archive=%q closes without saving.",
				r.name, roster.Archive.Name, err, NoArchive)}}
		}
		closed.Archive = roster.Archive.Name
		farewell += fmt.Sprintf(" Its record is in the archive %s.", closed.Archive)
	}
	if err := r.store.folder.DeleteDir(r.dir); err != nil {
		r.callOffClose()
		return nil, r.store.failed(r.name, err)
	}
	r.end(&Error{Code: CodeGone, Message: farewell + " The room is deleted, so stop calling it."})
	r.store.bury(r)
	r.store.log.Info("room deleted", "room", r.name, "saved", closed.Saved)
	return closed, nil
}

// keptError is a close that the archive made fail.
type keptError struct{ refusal *Error }

func (e *keptError) Error() string { return e.refusal.Message }
func (e *keptError) Unwrap() error { return e.refusal }

func (r *room) checkDeletable() error {
	if r.readMeta() != nil {
		return r.fault()
	}
	if r.isArchive() {
		return errArchiveStays(r.name)
	}
	holdsGit, err := r.store.folder.Holds(r.dir, ".git")
	if err != nil {
		return r.store.failed(r.name, err)
	}
	if holdsGit {
		return Errorf(CodeConflict, "The folder of room %s holds .git, and the server never deletes a repository. "+
			"Move .git away, or set \"mode: archive\" in its room.yaml to keep it.", r.name)
	}
	return nil
}

// saveRecord copies the record. Its commit point is the roster's Closing, from
// which a restart takes the close up again.
func (r *room) saveRecord(roster *access.Roster, closed *Closed) (err error) {
	defer func() {
		if err != nil {
			r.callOffClose()
		}
	}()
	target, err := r.store.follow(roster.Archive)
	if err != nil {
		return err
	}
	archive, err := target.use()
	if err != nil {
		return err
	}
	defer target.release()
	r.retain()
	defer r.release()
	l, err := r.load()
	if err != nil {
		return err
	}
	l.files.Lock()
	err = l.scan(true)
	l.files.Unlock()
	if err != nil {
		return r.store.failed(r.name, err)
	}
	record, err := l.record()
	if err = cmp.Or(err, archive.checkIntake(record)); err != nil {
		return err
	}
	if err := r.saveRoster(roster); err != nil {
		return err
	}
	closed.Saved, closed.Dropped = len(record), l.leftOut(record)
	return archive.takeIn(record)
}

// callOffClose lets the room go on after a close that failed halfway.
func (r *room) callOffClose() {
	if roster := r.roster.Load().Clone(); roster.Closing != "" {
		roster.Closing = ""
		if r.saveRoster(roster) != nil {
			r.setRoster(roster)
			r.unsaved.Store(true)
		}
	}
}

// mustEnd reports whether the room has expired, or a crash cut its close short.
func (r *room) mustEnd() bool {
	if held := r.held.Load(); r.ended.Load() != nil || r.fault() != nil || (held != nil && time.Since(held.since) < retryEndAfter) {
		return false
	}
	return r.expired() || (r.roster.Load().Closing != "" && !r.isArchive())
}

// endInTime ends a room that must end.
func (r *room) endInTime() {
	r.life.Lock()
	defer r.life.Unlock()
	if r.ended.Load() != nil {
		return
	}
	_ = r.readMeta() // a person may have given it more time
	if !r.mustEnd() {
		return
	}
	roster := r.roster.Load().Clone()
	roster.Closing = cmp.Or(roster.Closing, fmt.Sprintf("Room %s expired at %s.", r.name, r.meta.Load().Expires.Time().Format("2006-01-02 15:04:05 UTC")))
	_, err := r.finish(roster)
	if _, kept := errors.AsType[*keptError](err); kept {
		r.keep(err.Error())
	} else if err != nil {
		r.store.log.Warn("room ended but not deleted", "room", r.name, "cause", err)
		r.end(&Error{Code: CodeGone, Message: roster.Closing + " Its folder is still on the server."})
	}
}

// keep tells the moderator, once, why the room has outlived its end.
func (r *room) keep(cause string) {
	if before := r.held.Swap(&hold{cause, time.Now()}); before != nil && before.cause == cause {
		return
	}
	r.store.log.Warn("room kept: its archive cannot take its record", "room", r.name)
	if l, err := r.load(); err == nil {
		defer l.lock()()
		l.tell(r.roster.Load().Moderator, inbox.Item{Kind: inbox.Notice, Text: cause})
	}
}

func (l *live) warnOfExpiry() {
	const notice = 15 * time.Minute
	meta := l.meta.Load()
	expires := meta.Expires.Time()
	left := time.Until(expires)
	if meta.Mode != Volatile || left <= 0 || l.WarnedOf.Equal(expires) || left > min(notice, expires.Sub(meta.Created.Time())/10) || left < time.Minute/2 {
		return
	}
	l.WarnedOf = expires
	text := fmt.Sprintf("The room expires at %s, and is then deleted. If work goes on, call room_extend(hours).", expires.Format("15:04 UTC"))
	for alias := range l.Members {
		l.tell(alias, inbox.Item{Kind: inbox.Notice, Text: text})
	}
}
