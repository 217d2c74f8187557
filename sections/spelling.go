package sections

import (
	"regexp"
	"strings"
)

// The parts of a place, as patterns.
const (
	lineNumber = `[Ll]?\d{1,9}`
	// lineRange may have columns, which are passed over.
	lineRange  = lineNumber + `(?:[:C]\d+)?(?:(?: ?(?:-|–|—|‑|−|\.\.\.?) ?| to | through )` + lineNumber + `(?:[:C]\d+)?)?`
	lineRanges = lineRange + `(?:(?:, ?| and )` + lineRange + `)*`
	commitName = `[^\s:#,;()]+`
	commitHash = `[0-9a-fA-F]{7,64}`
	symbolName = `[A-Za-z_][\w.]*(?:\(\))?`
	dotSuffix  = `\.[A-Za-z]\w*`
	// pathWord is a word that may be a path: one with a dot or a slash, or Makefile and its kin.
	pathWord = `(?:\S*[./]\S*?|\w+file)`
)

var (
	markdownLink = regexp.MustCompile(`\[([^\[\]]*)\]\(<?([^\s<>]+?)>?\)(\s|$|[.,;])`)
	endingLines  = regexp.MustCompile(`[:#]` + lineRanges + `$`)
	marks        = strings.NewReplacer(
		"`", "", `"`, "", "“", "", "”", "", "‘", "", "’", "'", "**", "", "\u200b", "", "?plain=1", "", "：", ":",
		"\u00a0", " ", "|", " ", "->", " ", "→", " ", "。", " ", "，", " ", "、", " ",
	)
	spacedLines = regexp.MustCompile(`[:#]` + lineRanges + `(?: ?@ ?[0-9a-fA-F]{4,64})?(?:$|[^\w])`)
	joiners     = strings.NewReplacer(" to ", "-", " through ", "-", " and ", ",", " ", "")
)

// respellings rewrite the other ways to name lines as path:lines@commit, in this order.
var respellings = []struct {
	pattern *regexp.Regexp
	plain   string
}{
	// lines 5-9 of a.go
	{regexp.MustCompile(`(?i)\blines? (` + lineRanges + `) (?:of|in) (\S*[./]\S*[^\s.,;)]|\w+file\b)`), "$2:$1"},
	// a.go (lines 5-9), a.go L5, a.go:line 5
	{regexp.MustCompile(`(?i)(` + pathWord + `)(?:[,:]?\s+[(\[]?~?(?:lines?:? ?|ll?\. ?|L)|:lines? ?)~?(` + lineRanges + `)[)\]]?`), "$1:$2"},
	// a.go, in Charge(), at lines 5-9
	{regexp.MustCompile(`(?i)(` + pathWord + `)[,:]?\s+(?:[^\s./]+\s+){1,3}[(\[]?lines?:? ~?(` + lineRanges + `)[)\]]?`), "$1:$2"},
	// a.ts(5,12), which is a line and a column
	{regexp.MustCompile(`(` + dotSuffix + `)\((\d+),\d+\)`), "$1:$2"},
	// a.go: 5, a.go(5)
	{regexp.MustCompile(`(` + dotSuffix + `)(?:: (` + lineRanges + `)(?:$|( [(—–-]))|\((` + lineRanges + `)\))`), "$1:$2$4$3"},
	// a.go 5-9, a.go (5-9), a.go[5-9]
	{regexp.MustCompile(`(` + dotSuffix + `)(?::? | ?[(\[])(\d{1,9}[-–]\d{1,9})[)\]]?($|[\s,;])`), "$1:$2$3"},
	// a.go:5 at 9f2c1ab
	{regexp.MustCompile(`([:#]` + lineRanges + `),? \(?(?:at commit|commit|at) (` + commitHash + `)\b\)?`), "$1@$2"},
	// a.go:5, 2024 audit, which names a year and no line
	{regexp.MustCompile(`([:#]` + lineRanges + `), ((?:19|20)\d\d(?: [A-Za-z]{4}|-\d\d-\d\d))`), "$1; $2"},
	// a.go:5,b.go
	{regexp.MustCompile(`((?:\d|` + dotSuffix + `)[,;])([^\s\d,;])`), "$1 $2"},
}

// furtherRange matches more lines of the same file, as in "a.go:5 (Charge), 12-14", "a.go:5;12-14" and "a.go:5, :12".
// Numbers that a word follows, or that may be years, are prose.
var furtherRange = regexp.MustCompile(`(:` + lineRanges + `)(?: \([^()./:]*\))?[,;] ?(?::(\d{1,3}(?:[-–]\d{1,3})?)|(\d{1,3}[-–]\d{1,3}))($|[,;]| \()`)

// joinRanges puts each further range after the first, with only a comma between.
func joinRanges(source string) string {
	const mostRanges = 20
	for range mostRanges {
		joined := furtherRange.ReplaceAllString(source, "$1,$2$3$4")
		if joined == source {
			break
		}
		source = joined
	}
	return source
}

// barePath matches a source that has only one spelling, as a record's own path has.
var barePath = regexp.MustCompile(`^[\w./-]+$`)

// plainSpelling rewrites a source so that each place in it is one word, without marks around it.
func plainSpelling(source string) string {
	if barePath.MatchString(source) {
		return source
	}
	source = marks.Replace(source)
	source = markdownLink.ReplaceAllStringFunc(source, placeOfLink)
	for _, respelling := range respellings {
		source = respelling.pattern.ReplaceAllString(source, respelling.plain)
	}
	return spacedLines.ReplaceAllStringFunc(joinRanges(source), func(lines string) string {
		trimmed := strings.TrimRight(lines, " ")
		return joiners.Replace(trimmed) + lines[len(trimmed):]
	})
}

// placeOfLink returns the target of a Markdown link, with the lines that only its text names. Of a link to a web page it returns the text.
func placeOfLink(link string) string {
	parts := markdownLink.FindStringSubmatch(link)
	text, target := parts[1], parts[2]
	switch {
	case strings.HasPrefix(target, "http://"), strings.HasPrefix(target, "https://"):
		return " " + text + " "
	case endingLines.MatchString(target):
		return " " + target + " "
	}
	return " " + target + endingLines.FindString(text) + " "
}

// withoutPunctuation takes a sentence's marks off a word. Brackets that are part of a path stay, as in (auth)/[id].ts.
func withoutPunctuation(word string) string {
	pairs := []string{"()", "[]", "<>", "{}"}
	for before := ""; word != before; {
		before = word
		word = strings.Trim(word, "',;")
		word = strings.TrimRight(word, ".:!?…")
		word = strings.TrimSuffix(word, "'s")
		if len(word) > 2 && word[0] == '*' && word[len(word)-1] == '*' {
			word = word[1 : len(word)-1]
		}
		for _, pair := range pairs {
			opening, closing := pair[:1], pair[1:]
			unclosed := strings.Count(word, opening) - strings.Count(word, closing)
			switch {
			case unclosed > 0:
				word = strings.TrimPrefix(word, opening)
			case unclosed < 0:
				word = strings.TrimSuffix(word, closing)
			case strings.HasPrefix(word, opening) && strings.HasSuffix(word, closing):
				word = word[1 : len(word)-1]
			}
		}
	}
	return word
}
