package search

import (
	"slices"
	"strings"
)

// maxTerms bounds the work that one query can cause.
const maxTerms = 64

// Query is what to look for. No text is a syntax error.
type Query struct {
	// OnlyFeatured passes over the documents that are not.
	OnlyFeatured bool

	terms       []string // to rank by
	simpleTerms []string // those of terms that come from no compound
	minorTerms  []string // the stop terms that were left out of terms
	phrases     [][]string
}

var curlyQuotes = strings.NewReplacer("“", `"`, "”", `"`)

// Parse reads plain words. Words between a pair of double quotes must appear together.
func Parse(text string) Query {
	query := ParseWords(text)
	query.minorTerms = stopTermsBeside(text, query.terms)
	pieces := strings.Split(curlyQuotes.Replace(text), `"`)
	// Every second piece is quoted, unless it is the last and so has no closing quote.
	for i := 1; i < len(pieces)-1 && len(query.phrases) < maxTerms; i += 2 {
		if phrase := termsOf(pieces[i]); len(phrase) > 0 {
			query.phrases = append(query.phrases, phrase)
		}
	}
	return query
}

// stopTermsBeside returns the stop terms of a text that are not among these terms, each once.
func stopTermsBeside(text string, terms []string) []string {
	all := termsOf(text)
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(term string) bool { return !stopTerms[term] || slices.Contains(terms, term) })
}

// ParseWords is Parse without phrases, and with no say for stop words beside other words.
func ParseWords(text string) Query {
	var withStopTerms, withoutStopTerms Query
	for word := range words(text) {
		term := termOf(word.text)
		withStopTerms.add(term, word.compound)
		if !stopTerms[term] {
			withoutStopTerms.add(term, word.compound)
		}
		if len(withoutStopTerms.terms) == maxTerms {
			break
		}
	}
	if withoutStopTerms.Empty() {
		return withStopTerms
	}
	return withoutStopTerms
}

func (q *Query) add(term string, compound bool) {
	if term == "" || len(q.terms) == maxTerms || slices.Contains(q.terms, term) {
		return
	}
	q.terms = append(q.terms, term)
	if !compound {
		q.simpleTerms = append(q.simpleTerms, term)
	}
}

// Empty reports whether there is nothing to search for.
func (q Query) Empty() bool { return len(q.terms) == 0 }

// tellingTerms returns the terms that are neither compounds nor stop terms.
func (q Query) tellingTerms() []string {
	return slices.DeleteFunc(slices.Clone(q.simpleTerms), func(term string) bool { return stopTerms[term] })
}
