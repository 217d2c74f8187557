package rooms

import (
	"errors"
	"log/slog"
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"whiteboard/rooms/internal/access"
	"whiteboard/storage"
)

// Options configure a Store. Start from Defaults.
type Options struct {
	// Path is the data folder.
	Path        string
	DefaultLife time.Duration
	// SilentAfter is how long a member may go without a call before it counts as silent.
	SilentAfter time.Duration
	Limits      Limits
	// Log may be nil.
	Log *slog.Logger
	// WrapDisk lets tests inject faults. It may be nil.
	WrapDisk func(storage.Disk) storage.Disk
}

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

// Defaults returns the options for a data folder that nobody has configured.
func Defaults(path string) Options {
	return Options{
		Path: path, DefaultLife: 24 * time.Hour, SilentAfter: 10 * time.Minute,
		Limits: Limits{
			CallsPerSecond: 1000, ContentBytes: 256 << 10, TitleChars: 200, NameChars: 64, Sources: 50,
			Members: 500, Posts: 200_000, RoomBytes: 1 << 30, Rooms: 10_000, OpenWaits: 10_000, Life: 720 * time.Hour,
		},
	}
}

// Lengths that keep a result within its page, and so cannot be set.
const (
	maxNoteChars    = 500
	maxBriefChars   = 2000
	maxSourcesBytes = 8 << 10
)

// name folds a room name, an alias or a channel. what is the argument that it came in.
func (l Limits) name(what, name string) (string, error) {
	slug, err := access.FoldName(name, l.NameChars)
	if errors.Is(err, access.ErrTooLong) {
		return "", Errorf(CodeLimit, "%s %v.", what, err)
	}
	if err != nil {
		return "", Errorf(CodeInvalid, "%s %.70q %v. Use a name like \"payments-risk\".", what, name, err)
	}
	return slug, nil
}

// optionalName is name for an argument that may be left out.
func (l Limits) optionalName(what, name string) (string, error) {
	if strings.TrimSpace(name) == "" {
		return "", nil
	}
	return l.name(what, name)
}

// alias is name for a member's own alias.
func (l Limits) alias(what, name string) (string, error) {
	alias, err := l.name(what, name)
	if alias == access.Anonymous || alias == access.Human {
		return "", Errorf(CodeInvalid, "The alias %q is reserved. Choose another, such as \"claude-payments\".", alias)
	}
	return alias, err
}

func (l Limits) life(life time.Duration) error {
	if life > l.Life {
		return Errorf(CodeLimit, "A room can have at most %g hours left (the limit life_hours). "+
			"For a record that stays, use room_create(mode=\"archive\").", l.Life.Hours())
	}
	return nil
}

func checkLength(what, text string, most int) error {
	if count := utf8.RuneCountInString(text); count > most {
		return Errorf(CodeLimit, "%s has %d characters, and at most %d fit. Shorten it, and put the rest in a post.", what, count, most)
	}
	return nil
}

func burst(perSecond float64) int { return int(math.Ceil(min(perSecond, math.MaxInt32))) }
