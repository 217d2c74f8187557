package storage

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"
)

// plainPair is a key with one text, or with a list of them.
type plainPair struct {
	key, text string
	items     []string
}

// decodePlain reads into a struct the YAML that nearly every file has: lines of
// "key: plain text", and lists of plain texts. For all else, errors included, it
// returns false, and the library decides. Values are copied, so that they keep
// no whole file alive.
//
// The library takes several times as long, which counts when a large room loads.
func decodePlain(lines []string, into any) bool {
	target := reflect.Indirect(reflect.ValueOf(into))
	fields := fieldsOf(target.Type())
	pairs, plain := appendPairs(make([]plainPair, 0, 16), lines)
	if fields == nil || !plain {
		return false
	}
	for _, pair := range pairs {
		if at, known := fields[pair.key]; known && pair.decode(target.Field(at)) != nil {
			return false
		}
	}
	return true
}

func (p plainPair) decode(field reflect.Value) error {
	if text, isText := reflect.TypeAssert[*string](field.Addr()); isText && p.items == nil {
		*text = strings.Clone(p.text)
		return nil
	}
	scalar := func(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: strings.Clone(text)} }
	node := scalar(p.text)
	for _, item := range p.items {
		node.Kind, node.Content = yaml.SequenceNode, append(node.Content, scalar(item))
	}
	if reader, readsItself := reflect.TypeAssert[yaml.Unmarshaler](field.Addr()); readsItself {
		return reader.UnmarshalYAML(node)
	}
	return node.Decode(field.Addr().Interface())
}

// fieldTables caches fieldsOf, by type.
var fieldTables sync.Map

// fieldsOf returns the places of a struct's fields by their keys, or nil unless a tag names each one.
func fieldsOf(of reflect.Type) map[string]int {
	cached, _ := fieldTables.Load(of)
	if fields, found := cached.(map[string]int); found || of.Kind() != reflect.Struct {
		return fields
	}
	fields := map[string]int{}
	for field := range of.Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if !isKey(key) || !field.IsExported() {
			fields = nil
			break
		}
		fields[key] = field.Index[0]
	}
	fieldTables.Store(of, fields)
	return fields
}

func appendPairs(pairs []plainPair, lines []string) (_ []plainPair, plain bool) {
	for len(lines) > 0 {
		key, value, found := strings.Cut(strings.TrimSuffix(lines[0], "\n"), ":")
		if lines = lines[1:]; !found && key == "" {
			continue
		}
		if !isKey(key) || !found {
			return nil, false
		}
		pair := plainPair{key: foldKey(key)}
		switch {
		case value == "":
			for ; len(lines) > 0 && strings.HasPrefix(lines[0], "  - "); lines = lines[1:] {
				pair.items = append(pair.items, strings.TrimSuffix(lines[0][len("  - "):], "\n"))
			}
			plain = pair.items != nil && !slices.ContainsFunc(pair.items, func(item string) bool { return !isPlain(item) })
		case strings.HasPrefix(value, " [") && strings.HasSuffix(value, "]"):
			pair.items = strings.Split(value[len(" ["):len(value)-1], ", ")
			plain = !slices.ContainsFunc(pair.items, func(item string) bool { return !isKey(item) })
		default:
			pair.text = value[1:]
			plain = value[0] == ' ' && isPlain(pair.text)
		}
		const mostKeys = 64 // since each is compared with all before it
		if !plain || len(pairs) == mostKeys || slices.ContainsFunc(pairs, func(other plainPair) bool { return other.key == pair.key }) {
			return nil, false
		}
		pairs = append(pairs, pair)
	}
	return pairs, true
}

func isAlphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}

// isKey accepts a plain name, which reads the same between brackets.
func isKey(text string) bool {
	const longest = 64
	for i := range len(text) {
		if c := text[i]; !isAlphanumeric(c) && (i == 0 || (c != '_' && c != '-')) {
			return false
		}
	}
	return len(text) <= longest && !isNull(text)
}

// isPlain accepts only ASCII text that YAML reads as it stands.
func isPlain(text string) bool {
	for i := range len(text) {
		c, last := text[i], i == len(text)-1
		if !isAlphanumeric(c) && (i == 0 || c < ' ' || c > '~' || c == '#' || (c == ' ' && last) || (c == ':' && (last || text[i+1] == ' '))) {
			return false
		}
	}
	return !isNull(text)
}

func isNull(text string) bool {
	return text == "" || (len(text) == len("null") && strings.EqualFold(text, "null"))
}
