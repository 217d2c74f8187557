// Package format reads and writes the files of format 1.
package format

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"whiteboard/storage"
)

// Version is the newest format that this program knows.
const Version = 1

// The files of a room, other than its posts.
const (
	RoomFile     = "room.yaml"
	AccessFile   = "access.yaml"
	OverviewFile = "BOARD.md"
	IgnoreFile   = ".gitignore"
	StateDir     = ".state"
)

// RoomIgnore keeps what is private or derived out of git.
const RoomIgnore = "/" + AccessFile + "\n/" + OverviewFile + "\n/" + StateDir + "/\n" + storage.TempPrefix + "*\n"

// The modes of a room.
const (
	Volatile = "volatile"
	Archive  = "archive"
)

// Room is the content of room.yaml.
type Room struct {
	Format             int    `yaml:"format"`
	Name               string `yaml:"name"`
	Description        string `yaml:"description,omitempty"`
	Mode               string `yaml:"mode"`
	Created            Time   `yaml:"created"`
	Expires            Time   `yaml:"expires,omitempty"`
	ModeratorOnlyClose bool   `yaml:"moderator_only_close"`
}

// ParseRoom reads room.yaml. It accepts only a file that leaves no doubt about
// whether, and when, the room may be deleted.
func ParseRoom(data []byte) (Room, error) {
	var room Room
	err := storage.UnmarshalYAML(data, &room)
	if err != nil { // a newer format may have other types
		var version struct {
			Format int `yaml:"format"`
		}
		_ = storage.UnmarshalYAML(data, &version)
		room.Format = version.Format
	}
	if room.Format > Version {
		err = fmt.Errorf("has format %d, and this whiteboard knows only format %d; upgrade it", room.Format, Version)
	}
	if err != nil {
		return Room{}, err
	}
	room.Mode = strings.ToLower(strings.TrimSpace(room.Mode))
	switch {
	case room.Format < 1:
		return Room{}, errors.New(`lacks the line "format: 1"`)
	case room.Mode != Volatile && room.Mode != Archive:
		return Room{}, errors.New(`needs "mode: volatile" or "mode: archive"`)
	case room.Mode == Archive:
		room.Expires = Time{}
	case room.Expires.Time().IsZero():
		return Room{}, errors.New(`is volatile but has no "expires"`)
	}
	return room, nil
}

// SetExpiry returns room.yaml with another expiry and all else as it was saved.
func SetExpiry(data []byte, expires time.Time) ([]byte, error) {
	return storage.EditYAML(data, []string{"expires"}, struct {
		Expires time.Time `yaml:"expires"`
	}{expires})
}
