package state

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/scrub"
	"whiteboard/sections"
)

// Part is a part of a room that has a file, and may lag behind memory. Its value is the file's name.
type Part string

// The parts. All but the overview are in the room's .state folder.
const (
	Members    Part = "members.json"
	Marks      Part = "readers.json"
	ClaimList  Part = "claims.json"
	Stamps     Part = "stamps.json"
	Imports    Part = "imports.json"
	Redactions Part = "redactions.json"
	Overview   Part = "BOARD.md"
)

// saved is the content of the part Members.
//
// A post's id is saved together with the news that it caused. So after a crash,
// a post whose id is missing arrives again: news repeats, and is never skipped.
type saved struct {
	// ID names this save, for the change that follows it. The first release wrote none.
	ID      string             `json:"id,omitempty"`
	Members map[string]*Member `json:"members"`
	shared
}

// shared is what the part Members holds of no one member.
type shared struct {
	// Newcomers is the news that a member finds when it comes later.
	Newcomers Box                       `json:"newcomers"`
	Arrived   []sections.ID             `json:"arrived,omitempty"`
	Events    []Event                   `json:"activity,omitempty"`
	Deadlines map[sections.ID]time.Time `json:"deadlines,omitempty"`
	Stranded  map[sections.ID]Presence  `json:"stranded,omitempty"`
	WarnedOf  time.Time                 `json:"warned_of,omitzero"`
}

func newSaved() saved { return saved{Members: map[string]*Member{}, shared: shared{}.clone()} }

// clone returns a copy that shares nothing which can change, and whose maps are not nil.
func (s shared) clone() shared {
	copied := s
	copied.Newcomers = s.Newcomers.clone()
	copied.Arrived = slices.Clone(s.Arrived)
	copied.Events = slices.Clone(s.Events)
	copied.Deadlines = map[sections.ID]time.Time{}
	maps.Copy(copied.Deadlines, s.Deadlines)
	copied.Stranded = map[sections.ID]Presence{}
	maps.Copy(copied.Stranded, s.Stranded)
	return copied
}

// MarkUnsaved notes that a part lags behind memory.
func (r *Room) MarkUnsaved(part Part) { r.unsaved[part] = true }

// IsUnsaved reports whether a part lags behind memory.
func (r *Room) IsUnsaved(part Part) bool { return r.unsaved[part] || len(r.changed[part]) > 0 }

// Snapshot returns the content of the claims, the adopted stamps, the marks of imports, the traces of redactions or the overview, and counts that part as saved.
// The other parts can be large, so TakeChange copies them, to be encoded outside the lock.
func (r *Room) Snapshot(part Part) ([]byte, error) {
	delete(r.unsaved, part)
	switch part {
	case ClaimList:
		return json.Marshal(r.Claims)
	case Imports:
		return json.Marshal(r.ImportMarks)
	case Redactions:
		return json.Marshal(r.Traces)
	case Stamps:
		return json.Marshal(r.Catalog.Adopted())
	default:
		return r.Catalog.Overview(*r.Settings), nil
	}
}

// Restore reads a part back from its file. If that is damaged, the part stays empty.
func (r *Room) Restore(part Part, data []byte) error {
	switch part {
	case Members:
		return r.restoreMembers(data)
	case Marks:
		var read marks
		if err := json.Unmarshal(data, &read); err != nil {
			return err
		}
		maps.Copy(r.marks, read)
	case ClaimList:
		var claims Claims
		if err := json.Unmarshal(data, &claims); err != nil {
			return err
		}
		r.Claims = claims
	case Imports:
		var marks ImportMarks
		if err := json.Unmarshal(data, &marks); err != nil {
			return err
		}
		maps.Copy(r.ImportMarks, marks)
	case Redactions:
		var traces scrub.Traces
		if err := json.Unmarshal(data, &traces); err != nil {
			return err
		}
		r.Traces = traces
	case Stamps:
		var adopted format.AdoptedStamps
		if err := json.Unmarshal(data, &adopted); err != nil {
			return err
		}
		for _, change := range r.Catalog.RestoreAdopted(adopted) {
			r.track(change.After.Entry())
		}
	default:
	}
	return nil
}

func (r *Room) restoreMembers(data []byte) error {
	var read saved
	if err := json.Unmarshal(data, &read); err != nil {
		return err
	}
	r.saved.apply(&Change{ID: read.ID, Members: read.Members, Shared: &read.shared})
	return nil
}

// MarkArrived notes that the members have been told of a post.
func (r *Room) MarkArrived(id sections.ID) {
	r.saved.Arrived = append(r.saved.Arrived, id)
	r.MarkUnsaved(Members)
}

// RecentArrivals returns the arrivals that are saved with the members. Older ones have a file of their own.
func (r *Room) RecentArrivals() []sections.ID { return r.saved.Arrived }

// AllArrivals returns what that file must hold to take the place of the recent arrivals.
func (r *Room) AllArrivals() []sections.ID {
	return slices.AppendSeq(r.Catalog.IDs(), maps.Keys(r.vanished))
}

// ForgetArrivals drops the oldest of the recent arrivals, once that file has them.
func (r *Room) ForgetArrivals(count int) { r.saved.Arrived = slices.Clone(r.saved.Arrived[count:]) }
