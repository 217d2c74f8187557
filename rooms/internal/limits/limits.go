// Package limits bounds what callers can make a store do, and checks names and lengths against that.
package limits

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// Limits bound what callers can make a Store do.
type Limits struct {
	// CallsPerSecond applies to each token. Zero turns it off.
	CallsPerSecond float64
	ContentBytes   int
	TitleChars     int
	NameChars      int
	Sources        int
	Members        int // in one room, as are the next two
	Posts          int
	RoomBytes      int
	Rooms          int
	OpenWaits      int
	// Life is the most time that a volatile room can have left.
	Life time.Duration
}

// Limits that keep a result within its page, and so cannot be set.
const (
	NoteChars    = 500
	BriefChars   = 2000
	PlanChars    = 4000
	RefChars     = 200 // of a branch or a commit
	SourcesBytes = 8 << 10
	PathsPerCall = 50
	// ListItems bounds the lists of a task and of a brief.
	ListItems = 20
	// invitations keeps every token of one call within its result.
	invitations = 40
	// nameBytes keeps a name usable as a folder name on every file system.
	nameBytes = 200
)

// Limits on a post's pins, which keep them within what front matter may hold.
const (
	PinnedPlaces = 750
	PinCopies    = 50        // of one place
	PinsBytes    = 512 << 10 // as JSON
)

// Checker checks arguments against the limits. Each method is told the argument's name, for its refusal.
type Checker Limits

// Name returns the slug of a room name, an alias or a channel.
func (c Checker) Name(argument, name string) (string, error) {
	slug := sections.Slug(name)
	switch {
	case strings.ContainsAny(name, `/\`) || strings.Contains(name, ".."):
		return "", reason.NameHoldsPath.Refuse(reason.Facts{Argument: argument, Given: name})
	case slug == "":
		return "", reason.NameHasNoLetter.Refuse(reason.Facts{Argument: argument, Given: name})
	case utf8.RuneCountInString(slug) > c.NameChars || len(slug) > nameBytes:
		return "", reason.NameTooLong.Refuse(reason.Facts{Argument: argument, Limit: c.NameChars})
	}
	return slug, nil
}

// OptionalName is Name for an argument that may be left out.
func (c Checker) OptionalName(argument, name string) (string, error) {
	if strings.TrimSpace(name) == "" {
		return "", nil
	}
	return c.Name(argument, name)
}

// Alias is Name for a member's own alias.
func (c Checker) Alias(argument, name string) (string, error) {
	alias, err := c.Name(argument, name)
	if alias == access.Anonymous || alias == access.Human {
		return "", reason.AliasReserved.Refuse(reason.Facts{Alias: alias})
	}
	return alias, err
}

// windowsDevice matches the slugs that Windows takes for a device, in any folder.
var windowsDevice = regexp.MustCompile(`^(con|prn|aux|nul|com[0-9]|lpt[0-9])$`)

// RoomFolder refuses a room's slug if a system, named as in runtime.GOOS, cannot have a folder of that name.
func RoomFolder(slug, system string) error {
	if system == "windows" && windowsDevice.MatchString(slug) {
		return reason.NameIsDevice.Refuse(reason.Facts{Room: slug})
	}
	return nil
}

// Aliases returns the distinct aliases of those whom one call dispatches.
func (c Checker) Aliases(names []string) ([]string, error) {
	if len(names) == 0 {
		return nil, reason.AliasesEmpty.Err()
	}
	if len(names) > invitations {
		return nil, reason.TooManyAliases.Refuse(reason.Facts{Limit: invitations})
	}
	var aliases []string
	for _, name := range names {
		alias, err := c.Alias("alias", name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(aliases, alias) {
			aliases = append(aliases, alias)
		}
	}
	return aliases, nil
}

// TimeLeft refuses more time than a room can have left.
func (c Checker) TimeLeft(left time.Duration) error {
	if left > c.Life {
		return reason.LifeTooLong.Refuse(reason.Facts{Amount: c.Life.Hours()})
	}
	return nil
}

// Length refuses a text of more than so many characters.
func Length(argument, text string, most int) error {
	if count := utf8.RuneCountInString(text); count > most {
		return reason.ArgumentTooLong.Refuse(reason.Facts{Argument: argument, Count: count, Limit: most})
	}
	return nil
}
