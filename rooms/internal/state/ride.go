package state

import (
	"slices"
	"time"

	"whiteboard/sections"
)

// Ride says how an item or a duty came along with the result of another call. The
// client may have dropped that result, so what rode still waits until it is marked as seen.
type Ride struct {
	// Place numbers the result. It is zero for what has not ridden.
	Place int64 `json:"place"`
	// Whole is set if the result held the item itself, and not only its name.
	Whole bool `json:"whole,omitempty"`
	// Post and Digest identify the text that it held, or led to by a diff.
	Post   sections.ID `json:"post,omitempty"`
	Digest uint32      `json:"digest,omitempty"`
}

// Happened reports whether there was a ride.
func (r Ride) Happened() bool { return r.Place != 0 }

// Held reports whether the ride held the present text of a post, whole or as a diff.
func (r Ride) Held(post *sections.Post) bool {
	return r.Whole && r.Post == post.ID && r.Digest == post.Digest()
}

// WasSent reports whether the present text of a post rode to the member, and is not yet marked as seen.
func (b *Box) WasSent(post *sections.Post) bool {
	return slices.ContainsFunc(b.News, func(item Item) bool { return item.Ride.Held(post) })
}

// MarkDutyShown notes that the member has seen the duty that a post laid on it.
func (b *Box) MarkDutyShown(cause sections.ID) {
	delete(b.DutyRides, cause)
	if at, found := slices.BinarySearch(b.ShownDuties, cause); !found {
		b.ShownDuties = slices.Insert(b.ShownDuties, at, cause)
	}
}

// ShowInCall is Show for an item in the result of the call that is running, which may yet be lost.
func (m *Member) ShowInCall(item Item, now time.Time) {
	item.Call = m.Calls + 1
	m.Show(item, now)
}

// DoubtCall notes that the client may no longer be waiting for what the running call has shown.
func (m *Member) DoubtCall() {
	for i := range m.Shown {
		if m.Shown[i].Call > m.Calls {
			m.Shown[i].Unsure = true
		}
	}
}

// MarkRiddenPostRead marks what rode about a post as seen, since the member has now read that post whole.
// News of it that has not ridden stays in the inbox.
func MarkRiddenPostRead(room *Room, alias string, id sections.ID) {
	member := room.Member(alias)
	if member == nil {
		return
	}
	if member.DutyRides[id].Happened() {
		room.ChangeMember(alias).MarkDutyShown(id)
	}
	at := slices.IndexFunc(member.News, func(item Item) bool { return item.Post == id })
	switch {
	case at < 0:
	case member.News[at].Ride.Happened():
		room.ChangeMember(alias).Show(member.News[at], member.Contact)
	case member.News[at].Kind == Posted:
		room.ChangeMember(alias).News[at].Read = true
	}
}
