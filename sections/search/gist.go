package search

import (
	"hash/maphash"
	"slices"
	"strings"
)

var gistSeed = maphash.MakeSeed()

// Gist reduces a title to its telling words, so that two titles which differ
// only in punctuation, word order, endings or a version have the same gist.
func Gist(title string) string {
	terms := slices.DeleteFunc(termsOf(title), func(term string) bool { return !belongsInGist(term) })
	slices.Sort(terms)
	return strings.Join(terms, " ")
}

// GistKey returns a hash of a title's Gist, which holds for this index alone.
// It is zero if the title has no telling word, or one that no document has held.
func (x *Index[T]) GistKey(title string) (key uint64) {
	for word := range words(title) {
		if word.compound {
			continue
		}
		id := x.findWord(word.text)
		if id == noTerm && belongsInGist(termOf(word.text)) {
			return 0
		}
		if x.terms[id].inGist {
			key += maphash.Comparable(gistSeed, id) // a sum, since order does not count
		}
	}
	return key
}

func belongsInGist(term string) bool {
	isVersion := len(term) > 1 && term[0] == 'v' && strings.Trim(term[1:], "0123456789") == ""
	return term != "" && !stopTerms[term] && !isVersion
}
