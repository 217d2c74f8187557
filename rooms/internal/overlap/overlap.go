// Package overlap tells two members that they edit the same files in different worktrees.
package overlap

import (
	"cmp"
	"slices"
	"time"

	"whiteboard/rooms/internal/claims"
	"whiteboard/rooms/internal/limits"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/words"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// Bounds on what is kept of one member. Beyond them the oldest go.
const (
	mostPaths    = 200
	mostPartners = 40
	mostNames    = 8
)

// quietFor is the least time between two notices about one member.
const quietFor = 2 * time.Minute

// Record takes in the clean paths that a member has just edited, which may be none, and gives the notices that are due.
func Record(room *state.Room, alias string, in state.Checkout, paths []string, now time.Time) {
	if room.IsArchive() { // its members never leave, so their edits would overlap for ever
		return
	}
	if len(paths) > 0 {
		remember(room.ChangeMember(alias), in, paths)
		findOverlaps(room, alias, unclaimed(room, paths, now), now)
	}
	tell(room, alias, now)
}

func remember(member *state.Member, in state.Checkout, paths []string) {
	checkout := state.Checkout{Path: words.Clip(cmp.Or(in.Path, member.Worktree.Path), limits.NoteChars)}
	for _, name := range words.First(in.Repository, mostNames) {
		checkout.Repository = append(checkout.Repository, words.Clip(name, limits.RefChars))
	}
	edits := &member.Edits
	if edits.In.Path != checkout.Path {
		edits.Paths = nil
	}
	edits.In = checkout
	for _, name := range paths {
		edits.Paths = slices.DeleteFunc(edits.Paths, func(earlier string) bool { return earlier == name })
		edits.Paths = append(words.Last(edits.Paths, mostPaths-1), name)
	}
}

// unclaimed leaves out the paths under anyone's claim, which has its own warning.
func unclaimed(room *state.Room, paths []string, now time.Time) []string {
	standing := claims.Standing(room, now)
	return slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return len(claims.Against(standing, "", name)) > 0 })
}

func findOverlaps(room *state.Room, alias string, paths []string, now time.Time) {
	member := room.Member(alias)
	for _, otherAlias := range room.Roster.Aliases() {
		other := room.Member(otherAlias)
		if other.Declared == state.Left || !mustMerge(member.Edits.In, other.Edits.In) {
			continue
		}
		shared := slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return !slices.Contains(other.Edits.Paths, name) })
		if len(shared) > 0 {
			addShared(&member.Edits, otherAlias, shared)
			addShared(&room.ChangeMember(otherAlias).Edits, alias, shared)
			tell(room, otherAlias, now)
		}
	}
}

// mustMerge reports whether two checkouts are different worktrees of one repository. One with no names fits any repository.
func mustMerge(a, b state.Checkout) bool {
	if a.Path == "" || b.Path == "" || a.Path == b.Path {
		return false
	}
	if len(a.Repository) == 0 || len(b.Repository) == 0 {
		return true
	}
	return sections.ShareAName(a.Repository, b.Repository)
}

func addShared(edits *state.Edits, with string, paths []string) {
	at := slices.IndexFunc(edits.Overlaps, func(overlap state.Overlap) bool { return overlap.With == with })
	if at < 0 {
		edits.Overlaps = append(words.Last(edits.Overlaps, mostPartners-1), state.Overlap{With: with})
		at = len(edits.Overlaps) - 1
	}
	overlap := &edits.Overlaps[at]
	for _, name := range paths {
		if !slices.Contains(overlap.Told, name) && !slices.Contains(overlap.Untold, name) {
			overlap.Untold = append(words.Last(overlap.Untold, mostPaths-1), name)
		}
	}
}

// tell adds untold paths to a notice that no result has held yet, which wakes nobody again. Otherwise they get a new one, once quietFor has passed.
func tell(room *state.Room, alias string, now time.Time) {
	member := room.Member(alias)
	for i := range member.Edits.Overlaps {
		overlap := &member.Edits.Overlaps[i]
		if len(overlap.Untold) == 0 {
			continue
		}
		unread := slices.IndexFunc(member.News, func(item state.Item) bool { return partnerIn(item) == overlap.With && !item.Ride.Whole })
		switch {
		case room.Member(overlap.With) == nil || room.Member(overlap.With).Declared == state.Left:
			overlap.Untold = nil
		case unread >= 0:
			member.News[unread].Notice = extendNotice(overlap)
		case now.Sub(overlap.ToldAt) >= quietFor:
			overlap.InNotice = 0
			overlap.ToldAt = now
			room.Tell(alias, state.Item{Kind: state.Notice, Notice: extendNotice(overlap)}, now)
		}
		room.ChangeMember(alias)
	}
}

// extendNotice counts the untold paths as told by the latest notice, and returns its words.
func extendNotice(overlap *state.Overlap) *reason.Statement {
	overlap.InNotice += len(overlap.Untold)
	overlap.Told = words.Last(append(overlap.Told, overlap.Untold...), mostPaths)
	overlap.Untold = nil
	named := slices.Clone(words.First(words.Last(overlap.Told, overlap.InNotice), mostNames))
	return reason.FilesOverlap.With(reason.Facts{Alias: overlap.With, Names: named, Count: overlap.InNotice - len(named)})
}

// partnerIn returns the other member of a notice of overlap, and "" for any other item.
func partnerIn(item state.Item) string {
	if item.Notice == nil || item.Notice.Reason != reason.FilesOverlap {
		return ""
	}
	return item.Notice.Facts.Alias
}

// Partner is a member of whose overlap the caller has an unread notice.
type Partner struct {
	Alias    string            `json:"alias"`
	Worktree sections.Worktree `json:"worktree"`
	// Since is the time of the notice, and tells it from a later one.
	Since time.Time `json:"since"`
	// Files counts the notice's files. It grows as further ones join.
	Files int `json:"files,omitempty"`
	// Sent is set if the notice has ridden whole on a result.
	Sent bool `json:"sent,omitempty"`
}

// Unread returns the partners of a member's unread notices.
func Unread(room *state.Room, alias string) []Partner {
	var partners []Partner
	for _, item := range room.Member(alias).News {
		if other := room.Member(partnerIn(item)); other != nil {
			files := len(item.Notice.Facts.Names) + item.Notice.Facts.Count
			partners = append(partners, Partner{Alias: partnerIn(item), Worktree: other.Worktree, Since: item.At, Files: files, Sent: item.Ride.Whole})
		}
	}
	return partners
}
