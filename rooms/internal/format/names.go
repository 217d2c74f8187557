package format

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"path"
	"strings"
	"time"

	"whiteboard/sections"
)

const idAlphabet = "0123456789abcdefghijklmnopqrstuvwxyz"

func makeID(postType sections.Type, seed []byte) sections.ID {
	id := []byte(postType.Letter() + "-")
	for _, b := range seed[:8] {
		id = append(id, idAlphabet[int(b)%len(idAlphabet)])
	}
	return sections.ID(id)
}

// NewID returns a random id.
func NewID(postType sections.Type) sections.ID {
	var seed [8]byte
	_, _ = rand.Read(seed[:]) // it cannot fail
	return makeID(postType, seed[:])
}

func deriveID(postType sections.Type, roomCreated time.Time, name string) sections.ID {
	sum := sha256.Sum256([]byte(roomCreated.UTC().Format(time.RFC3339Nano) + "/" + name))
	return makeID(postType, sum[:])
}

// Folders returns the folders of a room that hold posts.
func Folders() []string {
	var folders []string
	for _, section := range sections.All() {
		folders = append(folders, string(section))
	}
	return folders
}

// extensions includes what Notepad makes of a name typed with ".md".
var extensions = []string{".md", ".markdown", ".md.txt"}

func stem(base string) string {
	for _, extension := range extensions {
		if cut := len(base) - len(extension); cut > 0 && strings.EqualFold(base[cut:], extension) {
			return base[:cut]
		}
	}
	return base
}

// IsPostName tells posts from other files and from editors' droppings.
func IsPostName(base string) bool {
	return stem(base) != base && !strings.ContainsAny(base[:1], "#~")
}

func cut(text string, maxBytes int) string {
	return strings.TrimRight(strings.ToValidUTF8(text[:min(len(text), maxBytes)], ""), "-")
}

// PathFor returns where a new post goes: an entry under its date and title, and
// a reply beside its entry, so that a thread's files sort together.
func (c *Catalog) PathFor(post *sections.Post) string {
	if entry := c.File(post.Thread); entry != nil {
		return fmt.Sprintf("%s/%s_%02d-%s.%s.md", path.Dir(entry.Path), cut(stem(path.Base(entry.Path)), 120),
			len(c.Board.Replies(post.Thread))+1, cut(string(post.Type), 20), post.ID)
	}
	return fmt.Sprintf("%s/%s-%s.%s.md", post.Type.Section(), post.Created.UTC().Format(time.DateOnly),
		cmp.Or(cut(sections.Slug(post.Title), 60), "untitled"), post.ID)
}
