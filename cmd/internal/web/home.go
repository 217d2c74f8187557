package web

import (
	"fmt"
	"strconv"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

type homeView struct {
	Operator bool
	Rooms    []rooms.RoomView
	Awaiting awaiting
	// Empty is set if the server has no rooms at all.
	Empty   bool
	BaseURL string
	// Unsent is the text of a post whose author has to sign in first.
	Unsent string
	Next   string
	// Closed is the room that the visitor has just closed, and SavedTo the archive that has its record.
	Closed, SavedTo string
}

func home(v *visit) error {
	view := homeView{Empty: v.Table.Store.Stats().Rooms == 0, BaseURL: v.BaseURL(v.r), Next: v.field("next")}
	if operator, ok := v.operator(); ok {
		v.grant = operator
		listed, err := call[tools.RoomsResult](v, "rooms_list", struct{}{})
		if err != nil {
			return err
		}
		view.Operator = true
		view.Rooms = listed.Rooms
		view.Empty = len(listed.Rooms) == 0
		return v.showRooms(view)
	}
	for _, signedIn := range v.grants {
		if room, err := v.roomOf(signedIn); err == nil {
			view.Rooms = append(view.Rooms, room)
		}
	}
	return v.showRooms(view)
}

func (v *visit) showRooms(view homeView) error {
	view.Awaiting = v.awaitingIn(view.Rooms)
	view.Closed, view.SavedTo = v.justClosed()
	title := "Rooms"
	if view.Awaiting.Total > 0 {
		title = fmt.Sprintf("(%d) Rooms", view.Awaiting.Total)
	}
	return render(v, "home", title, view)
}

type createdView struct {
	*rooms.Created
	Hub, Worker string
}

func createRoom(v *visit) error {
	operator, ok := v.operator()
	if !ok {
		return reason.OperatorOnly.Err()
	}
	v.grant = operator
	args := tools.CreateArgs{Name: v.field("room"), Description: v.field("description"), Mode: v.field("mode"), ModeratorOnlyClose: true}
	if args.Mode != rooms.Archive && v.field("hours") != "" {
		hours, err := strconv.ParseFloat(v.field("hours"), 64)
		if err != nil {
			v.refusal = reason.LifeNotPositive.Err()
			return home(v)
		}
		args.TTLHours = hours
	}
	created, err := v.creations.once(v, func() (*rooms.Created, error) {
		return call[rooms.Created](v, "room_create", args)
	})
	if err != nil {
		v.refusal = err
		return home(v)
	}
	v.confirmSent()
	hub, worker := tools.Prompts(created)
	return render(v, "created", created.Room.Name, createdView{created, hub, worker})
}
