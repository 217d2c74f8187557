package format

import (
	"slices"
	"strings"
	"time"

	"whiteboard/sections"
	"whiteboard/storage"
)

var (
	stampKeys       = []string{"status", "superseded_by"}
	stampedStatuses = []sections.Status{sections.Superseded, sections.Contested, sections.Withdrawn}
)

// Stamp is the cache of a post's status in its file, for people who grep.
type Stamp struct {
	Status       sections.Status
	SupersededBy []sections.ID
}

func (s Stamp) equal(other Stamp) bool {
	return s.Status == other.Status && slices.Equal(s.SupersededBy, other.SupersededBy)
}

func (f *frontMatter) stamp() (stamp Stamp, ownStatus string) {
	status := sections.Status(strings.ToLower(strings.TrimSpace(f.Status)))
	if slices.Contains(stampedStatuses, status) {
		stamp.Status = status
	}
	stamp.SupersededBy = new(idReader).many("superseded_by", f.SupersededBy)
	if status != "" && stamp.Status == "" {
		return stamp, f.Status
	}
	return stamp, f.OwnStatus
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
			stamp := c.stampFor(file.Post)
			wrong := file.stampConflict || !file.Stamp.equal(stamp)
			needsID := file.derivedID && c.referredTo(id)
			if (wrong || needsID) && !c.successorUnreadable(file) {
				needed = append(needed, Restamp{file, stamp})
			}
		}
	}
	return needed
}

func (c *Catalog) stampFor(post *sections.Post) Stamp {
	stamp := Stamp{SupersededBy: sections.IDs(c.Board.Successors(post))}
	if status := c.Board.Status(post.ID); slices.Contains(stampedStatuses, status) {
		stamp.Status = status
	}
	return stamp
}

// successorUnreadable keeps a true stamp while the file that earned it is being mended.
func (c *Catalog) successorUnreadable(file *File) bool {
	return slices.ContainsFunc(file.Stamp.SupersededBy, c.Unreadable)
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
		return file.Stamp.SupersededBy
	}
	return nil
}

// stampFields are the keys that stamping writes at the end of the front matter.
type stampFields struct {
	ID           sections.ID     `yaml:"id,omitempty"`
	Created      time.Time       `yaml:"created,omitempty"`
	Status       sections.Status `yaml:"status,omitempty"`
	SupersededBy []sections.ID   `yaml:"superseded_by,omitempty,flow"`
	OwnStatus    string          `yaml:"own_status,omitempty"`
}

// Apply returns the file's present content with the new stamp. A derived id
// and time are written too, since a rename or this very change would move them.
func (r Restamp) Apply(data []byte, roomCreated time.Time) ([]byte, error) {
	present, err := Decode(r.File.Path, data, r.File.Post.Created, roomCreated)
	if err != nil || !present.Post.Equal(r.File.Post) {
		return nil, storage.ErrChanged
	}
	doc, err := storage.ParseDocument(data, stampKeys...)
	if err != nil {
		return nil, err
	}
	add := stampFields{Status: r.Stamp.Status, SupersededBy: r.Stamp.SupersededBy}
	if r.Stamp.Status == "" {
		add.Status = sections.Status(present.ownStatus)
	} else {
		add.OwnStatus = present.ownStatus // a person's own status steps aside only while there is a stamp
	}
	remove := []string{"status", "superseded_by", "own_status"}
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
	if err != nil || !after.Post.Equal(present.Post) || !after.Stamp.equal(r.Stamp) {
		return nil, ErrCannotStamp
	}
	return stamped, nil
}
