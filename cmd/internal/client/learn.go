package client

import (
	"context"
	"slices"
	"strings"
	"time"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/sections"
)

// Learn remembers that whoever sits here has made a successful call as someone.
func (s *Seat) Learn(ctx context.Context, who tools.Who) error {
	keys, err := s.Keyring.Read()
	if err != nil || who.Token == "" || strings.HasPrefix(who.Token, "wbo_") || slices.ContainsFunc(keys.Memberships, s.knows(who)) {
		return err
	}
	glimpse, err := Do[rooms.Glimpse](ctx, s.Client, "peek", tools.PeekArgs{Who: who})
	if err != nil {
		return err
	}
	learned := &Membership{
		Server: s.URL, Room: glimpse.Room, Alias: glimpse.Alias, Token: who.Token, Archive: glimpse.Mode == rooms.Archive,
		Worktree: s.Workspace.Root, Repository: s.Workspace.Repository, Used: time.Now().UTC(),
	}
	return s.Keyring.Update(func(keys *Keys) { s.record(keys, learned) })
}

// knows accepts a membership that the call adds nothing to, which spares most calls a write.
func (s *Seat) knows(who tools.Who) func(*Membership) bool {
	return func(m *Membership) bool {
		bound := slices.ContainsFunc(m.Agents, func(agent Agent) bool {
			return agent.ID == s.Agent.ID && agent.Client == s.Agent.Client && !agent.Ended
		})
		current := bound && m.Worktree == s.Workspace.Root && time.Since(m.Used) < time.Hour
		same := m.Server == s.URL && m.Token == who.Token && (m.proven() || m.Alias == sections.Slug(who.Author))
		return same && !m.Dead && (current || (m.Archive && s.Agent.ID != ""))
	}
}

func (s *Seat) record(keys *Keys, learned *Membership) {
	agent := s.Agent
	inRoom := func(m *Membership) bool { return m.Server == s.URL && m.Room == learned.Room }
	// With the room token anyone can type any alias, which says nothing about one that has its own.
	if !learned.proven() && slices.ContainsFunc(keys.Memberships, func(m *Membership) bool { return inRoom(m) && m.proven() && !m.Dead && m.heldBy(agent.ID) }) {
		return
	}
	keys.Memberships = slices.DeleteFunc(keys.Memberships, func(m *Membership) bool {
		same := inRoom(m) && m.Alias == learned.Alias && m.proven() == learned.proven()
		if same && m.Token == learned.Token {
			at := slices.IndexFunc(m.Agents, func(other Agent) bool { return other.ID == agent.ID })
			learned.Agents, agent.Borrowed = m.Agents, at < 0 || m.Agents[at].Borrowed
		}
		return same
	})
	for _, m := range keys.Memberships { // an alias of its own ends a loan, and an ended room's hold on it
		m.unbind(func(other Agent) bool {
			return other.ID == agent.ID && !learned.Archive && (m.Dead || (inRoom(m) && other.Borrowed))
		})
	}
	if keys.Memberships = append(keys.Memberships, learned); agent.ID != "" {
		learned.bind(agent)
	}
}

// Works asks the server whether a membership is still good, and takes it out of use if not.
func (s *Seat) Works(ctx context.Context, m *Membership) bool {
	_, err := Do[rooms.Glimpse](ctx, s.Client, "peek", tools.PeekArgs{Who: m.Who()})
	if isDead(err) {
		s.bury(m.Token)
	}
	return !isDead(err)
}

// bury takes a token out of use. It is kept, in case the server only had the wrong data folder.
func (s *Seat) bury(token string) { s.change(token, func(m *Membership) { m.Dead = true }) }

// Closed notes that whoever sits here has closed a token's room, and so is in it no longer.
func (s *Seat) Closed(token string) {
	s.change(token, func(m *Membership) {
		m.Dead = true
		m.unbind(func(agent Agent) bool { return agent.ID == s.Agent.ID })
	})
}

func (s *Seat) change(token string, change func(*Membership)) {
	has := func(m *Membership) bool { return m.Token == token && m.Server == s.URL }
	if keys, _ := s.Keyring.Read(); !slices.ContainsFunc(keys.Memberships, has) {
		return
	}
	_ = s.Keyring.Update(func(keys *Keys) {
		for _, m := range keys.Memberships {
			if has(m) {
				change(m)
			}
		}
	})
}
