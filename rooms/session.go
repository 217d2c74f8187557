package rooms

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/presence"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// Caller is who makes a call, and where.
type Caller struct {
	// Room may be empty, unless the caller is the operator: a token names its room.
	Room  string
	Token string
	// Author may be empty: a member token names its alias, and without one the caller is anonymous.
	Author string
	// Operator is set by a door that has checked the operator's password.
	Operator bool
	// Person marks a call from the web pages. Author is then the person's own name.
	Person bool
	// Passive marks a call that is no sign of life from its member.
	Passive bool
}

// Session is one call's stay in a room. It must end with Leave, and is not for concurrent use.
type Session struct {
	live   *live
	alias  string // empty if anonymous
	holder string // the alias that the token names
	via    sections.Via
	token  access.Hash // empty for the operator
	// moderator is set for the moderator's member token, and for the operator.
	moderator bool
	passive   bool
}

// Enter checks a caller and lets it in. A new alias becomes a member.
func (s *Store) Enter(caller Caller) (*Session, error) {
	r, token, err := s.locate(caller)
	if err != nil {
		return nil, err
	}
	if err := r.available(); err != nil {
		return nil, err
	}
	session := &Session{token: token, passive: caller.Passive}
	if err := session.identify(r, caller); err != nil {
		return nil, err
	}
	if session.live, err = r.use(); err != nil {
		return nil, err
	}
	if session.alias != "" && !caller.Passive {
		if err := session.arrive(); err != nil {
			r.release()
			return nil, err
		}
	}
	return session, nil
}

// locate finds the room that a caller means. The hash is empty for the operator.
func (s *Store) locate(caller Caller) (*room, access.Hash, error) {
	name, err := s.limits.optionalName("room", caller.Room)
	if err != nil {
		return nil, "", err
	}
	if s.isOperator(caller) {
		r, err := s.find(name)
		return r, "", err
	}
	hash := access.HashOf(caller.Token)
	r, entry := s.named(name), s.token(hash)
	if entry == nil {
		if r != nil && r.rosterFault.Load() != nil {
			return r, hash, r.available()
		}
		if r == nil && name != "" {
			return nil, "", errNoRoom(name)
		}
		return nil, "", Errorf(CodeUnauthorized, "That token is not known here: it is mistyped, or its room has closed or expired. "+
			"A room token starts with wbr_ and a member token with wbm_; copy it whole from your prompt.")
	}
	if name == "" || name == entry.room.name {
		r = entry.room
	} else if r == nil || !slices.Contains(r.roster.Load().Tokens(), hash) { // a copied folder shares its tokens
		return nil, "", Errorf(CodeForbidden, "That token is for room %s, not for %s. Use the token of %[2]s, or leave out room.", entry.room.name, name)
	}
	return r, hash, s.admit(entry.limiter)
}

func errNoRoom(name string) error {
	return Errorf(CodeNotFound, "There is no room %s: the name is mistyped, or the room has closed or expired. room_create makes a new one.", name)
}

// available returns why a room takes no calls, or nil.
func (r *room) available() error {
	if r.fault() != nil {
		r.recheck()
	}
	if r.mustEnd() {
		r.endInTime()
	}
	if refusal := cmp.Or(r.ended.Load(), r.fault()); refusal != nil {
		return refusal
	}
	return nil
}

var errDeadToken = Errorf(CodeUnauthorized, "That token is dead: room_join or room_expect has given its alias a newer one, or the operator replaced it. "+
	"If the alias is still yours, ask your lead for a new token, or call room_join(alias, rejoin=true) with the room token.")

