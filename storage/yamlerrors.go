package storage

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"
)

// maxExplainedBytes bounds the texts that are parsed again to find a mistake.
const maxExplainedBytes = 64 << 10

// mistake is a way to mistype a line. Its advice may name groups of its pattern,
// but never the value, which could be a secret.
type mistake struct {
	pattern *regexp.Regexp
	advice  string
}

var (
	oddSpace = mistake{
		regexp.MustCompile(`^ *(?:-|[\w-]+:)?[^\P{Zs} ]`),
		"a no-break space or the like stands for a space; type plain spaces",
	}
	// textLikeMistakes make a line read as plain text, so the parser may fail only on the next one.
	textLikeMistakes = []mistake{
		oddSpace,
		{regexp.MustCompile("^(?:```|~~~)"), "a Markdown fence is not YAML; remove this line and the other fence"},
		{regexp.MustCompile(`^([\w-]+):\S`), `a space must follow the colon; write "$1: "`},
	}
	mistakes = slices.Concat(textLikeMistakes, []mistake{
		{regexp.MustCompile(`[^\P{Cc}\t]`), "it has a control character, such as a terminal's colour code; remove that"},
		{regexp.MustCompile(`^ *-?\t`), "YAML allows no tab here; indent with spaces"},
		{regexp.MustCompile("^ *(?:```|~~~)"), "a Markdown fence is not YAML; remove this line and the other fence"},
		{
			regexp.MustCompile(`^ *(?:- +|(?:[\w-]+: +)?\[(?:[^\]]*,)? *)\*`),
			`an item that starts with * needs quotes, as in "*.example.com"`,
		},
		{regexp.MustCompile(`^ *([\w-]+):\s+["']`), `the quotes of $1 do not pair up; write $1: '...' around the whole value, and '' for a ' in it`},
		{
			regexp.MustCompile("^ *([\\w-]+):\\s+(?:[\\[\\]{}*&!|>%@`,]|- |[^#]*:(?: |$))"),
			`YAML takes a sign in the value of $1 for syntax; if it is text, put it in quotes: $1: "..."`,
		},
		{regexp.MustCompile("^ *- +(?:[\\[\\]{}&!|>%@`,\"'])"), `YAML takes a sign in this item for syntax; put all of it in quotes: - "..."`},
	})

	linePrefix    = regexp.MustCompile(`^yaml: (?:line \d+: )?`)
	unknownAnchor = regexp.MustCompile(`unknown anchor '.*' referenced`)
	notText       = regexp.MustCompile(`^line (\d+): cannot unmarshal (!!seq|!!map) into string`)
)

func badLine(number int, advice string) error {
	return fmt.Errorf("has bad YAML: line %d: %s", number, advice)
}

// yamlError passes on what yaml.v3 says, less the name of an unknown anchor:
// that is a value which starts with *, and could be a secret.
func yamlError(err error) error {
	if err == nil {
		return nil
	}
	cause := strings.TrimPrefix(err.Error(), "yaml: ")
	if typeError, ok := errors.AsType[*yaml.TypeError](err); ok {
		cause = typeError.Errors[0]
	}
	return fmt.Errorf("has bad YAML: %s", hideAnchor(cause))
}

func hideAnchor(cause string) string {
	return unknownAnchor.ReplaceAllString(cause, "a value that starts with * needs quotes")
}

// explainSyntax names the line on which a text stops being YAML, and what to type there.
func explainSyntax(text string, err error) error {
	if len(text) > maxExplainedBytes {
		return yamlError(err)
	}
	source := newSource(text)
	number := source.firstBadLine()
	if advice := adviceFor(source.line(number), mistakes); advice != "" {
		return badLine(number, advice)
	}
	for above := number - 1; above > 0; above-- {
		if advice := adviceFor(source.line(above), textLikeMistakes); advice != "" {
			return badLine(above, advice)
		}
		if !isBlankOrComment(source.line(above)) {
			break
		}
	}
	cause := hideAnchor(linePrefix.ReplaceAllString(err.Error(), ""))
	return badLine(number, cause+"; write key: value, indented like the keys beside it")
}

