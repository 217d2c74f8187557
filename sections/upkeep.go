package sections

import (
	"reflect"
	"slices"
)

// Upkeep tells how the citations of a board's posts have been kept true: by confirmations, repins and drift disputes.
type Upkeep struct{ links *links }

// Upkeep returns the board's upkeep.
func (b *Board) Upkeep() Upkeep { return Upkeep{b.links} }

// Repins returns the repins of a thread, oldest first.
func (u Upkeep) Repins(entry ID) []*Post { return u.links.repins[entry] }

// Confirmation returns a post's newest standing confirmation, or nil.
func (u Upkeep) Confirmation(post *Post) *Post {
	for _, confirm := range slices.Backward(u.links.confirms[post.asTarget()]) {
		if u.links.isLive(confirm) {
			return confirm
		}
	}
	return nil
}

// OpenDrifts returns a post's open drift disputes, oldest first.
func (u Upkeep) OpenDrifts(post *Post) []*Post {
	var open []*Post
	for _, dispute := range u.links.disputes[post.asTarget()] {
		if dispute.IsDrift() && u.links.isOpenDispute(dispute) {
			open = append(open, dispute)
		}
	}
	return open
}

// Drift returns a post's drift dispute with this key, whatever has become of it, or nil.
func (u Upkeep) Drift(post *Post, key string) *Post {
	for _, dispute := range u.links.disputes[post.asTarget()] {
		if dispute.IsDrift() && dispute.Data.Drift == key {
			return dispute
		}
	}
	return nil
}

// LastPinned returns the newest standing confirmation or repin that has pins for a post, or else the post itself.
func (u Upkeep) LastPinned(post *Post) *Post {
	for _, pinner := range slices.Backward(u.links.pinners[post.asTarget()]) {
		if u.links.isLive(pinner) {
			return pinner
		}
	}
	return post
}

// AllPins returns the pins of a post's standing confirmations and repins, newest first, and then its own.
func (u Upkeep) AllPins(post *Post) []Pins {
	var all []Pins
	for _, pinner := range slices.Backward(u.links.pinners[post.asTarget()]) {
		if u.links.isLive(pinner) {
			all = append(all, *pinner.Pins)
		}
	}
	if post.Pins != nil {
		all = append(all, *post.Pins)
	}
	return all
}

// NewestPins returns the newest pin of each of a post's citations, or nil if it has none.
// One set of pins names one repository, so those of another than the newest are left out.
func (u Upkeep) NewestPins(post *Post) *Pins {
	all := u.AllPins(post)
	if len(all) == 0 {
		return nil
	}
	newest := &Pins{Repository: all[0].Repository}
	pinnedBy := map[string]int{} // the first set that has a citation
	for i, pins := range all {
		bothUnnamed := len(pins.Repository) == 0 && len(newest.Repository) == 0
		if !bothUnnamed && !ShareAName(pins.Repository, newest.Repository) {
			continue
		}
		for _, pin := range pins.Places {
			if first, found := pinnedBy[pin.Cited]; !found || first == i {
				pinnedBy[pin.Cited] = i
				newest.Places = append(newest.Places, pin)
			}
		}
	}
	return newest
}

// Equal reports whether two sets of pins are alike in every field. Either may be nil.
func (p *Pins) Equal(other *Pins) bool { return reflect.DeepEqual(p, other) }
