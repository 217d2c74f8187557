package main

import (
	"fmt"
	"os"
	"slices"
	"time"
)

// tickAndSave is long enough for the server's next tick to begin, and for a small save to end.
const tickAndSave = 1200 * time.Millisecond

// measureStateGrowth measures what one member's read costs in a room full of unread alerts.
func (b *bench) measureStateGrowth() {
	few, many := b.readAmidAlerts(48, 100), b.readAmidAlerts(480, 1000)
	b.printRatio("Bytes saved for one read, with 480 members and 1,000 unread alerts", many.saved, "48 and 100", few.saved, atMost(15))
	b.printRatio("The slowest read while all their inboxes are saved", many.slowest, "48 and 100", few.slowest, noTarget)
}

func alerts(size int) []placed {
	var posts []placed
	for i := range size {
		posts = append(posts, placed{"alerts", numberedID("a", i), fmt.Sprint("type: alert\ntitle: Alert ", i)})
	}
	return posts
}

type readCost struct{ saved, slowest amount }

func (b *bench) readAmidAlerts(memberCount, alertCount int) readCost {
	dataFolder := fmt.Sprint("unread-", memberCount)
	server := b.serve(dataFolder)
	moderator, guest := server.createRoom(growthRoom, "volatile")
	members := guest.join(memberCount)
	server.stop()
	b.place(b.scratchPath(dataFolder, growthRoom), alerts(alertCount))
	b.timeLoad(storedRoom{dataFolder, moderator.token}) // delivers the alerts

	server = b.serve(dataFolder)
	defer server.stop()
	read := func(member int) {
		server.as(members[member].token).call("board_read", args{"id": numberedID("a", member)}, "Alert")
	}
	stateDir := b.scratchPath(dataFolder, growthRoom, ".state")
	var saved []int
	for member := range repeats {
		began := time.Now()
		read(member)
		time.Sleep(tickAndSave)
		saved = append(saved, b.bytesWrittenSince(stateDir, began))
	}

	server.as(moderator.token).write("alerts")
	var reads samples
	for began := time.Now(); time.Since(began) < 2*tickAndSave; {
		reads = append(reads, timed(func() { read(0) }))
	}
	return readCost{inBytes(slices.Max(saved)), milliseconds(slices.Max(reads))}
}

// bytesWrittenSince adds up the files of a folder that are newer than a time.
func (b *bench) bytesWrittenSince(dir string, since time.Time) (bytes int) {
	entries, err := os.ReadDir(dir)
	b.check(err)
	for _, entry := range entries {
		info, err := entry.Info()
		b.check(err)
		if err == nil && info.ModTime().After(since) {
			bytes += int(info.Size())
		}
	}
	return bytes
}
