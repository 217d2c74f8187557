package search

import (
	"cmp"
	"iter"
	"math"
	"slices"
)

// BM25's usual constants.
const (
	saturation   = 1.2
	lengthEffect = 0.75
)

// usuallyWanted is how many matches most searches read.
const usuallyWanted = 20

// sought is a term of a query. It adds less than its rarity to any score.
type sought struct {
	list   *postings
	rarity float32
}

// seek returns the query's terms, rarest first.
func (x *Index[T]) seek(query Query) []sought {
	terms := make([]sought, len(query.terms))
	for i, stem := range query.terms {
		id := x.spellings[stem].stem
		holders := float64(min(int(x.postings[id].size), x.live))
		terms[i] = sought{&x.postings[id], float32(math.Log(1 + (float64(x.live)-holders+0.5)/(holders+0.5)))}
		if query.OnlyFeatured {
			terms[i].list = new(x.featured[id])
		}
	}
	slices.SortStableFunc(terms, func(a, b sought) int { return cmp.Compare(b.rarity, a.rarity) })
	return terms
}

// ceiling returns the score that no document reaches by these terms.
func ceiling(terms []sought) (sum float32) {
	for _, term := range terms {
		sum += term.rarity
	}
	return sum
}

// Ranked yields the documents that match, best first, with scores from 0 to 1.
// The index must not be searched or changed until the loop ends.
func (x *Index[T]) Ranked(query Query) iter.Seq2[T, float64] {
	return func(yield func(T, float64) bool) {
		phrases, possible := x.encodePhrases(query)
		if !possible || x.live == 0 {
			return
		}
		terms := x.seek(query)
		best := ceiling(terms)
		order := ranking(func(a, b Doc) bool { return x.compare(x.values[a], x.values[b]) > 0 })
		yieldMatched := func() bool {
			matches := x.matched
			if len(phrases) > 0 {
				matches = slices.DeleteFunc(matches, func(match scored) bool { return !x.holdsAll(match.doc, phrases) })
			}
			for match := range order.bestFirst(matches) {
				if !yield(x.values[match.doc], float64(match.score/best)) {
					return false
				}
			}
			return true
		}
		if floor := x.score(terms, usuallyWanted, best); yieldMatched() && floor > 0 {
			x.score(terms, math.MaxInt, floor)
			yieldMatched()
		}
	}
}

// score fills x.matched with the documents that score at least floor, and less than below.
// The floor is zero unless the wanted number get ahead of any document that holds
// only the commonest terms. Such documents, which are most, then need no score.
func (x *Index[T]) score(terms []sought, wanted int, below float32) (floor float32) {
	x.matched = x.matched[:0]
	x.isMatched = append(x.isMatched[:0], make(docSet, len(x.weights)/64+1)...)
	for i, term := range terms {
		// Looking is worth its cost only before a long list.
		if floor == 0 && int(term.list.size) > len(x.matched) && x.haveReached(ceiling(terms[i:]), wanted) {
			floor = ceiling(terms[i:])
		}
		x.addScores(term, floor == 0)
	}
	x.matched = takeScores(x.weights, x.matched, floor, below)
	return floor
}

func takeScores(weights []weight, matched []scored, floor, below float32) []scored {
	count := 0
	for _, match := range matched {
		match.score, weights[match.doc].score = weights[match.doc].score, 0
		if matched[count] = match; match.score > 0 && floor <= match.score && match.score < below {
			count++
		}
	}
	return matched[:count]
}

func (x *Index[T]) haveReached(score float32, wanted int) bool {
	for _, match := range x.matched {
		if x.weights[match.doc].score < score {
			continue
		}
		if wanted--; wanted == 0 {
			return true
		}
	}
	return false
}

func (x *Index[T]) addScores(term sought, admitNew bool) {
	perWord := float32(saturation * lengthEffect * float64(x.live) / x.totalLength)
	for block := range term.list.blocks() {
		if admitNew {
			x.matched = x.isMatched.admit(block, x.matched)
		} else {
			block = x.isMatched.keep(block)
		}
		addTo(x.weights, block, term.rarity, perWord)
	}
}

func addTo(weights []weight, block []posting, rarity, perWord float32) {
	for _, held := range block {
		of, count := &weights[held.doc], float32(held.count)
		of.score += rarity * count / (count + saturation*(1-lengthEffect) + perWord*of.length)
	}
}

// Coverage returns the share of the query's words that the documents hold between them.
func (x *Index[T]) Coverage(query Query, docs ...Doc) float64 {
	held := 0
	for _, stem := range query.parts {
		for block := range x.postings[x.spellings[stem].stem].blocks() {
			if slices.ContainsFunc(block, func(one posting) bool { return slices.Contains(docs, one.doc) }) {
				held++
				break
			}
		}
	}
	return float64(held) / float64(max(len(query.parts), 1))
}
