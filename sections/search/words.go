package search

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

// word is a piece of text that can be searched for.
type word struct {
	text       string // as written
	start, end int    // its bytes in the whole text
	// extra marks a second reading of text that other words cover: a whole
	// identifier, or a pair of ideographs. Phrases pass over these.
	extra bool
}

type class int

const (
	separator class = iota
	letter
	ideograph // of a script that puts no spaces between words
	symbol
)

func classify(r rune) class {
	switch {
	case r < utf8.RuneSelf:
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return letter
		}
		return separator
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

func runeAt(text string, at int) (rune, int) { return utf8.DecodeRuneInString(text[at:]) }

// words splits text. Identifiers come whole and in parts; ideographs come one
// by one and in pairs.
func words(text string) iter.Seq[word] {
	return func(yield func(word) bool) {
		more := true
		emit := func(start, end int, extra bool) {
			more = more && yield(word{text[start:end], start, end, extra})
		}
		previousIdeograph := -1
		for at := 0; at < len(text) && more; {
			if text[at] == ' ' {
				at, previousIdeograph = at+1, -1
				continue
			}
			r, size := runeAt(text, at)
			kind, end := classify(r), at+size
			switch kind {
			case letter:
				end = splitIdentifier(text, at, emit)
			case ideograph, symbol:
				emit(at, end, false)
			}
			if kind != ideograph {
				previousIdeograph = -1
			} else {
				if previousIdeograph >= 0 {
					emit(previousIdeograph, end, true)
				}
				previousIdeograph = at
			}
			at = end
		}
	}
}

// splitIdentifier emits the word at start, and returns where it ends.
func splitIdentifier(text string, start int, emit func(start, end int, extra bool)) int {
	part, at, previous := start, start, rune(0)
	for at < len(text) {
		if c := text[at]; 'a' <= c && c <= 'z' { // most of any text
			previous, at = rune(c), at+1
			continue
		} else if c == ' ' {
			break
		}
		r, size := runeAt(text, at)
		next, _ := runeAt(text, at+size)
		isLetter := classify(r) == letter
		if !isLetter && (classify(next) != letter || !strings.ContainsRune("_-'’", r)) {
			break
		}
		if isLetter {
			startsPart := unicode.IsUpper(r) && at > part &&
				(unicode.IsLower(previous) || (unicode.IsLower(next) && next != 's' && unicode.IsUpper(previous)))
			if startsPart {
				emit(part, at, false)
				part = at
			}
		} else if r == '_' || r == '-' {
			emit(part, at, false)
			part = at + size
		}
		previous, at = r, at+size
	}
	if at-start == 1 { // C++, C#
		if strings.HasPrefix(text[at:], "++") {
			at += 2
		} else if strings.HasPrefix(text[at:], "#") {
			at++
		}
	}
	emit(part, at, false)
	if part > start {
		emit(start, at, true)
	}
	return at
}

// term returns the form under which a word is indexed: lower case, without
// accents or joiners, and stemmed.
func term(text string) string {
	const longest = 80
	folded := strings.Map(func(r rune) rune {
		if isLatinAccent := 0x300 <= r && r <= 0x36F; isLatinAccent || strings.ContainsRune("_-'’", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
	if len(folded) > longest {
		return folded[:longest]
	}
	stemmer := snowballstem.NewEnv(strings.ReplaceAll(folded, "ß", "ss"))
	english.Stem(stemmer)
	return stemmer.Current()
}

// common holds the terms that say too little to rank by, unless a query has no others.
var common = func() map[string]bool {
	terms := map[string]bool{}
	for text := range strings.FieldsSeq(`a about an and are as at be but by can could did do does for from
		had has have how i if in into is it its me my of on or our should so than that the their them then
		there these they this to us was we were what when where which who why will with would you your`) {
		terms[term(text)] = true
	}
	return terms
}()

// Gist reduces a title to its telling words, so that two titles which differ
// only in punctuation, word order, endings or a version have the same gist.
func Gist(title string) string { return gist(title, term) }

func gist(title string, term func(string) string) string {
	var terms []string
	for found := range words(title) {
		if found.extra {
			continue
		}
		stem := term(found.text)
		isVersion := len(stem) > 1 && stem[0] == 'v' && strings.Trim(stem[1:], "0123456789") == ""
		if !common[stem] && !isVersion {
			terms = append(terms, stem)
		}
	}
	slices.Sort(terms)
	return strings.Join(terms, " ")
}
