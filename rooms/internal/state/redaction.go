package state

import (
	"slices"

	"whiteboard/rooms/internal/scrub"
	"whiteboard/sections"
)

// Scrub takes some texts out of all that the room holds besides its posts.
// Every stored diff goes, since a diff breaks a text into lines. Its reader gets the whole post instead.
func (r *Room) Scrub(texts *scrub.Texts) {
	edit := func(text string) string { return texts.Replace(text, scrub.Marker) }
	for _, alias := range r.Aliases() {
		member := r.ChangeMember(alias)
		*member = scrub.Prose(*member, edit)
		member.dropDiffs()
	}
	r.saved.shared = scrub.Prose(r.saved.shared, edit)
	r.MarkUnsaved(Members)
	r.SetClaims(scrub.Prose(r.Claims, edit))
	for id, post := range r.vanished {
		r.vanished[id] = texts.FromPost(post, id)
	}
	r.Diffs = Diffs{}
}

func (b *Box) dropDiffs() {
	for _, items := range [][]Item{b.News, b.Shown} {
		for i := range items {
			if items[i].Kind == Edited {
				items[i].Text = ""
			}
		}
	}
}

// KeepReaders lets those who have read a post count as having read it as it is after a redaction.
func (r *Room) KeepReaders(before, after *sections.Post) {
	for _, alias := range r.Readers(before.ID) {
		if r.DigestRead(alias, before.ID) == before.Digest() {
			r.setMark(alias, after.ID, after.Digest())
		}
	}
}

// AddTrace remembers a redaction, unless the room does already.
func (r *Room) AddTrace(trace scrub.Trace) {
	if !slices.ContainsFunc(r.Traces, func(other scrub.Trace) bool { return other.Salt == trace.Salt }) {
		r.Traces = append(r.Traces, trace)
		r.MarkUnsaved(Redactions)
	}
}

// Prose returns the strings that Scrub looks at.
func (r *Room) Prose() []string {
	texts := slices.Concat(scrub.ProseOf(r.saved.shared), scrub.ProseOf(r.Claims))
	for _, member := range r.saved.Members {
		texts = append(texts, scrub.ProseOf(member)...)
	}
	return texts
}
