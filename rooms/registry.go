package rooms

import (
	"maps"
	"math"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/reason"
)

// rememberDeleted is how long callers are told why a room is gone.
const rememberDeleted = 24 * time.Hour

// registry finds rooms by their names and their tokens.
type registry struct {
	callsPerSecond float64

	mu      sync.RWMutex
	rooms   map[string]*handle
	tokens  map[access.Hash]*tokenEntry
	deleted []*handle // oldest first
}

type tokenEntry struct {
	room    *handle
	limiter *rate.Limiter
}

func newRegistry(callsPerSecond float64) *registry {
	return &registry{callsPerSecond: callsPerSecond, rooms: map[string]*handle{}, tokens: map[access.Hash]*tokenEntry{}}
}

func newLimiter(perSecond float64) *rate.Limiter {
	if perSecond == 0 {
		return rate.NewLimiter(rate.Inf, 0)
	}
	burst := int(math.Ceil(min(perSecond, math.MaxInt32)))
	return rate.NewLimiter(rate.Limit(perSecond), burst)
}

// all returns the rooms that are not deleted.
func (r *registry) all() []*handle {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return slices.DeleteFunc(slices.Collect(maps.Values(r.rooms)), (*handle).isDeleted)
}

// removed returns the rooms that ended because their folders went, and whose names are still free.
func (r *registry) removed() []*handle {
	r.mu.RLock()
	defer r.mu.RUnlock()
	var removed []*handle
	for _, h := range r.deleted {
		if h.folder.phase().cause.Reason == reason.RoomRemoved && r.rooms[h.folder.name] == h {
			removed = append(removed, h)
		}
	}
	return removed
}

// named returns nil for an unknown name. A deleted room is still known for a while.
func (r *registry) named(name string) *handle {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.rooms[name]
}

func (r *registry) inUse(name string) bool {
	known := r.named(name)
	return known != nil && !known.isDeleted()
}

func (r *registry) token(hash access.Hash) *tokenEntry {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.tokens[hash]
}

func (r *registry) add(h *handle) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.rooms[h.folder.name] = h
}

// replaceTokens makes a room's tokens findable, in place of those that it had.
// A token that another room has stays that room's.
func (r *registry) replaceTokens(h *handle, before, after []access.Hash) {
	r.mu.Lock()
	defer r.mu.Unlock()
	kept := map[access.Hash]bool{}
	for _, hash := range after {
		kept[hash] = true
		if entry := r.tokens[hash]; entry == nil || entry.room.isDeleted() {
			r.tokens[hash] = &tokenEntry{h, newLimiter(r.callsPerSecond)}
		}
	}
	for _, hash := range before {
		if entry := r.tokens[hash]; entry != nil && entry.room == h && !kept[hash] {
			delete(r.tokens, hash)
		}
	}
}

// noteDeleted queues a deleted room for forgetDeleted.
func (r *registry) noteDeleted(h *handle) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.deleted = append(r.deleted, h)
}

// forgetDeleted forgets the rooms that were deleted long ago, and any beyond the most that are remembered.
func (r *registry) forgetDeleted(most int) {
	for _, h := range r.takeOldestDeleted(most) {
		r.replaceTokens(h, h.roster.Load().Tokens(), nil)
	}
}

func (r *registry) takeOldestDeleted(most int) (taken []*handle) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i, h := range r.deleted {
		if len(r.deleted)-i <= most && time.Since(h.folder.phase().since) < rememberDeleted {
			break
		}
		taken = append(taken, h)
		if r.rooms[h.folder.name] == h {
			delete(r.rooms, h.folder.name)
		}
	}
	r.deleted = slices.Delete(r.deleted, 0, len(taken))
	return taken
}
