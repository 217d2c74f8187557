package state

import "time"

// Claim is one member's lease on a path and all below it.
type Claim struct {
	Path    string    `json:"path"`
	Holder  string    `json:"holder"`
	Note    string    `json:"note,omitempty"`
	Minutes float64   `json:"minutes"`
	Taken   time.Time `json:"taken"`
	// Typed is set if its holder's name was only typed.
	Typed bool `json:"typed,omitempty"`
}

// Claims is a list of claims. One that is in use is never changed, but replaced.
type Claims []Claim

// Where returns the claims that keep accepts.
func (c Claims) Where(keep func(Claim) bool) Claims {
	var kept Claims
	for _, claim := range c {
		if keep(claim) {
			kept = append(kept, claim)
		}
	}
	return kept
}

// Paths returns the path of each claim.
func (c Claims) Paths() []string {
	var paths []string
	for _, claim := range c {
		paths = append(paths, claim.Path)
	}
	return paths
}

// SetClaims replaces the room's claims.
func (r *Room) SetClaims(claims Claims) {
	r.Claims = claims
	r.MarkUnsaved(ClaimList)
}

// SetSavedClaims is SetClaims for a change that is on disk already.
func (r *Room) SetSavedClaims(claims Claims) { r.Claims = claims }
