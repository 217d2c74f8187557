// Package roomtest builds rooms in memory for the tests of the rules. It needs no files, and the time is what the test says.
package roomtest

import (
	"fmt"
	"testing"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/limits"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// Start is when every test's server started, and its room was made.
var Start = time.Date(2026, 12, 25, 9, 0, 0, 0, time.UTC)

// Hub is the moderator's alias.
const Hub = "hub"

// Limits are those of every test's server.
var Limits = limits.Checker{
	ContentBytes: 256 << 10, TitleChars: 200, NameChars: 64, Sources: 50, Members: 500, Posts: 1000, RoomBytes: 1 << 20, Life: 720 * time.Hour,
}

// New returns a volatile room that lasts a day, with Hub and some more members, who all came at Start with their own tokens.
func New(members ...string) *state.Room {
	return build(&format.Room{Name: "payments", Mode: format.Volatile, Expires: format.Time(Start.Add(24 * time.Hour))}, members)
}

// NewArchive is New for an archive.
func NewArchive(members ...string) *state.Room {
	return build(&format.Room{Name: "team", Mode: format.Archive}, members)
}

func build(settings *format.Room, members []string) *state.Room {
	settings.Created = format.Time(Start)
	room := state.New(state.Server{Limits: Limits, Started: Start, SilentAfter: 10 * time.Minute}, settings, format.NewCatalog())
	roster, _, _ := access.Found(Hub, Start)
	for _, alias := range members {
		access.Admit(roster, alias, Start)
	}
	room.SetRoster(roster, Start)
	return room
}

// Member returns the caller that has an alias's member token.
func Member(alias string) access.Caller {
	return access.Caller{Alias: alias, Holder: alias, Via: sections.ViaMember, Moderator: alias == Hub}
}

// Typed returns the caller that has the room token, and types an alias.
func Typed(alias string) access.Caller { return access.Caller{Alias: alias, Via: sections.ViaRoom} }

// Person makes a name a person of the room, who signed in with the room token, and returns that caller.
func Person(room *state.Room, name string) access.Caller {
	caller := access.Caller{Alias: name, Via: sections.ViaWeb}
	roster := room.Roster.Clone()
	access.Enrol(roster, caller, Start)
	room.SetRoster(roster, Start)
	room.ChangeMember(name).AtTheWeb = true
	return caller
}

// Put adds a post to the board, and tells nobody. It fills in what is missing: an id, Hub
// as the author, proof of the author, and a time just after that of the post before.
func Put(room *state.Room, post sections.Post) *sections.Post {
	number := room.Board.Len() + 1
	if post.ID == "" {
		post.ID = sections.ID(fmt.Sprintf("%s-%.1s%07d", post.Type.Letter(), room.Name(), number))
	}
	if post.Author == "" {
		post.Author = Hub
	}
	if post.Via == "" {
		post.Via = sections.ViaMember
	}
	if post.Created.IsZero() {
		post.Created = Start.Add(time.Duration(number) * time.Millisecond)
	}
	path := room.Catalog.PathFor(&post)
	room.PutFiles(state.FoundFile{Path: path, File: &format.File{Path: path, Post: &post, Size: int64(len(post.Body))}})
	return &post
}

// WantReason fails the test unless err is a refusal for this reason, or with "" is nil.
func WantReason(t *testing.T, err error, want reason.Reason) {
	t.Helper()
	if reason.Of(err) != want || (want == "" && err != nil) {
		t.Errorf("got %q (%v), want %q", reason.Of(err), err, want)
	}
}
