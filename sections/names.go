package sections

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Slug folds a name to lower-case words joined by dashes. It keeps the letters
// and digits of any script, and is empty if there are none.
func Slug(name string) string {
	var slug strings.Builder
	inWord := false
	for _, r := range norm.NFC.String(strings.ToLower(norm.NFKC.String(name))) {
		isAccent := inWord && unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r)
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && !isAccent {
			inWord = false
			continue
		}
		if !inWord && slug.Len() > 0 {
			slug.WriteByte('-')
		}
		slug.WriteRune(r)
		inWord = true
	}
	return slug.String()
}

// FoldTitle returns what titles are compared by: case and spacing do not count.
func FoldTitle(title string) string {
	return strings.Join(strings.Fields(cases.Fold().String(norm.NFC.String(title))), "")
}
