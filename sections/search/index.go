// Package search is a small in-memory BM25 index for prose and code.
package search

import (
	"encoding/binary"
	"math"
	"strings"
)

// titleWeight is how many body words one title word is worth.
const titleWeight = 3

// maxFieldBytes is how much of a text is searched. It keeps one huge file from filling the index.
const maxFieldBytes = 2 << 20

// searchedPart returns the start of a text, cut between words if it can be.
func searchedPart(text string) string {
	return text[:cutPoint(text, min(len(text), maxFieldBytes))]
}

// Doc identifies a document within its index.
type Doc uint32

// termID identifies a term within its index. A term is what words are indexed
// under, so that "Timers" and "timer" have the same one; see termOf.
type termID uint32

// noTerm is the id of a term that no document has held. It also stands between
// the fields of a document, so that no phrase spans two.
const noTerm termID = 0

// Index finds documents, each of which carries a T. It is not safe for concurrent use.
type Index[T any] struct {
	compare func(a, b T) int

	idByTerm map[string]termID
	idByWord map[string]termID // so that each spelling is stemmed only once
	terms    []indexedTerm     // by termID
	featured map[termID]postings

	// These are by Doc.
	values    []T
	lengths   []float32 // in words; zero once removed
	sequences []string  // the document's termIDs in order, as varints

	docCount    int // without the removed ones
	totalLength float64

	// These are the terms of the document that is being added: each once, and all in order.
	distinct []termID
	sequence []byte

	// Searches reuse these, since in a large index they are large.
	tallies []tally // by Doc, and all zero between searches
	matches []match
}

type indexedTerm struct {
	postings postings
	inGist   bool
	count    uint8 // in the document that is being added; zero between calls
}

// NewIndex returns an empty index. Of two documents with one score, the greater by
// compare ranks first, so that no result depends on the order in which they were added.
func NewIndex[T any](compare func(a, b T) int) *Index[T] {
	return &Index[T]{
		compare:  compare,
		idByTerm: map[string]termID{},
		idByWord: map[string]termID{},
		terms:    []indexedTerm{noTerm: {}},
		featured: map[termID]postings{},
	}
}

// Text is what a document says.
type Text struct {
	Title, Body string
	More        []string
	// Featured documents can be searched alone, at a cost that does not grow with the rest.
	Featured bool
}

// Add indexes a document: the first 2 MiB of each of its fields.
func (x *Index[T]) Add(value T, text Text) Doc {
	x.distinct = x.distinct[:0]
	x.sequence = x.sequence[:0]
	length := float32(1 + x.addField(text.Title, titleWeight) + x.addField(text.Body, 1))
	for _, field := range text.More {
		length += float32(x.addField(field, 1))
	}
	doc := Doc(len(x.values))
	for _, id := range x.distinct {
		x.addPosting(id, doc, text.Featured)
	}
	x.values = append(x.values, value)
	x.lengths = append(x.lengths, length)
	x.sequences = append(x.sequences, string(x.sequence))
	x.tallies = append(x.tallies, tally{})
	x.docCount++
	x.totalLength += float64(length)
	return doc
}

// addField counts the words of one field of the document that is being added, and returns how many it has.
func (x *Index[T]) addField(field string, weight int) (length int) {
	for word := range words(searchedPart(field)) {
		id := x.addWord(word.text)
		term := &x.terms[id]
		if term.count == 0 {
			x.distinct = append(x.distinct, id)
		}
		term.count = uint8(min(int(term.count)+weight, math.MaxUint8))
		if !word.compound {
			x.sequence = binary.AppendUvarint(x.sequence, uint64(id))
			length++
		}
	}
	x.sequence = binary.AppendUvarint(x.sequence, uint64(noTerm))
	return length
}

// addPosting moves a term's count into its postings.
func (x *Index[T]) addPosting(id termID, doc Doc, featured bool) {
	term := &x.terms[id]
	term.postings.add(doc, term.count)
	if featured {
		list := x.featured[id]
		list.add(doc, term.count)
		x.featured[id] = list
	}
	term.count = 0
}

// addWord returns the id of a word's term, and gives it one if it is new.
func (x *Index[T]) addWord(word string) termID {
	if id, known := x.idByWord[word]; known {
		return id
	}
	word = strings.Clone(word) // so that the index keeps no whole body alive
	term := termOf(word)
	id, known := x.idByTerm[term]
	if !known {
		id = termID(len(x.terms))
		x.terms = append(x.terms, indexedTerm{inGist: belongsInGist(term)})
		x.idByTerm[term] = id
	}
	x.idByWord[word] = id
	return id
}

// findWord returns the id of a word's term, or noTerm.
func (x *Index[T]) findWord(word string) termID {
	if id, known := x.idByWord[word]; known {
		return id
	}
	return x.idByTerm[termOf(word)]
}

// Remove makes a document unfindable.
func (x *Index[T]) Remove(doc Doc) {
	var none T
	x.docCount--
	x.totalLength -= float64(x.lengths[doc])
	x.values[doc] = none
	x.lengths[doc] = 0
	x.sequences[doc] = ""
}
