package life

import (
	"fmt"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/state"
	"whiteboard/sections"
)

// outcome is the finding that keeps a room's tasks and unfinished work.
// It depends only on the room's posts, so every try of a close makes the same one.
type outcome struct {
	room, origin string
	// began is when the room was made, and ended is the date of the newest post in the outcome.
	began, ended time.Time
	// parts each fit in a post. There are none if the room needs no outcome.
	parts []string
}

func belongsInOutcome(board *sections.Board, entry *sections.Post) bool {
	switch entry.Type {
	case sections.Task:
		return true
	case sections.Question, sections.Handover, sections.Note:
		return board.Status(entry.ID).Stands()
	default:
		return false
	}
}

func outcomeOf(room *state.Room, entries []*sections.Post) outcome {
	made := outcome{room: room.Name(), origin: originOf(room), began: room.Settings.Created.Time().UTC()}
	if len(entries) == 0 {
		return made
	}
	text := newOutcomeText(room)
	text.writeAll(entries)
	made.parts = text.parts()
	made.ended = text.newest
	return made
}

// threadFor returns the outcome's posts. A close that failed may have left an outcome in the
// archive. If the room has not changed since, this is that one; otherwise it is a revision of it.
func (o outcome) threadFor(archive *sections.Board) []*sections.Post {
	if len(o.parts) == 0 {
		return nil
	}
	version := 0
	for archive.Post(o.id(version+1, 0)) != nil {
		version++
	}
	if o.differsFrom(archive, version) {
		version++
	}
	return o.thread(version)
}

// differsFrom reports whether the archive holds a part of a version that does not say what this outcome does.
func (o outcome) differsFrom(archive *sections.Board, version int) bool {
	for part, body := range o.parts {
		if present := archive.Post(o.id(version, part)); present != nil && present.Body != body {
			return true
		}
	}
	return archive.Post(o.id(version, len(o.parts))) != nil
}

func (o outcome) id(version, part int) sections.ID {
	return format.DeriveID(typeOfPart(part), o.began, fmt.Sprintf("outcome of %s %d %d", o.room, version, part))
}

func typeOfPart(part int) sections.Type {
	if part == 0 {
		return sections.Finding
	}
	return sections.Comment
}

// thread returns the finding, and a comment for each further part.
func (o outcome) thread(version int) []*sections.Post {
	var posts []*sections.Post
	for part, body := range o.parts {
		post := &sections.Post{
			ID: o.id(version, part), Type: typeOfPart(part), Author: access.ServerAuthor, Via: sections.ViaRoom, Origin: o.origin, Body: body,
			Created: o.ended.Add(time.Duration(1+version+part) * time.Millisecond),
		}
		if part > 0 {
			post.Thread = o.id(version, 0)
		}
		posts = append(posts, post)
	}
	finding := posts[0]
	// The id keeps the title from contesting that of another room of this name.
	finding.Title = fmt.Sprintf("Outcome of %s, begun %s (%s)", o.room, o.began.Format(time.DateOnly), o.id(0, 0))
	finding.Channel = o.room
	finding.Sources = []string{"the room " + o.origin}
	if version > 0 {
		finding.Supersedes = []sections.ID{o.id(version-1, 0)}
	}
	return posts
}
