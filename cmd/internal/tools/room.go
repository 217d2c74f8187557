package tools

import (
	"context"
	"crypto/subtle"
	"fmt"
	"time"

	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

// CreateArgs are the arguments of room_create.
type CreateArgs struct {
	Name               string  `json:"name" arg:"required" also:"room"`
	Description        string  `json:"description,omitempty"`
	TTLHours           float64 `json:"ttl_hours,omitempty" doc:"default 24"`
	ModeratorOnlyClose bool    `json:"moderator_only_close,omitempty"`
	CreatorAlias       string  `json:"creator_alias,omitempty" also:"author alias" doc:"your alias; default context-oracle"`
	Mode               string  `json:"mode,omitempty" enum:"volatile archive" doc:"an archive never expires and wants sources"`
	Archive            string  `json:"archive,omitempty" doc:"archive to search, and to save the record to at close"`
	ArchiveToken       string  `json:"archive_token,omitempty" arg:"secret"`
}

var roomCreate = define(Operation{
	Name: "room_create", Toolset: ToolsetBoard, Effect: changes, entry: staysOutside,
	Traits:      Traits{CreatesRoom: true, IssuesToken: true},
	Description: "Create a room and become its moderator. Returns your member token, and a prompt with the room token to give to workers.",
}, func(_ context.Context, c *call, args *CreateArgs) (*rooms.Created, error) {
	key := c.table.CreateKey
	lacksKey := key != "" && subtle.ConstantTimeCompare([]byte(key), []byte(c.request.CreateKey)) != 1
	if err := c.table.Store.CheckCreator(c.caller, lacksKey); err != nil {
		return nil, err
	}
	created, err := c.table.Store.Create(rooms.NewRoom{
		Name: args.Name, Description: args.Description, Mode: args.Mode, Life: toDuration(args.TTLHours, time.Hour),
		ModeratorOnlyClose: args.ModeratorOnlyClose, Creator: args.CreatorAlias,
		Archive: rooms.ArchiveLink{Name: args.Archive, Token: CleanToken(args.ArchiveToken)},
	})
	if err == nil && c.caller.AtTerminal {
		arriveAtTerminal(c.table.Store, created.MemberToken)
	}
	return created, err
}, func(out *text, _ *CreateArgs, created *rooms.Created) {
	room := created.Room
	out.line("created room %s: %s. You are its moderator, %s. The tokens below are shown only once.", room.Name, lifetimeOf(room), room.Moderator)
	own, shared := Prompts(created)
	ownHeading := "Hub prompt (your member token: keep it to yourself)"
	sharedHeading := "Worker prompt (the room token: for a worker that you do not room_expect)"
	if room.Mode == rooms.Archive {
		ownHeading = "Your prompt (your member token: keep it to yourself)"
		sharedHeading = "Teammate prompt (the room token: give this to your teammates)"
	}
	out.heading("%s", ownHeading)
	out.raw(own)
	out.heading("%s", sharedHeading)
	out.raw(shared)
})

// arriveAtTerminal tells a new room that its creator is a person at a terminal. If that fails, their next command does.
func arriveAtTerminal(store *rooms.Store, token string) {
	if session, err := store.Enter(rooms.Caller{Token: token, AtTerminal: true}); err == nil {
		session.Leave(0)
	}
}

// Prompts returns the prompt of a new room's creator, and the one to hand out.
func Prompts(created *rooms.Created) (own, shared string) {
	room := created.Room
	creator := Role{Room: room.Name, Alias: room.Moderator, Token: created.MemberToken, Lead: room.Moderator}
	other := Role{Room: room.Name, Token: created.RoomToken, Lead: room.Moderator}
	if room.Mode == rooms.Archive {
		return creator.archivist(), other.archivist()
	}
	return creator.Hub(), other.Worker()
}

func lifetimeOf(room rooms.RoomView) string {
	if room.Mode == rooms.Archive {
		return "an archive, which never expires"
	}
	words := fmt.Sprintf("volatile, %s left (until %s)", rooms.Spell(time.Until(room.Expires)), room.Expires.UTC().Format(minuteLayout))
	if room.Archive != "" {
		words += ", closes into the archive " + room.Archive
	}
	return words
}

// JoinArgs are the arguments of room_join.
type JoinArgs struct {
	Self
	Rejoin bool `json:"rejoin,omitempty" doc:"take over an alias that has joined; its old token dies"`
}

var roomJoin = define(Operation{
	Name: "room_join", Toolset: ToolsetBoard, Effect: changes, entry: entersUnnamed,
	Traits:      Traits{JoinsRoom: true, IssuesToken: true, Resumes: true},
	Description: "Join with the room token under an alias. Returns your own member token, and the brief.",
}, func(_ context.Context, c *call, args *JoinArgs) (*rooms.Joined, error) {
	if args.Author == "" && c.Alias() == rooms.Anonymous {
		return nil, reason.JoinNeedsAlias.Err()
	}
	return c.Join(args.Author, args.Rejoin)
}, func(out *text, _ *JoinArgs, joined *rooms.Joined) {
	out.line("joined %s as %s.", joined.Brief.Room.Name, joined.Alias)
	switch {
	case joined.MemberToken != "":
		out.line("Pass token=%q on every call from now on; it is yours alone, is shown only once, and makes room and author unnecessary.", joined.MemberToken)
	case joined.Brief.Moderator:
		out.line("No new token: the moderator's member token is the one from room_create.")
	default:
		out.line("Your member token stays as it is.")
	}
	if joined.TookOver {
		out.line("You took the alias over, with its inbox and duties. Its earlier token is dead.")
	}
	out.gap()
	out.brief(joined.Brief)
})

// ExtendArgs are the arguments of room_extend.
type ExtendArgs struct {
	Who
	Hours float64 `json:"hours" arg:"required" also:"ttl_hours"`
}

var roomExtend = define(Operation{
	Name: "room_extend", Toolset: ToolsetBoard, Effect: changes,
	Description: "Add hours to the time that a volatile room has left.",
}, func(_ context.Context, c *call, args *ExtendArgs) (*rooms.RoomView, error) {
	room, err := c.Extend(toDuration(args.Hours, time.Hour))
	return &room, err
}, func(out *text, _ *ExtendArgs, room *rooms.RoomView) {
	out.line("extended %s: %s.", room.Name, lifetimeOf(*room))
})
