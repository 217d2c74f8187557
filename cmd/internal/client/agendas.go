package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// Agendas returns what awaits the user in each of their rooms on this seat's server, by the room's name.
// A room that fails does not hide the others: the result then comes with an error.
// A room that has ended is passed over. One that has shut the user out fails once, and then its token is not tried again.
func (s *Seat) Agendas(ctx context.Context, since string) ([]*rooms.Agenda, error) {
	if s.Given.Token != "" {
		agenda, err := Do[rooms.Agenda](ctx, s.Client, "agenda", tools.AgendaArgs{Who: s.Given, Since: since})
		if err != nil {
			return nil, err
		}
		return []*rooms.Agenda{agenda}, nil
	}
	keys, err := s.ReadKeysRetryingArchive(ctx)
	if err != nil {
		return nil, err
	}
	var agendas []*rooms.Agenda
	var failures []error
	dead := map[string]bool{}
	defer s.markDead(dead)
	visited := map[string]bool{}
	for _, m := range s.membershipsForAgendas(keys) {
		borrowed := s.borrows(m)
		if borrowed && visited[m.Room] { // it could add nothing
			continue
		}
		agenda, err := Do[rooms.Agenda](ctx, s.Client, "agenda", tools.AgendaArgs{Who: m.Who(), Since: since, Borrowed: borrowed})
		switch {
		case IsUnreachable(err):
			return agendas, err
		case reason.Of(err) == reason.RoomRemoved: // Its folder may come back.
			continue
		case IsTokenDead(err):
			dead[m.Token] = true
			if !borrowed && reason.Of(err) == reason.TokenDead {
				failures = append(failures, fmt.Errorf("%s: %w", m.Room, err))
			}
			continue
		case err != nil:
			failures = append(failures, fmt.Errorf("%s: %w", m.Room, err))
		case visited[m.Room]:
			agendas = append(agendas, withoutRepeats(agenda, agendas))
		default:
			agendas = append(agendas, agenda)
		}
		visited[m.Room] = true
	}
	return agendas, errors.Join(failures...)
}

// membershipsForAgendas returns the live memberships that the flags allow, by room, with the user's own first.
func (s *Seat) membershipsForAgendas(keys *Keys) []*Membership {
	want := wanted{room: sections.Slug(s.Given.Room), alias: sections.Slug(s.Given.Author)}
	live := onePerMember(filter(keys.Memberships, func(m *Membership) bool {
		return m.Server == s.URL && !m.Dead && want.allowsRoom(m) && want.allowsAlias(m)
	}))
	own := filter(live, func(m *Membership) bool { return !s.borrows(m) })
	ordered := slices.Concat(own, filter(live, s.borrows))
	slices.SortStableFunc(ordered, func(a, b *Membership) int { return cmp.Compare(a.Room, b.Room) })
	return ordered
}

// borrows reports whether a membership is an agent's, and the user has not named it. An alias in an archive is the user's.
func (s *Seat) borrows(m *Membership) bool {
	joinedByAgent := slices.ContainsFunc(m.Agents, func(agent Agent) bool { return !agent.Borrowed })
	return joinedByAgent && !m.Archive && s.Given.Author == ""
}

// withoutRepeats takes out of a second alias's agenda what the earlier ones of its room have.
func withoutRepeats(agenda *rooms.Agenda, earlier []*rooms.Agenda) *rooms.Agenda {
	listed := map[sections.ID]bool{}
	for _, other := range earlier {
		if other.Room != agenda.Room {
			continue
		}
		for _, duty := range other.Duties {
			listed[duty.ID] = true
		}
	}
	agenda.Duties = slices.DeleteFunc(agenda.Duties, func(duty rooms.PostView) bool { return listed[duty.ID] })
	agenda.Events = nil
	agenda.EventsLost = false
	return agenda
}

// OtherServers returns the addresses, other than this seat's, at which the user is in a room.
func (s *Seat) OtherServers() (addresses []string) {
	keys, _ := s.Keyring.Read() // Agendas reports a keyring that cannot be read
	for _, m := range keys.Memberships {
		if !m.Dead && m.Server != s.URL && !slices.Contains(addresses, m.Server) {
			addresses = append(addresses, m.Server)
		}
	}
	return addresses
}
