// Package state is a room in memory. The rules are functions of it.
//
// It has no lock, clock or file. Its mutators note what is unsaved and whom to
// wake, and package rooms acts on those notes.
package state

import (
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/limits"
	"whiteboard/rooms/internal/scrub"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// Server is what the rules need to know of the server.
type Server struct {
	Limits limits.Checker
	// Started is when it came up. Nobody is blamed for the time before.
	Started time.Time
	// SilentAfter is how long a member may go without a call before it counts as silent.
	SilentAfter time.Duration
}

// Room is all that is known of a room. Its exported fields are to be read, and changed only by its methods.
type Room struct {
	Server   Server
	Settings *format.Room
	Roster   *access.Roster
	Catalog  *format.Catalog
	Board    *sections.Board

	// OpenTasks, Offers and Revisers follow from the board. Offers are the handovers that
	// nobody has taken. Revisers supersede a post that is not here, such as one of the archive.
	OpenTasks map[sections.ID]*tasks.Task
	Offers    map[sections.ID]*sections.Post
	Revisers  map[sections.ID]*sections.Post
	// Plan holds OpenTasks by what they wait for.
	Plan *Plan

	Claims Claims
	// ImportMarks is changed directly, with MarkUnsaved.
	ImportMarks ImportMarks
	// Traces are what an archive remembers of its redactions.
	Traces scrub.Traces

	saved saved
	marks marks
	// vanished holds the posts whose files went, so that one which returns is no news.
	vanished map[sections.ID]*sections.Post
	unsaved  map[Part]bool
	changed  changedAliases
	wakes    Wakes

	Diffs Diffs
}

// New returns a room with the posts of a catalog, and no members yet: Restore and SetRoster add them.
func New(server Server, settings *format.Room, catalog *format.Catalog) *Room {
	plan := newPlan()
	r := &Room{
		Server: server, Settings: settings, Roster: &access.Roster{}, Catalog: catalog, Board: catalog.Board,
		OpenTasks: plan.open, Plan: plan, Offers: map[sections.ID]*sections.Post{}, Revisers: map[sections.ID]*sections.Post{},
		saved: newSaved(), marks: marks{}, vanished: map[sections.ID]*sections.Post{}, unsaved: map[Part]bool{Overview: true},
		changed: changedAliases{}, ImportMarks: ImportMarks{},
	}
	for entry := range r.Board.Entries(sections.Filter{}, nil) {
		r.track(entry.ID)
	}
	return r
}

// Name returns the room's name.
func (r *Room) Name() string { return r.Settings.Name }

// IsArchive reports whether the room is an archive.
func (r *Room) IsArchive() bool { return r.Settings.Mode == format.Archive }

// SetSettings replaces the content of room.yaml.
func (r *Room) SetSettings(settings *format.Room) {
	r.Settings = settings
	r.MarkUnsaved(Overview)
}

// Access returns what the policy needs to know of the room.
func (r *Room) Access() access.Room { return AccessOf(r.Server, r.Settings, r.Roster) }

// AccessOf is Access for a room that need not be loaded.
func AccessOf(server Server, settings *format.Room, roster *access.Roster) access.Room {
	return access.Room{
		Name: settings.Name, Roster: roster, IsArchive: settings.Mode == format.Archive,
		ModeratorOnlyClose: settings.ModeratorOnlyClose, MemberLimit: server.Limits.Members,
	}
}

// Watchers is the alias under which those wait who follow every event.
const Watchers = "*"

// Wakes says whose waits must check again what they wait for.
type Wakes struct {
	Aliases  []string
	Everyone bool
}

// Wake notes that something has changed for an alias.
func (r *Room) Wake(alias string) { r.wakes.Aliases = append(r.wakes.Aliases, alias) }

// WakeEveryone notes that something may have changed for anyone.
func (r *Room) WakeEveryone() { r.wakes.Everyone = true }

// TakeWakes returns those notes, and forgets them.
func (r *Room) TakeWakes() Wakes {
	wakes := r.wakes
	r.wakes = Wakes{}
	return wakes
}
