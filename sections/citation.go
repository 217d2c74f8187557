package sections

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Citation is a place in a repository that a source names: lines of a file, a whole file or a folder.
type Citation struct {
	Path string
	// First and Last are the lines, unless Whole is set.
	First, Last int
	// Commit is as it was written, and may be no hash.
	Commit string
	// Whole is set if it names no lines.
	Whole bool
	// Lead holds the words before Path. They are the start of the path if that has spaces.
	Lead  string
	Doubt Doubt
}

// Key spells a citation in one way, however it was typed.
func (c Citation) Key() string {
	key := c.Path
	if !c.Whole {
		key += ":" + Span(c.First, c.Last)
	}
	if c.Commit != "" {
		key += "@" + c.Commit
	}
	return key
}

// Span spells a range of lines.
func Span(first, last int) string {
	if first == last {
		return strconv.Itoa(first)
	}
	return fmt.Sprintf("%d-%d", first, last)
}

// Paths returns what the citation's path may be, longest first: with all of Lead, with fewer of its words, and with none.
func (c Citation) Paths() []string {
	const mostWords = 8
	words := strings.Fields(c.Lead)
	var paths []string
	for i := max(0, len(words)-mostWords); i < len(words); i++ {
		paths = append(paths, cleanPath(strings.Join(words[i:], " ")+" "+c.Path))
	}
	return append(paths, c.Path)
}

// ParseCitation returns the first lines of a file that a source cites, if it cites any.
func ParseCitation(source string) (Citation, bool) {
	for _, cited := range Citations(source) {
		isProse := cited.Doubt == Unlikely && cited.Lead != ""
		if !cited.Whole && !isProse {
			return Citation{Path: cited.Paths()[0], First: cited.First, Last: cited.Last, Commit: cited.Commit}, true
		}
	}
	return Citation{}, false
}

// Citations returns the places that some sources name, each once. It reads them as people and
// models type them: in quotes, in a link or among words, as a.go:5-9, a.go#L5-L9 or "a.go lines 5 to 9".
func Citations(sources ...string) []Citation {
	var found []Citation
	seen := map[string]bool{}
	for _, source := range sources {
		for _, cited := range citationsIn(source) {
			if key := cited.Key(); !seen[key] {
				seen[key] = true
				found = append(found, cited)
			}
		}
	}
	return found
}

const (
	lineNumber = `[Ll]?\d{1,9}`
	// lineRange may have columns, which are passed over.
	lineRange  = lineNumber + `(?:[:C]\d+)?(?:(?: ?(?:-|–|—|‑|−|\.\.\.?) ?| to )` + lineNumber + `(?:[:C]\d+)?)?`
	lineRanges = lineRange + `(?:(?:, ?| and )` + lineRange + `)*`
	commitName = `[^\s:#,;()]+`
)

var (
	markdownLink = regexp.MustCompile(`\[([^\[\]]*)\]\(<?([^\s<>]+?)>?\)(\s|$|[.,;])`)
	quotes       = strings.NewReplacer("`", "", `"`, "", "“", "", "”", "", "‘", "", "’", "", "**", "", "\u00a0", " ", "\u200b", "")
	// The ways to name lines in words, which are rewritten as path:lines.
	linesAfter  = regexp.MustCompile(`(?i)(\S*[./]\S*?)[,:]?\s+\(?(?:at |on )?(?:lines? ?|ll?\. ?|L)(` + lineRanges + `)\)?`)
	linesBefore = regexp.MustCompile(`(?i)\blines? (` + lineRanges + `) (?:of|in) (\S*[./]\S*[^\s.,;)])`)
	linesApart  = regexp.MustCompile(`(\.[A-Za-z]\w*)(?:: (` + lineRanges + `)$|\((` + lineRanges + `)\))`)
	listedPlace = regexp.MustCompile(`(\d[,;])([^\s\d,;][^\s,;]*[./])`)
	spacedLines = regexp.MustCompile(`[:#]` + lineRanges + `(?: ?@ ?[0-9a-fA-F]{4,64})?(?:$|[^\w])`)
	// place is one word: a path, and then lines with a commit on either side, or a name within the file.
	place = regexp.MustCompile(`^(.+?)(?:@([0-9a-fA-F]{7,64}))?(?:[:#](` + lineRanges + `)(?:@(` + commitName + `))?(?::.*)?|(?:::?|#)[^\s/\\]+)?$`)
	// oneRange gives the first and the last line of one of lineRanges.
	oneRange = regexp.MustCompile(`(\d+)(?:[:C]\d+)?(?:[^\d,]+(\d+))?`)
	joiners  = strings.NewReplacer(" to ", "-", " and ", ",", " ", "")
)

