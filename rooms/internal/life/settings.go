// Package life holds the rules of a room's life: its settings at the start, more
// time, its end, and the record that outlives it.
package life

import (
	"cmp"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/limits"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/words"
	"whiteboard/rooms/reason"
)

// ArchiveLink names an archive for a room to close into. The token alone is enough.
type ArchiveLink struct{ Name, Token string }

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

// SettingsFor returns the content of a new room's room.yaml.
func SettingsFor(checker limits.Checker, request NewRoom, defaultLife time.Duration, now time.Time) (*format.Room, error) {
	name, err := checker.Name("name", request.Name)
	if err != nil {
		return nil, err
	}
	created := now.UTC().Truncate(time.Microsecond)
	settings := &format.Room{
		Format: format.Version, Name: name, Description: request.Description, Mode: cmp.Or(request.Mode, format.Volatile),
		Created: format.Time(created), ModeratorOnlyClose: request.ModeratorOnlyClose,
	}
	isArchive := settings.Mode == format.Archive
	switch {
	case settings.Mode != format.Volatile && !isArchive:
		return nil, reason.BadMode.Err()
	case request.Life < 0:
		return nil, reason.LifeNotPositive.Err()
	case isArchive && request.Life != 0:
		return nil, reason.ArchiveWithLife.Err()
	case isArchive && request.Archive != ArchiveLink{}:
		return nil, reason.ArchiveWithLink.Err()
	case !isArchive:
		span := cmp.Or(request.Life, defaultLife)
		if err := checker.TimeLeft(span); err != nil {
			return nil, err
		}
		settings.Expires = format.Time(created.Add(span))
	}
	return settings, limits.Length("description", settings.Description, limits.BriefChars)
}

// Extended returns a room's settings with more time. A room that is kept past its expiry gets that from now.
func Extended(checker limits.Checker, settings format.Room, more time.Duration, now time.Time) (*format.Room, error) {
	if more <= 0 {
		return nil, reason.ExtensionNotPositive.Err()
	}
	if settings.Mode == format.Archive {
		return nil, reason.ArchiveNotExtended.Refuse(reason.Facts{Room: settings.Name})
	}
	from := settings.Expires.Time()
	if HasExpired(&settings, now) {
		from = now.UTC().Truncate(time.Microsecond)
	}
	// more is checked alone too, since the sum may overflow.
	if err := cmp.Or(checker.TimeLeft(more), checker.TimeLeft(max(0, from.Sub(now))+more)); err != nil {
		return nil, err
	}
	settings.Expires = format.Time(from.Add(more))
	return &settings, nil
}

// HasExpired reports whether a room's time is up.
func HasExpired(settings *format.Room, now time.Time) bool {
	return settings.Mode == format.Volatile && !now.Before(settings.Expires.Time())
}

// WarnOfExpiry tells every member, once, in the last tenth of a room's life and at most a quarter of an hour ahead.
func WarnOfExpiry(room *state.Room, now time.Time) {
	const earliest, latest = 15 * time.Minute, 30 * time.Second
	expires := room.Settings.Expires.Time()
	left, whole := expires.Sub(now), expires.Sub(room.Settings.Created.Time())
	if room.IsArchive() || room.WarnedOf().Equal(expires) || left > min(earliest, whole/10) || left < latest {
		return
	}
	room.SetWarnedOf(expires)
	notice := reason.RoomExpiresSoon.With(reason.Facts{Time: expires})
	for _, alias := range room.Aliases() {
		room.Tell(alias, state.Item{Kind: state.Notice, Notice: notice}, now)
	}
}

// HowItEnded returns the facts of a room's end, from the roster with which that was begun.
func HowItEnded(name string, roster *access.Roster) reason.Facts {
	if roster.Ending == nil {
		return reason.Facts{Room: name, Cause: roster.Closing}
	}
	return reason.Facts{Room: name, Alias: roster.Ending.By, Note: roster.Ending.Note, Time: roster.Ending.Expired}
}

// RoomView describes a room.
type RoomView struct {
	Name               string    `json:"name"`
	Description        string    `json:"description,omitempty"`
	Mode               string    `json:"mode"`
	Created            time.Time `json:"created"`
	Expires            time.Time `json:"expires,omitzero"`
	ModeratorOnlyClose bool      `json:"moderator_only_close"`
	Moderator          string    `json:"moderator,omitempty"`
	Members            int       `json:"members"`
	// Archive is where the room's record goes when it ends.
	Archive string `json:"archive,omitempty"`
	// Trouble says what keeps the room from opening, or from ending as it should.
	Trouble string `json:"trouble,omitempty"`
}

// Describe returns a room's view, without its trouble.
func Describe(settings *format.Room, roster *access.Roster) RoomView {
	described := RoomView{
		Name: settings.Name, Description: words.Clip(settings.Description, limits.BriefChars), Mode: settings.Mode,
		Created: settings.Created.Time(), Expires: settings.Expires.Time(),
		ModeratorOnlyClose: settings.ModeratorOnlyClose, Moderator: roster.Moderator, Members: roster.Places(),
	}
	if roster.Archive != nil {
		described.Archive = roster.Archive.Name
	}
	return described
}
