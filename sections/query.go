package sections

import (
	"iter"
	"maps"
	"slices"
	"time"
)

// Filter picks entries. Its zero value picks all of them.
type Filter struct {
	Section Section
	Channel string
	// Title is compared without regard to case or spacing. Search ignores it.
	Title    string
	Statuses []Status
	// Since picks the threads that have a post from this time or later.
	Since time.Time
}

// Admits reports whether an entry with this status passes the filter's Section, Channel and Statuses.
func (f Filter) Admits(entry *Post, status Status) bool { return f.admitsGroup(tallyOf(entry, status)) }

// admitsGroup is Admits for a group of entries.
func (f Filter) admitsGroup(tally Tally) bool {
	sectionFits := f.Section == "" || f.Section == tally.Section
	channelFits := f.Channel == "" || f.Channel == tally.Channel
	statusFits := len(f.Statuses) == 0 || slices.Contains(f.Statuses, tally.Status)
	return sectionFits && channelFits && statusFits
}

// admitsOnlyStanding reports whether the filter leaves out superseded and withdrawn entries.
func (f Filter) admitsOnlyStanding() bool {
	for _, status := range f.Statuses {
		if !status.Stands() {
			return false
		}
	}
	return len(f.Statuses) > 0
}

// matches reports whether an entry passes a filter. It uses foldedTitle in place
// of the filter's Title, so that a caller folds the title only once.
func (b *Board) matches(filter Filter, foldedTitle string, entry *node) bool {
	if !filter.Admits(entry.post, entry.status) {
		return false
	}
	if foldedTitle != "" && foldedTitle != entry.foldedTitle {
		return false
	}
	return !b.lastActive(entry.post).Before(filter.Since)
}

// lastActive returns the time of the newest post in a thread.
func (b *Board) lastActive(entry *Post) time.Time {
	replies := b.links.replies[entry.ID]
	if len(replies) == 0 {
		return entry.Created
	}
	lastReply := replies[len(replies)-1]
	if lastReply.Created.After(entry.Created) {
		return lastReply.Created
	}
	return entry.Created
}

// Entries yields the entries that match, section by section and newest first.
// If from is not nil, they start at its place.
func (b *Board) Entries(filter Filter, from *Post) iter.Seq[*Post] {
	foldedTitle := FoldTitle(filter.Title)
	return func(yield func(*Post) bool) {
		b.refresh()
		remaining := All()
		if from != nil {
			remaining = remaining[slices.Index(remaining, from.Type.Section()):]
		}
		for _, section := range remaining {
			candidates := b.candidates(section, filter, foldedTitle)
			if from != nil && section == from.Type.Section() {
				candidates = notNewerThan(candidates, from)
			}
			for _, post := range slices.Backward(candidates) {
				if b.matches(filter, foldedTitle, b.nodes[post.ID]) && !yield(post) {
					return
				}
			}
		}
	}
}

// candidates returns the entries of a section that may pass a filter, oldest first.
func (b *Board) candidates(section Section, filter Filter, foldedTitle string) []*Post {
	if filter.Section != "" && filter.Section != section {
		return nil
	}
	// The indexes of titles hold only standing entries, and need a type, which the section Other lacks.
	if foldedTitle != "" && filter.admitsOnlyStanding() && section != Other {
		return b.Titled(section.Type(), filter.Title)
	}
	return b.entries[section].sorted()
}

// notNewerThan cuts the posts that are newer than last from a sorted list.
func notNewerThan(posts []*Post, last *Post) []*Post {
	end, found := slices.BinarySearchFunc(posts, last, Compare)
	if found {
		end++
	}
	return posts[:end]
}

// Count returns how many entries match.
func (b *Board) Count(filter Filter) int {
	b.refresh()
	total := 0
	if filter.Title != "" || !filter.Since.IsZero() {
		for range b.Entries(filter, nil) {
			total++
		}
		return total
	}
	for tally, count := range b.counts {
		if filter.admitsGroup(tally) {
			total += count
		}
	}
	return total
}

// Counts yields the number of entries in every group that has some.
func (b *Board) Counts() iter.Seq2[Tally, int] {
	b.refresh()
	return maps.All(b.counts)
}

// Titled returns the standing entries with this title, oldest first. Proposals and records are among them.
func (b *Board) Titled(entryType Type, title string) []*Post {
	key := titleKey{entryType, FoldTitle(title)}
	if len(b.namesakes[key]) == 0 {
		return b.byTitle[key]
	}
	titled := slices.Concat(b.byTitle[key], b.namesakes[key])
	slices.SortFunc(titled, Compare)
	return titled
}

// NearlyTitled returns the standing entries whose titles differ from this one
// only in punctuation, word order, word endings or a version. It returns the newest five.
func (b *Board) NearlyTitled(entryType Type, title string) []*Post {
	const maxResults = 5
	var near []*Post
	folded := FoldTitle(title)
	for _, post := range slices.Backward(b.byGist[b.text.GistKey(title)]) {
		if post.Type != entryType || b.nodes[post.ID].foldedTitle == folded {
			continue
		}
		near = append(near, post)
		if len(near) == maxResults {
			break
		}
	}
	return near
}

// PendingFor returns the pending questions to an alias, oldest first. The
// empty alias gives those to the whole room.
func (b *Board) PendingFor(alias string) []*Post {
	b.refresh()
	return b.pending[alias]
}

// Addressees returns, sorted, the aliases for which PendingFor has questions.
func (b *Board) Addressees() []string {
	b.refresh()
	return slices.Sorted(maps.Keys(b.pending))
}
