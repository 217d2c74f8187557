package storage

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// Cut is a value of which YAML took a part for its own syntax, as it takes "#412" for a comment.
// It does not hold the value, which could be a secret.
type Cut struct {
	Line int
	// Key is the path to the value, such as server.create_key.
	Key string
	// At says where it was cut: "#", "!", "&" or "a comma".
	At string
}

// String says what happened and what to type.
func (c Cut) String() string {
	said := fmt.Sprintf("line %d: YAML cut the value of %.80s at %s; put the value in quotes", c.Line, c.Key, c.At)
	if c.At == "#" {
		said += ", or a space after the # of a comment"
	}
	return said
}

// FindCuts returns the values of a YAML file that are cut. A file that cannot be read has none.
func FindCuts(data []byte) []Cut {
	text, err := yamlText(data)
	if err != nil {
		return nil
	}
	return findCuts(text)
}

// Cuts is FindCuts for front matter.
func (d *Document) Cuts() []Cut { return findCuts(d.frontText()) }

var cutMark = regexp.MustCompile(`#|[!&]\w|\d, *\d`)

// mayBeCut spares most files a second parse. Every post is asked at start-up, so the cheaper test comes first.
func mayBeCut(text string) bool {
	return strings.ContainsAny(text, "#!&,") && cutMark.MatchString(text)
}

func findCuts(text string) []Cut {
	if !mayBeCut(text) {
		return nil
	}
	mapping, err := parseMapping(text)
	if err != nil || mapping == nil {
		return nil
	}
	return newSource(text).cutsIn(mapping, "")
}

func (s Source) cutsIn(node *yaml.Node, key string) []Cut {
	if mark := s.lostFirstWord(node); mark != "" {
		return []Cut{{Line: node.Line, Key: key, At: mark}}
	}
	var cuts []Cut
	switch {
	case node.Kind == yaml.SequenceNode && node.Style == yaml.FlowStyle && splitsLineNumbers(node):
		cuts = append(cuts, Cut{Line: node.Line, Key: key, At: "a comma"})
	case node.Style != 0: // quotes, brackets and blocks show where a value ends
	case node.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			inner := strings.TrimPrefix(key+"."+foldKey(pair[0].Value), ".")
			cuts = append(cuts, s.cutsIn(pair[1], inner)...)
		}
	case node.Kind == yaml.SequenceNode:
		for _, item := range node.Content {
			cuts = append(cuts, s.cutsIn(item, key)...)
		}
	case node.Kind == yaml.ScalarNode && s.isCut(node):
		cuts = append(cuts, Cut{Line: node.Line, Key: key, At: "#"})
	}
	return cuts
}

// isCut also reads the line as typed, since yaml.v3 gives an empty value no comment.
func (s Source) isCut(scalar *yaml.Node) bool {
	if scalar.Value != "" {
		return cutsAWord(scalar.LineComment)
	}
	typed := s.from(scalar)
	return strings.HasPrefix(typed, "#") && cutsAWord(typed)
}

// lostFirstWord returns "!" or "&" if YAML took the first word of a value for a tag, or for an anchor that nothing uses.
func (s Source) lostFirstWord(node *yaml.Node) string {
	usesAnchor := func(line string) bool { return strings.Contains(line, "*"+node.Anchor) }
	switch {
	case node.Kind != yaml.ScalarNode:
		return ""
	case node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(node.Tag, "!!"):
		return "!"
	case node.Anchor != "" && !slices.ContainsFunc(s.lines, usesAnchor):
		return "&"
	}
	return ""
}

var (
	endsInLines = regexp.MustCompile(`\.\w+:\d+(-\d+)?$`)
	onlyLines   = regexp.MustCompile(`^\d+(-\d+)?$`)
)

// splitsLineNumbers reports whether a list in brackets has made two items of a place such as a.go:5,9.
func splitsLineNumbers(list *yaml.Node) bool {
	for i := 1; i < len(list.Content); i++ {
		if list.Content[i].Style == 0 && onlyLines.MatchString(list.Content[i].Value) && endsInLines.MatchString(list.Content[i-1].Value) {
			return true
		}
	}
	return false
}
