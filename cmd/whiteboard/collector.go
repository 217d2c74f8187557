package main

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// How far the heap may grow between collections, in percent.
const (
	usualGrowth = 100
	// The SDK allocates some 40 KiB a call, so a busy server with a small heap would do little but collect.
	busyGrowth = 400
	// Thousands of open waits hold much and allocate little, so room for garbage is wasted on them.
	parkedGrowth = 20
)

// tuneCollector fits the garbage collector to what the server is doing, until ctx ends. GOGC overrides it.
func tuneCollector(ctx context.Context) {
	const smallHeap, manyStacks, muchAllocated = 16 << 20, 48 << 20, 8 << 20
	if os.Getenv("GOGC") != "" {
		return
	}
	growth, allocatedBefore := busyGrowth, uint64(0) // starting is busy
	debug.SetGCPercent(growth)
	ticker := time.NewTicker(time.Second / 2)
	defer ticker.Stop()
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}, {Name: "/gc/heap/allocs:bytes"}}
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		metrics.Read(samples)
		wanted, live, stacks, allocated := usualGrowth, samples[0].Value.Uint64(), samples[1].Value.Uint64(), samples[2].Value.Uint64()
		if stacks > manyStacks {
			wanted = parkedGrowth
		} else if live < smallHeap && allocated-allocatedBefore > muchAllocated {
			wanted = busyGrowth
		}
		if allocatedBefore = allocated; wanted != growth {
			growth = wanted
			debug.SetGCPercent(growth)
		}
	}
}
