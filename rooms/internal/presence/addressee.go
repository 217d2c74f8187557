package presence

import (
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/limits"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/words"
	"whiteboard/sections"
)

// Addressee is what is known of whom a question is for.
type Addressee struct {
	Alias string `json:"alias"`
	// Member is nil if no such member has joined. Near then lists those that may be meant, or if none is, Members lists some of the rest.
	Member  *MemberView `json:"member,omitempty"`
	Near    []string    `json:"near,omitempty"`
	Members []string    `json:"members,omitempty"`
	// People is set for Human, and lists those who have signed in.
	People []string `json:"people,omitempty"`
}

// AddresseeOf describes an address. It returns nil for the whole room.
func AddresseeOf(room *state.Room, alias string, now time.Time) *Addressee {
	if alias == "" {
		return nil
	}
	found := &Addressee{Alias: alias}
	listed := room.Roster.Member(alias)
	switch {
	case alias == access.Human:
		found.People = room.People()
	case listed != nil:
		found.Member = new(View(room, listed, now))
	default:
		found.Near = access.Near(alias, room.Roster.Aliases())
		if len(found.Near) == 0 {
			found.Members = words.First(room.Roster.Aliases(), limits.ListItems)
		}
	}
	return found
}

// ShowAddressee is AddresseeOf for a question's asker, who then needs no notice that it is stranded.
func ShowAddressee(room *state.Room, question sections.ID, alias string, now time.Time) *Addressee {
	if presence := Of(room, alias, now); presence != "" && strands(room, alias, presence) {
		room.SetStranded(question, presence)
	}
	return AddresseeOf(room, alias, now)
}

// CanAnswer reports whether waiting for an addressee's answer makes sense.
func CanAnswer(addressee *Addressee, asker string) bool {
	if addressee == nil || addressee.Alias == access.Human {
		return true
	}
	return addressee.Member != nil && !state.Presence(addressee.Member.State).Gone() && addressee.Alias != asker
}
