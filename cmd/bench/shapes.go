package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// placed is a post to put in a room's folder. keys are the lines of its front matter
// that differ between shapes. They include its stamp, so that a load rewrites no file.
type placed struct{ folder, id, keys string }

// shape returns the posts of a room of some size.
type shape func(size int) []placed

func numberedID(letter string, number int) string { return fmt.Sprintf("%s-%08d", letter, number) }

func plainFindings(size int) []placed {
	var posts []placed
	for i := range size {
		posts = append(posts, placed{"findings", numberedID("f", i), fmt.Sprint("type: finding\ntitle: Finding ", i)})
	}
	return posts
}

func entriesOfOneTitle(size int) []placed {
	var posts []placed
	for i := range size {
		posts = append(posts, placed{"findings", numberedID("f", i), "type: finding\ntitle: The port\nstatus: contested"})
	}
	return posts
}

func revisionsOfOneNote(size int) []placed {
	var posts []placed
	for i := range size {
		keys := "type: note\ntitle: Progress"
		if i > 0 {
			keys += "\nsupersedes: [" + numberedID("n", i-1) + "]"
		}
		if i < size-1 {
			keys += "\nstatus: superseded\nsuperseded_by: [" + numberedID("n", i+1) + "]"
		}
		posts = append(posts, placed{"notes", numberedID("n", i), keys})
	}
	return posts
}

func answersAndAResolve(size int) []placed {
	question := numberedID("q", 0)
	posts := []placed{{"questions", question, "type: question\ntitle: Which port"}}
	for i := range size {
		posts = append(posts, placed{"questions", numberedID("r", i), "type: answer\nthread: " + question})
	}
	return append(posts, placed{"questions", numberedID("r", size), "type: resolve\nthread: " + question})
}

const placedFile = `---
id: %s
author: author-%d
via: member
created: %s
%s
---
%s
`

// place writes posts into a room's folder, each by another author and a moment after the one before.
func (b *bench) place(dir string, posts []placed) {
	first := time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)
	for i, each := range posts {
		created := first.Add(time.Duration(i) * time.Millisecond)
		text := fmt.Sprintf(placedFile, each.id, i, created.Format(time.RFC3339Nano), each.keys, b.corpus.comments[i%len(b.corpus.comments)].body)
		name := filepath.Join(dir, each.folder, each.id+".md")
		b.check(os.MkdirAll(filepath.Dir(name), 0o700))
		b.check(os.WriteFile(name, []byte(text), 0o600))
		b.check(os.Chtimes(name, created, created))
	}
}
