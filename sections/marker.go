package sections

import (
	"math/big"
	"slices"
)

// marker marks the answers of one thread as chosen, passed over or rivalled. Their statuses follow from those marks.
type marker struct {
	board  *Board
	thread ID
}

func (m marker) markAnswers() {
	m.applyChoices()
	m.findRivalledAnswers()
}

// applyChoices finds the choices in force in the thread, and marks the answers that they choose and pass over.
// A choice is in force until it is replaced, or until neither its answer nor a revision of that is live.
func (m marker) applyChoices() {
	m.clearChoices()
	choices := m.board.Choices(m.thread)
	if len(choices) == 0 {
		return
	}
	live := m.board.links.liveAnswers(m.thread)
	choosable := setOf(reachableFromAll(live, m.board.Predecessors))
	for _, choice := range choices {
		if choosable[choice.Chooses] {
			m.board.choicesInForce.add(m.thread, choice)
			m.board.nodes[choice.Chooses].chosen = true
		}
	}
	var chosen []*Post
	for _, reply := range m.board.links.answersAndResolves[m.thread] {
		if m.board.nodes[reply.ID].chosen {
			chosen = append(chosen, reply)
		}
	}
	for _, answer := range reachableFromAll(chosen, m.board.links.revisers) {
		m.board.nodes[answer.ID].favoured = true
	}
	isLive := setOf(live)
	for _, choice := range m.board.choicesInForce[m.thread] {
		for _, id := range choice.Resolves {
			n := m.board.nodes[id]
			if isLive[id] && !n.favoured {
				n.passedOverFor = append(n.passedOverFor, m.board.Post(choice.Chooses))
			}
		}
	}
}

func (m marker) clearChoices() {
	delete(m.board.choicesInForce, m.thread)
	for _, reply := range m.board.links.answersAndResolves[m.thread] {
		n := m.board.nodes[reply.ID]
		n.chosen = false
		n.favoured = false
		n.passedOverFor = nil
	}
}

// findRivalledAnswers sets rivalled on each standing answer of the thread.
func (m marker) findRivalledAnswers() {
	answers := m.board.standingAnswers(m.thread)
	revisionsOf := index[ID]{}
	for _, answer := range answers {
		m.board.nodes[answer.ID].rivalled = false
		for _, older := range answer.Supersedes {
			revisionsOf.add(older, answer)
		}
	}
	m.markRivalled(answers, func(answer *Post) string { return answer.Author })
	// Two revisions of one answer are rivals even if they have one author, and so are two chosen answers.
	ownSide := func(answer *Post) string { return string(answer.ID) }
	for _, revisions := range revisionsOf {
		m.markRivalled(revisions, ownSide)
	}
	m.markRivalled(m.board.favouredAnswers(m.thread), ownSide)
}

// markRivalled sets rivalled on each answer that has a rival among these answers.
// Two are rivals if they are on different sides and no one resolve covers both.
func (m marker) markRivalled(answers []*Post, sideOf func(*Post) string) {
	all := newAnswerSet()
	covered := map[*Post]*answerSet{} // by resolve
	for place, answer := range answers {
		all.add(place, sideOf(answer))
		for _, resolve := range m.board.links.resolvesOf(answer) {
			if covered[resolve] == nil {
				covered[resolve] = newAnswerSet()
			}
			covered[resolve].add(place, sideOf(answer))
		}
	}
	lastRival := 0 // It is tried first, since one unsettled answer is usually the rival of many.
	for _, answer := range answers {
		side := sideOf(answer)
		resolves := m.board.links.resolvesOf(answer)
		opponents := all.against(side)
		coversAllOpponents := func(resolve *Post) bool { return covered[resolve].against(side) == opponents }
		if opponents == 0 || slices.ContainsFunc(resolves, coversAllOpponents) {
			continue
		}
		if sideOf(answers[lastRival]) != side && !m.board.links.coveredByAny(resolves, answers[lastRival]) {
			m.board.nodes[answer.ID].rivalled = true
			continue
		}
		unsettled := new(big.Int).Set(all.bits())
		for _, resolve := range resolves {
			unsettled.AndNot(unsettled, covered[resolve].bits())
		}
		for place := range slices.Backward(answers[:unsettled.BitLen()]) {
			if unsettled.Bit(place) == 1 && sideOf(answers[place]) != side {
				m.board.nodes[answer.ID].rivalled = true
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
