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
	line, size, afterWord := make([]byte, len(text)), 0, 0
	for i := range len(text) { // for ASCII, the same and far quicker
		c, inWord := text[i], 1
		if c >= utf8.RuneSelf {
			return strings.Join(strings.Fields(text), " ")
		}
		if line[size] = asSpace[c]; line[size] == ' ' {
			inWord = 0
		}
		size, afterWord = size+(inWord|afterWord), inWord
	}
	return strings.TrimSuffix(string(line[:size]), " ")
}

// asSpace turns ASCII's white space into spaces, and keeps the rest.
var asSpace = func() (table [utf8.RuneSelf]byte) {
	for c := range table {
		if table[c] = byte(c); unicode.IsSpace(rune(c)) {
			table[c] = ' '
		}
	}
	return table
}()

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
	// Two letters rule out most places. Each term has a bit in these, by its first and by its second.
	var first, second [256]uint8
	var anySecond uint8
	for i, stem := range q.terms {
		bit := uint8(1) << (i % 8)
		first[stem[0]] |= bit
		first[stem[0]&^0x20] |= bit
		if kept := keptOf(stem); len(kept) > 1 {
			second[kept[1]] |= bit
			second[kept[1]&^0x20] |= bit
		} else {
			anySecond |= bit
		}
	}
	return func(yield func(word) bool) {
		for at := 0; at < len(text); at++ {
			c, next := text[at], text[min(at+1, len(text)-1)]
			if c < utf8.RuneSelf && (first[c]&(second[next]|anySecond|mayFold[next]) == 0 ||
				!slices.ContainsFunc(q.terms, func(stem string) bool { return mayStemTo(text[at:], stem) })) {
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
		if text == q.typed[i] {
			return i
		}
		return slices.Index(q.terms, term(text))
	}
	return -1
}

// keptOf returns the start of a stem that all its words have. The stemmer cuts
// endings off, and writes only these itself, as in dying, nobility, hoping, happy and skies.
func keptOf(stem string) string {
	last := len(stem) - 1
	switch {
	case last > 1 && stem[last] == 'e' && (stem[last-1] == 'i' || stem[last-1] == 'l'):
		return stem[:last-1]
	case last > 0 && (stem[last] == 'e' || stem[last] == 'l' || stem[last] == 'i' || stem[last] == 'y'):
		return stem[:last]
	}
	return stem
}

// mayFold has all bits set for the bytes of what folding may drop or change.
var mayFold = func() (table [256]uint8) {
	for c := range rune(len(table)) {
		if c >= utf8.RuneSelf || strings.ContainsRune(joiners, c) {
			table[c] = 0xFF
		}
	}
	return table
}()

// mayStemTo spares most words the stemmer, which is slow.
func mayStemTo(text, stem string) bool {
	for i, c := range []byte(keptOf(stem)) {
		switch {
		case i == len(text):
			return false
		case mayFold[text[i]] != 0:
			return true
		case text[i]|0x20 != c|0x20:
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
