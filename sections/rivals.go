package sections

import (
	"math"
	"math/big"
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
	if n.post.IsEntry() && n.post.Type.Revisable() {
		groups = append(groups, b.byTitle[n.titleKey()])
	}
	for _, older := range n.post.superseded() {
		groups = append(groups, b.standingSuccessors[n.post.lineage(older)])
	}
	return groups
}

// hasRival reports whether Rivals would return any for a standing post, without listing them.
func (b *Board) hasRival(n *node) bool {
	if !n.post.IsEntry() {
		return n.rivalled
	}
	return slices.ContainsFunc(b.rivalGroups(n), func(group []*Post) bool { return len(group) > 1 })
}

// findRivalledAnswers sets rivalled on each standing answer of a thread.
func (b *Board) findRivalledAnswers(thread ID) {
	answers := b.standingAnswers(thread)
	revisionsOf := index[ID]{}
	for _, answer := range answers {
		b.nodes[answer.ID].rivalled = false
		for _, older := range answer.Supersedes {
			revisionsOf.add(older, answer)
		}
	}
	b.markRivalled(answers, func(answer *Post) string { return answer.Author })
	// Two revisions of one answer are rivals even if they have one author, and so are two chosen answers.
	ownSide := func(answer *Post) string { return string(answer.ID) }
	for _, revisions := range revisionsOf {
		b.markRivalled(revisions, ownSide)
	}
	b.markRivalled(b.favouredAnswers(thread), ownSide)
}

// markRivalled sets rivalled on each answer that has a rival among these answers.
// Two are rivals if they are on different sides and no one resolve covers both.
func (b *Board) markRivalled(answers []*Post, sideOf func(*Post) string) {
	all := newAnswerSet()
	covered := map[*Post]*answerSet{} // by resolve
	for place, answer := range answers {
		all.add(place, sideOf(answer))
		for _, resolve := range b.links.resolvesOf(answer) {
			if covered[resolve] == nil {
				covered[resolve] = newAnswerSet()
			}
			covered[resolve].add(place, sideOf(answer))
		}
	}
	lastRival := 0 // It is tried first, since one unsettled answer is usually the rival of many.
	for _, answer := range answers {
		side := sideOf(answer)
		resolves := b.links.resolvesOf(answer)
		opponents := all.against(side)
		coversAllOpponents := func(resolve *Post) bool { return covered[resolve].against(side) == opponents }
		if opponents == 0 || slices.ContainsFunc(resolves, coversAllOpponents) {
			continue
		}
		if sideOf(answers[lastRival]) != side && !b.links.coveredByAny(resolves, answers[lastRival]) {
			b.nodes[answer.ID].rivalled = true
			continue
		}
		unsettled := new(big.Int).Set(all.bits())
		for _, resolve := range resolves {
			unsettled.AndNot(unsettled, covered[resolve].bits())
		}
		for place := range slices.Backward(answers[:unsettled.BitLen()]) {
			if unsettled.Bit(place) == 1 && sideOf(answers[place]) != side {
				b.nodes[answer.ID].rivalled = true
				lastRival = place
				break
			}
		}
	}
}

// answerSet holds some of a list of answers by their places in it, and counts them by side.
type answerSet struct {
	places []int
	bySide map[string]int
	asBits *big.Int
}

func newAnswerSet() *answerSet { return &answerSet{bySide: map[string]int{}} }

func (s *answerSet) add(place int, side string) {
	s.places = append(s.places, place)
	s.bySide[side]++
}

// bits returns a complete set with a bit for each place, so that large sets are compared a word at a time.
func (s *answerSet) bits() *big.Int {
	if s.asBits == nil {
		s.asBits = new(big.Int)
		for _, place := range slices.Backward(s.places) {
			s.asBits.SetBit(s.asBits, place, 1)
		}
	}
	return s.asBits
}

// against returns how many answers are on other sides than this one.
func (s *answerSet) against(side string) int { return len(s.places) - s.bySide[side] }