func isBlankOrComment(line string) bool {
	trimmed := strings.TrimSpace(line)
	return trimmed == "" || strings.HasPrefix(trimmed, "#")
}

// firstBadLine returns the fewest lines that fail as the whole text does.
// The line in an error of yaml.v3 is often where the enclosing block starts.
func (s Source) firstBadLine() int {
	failure := func(count int) string {
		// The blank line keeps yaml.v3 from wording an error in the first line differently.
		start := "\n" + strings.Join(s.lines[:count], "\n") + "\n"
		return fmt.Sprint(yaml.Unmarshal([]byte(start), new(yaml.Node)))
	}
	whole := failure(len(s.lines))
	return 1 + sort.Search(len(s.lines), func(i int) bool { return failure(i+1) == whole })
}

// adviceFor returns the advice for the first mistake that a line has, or "".
func adviceFor(line string, known []mistake) string {
	for _, mistake := range known {
		if match := mistake.pattern.FindStringSubmatchIndex(line); match != nil {
			return string(mistake.pattern.ExpandString(nil, mistake.advice, line, match))
		}
	}
	return ""
}

// checkSpaces refuses a line that is laid out with spaces that YAML takes for letters.
// Such a line may parse, but as another key, at another level, or as text.
func checkSpaces(text string, root *yaml.Node) error {
	isOdd := func(r rune) bool { return r > unicode.MaxASCII && unicode.Is(unicode.Zs, r) }
	if !strings.ContainsFunc(text, isOdd) {
		return nil
	}
	unquoted := map[int]bool{}
	markUnquotedLines(root, unquoted)
	for i, line := range newSource(text).lines {
		if unquoted[i+1] && oddSpace.pattern.MatchString(line) {
			return badLine(i+1, oddSpace.advice)
		}
	}
	return nil
}

// markUnquotedLines marks the lines on which a key or a value without quotes starts.
func markUnquotedLines(node *yaml.Node, lines map[int]bool) {
	if node.Kind == yaml.ScalarNode && node.Style == 0 {
		lines[node.Line] = true
	}
	for _, child := range node.Content {
		markUnquotedLines(child, lines)
	}
}

// explainNoMapping is the error for a document that is one text or a list.
func explainNoMapping(text string, root *yaml.Node) error {
	if advice := adviceFor(newSource(text).line(root.Line), textLikeMistakes); advice != "" {
		return badLine(root.Line, advice)
	}
	return badLine(root.Line, "expected lines of the form key: value")
}

// explainDecoding names the key that has a list or a mapping where it takes text.
func explainDecoding(root *yaml.Node, err error) error {
	typeError, ok := errors.AsType[*yaml.TypeError](err)
	if !ok {
		return yamlError(err)
	}
	match := notText.FindStringSubmatch(typeError.Errors[0])
	if match == nil {
		return yamlError(err)
	}
	line, _ := strconv.Atoi(match[1])
	key := findKey(root, line, match[2])
	if key == nil {
		return yamlError(err)
	}
	return badLine(key.Line, fmt.Sprintf(`%.40s takes one value; write it on this line, in quotes if it has brackets: %.40s: "..."`, key.Value, key.Value))
}

// findKey returns the innermost key whose value has a tag and starts on a line, or nil.
func findKey(mapping *yaml.Node, line int, tag string) *yaml.Node {
	if mapping.Kind != yaml.MappingNode {
		return nil
	}
	for pair := range slices.Chunk(mapping.Content, 2) {
		value := pair[1]
		if inner := findKey(value, line, tag); inner != nil {
			return inner
		}
		if value.Line == line && value.ShortTag() == tag {
			return pair[0]
		}
	}
	return nil
}
