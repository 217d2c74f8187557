package work

import (
	"cmp"
	"slices"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/claims"
	"whiteboard/rooms/internal/limits"
	"whiteboard/rooms/internal/overlap"
	"whiteboard/rooms/internal/presence"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/words"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// sightingLasts allows for a person who is slow to permit the call that a separate report is for.
const sightingLasts = 2 * time.Minute

// Report is what a member's client has seen. Every field may be empty.
type Report struct {
	// Idle says that the agent's turn has ended; Left, that its session has.
	Idle, Left bool
	// Worktree has a fingerprint only just before a call that needs one.
	Worktree sections.Worktree
	// Changes lists the files that differ from content that was checked earlier.
	Changes []tasks.Change
	// Editing lists the paths that it is about to edit; Edited, those that it has.
	Editing, Edited []string
	// EditedIn is where. Without it, that is Worktree, in any repository.
	EditedIn state.Checkout
	// File makes it a report of that file alone, for RecordFile.
	File *FileReport
}

// RecordReport takes in what the caller's client has seen. It returns who has claimed the paths that are being edited.
func RecordReport(room *state.Room, caller access.Caller, report Report, now time.Time) (holders []string, err error) {
	editing, editingErr := cleanPaths(report.Editing)
	edited, editedErr := cleanPaths(report.Edited)
	sighting, sightingErr := Sight(report.Worktree, report.Changes)
	if err := cmp.Or(access.Check(room.Access(), caller, access.TakePart, access.Target{}), editingErr, editedErr, sightingErr); err != nil {
		return nil, err
	}
	member := room.ChangeMember(caller.Alias)
	member.MoveTo(report.Worktree, now)
	member.Idle = report.Idle
	member.Sighting = sighting
	member.SightedAt = now
	if len(edited) > 0 {
		recordEdits(room, caller.Alias, edited, now)
	}
	overlap.Record(room, caller.Alias, report.EditedIn, edited, now)
	if report.Left {
		leave(room, caller, now)
	}
	for _, claim := range claims.Against(claims.Standing(room, now), caller.Alias, editing...) {
		if !slices.Contains(holders, claim.Holder) {
			holders = append(holders, claim.Holder)
		}
	}
	return holders, nil
}

// leave ends a session. A member that is done stays done, and an archive's members never leave.
func leave(room *state.Room, caller access.Caller, now time.Time) {
	claims.ReleaseAll(room, caller)
	if room.Member(caller.Alias).Declared != state.Done && !room.IsArchive() {
		room.RecordEvent(state.Event{Member: caller.Alias, Kind: string(state.Left)}, now)
		presence.Declare(room, caller, state.Left, now)
	}
}

func recordEdits(room *state.Room, alias string, paths []string, now time.Time) {
	const mostTrespasses = 20
	member, standing := room.ChangeMember(alias), claims.Standing(room, now)
	member.Progress = now
	for _, name := range paths {
		if len(claims.Against(standing, alias, name)) > 0 && !slices.Contains(member.Trespasses, name) {
			member.Trespasses = append(words.Last(member.Trespasses, mostTrespasses-1), name)
		}
	}
	text := words.Clip(words.List(paths), state.EventTextChars)
	if last := room.LastEvent(); last.Member != alias || last.Text != text {
		room.RecordEvent(state.Event{Member: alias, Kind: "touched", Text: text}, now)
	}
}

func cleanPaths(paths []string) ([]string, error) {
	var cleaned []string
	for _, name := range words.First(paths, limits.PathsPerCall) {
		clean, err := claims.Clean(name)
		if err != nil {
			return nil, err
		}
		cleaned = append(cleaned, clean)
	}
	return cleaned, nil
}

func validateWorktree(worktree sections.Worktree) error {
	for _, hash := range []string{worktree.Commit, worktree.Fingerprint, worktree.Expanded, worktree.Snapshot} {
		if hash != "" && !sections.IsHash(hash) {
			return reason.BadHash.Refuse(reason.Facts{Given: hash})
		}
	}
	return cmp.Or(
		limits.Length("path", worktree.Path, limits.NoteChars),
		limits.Length("branch", worktree.Branch, limits.RefChars),
		limits.Length("unsaved", worktree.Unsaved, limits.NoteChars),
	)
}

// Sight checks what was reported of a worktree. It returns nil if that has no fingerprint.
func Sight(worktree sections.Worktree, changes []tasks.Change) (*tasks.Sighting, error) {
	const mostChanges = 10
	if err := validateWorktree(worktree); err != nil {
		return nil, err
	}
	hasTooManyPaths := func(change tasks.Change) bool { return len(change.Paths) > limits.PathsPerCall }
	if len(changes) > mostChanges || slices.ContainsFunc(changes, hasTooManyPaths) {
		return nil, reason.TooManyChanges.Refuse(reason.Facts{Limit: mostChanges, Count: limits.PathsPerCall})
	}
	if worktree.Fingerprint == "" {
		return nil, nil
	}
	return &tasks.Sighting{Worktree: worktree, Changes: changes}, nil
}

// TakeSighting returns the caller's worktree as it is now, or nil. carried came with
// this call. Without it, a separate report serves one call, since the next may come after an edit.
func TakeSighting(room *state.Room, alias string, carried *tasks.Sighting, now time.Time) *tasks.Sighting {
	member := room.Member(alias)
	if member == nil {
		return carried
	}
	reported := member.Sighting
	member.Sighting = nil
	switch {
	case carried != nil:
		room.ChangeMember(alias).MoveTo(carried.Worktree, now)
		return carried
	case now.Sub(member.SightedAt) > sightingLasts:
		return nil
	}
	return reported
}
