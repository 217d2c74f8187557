package claims

import (
	"cmp"
	"slices"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/limits"
	"whiteboard/rooms/internal/presence"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/words"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

const maxClaimsPerRoom = 5000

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

// Leased is the result of a Lease.
type Leased struct {
	Claimed  []ClaimView `json:"claimed,omitempty"`
	Released []ClaimView `json:"released,omitempty"`
	// Cited has an item for each claimed path that a standing entry cites.
	Cited []CitedClaim `json:"cited,omitempty"`
	// ArchiveUnread is set if the room's archive was too slow to be counted in Cited.
	ArchiveUnread bool `json:"archive_unread,omitempty"`
}

// CitedClaim names the standing entries that cite a path which was just claimed.
type CitedClaim struct {
	Path string `json:"path"`
	// Posts are the first few of Total.
	Posts []sections.ID `json:"posts"`
	Total int           `json:"total"`
}

// Change is what a Lease comes to.
type Change struct{ added, ended state.Claims }

// After returns the claims as the change leaves them. If a takeover has brought an overlapping
// claim since the change was decided, that claim gives way, as if the takeover had come second.
func (c Change) After(claims state.Claims) state.Claims {
	claims = without(claims, c.ended)
	for _, claim := range c.added {
		claims = without(claims, Against(claims, claim.Holder, claim.Path))
		claims = with(claims, claim)
	}
	return claims
}

// Decide returns the change that a lease asks for, whole, or else the refusal.
func Decide(room *state.Room, caller access.Caller, lease Lease, now time.Time) (Change, error) {
	paths, err := checkLease(room, caller, lease)
	if err != nil {
		return Change{}, err
	}
	var change Change
	standing := Standing(room, now)
	against := Against(standing, caller.Alias, paths...)
	switch {
	case lease.Force:
		change.ended = against
	case len(against) > 0 && !lease.Release:
		return Change{}, refuse(room, against, now)
	}
	keys := keysOf(paths)
	own := HeldBy(room, caller.Alias, now).Where(func(claim state.Claim) bool { return touches(lease, keys, claim) })
	if err := CheckGiveUp(room, caller, own); err != nil {
		return Change{}, err
	}
	if lease.Release {
		change.ended = append(change.ended, own...)
		return change, nil
	}
	for _, scope := range paths {
		change.added = append(change.added, state.Claim{
			Path: scope, Holder: caller.Alias, Note: lease.Note, Minutes: lease.Duration.Minutes(), Taken: now.UTC(), Typed: caller.Typed(),
		})
	}
	if len(change.After(standing)) > max(maxClaimsPerRoom, len(standing)) {
		return Change{}, reason.TooManyClaims.Refuse(reason.Facts{Limit: maxClaimsPerRoom})
	}
	return change, nil
}

// touches reports whether a lease ends or renews a claim of the caller's own.
func touches(lease Lease, paths []pathKey, claim state.Claim) bool {
	claimed := keyOf(claim.Path)
	if !lease.Release {
		return slices.Contains(paths, claimed)
	}
	return len(paths) == 0 || slices.ContainsFunc(paths, func(scope pathKey) bool { return scope.covers(claimed) })
}

// checkLease returns the distinct scopes that a lease names.
func checkLease(room *state.Room, caller access.Caller, lease Lease) ([]string, error) {
	err := cmp.Or(access.Check(room.Access(), caller, access.TakePart, access.Target{}), limits.Length("note", lease.Note, limits.NoteChars))
	if err == nil && lease.Force {
		err = access.Check(room.Access(), caller, access.ForceClaim, access.Target{})
	}
	longest := room.Server.Limits.Life
	switch {
	case err != nil:
		return nil, err
	case len(lease.Paths) == 0 && !lease.Release:
		return nil, reason.PathsEmpty.Err()
	case len(lease.Paths) > limits.PathsPerCall:
		return nil, reason.TooManyPaths.Refuse(reason.Facts{Limit: limits.PathsPerCall})
	case lease.Duration <= 0 || lease.Duration > longest:
		return nil, reason.BadLease.Refuse(reason.Facts{Amount: longest.Minutes()})
	}
	var paths []string
	for _, pattern := range lease.Paths {
		scope, err := scopeOf(pattern)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(keysOf(paths), keyOf(scope)) {
			paths = append(paths, scope)
		}
	}
	return paths, nil
}

func refuse(room *state.Room, against state.Claims, now time.Time) error {
	const mostNamed = 5
	facts := reason.Facts{Alias: against[0].Holder}
	for _, view := range Views(room, words.First(against, mostNamed), now) {
		named := reason.Claim{Holder: view.Holder, Path: view.Path, Note: view.Note, Until: view.Until, Left: view.Until.Sub(now)}
		if view.HolderSilent {
			named.Silent = presence.Situation(room, view.Holder, now)
		}
		facts.Claims = append(facts.Claims, named)
	}
	return reason.PathClaimed.Refuse(facts)
}

// Apply makes a change that is on disk already, and tells those whose claims it ends.
func Apply(room *state.Room, caller access.Caller, change Change, now time.Time) *Leased {
	room.SetSavedClaims(change.After(room.Claims))
	for _, claim := range change.ended {
		if claim.Holder != caller.Alias {
			room.Tell(claim.Holder, state.Item{Kind: state.Notice, Notice: reason.ClaimEnded.With(reason.Facts{Path: claim.Path})}, now)
		}
	}
	if len(change.ended) > 0 {
		room.RecordEvent(state.Event{Member: caller.Alias, Kind: "released", Text: words.List(change.ended.Paths())}, now)
	}
	if len(change.added) > 0 {
		room.RecordEvent(state.Event{Member: caller.Alias, Kind: "claimed", Text: words.List(change.added.Paths())}, now)
	}
	return &Leased{Claimed: Views(room, change.added, now), Released: Views(room, change.ended, now)}
}
