package sections

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"whiteboard/sections/search"
)

// Slug folds a name to lower-case words joined by dashes. It keeps the letters
// and digits of any script, and is empty if there are none.
func Slug(name string) string {
	var slug strings.Builder
	inWord := false
	name = strings.ToValidUTF8(name, " ") // normalising passes over what follows a broken byte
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
	folded := cases.Fold().String(norm.NFC.String(title))
	return strings.Join(strings.Fields(folded), "")
}

// TitlesResemble reports whether someone who wants one title may have meant the
// other: they differ by a typo, or one has all the telling words of the other.
func TitlesResemble(a, b string) bool {
	const longest, shortestWithTypo = 400, 8
	if len(a) > longest || len(b) > longest {
		return false
	}
	fewer := strings.Fields(search.Gist(a))
	more := strings.Fields(search.Gist(b))
	if len(fewer) > len(more) {
		fewer, more = more, fewer
	}
	missing := slices.ContainsFunc(fewer, func(word string) bool { return !slices.Contains(more, word) })
	if len(fewer) > 0 && !missing && 2*len(fewer) >= len(more) {
		return true
	}
	return len(a) >= shortestWithTypo && levenshtein.ComputeDistance(FoldTitle(a), FoldTitle(b)) <= 2
}
