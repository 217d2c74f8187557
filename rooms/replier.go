package rooms

import (
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/posting"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/rooms/internal/work"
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
	var file *sections.Pin
	written, err := r.session.write(func(room *state.Room, now time.Time) (*sections.Post, error) {
		if undone := room.Board.Post(id); undone != nil {
			file = undone.Pins.PublishedFile()
		}
		return posting.DecideRevert(room, r.session.caller, id, why, now)
	})
	if err != nil {
		return nil, err
	}
	if file != nil { // The file still has the text that was undone.
		written.Unlinked = file.Path
	}
	_, err = r.write(id, why)
	if err != nil {
		return nil, err
	}
	return &Replied{Written: *written}, nil
}

// addOffers tells a part of a thread what the caller could reply to its posts, and a task's part its history.
func (r replier) addOffers(thread *Thread) {
	caller, context := r.session.caller, thread.Context
	context.MayPost = r.session.check(access.Post, access.Target{}) == nil
	if thread.Entry.Archive != "" {
		return
	}
	posts := thread.Posts()
	if about := thread.Paging.About; about != nil {
		posts = append(posts, *about)
	}
	r.session.loaded.read(func(room *state.Room, now time.Time) {
		var verdicts []view.Offer
		if task, err := work.Find(room, thread.Entry.ID); err == nil {
			context.Task = work.HistoryOf(room, task)
			verdicts = work.Offers(room, caller, task)
		}
		if !context.MayPost {
			return
		}
		context.Offers = map[sections.ID][]view.Offer{}
		for _, post := range posts {
			if post.Entry() == thread.Entry.ID {
				context.Offers[post.ID] = posting.Offers(room, caller, post.ID, now)
			}
		}
		context.Offers[thread.Entry.ID] = append(context.Offers[thread.Entry.ID], verdicts...)
	})
}
