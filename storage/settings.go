package storage

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"gopkg.in/yaml.v3"
)

// Source is the text of a YAML file, by which a value can be compared with what was typed for it.
type Source struct{ lines []string }

func newSource(text string) Source { return Source{lines: strings.Split(text, "\n")} }

// UnmarshalSettings is UnmarshalYAML for a file of which no part may be passed
// over in silence. It refuses a second document.
func UnmarshalSettings(data []byte, into any) (Source, error) {
	text, err := yamlText(data)
	if err != nil {
		return Source{}, err
	}
	if err := decodeYAML(text, into); err != nil {
		return Source{}, err
	}
	return newSource(text), checkOneDocument(text)
}

// checkOneDocument lets further documents pass if they are empty, as one after a closing --- is.
func checkOneDocument(text string) error {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for first := true; ; first = false {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return yamlError(err)
		case !first && !isEmpty(&document):
			return fmt.Errorf("has a second YAML document at line %d, which would not be read; remove that ---", document.Line)
		}
	}
}

// CheckText returns an error if the text that YAML gives for a scalar may not be what was meant.
func (s Source) CheckText(node *yaml.Node) error {
	typed := s.from(node)
	quoted := node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0
	block := node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
	switch {
	case strings.HasPrefix(typed, "!") && !strings.HasPrefix(typed, "!!str "):
		return errors.New("YAML drops a word that starts with !; put it in quotes")
	case quoted || block:
		return nil
	case node.ShortTag() == "!!null":
		return errors.New("YAML reads null, ~ and an empty item as no word; put it in quotes")
	case cutsAWord(node.LineComment):
		return errors.New("YAML cuts a value at #; put it in quotes, or a space after the # of a comment")
	}
	return nil
}

// IsOneLine reports whether a scalar is one line of text, and was not folded from several.
func (s Source) IsOneLine(node *yaml.Node) bool {
	value := strings.TrimSpace(node.Value)
	switch {
	case strings.Contains(value, "\n"):
		return false
	case node.Style&yaml.FoldedStyle != 0:
		return strings.Contains(s.line(node.Line+1), value)
	case node.Style == 0:
		return strings.Contains(s.line(node.Line), value)
	}
	return true
}

// Fold is a place where YAML has put a space for a line end.
type Fold struct {
	// Before is the value up to there, and Line is the line that follows.
	Before, Line string
}

// Folds returns the places where a scalar was joined from several lines.
func (s Source) Folds(node *yaml.Node) []Fold {
	if node.Style&yaml.LiteralStyle != 0 {
		return nil
	}
	number := node.Line + 1
	if node.Style&yaml.FoldedStyle != 0 {
		number++ // Its text starts below the >.
	}
	var folds []Fold
	for from := 0; ; number++ {
		line := strings.TrimRight(strings.TrimSpace(s.line(number)), `"',]`)
		at := strings.Index(node.Value[from:], " "+line)
		if line == "" || at < 0 {
			return folds
		}
		folds = append(folds, Fold{Before: node.Value[:from+at], Line: line})
		from += at + len(line)
	}
}

// cutsAWord tells "#412", which is part of a value, from a comment such as "# see below".
func cutsAWord(comment string) bool {
	text := strings.TrimLeft(comment, "#")
	return text != "" && strings.TrimLeft(text, " \t") == text
}

// from returns the rest of the line on which a node starts, without its anchor.
func (s Source) from(node *yaml.Node) string {
	line := []rune(s.line(node.Line))
	rest := string(line[min(node.Column-1, len(line)):])
	return strings.TrimSpace(strings.TrimPrefix(rest, "&"+node.Anchor))
}

// line returns a line by its number, or "" past the end.
func (s Source) line(number int) string {
	if number > len(s.lines) {
		return ""
	}
	return s.lines[number-1]
}
