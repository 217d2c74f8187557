package rooms

import (
	"context"
	"time"

	"whiteboard/sections"
)

const maxEvents = 300

// Event is one line of a room's activity.
type Event struct {
	// Seq counts a room's events from 1.
	Seq    int64     `json:"seq"`
	At     time.Time `json:"at"`
	Member string    `json:"member,omitempty"`
	// Kind is joined, rejoined, expected, posted, edited, removed, claimed,
	// released, touched, extended, revoked, or a member's new state.
	Kind string      `json:"kind"`
	Post sections.ID `json:"id,omitempty"`
	Text string      `json:"text,omitempty"`
}

// EventView is an event with its post, if that is still there.
type EventView struct {
	Event
	Heading *PostView `json:"post,omitempty"`
}

// Activity is a stretch of a room's events, oldest first.
type Activity struct {
	Events []EventView `json:"events"`
	// Last is the number of the room's newest event.
	Last int64 `json:"last"`
	// Missed counts the events asked for that are no longer kept.
	Missed int64   `json:"missed,omitempty"`
	Waited WaitEnd `json:"waited,omitempty"`
}

func (l *live) lastEvent() int64 {
	if len(l.Activity) == 0 {
		return 0
	}
	return l.Activity[len(l.Activity)-1].Seq
}

func (l *live) happen(event Event) {
	event.Seq, event.At, event.Text = l.lastEvent()+1, time.Now().UTC(), clip(event.Text, 200)
	l.Activity = append(l.Activity[max(0, len(l.Activity)+1-maxEvents):], event)
	l.stale.state = true
	l.wake(watchers)
}

// Recent returns the newest events.
func (s *Session) Recent(most int) *Activity {
	defer s.live.lock()()
	return s.live.eventsAfter(max(0, s.live.lastEvent()-int64(most)))
}

// Follow returns the events after a number, and first waits for at most wait until there are some.
func (s *Session) Follow(ctx context.Context, after int64, wait time.Duration) (*Activity, error) {
	l := s.live
	defer l.lock()()
	end, err := s.awaitAs(ctx, watchers, wait, func() bool { return l.lastEvent() != after })
	if err != nil {
		return nil, err
	}
	activity := l.eventsAfter(after)
	activity.Waited = end
	return activity, nil
}

func (l *live) eventsAfter(after int64) *Activity {
	activity := &Activity{Events: []EventView{}, Last: l.lastEvent()}
	for _, event := range l.Activity {
		if event.Seq <= after {
			continue
		}
		view := EventView{Event: event}
		if post := l.board.Post(event.Post); post != nil {
			heading := l.heading(post)
			view.Heading = &heading
		}
		activity.Events = append(activity.Events, view)
	}
	activity.Missed = max(0, activity.Last-after-int64(len(activity.Events)))
	return activity
}
