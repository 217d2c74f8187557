package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// measureScanGrowth measures what is placed by hand: many replies at once, and files past a limit.
func (b *bench) measureScanGrowth() {
	b.measureShape("answers and three resolves that overlap", answersAndOverlappingResolves, 300)
	b.printGrowth("Take in 3,000 answers to one question, in a loaded room", b.pull(answersAndAResolve(3000)), "300", b.pull(answersAndAResolve(300)))
	b.printGrowth("Take in 3,000 entries of one title", b.pull(entriesOfOneTitle(3000)), "300", b.pull(entriesOfOneTitle(300)))

	b.measureRefused("Load a room with front matter that repeats a key 30,000 times", "3,000", 3000, repeatedKey)
	b.measureRefused("Load a room with front matter of 50,000 keys", "5,000", 5000, distinctKeys)
	b.measureRefused("Load a room with folders 1,000 deep", "100", 100, deepFolders)
}

// answersAndOverlappingResolves has a resolve for each two answers, and none for all.
func answersAndOverlappingResolves(size int) []placed {
	const resolves = 3
	posts := answersAndAResolve(size)[:1+size]
	answers := slices.Clone(posts[1:])
	for number := range resolves {
		var named []string
		for i, answer := range answers {
			if i%resolves != number {
				named = append(named, answer.id)
			}
		}
		keys := fmt.Sprintf("type: resolve\nthread: %s\nresolves: [%s]", posts[0].id, strings.Join(named, ", "))
		posts = append(posts, placed{"questions", numberedID("r", size+number), keys})
	}
	return posts
}

// pull moves posts of one folder into a loaded room, and returns the processor time until they are there.
// The time on the clock would mostly be that until the next scan.
func (b *bench) pull(posts []placed) (took samples) {
	folder := posts[0].folder
	posts = append(posts, placed{folder, numberedID("a", 0), "type: alert\ntitle: Pulled"}) // ends the wait
	for round := range repeats {
		dataFolder := fmt.Sprint("pull-", folder, len(posts), "-", round)
		server := b.serve(dataFolder)
		moderator, _ := server.createRoom(growthRoom, "volatile")
		moderator.call("board_pending", args{})
		staged := b.scratchPath(dataFolder + "-staged")
		b.place(staged, posts)
		before := server.metric("process_cpu_seconds_total")
		b.check(os.Rename(filepath.Join(staged, folder), b.scratchPath(dataFolder, growthRoom, folder)))
		moderator.call("board_pending", args{"wait_seconds": 60}, "Pulled")
		took = append(took, time.Duration((server.metric("process_cpu_seconds_total")-before)*float64(time.Second)))
		server.stop()
	}
	return took
}

// refusedFile returns the path and content of a file that is past a limit.
type refusedFile func(size int) (path, content string)

func repeatedKey(size int) (path, content string) {
	return "refused.md", "---\n" + strings.Repeat("title: a\n", size) + "---\n"
}

func distinctKeys(size int) (path, content string) {
	var front strings.Builder
	for i := range size {
		fmt.Fprintf(&front, "key%d: a\n", i)
	}
	return "refused.md", "---\n" + front.String() + "---\n"
}

func deepFolders(size int) (path, content string) {
	return "refused/" + strings.Repeat("d/", size-1) + "note.md", "Text.\n"
}

func (b *bench) measureRefused(name, smallName string, size int, file refusedFile) {
	b.printGrowth(name, b.loadBesideRefused(name, 10*size, file), smallName, b.loadBesideRefused(name, size, file))
}

func (b *bench) loadBesideRefused(name string, size int, file refusedFile) (took samples) {
	room := b.storeRoom(fmt.Sprint(name, size), plainFindings(1))
	path, content := file(size)
	path = b.scratchPath(room.dataFolder, growthRoom, "findings", path)
	b.check(os.MkdirAll(filepath.Dir(path), 0o700))
	b.check(os.WriteFile(path, []byte(content), 0o600))
	for range repeats {
		server := b.serve(room.dataFolder)
		took = append(took, timed(func() { server.as(room.token).call("room_info", args{}, "findings/refused") }))
		server.stop()
	}
	return took
}
