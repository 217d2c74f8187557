package web

import (
	"slices"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// closeView is the preview of a close.
type closeView struct {
	Archive string
	Groups  []tools.FateGroup
	omit    []string
}

// Omits reports whether a thread's box was ticked in a form that was refused.
func (c closeView) Omits(id sections.ID) bool { return slices.Contains(c.omit, string(id)) }

func showClose(v *visit) error {
	preview, err := call[rooms.Closed](v, "room_close", tools.CloseArgs{Preview: true})
	if err != nil {
		if v.refusal == nil {
			v.refusal = err
		}
		return showRoom(v)
	}
	return render(v, "close", "Close the room", closeView{Archive: preview.Archive, Groups: tools.FateGroups(preview), omit: v.r.Form["omit"]})
}

func closeRoom(v *visit) error {
	if v.field("sure") == "" {
		v.refusal = reason.CloseNotConfirmed.Err()
	} else {
		_, v.refusal = run(v, "room_close", tools.CloseArgs{Reason: v.field("reason"), Omit: v.r.Form["omit"]})
	}
	if v.refusal != nil {
		return showClose(v)
	}
	v.saveGrants(v.grants.without(v.me.Room.Name))
	return v.redirect("/")
}
