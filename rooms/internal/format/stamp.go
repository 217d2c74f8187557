package format

import (
	"slices"
	"strings"
	"time"

	"whiteboard/sections"
	"whiteboard/storage"
)

// Stamp is the cache of a post's status in its file, for people who grep.
type Stamp struct {
	Status       sections.Status `json:"status"`
	SupersededBy []sections.ID   `json:"superseded_by,omitempty"`
}

func (s Stamp) equal(other Stamp) bool {
	return s.Status == other.Status && slices.Equal(s.SupersededBy, other.SupersededBy)
}

// isWhole reports whether the server could have written just this for a post that no longer stands.
func (s Stamp) isWhole() bool {
	if s.Status == sections.Superseded {
		return len(s.SupersededBy) > 0
	}
	return s.Status == sections.Withdrawn && len(s.SupersededBy) == 0
}

// Restamp is a change that one file needs.
type Restamp struct {
	File  *File
	Stamp Stamp
}

// Restamps returns the changes that would make the files of these posts right.
func (c *Catalog) Restamps(ids []sections.ID) []Restamp {
	var needed []Restamp
	for _, id := range ids {
		if c.conflicted[id] {
			continue
		}
		for _, file := range c.byID[id] {
			stamp := c.stampFor(file)
			wrong := file.stampConflict || !file.lines.stamp.equal(stamp)
			needsID := file.derivedID && c.referredTo(id)
			if (wrong || needsID) && !c.successorUnreadable(file) {
				needed = append(needed, Restamp{file, stamp})
			}
		}
	}
	return needed
}

// stampFor returns what the server has to say in a file, beside the lines that a person wrote.
func (c *Catalog) stampFor(file *File) Stamp {
	post := file.Post
	status := c.Board.Status(post.ID)
	if !slices.Contains(stampedStatuses, status) || file.keepsItsStatusLine() || c.saysSoItself(file) {
		return Stamp{}
	}
	if file.lines.personHasSuccessors {
		return Stamp{Status: status}
	}
	return Stamp{Status: status, SupersededBy: sections.IDs(c.Board.Successors(post))}
}

// keepsItsStatusLine reports whether a person's status line makes no way for a stamp:
// it says already that the post does not stand, or the key that it would move to is taken.
func (f *File) keepsItsStatusLine() bool {
	return f.lines.personHasStatus && (!f.Post.Declared().Stands() || f.lines.personHasOwnStatus)
}

// saysSoItself reports whether a file that was placed by hand needs no stamp, since its own
// words say that it does not stand. A stamp that it already has stays while links explain it.
func (c *Catalog) saysSoItself(file *File) bool {
	if !file.byHand || file.Post.Declared().Stands() {
		return false
	}
	linked, _ := c.Board.Linked(file.Post)
	return linked == "" || linked != file.lines.stamp.Status
}

// successorUnreadable keeps a true stamp while the file that earned it is being mended.
func (c *Catalog) successorUnreadable(file *File) bool {
	return slices.ContainsFunc(file.lines.stamp.SupersededBy, c.Unreadable)
}

// Unreadable reports whether a file that is named after a post cannot be read.
func (c *Catalog) Unreadable(id sections.ID) bool {
	for name := range c.unreadable {
		if strings.Contains(name, string(id)) && c.Board.Post(id) == nil {
			return true
		}
	}
	return false
}

// HiddenSuccessors returns what a post's stamp says has superseded it, if that cannot be read just now.
func (c *Catalog) HiddenSuccessors(id sections.ID) []sections.ID {
	if file := c.File(id); len(c.unreadable) > 0 && file != nil && c.successorUnreadable(file) {
		return file.lines.stamp.SupersededBy
	}
	return nil
}

// stampFields are the keys that stamping writes at the end of the front matter.
type stampFields struct {
	ID           sections.ID     `yaml:"id,omitempty"`
	Created      time.Time       `yaml:"created,omitempty"`
	Status       sections.Status `yaml:"status,omitempty"`
	SupersededBy []sections.ID   `yaml:"superseded_by,omitempty,flow"`
	Marker       list            `yaml:"whiteboard_stamp,omitempty,flow"`
}

// Apply returns the file's present content with the new stamp. A derived id
// and time are written too, since a rename or this very change would move them.
func (r Restamp) Apply(data []byte, roomCreated time.Time) ([]byte, error) {
	present, err := Decode(r.File.Path, data, r.File.Post.Created, roomCreated)
	if err != nil {
		return nil, storage.ErrChanged
	}
	if r.File.adopted && present.lines.unmarked.equal(r.File.lines.stamp) {
		present = present.withStampAdopted()
	}
	if !present.Post.Equal(r.File.Post) {
		return nil, storage.ErrChanged
	}
	doc, err := storage.ParseDocument(data, stampKeys...)
	if err != nil {
		return nil, err
	}
	r.makeWay(doc, present)
	add := stampFields{Status: r.Stamp.Status, SupersededBy: r.Stamp.SupersededBy}
	if r.Stamp.Status != "" {
		add.Marker = append(list{string(r.Stamp.Status)}, idList(r.Stamp.SupersededBy)...)
	}
	var remove []string
	if present.derivedID {
		add.ID = present.Post.ID
		remove = append(remove, "id")
	}
	if present.derivedTime {
		add.Created = present.Post.Created
		remove = append(remove, "created")
	}
	stamped, err := doc.Edit(remove, add)
	if err != nil {
		return nil, err
	}
	// Front matter in flow style, or indented, cannot take a line at its end.
	after, err := Decode(r.File.Path, stamped, time.Time{}, roomCreated)
	if err != nil || !after.Post.Equal(present.Post) || !after.lines.stamp.equal(r.Stamp) {
		return nil, ErrCannotStamp
	}
	return stamped, nil
}

// makeWay takes the server's own lines out of a document. YAML allows a key only once, so a
// person's status line is called own_status while there is a stamp, and gets its name back after.
func (r Restamp) makeWay(doc *storage.Document, present *File) {
	lines := present.lines
	serverNamedIt := present.Post.Record != nil && !present.byHand // own_status never had another name
	doc.Remove(markerKey)
	if !lines.personHasStatus {
		doc.Remove(statusKey)
	}
	if !lines.personHasSuccessors {
		doc.Remove(supersededByKey)
	}
	switch stamped := r.Stamp.Status != ""; {
	case stamped && lines.personHasStatus:
		doc.Rename(statusKey, func(key string) string { return ownPrefix + key })
	case !stamped && !lines.personHasStatus && !serverNamedIt:
		doc.Rename(ownStatusKey, func(key string) string { return key[len(ownPrefix):] })
	}
}
