package main

import (
	"errors"
	"fmt"
	"runtime"
	"time"

	"whiteboard/rooms"
	"whiteboard/sections"
)

// settleTime lets a room that was just loaded check its stamps and save its state.
const settleTime = 3 * time.Second

// usedArchive is an archive that is loaded, and has a member at work.
type usedArchive struct {
	archive
	member caller
}

func (b *bench) newUsedArchive(count int) usedArchive {
	room := b.newArchive(fmt.Sprint("size-", count), count)
	if count > 0 {
		room.guest.call("board_list", args{"section": "lessons"}, fmt.Sprint("lessons ", count/len(postTypes)))
	}
	member := room.guest.join(1)[0]
	member.call("board_status", args{"state": "working", "note": "mending the timer that leaks a goroutine"})
	return usedArchive{archive: room, member: member}
}

func (room usedArchive) search() { room.searchAs(room.member) }

// measureSize measures how calls change as a room grows.
func (b *bench) measureSize() {
	empty := b.newUsedArchive(0)
	small := b.newUsedArchive(1000)
	medium := b.newUsedArchive(10_000)
	large := b.newUsedArchive(100_000)
	time.Sleep(settleTime)

	searches := latencies(2000, medium.search, b.callNoop)
	b.printRatio("Search, 10,000 posts", searches[0].median(), "no-op", searches[1].median(), atMost(3))
	if b.memoryCommand != "" {
		b.printRatio("The same", searches[0].median(), "server-memory", b.searchServerMemory(medium.posts).median(), noTarget)
	}
	b.printFigure("Search, 100,000 posts, 99th percentile", milliseconds(latencies(3000, large.search)[0].percentile(99)))

	write := func(member caller) { member.write("findings") }
	for _, tool := range []struct {
		name string
		call func(member caller)
	}{
		{"`board_read`", func(member caller) { member.call("board_read", args{"section": "decisions"}, "cursor") }},
		{"`board_pending`", func(member caller) { member.call("board_pending", args{}, "Nothing new") }},
		{"`room_brief`", func(member caller) { member.call("room_brief", args{}, "Decisions", "Lessons") }},
		{"`board_write`", write},
	} {
		took := latencies(500, func() { tool.call(large.member) }, func() { tool.call(small.member) })
		b.printRatio(tool.name+", 100,000 posts", took[0].median(), "1,000 posts", took[1].median(), atMost(1.5))
	}
	took := latencies(200, func() { write(large.member) }, func() { write(empty.member) })
	b.printRatio("The same", took[0].median(), "a room that starts empty", took[1].median(), atMost(1.5))

	for _, room := range []usedArchive{empty, small, medium, large} {
		room.stop()
	}
	b.measureInProcess(large)
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// measureInProcess opens the data folder of a server that has stopped.
func (b *bench) measureInProcess(room usedArchive) {
	before := liveHeap()
	store, err := rooms.Open(rooms.Defaults(b.scratchPath(room.dataFolder)))
	if err != nil {
		b.fail(err)
		return
	}
	defer func() { b.check(store.Close()) }()
	session, err := store.Enter(rooms.Caller{Token: room.member.token})
	if err != nil {
		b.fail(err)
		return
	}
	defer session.Leave(0)
	time.Sleep(settleTime)
	b.printFigure("Live heap, 100,000 posts", mebibytes(liveHeap()-before))

	var took samples
	for range 2000 {
		query := randomQuery(room.posts)
		began := time.Now()
		found := session.Search(query, sections.Filter{}, 10)
		took = append(took, time.Since(began))
		if len(found.Hits) == 0 {
			b.fail(errors.New("nothing was found for " + query))
		}
	}
	b.printFigure("Search in process, 100,000 posts", took.median())
}
