package rooms

import (
	"time"

	"whiteboard/rooms/internal/inbox"
	"whiteboard/rooms/internal/state"
)

// Agenda is what awaits a person in one room.
type Agenda = inbox.Agenda

// Agenda returns what awaits the caller and any person, and the events since a time unless that is zero.
// A person who is borrowing an agent's token is not shown that agent's duties. It marks nothing as shown.
func (s *Session) Agenda(since time.Time, borrowed bool) (agenda *Agenda) {
	s.loaded.read(func(room *state.Room, _ time.Time) {
		alias := s.caller.Alias
		if listed := room.Roster.Member(alias); borrowed && (listed == nil || !listed.Person) {
			alias = ""
		}
		agenda = inbox.AgendaFor(room, alias, since)
	})
	return agenda
}
