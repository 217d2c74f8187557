package rooms

import (
	"cmp"
	"errors"
	"io/fs"
	"strings"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/format"
	"whiteboard/storage"
)

// NewRoom is a room to create. Only Name is required.
type NewRoom struct {
	Name, Description string
	// Mode is Volatile unless given.
	Mode string
	// Life is the store's default if zero.
	Life               time.Duration
	ModeratorOnlyClose bool
	Creator            string
	Archive            ArchiveLink
}

// Created holds the tokens of a new room, which are never shown again.
type Created struct {
	Room        RoomView `json:"room"`
	RoomToken   string   `json:"room_token"`
	MemberToken string   `json:"member_token"`
}

// Create makes a room, with its creator as the moderator.
func (s *Store) Create(request NewRoom) (*Created, error) {
	if err := s.admit(s.creations); err != nil {
		return nil, err
	}
	meta, err := s.settingsFor(request)
	if err != nil {
		return nil, err
	}
	roster := &access.Roster{}
	if roster.Moderator, err = s.limits.alias("creator_alias", cmp.Or(strings.TrimSpace(request.Creator), DefaultModerator)); err != nil {
		return nil, err
	}
	if roster.Archive, err = s.link(request.Archive); err != nil {
		return nil, err
	}
	creator := roster.Add(roster.Moderator)
	creator.Arrived, creator.Proven = meta.Created.Time(), true
	created := &Created{
		RoomToken:   roster.Issue(&roster.RoomToken, access.RoomPrefix),
		MemberToken: roster.Issue(&creator.Token, access.MemberPrefix),
	}
	if old := s.named(meta.Name); old != nil {
		_ = old.available() // frees the name of one that has just expired
	}
	r, err := s.add(meta, roster)
	if err != nil {
		return nil, err
	}
	s.log.Info("room created", "room", r.name, "mode", meta.Mode)
	created.Room = r.view()
	return created, nil
}

func (s *Store) settingsFor(request NewRoom) (*format.Room, error) {
	name, err := s.limits.name("name", request.Name)
	if err != nil {
		return nil, err
	}
	now := time.Now().UTC().Truncate(time.Microsecond)
	meta := &format.Room{
		Format: format.Version, Name: name, Description: request.Description, Mode: cmp.Or(request.Mode, Volatile),
		Created: format.Time(now), ModeratorOnlyClose: request.ModeratorOnlyClose,
	}
	switch {
	case meta.Mode != Volatile && meta.Mode != Archive:
		return nil, Errorf(CodeInvalid, `mode is "volatile" or "archive".`)
	case request.Life < 0:
		return nil, Errorf(CodeInvalid, "ttl_hours must be more than 0.")
	case meta.Mode == Archive && request.Life != 0:
		return nil, Errorf(CodeInvalid, "An archive never expires. Leave out ttl_hours.")
	case meta.Mode == Archive && request.Archive != ArchiveLink{}:
		return nil, Errorf(CodeInvalid, "Only a volatile room closes into an archive. Leave out archive and archive_token.")
	case meta.Mode == Volatile:
		life := cmp.Or(request.Life, s.options.DefaultLife)
		if err := s.limits.life(life); err != nil {
			return nil, err
		}
		meta.Expires = format.Time(now.Add(life))
	}
	return meta, checkLength("description", meta.Description, maxBriefChars)
}

func (s *Store) add(meta *format.Room, roster *access.Roster) (*room, error) {
	s.arranging.Lock()
	defer s.arranging.Unlock()
	if old := s.named(meta.Name); old != nil && !old.deleted.Load() {
		return nil, Errorf(CodeConflict, "Room %s exists already. Use its token, or choose another name.", meta.Name)
	}
	if len(s.all()) >= s.limits.Rooms {
		return nil, Errorf(CodeLimit, "The server is full: the limit rooms is %d. Close a room first.", s.limits.Rooms)
	}
	metaData, metaErr := storage.MarshalYAML(meta)
	rosterData, rosterErr := storage.MarshalYAML(roster)
	if err := errors.Join(metaErr, rosterErr); err != nil {
		return nil, err
	}
	err := s.folder.CreateDir(meta.Name,
		storage.Content{Name: format.RoomFile, Data: metaData},
		storage.Content{Name: format.AccessFile, Data: rosterData},
		storage.Content{Name: format.IgnoreFile, Data: []byte(format.RoomIgnore)})
	if errors.Is(err, fs.ErrExist) {
		return nil, Errorf(CodeConflict, "The data folder already holds something called %s. Choose another name.", meta.Name)
	}
	if err != nil {
		return nil, s.failed(meta.Name, err)
	}
	r := s.newRoom(meta.Name, meta.Name)
	r.meta.Store(meta)
	r.setRoster(roster)
	s.register(r)
	return r, nil
}
