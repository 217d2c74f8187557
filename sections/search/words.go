package search

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// word is a piece of text that can be searched for.
type word struct {
	text  string // as written
	start int    // its first byte in the whole text
	// compound marks a word that is made of the ones before it: a whole
	// identifier, or a pair of ideographs. Phrases pass over these.
	compound bool
}

type runeClass int

const (
	separator runeClass = iota
	letter              // or a digit
	ideograph           // of a script that puts no spaces between words
	symbol
)

func classify(r rune) runeClass {
	switch {
	case 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z', '0' <= r && r <= '9':
		return letter
	case r < utf8.RuneSelf:
		return separator
	}
	return classifyUnicode(r)
}

func classifyUnicode(r rune) runeClass {
	switch {
	case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai) || r == 'ー':
		return ideograph
	case unicode.Is(unicode.Variation_Selector, r):
		return separator
	case unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r):
		return letter
	case unicode.Is(unicode.So, r):
		return symbol
	}
	return separator
}

// isJoiner reports whether r belongs to a word when it stands between two letters.
func isJoiner(r rune) bool { return r == '_' || r == '-' || r == '\'' || r == '’' }

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

// words splits text. Identifiers come in parts and then whole; ideographs come
// one by one and in pairs.
func words(text string) iter.Seq[word] {
	return func(yield func(word) bool) {
		s := splitter{text: text, yield: yield}
		for at := 0; at < len(text) && !s.stopped; {
			r, size := utf8.DecodeRuneInString(text[at:])
			end := at + size
			switch classify(r) {
			case letter:
				end = s.emitIdentifier(at)
			case ideograph:
				s.emitIdeograph(at, end)
			case symbol:
				s.emit(at, end, false)
			}
			at = end
		}
	}
}

// splitter hands the words of a text to a loop, until that stops.
type splitter struct {
	text    string
	yield   func(word) bool
	stopped bool
}

func (s *splitter) emit(start, end int, compound bool) {
	if !s.stopped {
		s.stopped = !s.yield(word{text: s.text[start:end], start: start, compound: compound})
	}
}

func (s *splitter) emitIdeograph(start, end int) {
	s.emit(start, end, false)
	previous, size := utf8.DecodeLastRuneInString(s.text[:start])
	if classify(previous) == ideograph {
		s.emit(start-size, end, true)
	}
}

// emitIdentifier emits the parts of the identifier at start, and if there are several, the whole. It returns its end.
func (s *splitter) emitIdentifier(start int) (end int) {
	partStart := start
	end = start
	for end < len(s.text) {
		if c := s.text[end]; 'a' <= c && c <= 'z' { // most of any text
			end++
			continue
		}
		r, size := utf8.DecodeRuneInString(s.text[end:])
		after := s.text[end+size:]
		joins := isJoiner(r) && classify(firstRune(after)) == letter
		if !joins && classify(r) != letter {
			break
		}
		switch {
		case r == '_' || r == '-':
			s.emit(partStart, end, false)
			partStart = end + size
		case end > partStart && unicode.IsUpper(r) && capitalStartsPart(s.text[:end], after):
			s.emit(partStart, end, false)
			partStart = end
		}
		end += size
	}
	if end-start == 1 {
		end += len(languageSuffix(s.text[end:]))
	}
	s.emit(partStart, end, false)
	if partStart > start {
		s.emit(start, end, true)
	}
	return end
}

// languageSuffix returns the ending of C++ or C# if text starts with one.
func languageSuffix(text string) string {
	for _, suffix := range []string{"++", "#"} {
		if strings.HasPrefix(text, suffix) {
			return suffix
		}
	}
	return ""
}

// capitalStartsPart judges a capital letter by the text around it. It starts a
// part in getUser and in HTTPServer, but not in URLs.
func capitalStartsPart(before, after string) bool {
	previous, _ := utf8.DecodeLastRuneInString(before)
	next := firstRune(after)
	return unicode.IsLower(previous) || (unicode.IsUpper(previous) && unicode.IsLower(next) && next != 's')
}
