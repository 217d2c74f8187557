// Package rooms runs the life of rooms: it locks, orders, persists and wakes.
//
// A Store owns a data folder. Every call enters a room with Store.Enter, does
// one thing through the Session, and leaves.
package rooms

import (
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/format"
	"whiteboard/storage"
)

const (
	tickInterval = time.Second
	// rememberEnded is how long callers are told why a room is gone.
	rememberEnded = 24 * time.Hour
)

// Store is the rooms in one data folder. It is safe for concurrent use.
type Store struct {
	folder      *storage.Folder
	options     Options
	limits      Limits
	log         *slog.Logger
	started     time.Time
	operatorKey access.Hash

	mu     sync.RWMutex
	rooms  map[string]*room
	tokens map[access.Hash]*tokenEntry
	ended  []*room // oldest first

	arranging sync.Mutex // held to add a room
	creations *rate.Limiter
	writes    pacer

	drain    sync.Once
	draining chan struct{}
	stop     sync.Once
	stopping chan struct{}
	workers  sync.WaitGroup

	lastPost      atomic.Int64 // in microseconds
	openWaits     atomic.Int64
	writeFailures atomic.Int64
}

type tokenEntry struct {
	room    *room
	limiter *rate.Limiter
}

// Open takes over a data folder, and creates it if need be. Rooms are loaded on first use.
func Open(options Options) (*Store, error) {
	folder, err := storage.Open(options.Path, options.WrapDisk)
	if err != nil {
		return nil, err
	}
	s := &Store{
		folder: folder, options: options, limits: options.Limits, log: options.Log, started: time.Now(),
		rooms: map[string]*room{}, tokens: map[access.Hash]*tokenEntry{}, writes: newPacer(),
		draining: make(chan struct{}), stopping: make(chan struct{}),
	}
	if s.log == nil {
		s.log = slog.New(slog.DiscardHandler)
	}
	s.creations = s.newLimiter()
	if err := errors.Join(s.loadOperatorKey(), s.discover()); err != nil {
		return nil, errors.Join(err, folder.Close())
	}
	s.workers.Go(s.run)
	return s, nil
}

func (s *Store) newLimiter() *rate.Limiter {
	if s.limits.CallsPerSecond == 0 {
		return rate.NewLimiter(rate.Inf, 0)
	}
	return rate.NewLimiter(rate.Limit(s.limits.CallsPerSecond), burst(s.limits.CallsPerSecond))
}

func (s *Store) admit(limiter *rate.Limiter) error {
	if limiter.Allow() {
		return nil
	}
	return Errorf(CodeRateLimited, "Too many calls: the limit calls_per_second is %g. Call again in a second, "+
		"and use wait_seconds instead of polling.", s.limits.CallsPerSecond)
}

// Drain answers every open wait, and makes later ones return at once.
func (s *Store) Drain() { s.drain.Do(func() { close(s.draining) }) }

// Close saves what lags behind and releases the folder. No call may be under way.
func (s *Store) Close() (err error) {
	s.Drain()
	s.stop.Do(func() {
		close(s.stopping)
		s.workers.Wait()
		for _, r := range s.all() {
			if l := r.loaded(); l != nil {
				l.save()
			}
		}
		err = s.folder.Close()
	})
	return err
}

// run is the only timer: rooms have no goroutines of their own.
func (s *Store) run() {
	ticker := time.NewTicker(tickInterval)
	defer ticker.Stop()
	for {
		for _, r := range s.all() {
			if r.needsUpkeep() && r.inUpkeep.CompareAndSwap(false, true) {
				s.workers.Go(func() {
					defer r.inUpkeep.Store(false)
					defer s.survive(r)
					r.upkeep()
				})
			}
		}
		s.forgetEnded()
		select {
		case <-ticker.C:
		case <-s.stopping:
			return
		}
	}
}

// survive keeps a fault in one room's background work from ending every room.
func (s *Store) survive(r *room) {
	if cause := recover(); cause != nil {
		s.log.Error("background work panicked", "room", r.name, "cause", cause)
	}
}

// all returns the rooms that have not ended.
func (s *Store) all() []*room {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.DeleteFunc(slices.Collect(maps.Values(s.rooms)), func(r *room) bool { return r.deleted.Load() })
}

func (s *Store) named(name string) *room {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.rooms[name]
}

func (s *Store) token(hash access.Hash) *tokenEntry {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.tokens[hash]
}

func (s *Store) register(r *room) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rooms[r.name] = r
}

// index makes a room's tokens findable, in place of those that it had.
func (s *Store) index(r *room, before, after *access.Roster) {
	s.mu.Lock()
	defer s.mu.Unlock()
	kept := map[access.Hash]bool{}
	for _, hash := range after.Tokens() {
		kept[hash] = true
		if entry := s.tokens[hash]; entry == nil || entry.room.deleted.Load() {
			s.tokens[hash] = &tokenEntry{r, s.newLimiter()}
		}
	}
	for _, hash := range before.Tokens() {
		if entry := s.tokens[hash]; entry != nil && entry.room == r && !kept[hash] {
			delete(s.tokens, hash)
		}
	}
}

func (s *Store) bury(r *room) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r.deletedAt = time.Now()
	r.deleted.Store(true)
	s.ended = append(s.ended, r)
}

func (s *Store) forgetEnded() {
	for {
		s.mu.Lock()
		if len(s.ended) == 0 || (len(s.ended) <= s.limits.Rooms && time.Since(s.ended[0].deletedAt) < rememberEnded) {
			s.mu.Unlock()
			return
		}
		r := s.ended[0]
		s.ended = slices.Delete(s.ended, 0, 1)
		if s.rooms[r.name] == r {
			delete(s.rooms, r.name)
		}
		s.mu.Unlock()
		s.index(r, r.roster.Load(), &access.Roster{})
	}
}

// postTime returns the present, made to differ from that of every earlier post.
func (s *Store) postTime() time.Time {
	for {
		last := s.lastPost.Load()
		next := max(time.Now().UnixMicro(), last+1)
		if s.lastPost.CompareAndSwap(last, next) {
			return time.UnixMicro(next).UTC()
		}
	}
}

// Stats are a Store's gauges and counters.
type Stats struct {
	Rooms, LoadedRooms       int
	OpenWaits, WriteFailures int64
}

// Stats returns the present figures.
func (s *Store) Stats() Stats {
	stats := Stats{OpenWaits: s.openWaits.Load(), WriteFailures: s.writeFailures.Load()}
	for _, r := range s.all() {
		stats.Rooms++
		if r.loaded() != nil {
			stats.LoadedRooms++
		}
	}
	return stats
}

// Mask replaces every token in text, and reports whether there was one. A door
// applies it to all text that it passes on.
func Mask(text string) (string, bool) { return access.Mask(text) }

// The modes of a room.
const (
	Volatile = format.Volatile
	Archive  = format.Archive
)

// The aliases with a fixed meaning.
const (
	Anonymous        = access.Anonymous
	Human            = access.Human
	DefaultModerator = "context-oracle"
)
