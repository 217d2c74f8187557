package inbox

import (
	"fmt"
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

// audiences remembers whom posts concern, for those that arrive together. It holds until the board changes.
type audiences struct {
	threads map[sections.ID]*threadPeople
	rivals  map[rivalry][]rivalReader
}

func newAudiences() audiences {
	return audiences{threads: map[sections.ID]*threadPeople{}, rivals: map[rivalry][]rivalReader{}}
}

func (a audiences) ofThread(room *state.Room, entry *sections.Post) *threadPeople {
	if a.threads[entry.ID] != nil {
		return a.threads[entry.ID]
	}
	people := &threadPeople{participants: participants(room, entry)}
	if room.Board.Status(entry.ID) == sections.Pending { // perhaps again
		people.mustAnswer = answerers(room, presence.MustAct(room, entry.ID))
	}
	a.threads[entry.ID] = people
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

// rivalry is what decides an entry's rivals.
type rivalry struct {
	entryType         sections.Type
	title, supersedes string
}

// rivalReader is a member that read or wrote one of some entries that contest each other.
type rivalReader struct {
	alias string
	rival sections.ID
}

// ofRivals returns the members that know an entry or its rivals, each with the oldest two that it knows.
// So each that knows a rival is listed with one, whichever of those entries is asked about.
func (a audiences) ofRivals(room *state.Room, entry *sections.Post) []rivalReader {
	if room.Board.Status(entry.ID) != sections.Contested {
		return nil
	}
	key := rivalry{entry.Type, sections.FoldTitle(entry.Title), fmt.Sprint(entry.Supersedes)}
	if readers, found := a.rivals[key]; found {
		return readers
	}
	rivals := room.Board.Rivals(entry)
	if len(rivals) == 0 {
		return nil
	}
	var readers []rivalReader
	listed := map[string]int{}
	for _, rival := range slices.SortedFunc(slices.Values(append(rivals, entry)), sections.Compare) {
		aliases := readersOf(room, rival)
		if room.Member(rival.Author) != nil && !slices.Contains(aliases, rival.Author) {
			aliases = append(aliases, rival.Author)
		}
		for _, alias := range aliases {
			listed[alias]++
			if listed[alias] <= 2 {
				readers = append(readers, rivalReader{alias, rival.ID})
			}
		}
	}
	a.rivals[key] = readers
	return readers
}
