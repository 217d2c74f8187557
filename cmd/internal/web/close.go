package web

import (
	"net/url"
	"slices"
	"time"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// closeView is the preview of a close.
type closeView struct {
	// Chosen is the archive that the form names: a name, rooms.NoArchive, or empty for the room's own.
	Chosen string
	// Archives are those that the visitor may choose instead, if MayChoose is set.
	Archives  []string
	MayChoose bool
	// Possible is set if a close with that choice would succeed. Archive and Groups then say how.
	Possible bool
	Archive  string
	Groups   []tools.FateGroup
	omit     []string
}

// Omits reports whether a thread's box was ticked in a form that was refused.
func (c closeView) Omits(id sections.ID) bool { return slices.Contains(c.omit, string(id)) }

func showClose(v *visit) error {
	view := closeView{Chosen: v.field("archive"), omit: v.r.Form["omit"]}
	preview, err := call[rooms.Closed](v, "room_close", tools.CloseArgs{Preview: true, Archive: view.Chosen})
	if v.refusal == nil {
		v.refusal = err
	}
	if !v.me.MayClose {
		return showRoom(v)
	}
	if err == nil {
		view.Possible = true
		view.Archive = preview.Archive
		view.Groups = tools.FateGroups(preview)
	}
	view.Archives, view.MayChoose = v.archiveChoices()
	return render(v, "close", "Close the room", view)
}

// archiveChoices returns the archives that the visitor can close the room into without a token, and whether it may choose none.
func (v *visit) archiveChoices() (names []string, mayChoose bool) {
	if all, err := call[tools.RoomsResult](v, "rooms_list", struct{}{}); err == nil {
		for _, room := range all.Rooms {
			if room.Mode == rooms.Archive {
				names = append(names, room.Name)
			}
		}
		return names, true
	}
	if v.me.Room.Archive == "" {
		return nil, false
	}
	_, err := run(v, "room_close", tools.CloseArgs{Preview: true, Archive: rooms.NoArchive})
	return []string{v.me.Room.Archive}, err == nil
}

func closeRoom(v *visit) error {
	if v.field("sure") == "" {
		v.refusal = reason.CloseNotConfirmed.Err()
		return showClose(v)
	}
	closed, err := call[rooms.Closed](v, "room_close", tools.CloseArgs{Reason: v.field("reason"), Archive: v.field("archive"), Omit: v.r.Form["omit"]})
	if err != nil {
		v.refusal = err
		return showClose(v)
	}
	v.saveGrants(v.grants.without(v.me.Room.Name))
	v.setCookie(closedCookie, url.Values{"room": {closed.Room}, "archive": {closed.Archive}}.Encode(), time.Minute)
	return v.redirect("/")
}

// closedCookie carries the outcome of a close to the home page. In the address, any link could claim one.
const closedCookie = "whiteboard-closed"

// justClosed returns, once, the room that this browser has just closed and the archive that has its record.
func (v *visit) justClosed() (room, archive string) {
	cookie, err := v.r.Cookie(closedCookie)
	if err != nil {
		return "", ""
	}
	v.setCookie(closedCookie, "", 0)
	closed, _ := url.ParseQuery(cookie.Value) // what cannot be read names no room
	return closed.Get("room"), closed.Get("archive")
}
