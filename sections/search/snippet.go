package search

import (
	"iter"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Span is a range of bytes.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// Snippet returns about width bytes of text, on one line, from where it matches
// best, and the places in them of the words that match.
func (q Query) Snippet(text string, width int) (string, []Span) {
	text = oneLine(text)
	marks, terms := q.locate(text)
	start, best := 0, 0
	for i, mark := range marks {
		var distinct uint64
		for j := i; j < len(marks) && marks[j].End-mark.Start <= width*3/4; j++ {
			distinct |= 1 << terms[j]
		}
		if count := bits.OnesCount64(distinct); count > best {
			start, best = mark.Start, count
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

// oneLine puts one space between words, and none around them.
func oneLine(text string) string {
	line := make([]byte, 0, len(text))
	for at := 0; at < len(text); {
		if c := text[at]; ' ' < c && c < utf8.RuneSelf {
			line, at = append(line, c), at+1
			continue
		}
		r, size := runeAt(text, at)
		if !unicode.IsSpace(r) {
			line = append(line, text[at:at+size]...)
		} else if len(line) > 0 && line[len(line)-1] != ' ' {
			line = append(line, ' ')
		}
		at += size
	}
	return strings.TrimSuffix(string(line), " ")
}

// locate returns the matching words of text, in order and without overlaps, and which term each matches.
func (q Query) locate(text string) (marks []Span, terms []int) {
	const most = 200
	for found := range q.candidates(text) {
		matched := q.match(found.text)
		if matched < 0 {
			continue
		}
		mark := Span{found.start, found.end}
		for len(marks) > 0 && marks[len(marks)-1].End > mark.Start {
			mark.Start = min(mark.Start, marks[len(marks)-1].Start)
			marks, terms = marks[:len(marks)-1], terms[:len(terms)-1]
		}
		if marks, terms = append(marks, mark), append(terms, matched); len(marks) == most {
			break
		}
	}
	return marks, terms
}

// candidates is words, without most of those that cannot match: it splits only
// the stretches between spaces in which something could be the start of a term.
func (q Query) candidates(text string) iter.Seq[word] {
	var initials [256]bool
	for _, stem := range q.terms {
		initials[stem[0]], initials[stem[0]&^0x20] = true, true
	}
	return func(yield func(word) bool) {
		for at := 0; at < len(text); at++ {
			if c := text[at]; c < utf8.RuneSelf && (!initials[c] || !slices.ContainsFunc(q.terms, func(stem string) bool { return mayStemTo(text[at:], stem) })) {
				continue
			}
			start := strings.LastIndexByte(text[:at], ' ') + 1
			stretch, _, _ := strings.Cut(text[start:], " ")
			for found := range words(stretch) {
				if found.start, found.end = found.start+start, found.end+start; !yield(found) {
					return
				}
			}
			at = max(at, start+len(stretch))
		}
	}
}

// match returns which of the terms a word has, or -1.
func (q Query) match(text string) int {
	for i, stem := range q.terms {
		if !mayStemTo(text, stem) {
			continue
		}
		if strings.EqualFold(text, q.typed[i]) {
			return i
		}
		return slices.Index(q.terms, term(text))
	}
	return -1
}

// mayStemTo spares most words the stemmer, which is slow. A stem has its word's
// first letter, and can differ from the word only in its own last two.
func mayStemTo(text, stem string) bool {
	for i := range min(len(stem), max(1, len(stem)-2)) {
		switch {
		case i == len(text) || text[i] == ' ':
			return false
		case text[i] >= utf8.RuneSelf || classify(rune(text[i])) != letter:
			return true // folding may drop or change it
		case text[i]|0x20 != stem[i]:
			return false
		}
	}
	return true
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
