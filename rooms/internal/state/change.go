package state

import (
	"encoding/json"
	"maps"
	"slices"
)

// Change is a copy of what has changed in the parts Members and Marks from one save to the next.
// It is written as one file, so it keeps a post's id together with its news as the part Members does.
type Change struct {
	ID string `json:"id"`
	// Follows is the id of the save before. A change that follows any other is left over, and does not count.
	Follows string             `json:"follows"`
	Members map[string]*Member `json:"members,omitempty"`
	Marks   marks              `json:"readers,omitempty"`
	Shared  *shared            `json:"shared,omitempty"`
}

// changedAliases holds, for the parts Members and Marks, the members whose share of it is unsaved.
type changedAliases map[Part]map[string]bool

func (c changedAliases) add(part Part, alias string) {
	if c[part] == nil {
		c[part] = map[string]bool{}
	}
	c[part][alias] = true
}

// TakeChange copies what is unsaved of the parts Members and Marks, or with whole all of them,
// and counts both as saved. No other save may have had the id.
// It also takes all if most members have changed, or if there is no earlier id to follow.
func (r *Room) TakeChange(id string, whole bool) *Change {
	whole = whole || r.saved.ID == "" || len(r.changed[Members]) > len(r.saved.Members)/2
	change := &Change{ID: id, Members: map[string]*Member{}, Marks: marks{}}
	if !whole {
		change.Follows = r.saved.ID
	}
	for alias, member := range r.saved.Members {
		if whole || r.changed[Members][alias] {
			change.Members[alias] = member.clone()
		}
	}
	for alias, read := range r.marks {
		if whole || r.changed[Marks][alias] {
			change.Marks[alias] = maps.Clone(read)
		}
	}
	if whole || r.unsaved[Members] {
		change.Shared = new(r.saved.clone())
	}
	r.saved.ID = id
	clear(r.changed)
	delete(r.unsaved, Members)
	delete(r.unsaved, Marks)
	return change
}

// IsWhole reports whether the change holds everything, and so follows nothing.
func (c *Change) IsWhole() bool { return c.Follows == "" }

// AsParts returns the files of the parts Members and Marks, for a change that is whole.
func (c *Change) AsParts() (members, marks []byte, err error) {
	members, err = json.Marshal(saved{ID: c.ID, Members: c.Members, shared: *c.Shared})
	if err != nil {
		return nil, nil, err
	}
	marks, err = json.Marshal(c.Marks)
	return members, marks, err
}

// RestoreChange takes in a change if it follows what was restored last, and reports whether it does.
func (r *Room) RestoreChange(change *Change) bool {
	if change.IsWhole() || change.Follows != r.saved.ID {
		return false
	}
	r.saved.apply(change)
	maps.Copy(r.marks, change.Marks)
	return true
}

func (s *saved) apply(change *Change) {
	s.ID = change.ID
	for alias, member := range change.Members {
		if member != nil {
			s.Members[alias] = member
		}
	}
	if change.Shared != nil {
		s.shared = change.Shared.clone()
	}
}

// clone returns a copy whose saved fields share nothing that can change.
func (m *Member) clone() *Member {
	copied := *m
	if m.Wait != nil {
		copied.Wait = new(*m.Wait)
	}
	copied.ToldOfWait = slices.Clone(m.ToldOfWait)
	copied.Trespasses = slices.Clone(m.Trespasses)
	copied.Unpublished = slices.Clone(m.Unpublished)
	copied.Edits = m.Edits.clone()
	copied.Box = m.Box.clone()
	return &copied
}

func (b *Box) clone() Box {
	return Box{
		News: slices.Clone(b.News), Lines: slices.Clone(b.Lines), Shown: slices.Clone(b.Shown), Dropped: b.Dropped,
		ShownDuties: slices.Clone(b.ShownDuties), Behind: slices.Clone(b.Behind),
		DutyRides: maps.Clone(b.DutyRides), Place: b.Place,
	}
}
