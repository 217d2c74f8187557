package rooms

import (
	"strings"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/life"
	"whiteboard/rooms/reason"
)

// checkLink checks the archive that a caller names. It returns nil if that is none.
func (s *Store) checkLink(given ArchiveLink) (*access.Link, error) {
	if given == (ArchiveLink{}) {
		return nil, nil
	}
	name, err := s.host.server.Limits.OptionalName("archive", given.Name)
	if err != nil {
		return nil, err
	}
	if given.Token == "" {
		return nil, reason.ArchiveTokenNeeded.Refuse(reason.Facts{OtherRoom: name})
	}
	hash := access.HashOf(strings.TrimSpace(given.Token))
	entry := s.registry.token(hash)
	if entry == nil || (name != "" && name != entry.room.folder.name) {
		return nil, reason.ArchiveTokenWrong.Err()
	}
	link := &access.Link{Name: entry.room.folder.name, Token: hash}
	archive, err := s.followLink(link)
	if err != nil {
		return nil, err
	}
	linker, err := access.Identify(archive.access(), access.Credentials{Token: hash})
	switch {
	case err != nil: // the token is dead, and only keeps the links that it had
		return nil, reason.ArchiveTokenReplaced.Refuse(reason.Facts{OtherRoom: link.Name})
	case !access.Allows(archive.access(), linker, access.LinkRoom, access.Target{}):
		return nil, reason.GuestLinksNoRoom.Refuse(reason.Facts{OtherRoom: link.Name})
	}
	return link, nil
}

// followLink returns a link's archive, as long as its token is good.
func (s *Store) followLink(link *access.Link) (*handle, error) {
	archive, facts := s.registry.named(link.Name), reason.Facts{OtherRoom: link.Name}
	if archive == nil || archive.folder.phase().isOver() {
		return nil, reason.ArchiveGone.Refuse(facts)
	}
	// A volatile room may be the very one that is ending, whose life lock is held.
	if archive.folder.phase().isFaulty() && archive.settings.Load().Mode != Volatile {
		archive.recheck()
	}
	if err := archive.folder.phase().refusal(); err != nil {
		return nil, err
	}
	if !access.Allows(archive.access(), access.Caller{Token: link.Token}, access.KeepLink, access.Target{}) {
		return nil, reason.ArchiveTokenReplaced.Refuse(facts)
	}
	if !archive.isArchive() {
		return nil, reason.NotAnArchive.Refuse(facts)
	}
	return archive, nil
}

// describe returns a room's view, with what keeps it from opening or from ending as it should.
func (s *Store) describe(h *handle, voice reason.Voice) RoomView {
	roster := h.roster.Load()
	described := life.Describe(h.settings.Load(), roster)
	if cause := h.folder.phase().cause; cause != nil {
		described.Trouble = cause.In(voice).Message
	} else if roster.Archive != nil {
		if _, err := s.followLink(roster.Archive); err != nil {
			described.Trouble = reason.StatementOf(err).Words(voice)
		}
	}
	return described
}
