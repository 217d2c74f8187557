// Package claims holds the rules of advisory leases on a repository's files and folders.
package claims

import (
	"slices"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/presence"
	"whiteboard/rooms/internal/state"
	"whiteboard/sections"
)

// TakenOverFor is the lease on a path that comes with a takeover.
const TakenOverFor = time.Hour

// ClaimView is a claim as it stands.
type ClaimView struct {
	Path   string    `json:"path"`
	Holder string    `json:"holder"`
	Note   string    `json:"note,omitempty"`
	Until  time.Time `json:"until"`
	// HolderSilent flags a claim whose holder may have stopped.
	HolderSilent bool `json:"holder_silent,omitempty"`
}

// until returns the end of a lease, which runs from its holder's last call.
func until(room *state.Room, claim state.Claim, now time.Time) time.Time {
	from := presence.LastHeard(room, room.Member(claim.Holder), now)
	if from.Before(claim.Taken) {
		from = claim.Taken
	}
	return from.Add(time.Duration(claim.Minutes * float64(time.Minute)))
}

// Standing returns the claims that have not lapsed, and whose holders have not left.
func Standing(room *state.Room, now time.Time) state.Claims {
	return room.Claims.Where(func(claim state.Claim) bool {
		holder := room.Member(claim.Holder)
		return holder != nil && !holder.HasReleasedWork() && now.Before(until(room, claim, now))
	})
}

// DropLapsed keeps a lease from coming back with its holder's next call.
func DropLapsed(room *state.Room, now time.Time) {
	if standing := Standing(room, now); len(standing) < len(room.Claims) {
		room.SetClaims(standing)
	}
}

// HeldBy returns a member's standing claims.
func HeldBy(room *state.Room, alias string, now time.Time) state.Claims {
	return Standing(room, now).Where(func(claim state.Claim) bool { return claim.Holder == alias })
}

// Against returns the claims of other members that overlap any of the paths.
func Against(claims state.Claims, alias string, paths ...string) state.Claims {
	keys := keysOf(paths)
	return claims.Where(func(claim state.Claim) bool {
		return claim.Holder != alias && slices.ContainsFunc(keys, keyOf(claim.Path).overlaps)
	})
}

// heldOn returns a member's claims on one path, however they spell it.
func heldOn(claims state.Claims, alias, name string) state.Claims {
	key := keyOf(name)
	return claims.Where(func(claim state.Claim) bool { return claim.Holder == alias && keyOf(claim.Path) == key })
}

func without(claims, ended state.Claims) state.Claims {
	return claims.Where(func(claim state.Claim) bool { return !slices.Contains(ended, claim) })
}

// with adds a claim, in place of its holder's on that path.
func with(claims state.Claims, added state.Claim) state.Claims {
	others := without(claims, heldOn(claims, added.Holder, added.Path))
	return append(others, added)
}

// Views returns some claims as they stand.
func Views(room *state.Room, claims state.Claims, now time.Time) []ClaimView {
	var views []ClaimView
	for _, claim := range claims {
		views = append(views, ClaimView{
			Path: claim.Path, Holder: claim.Holder, Note: claim.Note, Until: until(room, claim, now),
			HolderSilent: presence.Of(room, claim.Holder, now) == state.Silent,
		})
	}
	return views
}

func targetOf(claim state.Claim) access.Target {
	return access.Target{Owner: claim.Holder, Proven: !claim.Typed}
}

// CheckGiveUp returns why the caller may not end or change one of these claims, or nil.
func CheckGiveUp(room *state.Room, caller access.Caller, claims state.Claims) error {
	for _, claim := range claims {
		if err := access.Check(room.Access(), caller, access.GiveUp, targetOf(claim)); err != nil {
			return err
		}
	}
	return nil
}

// ReleaseAll ends every claim that the caller may give up.
func ReleaseAll(room *state.Room, caller access.Caller) {
	kept := room.Claims.Where(func(claim state.Claim) bool {
		return !access.Allows(room.Access(), caller, access.GiveUp, targetOf(claim))
	})
	if len(kept) < len(room.Claims) {
		room.SetClaims(kept)
	}
}

// PassOn moves the claims that a takeover names to its author, unless others hold those paths by now.
// A claim that the author may not give up stays as it is.
func PassOn(room *state.Room, takeover *sections.Post, now time.Time) {
	taker, from := access.AuthorOf(takeover), takeover.Data.From
	claims := Standing(room, now).Where(func(claim state.Claim) bool {
		return claim.Holder != from || claim.Taken.After(takeover.Created)
	})
	for _, name := range takeover.Data.Claims {
		scope, err := scopeOf(name)
		if err != nil || len(Against(claims, taker.Alias, scope)) > 0 {
			continue
		}
		replaced := heldOn(claims, taker.Alias, scope)
		if CheckGiveUp(room, taker, replaced) != nil {
			continue
		}
		claims = with(claims, state.Claim{
			Path: scope, Holder: taker.Alias, Note: "from " + from, Minutes: TakenOverFor.Minutes(), Taken: takeover.Created, Typed: taker.Typed(),
		})
	}
	room.SetClaims(claims)
}
