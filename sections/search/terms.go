package search

import (
	"strings"
	"unicode"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

// maxTermBytes is where a longer word is cut off.
const maxTermBytes = 80

// termOf returns the form under which a word is indexed: folded, and stemmed as English.
func termOf(word string) string { return stem(fold(word)) }

// termsOf returns the terms of a text in order, without its compounds.
func termsOf(text string) []string {
	var terms []string
	for word := range words(text) {
		if !word.compound {
			terms = append(terms, termOf(word.text))
		}
	}
	return terms
}

// plainLetters respells the lower-case letters that Unicode does not decompose, as people type them on other keyboards.
var plainLetters = strings.NewReplacer(
	"ß", "ss", "æ", "ae", "œ", "oe", "þ", "th",
	"ł", "l", "ø", "o", "đ", "d", "ð", "d", "ħ", "h", "ŧ", "t", "ı", "i", "ŋ", "n",
	"ɓ", "b", "ɗ", "d", "ɖ", "d", "ƙ", "k", "ƴ", "y", "ɛ", "e", "ɔ", "o",
	"ς", "σ",
)

// fold returns a word in plain lower-case letters, without accents or joiners.
func fold(word string) string {
	folded := strings.Map(func(r rune) rune {
		isLatinAccent := 0x300 <= r && r <= 0x36F
		if isLatinAccent || isJoiner(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(word))
	if !strings.ContainsFunc(folded, isBeyondASCII) { // most words, which this spares a copy
		return folded
	}
	return plainLetters.Replace(folded)
}

func isBeyondASCII(r rune) bool { return r > unicode.MaxASCII }

// stem takes the English ending off a folded word. It never changes the first byte.
func stem(folded string) string {
	if len(folded) > maxTermBytes {
		return folded[:maxTermBytes]
	}
	stemmer := snowballstem.NewEnv(folded)
	english.Stem(stemmer)
	return stemmer.Current()
}

// stopTerms say too little to match by, unless a query has no others.
var stopTerms = func() map[string]bool {
	terms := map[string]bool{}
	for word := range strings.FieldsSeq(`a about an and are as at be but by can could did do does for from
		had has have how i if in into is it its me my of on or our should so than that the their them then
		there these they this to us was we were what when where which who why will with would you your`) {
		terms[termOf(word)] = true
	}
	return terms
}()
