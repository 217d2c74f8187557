// Package claims holds advisory leases on a repository's files and folders.
package claims

import (
	"errors"
	"path"
	"slices"
	"strings"
	"time"
)

// Root is the path that claims the whole repository.
const Root = "."

// Claim is one member's lease on a path and all below it.
type Claim struct {
	Path    string    `json:"path"`
	Holder  string    `json:"holder"`
	Note    string    `json:"note,omitempty"`
	Minutes float64   `json:"minutes"`
	Taken   time.Time `json:"taken"`
}

// Until returns the end of the lease, given when its holder was last heard.
func (c Claim) Until(lastHeard time.Time) time.Time {
	if lastHeard.Before(c.Taken) {
		lastHeard = c.Taken
	}
	return lastHeard.Add(time.Duration(c.Minutes * float64(time.Minute)))
}

// Clean returns the repository-relative form of a file's path.
func Clean(name string) (string, error) {
	const longest = 500
	name = strings.ReplaceAll(strings.TrimSpace(name), `\`, "/")
	cleaned := path.Clean(name)
	switch {
	case name == "":
		return "", errors.New("is empty")
	case len(name) > longest:
		return "", errors.New("is longer than 500 bytes")
	case path.IsAbs(name) || strings.HasPrefix(name, "~/") || strings.HasPrefix(name[1:], ":/"):
		return "", errors.New("is absolute; give it relative to the repository's root")
	case cleaned == ".." || strings.HasPrefix(cleaned, "../"):
		return "", errors.New("leaves the repository")
	}
	return cleaned, nil
}

// Scope returns what a path or pattern claims: for a pattern, the folder above
// its first wildcard. A bracket that starts a name is none, as in app/[id]/page.tsx.
func Scope(pattern string) (string, error) {
	cleaned, err := Clean(pattern)
	if wildcard := strings.IndexAny(strings.ReplaceAll("/"+cleaned, "/[", "/_")[1:], "*?[{"); wildcard >= 0 {
		cleaned = path.Dir(cleaned[:wildcard] + "x")
	}
	return cleaned, err
}

// Covers reports whether name is scope or lies below it.
func Covers(scope, name string) bool {
	return scope == Root || scope == name || strings.HasPrefix(name, scope+"/")
}

// Table is a room's claims. Its methods return a new table and leave the old as it was.
type Table []Claim

// Against returns other members' claims that overlap any of the paths.
func (t Table) Against(alias string, paths []string) []Claim {
	return t.Where(func(claim Claim) bool {
		return claim.Holder != alias && slices.ContainsFunc(paths, func(name string) bool {
			return Covers(claim.Path, name) || Covers(name, claim.Path)
		})
	})
}

// Where returns the claims that keep accepts.
func (t Table) Where(keep func(Claim) bool) Table {
	var kept Table
	for _, claim := range t {
		if keep(claim) {
			kept = append(kept, claim)
		}
	}
	return kept
}

// Without returns the table less some of its claims.
func (t Table) Without(claims []Claim) Table {
	return t.Where(func(claim Claim) bool { return !slices.Contains(claims, claim) })
}

// With returns the table with a claim, in place of its holder's on that path.
func (t Table) With(added Claim) Table {
	return append(t.Where(func(claim Claim) bool { return claim.Holder != added.Holder || claim.Path != added.Path }), added)
}
