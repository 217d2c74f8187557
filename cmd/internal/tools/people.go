package tools

import (
	"context"
	"fmt"
	"strings"

	"whiteboard/rooms"
)

// InviteArgs are the arguments of invite.
type InviteArgs struct {
	Who
	Name     string `json:"name" arg:"required" doc:"the person's name"`
	ReadOnly bool   `json:"read_only,omitempty" doc:"they read, search and wait, and change nothing"`
}

// Invited is the result of invite.
type Invited struct {
	rooms.Invitation
	Room     string `json:"room"`
	ReadOnly bool   `json:"read_only,omitempty"`
}

var invite = define(Operation{
	Name: "invite", Effect: changes,
	Description: "Make a person a member, and return their token. `whiteboard invite` calls it.",
}, func(_ context.Context, c *call, args *InviteArgs) (*Invited, error) {
	invitation, err := c.People().Invite(args.Name, args.ReadOnly)
	if err != nil {
		return nil, err
	}
	return &Invited{Invitation: *invitation, Room: c.Room().Name, ReadOnly: args.ReadOnly}, nil
}, func(out *text, _ *InviteArgs, invited *Invited) {
	role := "a member"
	if invited.ReadOnly {
		role = "a read-only guest"
	}
	out.line("invited %s to %s as %s. Their token is shown only once:", invited.Alias, invited.Room, role)
	out.line("%s", invited.MemberToken)
	out.line("They paste it at %s/, or run `whiteboard join --token TOKEN`.", out.baseURL)
	if invited.Replaced {
		out.line("The token of their earlier invitation is dead.")
	}
})

// OffboardArgs are the arguments of rooms_offboard.
type OffboardArgs struct {
	Token string `json:"token,omitempty" arg:"secret" doc:"the operator's key"`
	Name  string `json:"name" arg:"required"`
}

func (a OffboardArgs) who() Who { return Who{Token: a.Token} }

var roomsOffboard = define(Operation{
	Name: "rooms_offboard", Effect: Effect{Destructive: true}, entry: staysOutside,
	Description: "Revoke a name in every room, with those whom it let in, and replace those rooms' room tokens. For the operator.",
}, func(_ context.Context, c *call, args *OffboardArgs) (*rooms.Offboarding, error) {
	return c.table.Store.Offboard(c.caller, args.Name)
}, func(out *text, _ *OffboardArgs, result *rooms.Offboarding) {
	writeList(out, OffboardingLines(result), textBudget-100, func(line string) string { return line })
})

// OffboardingLines words an offboarding. The command prints them all, since no token may be cut off.
func OffboardingLines(result *rooms.Offboarding) []string {
	var lines []string
	changed := 0
	for _, room := range result.Rooms {
		if room.Trouble != "" {
			lines = append(lines, fmt.Sprintf("%s: NOT DONE. %s Then offboard %s again.", room.Room, room.Trouble, result.Name))
			continue
		}
		changed++
		lines = append(lines, offboardedLines(result.Name, room)...)
	}
	if changed > 0 {
		lines = append(lines, fmt.Sprintf("%s is out of %s. The tokens are shown only once. Other members keep theirs; whoever signed in with an old room token signs in again with the new one.",
			result.Name, pluralize(changed, "room")))
	}
	return lines
}

func offboardedLines(name string, room rooms.OffboardedRoom) []string {
	revoked := name + " was revoked before"
	if len(room.Revoked) > 0 {
		revoked = "revoked " + strings.Join(room.Revoked, ", ")
	}
	lines := []string{fmt.Sprintf("%s: %s. New room token: %s", room.Room, revoked, room.RoomToken)}
	if room.Moderator != "" {
		lines = append(lines, fmt.Sprintf("  %s was its moderator. `whiteboard rooms rotate %s %[1]s` issues that role's token for a successor.", room.Moderator, room.Room))
	}
	if len(room.Linked) > 0 {
		lines = append(lines, fmt.Sprintf("  These rooms stay linked to it, so any token of theirs still reads it: %s.", strings.Join(room.Linked, ", ")))
	}
	return lines
}
