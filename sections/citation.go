package sections

import (
	"cmp"
	"fmt"
	"net/url"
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
	// FromHere is set if the path was written with "./", so that the writer's own folder comes before the root.
	FromHere bool
	// Source is the text that holds the citation.
	Source string

	// leadInKey is set if only Lead tells it from another source's citation, as with "Design Notes.md" and "Release Notes.md".
	leadInKey bool
}

// Key spells a citation in one way, however it was typed.
func (c Citation) Key() string {
	key := c.Path
	if c.leadInKey {
		key = strings.TrimSpace(c.Lead + " " + key)
	}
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
// Last come its readings as a mention (@a.go) and as the target of a link (a%20b.go).
func (c Citation) Paths() []string {
	words := strings.Fields(c.Lead)
	var paths []string
	for i := range words {
		paths = append(paths, cleanPath(strings.Join(words[i:], " ")+" "+c.Path))
	}
	paths = append(paths, c.Path)
	if mentioned := strings.TrimLeft(c.Path, "@/"); strings.HasPrefix(c.Path, "@") && mentioned != "" {
		paths = append(paths, mentioned)
	}
	if unescaped, err := url.PathUnescape(c.Path); err == nil && unescaped != c.Path {
		paths = append(paths, cleanPath(unescaped))
	}
	return paths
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
	var all []Citation
	for _, source := range sources {
		all = append(all, eachKeyOnce(citationsIn(source))...)
	}
	leads := map[string]string{}
	hasSeveralLeads := map[string]bool{}
	for _, cited := range all {
		key := cited.Key()
		if lead, seen := leads[key]; seen && lead != cited.Lead {
			hasSeveralLeads[key] = true
		}
		leads[key] = cited.Lead
	}
	for i := range all {
		all[i].leadInKey = hasSeveralLeads[all[i].Key()]
	}
	return eachKeyOnce(all)
}

func eachKeyOnce(all []Citation) []Citation {
	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(cited Citation) bool {
		key := cited.Key()
		isRepeat := seen[key]
		seen[key] = true
		return isRepeat
	})
}

var (
	// placeWord is a path, and then lines with a commit on either side, or a name within the file.
	placeWord = regexp.MustCompile(`^(.+?)(?:@(` + commitHash + `))?(?:` +
		`(?:[:#]+` + symbolName + `)??[:#]~?(` + lineRanges + `)(?:@(` + commitName + `))?(?:ff|[^\w./\\].*)?` +
		`|::.+|[:#][^\s/\\]+)?$`)
	// labelledWord is a place after a label or a revision, as in file:a.go or HEAD:a.go. One letter is a drive.
	labelledWord = regexp.MustCompile(`^(?:([\w~^-]{2,}):|(?:file|path|source|src)=)([^\d:#=][^:#=]*?\.([A-Za-z]\w*)(?:[:#].*)?)$`)
	// oneRange gives the first and the last line of one of lineRanges.
	oneRange = regexp.MustCompile(`(\d+)(?:[:C]\d+)?(?:[^\d,]+(\d+))?`)
)

// mostLeadWords is how many spaces a path may have.
const mostLeadWords = 8

func citationsIn(source string) []Citation {
	words := strings.Fields(plainSpelling(source))
	// The text of a link to a web page may name another repository's file.
	leastDoubt := Certain
	if strings.Contains(source, "](http") {
		leastDoubt = Likely
	}
	var found []Citation
	leadStart := 0
	for i, word := range words {
		ofWord := citationsOfWord(word, len(words) == 1)
		for _, cited := range ofWord {
			cited.Source = source
			cited.Lead = strings.Join(words[max(leadStart, i-mostLeadWords):i], " ")
			cited.Doubt = max(cited.Doubt, leastDoubt)
			found = append(found, cited)
		}
		if len(ofWord) > 0 && ofWord[0].Doubt != Unlikely {
			leadStart = i + 1
		}
	}
	return found
}

// citationsOfWord returns one citation for each range of lines that a word names. alone says that it is all of its source.
func citationsOfWord(word string, alone bool) []Citation {
	word = strings.TrimPrefix(withoutPunctuation(word), "file://")
	if strings.Contains(word, "://") || IsGeneratedID(ID(word)) {
		return nil
	}
	word, labelCommit := withoutLabel(word)
	parts := placeWord.FindStringSubmatch(word)
	if parts == nil {
		return nil
	}
	written, ranges := strings.ReplaceAll(parts[1], `\`, "/"), parts[3]
	cited := Citation{
		Path: path.Clean(written), Commit: cmp.Or(parts[4], parts[2], labelCommit),
		Whole: ranges == "", FromHere: strings.HasPrefix(written, "./"),
	}
	doubt, mayBePath := doubtOf(written, cited, alone)
	if !mayBePath {
		return nil
	}
	cited.Doubt = doubt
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

// withoutLabel takes a label off the place in a word. It returns the label too if that is a commit's hash.
func withoutLabel(word string) (place, commit string) {
	const shortestHash = 7
	parts := labelledWord.FindStringSubmatch(word)
	if parts == nil || !isKnownExtension(parts[3]) {
		return word, ""
	}
	if label := parts[1]; IsHash(label) && len(label) >= shortestHash {
		return parts[2], label
	}
	return parts[2], ""
}

func cleanPath(written string) string { return path.Clean(strings.ReplaceAll(written, `\`, "/")) }

// PathAndFolders returns a path and each folder above it, without the root.
func PathAndFolders(name string) []string {
	var names []string
	for name = cleanPath(name); name != "." && name != "/"; name = path.Dir(name) {
		names = append(names, name)
	}
	return names
}
