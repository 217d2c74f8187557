package search

import (
	"math"
	"slices"
)

// BM25's usual constants, k1 and b.
const (
	saturation   = 1.2
	lengthEffect = 0.75
)

// PartialWeight multiplies the score of a document that lacks a word of the query. By BM25
// alone, a short text that repeats two of four words beats a longer one that has them all.
const PartialWeight = 0.5

// minorWeight multiplies what a stop word adds. It is enough to part documents that match the other words alike.
const minorWeight = 0.4

// tally is what a document has gathered so far in one search.
type tally struct {
	score float32
	terms uint8 // at most maxTerms
}

// score returns the documents that hold any of the query's terms, in no order,
// and a score that none of them reaches. The next search reuses the slice.
func (x *Index[T]) score(query Query) (matches []match, ceiling float32) {
	x.matches = x.matches[:0]
	for _, term := range query.terms {
		list, rarity := x.lookUp(term, query.OnlyFeatured)
		x.addScores(list, rarity)
		ceiling += rarity
	}
	for _, term := range query.minorTerms {
		list, rarity := x.lookUp(term, query.OnlyFeatured)
		if rarity > math.Ln2 { // or half of the documents hold it, and it would cost much and tell nothing
			x.raiseScores(list, rarity*minorWeight)
			ceiling += rarity * minorWeight
		}
	}
	for i := range x.matches {
		doc := x.matches[i].doc
		gathered := x.tallies[doc]
		if int(gathered.terms) < len(query.terms) {
			gathered.score *= PartialWeight
		}
		x.matches[i].score = gathered.score
		x.tallies[doc] = tally{}
	}
	return x.matches, ceiling
}

// lookUp returns the documents that hold a term, and its rarity among all documents.
func (x *Index[T]) lookUp(term string, onlyFeatured bool) (list postings, rarity float32) {
	id := x.idByTerm[term]
	list = x.terms[id].postings
	if onlyFeatured {
		return x.featured[id], x.rarity(list)
	}
	return list, x.rarity(list)
}

// rarity is a term's inverse document frequency. The term adds less than this to any score.
func (x *Index[T]) rarity(list postings) float32 {
	all := float64(x.docCount)
	holders := min(float64(list.size), all) // the list counts removed documents too
	return float32(math.Log(1 + (all-holders+0.5)/(holders+0.5)))
}

// addScores adds one term's share to the score of each document that holds it.
func (x *Index[T]) addScores(list postings, rarity float32) {
	penaltyPerWord := x.penaltyPerWord()
	for doc, times := range list.all() {
		length := x.lengths[doc]
		if length == 0 {
			continue // it was removed
		}
		gathered := &x.tallies[doc]
		if gathered.terms == 0 {
			x.matches = append(x.matches, match{doc: doc})
		}
		gathered.terms++
		gathered.score += rarity * saturated(times, penaltyPerWord*length)
	}
}

// raiseScores is addScores for only those documents that match already.
func (x *Index[T]) raiseScores(list postings, rarity float32) {
	penaltyPerWord := x.penaltyPerWord()
	for doc, times := range list.all() {
		if x.tallies[doc].terms > 0 {
			x.tallies[doc].score += rarity * saturated(times, penaltyPerWord*x.lengths[doc])
		}
	}
}

func (x *Index[T]) penaltyPerWord() float32 {
	averageLength := x.totalLength / float64(x.docCount)
	return float32(saturation * lengthEffect / averageLength)
}

// saturated turns how often a document holds a term into a share below 1.
func saturated(times uint8, lengthPenalty float32) float32 {
	count := float32(times)
	return count / (count + saturation*(1-lengthEffect) + lengthPenalty)
}

// Coverage returns the share of the query's words that the documents hold between them.
func (x *Index[T]) Coverage(query Query, docs ...Doc) float64 {
	held := 0
	for _, term := range query.simpleTerms {
		for doc := range x.terms[x.idByTerm[term]].postings.all() {
			if slices.Contains(docs, doc) {
				held++
				break
			}
		}
	}
	return float64(held) / float64(max(len(query.simpleTerms), 1))
}
