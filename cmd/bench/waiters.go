package main

import (
	"fmt"
	"slices"
	"sync"
	"time"
)

// createRooms creates rooms of so many members each, and returns all the members.
func (s server) createRooms(prefix string, rooms, each int) []caller {
	members := make([][]caller, rooms)
	together(clients, func(client int) {
		for i := client; i < rooms; i += clients {
			moderator, guest := s.createRoom(fmt.Sprint(prefix, i), "volatile")
			members[i] = append(guest.join(each-1), moderator)
		}
	})
	return slices.Concat(members...)
}

// startWaits opens a wait for each member, and returns once the server has them all.
func (s server) startWaits(waits *sync.WaitGroup, members []caller, wanted string) {
	const atOnce = 100 // or the listener's queue would overflow
	open := int(s.metric("whiteboard_open_waits"))
	for some := range slices.Chunk(members, atOnce) {
		for _, member := range some {
			waits.Go(func() { member.call("board_pending", args{"wait_seconds": 3600}, wanted) })
		}
		open += len(some)
		s.awaitOpenWaits(open)
	}
}

// measureWaiters measures what waiting costs.
func (b *bench) measureWaiters() {
	const idleSpan = 30 * time.Second // two rounds of progress notifications
	s := b.serve("waiters")
	var waits sync.WaitGroup
	defer waits.Wait()
	defer s.stop()
	s.startWaits(&waits, s.createRooms("first-", 100, 10), "shutting down")
	time.Sleep(5 * time.Second)
	before := s.metric("process_cpu_seconds_total")
	time.Sleep(idleSpan)
	used := s.metric("process_cpu_seconds_total") - before
	b.printFigure("1,000 idle waiters in 100 rooms, share of a core", amount{100 * used / idleSpan.Seconds(), "%"})

	s.startWaits(&waits, s.createRooms("more-", 400, 10), "shutting down")
	time.Sleep(idleSpan)
	b.printFigure("5,000 waiters in 500 rooms, peak memory", mebibytes(s.metric("process_resident_memory_peak_bytes")))

	moderator, guest := s.createRoom("hall", "volatile")
	listeners := append(guest.join(499), moderator)
	var took samples
	for i := range rounds {
		var heard sync.WaitGroup
		title := fmt.Sprint("Alert ", i)
		s.startWaits(&heard, listeners, title)
		time.Sleep(time.Second)
		took = append(took, timed(func() {
			guest.call("board_write", args{"section": "alerts", "title": title, "content": "The build is red."})
			heard.Wait()
		}))
	}
	b.printFigure("Beside those, an alert reaches 500 waiters", took.median())
}
