package sections

import (
	"math"
	"slices"
)

// Rivals returns the standing posts that contest a standing post, oldest first. They are
// entries with the same title, other revisions of the same post, answers by other authors, or other chosen answers.
// A resolve ends that between two answers, but never between two entries.
func (b *Board) Rivals(post *Post) []*Post { return b.FirstRivals(post, math.MaxInt) }

// FirstRivals returns the oldest few of Rivals. For an entry, its cost does not grow with the rest.
func (b *Board) FirstRivals(post *Post, most int) []*Post {
	b.refresh()
	if !b.links.isLive(post) || b.isPassedOver(post.ID) {
		return nil
	}
	n := b.nodeFor(post)
	var rivals []*Post
	for _, group := range b.rivalGroups(n) {
		if post.IsEntry() && len(group) > most {
			group = group[:most+1] // one of them may be the post itself
		}
		rivals = append(rivals, group...)
	}
	if n.favoured {
		rivals = append(rivals, b.favouredAnswers(post.Thread)...)
	}
	if post.Type == Answer {
		for _, other := range b.Answers(post.Thread) {
			if other.Author != post.Author {
				rivals = append(rivals, other)
			}
		}
	}
	var resolves []*Post
	if !post.IsEntry() {
		resolves = b.links.resolvesOf(post)
	}
	rivals = slices.DeleteFunc(rivals, func(other *Post) bool {
		return other.ID == post.ID || b.isPassedOver(other.ID) || b.links.coveredByAny(resolves, other)
	})
	if len(rivals) == 0 {
		return nil
	}
	slices.SortFunc(rivals, Compare)
	rivals = slices.Compact(rivals)
	return rivals[:min(most, len(rivals))]
}

// RivalGroups returns the lists that a standing entry's rivals come from, each with the entry in it, oldest first.
// They are the board's own, so rivals share one slice until the board changes, and it must not be changed.
func (b *Board) RivalGroups(entry *Post) [][]*Post {
	return slices.DeleteFunc(b.rivalGroups(b.nodeFor(entry)), func(group []*Post) bool { return len(group) < 2 })
}

// nodeFor returns a post's node, or makes one for a post that is not on the board.
func (b *Board) nodeFor(post *Post) *node {
	if known := b.nodes[post.ID]; known != nil && known.post == post {
		return known
	}
	return &node{post: post, foldedTitle: FoldTitle(post.Title)}
}

// rivalGroups returns the lists of standing posts that share a title or a predecessor
// with this one. If it stands on the board, it is in each list itself.
func (b *Board) rivalGroups(n *node) [][]*Post {
	var groups [][]*Post
	if n.post.IsEntry() && n.post.Type.Revisable() && n.post.contestsItsTitle() {
		groups = append(groups, b.byTitle[n.titleKey()])
	}
	for _, older := range n.post.forkedFrom() {
		groups = append(groups, b.standingSuccessors[n.post.lineage(older)])
	}
	return groups
}

// forkedFrom returns the posts whose other revisions are this one's rivals.
func (p *Post) forkedFrom() []ID {
	if p.isProposed() {
		return nil
	}
	return p.superseded()
}

// hasRival reports whether Rivals would return any for a standing post, without listing them.
func (b *Board) hasRival(n *node) bool {
	if !n.post.IsEntry() {
		return n.rivalled
	}
	return slices.ContainsFunc(b.rivalGroups(n), func(group []*Post) bool { return len(group) > 1 })
}
