package posting

import (
	"cmp"
	"fmt"
	"slices"

	"whiteboard/rooms/internal/state"
	"whiteboard/sections"
)

// What the next version of an imported record takes over from the board, and what it owes to it.

// carriedPins returns a version's pins, with those of the version before it for each link to lines that both have.
// The numbers in a link age with the code, so pinning them anew would guard other lines, or accept a change unseen.
func carriedPins(board *sections.Board, fresh *sections.Pins, head *sections.Post) *sections.Pins {
	if fresh == nil {
		return nil
	}
	return cmp.Or(storable(fresh.WithLinesOf(board.Upkeep().AllPins(head)...)), fresh)
}

// RepliesOwed returns the replies that must follow a version of a record, which is on the board now.
func RepliesOwed(room *state.Room, importer Importer, version *sections.Post) []*sections.Post {
	owed := carriedReplies(room.Board, version)
	retired := room.Board.Records().Displaced(version)
	if !version.Declared().Stands() || len(version.Record.SupersededBy) > 0 {
		retired = append(retired, version)
	}
	for _, record := range retired {
		owed = append(owed, disputesOfRevisions(room.Board, importer, record)...)
	}
	return owed
}

// carriedReplies returns copies of the replies that gave a record its standing, if its file was only renamed, or has come back.
func carriedReplies(board *sections.Board, version *sections.Post) []*sections.Post {
	earlier := lastWithAFile(board, version)
	if earlier == nil || earlier.Record.Digest != version.Record.Digest || version.Record.Removed {
		return nil
	}
	var copies []*sections.Post
	disputes := board.Disputes(earlier)
	for _, reply := range board.Replies(earlier.ID) {
		withdrawsIt := reply.Type == sections.Withdraw && reply.Target() == earlier.ID
		if withdrawsIt || slices.Contains(disputes, reply) {
			copied := *reply
			copied.ID = ""
			copied.Thread = version.ID
			copied.ReplyTo = ""
			copies = append(copies, &copied)
		}
	}
	return copies
}

// lastWithAFile returns the imported version before this one, past any removal, or nil.
func lastWithAFile(board *sections.Board, version *sections.Post) *sections.Post {
	earlier := earlierText(board, version)
	if earlier != nil && earlier.Record.IsImported() && earlier.Record.Removed {
		earlier = earlierText(board, earlier)
	}
	if earlier == nil || !earlier.Record.IsImported() {
		return nil
	}
	return earlier
}

// disputesOfRevisions disputes, once, each text that was written on the board in place of a record which its repository has retired.
func disputesOfRevisions(board *sections.Board, importer Importer, record *sections.Post) []*sections.Post {
	sources := []string{record.Record.Path}
	saysTheSame := func(reply *sections.Post) bool {
		return reply.Type == sections.Dispute && slices.Equal(reply.Sources, sources)
	}
	var disputes []*sections.Post
	for _, revision := range board.Revisions(record) {
		if revision.Record.IsImported() || !board.Status(revision.ID).InForce() || slices.ContainsFunc(board.Replies(revision.ID), saysTheSame) {
			continue
		}
		disputes = append(disputes, &sections.Post{
			Type: sections.Dispute, Thread: revision.ID, Author: importer.Caller.Name(), Via: importer.Caller.Via, Sources: sources,
			Body: fmt.Sprintf("This revises %s, which an import found to be no longer in force. Withdraw it, or resolve this dispute if it still holds.", record.ID),
		})
	}
	return disputes
}
