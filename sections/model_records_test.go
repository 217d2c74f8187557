package sections_test

import (
	"path"
	"slices"

	"whiteboard/sections"
)

func scopeOf(post *sections.Post) string {
	if post.Record.IsImported() {
		return post.Record.Repository[0]
	}
	return ""
}

func knownByTitle(post *sections.Post) bool {
	return post.Record == nil || (!post.Record.IsImported() && post.Record.Number == "")
}

func (m model) heads(scope string) model {
	return m.where(func(post *sections.Post) bool {
		isImported := func(newer *sections.Post) bool { return newer.Record.IsImported() }
		return post.Record != nil && scopeOf(post) == scope && !slices.ContainsFunc(m.revisers(post), isImported)
	})
}

// linksTo reports whether one of a head's links means another head.
func linksTo(heads model, from *sections.Post, links []sections.RecordLink, to *sections.Post) bool {
	return from != to && slices.ContainsFunc(links, func(link sections.RecordLink) bool {
		hasNumber := func(post *sections.Post) bool { return link.Number != "" && post.Record.Number == link.Number }
		ways := []func(*sections.Post) bool{
			func(post *sections.Post) bool { return post.Record.Path == link.Path },
			func(post *sections.Post) bool { return slices.Contains(post.Record.Formerly, link.Path) },
			func(post *sections.Post) bool {
				return hasNumber(post) && path.Dir(post.Record.Path) == path.Dir(from.Record.Path)
			},
			hasNumber,
		}
		first := slices.IndexFunc(ways, heads.has)
		return first >= 0 && slices.Equal(heads.where(ways[first]), []*sections.Post{to})
	})
}

// recordsOver returns the records that supersede a record, by the word of either.
func (m model) recordsOver(older *sections.Post) []*sections.Post {
	if older.Record == nil {
		return nil
	}
	heads := m.heads(scopeOf(older))
	if !slices.Contains(heads, older) {
		return nil
	}
	return heads.where(func(newer *sections.Post) bool {
		counts := !proposed(newer) && newer.OwnStatus != "withdrawn" && !m.withdrawn(newer)
		return linksTo(heads, older, older.Record.SupersededBy, newer) || (counts && linksTo(heads, newer, newer.Record.Supersedes, older))
	})
}

func (m model) supersededAsRecord(post *sections.Post) bool {
	return post.Record != nil && (len(post.Record.SupersededBy) > 0 || len(m.recordsOver(post)) > 0)
}

// latest returns the newest of the best posts that a post's successors lead to.
func (m model) latest(post *sections.Post) *sections.Post {
	reached := model{post}
	for i := 0; i < len(reached); i++ {
		for _, newer := range m.successors(reached[i]) {
			if !slices.Contains(reached, newer) {
				reached = append(reached, newer)
			}
		}
	}
	if len(reached) == 1 {
		return post
	}
	isUnended := func(other *sections.Post) bool { return proposed(other) && !m.ended(other) }
	isLast := func(other *sections.Post) bool { return len(m.successors(other)) == 0 }
	for _, isGood := range []func(*sections.Post) bool{m.stands, isUnended, isLast} {
		if good := reached.where(isGood); len(good) > 0 {
			return slices.MaxFunc(good, sections.Compare)
		}
	}
	return post
}