func (s *Session) identify(r *room, caller Caller) (err error) {
	roster := r.roster.Load()
	holder, valid := roster.Holder(s.token)
	if !valid && s.token != "" {
		return errDeadToken
	}
	s.holder, s.alias, s.via = holder, holder, sections.ViaRoom
	s.moderator = s.token == "" || (holder != "" && holder == roster.Moderator)
	author := ""
	if caller.Person || (strings.TrimSpace(caller.Author) != "" && sections.Slug(caller.Author) != Anonymous) {
		if author, err = r.store.limits.alias("author", caller.Author); err != nil {
			return err
		}
	}
	switch {
	case caller.Person:
		// In an archive, a member is a person and all the agents that work for that person.
		if taken := roster.Member(author); taken != nil && !taken.Person && (author != holder || !r.isArchive()) {
			return Errorf(CodeConflict, "%s is an agent's alias in this room. Choose a name of your own.", author)
		}
		s.alias, s.via = author, sections.ViaWeb
	case holder == "":
		s.alias = author
	case author != "" && author != holder:
		return Errorf(CodeForbidden, "That member token is %s's, so it cannot act as %s. Leave out author, or use your own token.", holder, author)
	default:
		s.via = sections.ViaMember
	}
	return nil
}

// arrive counts the call as contact, and makes the caller a member if it is none yet.
func (s *Session) arrive() error {
	l := s.live
	if s.isNewcomer(l.roster.Load()) {
		if err := l.administer(s.enrol); err != nil {
			return err
		}
	}
	defer l.lock()()
	if me := l.Members[s.alias]; me != nil {
		me.Contact, me.Idle = time.Now(), false
		me.AtTheWeb = me.AtTheWeb || s.via == sections.ViaWeb
		if me.Declared == presence.Left {
			me.Declared = presence.Working
		}
		l.stale.state = true
	}
	return nil
}

func (s *Session) isNewcomer(roster *access.Roster) bool {
	me := roster.Member(s.alias)
	return me == nil || me.Arrived.IsZero() || (s.via == sections.ViaMember && !me.Proven)
}

func (s *Session) enrol() error {
	l := s.live
	next := l.roster.Load().Clone()
	if !s.isNewcomer(next) {
		return nil
	}
	if s.via == sections.ViaWeb && next.Member(s.alias) == nil {
		me := next.Add(s.alias)
		me.Person, me.Sponsor = true, s.holder
	}
	me := next.Add(s.alias)
	first := me.Arrived.IsZero()
	if me.Proven = me.Proven || s.via == sections.ViaMember; first {
		me.Arrived = time.Now().UTC()
	}
	if err := l.saveRoster(next); CodeOf(err) == CodeStorage {
		l.setRoster(next) // reading goes on when the disk is full
		l.unsaved.Store(true)
	} else if err != nil {
		return err
	}
	if first {
		defer l.lock()()
		l.happen(Event{Member: s.alias, Kind: "joined"})
	}
	return nil
}

// Leave ends the call. resultBytes is what the call cost its member to read.
func (s *Session) Leave(resultBytes int) {
	defer s.live.release()
	defer s.live.lock()()
	if me := s.me(); me != nil && !s.passive {
		me.Calls++
		me.Bytes += int64(resultBytes)
	}
}

// Room describes the session's room.
func (s *Session) Room() RoomView { return s.live.view() }

// Alias returns the caller's alias, which is Anonymous if it gave none.
func (s *Session) Alias() string { return cmp.Or(s.alias, Anonymous) }

// Moderates reports whether the caller has the moderator's powers.
func (s *Session) Moderates() bool { return s.moderator }

// me returns nil for a caller that is no member. It needs the room's lock.
func (s *Session) me() *member { return s.live.Members[s.alias] }

func (s *Session) needAlias(tool string) error {
	defer s.live.lock()()
	if s.me() == nil {
		return reason.AliasNeeded.Refuse(reason.Facts{Operation: tool})
	}
	return nil
}

// wrote reports whether the caller may act as a post's author. A typed name
// does not do for a post whose author proved who it was.
func (s *Session) wrote(post *sections.Post) bool {
	proven := post.Via == sections.ViaMember || post.Via == sections.ViaWeb
	return post.Author == s.Alias() && (!proven || s.via != sections.ViaRoom)
}

// shutOut returns why a caller that is already inside may not go on, or nil.
func (s *Session) shutOut() error {
	if ended := s.live.ended.Load(); ended != nil {
		return ended
	}
	if _, valid := s.live.roster.Load().Holder(s.token); !valid && s.token != "" {
		return errDeadToken
	}
	return nil
}
