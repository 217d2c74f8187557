package main

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"whiteboard/rooms"
	"whiteboard/sections"
)

// filled is an archive of some size, on a server of its own.
type filled struct {
	server
	name   string
	member caller
	posts  []post
	// parsing is what only reading its files took, which also warms the cache, and firstUse what its first call took.
	parsing, firstUse time.Duration
}

func (b *bench) archiveOf(count int) filled {
	room := filled{name: fmt.Sprint("size-", count)}
	room.server = b.serve(room.name)
	_, guest := room.create("team", "archive")
	room.posts = b.fill(filepath.Join(b.data(room.name), "team"), count)
	b.check(exec.CommandContext(b.ctx, "sync").Run()) // or the kernel would still be writing them out
	room.parsing = timed(func() { b.parseAll(filepath.Join(b.data(room.name), "team")) })
	room.firstUse = timed(func() { guest.call("board_search", args{"query": query(room.posts)}, "in team") })
	guest.call("board_list", args{"section": "lessons"}, fmt.Sprint("lessons ", count/10))
	room.member = guest.join(1)[0]
	room.member.call("board_status", args{"state": "working", "note": "mending the timer that leaks a goroutine"})
	return room
}

func (room filled) search() {
	room.member.call("board_search", args{"query": query(room.posts)}, "in team")
}

// size measures how calls change as a room grows.
func (b *bench) size() {
	small, medium, large := b.archiveOf(1000), b.archiveOf(10_000), b.archiveOf(100_000)
	b.figure("First use of a room of 100,000 posts, from a warm cache", seconds(large.firstUse), atMost(10))
	b.compare("The same", seconds(large.firstUse), "only reading and parsing them", seconds(large.parsing), target{})
	time.Sleep(3 * time.Second) // it saves its state once

	searches := b.latencies(2000, medium.search, b.callNoop)
	b.compare("Search, 10,000 posts", searches[0].median(), "no-op", searches[1].median(), atMost(3))
	if b.memoryCommand != "" {
		b.compare("The same", searches[0].median(), "server-memory", b.searchServerMemory(medium.posts).median(), target{})
	}
	b.figure("Search, 100,000 posts, 99th percentile", milliseconds(b.latencies(3000, large.search)[0].percentile(99)), atMost(10))

	for _, call := range []struct {
		name string
		make func(member caller)
	}{
		{"`board_read`", func(member caller) { member.call("board_read", args{"section": "decisions"}, "cursor") }},
		{"`board_pending`", func(member caller) { member.call("board_pending", args{}, "Nothing new") }},
		{"`room_brief`", func(member caller) { member.call("room_brief", args{}, "Decisions", "Lessons") }},
		{"`board_write`", func(member caller) { member.write("findings") }},
	} {
		took := b.latencies(500, func() { call.make(large.member) }, func() { call.make(small.member) })
		b.compare(call.name+", 100,000 posts", took[0].median(), "1,000 posts", took[1].median(), atMost(1.5))
	}
	empty := filled{server: b.serve("size-0")}
	_, guest := empty.create("team", "archive")
	empty.member = guest.join(1)[0]
	took := b.latencies(200, func() { large.member.write("findings") }, func() { empty.member.write("findings") })
	b.compare("The same", took[0].median(), "a room that starts empty", took[1].median(), atMost(1.5))
	for _, room := range []filled{empty, small, medium, large} {
		room.stop()
	}
	b.inProcess(large)
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func (b *bench) inProcess(room filled) {
	before := liveHeap()
	store, err := rooms.Open(rooms.Defaults(b.data(room.name)))
	if b.check(err); err != nil {
		return
	}
	defer func() { b.check(store.Close()) }()
	session, err := store.Enter(rooms.Caller{Token: room.member.token})
	if b.check(err); err != nil {
		return
	}
	defer session.Leave(0)
	time.Sleep(3 * time.Second) // it checks its stamps in the background
	b.figure("Live heap, 100,000 posts", mebibytes(liveHeap()-before), atMost(250))
	var took samples
	for range 2000 {
		words := query(room.posts)
		took = append(took, timed(func() {
			if len(session.Search(words, sections.Filter{}, 10).Hits) == 0 {
				b.fail(errors.New("nothing was found for " + words))
			}
		}))
	}
	b.figure("Search in process, 100,000 posts", took.median(), atMost(1))
}
