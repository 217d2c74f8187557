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

// participants returns a thread's author, and then the members who were assigned it, wrote in it or took it over.
func participants(room *state.Room, entry *sections.Post) []string {
	aliases := []string{entry.Author}
	listed := map[string]bool{entry.Author: true}
	if entry.Data != nil && room.Member(entry.Data.Owner) != nil {
		listed[entry.Data.Owner] = true
		aliases = append(aliases, entry.Data.Owner)
	}
	for _, reply := range slices.Concat(room.Board.Takeovers(entry.ID), room.Board.Replies(entry.ID)) {
		if !listed[reply.Author] && room.Member(reply.Author) != nil {
			listed[reply.Author] = true
			aliases = append(aliases, reply.Author)
		}
	}
	return aliases
}

// rivalry identifies one of the board's groups of rivals, by the address of its slice.
type rivalry **sections.Post

// rivalReader is a member that read or wrote one of some entries that contest each other.
type rivalReader struct {
	alias string
	rival *sections.Post
}

// ofRivals returns the members that know an entry or its rivals, with what they know, oldest first.
// Each that knows a rival is listed with the oldest that it knows.
func (a audiences) ofRivals(room *state.Room, entry *sections.Post) []rivalReader {
	if room.Board.Status(entry.ID) != sections.Contested {
		return nil
	}
	var readers []rivalReader
	for _, group := range room.Board.RivalGroups(entry) {
		key := rivalry(&group[0])
		if _, found := a.rivals[key]; !found {
			a.rivals[key] = readersOfGroup(room, group)
		}
		readers = append(readers, a.rivals[key]...)
	}
	slices.SortStableFunc(readers, func(one, other rivalReader) int { return sections.Compare(one.rival, other.rival) })
	return readers
}

// readersOfGroup lists each member with the oldest two of some rivals that it knows, since one may be the entry asked about.
func readersOfGroup(room *state.Room, group []*sections.Post) []rivalReader {
	var readers []rivalReader
	listed := map[string]int{}
	for _, rival := range group {
		aliases := readersOf(room, rival)
		if room.Member(rival.Author) != nil && !slices.Contains(aliases, rival.Author) {
			aliases = append(aliases, rival.Author)
		}
		for _, alias := range aliases {
			listed[alias]++
			if listed[alias] <= 2 {
				readers = append(readers, rivalReader{alias, rival})
			}
		}
	}
	return readers
}
