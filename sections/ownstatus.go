package sections

import (
	"strings"
	"unicode"
)

// Declared returns the status that the post's own words give it, or "" if they leave that to the links.
func (p *Post) Declared() Status {
	if p.OwnStatus == "" || p.Type == Withdraw || p.Type == Resolve {
		return "" // A withdrawal and a resolve cannot be taken back.
	}
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) }
	words := strings.FieldsFunc(strings.ToLower(p.OwnStatus), isSeparator)
	if len(words) > 0 && Status(words[0]) == Proposed {
		return Proposed
	}
	if len(words) == 0 || Status(words[0]).Stands() {
		return ""
	}
	return Status(words[0])
}

// isRetired reports whether the post's own words say that it no longer stands.
func (p *Post) isRetired() bool { return !p.Declared().Stands() }

// Linked returns what the links alone have done to a post: these revisions have superseded
// it, or a reply has withdrawn it. It returns "" if neither is so.
func (b *Board) Linked(post *Post) (Status, []*Post) {
	return b.links.ending(post), b.links.revisers(post)
}
