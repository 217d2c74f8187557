package tools

import (
	"context"
	"fmt"

	"whiteboard/rooms"
)

type operatorArgs struct {
	Token string `json:"token,omitempty" arg:"secret" doc:"the operator's key"`
}

func (a operatorArgs) who() Who { return Who{Token: a.Token} }

// RoomsResult is the result of rooms_list.
type RoomsResult struct {
	Rooms []rooms.RoomView `json:"rooms"`
}

var roomsList = define(Operation{
	Name: "rooms_list", Effect: reads, entry: staysOutside,
	Description: "List every room, for the operator.",
}, func(_ context.Context, c *call, _ *operatorArgs) (*RoomsResult, error) {
	all, err := c.table.Store.Rooms(c.caller)
	return &RoomsResult{all}, err
}, func(out *text, _ *operatorArgs, result *RoomsResult) {
	out.line("%s.", pluralize(len(result.Rooms), "room"))
	writeList(out, result.Rooms, textBudget-100, RoomLine)
})

// RoomLine words one room of the operator's list.
func RoomLine(room rooms.RoomView) string {
	switch {
	case room.Mode == "":
		return room.Name + ": " + room.Trouble
	case room.Moderator == "":
		return fmt.Sprintf("%s: %s; it has no tokens yet, and `whiteboard rooms rotate %[1]s` issues them", room.Name, lifetimeOf(room))
	case room.Trouble != "":
		return fmt.Sprintf("%s: %s; %s", room.Name, lifetimeOf(room), room.Trouble)
	}
	return fmt.Sprintf("%s: %s; %s", room.Name, lifetimeOf(room), pluralize(room.Members, "member"))
}

// MemberArgs are the arguments of rooms_rotate and rooms_revoke.
type MemberArgs struct {
	Who
	Member string `json:"member,omitempty"`
}

var roomsRotate = define(Operation{
	Name: "rooms_rotate", Effect: destroys, entry: entersQuietly,
	Description: "Replace the room token, or a member's, for the operator. A cloned room gets its first tokens.",
}, func(_ context.Context, c *call, args *MemberArgs) (*rooms.Rotated, error) {
	return c.Rotate(args.Member)
}, func(out *text, _ *MemberArgs, rotated *rooms.Rotated) {
	if rotated.RoomToken != "" {
		out.line("Room token of %s: %s", rotated.Room, rotated.RoomToken)
	}
	if rotated.MemberToken != "" {
		out.line("Member token of %s: %s", rotated.Alias, rotated.MemberToken)
	}
	out.line("A token is shown only once, and the one that it replaces is dead.")
})

// Revoked is the result of rooms_revoke.
type Revoked struct {
	Room   string `json:"room"`
	Member string `json:"member"`
}

var roomsRevoke = define(Operation{
	Name: "rooms_revoke", Effect: destroys, entry: entersQuietly,
	Description: "Kill a member's token, for the operator.",
}, func(_ context.Context, c *call, args *MemberArgs) (*Revoked, error) {
	revoked := &Revoked{Room: c.Room().Name, Member: args.Member}
	return revoked, c.Revoke(args.Member)
}, func(out *text, _ *MemberArgs, revoked *Revoked) {
	out.line("revoked %s in %s: its token, waits and sign-ins have ended. If it also holds the room token, rotate that too.", quote(revoked.Member), revoked.Room)
})
