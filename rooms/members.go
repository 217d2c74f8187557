package rooms

import (
	"cmp"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/claims"
	"whiteboard/rooms/internal/inbox"
	"whiteboard/rooms/internal/limits"
	"whiteboard/rooms/internal/overlap"
	"whiteboard/rooms/internal/presence"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/words"
	"whiteboard/rooms/internal/work"
	"whiteboard/rooms/reason"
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
	alias, err := s.limits.Alias("alias", cmp.Or(alias, s.caller.Holder))
	if err != nil {
		return nil, err
	}
	action := access.Join
	if rejoin {
		action = access.Rejoin
	}
	joined := &Joined{Alias: alias}
	err = s.handle.changeRoster(func(roster *access.Roster) error {
		if err := s.check(action, access.OfMember(alias)); err != nil {
			return err
		}
		if access.KeepsItsToken(roster, s.caller, alias) {
			return errNoChange
		}
		joined.MemberToken, joined.TookOver = access.Admit(roster, alias, time.Now())
		return nil
	})
	if err != nil {
		return nil, err
	}
	s.caller.Alias = alias
	s.caller.NoPlace = false
	s.loaded.update(func(room *state.Room, now time.Time) {
		if joined.MemberToken != "" {
			presence.RecordJoin(room, alias, joined.TookOver, now)
		}
		presence.RecordContact(room, s.caller, now)
	})
	joined.Brief = s.Brief()
	return joined, nil
}

// Expectation is the result of Expect.
type Expectation struct {
	Room        string       `json:"room"`
	Lead        string       `json:"lead"`
	Due         time.Time    `json:"due"`
	Invitations []Invitation `json:"invitations"`
}

// Expect declares who was dispatched, and by when they should appear.
func (s *Session) Expect(aliases []string, within time.Duration, brief string) (*Expectation, error) {
	aliases, aliasErr := s.limits.Aliases(aliases)
	if err := cmp.Or(aliasErr, limits.Length("brief", brief, limits.BriefChars), s.check(access.Post, access.Target{})); err != nil {
		return nil, err
	}
	if within <= 0 {
		return nil, reason.DueNotPositive.Err()
	}
	began := time.Now().UTC()
	expected := access.Member{Sponsor: cmp.Or(s.caller.Holder, s.caller.Alias), Expected: began, Due: began.Add(within), Brief: brief}
	result := &Expectation{Room: s.handle.folder.name, Lead: cmp.Or(s.caller.Alias, s.handle.roster.Load().Moderator), Due: expected.Due}
	err := s.handle.changeRoster(func(next *access.Roster) error {
		if err := s.check(access.Read, access.Target{}); err != nil { // an offboarding may have come first
			return err
		}
		s.loaded.read(func(room *state.Room, now time.Time) {
			result.Invitations = presence.Dispatch(room, s.caller, next, aliases, expected, now)
		})
		return nil
	})
	if err != nil {
		return nil, err
	}
	s.loaded.update(func(room *state.Room, now time.Time) {
		for _, invitation := range result.Invitations {
			if invitation.MemberToken != "" {
				presence.RecordDispatch(room, s.caller, invitation.Alias, now)
			}
		}
	})
	return result, nil
}

// CheckedIn is a member after a check-in.
type CheckedIn struct {
	MemberView
	// Claims is what it still holds.
	Claims []ClaimView `json:"claims,omitempty"`
	// WorkLeft names the entries that kept it from checking out.
	WorkLeft []sections.ID `json:"work_left,omitempty"`
}

// CheckOut checks the caller in as done, with the start of a summary as its note, unless an entry still needs it.
func (s *Session) CheckOut(summary string) (*CheckedIn, error) {
	var left []sections.ID
	s.loaded.read(func(room *state.Room, _ time.Time) { left = inbox.WorkLeft(room, s.caller.Alias) })
	if len(left) > 0 {
		return &CheckedIn{MemberView: MemberView{Alias: s.caller.Alias}, WorkLeft: words.First(left, limits.ListItems)}, nil
	}
	return s.CheckIn(CheckIn{State: string(state.Done), Note: words.Clip(summary, limits.NoteChars)})
}

// CheckIn records the caller's state.
func (s *Session) CheckIn(word CheckIn) (result *CheckedIn, err error) {
	s.loaded.update(func(room *state.Room, now time.Time) {
		err = presence.RecordCheckIn(room, s.caller, word, now)
		if err != nil {
			return
		}
		claims.DropLapsed(room, now)
		result = &CheckedIn{
			MemberView: presence.View(room, room.Roster.Member(s.caller.Alias), now),
			Claims:     claims.Views(room, claims.HeldBy(room, s.caller.Alias, now), now),
		}
	})
	return result, err
}

// Report takes in what the caller's client has seen.
func (s *Session) Report(report Report) (glimpse *Glimpse, err error) {
	s.loaded.update(func(room *state.Room, now time.Time) {
		var holders []string
		var published []PostView
		switch {
		case s.caller.Guest: // its hooks go on working, and nothing is recorded
		case report.File != nil:
			published, err = work.RecordFile(room, s.caller, *report.File)
		default:
			holders, err = work.RecordReport(room, s.caller, report, now)
		}
		if err == nil {
			glimpse = inbox.PeekAtWork(room, s.caller.Alias, now)
			glimpse.Holders = holders
			glimpse.Overlaps = overlap.Unread(room, s.caller.Alias)
			glimpse.Published = published
		}
	})
	return glimpse, err
}

// Claim takes or gives up advisory leases: all that are asked for, or none.
func (s *Session) Claim(lease Lease) (leased *Leased, err error) {
	err = s.handle.folder.unlessOver(func() (err error) {
		leased, err = s.loaded.commitLease(s.caller, lease)
		return err
	})
	if err == nil && len(leased.Claimed) > 0 {
		s.boards().addCiters(leased)
	}
	return leased, err
}
