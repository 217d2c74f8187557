package summary

import (
	"slices"
	"strings"

	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/sections"
)

// namedBytes is the part of a brief for the texts that a member's work names.
const namedBytes = 2400

// ShowNamed adds to a brief the decisions and contracts that the member needs to begin, and makes it their reader.
// One that is too long is left to a read. So is one in doubt, since a read shows its thread.
func ShowNamed(room *state.Room, brief *Brief, budget *view.Budget) {
	share := budget.Share(namedBytes)
	ofTasks := contractsOfNewTasks(room, brief.Alias)
	for _, listed := range slices.Concat(brief.Decisions.Posts, brief.Contracts.Posts) {
		post := room.Board.Post(listed.ID)
		if post == nil || room.Board.Status(post.ID) != sections.Current {
			continue
		}
		isUnread := room.DigestRead(brief.Alias, post.ID) != post.Digest()
		isNeeded := slices.Contains(ofTasks, post.ID) || (isUnread && mentions(brief.Assignment, post))
		if !isNeeded {
			continue
		}
		if shown, fits := view.For(room, brief.Alias).Show(post, 0, share, false); fits {
			brief.Named = append(brief.Named, shown)
		}
	}
}

// contractsOfNewTasks returns those of the assigned tasks that a member has not begun.
// Its read marks say nothing of them, since an assignment makes it their reader unseen.
func contractsOfNewTasks(room *state.Room, alias string) []sections.ID {
	var ids []sections.ID
	for _, task := range room.Plan.AssignedTo(alias) {
		ids = append(ids, task.Contracts()...)
	}
	return ids
}

func mentions(text string, post *sections.Post) bool {
	text = strings.ToLower(text)
	return strings.Contains(text, strings.ToLower(post.Title)) || strings.Contains(text, string(post.ID))
}
