package storage

import (
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// Cut is a value of which YAML took a part, such as "#412", for a comment.
// It does not hold the value, which could be a secret.
type Cut struct {
	Line int
	// Key is the path to the value, such as server.create_key.
	Key string
}

// String says what happened and what to type.
func (c Cut) String() string {
	return fmt.Sprintf("line %d: YAML cut the value of %.80s at #; put the value in quotes, or a space after the # of a comment", c.Line, c.Key)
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

func findCuts(text string) []Cut {
	if !strings.Contains(text, "#") {
		return nil
	}
	mapping, err := parseMapping(text)
	if err != nil || mapping == nil {
		return nil
	}
	return newSource(text).cutsIn(mapping, "")
}

func (s Source) cutsIn(node *yaml.Node, key string) []Cut {
	var cuts []Cut
	switch {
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
		cuts = append(cuts, Cut{Line: node.Line, Key: key})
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
