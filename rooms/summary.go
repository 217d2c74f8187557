package rooms

import (
	"context"
	"time"

	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/summary"
	"whiteboard/rooms/internal/view"
)

// Brief derives the caller's brief from the board. It marks nothing as read.
func (s *Session) Brief() (brief *Brief) {
	s.loaded.read(func(room *state.Room, now time.Time) { brief = summary.BriefFor(room, s.caller, now) })
	brief.Room = s.Room()
	brief.Lessons = s.boards().find(view.Lessons(summary.WorkOf(brief))).Hits
	return brief
}

// BriefWithTexts is Brief with the short decisions and contracts that the caller's work names. It becomes their reader.
func (s *Session) BriefWithTexts() *Brief {
	brief := s.Brief()
	s.loaded.update(func(room *state.Room, _ time.Time) { summary.ShowNamed(room, brief, s.newBudget()) })
	return brief
}

// Info returns how the room stands.
func (s *Session) Info() (info *Info) {
	s.loaded.update(func(room *state.Room, now time.Time) {
		catchUpWithTime(room, now)
		info = summary.InfoFor(room, s.caller, now)
	})
	info.Room = s.Room()
	return info
}

// Audit looks the room over.
func (s *Session) Audit() (audit *Audit) {
	s.loaded.read(func(room *state.Room, now time.Time) { audit = summary.AuditOf(room, s.voice, now) })
	return audit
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

func activityAfter(room *state.Room, after int64) *Activity {
	events, last := view.Of(room).EventsAfter(after), room.LastEvent().Seq
	return &Activity{Events: events, Last: last, Missed: max(0, last-after-int64(len(events)))}
}

// Recent returns the newest events.
func (s *Session) Recent(most int) (activity *Activity) {
	s.loaded.read(func(room *state.Room, _ time.Time) {
		activity = activityAfter(room, max(0, room.LastEvent().Seq-int64(most)))
	})
	return activity
}

// Follow returns the events after a number, and first waits for at most wait until there are some.
func (s *Session) Follow(ctx context.Context, after int64, wait time.Duration) (activity *Activity, err error) {
	err = s.loaded.await(ctx, waiting{
		alias: state.Watchers, most: wait,
		ready: func(room *state.Room, _ time.Time) bool { return room.LastEvent().Seq != after },
		finish: func(room *state.Room, _ time.Time, end WaitEnd) {
			activity = activityAfter(room, after)
			activity.Waited = end
		},
	}, s.checkStillIn)
	return activity, err
}
