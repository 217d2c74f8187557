package reason

import (
	"fmt"
	"time"

	"whiteboard/rooms/internal/words"
	"whiteboard/sections"
)

// Facts are what the words of a reason are filled with. Each reason uses a few.
type Facts struct {
	Room string `json:"room,omitempty"`
	// IsArchive is set if Room is an archive, where that changes the next step.
	IsArchive bool `json:"is_archive,omitempty"`
	// OtherRoom is the second room named, such as the room's archive.
	OtherRoom string `json:"other_room,omitempty"`
	// Alias is the member that the words name, who need not be the caller.
	Alias      string          `json:"alias,omitempty"`
	OtherAlias string          `json:"other_alias,omitempty"`
	ID         sections.ID     `json:"id,omitempty"`
	OtherID    sections.ID     `json:"other_id,omitempty"`
	Type       sections.Type   `json:"type,omitempty"`
	OtherType  sections.Type   `json:"other_type,omitempty"`
	Status     sections.Status `json:"status,omitempty"`
	Title      string          `json:"title,omitempty"`
	Path       string          `json:"path,omitempty"`
	// Note is a member's own text, such as why it closed a room.
	Note string `json:"note,omitempty"`

	Operation string `json:"operation,omitempty"`
	Argument  string `json:"argument,omitempty"`
	// Given is the value that was refused, and Example is a call that would do.
	Given   string `json:"given,omitempty"`
	Example string `json:"example,omitempty"`
	// Cause is what the disk, the network or a parser said.
	Cause string   `json:"cause,omitempty"`
	Names []string `json:"names,omitempty"`

	Count int `json:"count,omitempty"`
	Limit int `json:"limit,omitempty"`
	// Amount is a limit that need not be a whole number.
	Amount float64       `json:"amount,omitempty"`
	Span   time.Duration `json:"span,omitempty"`
	Time   time.Time     `json:"time,omitzero"`

	// Typed is set if the caller has the right name, but did not prove it with a member token.
	Typed     bool      `json:"typed,omitempty"`
	Situation Situation `json:"situation,omitzero"`
	Awaited   Awaited   `json:"awaited,omitzero"`
	Claims    []Claim   `json:"claims,omitempty"`
	// Worktree is where a task's work is.
	Worktree sections.Worktree `json:"worktree,omitzero"`
	// Because is the refusal that led to this one.
	Because *Statement `json:"because,omitempty"`
}

// Situation is what a member is doing.
type Situation struct {
	// State is empty for an alias that has not joined.
	State      string        `json:"state,omitempty"`
	Note       string        `json:"note,omitempty"`
	Unfinished sections.ID   `json:"unfinished,omitempty"`
	SilentFor  time.Duration `json:"silent_for,omitempty"`
}

// String returns words that follow the member's alias.
func (s Situation) String() string {
	detail := ""
	if s.Note != "" {
		detail = fmt.Sprintf(": %q", s.Note)
	}
	if s.Unfinished != "" {
		detail += fmt.Sprintf(", but its task %s is not finished", s.Unfinished)
	}
	switch s.State {
	case "":
		return "has not joined"
	case "never-started":
		return "never started"
	case "expected":
		return "has not started yet"
	case "silent":
		return "has been silent for " + words.Spell(s.SilentFor)
	case "left":
		return "has left" + detail
	case "blocked", "done":
		return "is " + s.State + detail
	default:
		return "is " + s.State
	}
}

// Awaited is what a member waits for: a title, a post, or with neither, another member to be done.
type Awaited struct {
	ID     sections.ID     `json:"id,omitempty"`
	Type   sections.Type   `json:"type,omitempty"`
	Title  string          `json:"title,omitempty"`
	Status sections.Status `json:"status,omitempty"`
	// After is the text of Title that is to be revised.
	After sections.ID `json:"after,omitempty"`
}

// String returns words that follow "waits for".
func (a Awaited) String() string {
	switch {
	case a == Awaited{}:
		return "completion"
	case a.After != "":
		return fmt.Sprintf("a revision of %q after %s", a.Title, a.After)
	case a.ID == "":
		return fmt.Sprintf("%q", a.Title)
	case a.Type == "":
		return string(a.ID)
	case a.Type == sections.Question:
		return fmt.Sprintf("an answer to %s %q%s", a.ID, a.Title, a.Status.Warning())
	default:
		return fmt.Sprintf("%s %s %q%s", a.Type, a.ID, a.Title, a.Status.Warning())
	}
}

// Claim is another member's claim that stands in the way.
type Claim struct {
	Holder string        `json:"holder"`
	Path   string        `json:"path"`
	Note   string        `json:"note,omitempty"`
	Until  time.Time     `json:"until"`
	Left   time.Duration `json:"left"`
	// Silent is set only if the holder has fallen silent.
	Silent Situation `json:"silent,omitzero"`
}

// String returns a sentence.
func (c Claim) String() string {
	sentence := fmt.Sprintf("%s holds %q until %s (%s from now)", c.Holder, c.Path, c.Until.UTC().Format("15:04 UTC"), words.Spell(c.Left))
	if c.Note != "" {
		sentence += fmt.Sprintf(", noting %q", c.Note)
	}
	if c.Silent.State != "" {
		sentence += ", but " + c.Silent.String()
	}
	return sentence + "."
}
