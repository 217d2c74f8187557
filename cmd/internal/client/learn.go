package client

import (
	"context"
	"errors"
	"iter"
	"slices"
	"strings"
	"time"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// refreshAfter is how old a membership's time of use may get before a call writes it anew.
const refreshAfter = time.Hour

// Learn records in the keyring that this seat has made a successful call as who. It never keeps the operator's key.
func (s *Seat) Learn(ctx context.Context, who tools.Who) error {
	keys, err := s.Keyring.Read()
	if err != nil {
		return err
	}
	if who.Token == "" || IsOperatorKey(who.Token) {
		return nil
	}
	if slices.ContainsFunc(keys.Memberships, func(m *Membership) bool { return s.isUpToDate(m, who) }) {
		return nil
	}
	glimpse, err := s.Peek(ctx, who)
	if err != nil {
		return err
	}
	learned := &Membership{
		Server:     s.URL,
		Room:       glimpse.Room,
		Alias:      glimpse.Alias,
		Token:      who.Token,
		Archive:    glimpse.Mode == rooms.Archive,
		Worktree:   s.Workspace.Root,
		Repository: s.Workspace.Repository,
		Used:       time.Now().UTC(),
	}
	return s.Keyring.Update(func(keys *Keys) { keys.record(learned, s.Agent) })
}

// isUpToDate reports whether a membership holds all that a call as who could teach. This spares most calls a write.
func (s *Seat) isUpToDate(m *Membership, who tools.Who) bool {
	sameAlias := m.hasMemberToken() || m.Alias == sections.Slug(who.Author)
	if m.Server != s.URL || m.Token != who.Token || !sameAlias || m.Dead {
		return false
	}
	if m.Archive && s.isAgent() {
		return true
	}
	held := slices.ContainsFunc(m.Agents, func(agent Agent) bool {
		return agent.ID == s.Agent.ID && agent.Client == s.Agent.Client && !agent.Ended
	})
	return held && m.Worktree == s.Workspace.Root && time.Since(m.Used) < refreshAfter
}

// record adds a membership in place of its earlier version, with agent as a holder. agent is zero on the command line.
func (k *Keys) record(learned *Membership, agent Agent) {
	// With the room token an agent can type any alias. That must not replace its member token.
	hasMemberToken := slices.ContainsFunc(k.Memberships, func(m *Membership) bool {
		return m.sameRoom(learned) && m.hasMemberToken() && !m.Dead && m.heldBy(agent.ID)
	})
	if hasMemberToken && !learned.hasMemberToken() {
		return
	}

	isEarlierVersion := func(m *Membership) bool {
		return m.SameMember(learned) && m.hasMemberToken() == learned.hasMemberToken()
	}
	for _, earlier := range filter(k.Memberships, isEarlierVersion) {
		if earlier.Archive && earlier.Repository != learned.Repository {
			k.addTie(earlier, earlier.Repository) // It stays the archive of that repository too.
		}
		if earlier.Token == learned.Token {
			learned.Agents = earlier.Agents
			agent.Borrowed = !earlier.joinedBy(agent.ID)
		}
	}
	k.Memberships = slices.DeleteFunc(k.Memberships, isEarlierVersion)

	// The agent has moved on, so it leaves the rooms that have ended, and any alias that it had borrowed in this one.
	if !learned.Archive {
		for _, m := range k.Memberships {
			borrowedHere := m.sameRoom(learned) && !m.joinedBy(agent.ID)
			if m.Dead || borrowedHere {
				m.removeHolder(agent)
			}
		}
	}

	if agent.ID != "" {
		learned.addHolder(agent)
	}
	k.Memberships = append(k.Memberships, learned)
}

// NotDead asks the server about each membership, and yields those whose tokens it does not refuse, with
// the error if it gave no answer. It marks the dead ones in one write, so that none is tried again.
func (s *Seat) NotDead(ctx context.Context, all []*Membership) iter.Seq2[*Membership, error] {
	return func(yield func(*Membership, error) bool) {
		dead := map[string]bool{}
		defer s.markDead(dead)
		for _, m := range all {
			_, err := s.Peek(ctx, m.Who())
			if IsTokenDead(err) {
				dead[m.Token] = true
			} else if !yield(m, err) {
				return
			}
		}
	}
}

// IsTokenDead reports whether a refusal means that the caller's token will not work again.
func IsTokenDead(err error) bool {
	refusal, isRefusal := errors.AsType[*rooms.Error](err)
	if !isRefusal || refusal.Reason == reason.ArchiveTokenWrong { // that one is about another token
		return false
	}
	return refusal.Code == rooms.CodeGone || refusal.Code == rooms.CodeUnauthorized
}

// markDead takes tokens out of use. They stay in the keyring, in case the server only had the wrong data folder.
func (s *Seat) markDead(tokens map[string]bool) {
	s.updateTokens(tokens, func(m *Membership) { m.Dead = true })
}

// markAlive puts a token back into use.
func (s *Seat) markAlive(token string) {
	s.updateTokens(map[string]bool{token: true}, func(m *Membership) { m.Dead = false })
}

// isDead reports whether a token is marked as refused.
func (k *Keys) isDead(token string) bool {
	return slices.ContainsFunc(k.Memberships, func(m *Membership) bool { return m.Token == token && m.Dead })
}

// ReadKeysRetryingArchive reads the keyring. If the token of the repository's archive is marked as refused, it
// tries that again first, since an archive never ends by itself: its folder may only have been away.
func (s *Seat) ReadKeysRetryingArchive(ctx context.Context) (*Keys, error) {
	keys, err := s.Keyring.Read()
	isDeadArchive := func(m *Membership) bool { return m.Archive && m.Dead }
	if err != nil || !slices.ContainsFunc(keys.Memberships, isDeadArchive) {
		return keys, err
	}
	archive := s.findArchive(keys, "")
	if archive == nil || !archive.Dead {
		return keys, nil
	}
	if _, refusal := s.Peek(ctx, archive.Who()); refusal == nil {
		s.markAlive(archive.Token)
	}
	return s.Keyring.Read()
}

// RecordEnd records that the server has refused the token of a call. The agent holds the dead
// membership from now on, so that its next calls are refused too, and do not go to the archive.
func (s *Seat) RecordEnd(token string) {
	s.updateTokens(map[string]bool{token: true}, func(m *Membership) {
		m.Dead = true
		if s.isAgent() && !s.holds(m) {
			m.Agents = append(m.Agents, s.Agent) // Those that have gone stay, since they may be resumed.
		}
	})
}

// RecordClose records that this seat has closed a token's room, and so is in it no longer.
func (s *Seat) RecordClose(token string) {
	s.updateTokens(map[string]bool{token: true}, func(m *Membership) {
		m.Dead = true
		m.removeHolder(s.Agent)
	})
}

// updateTokens changes the memberships that have one of some tokens. If the write fails, the next refusal repeats it.
func (s *Seat) updateTokens(tokens map[string]bool, change func(*Membership)) {
	hasToken := func(m *Membership) bool { return tokens[m.Token] && m.Server == s.URL }
	keys, _ := s.Keyring.Read()
	if !slices.ContainsFunc(keys.Memberships, hasToken) {
		return
	}
	_ = s.Keyring.Update(func(keys *Keys) {
		for _, m := range filter(keys.Memberships, hasToken) {
			change(m)
		}
	})
}

// IsMemberToken reports whether a token is of the kind that names its room and its alias.
func IsMemberToken(token string) bool { return strings.HasPrefix(token, "wbm_") }

// IsOperatorKey reports whether a token is of the kind that the operator has.
func IsOperatorKey(token string) bool { return strings.HasPrefix(token, "wbo_") }
