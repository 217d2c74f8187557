package search

import (
	"container/heap"
	"iter"
	"slices"
)

// match is a document that holds some of a query's terms.
type match struct {
	doc   Doc
	score float32
}

// Ranked yields the documents that match, best first, with scores from 0 to 1.
// The index must not be searched or changed until the loop ends.
func (x *Index[T]) Ranked(query Query) iter.Seq2[T, float64] {
	return func(yield func(T, float64) bool) {
		phrases, possible := x.encodePhrases(query)
		if !possible || x.docCount == 0 {
			return
		}
		matches, ceiling := x.score(query)
		if len(phrases) > 0 {
			matches = slices.DeleteFunc(matches, func(m match) bool { return !x.holdsPhrases(m.doc, phrases) })
		}
		// Most searches read only the first few matches, so a heap spares sorting the rest.
		ranking := &matchHeap{
			matches: matches,
			winsTie: func(a, b Doc) bool { return x.compare(x.values[a], x.values[b]) > 0 },
		}
		heap.Init(ranking)
		for ranking.Len() > 0 {
			best := ranking.matches[0]
			if !yield(x.values[best.doc], float64(best.score/ceiling)) {
				return
			}
			heap.Pop(ranking)
		}
	}
}

// matchHeap is a heap.Interface with the best match on top.
type matchHeap struct {
	matches []match
	winsTie func(a, b Doc) bool
}

func (h *matchHeap) Len() int { return len(h.matches) }

func (h *matchHeap) Less(i, j int) bool {
	a, b := h.matches[i], h.matches[j]
	if a.score == b.score {
		return h.winsTie(a.doc, b.doc)
	}
	return a.score > b.score
}

func (h *matchHeap) Swap(i, j int) { h.matches[i], h.matches[j] = h.matches[j], h.matches[i] }

func (h *matchHeap) Push(added any) { h.matches = append(h.matches, added.(match)) }

func (h *matchHeap) Pop() any {
	last := h.matches[len(h.matches)-1]
	h.matches = h.matches[:len(h.matches)-1]
	return last
}
