package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	// growthRoom is the name of the room in each data folder of this part.
	growthRoom = "growth"
	// readerCount is how many members have read what is revised.
	readerCount = 50
	// repeats is how often each load, rewrite and alert is timed.
	repeats = 3
)

// measureGrowth measures shapes of rooms that invite quadratic work, each at one size and at ten times that.
func (b *bench) measureGrowth() {
	b.measureShape("answers and a resolve", answersAndAResolve, 30)
	b.measureShape("entries of one title", entriesOfOneTitle, 300)
	b.measureShape("revisions of one note", revisionsOfOneNote, 300)

	short, long := b.rewriteContract(25<<10), b.rewriteContract(250<<10)
	b.printGrowth("Rewrite a contract of 250 KiB, until its 50 readers have the news", long.told, "25 KiB", short.told)
	b.printGrowth("The slowest call of a bystander meanwhile", long.bystander, "25 KiB", short.bystander)

	few, many := b.reviseBesideReadersBehind(300), b.reviseBesideReadersBehind(3000)
	b.printGrowth("Revise a contract while 50 readers are behind on a note of 3,000 revisions", many, "300", few)

	small, large := b.alertBesideArchive(400), b.alertBesideArchive(4000)
	b.printGrowth("An alert in a room whose archive of 4,000 posts is not loaded", large, "400", small)

	b.measureClientGrowth()
	b.measureStateGrowth()
	b.measureScanGrowth()
}

func (b *bench) printGrowth(name string, large samples, smallName string, small samples) {
	b.printRatio(name, large.median(), smallName, small.median(), atMost(15))
}

// storedRoom is a room whose server is stopped.
type storedRoom struct{ dataFolder, token string }

func (b *bench) storeRoom(dataFolder string, posts []placed) storedRoom {
	server := b.serve(dataFolder)
	moderator, _ := server.createRoom(growthRoom, "volatile")
	server.stop()
	b.place(b.scratchPath(dataFolder, growthRoom), posts)
	return storedRoom{dataFolder, moderator.token}
}

// timeLoad returns how long the first call to a room takes, on a server that has just started.
func (b *bench) timeLoad(room storedRoom) time.Duration {
	server := b.serve(room.dataFolder)
	defer server.stop()
	return timed(func() { server.as(room.token).call("board_list", args{}, "author-") })
}

func (b *bench) measureShape(name string, posts shape, size int) {
	stored := []storedRoom{
		b.storeRoom("few "+name, posts(size)),
		b.storeRoom("many "+name, posts(10*size)),
		b.storeRoom("findings for "+name, plainFindings(10*size)),
	}
	took := make([]samples, len(stored))
	for range repeats {
		for i, room := range stored {
			took[i] = append(took[i], b.timeLoad(room))
		}
	}
	few, many, findings := took[0], took[1], took[2]
	b.printGrowth(fmt.Sprint("Load ", amount{value: float64(10 * size)}, " ", name), many, fmt.Sprint(size), few)
	b.printRatio("The same", many.median(), "as many findings", findings.median(), atMost(4))
}

// rewrites holds, for each rewrite, how long it took to tell all readers, and a bystander's slowest call meanwhile.
type rewrites struct{ told, bystander samples }

// contractText returns a text of about so many bytes, which shares no line with that of another version.
func contractText(version, bytes int) string {
	var text strings.Builder
	for field := 0; text.Len() < bytes; field++ {
		fmt.Fprintf(&text, "field_%d: type_%d\n", field, version)
	}
	return text.String()
}

func (c caller) writeContract(text string, wanted ...string) {
	c.call("board_write", args{"section": "contracts", "title": "The schema", "content": text}, wanted...)
}

func (b *bench) rewriteContract(bytes int) (took rewrites) {
	server := b.serve(fmt.Sprint("rewrite-", bytes))
	defer server.stop()
	author, guest := server.createRoom(growthRoom, "volatile")
	members := guest.join(readerCount + 1)
	bystander, readers := members[0], members[1:]
	author.writeContract(contractText(0, bytes), "created")
	for _, reader := range readers {
		reader.call("board_read", args{"section": "contracts"}, "type_0")
	}
	for version := 1; version <= repeats; version++ {
		text := contractText(version, bytes)
		told := make(chan time.Duration, 1)
		go func() {
			told <- timed(func() {
				author.writeContract(text, "revised")
				for _, reader := range readers {
					reader.call("board_pending", args{}, fmt.Sprint("type_", version))
				}
			})
		}()
		var calls samples
		for len(calls) == 0 || len(told) == 0 {
			calls = append(calls, timed(func() { bystander.call("board_read", args{"section": "notes"}) }))
		}
		took.told = append(took.told, <-told)
		took.bystander = append(took.bystander, slices.Max(calls))
	}
	return took
}

func (b *bench) reviseBesideReadersBehind(revisions int) samples {
	room := b.storeRoom(fmt.Sprint("behind-", revisions), revisionsOfOneNote(1))
	server := b.serve(room.dataFolder)
	var readers []caller
	for i := range readerCount {
		invited := server.as(room.token).call("room_expect", args{"aliases": []string{fmt.Sprint("reader-", i)}})
		readers = append(readers, server.as(memberToken.FindString(invited)))
		readers[i].call("board_read", args{"section": "notes"}, "Progress")
	}
	server.stop()
	b.place(b.scratchPath(room.dataFolder, growthRoom), revisionsOfOneNote(revisions))

	server = b.serve(room.dataFolder)
	defer server.stop()
	author := server.as(room.token)
	author.writeContract("version 0", "created")
	version := 0
	took := latencies(50, func() {
		version++
		author.writeContract(fmt.Sprint("version ", version), "revised")
	})
	server.as(readers[0].token).call("board_pending", args{}, numberedID("n", revisions-1))
	return took[0]
}

// alertBesideArchive times the first alert after each of several starts.
func (b *bench) alertBesideArchive(posts int) (took samples) {
	team := b.newArchive(fmt.Sprint("alert-", posts), posts)
	created := team.call("room_create", args{"name": growthRoom, "archive_token": team.guest.token}, archiveName)
	team.stop()
	for round := range repeats {
		server := b.serve(team.dataFolder)
		moderator := server.as(memberToken.FindString(created))
		moderator.call("board_pending", args{})
		alert := args{"section": "alerts", "title": fmt.Sprint("Stop ", round), "content": "The schema has changed."}
		took = append(took, timed(func() { moderator.call("board_write", alert, "created") }))
		server.stop()
	}
	return took
}
