package storage

import (
	"strings"

	"gopkg.in/yaml.v3"
)

// plainMapping reads the YAML that nearly every file has: lines of "key: plain text",
// and lists of plain texts under a key. For all else it returns nil, and the library
// decides. Values are copied, so that they keep no whole file alive.
//
// The library's parser would take a third of the time that a room needs to load.
func plainMapping(text string) *yaml.Node {
	mapping := &yaml.Node{Kind: yaml.MappingNode}
	var list *yaml.Node // the one that is open
	number := 0
	scalar := func(value string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: value, Line: number} }
	for line := range strings.SplitSeq(text, "\n") {
		number++
		item, isItem := strings.CutPrefix(line, "  - ")
		key, value, _ := strings.Cut(line, ": ")
		switch {
		case line == "":
		case isItem && list != nil && isPlain(item):
			if list.Content = append(list.Content, scalar(strings.Clone(item))); list.Line == 0 {
				list.Line = number
			}
		case list != nil && list.Content == nil:
			return nil
		case isKey(key) && isPlain(value):
			mapping.Content, list = append(mapping.Content, scalar(key), scalar(strings.Clone(value))), nil
		case strings.HasSuffix(line, ":") && isKey(line[:len(line)-1]):
			list = &yaml.Node{Kind: yaml.SequenceNode}
			mapping.Content = append(mapping.Content, scalar(line[:len(line)-1]), list)
		default:
			return nil
		}
	}
	if list != nil && list.Content == nil {
		return nil
	}
	return mapping
}

func isKey(text string) bool {
	const longest = 64
	return len(text) <= longest && isPlain(text) && !strings.ContainsAny(text, " :")
}

// isPlain accepts only ASCII text that YAML reads as it stands.
func isPlain(text string) bool {
	for i := range len(text) {
		c, last := text[i], i == len(text)-1
		alphanumeric := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
		if !alphanumeric && (i == 0 || c < ' ' || c > '~' || c == '#' || (c == ' ' && last) || (c == ':' && (last || text[i+1] == ' '))) {
			return false
		}
	}
	return text != ""
}
