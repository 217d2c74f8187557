package onboard

import (
	"cmp"
	"context"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// archiveChoice is the archive that a repository is to have.
type archiveChoice struct {
	name string
	// inSettings is set if the settings file names it, and guessed if it is only named after the repository.
	inSettings, guessed bool
}

// chooseArchive takes the name from the settings, the flag, the token or an earlier join here, or else from the repository.
func chooseArchive(ctx context.Context, seat *client.Seat, inSettings, given, repository string) (archiveChoice, error) {
	choice := archiveChoice{name: cmp.Or(inSettings, given), inSettings: inSettings != ""}
	if seat.Given.Token != "" {
		room, err := roomOf(ctx, seat, tools.Who{Token: seat.Given.Token})
		if err != nil {
			return choice, err
		}
		facts := reason.Facts{Room: choice.name, OtherRoom: room.Name}
		switch {
		case choice.name != "" && choice.name != room.Name:
			return choice, reason.TokenOfOtherArchive.Refuse(facts)
		case room.Mode != rooms.Archive:
			return choice, reason.NotAnArchive.Refuse(facts)
		}
		choice.name = room.Name
	}
	if choice.name != "" {
		return choice, nil
	}
	if joined := seat.Archive(); joined != nil {
		return archiveChoice{name: joined.Room}, nil
	}
	return archiveChoice{name: repository, guessed: true}, nil
}

// roomOf describes the room of a token.
func roomOf(ctx context.Context, seat *client.Seat, who tools.Who) (rooms.RoomView, error) {
	info, err := client.Do[rooms.Info](ctx, seat.Client, "room_info", tools.InfoArgs{Who: who})
	if err != nil {
		return rooms.RoomView{}, err
	}
	return info.Room, nil
}

// enterArchive makes the user a member of an archive: with the keyring's token, with the given one, or as its creator.
// It fills in the result's Alias, How and RoomToken, and returns as whom to call.
func enterArchive(ctx context.Context, seat *client.Seat, choice archiveChoice, result *Result) (tools.Who, error) {
	held, err := heldMembership(ctx, seat, choice.name)
	switch {
	case err != nil:
		return tools.Who{}, err
	case held != nil && choice.guessed:
		return tools.Who{}, reason.ArchiveOfOtherRepository.Refuse(reason.Facts{Room: choice.name})
	case held != nil:
		result.How = Kept
		result.Alias = held.Alias
		return held.Who(), nil
	}
	alias := seat.Given.Author
	if !client.IsMemberToken(seat.Given.Token) { // that one names its alias
		alias = cmp.Or(alias, seat.Workspace.UserName(ctx))
		if alias == "" {
			return tools.Who{}, reason.InitNeedsName.Refuse(reason.Facts{Argument: "--as"})
		}
	}
	if seat.Given.Token != "" {
		return join(ctx, seat, choice, alias, result)
	}
	return create(ctx, seat, choice, alias, result)
}

// heldMembership returns the keyring's membership in an archive, if the server takes it and the user asks for no other.
func heldMembership(ctx context.Context, seat *client.Seat, archive string) (*client.Membership, error) {
	for m, err := range seat.NotDead(ctx, seat.ArchivesNamed(archive)) {
		isOtherAlias := seat.Given.Author != "" && sections.Slug(seat.Given.Author) != m.Alias
		isOtherToken := client.IsMemberToken(seat.Given.Token) && seat.Given.Token != m.Token
		switch {
		case err != nil:
			return nil, err
		case seat.Given.Token != "" && (isOtherAlias || isOtherToken):
		case m.Dead: // The server takes it again.
			return m, seat.Learn(ctx, m.Who())
		default:
			return m, nil
		}
	}
	return nil, nil
}

func join(ctx context.Context, seat *client.Seat, choice archiveChoice, alias string, result *Result) (tools.Who, error) {
	var args tools.JoinArgs
	args.Token = seat.Given.Token
	args.Author = alias
	joined, err := client.Do[rooms.Joined](ctx, seat.Client, "room_join", args)
	if reason.Of(err) == reason.AliasJoined {
		return tools.Who{}, reason.InitNameTaken.Refuse(reason.Facts{Alias: sections.Slug(alias), Room: choice.name})
	}
	if err != nil {
		return tools.Who{}, err
	}
	result.How = Joined
	result.Alias = joined.Alias
	who := tools.Who{Token: cmp.Or(joined.MemberToken, args.Token), Author: joined.Alias}
	return who, seat.Learn(ctx, who)
}

func create(ctx context.Context, seat *client.Seat, choice archiveChoice, alias string, result *Result) (tools.Who, error) {
	args := tools.CreateArgs{Name: choice.name, Mode: rooms.Archive, CreatorAlias: alias}
	created, err := client.Do[rooms.Created](ctx, seat.Client, "room_create", args)
	exists := reason.Of(err) == reason.RoomExists
	// A server that wants a key from creators does not say whether the name is taken.
	wantsKey := reason.Of(err) == reason.CreateKeyNeeded
	switch {
	case choice.inSettings && (exists || wantsKey):
		return tools.Who{}, reason.AskForToken.Refuse(reason.Facts{Room: choice.name, Note: seat.Workspace.SettingsAuthor(ctx)})
	case exists:
		return tools.Who{}, reason.ArchiveNameTaken.Refuse(reason.Facts{Room: choice.name})
	case err != nil:
		return tools.Who{}, err
	}
	result.How = Created
	result.Alias = created.Room.Moderator
	result.RoomToken = created.RoomToken
	who := tools.Who{Token: created.MemberToken, Author: result.Alias}
	return who, seat.Learn(ctx, who)
}
