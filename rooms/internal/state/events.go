package state

import (
	"time"

	"whiteboard/rooms/internal/words"
	"whiteboard/sections"
)

// maxEvents is how many events a room keeps.
const maxEvents = 300

// Event is one line of a room's activity.
type Event struct {
	// Seq counts a room's events from 1.
	Seq    int64     `json:"seq"`
	At     time.Time `json:"at"`
	Member string    `json:"member,omitempty"`
	// Kind is joined, rejoined, expected, invited, posted, edited, removed, claimed,
	// released, touched, extended, redacted, revoked, or a member's new state.
	Kind string      `json:"kind"`
	Post sections.ID `json:"id,omitempty"`
	Text string      `json:"text,omitempty"`
}

// EventTextChars is how much of an event's text is kept.
const EventTextChars = 200

// Events returns the events that are kept, oldest first.
func (r *Room) Events() []Event { return r.saved.Events }

// LastEvent returns the newest event, which is empty if there is none.
func (r *Room) LastEvent() Event {
	if len(r.saved.Events) == 0 {
		return Event{}
	}
	return r.saved.Events[len(r.saved.Events)-1]
}

// RecordEvent numbers and dates an event, and wakes the watchers.
func (r *Room) RecordEvent(event Event, now time.Time) {
	event.Seq = r.LastEvent().Seq + 1
	event.At = now.UTC()
	event.Text = words.Clip(event.Text, EventTextChars)
	r.saved.Events = append(words.Last(r.saved.Events, maxEvents-1), event)
	r.MarkUnsaved(Members)
	r.Wake(Watchers)
}
