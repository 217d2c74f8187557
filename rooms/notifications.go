package rooms

import (
	"encoding/json"
	"errors"
	"io/fs"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/notify"
	"whiteboard/rooms/internal/state"
)

const (
	// notifiedFile holds a room's notify.Sent, in its .state folder.
	notifiedFile = "notified.json"
	// retryLoadAfter is how long a room that could not be loaded for its notifications is left alone.
	retryLoadAfter = time.Minute
)

// Notification is one message to a person who is away from the screen.
type Notification = notify.Notification

// Notifier says when and how a Store sends notifications.
type Notifier struct {
	// Delay is how long a cause must last before it is reported.
	Delay time.Duration
	// Deliver sends one, and may take long: no call waits for it. It reports whether it has finished,
	// by delivering it or by giving up. Once stopping is closed, it must return soon.
	Deliver func(current CurrentNotification, stopping <-chan struct{}) (finished bool)
}

// CurrentNotification returns a notification as it is now, or nil if it is no longer due.
// It is asked before each attempt, since a question may have been answered or redacted meanwhile.
type CurrentNotification func() *Notification

// StartNotifying makes the store send the notifications of all its rooms, until it is closed.
func (s *Store) StartNotifying(notifier Notifier) { s.notifier.Store(&notifier) }

// outbox is what is always in memory of a room's notifications.
type outbox struct {
	// delivering is set while one is on its way. A room sends one at a time.
	delivering atomic.Bool
	// idleUntil is the Unix time before which nothing can fall due unless the room is used.
	// It starts at zero, so each room is looked at once after a start.
	idleUntil atomic.Int64

	mu      sync.Mutex  // guards the rest
	sent    notify.Sent // nil until its file has been read
	unsaved bool
}

// notify starts to deliver a loaded room's oldest notification that is due. It reports whether the room has any left to send or to record.
func (s *Store) notify(h *handle, l *loaded) (busy bool) {
	notifier, box := s.notifier.Load(), &h.outbox
	if notifier == nil {
		return false
	}
	if box.delivering.Load() {
		return true
	}
	box.mu.Lock()
	defer box.mu.Unlock()
	if err := box.restore(h.folder); err != nil {
		return true // without the record, one might be sent twice
	}
	box.save(h.folder)
	var schedule notify.Schedule
	l.read(func(room *state.Room, now time.Time) {
		schedule = notify.ScheduleFor(room, box.sent, notifier.Delay, now)
	})
	box.idleUntil.Store(unixOrNever(schedule.Next))
	if len(schedule.Due) == 0 {
		return box.unsaved
	}
	id := schedule.Due[0].ID
	current := func() *Notification { return s.findDue(l, id, notifier.Delay) }
	s.host.inBackground(h.folder.name, &box.delivering, func() {
		if notifier.Deliver(current, s.stopping) {
			box.record(h.folder, id)
		}
	})
	return true
}

// findDue returns a room's notification by its id, or nil. None is due while a redaction there is unfinished.
func (s *Store) findDue(l *loaded, id string, delay time.Duration) (found *Notification) {
	if l.folder.phase().isOver() || s.redactor.isUnfinishedIn(l.folder.name) {
		return nil
	}
	l.read(func(room *state.Room, now time.Time) {
		for _, due := range notify.ScheduleFor(room, nil, delay, now).Due {
			if due.ID == id {
				found = &due
			}
		}
	})
	return found
}

func unixOrNever(moment time.Time) int64 {
	if moment.IsZero() {
		return math.MaxInt64
	}
	return moment.Unix()
}

// loadForNotifications loads, one at a time, the rooms in which a notification may have fallen due.
// The next upkeep sends it, and then lets the room go again.
func (s *Store) loadForNotifications() {
	for _, h := range s.registry.all() {
		select {
		case <-s.stopping:
			return
		default:
		}
		now := time.Now()
		if now.Unix() < h.outbox.idleUntil.Load() || h.loadedOrNil() != nil || h.folder.phase().refusal() != nil {
			continue
		}
		h.outbox.idleUntil.Store(now.Add(retryLoadAfter).Unix())
		_ = h.folder.unlessOver(func() error { // a failure is logged
			_, err := h.loadBriefly()
			return err
		})
	}
}

// restore reads the record, once. One that is damaged starts afresh. It needs the lock.
func (o *outbox) restore(folder *roomFolder) error {
	if o.sent != nil {
		return nil
	}
	content, err := folder.host.data.Read(folder.path(format.StateDir, notifiedFile))
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case json.Unmarshal(content, &o.sent) != nil:
		folder.host.log.Warn("state file is damaged and starts afresh", "room", folder.name, "file", notifiedFile)
	}
	if o.sent == nil {
		o.sent = notify.Sent{}
	}
	return nil
}

// record notes that a notification must not be sent again.
func (o *outbox) record(folder *roomFolder, id string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.sent.Add(id, time.Now())
	o.unsaved = true
	o.save(folder)
}

// save writes the record if it lags behind. What fails is tried again at the next upkeep. It needs the lock.
func (o *outbox) save(folder *roomFolder) {
	if !o.unsaved {
		return
	}
	content, _ := json.Marshal(o.sent) // present times cannot fail
	err := folder.unlessOver(func() error { return folder.writeState(notifiedFile, content) })
	o.unsaved = err != nil
}
