package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const archiveName = "team"

// archive is a room of some size, on a server of its own.
type archive struct {
	server
	dataFolder string
	guest      caller
	posts      []post
}

// newArchive returns a room whose posts are on the disk, and which its server has not loaded.
func (b *bench) newArchive(dataFolder string, count int) archive {
	room := archive{server: b.serve(dataFolder), dataFolder: dataFolder}
	_, room.guest = room.createRoom(archiveName, "archive")
	room.posts = b.writePosts(b.scratchPath(dataFolder, archiveName), count)
	b.check(exec.CommandContext(b.ctx, "sync").Run()) // or the kernel would still be writing them out
	return room
}

func (room archive) searchAs(member caller) {
	member.call("board_search", args{"query": randomQuery(room.posts)}, "in "+archiveName)
}

// postTypes are those of every ten posts.
var postTypes = []string{"finding", "finding", "finding", "finding", "finding", "decision", "decision", "contract", "note", "lesson"}

const postFile = `---
id: %s
type: %s
title: %s
author: author-%d
via: member
created: %s
sources:
  - %s
%s---
%s
`

// writePosts stores so many posts of the corpus, and returns them.
func (b *bench) writePosts(dir string, count int) []post {
	posts := make([]post, count)
	for i := range posts {
		posts[i] = b.corpus.next()
	}
	b.storePosts(dir, posts)
	return posts
}

// storePosts puts posts into a room's folder, as a clone of an archive would bring them.
func (b *bench) storePosts(dir string, posts []post) {
	const authors = 20
	for _, postType := range postTypes {
		b.check(os.MkdirAll(filepath.Join(dir, postType+"s"), 0o700))
	}
	yesterday := time.Now().Add(-24 * time.Hour)
	for i, next := range posts {
		pins := ""
		if next.pins != "" {
			pins = "pins: " + next.pins + "\n"
		}
		postType := postTypes[i%len(postTypes)]
		id := fmt.Sprintf("%c-%08s", postType[0], strconv.FormatInt(int64(i), 36))
		created := yesterday.Add(time.Duration(i) * time.Millisecond).UTC().Format(time.RFC3339Nano)
		text := fmt.Sprintf(postFile, id, postType, next.title, i%authors, created, next.source, pins, next.body)
		slug := strings.ReplaceAll(strings.ToLower(next.title), " ", "-")
		name := filepath.Join(dir, postType+"s", fmt.Sprintf("%s-%s.%s.md", yesterday.Format(time.DateOnly), slug, id))
		b.check(os.WriteFile(name, []byte(text), 0o600))
		b.check(os.Chtimes(name, yesterday, yesterday))
	}
}
