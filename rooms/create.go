package rooms

import (
	"cmp"
	"errors"
	"io/fs"
	"runtime"
	"strings"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/life"
	"whiteboard/rooms/internal/limits"
	"whiteboard/rooms/reason"
	"whiteboard/storage"
)

// Created holds the tokens of a new room, which are never shown again.
type Created struct {
	Room        RoomView `json:"room"`
	RoomToken   string   `json:"room_token"`
	MemberToken string   `json:"member_token"`
}

// CheckCreator returns why a caller may not create a room, or nil. lacksKey is
// set by a door that asks creators for a key which this caller has not sent.
func (s *Store) CheckCreator(caller Caller, lacksKey bool) error {
	return access.Check(access.Room{}, access.Caller{Operator: s.isOperator(caller)}, access.CreateRoom, access.Target{Locked: lacksKey})
}

// Create makes a room, with its creator as the moderator.
func (s *Store) Create(request NewRoom) (*Created, error) {
	if s.host.isInMemory() {
		return nil, reason.ReadOnlyRecord.Err()
	}
	if err := s.checkRate(s.creations); err != nil {
		return nil, err
	}
	checker := s.host.server.Limits
	settings, settingsErr := life.SettingsFor(checker, request, s.defaultLife, time.Now())
	moderator, moderatorErr := checker.Alias("creator_alias", cmp.Or(strings.TrimSpace(request.Creator), DefaultModerator))
	link, linkErr := s.checkLink(request.Archive)
	if err := cmp.Or(settingsErr, moderatorErr, linkErr); err != nil {
		return nil, err
	}
	if err := limits.RoomFolder(settings.Name, runtime.GOOS); err != nil {
		return nil, err
	}
	roster, roomToken, memberToken := access.Found(moderator, settings.Created.Time())
	roster.Archive = link
	if old := s.registry.named(settings.Name); old != nil {
		_ = s.checkOpen(old) // frees the name of one that has just expired
	}
	h, err := s.add(settings, roster)
	if err != nil {
		return nil, err
	}
	s.host.log.Info("room created", "room", settings.Name, "mode", settings.Mode)
	return &Created{Room: s.describe(h, reason.Model), RoomToken: roomToken, MemberToken: memberToken}, nil
}

func (s *Store) add(settings *format.Room, roster *access.Roster) (*handle, error) {
	s.adding.Lock()
	defer s.adding.Unlock()
	name, most := settings.Name, s.host.server.Limits.Rooms
	if s.registry.inUse(name) {
		return nil, reason.RoomExists.Refuse(reason.Facts{Room: name})
	}
	if len(s.registry.all()) >= most {
		return nil, reason.ServerFull.Refuse(reason.Facts{Limit: most})
	}
	settingsContent, settingsErr := storage.MarshalYAML(settings)
	rosterContent, rosterErr := storage.MarshalYAML(roster)
	if err := errors.Join(settingsErr, rosterErr); err != nil {
		return nil, err
	}
	err := s.host.data.CreateDir(name,
		storage.Content{Name: format.RoomFile, Data: settingsContent},
		storage.Content{Name: format.AccessFile, Data: rosterContent},
		storage.Content{Name: format.IgnoreFile, Data: []byte(format.RoomIgnore)})
	if errors.Is(err, fs.ErrExist) {
		return nil, reason.FolderExists.Refuse(reason.Facts{Room: name})
	}
	if err != nil {
		return nil, s.host.writeFailed(name, err)
	}
	return s.register(newRoomFolder(s.host, name, name), ownFiles{settings: *settings, roster: roster}), nil
}

// register needs the adding lock.
func (s *Store) register(folder *roomFolder, files ownFiles) *handle {
	h := newHandle(folder, s.registry)
	h.takeIn(files)
	s.registry.add(h)
	return h
}
