package access

import (
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// mayRedact is asked in the room that holds the post. For a post of an archive, the caller is the one that InArchive returns.
func mayRedact(a attempt) error {
	switch {
	case a.target.Archive != "":
		return a.refuse(reason.RedactInArchive)
	case a.caller.Moderator:
		return nil
	case a.target.Owner == ServerAuthor && !a.target.Proven: // anyone could type that name
		return a.refuse(reason.ModeratorRedacts)
	case !a.caller.Owns(a.target):
		return a.refuse(reason.AuthorRedacts)
	}
	return nil
}

// InArchive returns who a room's caller is in the archive that the room is linked to. Anyone with one of the archive's
// tokens can make such a room and moderate it, so that gives no more than the token of the link does. A link may outlive its token.
func InArchive(archive *Roster, link *Link, caller Caller) Caller {
	holder, isLive := archive.Holder(link.Token)
	switch {
	case caller.Operator:
		return caller
	case isLive && holder == "":
		return Caller{Alias: caller.Alias, Token: link.Token, Via: sections.ViaRoom}
	case isLive && caller.Moderator:
		return Caller{Alias: holder, Holder: holder, Token: link.Token, Via: sections.ViaMember, Moderator: holder == archive.Moderator}
	}
	return Caller{Token: link.Token, Via: sections.ViaRoom}
}
