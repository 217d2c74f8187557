package scrub

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"whiteboard/sections"
)

// Trace is what an archive remembers of a redaction, so that no import or close brings its texts back. It holds no text.
type Trace struct {
	sections.Redaction
	// ID is the post that was named. Posts are those that were changed.
	ID    sections.ID   `json:"id"`
	Posts []sections.ID `json:"posts,omitempty"`
	// Salt goes into each hash, and no two redactions share one.
	Salt string `json:"salt"`
	// Everywhere are taken out of any post. Nearby, and the hashes of whole Lines, only out of what follows one of Posts.
	Everywhere []Print  `json:"everywhere,omitempty"`
	Nearby     []Print  `json:"nearby,omitempty"`
	Lines      []string `json:"lines,omitempty"`
}

// Print finds a text within another. Sum is that of its bytes, which spares most places a hash.
type Print struct {
	Length int    `json:"length"`
	Sum    byte   `json:"sum"`
	Hash   string `json:"hash"`
}

// Hash returns the salted hash of a text.
func (t *Trace) Hash(text string) string {
	sum := sha256.Sum256([]byte(t.Salt + text))
	return hex.EncodeToString(sum[:12])
}

// PrintOf returns the print of a text.
func (t *Trace) PrintOf(text string) Print {
	made := Print{Length: len(text), Hash: t.Hash(text)}
	for i := range len(text) {
		made.Sum += text[i]
	}
	return made
}

// find returns the part of a text that has a print, or "".
func (t *Trace) find(text string, wanted Print) string {
	if wanted.Length < LeastBytes {
		return ""
	}
	var sum byte
	for i := range len(text) {
		sum += text[i]
		start := i + 1 - wanted.Length
		if start > 0 {
			sum -= text[start-1]
		}
		if start >= 0 && sum == wanted.Sum && t.Hash(text[start:i+1]) == wanted.Hash {
			return text[start : i+1]
		}
	}
	return ""
}

// textsIn returns the redacted texts that a post holds.
func (t *Trace) textsIn(post *sections.Post, isNearby bool) []string {
	prints, lines := t.Everywhere, map[string]bool{}
	if isNearby {
		prints = slices.Concat(prints, t.Nearby)
		for _, hash := range t.Lines {
			lines[hash] = true
		}
	}
	var found []string
	for _, text := range ProseOf(post) {
		for _, wanted := range prints {
			found = append(found, t.find(text, wanted))
		}
		if len(lines) > 0 {
			found = append(found, slices.DeleteFunc(Lines(text), func(line string) bool { return !lines[t.Hash(line)] })...)
		}
	}
	return found
}

// Traces are an archive's traces, oldest first. A list that is in use is only added to.
type Traces []Trace

// Apply returns a post that comes from outside, without the texts that were redacted. earlier are its earlier versions.
func (all Traces) Apply(post *sections.Post, earlier []sections.ID) *sections.Post {
	related := slices.Concat(earlier, post.Supersedes, []sections.ID{post.ID, post.Thread})
	for _, trace := range all {
		isNearby := slices.ContainsFunc(trace.Posts, func(id sections.ID) bool { return slices.Contains(related, id) })
		if scrubbed := Of(trace.textsIn(post, isNearby)...).FromPost(post, trace.ID); !scrubbed.Equal(post) {
			scrubbed.Redactions = append(scrubbed.Redactions, trace.Redaction)
			post = scrubbed
		}
	}
	return post
}
