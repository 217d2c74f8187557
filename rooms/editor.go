package rooms

import (
	"time"

	"whiteboard/rooms/internal/inbox"
	"whiteboard/rooms/internal/posting"
	"whiteboard/rooms/internal/state"
	"whiteboard/sections"
)

// editor stores the entries that a session's caller gives as one replacement.
type editor struct{ session *Session }

// write makes the replacement under the room's lock, so that it applies to the text that stands when it is stored.
func (e editor) write(entry Entry) (*Written, error) {
	s := e.session
	edit, err := posting.DraftEdit(s.limits, s.caller, entry)
	if err != nil {
		return nil, err
	}
	s.boards().inArchive(func(archive *loaded) {
		archive.read(func(room *state.Room, _ time.Time) { edit.ConsultArchive(room) })
	})
	var behind []sections.ID
	written, err := s.write(func(room *state.Room, now time.Time) (*sections.Post, error) {
		base, err := edit.Base(room)
		if err != nil {
			return nil, err
		}
		behind = inbox.BehindOn(room, s.caller.Alias, base)
		if len(behind) > 0 && room.Member(s.caller.Alias).WasSent(base) {
			behind = nil
		}
		return edit.Decide(room, base, now)
	})
	if err == nil && len(behind) > 0 { // changing a part shows its author nothing of what others have changed
		s.loaded.update(func(room *state.Room, now time.Time) {
			for _, read := range behind {
				inbox.TellOfRevision(room, s.caller.Alias, read, now)
			}
		})
	}
	return written, err
}
