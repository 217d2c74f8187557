package sections

import (
	"iter"
	"maps"
	"slices"
	"time"
)

// Filter picks entries. Its zero value picks all of them.
type Filter struct {
	Section  Section
	Channel  string
	Title    string
	Statuses []Status
	Since    time.Time
}

func (f Filter) admits(tally Tally) bool {
	return (f.Section == "" || f.Section == tally.Section) &&
		(f.Channel == "" || f.Channel == tally.Channel) &&
		(len(f.Statuses) == 0 || slices.Contains(f.Statuses, tally.Status))
}

func (b *Board) matches(filter Filter, foldedTitle string, entry *node) bool {
	post := entry.post
	return filter.admits(Tally{post.Type.Section(), post.Channel, entry.status}) &&
		(foldedTitle == "" || foldedTitle == entry.title) &&
		!b.lastActive(post).Before(filter.Since)
}

func (b *Board) lastActive(entry *Post) time.Time {
	if replies := b.replies[entry.ID]; len(replies) > 0 && replies[len(replies)-1].Created.After(entry.Created) {
		return replies[len(replies)-1].Created
	}
	return entry.Created
}

// Entries yields the entries that match, section by section and newest first.
// If from is not nil, they start at its place.
func (b *Board) Entries(filter Filter, from *Post) iter.Seq[*Post] {
	title := FoldTitle(filter.Title)
	onlyStanding := len(filter.Statuses) > 0 && !slices.ContainsFunc(filter.Statuses, func(s Status) bool { return !s.Stands() })
	return func(yield func(*Post) bool) {
		all := All()
		if from != nil {
			all = all[slices.Index(all, from.Type.Section()):]
		}
		for i, section := range all {
			if filter.Section != "" && filter.Section != section {
				continue
			}
			list := b.entries[section].sorted()
			if title != "" && onlyStanding && section != Other {
				list = b.titled[titleKey{section.Type(), title}]
			}
			if from != nil && i == 0 {
				end, found := slices.BinarySearchFunc(list, from, Compare)
				if found {
					end++
				}
				list = list[:end]
			}
			for _, post := range slices.Backward(list) {
				if b.matches(filter, title, b.nodes[post.ID]) && !yield(post) {
					return
				}
			}
		}
	}
}

// Count returns how many entries match.
func (b *Board) Count(filter Filter) int {
	total := 0
	if filter.Title != "" || !filter.Since.IsZero() {
		for range b.Entries(filter, nil) {
			total++
		}
		return total
	}
	for tally, count := range b.counts {
		if filter.admits(tally) {
			total += count
		}
	}
	return total
}

// Counts yields the number of entries in every group that has some.
func (b *Board) Counts() iter.Seq2[Tally, int] { return maps.All(b.counts) }

// Titled returns the standing entries with this title, oldest first.
func (b *Board) Titled(entryType Type, title string) []*Post {
	return b.titled[titleKey{entryType, FoldTitle(title)}]
}

// NearlyTitled returns the standing entries whose titles differ from this one
// only in punctuation, word order, word endings or a version.
func (b *Board) NearlyTitled(entryType Type, title string) []*Post {
	const most = 5
	var near []*Post
	folded := FoldTitle(title)
	for _, post := range slices.Backward(b.alike[b.text.GistKey(title)]) {
		if post.Type == entryType && b.nodes[post.ID].title != folded {
			if near = append(near, post); len(near) == most {
				break
			}
		}
	}
	return near
}

// PendingFor returns the pending questions to an alias, oldest first. The
// empty alias gives those to the whole room.
func (b *Board) PendingFor(alias string) []*Post { return b.pending[alias] }

// Addressees returns, sorted, the aliases for which PendingFor has questions.
func (b *Board) Addressees() []string { return slices.Sorted(maps.Keys(b.pending)) }
