// Package rooms runs the life of rooms: it locks, orders, persists and wakes.
// The rules that it applies are in the packages under internal/.
//
// A Store owns a data folder. Every call enters a room with Store.Enter, does
// one thing through the Session, and leaves.
package rooms

import (
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/reason"
	"whiteboard/storage"
)

// Store is the rooms in one data folder. It is safe for concurrent use.
type Store struct {
	host        *host
	registry    *registry
	defaultLife time.Duration
	operatorKey access.Hash

	adding    sync.Mutex // held to add a room
	creations *rate.Limiter
	inUpkeep  atomic.Bool
	redactor  redactor

	notifier        atomic.Pointer[Notifier] // nil unless notifications are sent
	loadingToNotify atomic.Bool

	drain    sync.Once
	stop     sync.Once
	stopping chan struct{}
}

// Open takes over a data folder, and creates it if need be. Rooms are loaded on first use.
func Open(options Options) (*Store, error) {
	data, err := storage.Open(options.Path, options.WrapDisk)
	if err != nil {
		return nil, err
	}
	s := &Store{
		host: newHost(data, options), registry: newRegistry(options.Limits.CallsPerSecond), defaultLife: options.DefaultLife,
		creations: newLimiter(options.Limits.CallsPerSecond), stopping: make(chan struct{}),
	}
	if err := errors.Join(s.loadOperatorKey(), s.discover()); err != nil {
		return nil, errors.Join(err, data.Close())
	}
	if err := s.redactor.recover(s); err != nil {
		return nil, errors.Join(err, data.Close())
	}
	s.host.workers.Go(s.tickUntilClosed)
	return s, nil
}

// Drain answers every open wait, and makes later ones return at once.
func (s *Store) Drain() { s.drain.Do(func() { close(s.host.draining) }) }

// Close saves what lags behind and releases the folder. No call may be under way.
func (s *Store) Close() (err error) {
	s.Drain()
	if s.host.isInMemory() {
		return nil
	}
	s.stop.Do(func() {
		close(s.stopping)
		s.host.workers.Wait()
		for _, h := range s.registry.all() {
			h.restoreIfCleaned()
			if l := h.loadedOrNil(); l != nil && !h.isAway() {
				l.saveForGood()
			}
		}
		err = s.host.data.Close()
	})
	return err
}

// Stats are a Store's gauges and counters.
type Stats struct {
	Rooms, LoadedRooms       int
	OpenWaits, WriteFailures int64
}

// Stats returns the present figures.
func (s *Store) Stats() Stats {
	stats := Stats{OpenWaits: s.host.openWaits.Load(), WriteFailures: s.host.writeFailures.Load()}
	for _, h := range s.registry.all() {
		stats.Rooms++
		if h.loadedOrNil() != nil {
			stats.LoadedRooms++
		}
	}
	return stats
}

func (s *Store) checkRate(limiter *rate.Limiter) error {
	if !limiter.Allow() {
		return reason.TooManyCalls.Refuse(reason.Facts{Amount: s.host.server.Limits.CallsPerSecond})
	}
	return nil
}
