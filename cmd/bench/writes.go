package main

import (
	"sync"
	"time"
)

// measureWrites measures a room in which every client writes as fast as it can.
func (b *bench) measureWrites() {
	s := b.serve("writes")
	defer s.stop()
	inRoom, guest := s.createRoom("busy", "volatile")
	members := guest.join(clients)
	write := func(i int) { members[i].write("findings") }
	noopAndBareWrite := func(int) {
		b.callNoop()
		b.bareWrite()
	}
	rates := b.rates(write, noopAndBareWrite, func(int) { b.bareWrite() })
	b.printRatio("`board_write`, 32 clients, one room", rates[0], "a no-op call and a bare write", rates[1], atLeast(0.6))
	b.printRatio("The same", rates[0], "bare writes alone", rates[2], noTarget)

	inOtherRoom, _ := s.createRoom("quiet", "volatile")
	for _, reader := range []caller{inRoom, inOtherRoom} {
		reader.call("board_write", args{"section": "contracts", "title": "API", "content": b.corpus.comments[0].body})
	}
	var writers sync.WaitGroup
	writers.Go(func() { b.rates(write) })
	busy := b.timeReads(inRoom, inOtherRoom)
	writers.Wait()
	idle := b.timeReads(inRoom, inOtherRoom)
	b.printRatio("A read while 32 clients write to its room", busy[0].median(), "idle", idle[0].median(), atMost(3))
	b.printRatio("The same", busy[0].median(), "a read of another room meanwhile", busy[1].median(), noTarget)
}

// timeReads has the readers take turns for as long as one rate is measured.
// They pause between reads, so that quick ones do not outnumber slow ones.
func (b *bench) timeReads(readers ...caller) []samples {
	took := make([]samples, len(readers))
	end := time.Now().Add(rounds * b.roundLength)
	for time.Now().Before(end) {
		for i, reader := range readers {
			time.Sleep(5 * time.Millisecond)
			took[i] = append(took[i], timed(func() { reader.call("board_read", args{"section": "contracts"}, "1 entry") }))
		}
	}
	return took
}
