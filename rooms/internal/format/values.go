package format

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"whiteboard/sections"
)

// Time is a moment in any common spelling. Without a zone it is UTC.
type Time time.Time

// Time returns the moment.
func (t Time) Time() time.Time { return time.Time(t) }

// UnmarshalYAML implements yaml.Unmarshaler.
func (t *Time) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode && strings.TrimSpace(node.Value) == "" {
		return nil
	}
	moment, err := parseTime(node.Value)
	if err != nil {
		return fmt.Errorf("line %d: %w", node.Line, err)
	}
	*t = Time(moment)
	return nil
}

var (
	dateLayouts = []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2.1.2006", "2 Jan 2006", "2 January 2006", "2-Jan-2006",
		"Jan 2 2006", "January 2 2006", "Mon 2 Jan 2006", "Monday January 2 2006", "Monday 2 January 2006",
	}
	clockLayouts = []string{"T15:04:05", "T15:04", " 15:04:05", " 15:04", " 3:04:05 PM", " 3:04 PM", " 3:04PM", "T150405", ""}
	zoneLayouts  = []string{"", "Z07:00", " Z07:00", "Z0700", " Z0700", "Z07", " UTC", " GMT"}
	// yearLast is day and month, in an order that only their values can tell.
	yearLast = regexp.MustCompile(`^(\d{1,2})[/-](\d{1,2})[/-](\d{4})`)
)

// parseTime reads a date with or without a time of day. It refuses one such as
// 01/02/2026, which has two readings.
func parseTime(text string) (time.Time, error) {
	words := strings.Fields(strings.ReplaceAll(text, ", ", " "))
	spelled := strings.ToUpper(strings.Join(words, " "))
	if parts := yearLast.FindStringSubmatch(spelled); parts != nil {
		first, _ := strconv.Atoi(parts[1])
		second, _ := strconv.Atoi(parts[2])
		month := min(first, second)
		day := max(first, second)
		if day != month && day <= 12 {
			return time.Time{}, fmt.Errorf("the date %.40q can be read two ways; write it as year-month-day", text)
		}
		year := parts[3]
		clock := strings.TrimPrefix(spelled, parts[0])
		spelled = fmt.Sprintf("%s-%d-%d%s", year, month, day, clock)
	}
	for _, date := range dateLayouts {
		for _, clock := range clockLayouts {
			for _, zone := range zoneLayouts {
				if moment, err := time.Parse(date+clock+zone, spelled); err == nil {
					return moment.UTC(), nil
				}
			}
		}
	}
	return time.Time{}, fmt.Errorf("%.40q is not a date; write it like 2026-12-25 or 2026-12-25T09:15:00Z", text)
}

// list is a list of strings that may be written as one string.
type list []string

func (l *list) UnmarshalYAML(node *yaml.Node) error {
	items := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		items = node.Content
	}
	for _, item := range items {
		switch {
		case item.Kind == yaml.ScalarNode && item.ShortTag() == "!!null":
		case item.Kind == yaml.ScalarNode:
			*l = append(*l, item.Value)
		case item.Kind == yaml.MappingNode && len(item.Content) == 2 && item.Content[1].Kind == yaml.ScalarNode:
			// To its writer, "- see: the spec" is one line of text.
			*l = append(*l, strings.TrimSpace(item.Content[0].Value+": "+item.Content[1].Value))
		default:
			return fmt.Errorf("line %d: expected text or a list of texts; put an item that has brackets in quotes", item.Line)
		}
	}
	return nil
}

// looseText is a text that may have been left in a template's braces, or written as a list.
type looseText string

func (t *looseText) UnmarshalYAML(node *yaml.Node) error {
	*t = looseText(strings.Join(textsOf(node), "\n"))
	return nil
}

// firstText is a text, or the first of a list of them.
type firstText string

func (t *firstText) UnmarshalYAML(node *yaml.Node) error {
	if texts := textsOf(node); len(texts) > 0 {
		*t = firstText(texts[0])
	}
	return nil
}

// textsOf returns a value of any shape as its writer saw it: one text, or a text for each item of a list.
func textsOf(node *yaml.Node) []string {
	switch {
	case node.Kind == yaml.AliasNode:
		return textsOf(node.Alias)
	case node.Kind == yaml.ScalarNode && node.ShortTag() != "!!null":
		return []string{node.Value}
	case node.Kind == yaml.SequenceNode:
		var texts []string
		for _, item := range node.Content {
			texts = append(texts, textsOf(item)...)
		}
		return texts
	case node.Kind == yaml.MappingNode:
		var pairs []string
		for pair := range slices.Chunk(node.Content, 2) {
			if pair[0].Value == "name" { // of a person
				return textsOf(pair[1])
			}
			pairs = append(pairs, strings.Join(slices.Concat(textsOf(pair[0]), textsOf(pair[1])), ": "))
		}
		if node.Style == yaml.FlowStyle {
			return []string{"{" + strings.Join(pairs, ", ") + "}"}
		}
		return pairs
	}
	return nil
}

// pinsField is the value of the key pins. One of another shape is a person's own, and affects nothing.
type pinsField sections.Pins

func (p *pinsField) UnmarshalYAML(node *yaml.Node) error {
	var pins sections.Pins
	if node.Decode(&pins) == nil {
		*p = pinsField(pins)
	}
	return nil
}

func (p pinsField) orNil() *sections.Pins {
	if len(p.Places) == 0 {
		return nil
	}
	return (*sections.Pins)(&p)
}

// recordField is the value of the key record. One of another shape is a person's own, and affects nothing.
type recordField sections.Record

func (r *recordField) UnmarshalYAML(node *yaml.Node) error {
	var record sections.Record
	if node.Decode(&record) == nil {
		*r = recordField(record)
	}
	return nil
}

func (r recordField) orNil() *sections.Record {
	if r.Path == "" {
		return nil
	}
	return (*sections.Record)(&r)
}
