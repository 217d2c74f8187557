// Package sections models what is on a board: posts, threads and revisions.
//
// It uses no files, clock or locks. A board depends only on the set of its
// posts, and not on the order in which they were put.
package sections

import (
	"cmp"
	"hash/fnv"
	"reflect"
	"slices"
	"strings"
	"time"
)

// ID names a post: its type's letter, a dash and eight characters.
type ID string

// ParseID accepts an id in any case. It also accepts the other plain names that
// a person may give a post in its file.
func ParseID(text string) (ID, bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	return ID(text), isValidID(text)
}

func isValidID(text string) bool {
	const maxBytes = 64
	const allowed = "abcdefghijklmnopqrstuvwxyz0123456789_-"
	if text == "" || len(text) > maxBytes {
		return false
	}
	if text[0] == '_' || text[0] == '-' {
		return false
	}
	return strings.Trim(text, allowed) == ""
}

// Via says how a post reached the board, and so how well its author is proven.
type Via string

// The ways to reach the board. A post that names none came as a file.
const (
	ViaMember Via = "member" // with a member token
	ViaRoom   Via = "room"   // with the room token, which accepts any author
	ViaWeb    Via = "web"    // from a person on the web pages
	ViaFile   Via = "file"   // as a file in the data folder
)

// Post is anything on a board. One that starts a thread is an entry; the rest
// are replies. A post is never changed once it is on a board.
type Post struct {
	ID      ID        `json:"id"`
	Type    Type      `json:"type"`
	Title   string    `json:"title,omitempty"`
	Author  string    `json:"author"`
	Via     Via       `json:"via"`
	Created time.Time `json:"created"`
	// Thread is a reply's entry, and empty on an entry.
	Thread ID `json:"thread,omitempty"`
	// ReplyTo is the post that a reply is about, if not the entry.
	ReplyTo  ID        `json:"reply_to,omitempty"`
	To       string    `json:"to,omitempty"`
	NeededBy time.Time `json:"needed_by,omitzero"`
	Channel  string    `json:"channel,omitempty"`
	// Alerts is set on an entry that wakes everyone, although its section does not.
	Alerts bool `json:"alerts,omitempty"`
	// Origin is "<room>@<its creation time>" on a post saved from a room.
	Origin     string `json:"origin,omitempty"`
	Supersedes []ID   `json:"supersedes,omitempty"`
	// Resolves lists what a resolve settles. Empty means all that is older, unless it chooses.
	// On a confirmation it lists the drift disputes that it settles.
	Resolves []ID `json:"resolves,omitempty"`
	// Chooses is the answer that a resolve chooses. It supersedes the other answers in Resolves.
	Chooses ID       `json:"chooses,omitempty"`
	Sources []string `json:"sources,omitempty"`
	Body    string   `json:"content,omitempty"`
	Data    *Data    `json:"data,omitempty"`
	// Pins record what the cited lines were. On a confirmation or a repin, they are for the sources of its target.
	Pins *Pins `json:"pins,omitempty"`
	// Record is set on a post that was read from a decision record.
	Record *Record `json:"record,omitempty"`
	// OwnStatus is the status that a person typed into the post's file, in that person's words.
	OwnStatus string `json:"own_status,omitempty"`
	// Redactions lists each time that text was removed from the post, oldest first.
	Redactions []Redaction `json:"redactions,omitempty"`
}

// IsEntry reports whether the post starts a thread.
func (p *Post) IsEntry() bool { return p.Thread == "" }

// Entry returns the id of the post's thread, which for an entry is its own.
func (p *Post) Entry() ID { return cmp.Or(p.Thread, p.ID) }

// Target returns the post that a reply is about.
func (p *Post) Target() ID { return cmp.Or(p.ReplyTo, p.Thread) }

// IsTakeover reports whether the post moves work to its author. That is a takeover
// reply to a handover. Work that was never offered is taken with a handover
// entry instead, whose Data.From is not its author.
func (p *Post) IsTakeover() bool {
	if p.Data == nil || p.Data.From == "" {
		return false
	}
	takesWithoutOffer := p.Type == Handover && p.Data.From != p.Author
	return p.Type == Takeover || takesWithoutOffer
}

// IsAlert reports whether the post wakes everyone, by its section or by its author's wish.
func (p *Post) IsAlert() bool { return p.Alerts || p.Type.Traits().Audience == TellEveryone }

// IsDrift reports whether the post is a dispute that says that cited code has changed.
func (p *Post) IsDrift() bool { return p.Type == Dispute && p.Data != nil && p.Data.Drift != "" }

// takenOver returns the tasks and questions that the post moves to its author.
func (p *Post) takenOver() []ID {
	if !p.IsTakeover() {
		return nil
	}
	return slices.Concat(p.Data.Tasks, p.Data.Questions)
}

// SameContent reports whether two posts say the same, whoever wrote them and when.
func (p *Post) SameContent(other *Post) bool {
	return p.Type == other.Type &&
		p.Title == other.Title &&
		p.Body == other.Body &&
		p.Target() == other.Target() &&
		p.To == other.To &&
		p.Channel == other.Channel &&
		slices.Equal(p.Sources, other.Sources) &&
		reflect.DeepEqual(p.Data, other.Data)
}

// Equal reports whether two posts are alike in every field.
func (p *Post) Equal(other *Post) bool {
	return p.SameContent(other) &&
		p.ID == other.ID &&
		p.Author == other.Author &&
		p.Via == other.Via &&
		p.Created.Equal(other.Created) &&
		p.Thread == other.Thread &&
		p.NeededBy.Equal(other.NeededBy) &&
		p.Origin == other.Origin &&
		p.Alerts == other.Alerts &&
		p.Chooses == other.Chooses &&
		p.OwnStatus == other.OwnStatus &&
		reflect.DeepEqual(p.Record, other.Record) &&
		p.Pins.Equal(other.Pins) &&
		slices.EqualFunc(p.Redactions, other.Redactions, Redaction.equal) &&
		slices.Equal(p.Supersedes, other.Supersedes) &&
		slices.Equal(p.Resolves, other.Resolves)
}

// Digest returns a hash of what a reader relies on: the title, the body and a declared status. It is never zero.
func (p *Post) Digest() uint32 {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(p.Title + "\x00" + strings.TrimSpace(p.Body) + string(p.Declared())))
	return max(hash.Sum32(), 1)
}

// Compare orders posts by age, and those of one instant by id.
func Compare(a, b *Post) int {
	if order := a.Created.Compare(b.Created); order != 0 {
		return order
	}
	return cmp.Compare(a.ID, b.ID)
}

// IDs returns the ids of posts, in order.
func IDs(posts []*Post) []ID {
	var ids []ID
	for _, post := range posts {
		ids = append(ids, post.ID)
	}
	return ids
}
