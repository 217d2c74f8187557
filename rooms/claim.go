package rooms

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"whiteboard/rooms/internal/claims"
	"whiteboard/rooms/internal/inbox"
	"whiteboard/rooms/internal/presence"
)

// Bounds on claims.
const (
	maxPathsPerCall  = 50
	maxClaimsPerRoom = 5000
)

// Lease is a request to claim or release paths.
type Lease struct {
	// Paths are repository-relative. With Release, none means all of the caller's.
	Paths    []string
	Duration time.Duration
	Note     string
	Release  bool
	// Force lets the moderator end other members' claims.
	Force bool
}

// ClaimView is a claim as it stands.
type ClaimView struct {
	Path   string    `json:"path"`
	Holder string    `json:"holder"`
	Note   string    `json:"note,omitempty"`
	Until  time.Time `json:"until"`
	// HolderSilent flags a claim whose holder may have stopped.
	HolderSilent bool `json:"holder_silent,omitempty"`
}

// Leased is the result of Claim.
type Leased struct {
	Claimed  []ClaimView `json:"claimed,omitempty"`
	Released []ClaimView `json:"released,omitempty"`
}

func (l *live) holds(claim claims.Claim, clock presence.Clock) bool {
	m := l.Members[claim.Holder]
	return m != nil && m.Declared != presence.Left && clock.Now.Before(claim.Until(m.LastHeard(clock)))
}

func (l *live) standingClaims() claims.Table {
	clock := l.clock()
	return l.claims.Where(func(claim claims.Claim) bool { return l.holds(claim, clock) })
}

// dropLapsedClaims keeps a lease from coming back with its holder's next call.
func (l *live) dropLapsedClaims() {
	if standing := l.standingClaims(); len(standing) < len(l.claims) {
		l.claims, l.stale.claims = standing, true
	}
}

func (l *live) claimsOf(alias string) claims.Table {
	return l.standingClaims().Where(func(claim claims.Claim) bool { return claim.Holder == alias })
}

func (l *live) claimViews(table claims.Table) []ClaimView {
	var views []ClaimView
	clock := l.clock()
	for _, claim := range table {
		views = append(views, ClaimView{
			Path: claim.Path, Holder: claim.Holder, Note: claim.Note, Until: claim.Until(l.Members[claim.Holder].LastHeard(clock)),
			HolderSilent: l.stateOf(claim.Holder) == presence.Silent,
		})
	}
	return views
}

// Claim takes or gives up advisory leases: all that are asked for, or none.
func (s *Session) Claim(lease Lease) (*Leased, error) {
	l := s.live
	paths, err := s.checkLease(lease)
	if err != nil {
		return nil, err
	}
	var result *Leased
	err = l.change(func() error {
		l.claiming.Lock()
		defer l.claiming.Unlock()
		edit, data, err := s.planLease(lease, paths)
		if err != nil {
			return err
		}
		if err := l.writeState(claimsFile, data); err != nil {
			return l.store.failed(l.name, err)
		}
		defer l.lock()()
		result = &Leased{Claimed: l.claimViews(edit.added), Released: l.claimViews(edit.ended)}
		l.claims = edit.apply(l.claims)
		s.announce(edit)
		return nil
	})
	return result, err
}

func (s *Session) checkLease(lease Lease) ([]string, error) {
	switch err := cmp.Or(s.needAlias("board_claim"), checkLength("note", lease.Note, maxNoteChars)); {
	case err != nil:
		return nil, err
	case lease.Force && !s.moderator:
		return nil, Errorf(CodeForbidden, "Only the moderator, with its member token, can force a claim. Ask the holder with board_ask.")
	case len(lease.Paths) == 0 && !lease.Release:
		return nil, Errorf(CodeInvalid, `paths is empty. Name files or folders, as in paths=["api/payments.go", "web/"].`)
	case len(lease.Paths) > maxPathsPerCall:
		return nil, Errorf(CodeLimit, "One call claims at most %d paths. Claim their folder instead.", maxPathsPerCall)
	case lease.Duration <= 0 || lease.Duration > s.live.store.limits.Life:
		return nil, Errorf(CodeInvalid, "minutes must be more than 0, and at most %g.", s.live.store.limits.Life.Minutes())
	}
	var paths []string
	for _, pattern := range lease.Paths {
		scope, err := claims.Scope(pattern)
		if err != nil {
			return nil, Errorf(CodeInvalid, "The path %.200q %v.", pattern, err)
		}
		if !slices.Contains(paths, scope) {
			paths = append(paths, scope)
		}
	}
	return paths, nil
}

type claimEdit struct{ added, ended claims.Table }

func (e claimEdit) apply(table claims.Table) claims.Table {
	table = table.Without(e.ended)
	for _, claim := range e.added {
		table = table.With(claim)
	}
	return table
}

// planLease returns the change, and the content of the claims file after it.
func (s *Session) planLease(lease Lease, paths []string) (edit claimEdit, data []byte, err error) {
	l := s.live
	defer l.lock()()
	l.dropLapsedClaims()
	against := l.claims.Against(s.alias, paths)
	switch {
	case lease.Force:
		edit.ended = against
	case len(against) > 0 && !lease.Release:
		return edit, nil, l.refuseClaim(against)
	}
	if lease.Release {
		edit.ended = append(edit.ended, l.claimsOf(s.alias).Where(func(claim claims.Claim) bool {
			return len(paths) == 0 || slices.ContainsFunc(paths, func(scope string) bool { return claims.Covers(scope, claim.Path) })
		})...)
		paths = nil
	}
	for _, scope := range paths {
		edit.added = append(edit.added, claims.Claim{Path: scope, Holder: s.alias, Note: lease.Note, Minutes: lease.Duration.Minutes(), Taken: time.Now().UTC()})
	}
	next := edit.apply(l.claims)
	if len(next) > max(maxClaimsPerRoom, len(l.claims)) {
		return edit, nil, Errorf(CodeLimit, "A room holds at most %d claims. Claim folders instead of files.", maxClaimsPerRoom)
	}
	data, err = json.Marshal(next)
	return edit, data, err
}

func (l *live) refuseClaim(against claims.Table) error {
	var lines []string
	for _, view := range l.claimViews(head(against, 5)) {
		line := fmt.Sprintf("%s holds %q until %s (%s from now)", view.Holder, view.Path, view.Until.UTC().Format("15:04 UTC"), Spell(time.Until(view.Until)))
		if view.Note != "" {
			line += fmt.Sprintf(", noting %q", view.Note)
		}
		if view.HolderSilent {
			line += ", but " + l.situation(view.Holder)
		}
		lines = append(lines, line+".")
	}
	return Errorf(CodeConflict, "Nothing was claimed. %s\nWork elsewhere, or ask with board_ask(to=%q).", strings.Join(lines, " "), against[0].Holder)
}

func (s *Session) announce(edit claimEdit) {
	l := s.live
	for _, claim := range edit.ended {
		if claim.Holder != s.alias {
			l.tell(claim.Holder, inbox.Item{Kind: inbox.Notice, Text: fmt.Sprintf("The moderator ended your claim on %q.", claim.Path)})
		}
	}
	for _, change := range []struct {
		kind  string
		table claims.Table
	}{{"released", edit.ended}, {"claimed", edit.added}} {
		if len(change.table) > 0 {
			l.happen(Event{Member: s.alias, Kind: change.kind, Text: listed(pathsOf(change.table))})
		}
	}
}

func pathsOf(table claims.Table) []string {
	var paths []string
	for _, claim := range table {
		paths = append(paths, claim.Path)
	}
	return paths
}
