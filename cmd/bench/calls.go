package main

import (
	"fmt"
	"sync"
	"time"
)

// calls measures a call that finds nothing, and one that is waited for.
func (b *bench) calls() {
	s := b.serve("calls")
	defer s.stop()
	hub, guest := s.create("quiet", "volatile")
	members := guest.join(clients)
	pending := b.rates(func(i int) { members[i].call("board_pending", args{}, "Nothing new") }, func(int) { b.callNoop() })
	b.compare("Empty `board_pending`, 32 clients", pending[0], "no-op", pending[1], atLeast(0.8))
	b.roundTrip(s, hub, members[0])
}

// writes measures a room in which every client writes as fast as it can.
func (b *bench) writes() {
	s := b.serve("writes")
	defer s.stop()
	hub, guest := s.create("busy", "volatile")
	members := guest.join(clients)
	write := func(i int) { members[i].write("findings") }
	writes := b.rates(write, func(int) { b.bareWrite() }, func(int) { b.callNoop(); b.bareWrite() })
	b.compare("`board_write`, 32 clients, one room", writes[0], "bare durable writes", writes[1], atLeast(0.8))
	b.compare("The same", writes[0], "a no-op call and a bare write", writes[2], target{})

	elsewhere, _ := s.create("quiet", "volatile")
	for _, reader := range []caller{hub, elsewhere} {
		reader.call("board_write", args{"section": "contracts", "title": "API", "content": b.corpus.comments[0].body})
	}
	// Reads come at a steady pace, so that quick ones do not outnumber slow ones.
	reads := func() (here, there samples) {
		read := func(reader caller) time.Duration {
			time.Sleep(5 * time.Millisecond)
			return timed(func() { reader.call("board_read", args{"section": "contracts"}, "1 entry") })
		}
		for end := time.Now().Add(rounds * b.span); time.Now().Before(end); {
			here, there = append(here, read(hub)), append(there, read(elsewhere))
		}
		return here, there
	}
	var writers sync.WaitGroup
	writers.Go(func() { b.rates(write) })
	busy, beside := reads()
	writers.Wait()
	idle, _ := reads()
	b.compare("A read while 32 clients write to its room", busy.median(), "idle", idle.median(), atMost(3))
	b.compare("The same", busy.median(), "a read of another room meanwhile", beside.median(), target{})
}

func (b *bench) roundTrip(s server, hub, worker caller) {
	const count = 300
	var trips, deliveries, posts samples
	// The hub's wait is open before the clock starts.
	waiting := func(then func(inbox string)) (done chan struct{}) {
		done = make(chan struct{})
		go func() {
			defer close(done)
			then(hub.call("board_pending", args{"wait_seconds": 50}))
		}()
		s.awaitWaits(1)
		return done
	}
	var writes, noops samples
	for i := range count {
		answered := waiting(func(inbox string) {
			hub.call("board_answer", args{"question_id": questionID.FindString(inbox), "answer": "Euros."})
		})
		trips = append(trips, timed(func() {
			worker.call("board_ask", args{"to": "context-oracle", "title": b.corpus.next().title, "content": "Which one?", "wait_seconds": 50}, "Euros.")
		}))
		<-answered

		var arrived time.Time
		delivered := waiting(func(string) { arrived = time.Now() })
		sent := time.Now()
		worker.call("board_write", args{"section": "alerts", "title": fmt.Sprint("Alert ", i), "content": "x"}, "created")
		posts = append(posts, time.Since(sent))
		<-delivered
		deliveries = append(deliveries, arrived.Sub(sent))
		writes, noops = append(writes, timed(b.bareWrite)), append(noops, timed(b.callNoop))
	}
	b.compare("From sending a post until a waiter has it", deliveries.median(), "the write itself", posts.median(), atMost(1.5))
	b.compare("Ask, wake the hub, answer, wake the worker", trips.median(), "2 bare writes and 3 no-op calls", milliseconds(2*writes.percentile(50)+3*noops.percentile(50)), atMost(1.5))
}
