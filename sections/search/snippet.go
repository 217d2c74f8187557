package search

import (
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	ellipsis = "…"
	// maxMarks bounds the work that one long text can cause.
	maxMarks = 200
)

// Span is a range of bytes.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// mark is a word of a text that matches a query.
type mark struct {
	Span
	term int // its place among the query's terms
}

// Snippet returns about width bytes of text, on one line, from where it matches
// best, and the places in them of the words that match.
func (q Query) Snippet(text string, width int) (string, []Span) {
	text = strings.Join(strings.Fields(searchedPart(text)), " ")
	marks := q.findMarks(text)
	margin := width / 4
	start := min(bestStart(marks, width*3/4)-margin, len(text)-width)
	start = cutPoint(text, max(start, 0))
	end := cutPoint(text, min(start+width, len(text)))
	if len(text)-end < margin { // a match in the last word must not be cut off
		end = len(text)
	}

	var before, after string
	if start > 0 {
		before = ellipsis
	}
	if end < len(text) {
		after = ellipsis
	}
	shown := strings.TrimPrefix(text[start:end], " ")
	shownStart := end - len(shown)
	shift := len(before) - shownStart
	var spans []Span
	for _, mark := range marks {
		if mark.Start >= shownStart && mark.End <= end {
			spans = append(spans, Span{Start: mark.Start + shift, End: mark.End + shift})
		}
	}
	return before + shown + after, spans
}

// findMarks returns the matching words of text, in order and without overlaps.
func (q Query) findMarks(text string) []mark {
	var marks []mark
	for word := range words(text) {
		term := q.matchWord(word.text)
		if term < 0 {
			continue
		}
		span := Span{Start: word.start, End: word.start + len(word.text)}
		// A compound takes in the marks that it overlaps.
		for len(marks) > 0 && marks[len(marks)-1].End > span.Start {
			span.Start = min(span.Start, marks[len(marks)-1].Start)
			marks = marks[:len(marks)-1]
		}
		marks = append(marks, mark{Span: span, term: term})
		if len(marks) == maxMarks {
			break
		}
	}
	return marks
}

// matchWord returns the place of a word's term among the query's, or -1.
func (q Query) matchWord(word string) int {
	folded := fold(word)
	// Stemming is slow, and most words are ruled out by their first byte.
	startsAlike := func(term string) bool { return strings.HasPrefix(folded, term[:1]) }
	if !slices.ContainsFunc(q.terms, startsAlike) {
		return -1
	}
	return slices.Index(q.terms, stem(folded))
}

// bestStart returns the start of the first mark from which the most different terms lie within reach bytes.
func bestStart(marks []mark, reach int) int {
	var start, mostTerms int
	for i, first := range marks {
		var terms uint64 // a bit for each of maxTerms
		for _, mark := range marks[i:] {
			if mark.End-first.Start > reach {
				break
			}
			terms |= 1 << mark.term
		}
		if count := bits.OnesCount64(terms); count > mostTerms {
			start = first.Start
			mostTerms = count
		}
	}
	return start
}

// cutPoint moves a cut back to a space if one is near, and else to a whole character.
func cutPoint(text string, at int) int {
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