func citationsIn(source string) []Citation {
	words := strings.Fields(plainSpelling(source))
	var found []Citation
	leadStart := 0
	for i, word := range words {
		cited := citationsOfWord(word, len(words) == 1)
		for j := range cited {
			cited[j].Lead = strings.Join(words[leadStart:i], " ")
		}
		found = append(found, cited...)
		if len(cited) > 0 && cited[0].Doubt != Unlikely {
			leadStart = i + 1
		}
	}
	return found
}

// plainSpelling rewrites a source so that each place in it is one word, without marks around it.
func plainSpelling(source string) string {
	source = markdownLink.ReplaceAllString(source, " $2 ")
	source = quotes.Replace(source)
	source = linesBefore.ReplaceAllString(source, "$2:$1")
	source = linesAfter.ReplaceAllString(source, "$1:$2")
	source = linesApart.ReplaceAllString(source, "$1:$2$3")
	source = listedPlace.ReplaceAllString(source, "$1 $2")
	return spacedLines.ReplaceAllStringFunc(source, func(lines string) string {
		trimmed := strings.TrimRight(lines, " ")
		return joiners.Replace(trimmed) + lines[len(trimmed):]
	})
}

// citationsOfWord returns one citation for each range of lines that a word names. alone says that it is all of its source.
func citationsOfWord(word string, alone bool) []Citation {
	word = strings.TrimPrefix(withoutPunctuation(word), "file://")
	parts := place.FindStringSubmatch(word)
	if parts == nil || strings.Contains(word, "://") || isGeneratedID(word) {
		return nil
	}
	written, ranges := parts[1], parts[3]
	cited := Citation{Path: cleanPath(written), Commit: cmp.Or(parts[4], parts[2]), Whole: ranges == ""}
	var isPath bool
	cited.Doubt, isPath = doubtOf(strings.ReplaceAll(written, `\`, "/"), cited, alone)
	if !isPath {
		return nil
	}
	if cited.Whole {
		return []Citation{cited}
	}
	var found []Citation
	for lines := range strings.SplitSeq(ranges, ",") {
		ends := oneRange.FindStringSubmatch(lines)
		cited.First, _ = strconv.Atoi(ends[1])
		cited.Last, _ = strconv.Atoi(cmp.Or(ends[2], ends[1]))
		found = append(found, cited)
	}
	return found
}

// withoutPunctuation takes a sentence's marks off a word. Brackets that are part of a path stay, as in (auth)/[id].ts.
func withoutPunctuation(word string) string {
	pairs := []string{"()", "[]", "<>", "{}"}
	for before := ""; word != before; {
		before = word
		word = strings.Trim(word, "',;")
		word = strings.TrimRight(word, ".:!?")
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

func cleanPath(written string) string { return path.Clean(strings.ReplaceAll(written, `\`, "/")) }

// PathAndFolders returns a path and each folder above it, without the root.
func PathAndFolders(name string) []string {
	var names []string
	for name = cleanPath(name); name != "." && name != "/" && !slices.Contains(names, name); name = path.Dir(name) {
		names = append(names, name)
	}
	return names
}
