package rooms

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/presence"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// defaultPageBytes is the size of a page for a door that sets none.
const defaultPageBytes = 20_000

// Caller is what a door says of a call: who makes it, where, and how the result will be read.
type Caller struct {
	// Room may be empty, unless the caller is the operator: a token names its room.
	Room  string
	Token string
	// Author may be empty: a member token names its alias, and without one the caller is anonymous.
	Author string
	// Operator is set by a door that has checked the operator's password.
	Operator bool
	// Person marks a call from the web pages, by a browser that has signed in under the name Author.
	Person bool
	// OwnToken is that person's member token, if their sign-in came by another Token.
	OwnToken string
	// SigningIn marks that browser's first call. It is refused if the name is taken.
	SigningIn bool
	// Passive marks a call that is no sign of life from its member.
	Passive bool
	// AtTerminal is the client's word that a person has typed the call at a terminal.
	AtTerminal bool
	// Voice is that of the notices in a result.
	Voice reason.Voice
	// PageBytes is how much text the posts of one result may take. Zero means 20,000.
	PageBytes int
}

func (c Caller) maker() access.Maker {
	switch {
	case c.AtTerminal:
		return access.PersonAtTerminal
	case c.Voice == reason.Model:
		return access.Model
	}
	return access.UnknownMaker
}

// Enter checks a caller and lets it in. A new alias becomes a member. If the
// room is full, it is let in all the same, but only to look.
func (s *Store) Enter(caller Caller) (*Session, error) {
	h, err := s.locate(caller)
	if err != nil {
		return nil, err
	}
	if err := s.checkOpen(h); err != nil {
		return nil, err
	}
	who, err := s.identify(h, caller)
	if err != nil {
		return nil, err
	}
	l, err := h.use()
	if err != nil {
		return nil, err
	}
	who.NoPlace, err = admit(h, l, who, caller.SigningIn)
	if err != nil {
		h.release()
		return nil, err
	}
	return &Session{
		store: s, handle: h, loaded: l, caller: who, limits: s.host.server.Limits,
		voice: caller.Voice, pageBytes: cmp.Or(caller.PageBytes, defaultPageBytes),
	}, nil
}

// locate finds the room that a caller means.
func (s *Store) locate(caller Caller) (*handle, error) {
	name, err := s.host.server.Limits.OptionalName("room", caller.Room)
	if err != nil {
		return nil, err
	}
	if s.isOperator(caller) {
		return s.findForOperator(name)
	}
	hash := access.HashOf(caller.Token)
	named, entry := s.registry.named(name), s.registry.token(hash)
	switch {
	case entry == nil && named != nil && named.folder.phase().stage == badRoster:
		return named, nil // its tokens are not known, and its fault says why
	case entry == nil && named == nil && name != "":
		return nil, reason.NoRoom.Refuse(reason.Facts{Room: name})
	case entry == nil:
		return nil, reason.TokenUnknown.Err()
	case name == "" || name == entry.room.folder.name:
		return entry.room, s.checkRate(entry.limiter)
	case named != nil && slices.Contains(named.roster.Load().Tokens(), hash): // a copied folder shares its tokens
		return named, s.checkRate(entry.limiter)
	}
	return nil, reason.TokenOfOtherRoom.Refuse(reason.Facts{Room: name, OtherRoom: entry.room.folder.name})
}

// identify makes the one value that says who is calling.
func (s *Store) identify(h *handle, caller Caller) (access.Caller, error) {
	given := access.Credentials{
		Operator: s.isOperator(caller), Person: caller.Person, SigningIn: caller.SigningIn, Passive: caller.Passive, Maker: caller.maker(),
	}
	if !given.Operator {
		given.Token = access.HashOf(caller.Token)
	}
	if caller.OwnToken != "" && !given.Operator {
		given.OwnToken = access.HashOf(caller.OwnToken)
	}
	typedName := strings.TrimSpace(caller.Author) != "" && sections.Slug(caller.Author) != Anonymous
	if typedName || caller.Person || caller.SigningIn {
		name, err := s.host.server.Limits.Alias("author", caller.Author)
		if err != nil {
			return access.Caller{}, err
		}
		given.Name = name
	}
	return access.Identify(h.access(), given)
}

// admit counts a call as contact, and makes its caller a member if it is none yet.
// noPlace is set if the room is full, which stops only a sign-in.
func admit(h *handle, l *loaded, caller access.Caller, signingIn bool) (noPlace bool, err error) {
	if caller.Alias == "" || caller.Passive {
		return false, nil
	}
	first := false
	if signingIn || access.IsNewcomer(h.roster.Load(), caller) {
		first, err = h.enrol(caller, signingIn)
	}
	switch {
	case reason.Of(err) == reason.TooManyMembers && !signingIn:
		return true, nil
	case err != nil:
		return false, err
	}
	l.update(func(room *state.Room, now time.Time) {
		if first {
			room.RecordEvent(Event{Member: caller.Alias, Kind: "joined"}, now)
		}
		presence.RecordContact(room, caller, now)
	})
	return false, nil
}

// enrol adds a caller to the roster, and reports whether this is its first call.
func (h *handle) enrol(caller access.Caller, signingIn bool) (first bool, err error) {
	err = h.administer(func() error {
		if signingIn { // asked again under the lock, so that of two browsers only one gets the name
			if err := access.Check(h.access(), caller, access.TakeName, access.OfMember(caller.Alias)); err != nil {
				return err
			}
		}
		next := h.roster.Load().Clone()
		if !access.IsNewcomer(next, caller) {
			return nil
		}
		first = access.Enrol(next, caller, time.Now())
		return h.saveRosterOrLater(next) // reading goes on when the disk is full
	})
	return first, err
}
