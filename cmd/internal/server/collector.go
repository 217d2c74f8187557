package server

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// TuneCollector lets a small heap grow further between collections while the process
// is busy, until ctx ends. The SDK allocates some 40 KiB a call, so at Go's default a
// quarter of a busy server's time would go to collecting. An idle one stays small.
func TuneCollector(ctx context.Context) {
	const usual, roomy, smallHeap, busyBytes = 100, 400, 16 << 20, 8 << 20
	if os.Getenv("GOGC") != "" {
		return
	}
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/allocs:bytes"}}
	ticker := time.NewTicker(time.Second / 2)
	defer ticker.Stop()
	for percent, allocated := usual, uint64(0); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		metrics.Read(samples)
		wanted, live, total := usual, samples[0].Value.Uint64(), samples[1].Value.Uint64()
		if live < smallHeap && total-allocated > busyBytes {
			wanted = roomy
		}
		if allocated = total; wanted != percent {
			percent = wanted
			debug.SetGCPercent(percent)
		}
	}
}
