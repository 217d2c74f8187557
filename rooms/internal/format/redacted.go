package format

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"whiteboard/rooms/internal/scrub"
	"whiteboard/sections"
	"whiteboard/storage"
)

// redactionsField is the value of the key redactions. One of another shape is a person's own, and affects nothing.
type redactionsField []sections.Redaction

func (r *redactionsField) UnmarshalYAML(node *yaml.Node) error {
	var redactions []sections.Redaction
	isIncomplete := func(each sections.Redaction) bool { return each.By == "" || each.At.IsZero() }
	if node.Decode(&redactions) != nil || slices.ContainsFunc(redactions, isIncomplete) {
		return nil
	}
	for _, each := range redactions {
		*r = append(*r, sections.Redaction{By: sections.Slug(each.By), At: each.At.UTC()})
	}
	return nil
}

// Files returns every file that holds a post, by its path.
func (c *Catalog) Files() map[string]*File { return maps.Clone(c.byPath) }

// redactedFields are the keys that a redaction may write at the end of the front matter.
type redactedFields struct {
	ID         sections.ID     `yaml:"id,omitempty"`
	Created    time.Time       `yaml:"created,omitempty"`
	Title      string          `yaml:"title,omitempty"`
	Channel    string          `yaml:"channel,omitempty"`
	Sources    list            `yaml:"sources,omitempty"`
	Data       *sections.Data  `yaml:"data,omitempty"`
	Redactions redactionsField `yaml:"redactions,omitempty"`
}

// postKeys are the keys whose values a redaction takes from the post, and never edits as lines.
var postKeys = strings.Fields(`id type title author via created thread reply_to to needed_by channel wakes origin supersedes resolves
	chooses sources source verbatim data pins record redactions superseded_by whiteboard_stamp`)

// Redacted returns the content of a file once it holds another text of its post, under a name that may be new.
// It keeps a person's own keys and comments, less the texts, unless the front matter cannot be edited line by line.
func (f *File) Redacted(data []byte, name string, post *sections.Post, texts *scrub.Texts) ([]byte, error) {
	doc, err := storage.ParseDocument(data, stampKeys...)
	if err != nil {
		return nil, err
	}
	remove, add := f.keysToRedact(post)
	doc.Remove(remove...)
	doc.SetBody(post.Body)
	doc.EditLines(func(key, line string) string {
		value, comment, hasComment := strings.Cut(line, " #")
		switch {
		case !slices.Contains(postKeys, key):
			return texts.Replace(line, scrub.Word)
		case hasComment:
			return value + " #" + texts.Replace(comment, scrub.Word)
		}
		return line
	})
	edited, err := doc.Edit(nil, add)
	if err != nil {
		return nil, err
	}
	if post.Record != nil && !post.Record.IsImported() && post.Record.Path == f.Path {
		post = new(*post)
		post.Record = new(*post.Record)
		post.Record.Path = name
	}
	if read, err := Decode(name, edited, post.Created, time.Time{}); err == nil && read.Post.Equal(post) {
		return edited, nil
	}
	return Encode(post)
}

// keysToRedact returns the keys that change, and their new values. A derived id and time are written, since a rename would move them.
func (f *File) keysToRedact(post *sections.Post) (remove []string, add redactedFields) {
	if f.derivedID {
		remove = append(remove, "id")
		add.ID = post.ID
	}
	if f.derivedTime {
		remove = append(remove, "created")
		add.Created = post.Created
	}
	if post.Title != f.Post.Title {
		remove = append(remove, "title")
		add.Title = post.Title
	}
	if post.Channel != f.Post.Channel {
		remove = append(remove, "channel")
		add.Channel = post.Channel
	}
	if !slices.Equal(post.Sources, f.Post.Sources) {
		remove = append(remove, "sources", "source")
		add.Sources = post.Sources
	}
	if !reflect.DeepEqual(post.Data, f.Post.Data) {
		remove = append(remove, "data")
		add.Data = post.Data
	}
	if len(post.Redactions) != len(f.Post.Redactions) {
		remove = append(remove, "redactions")
		add.Redactions = post.Redactions
	}
	return remove, add
}

// replyEnding matches what PathFor puts after the name of a reply's entry.
var replyEnding = regexp.MustCompile(`_\d+-[^.]*\.r-[0-9a-z]{8}\.md$`)

// IsNamedByServer reports whether a file has a name that PathFor gave it.
func (f *File) IsNamedByServer() bool { return generatedName.MatchString(path.Base(f.Path)) }

// Renamed returns a file's path once it is named after an entry as that is now, in the same folder.
func (f *File) Renamed(entry *sections.Post) string {
	name := entryName(entry)
	if !f.Post.IsEntry() {
		name += cmp.Or(replyEnding.FindString(f.Path), fmt.Sprintf("_reply.%s.md", f.Post.ID))
	} else {
		name += ".md"
	}
	return path.Join(path.Dir(f.Path), name)
}

// ScrubText takes some texts out of a file that is no post. It fails for a file that is no text.
func ScrubText(data []byte, texts *scrub.Texts) ([]byte, error) {
	return storage.EditText(data, func(text string) string { return texts.Replace(text, scrub.Word) })
}

// SetDescription returns room.yaml with another description and all else as it was saved.
func SetDescription(data []byte, description string) ([]byte, error) {
	return storage.EditYAML(data, []string{"description"}, struct {
		Description string `yaml:"description"`
	}{description})
}
