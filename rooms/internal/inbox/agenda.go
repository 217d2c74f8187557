package inbox

import (
	"slices"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/sections"
)

// Agenda is what awaits a person in one room. Its posts come without their bodies.
type Agenda struct {
	Room string `json:"room"`
	// Alias is empty if only what awaits any person is listed.
	Alias string `json:"alias,omitempty"`
	// Duties are oldest first.
	Duties []view.PostView `json:"duties"`
	// News counts what board_pending would show besides.
	News int `json:"news,omitempty"`
	// Events are what has happened since the time asked for, oldest first.
	Events []view.EventView `json:"events,omitempty"`
	// EventsLost is set if the events that the room keeps do not reach back to that time.
	EventsLost bool `json:"events_lost,omitempty"`
}

// AgendaFor returns an alias's duties and all that is addressed to any person. The alias
// may be empty, or no member's. With a time, it adds the events since. It marks nothing as shown.
func AgendaFor(room *state.Room, alias string, since time.Time) *Agenda {
	agenda := &Agenda{Room: room.Name(), Duties: []view.PostView{}}
	var entries []*sections.Post
	if !room.Roster.IsGuest(alias) { // a guest cannot answer
		entries = addressedToAnyPerson(room)
	}
	if member := room.Member(alias); member != nil {
		agenda.Alias = alias
		agenda.News = len(currentNews(room, member))
		entries = append(entries, Duties(room, alias)...)
	}
	slices.SortFunc(entries, sections.Compare)
	viewer := view.Of(room)
	for _, entry := range slices.Compact(entries) {
		agenda.Duties = append(agenda.Duties, viewer.Heading(entry))
	}
	if since.IsZero() {
		return agenda
	}
	events := viewer.EventsAfter(0)
	agenda.EventsLost = len(events) > 0 && events[0].Seq > 1 && events[0].At.After(since)
	agenda.Events = slices.DeleteFunc(events, func(event view.EventView) bool {
		return event.At.Before(since) || slices.Contains(fileEvents, event.Kind)
	})
	return agenda
}

// fileEvents are the kinds of event that only say who works on which file.
var fileEvents = []string{"claimed", "released", "touched"}

func addressedToAnyPerson(room *state.Room) []*sections.Post {
	entries := slices.Clone(room.Board.PendingFor(access.Human))
	for _, offer := range room.Offers {
		if offer.To == access.Human {
			entries = append(entries, offer)
		}
	}
	return entries
}
