package rooms

import (
	"cmp"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/limits"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/reason"
	"whiteboard/storage"
)

// host is what all the rooms of a Store share. It knows none of them.
type host struct {
	data   *storage.Folder
	log    *slog.Logger
	server state.Server
	uptime *uptime

	writes   pacer
	workers  sync.WaitGroup
	draining chan struct{}

	lastPost      atomic.Int64 // in microseconds
	openWaits     atomic.Int64
	writeFailures atomic.Int64
	dataMoved     atomic.Bool // as of the last look
}

func newHost(data *storage.Folder, options Options) *host {
	return &host{
		data: data, log: cmp.Or(options.Log, slog.New(slog.DiscardHandler)), writes: newPacer(), draining: make(chan struct{}),
		server: state.Server{Limits: limits.Checker(options.Limits), Started: time.Now(), SilentAfter: options.SilentAfter},
		uptime: newUptime(),
	}
}

// postTime returns the present, made to differ from that of every earlier post.
func (h *host) postTime() time.Time {
	for {
		last := h.lastPost.Load()
		next := max(time.Now().UnixMicro(), last+1)
		if h.lastPost.CompareAndSwap(last, next) {
			return time.UnixMicro(next).UTC()
		}
	}
}

// inBackground runs some work for a room, unless busy says that it is running already.
// A panic in it is logged, so that a fault in one room does not end every room.
func (h *host) inBackground(room string, busy *atomic.Bool, work func()) {
	if !busy.CompareAndSwap(false, true) {
		return
	}
	h.workers.Go(func() {
		defer busy.Store(false)
		defer func() {
			if cause := recover(); cause != nil {
				h.log.Error("background work panicked", "room", room, "cause", cause)
			}
		}()
		work()
	})
}

// writeFailed logs and counts a write that did not happen, and returns its refusal.
func (h *host) writeFailed(room string, err error) error {
	facts := reason.Facts{Cause: format.Cause(err)}
	h.writeFailures.Add(1)
	h.log.Error("write failed", "room", room, "cause", facts.Cause)
	switch {
	case errors.Is(err, storage.ErrNotUndone):
		return reason.WriteInDoubt.Refuse(facts)
	case errors.Is(err, storage.ErrMoved):
		return reason.DataFolderMoved.Err()
	case storage.IsFull(err):
		return reason.DiskFull.Err()
	}
	return reason.WriteFailed.Refuse(facts)
}
