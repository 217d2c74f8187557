// Package search is a small in-memory BM25 index for prose and code.
package search

import (
	"encoding/binary"
	"hash/maphash"
	"math"
	"strings"
)

// titleWeight is how many body words one title word is worth.
const titleWeight = 3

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
	length float32 // infinite once removed, so that it scores nothing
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
	compare     func(a, b T) int
	weights     []weight
	sequences   []string // each document's terms in order, as varints
	live        int
	totalLength float64

	// Scratch space. counts is by term, and all zero between calls.
	counts    []uint8
	counted   []termID
	sequence  []byte
	matched   []scored
	isMatched docSet
}

// NewIndex returns an empty index. Of two documents with one score, the greater by
// compare ranks first, so that no result depends on the order in which they were added.
func NewIndex[T any](compare func(a, b T) int) *Index[T] {
	return &Index[T]{
		compare:   compare,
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
	x.values[doc], x.weights[doc].length, x.sequences[doc] = none, float32(math.Inf(1)), ""
}
