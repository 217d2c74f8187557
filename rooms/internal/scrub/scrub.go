// Package scrub takes texts out of strings, posts and file names, and knows them again by their hashes.
package scrub

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"whiteboard/sections"
)

const (
	// Marker stands where a text was.
	Marker = "[redacted]"
	// Word stands there in a name, a comment or a line of YAML.
	Word = "redacted"
	// LeastBytes is the length of the shortest text that is looked for. A shorter one is part of too many words.
	LeastBytes = 6
	// leastCutBytes is how much of a text's start is taken for that text where it has been cut short.
	leastCutBytes = 12
)

// TitleMarker stands in a title. It names a post, so that two redacted titles do not become one and contest each other.
func TitleMarker(id sections.ID) string { return "[redacted " + string(id) + "]" }

// Texts are the texts to take out. It is not safe for concurrent use.
type Texts struct {
	// spellings holds each text as it is and as it is quoted, longest first.
	spellings []string
	slugs     []string
	replacers map[string]*strings.Replacer // by marker
}

// Of returns the texts among these that are long enough.
func Of(texts ...string) *Texts {
	t := &Texts{replacers: map[string]*strings.Replacer{}}
	for _, text := range texts {
		quoted, slug := strconv.Quote(text), sections.Slug(text)
		if len(text) >= LeastBytes {
			t.spellings = append(t.spellings, text, quoted[1:len(quoted)-1])
		}
		if len(text) >= LeastBytes && len(slug) >= LeastBytes {
			t.slugs = append(t.slugs, slug)
		}
	}
	slices.SortFunc(t.spellings, func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a, b)) })
	t.spellings = slices.Compact(t.spellings)
	return t
}

// In reports whether a string holds one of the texts.
func (t *Texts) In(text string) bool { return t.Replace(text, Marker) != text }

// Replace puts a marker in place of each text, and of each start of one that ends in an ellipsis.
func (t *Texts) Replace(text, marker string) string {
	if len(t.spellings) == 0 {
		return text
	}
	if t.replacers[marker] == nil {
		var pairs []string
		for _, spelling := range t.spellings {
			pairs = append(pairs, spelling, marker)
		}
		t.replacers[marker] = strings.NewReplacer(append(pairs, Marker, Marker)...) // so that no marker is redacted in turn
	}
	pieces := strings.Split(t.replacers[marker].Replace(text), "…")
	for i, piece := range pieces[:len(pieces)-1] {
		if at := cutStart(piece, t.spellings); at >= 0 {
			pieces[i] = piece[:at] + marker
		}
	}
	return strings.Join(pieces, "…")
}

// cutStart returns from where a piece is the start of one of some texts, or -1.
func cutStart(piece string, texts []string) int {
	for _, text := range texts {
		for at := max(0, len(piece)-len(text)); at <= len(piece)-leastCutBytes; at++ {
			if strings.HasPrefix(text, piece[at:]) {
				return at
			}
		}
	}
	return -1
}

// InName reports whether a name was made from one of the texts. A part between dots may have been cut short.
func (t *Texts) InName(name string) bool {
	whole := sections.Slug(name)
	if slices.ContainsFunc(t.slugs, func(slug string) bool { return strings.Contains(whole, slug) }) || t.In(name) {
		return true
	}
	return slices.ContainsFunc(strings.Split(name, "."), func(part string) bool { return cutStart(sections.Slug(part), t.slugs) >= 0 })
}

// FromPost returns a copy of a post without the texts. Its title's marker names an id.
func (t *Texts) FromPost(post *sections.Post, named sections.ID) *sections.Post {
	scrubbed := Prose(post, func(text string) string { return t.Replace(text, Marker) })
	scrubbed.Title = t.Replace(post.Title, TitleMarker(named))
	if scrubbed.Declared() != post.Declared() { // The words go, and what they meant stays.
		scrubbed.OwnStatus = string(post.Declared())
	}
	scrubbed.Channel = post.Channel
	if t.InName(post.Channel) {
		scrubbed.Channel = Word
	}
	return scrubbed
}

// Lines returns the lines of a text that are long enough to look for, without the space around them.
func Lines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if trimmed := strings.TrimSpace(line); len(trimmed) >= LeastBytes && !strings.HasPrefix(trimmed, "["+Word) {
			lines = append(lines, trimmed)
		}
	}
	return lines
}
