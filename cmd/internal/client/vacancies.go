package client

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// OfferVacancies names the aliases of this worktree that no running agent holds, newest first.
func (s *Seat) OfferVacancies(ctx context.Context) []string {
	const most = 5
	keys, _ := s.Keyring.Read()
	vacant := slices.DeleteFunc(keys.Memberships, func(m *Membership) bool {
		here := m.Server == s.URL && m.Worktree == s.Workspace.Root
		return !here || m.Archive || m.Dead || !m.Vacant()
	})
	slices.Reverse(vacant)
	var offers []string
	for m, err := range s.NotDead(ctx, vacant) {
		offer := fmt.Sprintf("room_brief(room=%q, author=%q)", m.Room, m.Alias)
		if err == nil && !slices.Contains(offers, offer) {
			offers = append(offers, offer)
		}
		if len(offers) == most || IsUnreachable(err) {
			break
		}
	}
	if len(offers) == 0 {
		return nil
	}
	return []string{"Nobody is using these aliases of this worktree. If you are to carry on the work of one, call " + strings.Join(offers, " or ") + "; no token is needed."}
}
