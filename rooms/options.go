package rooms

import (
	"log/slog"
	"time"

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
