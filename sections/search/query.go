package search

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// maxTerms bounds the work that one query can cause.
const maxTerms = 64

// Query is what to look for. No text is a syntax error.
type Query struct {
	terms   []string // to rank by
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
		all.add(stem, found.extra)
		if !common[stem] {
			telling.add(stem, found.extra)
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

func (q *Query) add(stem string, extra bool) {
	if stem == "" || len(q.terms) == maxTerms || slices.Contains(q.terms, stem) {
		return
	}
	q.terms = append(q.terms, stem)
	if !extra {
		q.parts = append(q.parts, stem)
	}
}

// Empty reports whether there is nothing to search for.
func (q Query) Empty() bool { return len(q.terms) == 0 }

// Span is a range of bytes.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// Snippet returns about width bytes of text, on one line, from where it matches
// best, and the places in them of the words that match.
func (q Query) Snippet(text string, width int) (string, []Span) {
	text = strings.Join(strings.Fields(text), " ")
	marks, stems := q.locate(text)
	start, best := 0, 0
	for i, mark := range marks {
		distinct := map[string]bool{}
		for j := i; j < len(marks) && marks[j].End-mark.Start <= width*3/4; j++ {
			distinct[stems[j]] = true
		}
		if len(distinct) > best {
			start, best = mark.Start, len(distinct)
		}
	}
	start = boundary(text, max(0, min(start-width/4, len(text)-width)))
	end := boundary(text, min(len(text), start+width))
	if len(text)-end < width/4 { // a match in the last word must not be cut off
		end = len(text)
	}
	snippet, shift := text[start:end], -start
	if start > 0 {
		snippet, shift = "…"+strings.TrimPrefix(snippet, " "), len("…")-start
		if text[start] == ' ' {
			shift--
		}
	}
	if end < len(text) {
		snippet += "…"
	}
	var inside []Span
	for _, mark := range marks {
		if mark.Start >= start && mark.End <= end {
			inside = append(inside, Span{mark.Start + shift, mark.End + shift})
		}
	}
	return snippet, inside
}

// locate returns the matching words of text, in order and without overlaps.
func (q Query) locate(text string) (marks []Span, stems []string) {
	const most = 200
	var initials []byte
	for _, stem := range q.terms {
		initials = append(initials, stem[0])
	}
	for found := range words(text) {
		// Stemming is slow, and never changes a first letter.
		if first := found.text[0]; first < utf8.RuneSelf && !slices.Contains(initials, first|0x20) {
			continue
		}
		stem := term(found.text)
		if !slices.Contains(q.terms, stem) {
			continue
		}
		mark := Span{found.start, found.end}
		for len(marks) > 0 && marks[len(marks)-1].End > mark.Start {
			mark.Start = min(mark.Start, marks[len(marks)-1].Start)
			marks, stems = marks[:len(marks)-1], stems[:len(stems)-1]
		}
		if marks, stems = append(marks, mark), append(stems, stem); len(marks) == most {
			break
		}
	}
	return marks, stems
}

// boundary moves a cut back to a space if one is near, and else to a whole character.
func boundary(text string, at int) int {
	const near = 20
	if at == 0 || at == len(text) {
		return at
	}
	if space := strings.LastIndexByte(text[:at+1], ' '); space >= 0 && at-space < near {
		return space
	}
	for at > 0 && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}
