// Package search is a small in-memory BM25 index for prose and code.
package search

import (
	"encoding/binary"
	"hash/maphash"
	"iter"
	"math"
	"slices"
	"strings"
)

// BM25's usual constants, and how many body words one title word is worth.
const (
	saturation   = 1.2
	lengthEffect = 0.75
	titleWeight  = 3
)

var seed = maphash.MakeSeed()

// Doc identifies a document within its index.
type Doc uint32

type termID uint32

// fieldBreak stands between fields, so that no phrase spans two.
const fieldBreak termID = 0

// spelling is what one string stands for: as a word in a text, and as a stem. Zero is unknown.
type spelling struct{ word, stem termID }

// weight has side by side what scoring a document takes.
type weight struct {
	length float32 // zero once removed
	score  float32 // zero between searches
}

// Index finds documents, each of which carries a T. It is not safe for concurrent use.
type Index[T any] struct {
	spellings map[string]spelling
	telling   []bool     // by term
	postings  []postings // by term
	featured  map[termID]postings
	recent    *recentWords // nil while the index is small

	values      []T
	weights     []weight
	sequences   []string // each document's terms in order, as varints
	live        int
	totalLength float64

	// Scratch space. counts is by term, and all zero between calls.
	counts   []uint8
	counted  []termID
	sequence []byte
	matched  []scored
}

// NewIndex returns an empty index.
func NewIndex[T any]() *Index[T] {
	return &Index[T]{
		spellings: map[string]spelling{}, featured: map[termID]postings{},
		telling: make([]bool, 1), postings: make([]postings, 1), counts: make([]uint8, 1),
	}
}

// Text is what a document says.
type Text struct {
	Title, Body string
	More        []string
	// Featured documents can be searched alone, at a cost that does not grow with the rest.
	Featured bool
}

// Add indexes a document.
func (x *Index[T]) Add(value T, text Text) Doc {
	doc := Doc(len(x.values))
	sequence, intern := x.sequence[:0], x.intern
	if x.recent == nil && len(x.postings) > len(x.recent)/4 {
		x.recent = new(recentWords)
	}
	length := float32(1)
	for i, field := range append([]string{text.Title, text.Body}, text.More...) {
		worth := 1
		if i == 0 {
			worth = titleWeight
		}
		for found := range words(field) {
			id := x.recent.term(found.text, intern)
			if x.counts[id] == 0 {
				x.counted = append(x.counted, id)
			}
			x.counts[id] = uint8(min(int(x.counts[id])+worth, math.MaxUint8))
			if !found.extra {
				sequence = binary.AppendUvarint(sequence, uint64(id))
				length++
			}
		}
		sequence = append(sequence, byte(fieldBreak))
	}
	for _, id := range x.counted {
		if x.postings[id].add(doc, x.counts[id]); text.Featured {
			list := x.featured[id]
			list.add(doc, x.counts[id])
			x.featured[id] = list
		}
		x.counts[id] = 0
	}
	x.counted = x.counted[:0]
	x.values, x.weights = append(x.values, value), append(x.weights, weight{length: length})
	x.sequences, x.sequence = append(x.sequences, string(sequence)), sequence
	x.live++
	x.totalLength += float64(length)
	return doc
}

func (x *Index[T]) intern(text string) termID {
	known := x.spellings[text]
	if known.word != 0 {
		return known.word
	}
	text = strings.Clone(text) // so that the index keeps no whole body alive
	stem := term(text)
	ofStem := x.spellings[stem]
	if ofStem.stem == 0 {
		ofStem.stem = termID(len(x.postings))
		x.telling, x.postings, x.counts = append(x.telling, tells(stem)), append(x.postings, postings{}), append(x.counts, 0)
		if stem == text {
			known.stem = ofStem.stem
		} else {
			x.spellings[stem] = ofStem
		}
	}
	x.spellings[text] = spelling{word: ofStem.stem, stem: known.stem}
	return ofStem.stem
}

// known returns a word's term, or zero if no document has held it.
func (x *Index[T]) known(text string) termID {
	if id := x.spellings[text].word; id != 0 {
		return id
	}
	return x.spellings[term(text)].stem
}

