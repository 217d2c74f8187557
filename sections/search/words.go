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

// joiners belong to a word if a letter follows.
const joiners = "_-'’"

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
			if start, end := plainWord(text, at); end > at {
				more = start == end || yield(word{text[start:end], start, end, false})
				at, previousIdeograph = end, -1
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

// A gap is ASCII that is never part of a word. Plain letters never split one.
var isGap, isPlainLetter = func() (gap, plain [256]bool) {
	for r := range rune(utf8.RuneSelf) {
		gap[r] = classify(r) == separator && !strings.ContainsRune(joiners+"+#", r)
		plain[r] = classify(r) == letter && !unicode.IsUpper(r)
	}
	return gap, plain
}()

// plainWord is the quick way through most of any text. It passes over gaps, and over
// a word that needs no splitting. If another kind of word comes next, start is end.
func plainWord(text string, at int) (start, end int) {
	for at < len(text) && isGap[text[at]] {
		at++
	}
	if end = at; end < len(text) && 'A' <= text[end] && text[end] <= 'Z' {
		end++
	}
	for end < len(text) && isPlainLetter[text[end]] {
		end++
	}
	if end < len(text) && !isGap[text[end]] {
		return at, at
	}
	return at, end
}

// splitIdentifier emits the word at start, and returns where it ends.
func splitIdentifier(text string, start int, emit func(start, end int, extra bool)) int {
	part, at, previous := start, start, rune(0)
	for at < len(text) {
		if c := text[at]; isPlainLetter[c] {
			previous, at = rune(c), at+1
			continue
		} else if isGap[c] {
			break
		}
		r, size := runeAt(text, at)
		next, _ := runeAt(text, at+size)
		isLetter := classify(r) == letter
		if !isLetter && (classify(next) != letter || !strings.ContainsRune(joiners, r)) {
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
		if isLatinAccent := 0x300 <= r && r <= 0x36F; isLatinAccent || strings.ContainsRune(joiners, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
	if len(folded) > longest {
		return folded[:longest]
	}
	if folded = strings.ReplaceAll(folded, "ß", "ss"); folded == "" || folded[len(folded)-1] < 'a' || folded[len(folded)-1] > 'z' {
		return folded // it has no English ending
	}
	stemmer := snowballstem.NewEnv(folded)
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
func Gist(title string) string {
	var terms []string
	for found := range words(title) {
		if found.extra {
			continue
		}
		if stem := term(found.text); tells(stem) {
			terms = append(terms, stem)
		}
	}
	slices.Sort(terms)
	return strings.Join(terms, " ")
}

// tells reports whether a stem is part of a gist.
func tells(stem string) bool {
	isVersion := len(stem) > 1 && stem[0] == 'v' && strings.Trim(stem[1:], "0123456789") == ""
	return stem != "" && !common[stem] && !isVersion
}
