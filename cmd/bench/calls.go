package main

import (
	"fmt"
	"time"
)

// measureCalls measures a call that finds nothing, and calls that are waited for.
func (b *bench) measureCalls() {
	s := b.serve("calls")
	defer s.stop()
	hub, guest := s.createRoom("quiet", "volatile")
	members := guest.join(clients)
	rates := b.rates(
		func(i int) { members[i].call("board_pending", args{}, "Nothing new") },
		func(int) { b.callNoop() },
	)
	b.printRatio("Empty `board_pending`, 32 clients", rates[0], "no-op", rates[1], atLeast(0.8))
	b.measureWaking(s, hub, members[0])
}

func (b *bench) measureWaking(s server, hub, worker caller) {
	const count = 300
	// startWait returns once the hub's wait is open, so that opening it is not timed.
	startWait := func(onWake func(inbox string)) (done chan struct{}) {
		done = make(chan struct{})
		go func() {
			defer close(done)
			onWake(hub.call("board_pending", args{"wait_seconds": 50}))
		}()
		s.awaitOpenWaits(1)
		return done
	}
	var roundTrips, deliveries, alerts, bareWrites, noops samples
	for i := range count {
		answered := startWait(func(inbox string) {
			hub.call("board_answer", args{"question_id": questionID.FindString(inbox), "answer": "Euros."})
		})
		roundTrips = append(roundTrips, timed(func() {
			worker.call("board_ask", args{"to": "context-oracle", "title": b.corpus.next().title, "content": "Which one?", "wait_seconds": 50}, "Euros.")
		}))
		<-answered

		var arrived time.Time
		delivered := startWait(func(string) { arrived = time.Now() })
		sent := time.Now()
		worker.call("board_write", args{"section": "alerts", "title": fmt.Sprint("Alert ", i), "content": "x"}, "created")
		alerts = append(alerts, time.Since(sent))
		<-delivered
		deliveries = append(deliveries, arrived.Sub(sent))

		bareWrites = append(bareWrites, timed(b.bareWrite))
		noops = append(noops, timed(b.callNoop))
	}
	floor := milliseconds(2*bareWrites.percentile(50) + 3*noops.percentile(50))
	b.printRatio("From sending a post until a waiter has it", deliveries.median(), "the write itself", alerts.median(), atMost(1.5))
	b.printRatio("Ask, wake the hub, answer, wake the worker", roundTrips.median(), "2 bare writes and 3 no-op calls", floor, atMost(1.5))
}
