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

	terms   []string // to rank by
	typed   []string // the word that each of terms came from
	parts   []string // those of terms that are no second reading
	phrases [][]string
}

var curlyQuotes = strings.NewReplacer("“", `"`, "”", `"`)

// Parse reads plain words. Words between a pair of double quotes must appear together.
func Parse(text string) Query {
	query := ParseWords(text)
	pieces := strings.Split(curlyQuotes.Replace(text), `"`)
	for i := 1; i < len(pieces)-1 && len(query.phrases) < maxTerms; i += 2 {
		var phrase []string
		for found := range words(pieces[i]) {
			if !found.extra {
				phrase = append(phrase, term(found.text))
			}
		}
		if len(phrase) > 0 {
			query.phrases = append(query.phrases, phrase)
		}
	}
	return query
}

// ParseWords is Parse without phrases.
func ParseWords(text string) Query {
	var telling, all Query
	for found := range words(text) {
		stem := term(found.text)
		all.add(stem, found)
		if !common[stem] {
			telling.add(stem, found)
		}
		if len(telling.terms) == maxTerms {
			break
		}
	}
	if telling.Empty() {
		return all
	}
	return telling
}

func (q *Query) add(stem string, from word) {
	if stem == "" || len(q.terms) == maxTerms || slices.Contains(q.terms, stem) {
		return
	}
	q.terms, q.typed = append(q.terms, stem), append(q.typed, from.text)
	if !from.extra {
		q.parts = append(q.parts, stem)
	}
}

// Empty reports whether there is nothing to search for.
func (q Query) Empty() bool { return len(q.terms) == 0 }
