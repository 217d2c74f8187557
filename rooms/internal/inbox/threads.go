package inbox

import (
	"slices"

	"whiteboard/rooms/internal/presence"
	"whiteboard/rooms/internal/state"
	"whiteboard/sections"
)

// threadPeople are those whom a thread's replies concern.
type threadPeople struct {
	participants []string
	mustAnswer   []string // empty unless the thread is a pending question
}

// threads remembers them by entry, for posts that arrive together. It holds until the board changes.
type threads map[sections.ID]*threadPeople

func (t threads) of(room *state.Room, entry *sections.Post) *threadPeople {
	if t[entry.ID] != nil {
		return t[entry.ID]
	}
	people := &threadPeople{participants: participants(room, entry)}
	if room.Board.Status(entry.ID) == sections.Pending { // perhaps again
		people.mustAnswer = answerers(room, presence.MustAct(room, entry.ID))
	}
	t[entry.ID] = people
	return people
}

// participants returns a thread's author, and then the members who wrote in it or took it over.
func participants(room *state.Room, entry *sections.Post) []string {
	aliases := []string{entry.Author}
	listed := map[string]bool{entry.Author: true}
	for _, reply := range slices.Concat(room.Board.Takeovers(entry.ID), room.Board.Replies(entry.ID)) {
		if !listed[reply.Author] && room.Member(reply.Author) != nil {
			listed[reply.Author] = true
			aliases = append(aliases, reply.Author)
		}
	}
	return aliases
}
