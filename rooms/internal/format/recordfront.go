package format

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"whiteboard/sections/records"
	"whiteboard/storage"
)

// anyFront is front matter with whatever keys it has, in their order.
type anyFront []records.Field

func (f *anyFront) UnmarshalYAML(mapping *yaml.Node) error {
	for pair := range slices.Chunk(mapping.Content, 2) {
		*f = append(*f, records.Field{Key: pair[0].Value, Values: textsOf(pair[1])})
	}
	return nil
}

// frontFields returns a record's front matter. What YAML refuses is read a line at a
// time, since templates and hands write such lines as "status: superseded by [5](5.md): why".
func frontFields(doc *storage.Document) []records.Field {
	var front anyFront
	if doc.Decode(&front) == nil {
		return front
	}
	const mostLines = 1000
	lines := doc.FrontLines()
	front = nil
	for _, line := range lines[:min(len(lines), mostLines)] {
		item, isItem := strings.CutPrefix(strings.TrimSpace(line), "- ")
		key, value, hasKey := strings.Cut(line, ":")
		switch {
		case isItem && len(front) > 0:
			last := &front[len(front)-1]
			last.Values = append(last.Values, unquote(item))
		case hasKey && !strings.HasPrefix(item, "#"):
			front = append(front, records.Field{Key: strings.ToLower(strings.TrimSpace(key)), Values: []string{unquote(value)}})
		}
	}
	return front
}

func unquote(value string) string { return strings.Trim(strings.TrimSpace(value), `"'`) }

// valueOf returns the text of a key, or "".
func valueOf(front []records.Field, key string) string {
	for _, field := range front {
		if field.Key == key {
			return strings.TrimSpace(strings.Join(field.Values, " "))
		}
	}
	return ""
}
