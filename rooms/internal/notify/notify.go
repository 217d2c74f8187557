// Package notify decides when a person who is away from the screen is sent a notification.
package notify

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"time"

	"whiteboard/rooms/internal/state"
	"whiteboard/sections"
)

// staleAfter is how long a notification stays due. It bounds what is sent for a
// room that has just been cloned, and how long a sent one must be remembered.
const staleAfter = 7 * 24 * time.Hour

// Kind says what a notification is about.
type Kind string

// The kinds.
const (
	Question     Kind = "question"
	Deadlock     Kind = "deadlock"
	NeverStarted Kind = "never_started"
	Expiry       Kind = "expiry"
)

// Notification is one message to the address that the operator has set.
type Notification struct {
	// ID is the same whenever the same cause is found. It reveals nothing of the room.
	ID   string
	Kind Kind
	Room string
	// Summary is the server's own sentence. It may hold aliases.
	Summary string
	// Post and Title are those of a question. The title is whole, and may hold a key or a token.
	Post  sections.ID
	Title string
	Due   time.Time
}

// Sent holds when each notification was delivered or given up, by its ID.
type Sent map[string]time.Time

// Add notes a notification, and forgets those that can no longer be due.
func (s Sent) Add(id string, now time.Time) {
	maps.DeleteFunc(s, func(_ string, at time.Time) bool { return now.Sub(at) > staleAfter })
	s[id] = now
}

// Schedule is what a room has to send.
type Schedule struct {
	// Due is to be sent now, oldest first.
	Due []Notification
	// Next is when time alone may make another one due. It is zero if it cannot.
	Next time.Time
}

// ScheduleFor returns what a room has to send. A cause must have lasted for delay, so
// that whoever is at the screen can deal with it first. The room's alarms must have been raised.
func ScheduleFor(room *state.Room, sent Sent, delay time.Duration, now time.Time) Schedule {
	var schedule Schedule
	moments := startDeadlines(room, now)
	all := slices.Concat(questions(room, delay), deadlocks(room, delay), neverStarted(room, delay, now), expiry(room, delay, now))
	for _, notification := range all {
		_, wasSent := sent[notification.ID]
		switch {
		case wasSent || now.Sub(notification.Due) > staleAfter:
		case now.Before(notification.Due):
			moments = append(moments, notification.Due)
		default:
			schedule.Due = append(schedule.Due, notification)
		}
	}
	slices.SortFunc(schedule.Due, func(a, b Notification) int { return cmp.Or(a.Due.Compare(b.Due), cmp.Compare(a.ID, b.ID)) })
	if len(moments) > 0 {
		schedule.Next = slices.MinFunc(moments, time.Time.Compare)
	}
	return schedule
}

// about starts the notification of a cause, which is known by its subject and by when it began.
func about(room *state.Room, kind Kind, subject string, began time.Time) Notification {
	digest := sha256.Sum256(fmt.Appendln(nil, room.Name(), kind, subject, began.UnixMicro()))
	return Notification{ID: fmt.Sprintf("msg_%.12x", digest), Kind: kind, Room: room.Name()}
}
