package rooms

import (
	"cmp"
	"slices"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/inbox"
	"whiteboard/rooms/internal/presence"
	"whiteboard/sections"
)

// Joined is a member's welcome.
type Joined struct {
	Alias string `json:"alias"`
	// MemberToken is empty for the moderator, and for a caller that has one already.
	MemberToken string `json:"member_token,omitempty"`
	// TookOver is set if an earlier token of this alias is now dead.
	TookOver bool   `json:"took_over,omitempty"`
	Brief    *Brief `json:"brief"`
}

// Join gives an alias its member token, and makes the session that member's.
// With rejoin, it takes the alias from whoever has it.
func (s *Session) Join(alias string, rejoin bool) (*Joined, error) {
	l := s.live
	alias, err := l.store.limits.alias("alias", cmp.Or(alias, s.holder))
	if err != nil {
		return nil, err
	}
	if s.holder != "" && alias != s.holder {
		return nil, Errorf(CodeForbidden, "That member token is %s's. To join as %s, use the room token.", s.holder, alias)
	}
	joined := &Joined{Alias: alias}
	err = l.changeRoster(func(roster *access.Roster) error {
		if s.holder != "" || alias == roster.Moderator {
			return errNoChange
		}
		me := roster.Add(alias)
		if me.Person {
			return Errorf(CodeConflict, "%s is a person's name in this room. Choose another alias.", alias)
		}
		if me.Proven && !rejoin {
			return Errorf(CodeConflict, "%s has joined already. If that was you, or you replace it, call room_join(alias=%[1]q, rejoin=true). "+
				"Otherwise choose another alias.", alias)
		}
		joined.TookOver, me.Proven = me.Proven, true
		if me.Arrived.IsZero() {
			me.Arrived = time.Now().UTC()
		}
		joined.MemberToken = roster.Issue(&me.Token, access.MemberPrefix)
		return nil
	})
	if err != nil {
		return nil, err
	}
	s.alias = alias
	if joined.MemberToken != "" {
		s.welcome(joined.TookOver)
	}
	if err := s.arrive(); err != nil {
		return nil, err
	}
	joined.Brief = s.Brief()
	return joined, nil
}

func (s *Session) welcome(tookOver bool) {
	defer s.live.lock()()
	me := s.me()
	me.Declared, me.Wait = presence.Working, nil
	event := Event{Member: s.alias, Kind: "joined"}
	if tookOver {
		event.Kind = "rejoined"
	}
	s.live.happen(event)
}

// rosterChanged gives every new member an inbox, and ends the waits of dead tokens.
func (l *live) rosterChanged(before, after *access.Roster) {
	for i := range after.Members {
		joined := &after.Members[i]
		if l.Members[joined.Alias] != nil {
			continue
		}
		added := &member{Record: presence.Record{Contact: joined.Arrived}}
		added.News = slices.DeleteFunc(slices.Clone(l.Newcomers.News), func(item inbox.Item) bool {
			post := l.board.Post(item.Post)
			outdated := post != nil && l.isArchive() && post.Type != sections.Question && time.Since(post.Created) > 24*time.Hour
			return post == nil || outdated
		})
		l.Members[joined.Alias], l.stale.state = added, true
	}
	if !slices.Equal(before.Retired, after.Retired) {
		l.wakeAll()
	}
}

// Invitation is what one dispatched member is given.
type Invitation struct {
	Alias string `json:"alias"`
	// MemberToken is empty for a member that is here already, and keeps its own.
	MemberToken string `json:"member_token,omitempty"`
	// Replaced is set if an earlier token of this alias is now dead.
	Replaced bool `json:"replaced,omitempty"`
}

// Expectation is the result of Expect.
type Expectation struct {
	Room        string       `json:"room"`
	Lead        string       `json:"lead"`
	Due         time.Time    `json:"due"`
	Invitations []Invitation `json:"invitations"`
}

// maxInvitations keeps every token of one call within its result.
const maxInvitations = 40

// Expect declares who was dispatched, and by when they should appear.
func (s *Session) Expect(aliases []string, within time.Duration, brief string) (*Expectation, error) {
	l := s.live
	aliases, err := l.store.limits.aliases(aliases)
	if err = cmp.Or(err, checkLength("brief", brief, maxBriefChars)); err != nil {
		return nil, err
	}
	if within <= 0 {
		return nil, Errorf(CodeInvalid, "within_minutes must be more than 0.")
	}
	now := time.Now().UTC()
	result := &Expectation{Room: l.name, Lead: cmp.Or(s.alias, l.roster.Load().Moderator), Due: now.Add(within)}
	err = l.changeRoster(func(roster *access.Roster) error {
		for _, alias := range aliases {
			invitation := Invitation{Alias: alias}
			if s.mayDispatch(roster, alias) {
				expected := roster.Add(alias)
				invitation.Replaced = expected.Token != ""
				*expected = access.Member{
					Alias: alias, Token: expected.Token, Sponsor: cmp.Or(s.holder, s.alias),
					Expected: now, Due: result.Due, Brief: cmp.Or(brief, expected.Brief),
				}
				invitation.MemberToken = roster.Issue(&expected.Token, access.MemberPrefix)
			}
			result.Invitations = append(result.Invitations, invitation)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	defer l.lock()()
	for _, invitation := range result.Invitations {
		if invitation.MemberToken != "" {
			m := l.Members[invitation.Alias]
			m.Declared, m.Told, m.Wait, m.Note, m.Idle = "", "", nil, "", false
			l.happen(Event{Member: s.Alias(), Kind: "expected", Text: invitation.Alias})
		}
	}
	return result, nil
}

func (l Limits) aliases(names []string) ([]string, error) {
	if len(names) == 0 {
		return nil, Errorf(CodeInvalid, `aliases is empty. Name those whom you dispatch, as in aliases=["track-a", "track-b"].`)
	}
	if len(names) > maxInvitations {
		return nil, Errorf(CodeLimit, "One call expects at most %d aliases, so that their prompts fit its result. Call again for the rest.", maxInvitations)
	}
	var aliases []string
	for _, name := range names {
		alias, err := l.alias("alias", name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(aliases, alias) {
			aliases = append(aliases, alias)
		}
	}
	return aliases, nil
}

// mayDispatch reports whether the caller may hand out an alias's token. An alias
// that is taken is dispatched again only once its member is out of action, and
// only by a caller that leads it or could rejoin as it anyway.
func (s *Session) mayDispatch(roster *access.Roster, alias string) bool {
	taken := roster.Member(alias)
	if taken == nil {
		return true
	}
	if taken.Person || alias == roster.Moderator || alias == s.alias || (s.holder != "" && !s.moderator && taken.Sponsor != s.holder) {
		return false
	}
	defer s.live.lock()()
	state := s.live.stateOf(alias)
	return state == presence.Expected || state == presence.Done || state.Unreachable()
}
