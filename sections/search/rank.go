package search

import (
	"iter"
	"slices"
)

type scored struct {
	doc   Doc
	score float32
}

// ranking orders matches by score. Of two that tie, it says whether the first goes ahead.
type ranking func(a, b Doc) bool

func (r ranking) better(a, b scored) bool {
	return a.score > b.score || (a.score == b.score && r(a.doc, b.doc))
}

// bestFirst yields matches in order, and reuses their space. Most searches want only
// the first few, so it finds those in one pass, and orders the rest only if asked.
func (r ranking) bestFirst(matches []scored) iter.Seq[scored] {
	return func(yield func(scored) bool) {
		first := r.bestOf(matches, 30)
		for _, match := range first {
			if !yield(match) {
				return
			}
		}
		heap := slices.DeleteFunc(matches, func(match scored) bool { return !r.better(first[len(first)-1], match) })
		for i := len(heap)/2 - 1; i >= 0; i-- {
			r.siftDown(heap, i)
		}
		for len(heap) > 0 && yield(heap[0]) {
			heap[0], heap = heap[len(heap)-1], heap[:len(heap)-1]
			r.siftDown(heap, 0)
		}
	}
}

func (r ranking) bestOf(matches []scored, most int) []scored {
	best := make([]scored, 0, most+1)
	var least float32
	for _, match := range slices.Backward(matches) {
		if match.score < least {
			continue
		}
		at := len(best)
		for at > 0 && r.better(match, best[at-1]) {
			at--
		}
		if best = slices.Insert(best, at, match); len(best) > most {
			best, least = best[:most], best[most-1].score
		}
	}
	return best
}

// siftDown is container/heap's, without the interface calls.
func (r ranking) siftDown(heap []scored, at int) {
	for child := 2*at + 1; child < len(heap); at, child = child, 2*child+1 {
		if child+1 < len(heap) && r.better(heap[child+1], heap[child]) {
			child++
		}
		if !r.better(heap[child], heap[at]) {
			return
		}
		heap[at], heap[child] = heap[child], heap[at]
	}
}