// GistKey returns a hash of a title's Gist, which holds for this index alone.
// It is zero if the title has no telling word, or one that no document has held.
func (x *Index[T]) GistKey(title string) (key uint64) {
	known := x.known
	for found := range words(title) {
		if found.extra {
			continue
		}
		if id := x.recent.term(found.text, known); id != 0 && x.telling[id] {
			key += maphash.Comparable(seed, id) // a sum, since order does not count
		} else if id == 0 && tells(term(found.text)) {
			return 0
		}
	}
	return key
}

// Remove makes a document unfindable.
func (x *Index[T]) Remove(doc Doc) {
	var none T
	x.live--
	x.totalLength -= float64(x.weights[doc].length)
	x.values[doc], x.weights[doc].length, x.sequences[doc] = none, 0, ""
}

// lookup returns a term's postings, empty if it is unknown, and its rarity.
func (x *Index[T]) lookup(stem string) (*postings, float32) {
	list := &x.postings[x.spellings[stem].stem]
	holders := float64(min(int(list.size), x.live))
	return list, float32(math.Log(1 + (float64(x.live)-holders+0.5)/(holders+0.5)))
}

// Ranked yields the documents that match, best first, with scores from 0 to 1.
// The index must not be searched or changed until the loop ends.
func (x *Index[T]) Ranked(query Query) iter.Seq2[T, float64] {
	return func(yield func(T, float64) bool) {
		phrases, possible := x.encodePhrases(query)
		if !possible || x.live == 0 {
			return
		}
		best := x.score(query)
		matches := x.matched
		if len(phrases) > 0 {
			matches = slices.DeleteFunc(matches, func(match scored) bool { return !x.holdsAll(match.doc, phrases) })
		}
		for match := range bestFirst(matches) {
			if !yield(x.values[match.doc], float64(match.score/best)) {
				return
			}
		}
	}
}

// score fills x.matched, and returns the highest score that the query allows.
func (x *Index[T]) score(query Query) (best float32) {
	matched := x.matched[:0]
	perWord := float32(saturation * lengthEffect * float64(x.live) / x.totalLength)
	for _, stem := range query.terms {
		list, rarity := x.lookup(stem)
		if query.OnlyFeatured {
			list = new(x.featured[x.spellings[stem].stem])
		}
		best, matched = best+rarity, addScores(list, rarity, perWord, x.weights, matched)
	}
	for i, match := range matched {
		matched[i].score, x.weights[match.doc].score = x.weights[match.doc].score, 0
	}
	x.matched = matched
	return best
}

// addScores appends to matched the documents that had no score before.
func addScores(list *postings, rarity, perWord float32, weights []weight, matched []scored) []scored {
	for doc, held := range list.all() {
		of, count := &weights[doc], float32(held)
		if of.length == 0 {
			continue
		}
		if of.score == 0 {
			matched = append(matched, scored{doc: doc})
		}
		of.score += rarity * count / (count + saturation*(1-lengthEffect) + perWord*of.length)
	}
	return matched
}

func (x *Index[T]) encodePhrases(query Query) (encoded []string, possible bool) {
	for _, phrase := range query.phrases {
		var sequence []byte
		for _, stem := range phrase {
			id := x.spellings[stem].stem
			if id == 0 {
				return nil, false
			}
			sequence = binary.AppendUvarint(sequence, uint64(id))
		}
		encoded = append(encoded, string(sequence))
	}
	return encoded, true
}

func (x *Index[T]) holdsAll(doc Doc, phrases []string) bool {
	sequence := x.sequences[doc]
	for _, phrase := range phrases {
		for from := 0; ; {
			at := strings.Index(sequence[from:], phrase)
			if at < 0 {
				return false
			}
			// A match counts only if it does not start inside a varint.
			if at += from; at == 0 || sequence[at-1] < 0x80 {
				break
			}
			from = at + 1
		}
	}
	return true
}

// Coverage returns the share of the query's words that the documents hold between them.
func (x *Index[T]) Coverage(query Query, docs ...Doc) float64 {
	held := 0
	for _, stem := range query.parts {
		list, _ := x.lookup(stem)
		for doc := range list.all() {
			if slices.Contains(docs, doc) {
				held++
				break
			}
		}
	}
	return float64(held) / float64(max(len(query.parts), 1))
}
