package state

import (
	"reflect"
	"slices"
	"time"

	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// Kind says why an item is news.
type Kind string

// The kinds of news. All but a Line wake their member.
const (
	Posted    Kind = "posted"    // Post, to show in full
	Revised   Kind = "revised"   // About, which the member read, has a successor
	Edited    Kind = "edited"    // About was edited in its file; Text is the diff
	Removed   Kind = "removed"   // About's file is gone
	Contested Kind = "contested" // Post rivals About
	Notice    Kind = "notice"    // Notice, from the server; About is the question it bears on
	Line      Kind = "line"      // Post, to name in one line
)

// Bounds on one inbox. Beyond them the oldest items go, and are counted.
const (
	maxNews  = 1000
	maxLines = 30
	maxShown = 200
)

// Item is one piece of news.
type Item struct {
	Kind  Kind        `json:"kind"`
	Post  sections.ID `json:"post,omitempty"`
	About sections.ID `json:"about,omitempty"`
	// Text is a diff, or the title of a removed post. The first release also stored a notice's words in it.
	Text   string            `json:"text,omitempty"`
	Notice *reason.Statement `json:"notice,omitempty"`
	// Member and State are what a notice says of a member, to tell later whether it still holds.
	Member string    `json:"member,omitempty"`
	State  Presence  `json:"state,omitempty"`
	At     time.Time `json:"at"`
	Shown  time.Time `json:"shown,omitzero"`
	Ride   Ride      `json:"ride,omitzero"`
	// Read is set once a read has shown its post whole, so that it need not ride.
	Read bool `json:"read,omitempty"`
	// Call numbers the member's call that showed it. Unsure is set if the client may have given that call up.
	Call   int64 `json:"call,omitempty"`
	Unsure bool  `json:"unsure,omitempty"`
}

func (i Item) same(other Item) bool {
	return i.Kind == other.Kind && i.Post == other.Post && i.About == other.About && i.Text == other.Text &&
		reflect.DeepEqual(i.Notice, other.Notice)
}

// Is reports whether two copies are of one item, whatever has been noted on either since it came.
func (i Item) Is(other Item) bool { return i.At.Equal(other.At) && i.same(other) }

// Box is one member's inbox. Items are in the order of their arrival.
type Box struct {
	News    []Item `json:"news,omitempty"`
	Lines   []Item `json:"lines,omitempty"`
	Shown   []Item `json:"shown,omitempty"`
	Dropped int    `json:"dropped,omitempty"`
	// ShownDuties holds the posts that laid a duty on the member, once shown, sorted.
	ShownDuties []sections.ID `json:"shown_duties,omitempty"`
	// DutyRides holds the rides of the duties that are not yet shown, by the post that laid each.
	DutyRides map[sections.ID]Ride `json:"duty_rides,omitempty"`
	// Place is that of the last ride.
	Place int64 `json:"place,omitempty"`
	// Behind holds the posts that the member read, and that have changed since.
	Behind []sections.ID `json:"behind,omitempty"`
}

// Push adds an item. If it is waiting already, it moves to the end, so that the last word is the true one.
func (b *Box) Push(item Item) {
	queue, most := &b.News, maxNews
	if item.Kind == Line {
		queue, most = &b.Lines, maxLines
	}
	earlier := item.same
	if item.Kind == Edited { // two diffs give way to the whole text
		earlier = func(other Item) bool { return other.Kind == Edited && other.About == item.About }
		if slices.ContainsFunc(*queue, earlier) {
			item.Text = ""
		}
	}
	*queue = append(slices.DeleteFunc(*queue, earlier), item)
	if len(*queue) > most {
		*queue = (*queue)[1:]
		b.Dropped++
	}
}

// Prune drops the news that events have overtaken, unless it is being replayed.
func (b *Box) Prune(overtaken func(Item) bool) {
	b.News = slices.DeleteFunc(b.News, func(item Item) bool { return item.Shown.IsZero() && overtaken(item) })
}

// Show moves an item from those that wait to those that were shown.
func (b *Box) Show(item Item, now time.Time) {
	b.News = slices.DeleteFunc(b.News, item.same)
	b.Lines = slices.DeleteFunc(b.Lines, item.same)
	item.Shown = now
	item.Ride = Ride{}
	b.Shown = append(slices.DeleteFunc(b.Shown, item.same), item)
	b.Shown = b.Shown[max(0, len(b.Shown)-maxShown):]
}

// Unshow puts a shown item back at the head of its queue, to be shown again
// whatever has happened since.
func (b *Box) Unshow(item Item) {
	queue := &b.News
	if item.Kind == Line {
		queue = &b.Lines
	}
	b.Shown = slices.DeleteFunc(b.Shown, item.same)
	*queue = slices.Insert(slices.DeleteFunc(*queue, item.same), 0, item)
}

// KnowsRemoved reports whether the member was shown that a post's file had gone.
func (b *Box) KnowsRemoved(id sections.ID) bool {
	return slices.ContainsFunc(b.Shown, func(item Item) bool { return item.Kind == Removed && item.About == id })
}

// HasShown reports whether the duty that a post laid on the member was shown.
func (b *Box) HasShown(cause sections.ID) bool {
	_, found := slices.BinarySearch(b.ShownDuties, cause)
	return found
}

// ShownSince returns the items that were shown at or after a time.
func (b *Box) ShownSince(since time.Time) []Item {
	at := slices.IndexFunc(b.Shown, func(item Item) bool { return !item.Shown.Before(since) })
	if at < 0 {
		return nil
	}
	return slices.Clone(b.Shown[at:])
}

// ShownAfter returns the items shown after the one about a post, if there is one.
func (b *Box) ShownAfter(id sections.ID) ([]Item, bool) {
	at := slices.IndexFunc(b.Shown, func(item Item) bool { return item.Post == id })
	return slices.Clone(b.Shown[at+1:]), at >= 0
}

// FallBehind notes that a post which the member read has changed.
func (b *Box) FallBehind(id sections.ID) {
	if !slices.Contains(b.Behind, id) {
		b.Behind = append(b.Behind, id)
	}
}
