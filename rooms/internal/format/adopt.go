package format

import (
	"slices"

	"whiteboard/sections"
)

// AdoptedStamps are the unmarked stamps that the links between posts have explained, by post.
// Such a stamp stays the server's after those links have gone, so that it is removed then.
type AdoptedStamps map[sections.ID]Stamp

// explains reports whether the links on the board would have earned a post this stamp.
func (c *Catalog) explains(post *sections.Post, stamp Stamp) bool {
	status, revisions := c.Board.Linked(post)
	if status != stamp.Status {
		return false
	}
	successors := map[sections.ID]bool{}
	for _, successor := range revisions {
		successors[successor.ID] = true
	}
	return !slices.ContainsFunc(stamp.SupersededBy, func(id sections.ID) bool { return !successors[id] })
}

// adopt takes the unmarked lines of a post's files for a stamp, if they are or have been explained.
// It reports whether that changed a file.
func (c *Catalog) adopt(id sections.ID) (changed bool) {
	files := c.byID[id]
	for i, file := range files {
		unmarked := file.lines.unmarked
		if unmarked.Status == "" {
			continue
		}
		if !unmarked.equal(c.adopted[id]) && !c.explains(file.Post, unmarked) {
			continue
		}
		files[i] = file.withStampAdopted()
		c.byPath[file.Path] = files[i]
		c.adopted[id] = unmarked
		c.adoptedChanged = true
		changed = true
	}
	return changed
}

// forgetAdopted drops a stamp that a post's files no longer have, since the same lines typed later are a person's.
func (c *Catalog) forgetAdopted(id sections.ID) {
	_, remembered := c.adopted[id]
	files := c.byID[id]
	if remembered && len(files) > 0 && !slices.ContainsFunc(files, func(file *File) bool { return file.adopted }) {
		delete(c.adopted, id)
		c.adoptedChanged = true
	}
}

// Adopted returns the adopted stamps, for saving. The map must not be changed.
func (c *Catalog) Adopted() AdoptedStamps { return c.adopted }

// TakeAdoptedChange reports whether the adopted stamps have changed since it was last called.
func (c *Catalog) TakeAdoptedChange() bool {
	changed := c.adoptedChanged
	c.adoptedChanged = false
	return changed
}

// RestoreAdopted takes in the stamps that were adopted when the room was last loaded. It returns the posts that this changes.
func (c *Catalog) RestoreAdopted(saved AdoptedStamps) (changes []Change) {
	for id, stamp := range saved {
		if _, known := c.adopted[id]; known || len(c.byID[id]) == 0 {
			continue
		}
		c.adopted[id] = stamp
		if c.adopt(id) {
			change, _ := c.updateBoard(id)
			changes = append(changes, change)
		}
		c.forgetAdopted(id)
	}
	return changes
}
