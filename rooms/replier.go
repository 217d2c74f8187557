package rooms

import (
	"time"

	"whiteboard/rooms/internal/posting"
	"whiteboard/rooms/internal/state"
	"whiteboard/sections"
)

// replier stores the replies of a session's caller.
type replier struct{ session *Session }

func (r replier) write(about sections.ID, draft *sections.Post) (*Written, error) {
	return r.session.write(func(room *state.Room, now time.Time) (*sections.Post, error) {
		return posting.DecideReply(room, r.session.caller, about, *draft, now)
	})
}

// revert writes the earlier text again, and then the reason as a comment on the revision
// that it undid. If only the first write succeeds, a retry adds the comment.
func (r replier) revert(id sections.ID, why *sections.Post) (*Replied, error) {
	written, err := r.session.write(func(room *state.Room, now time.Time) (*sections.Post, error) {
		return posting.DecideRevert(room, r.session.caller, id, why, now)
	})
	if err != nil {
		return nil, err
	}
	_, err = r.write(id, why)
	if err != nil {
		return nil, err
	}
	return &Replied{Written: *written}, nil
}
