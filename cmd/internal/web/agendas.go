package web

import (
	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

// dutiesPerRoom is how many of a room's duties the home page shows unfolded.
const dutiesPerRoom = 5

// awaiting is what awaits the visitor in all its rooms.
type awaiting struct {
	Total int
	Rooms []roomDuties
}

type roomDuties struct {
	Room         string
	Duties, More []rooms.PostView
}

// awaitingIn leaves out a room that cannot be entered. Its own page says why.
func (v *visit) awaitingIn(all []rooms.RoomView) (found awaiting) {
	for _, room := range all {
		duties := v.dutiesIn(room.Name)
		if len(duties) == 0 {
			continue
		}
		shown := min(len(duties), dutiesPerRoom)
		found.Total += len(duties)
		found.Rooms = append(found.Rooms, roomDuties{room.Name, duties[:shown], duties[shown:]})
	}
	return found
}

// dutiesIn asks with the sign-in that the room's page would use. It makes the visitor no member.
func (v *visit) dutiesIn(room string) []rooms.PostView {
	outside := *v
	outside.grant, _ = v.grantFor(room)
	args := tools.AgendaArgs{Who: tools.Who{Room: room}, Borrowed: true}
	agenda, err := call[rooms.Agenda](&outside, "agenda", args)
	if reason.Of(err) == reason.NameIsAgents { // the operator's name is an agent's in this room
		outside.grant.Name = ""
		agenda, err = call[rooms.Agenda](&outside, "agenda", args)
	}
	if err != nil {
		return nil
	}
	return agenda.Duties
}
