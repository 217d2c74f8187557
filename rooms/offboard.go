package rooms

import (
	"slices"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/reason"
)

// Offboarding is what ending a name's access came to.
type Offboarding struct {
	Name  string           `json:"name"`
	Rooms []OffboardedRoom `json:"rooms"`
}

// OffboardedRoom is a room that had the name, or one whose roster could not be read.
type OffboardedRoom struct {
	Room string `json:"room"`
	// RoomToken replaces the room's earlier one, and is never shown again.
	RoomToken string `json:"room_token,omitempty"`
	// Revoked lists the name and those whom it let in, but for any that were revoked before.
	Revoked []string `json:"revoked,omitempty"`
	// Moderator is set if the room's moderator is among them.
	Moderator string `json:"moderator,omitempty"`
	// Linked lists the rooms that still read this archive by a token that is now dead.
	Linked []string `json:"linked,omitempty"`
	// Trouble says why nothing was changed here.
	Trouble string `json:"trouble,omitempty"`
}

// Offboard ends a name's access in every room, for the operator. A room that fails does not stop the others.
func (s *Store) Offboard(caller Caller, name string) (*Offboarding, error) {
	views, err := s.Rooms(caller)
	if err != nil {
		return nil, err
	}
	name, err = s.host.server.Limits.Alias("name", name)
	if err != nil {
		return nil, err
	}
	result := &Offboarding{Name: name}
	var others []string
	for _, view := range views {
		h := s.registry.named(view.Name)
		if h == nil {
			continue
		}
		roster := h.roster.Load()
		if roster.Member(name) == nil && h.folder.phase().stage != badRoster {
			others = append(others, roster.Aliases()...)
			continue
		}
		done, err := s.offboardFrom(view.Name, name)
		if err != nil {
			done = OffboardedRoom{Room: view.Name, Trouble: reason.StatementOf(err).Words(caller.Voice)}
		}
		result.Rooms = append(result.Rooms, done)
	}
	for _, h := range s.registry.removed() { // Its folder may come back, with its tokens.
		if member := h.roster.Load().Member(name); member != nil && !member.Revoked() {
			trouble := reason.RoomRemoved.With(reason.Facts{Room: h.folder.name}).Words(caller.Voice)
			result.Rooms = append(result.Rooms, OffboardedRoom{Room: h.folder.name, Trouble: trouble})
		}
	}
	if len(result.Rooms) == 0 {
		slices.Sort(others)
		return nil, reason.NameInNoRoom.Refuse(reason.Facts{Alias: name, Names: access.Near(name, slices.Compact(others))})
	}
	return result, nil
}

func (s *Store) offboardFrom(room, name string) (OffboardedRoom, error) {
	done := OffboardedRoom{Room: room}
	session, err := s.Enter(Caller{Room: room, Operator: true, Passive: true})
	if err != nil {
		return done, err
	}
	defer session.Leave(0)
	h := session.handle
	var newlyKept []access.Hash
	err = h.changeRoster(func(roster *access.Roster) error {
		if roster.Member(name) == nil {
			return access.NoMember(roster, name)
		}
		keptBefore := len(roster.KeptLinks)
		done.RoomToken, done.Revoked = access.Offboard(roster, name, h.isArchive())
		newlyKept = roster.KeptLinks[keptBefore:]
		return nil
	})
	if err != nil {
		return done, err
	}
	session.loaded.recordRevocations(done.Revoked...)
	if moderator := h.roster.Load().Moderator; slices.Contains(done.Revoked, moderator) {
		done.Moderator = moderator
	}
	done.Linked = s.linkedBy(newlyKept)
	s.host.log.Info("member offboarded", "room", room, "revoked", len(done.Revoked))
	return done, nil
}

// linkedBy returns the names of the rooms that are linked to their archive by one of some tokens.
func (s *Store) linkedBy(tokens []access.Hash) []string {
	if len(tokens) == 0 {
		return nil
	}
	var names []string
	for _, h := range s.registry.all() {
		if link := h.roster.Load().Archive; link != nil && slices.Contains(tokens, link.Token) {
			names = append(names, h.folder.name)
		}
	}
	slices.Sort(names)
	return names
}
