package format

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"path"
	"regexp"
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

var idShape = regexp.MustCompile(`(?i)^[a-z]-[0-9a-z]{8}$`)

// generatedName matches the name that PathFor gives to a post's file.
var generatedName = regexp.MustCompile(`^\d{4}-\d\d-\d\d-.*\.[a-z]-[0-9a-z]{8}\.md$`)

// looksLikeID tells a post's id, in any case and of any type, from a record's own, such as ADR-5.
func looksLikeID(text string) bool { return idShape.MatchString(strings.TrimSpace(text)) }

// NewID returns a random id.
func NewID(postType sections.Type) sections.ID {
	var seed [8]byte
	_, _ = rand.Read(seed[:]) // it cannot fail
	return makeID(postType, seed[:])
}

// DeriveID returns the id of a file that names none, or of a post that a room makes itself. It is the same at every load.
func DeriveID(postType sections.Type, roomCreated time.Time, name string) sections.ID {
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

// trimExtension returns a name without the extension of a post, if it has one.
func trimExtension(base string) string {
	for _, extension := range extensions {
		end := len(base) - len(extension)
		if end > 0 && strings.EqualFold(base[end:], extension) {
			return base[:end]
		}
	}
	return base
}

// IsPostName tells posts from other files and from editors' droppings.
func IsPostName(base string) bool {
	return trimExtension(base) != base && !strings.ContainsAny(base[:1], "#~")
}

// truncate shortens text to whole characters, with no dash at its end.
func truncate(text string, maxBytes int) string {
	return strings.TrimRight(strings.ToValidUTF8(text[:min(len(text), maxBytes)], ""), "-")
}

// PathFor returns where a new post goes: an entry under its date and title, and
// a reply beside its entry, so that a thread's files sort together.
func (c *Catalog) PathFor(post *sections.Post) string {
	const maxEntryBytes, maxTypeBytes = 120, 20
	if entry := c.File(post.Thread); entry != nil {
		stem := truncate(trimExtension(path.Base(entry.Path)), maxEntryBytes)
		number := len(c.Board.Replies(post.Thread)) + len(c.Board.Upkeep().Repins(post.Thread)) + 1
		replyType := truncate(string(post.Type), maxTypeBytes)
		return fmt.Sprintf("%s/%s_%02d-%s.%s.md", path.Dir(entry.Path), stem, number, replyType, post.ID)
	}
	return fmt.Sprintf("%s/%s.md", post.Type.Section(), entryName(post))
}

// entryName returns the name of an entry's file, without its extension.
func entryName(entry *sections.Post) string {
	const maxTitleBytes = 60
	date := entry.Created.UTC().Format(time.DateOnly)
	title := cmp.Or(truncate(sections.Slug(entry.Title), maxTitleBytes), "untitled")
	return fmt.Sprintf("%s-%s.%s", date, title, entry.ID)
}
