package life

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"whiteboard/rooms/internal/posting"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// Record returns what outlives a room, as its archive will hold it, entries before replies.
func Record(room *state.Room) ([]*sections.Post, error) {
	for _, problem := range room.Catalog.Problems() {
		folder, _, _ := strings.Cut(problem.Path, "/")
		if sections.Section(folder).Type().Traits().Archived {
			return nil, reason.RecordFileUnreadable.Refuse(reason.Facts{Path: problem.Path, Cause: problem.Cause})
		}
	}
	origin := originOf(room)
	var entries, replies []*sections.Post
	for entry := range room.Board.Entries(sections.Filter{}, nil) {
		if !isKept(room.Board, entry) {
			continue
		}
		entries = append(entries, savedEntry(room, *entry, origin))
		for _, reply := range slices.Concat(room.Board.Replies(entry.ID), room.Board.Upkeep().Repins(entry.ID)) {
			saved := *reply
			saved.Origin = cmp.Or(reply.Origin, origin)
			replies = append(replies, &saved)
		}
	}
	slices.SortFunc(entries, sections.Compare)
	slices.SortFunc(replies, sections.Compare)
	return append(entries, replies...), nil
}

func originOf(room *state.Room) string {
	return room.Name() + "@" + room.Settings.Created.Time().UTC().Format(time.RFC3339Nano)
}

func isKept(board *sections.Board, entry *sections.Post) bool {
	if entry.Type == sections.Question {
		return len(view.Outcome(board, entry.ID)) > 0 && board.Status(entry.ID).Stands()
	}
	return entry.Type.Traits().Archived
}

func savedEntry(room *state.Room, entry sections.Post, origin string) *sections.Post {
	board := room.Board
	entry.Origin = cmp.Or(entry.Origin, origin)
	entry.Channel = cmp.Or(entry.Channel, room.Name())
	// A revision that ends with nothing standing leaves the archive's own text standing, as the overlay has shown.
	if !board.Status(board.Latest(board.Post(entry.ID)).ID).Stands() {
		entry.Supersedes = slices.DeleteFunc(slices.Clone(entry.Supersedes), func(id sections.ID) bool { return board.Post(id) == nil })
	}
	return &entry
}

// LeftOut counts, by section, the standing entries that are not in the record.
func LeftOut(room *state.Room, record []*sections.Post) []view.Count {
	saved := map[string]int{}
	for _, post := range record {
		if post.IsEntry() && room.Board.Status(post.ID).Stands() {
			saved[string(post.Type.Section())]++
		}
	}
	var leftOut []view.Count
	counts, _ := view.Counts(room.Board)
	for _, count := range counts {
		if lost := count.Entries - saved[count.Name]; lost != 0 {
			leftOut = append(leftOut, view.Count{Name: count.Name, Entries: lost})
		}
	}
	return leftOut
}

// CheckIntake returns why an archive cannot take a record, or nil. It may have some of the posts already.
func CheckIntake(archive *state.Room, record []*sections.Post) error {
	missing, bytes := 0, 0
	for _, post := range record {
		present := archive.Board.Post(post.ID)
		switch {
		case present == nil:
			missing++
			bytes += len(post.Body)
		case len(present.Redactions) > 0: // it differs by what was removed from it
		case present.Body != post.Body || present.Title != post.Title:
			return reason.ArchiveHasID.Refuse(reason.Facts{ID: post.ID, Path: archive.Catalog.File(post.ID).Path})
		}
	}
	return posting.CheckSpace(archive, missing, bytes)
}
