package storage

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"

	"gopkg.in/yaml.v3"
)

// MarshalYAML writes a struct so that every string in it reads back the same.
// It knows the tag options omitempty and flow.
//
// yaml.v3 on its own picks block styles that it cannot always read, so the
// nodes are built here and the library only prints them.
func MarshalYAML(value any) ([]byte, error) {
	node := toNode(reflect.ValueOf(value))
	if len(node.Content) == 0 {
		return nil, nil
	}
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(node), encoder.Close())
	return out.Bytes(), err
}

func toNode(value reflect.Value) *yaml.Node {
	if timeType := reflect.TypeFor[time.Time](); value.CanConvert(timeType) {
		moment, _ := reflect.TypeAssert[time.Time](value.Convert(timeType))
		return &yaml.Node{Kind: yaml.ScalarNode, Value: moment.UTC().Format(time.RFC3339Nano)}
	}
	switch value.Kind() {
	case reflect.Pointer:
		return toNode(value.Elem())
	case reflect.Struct:
		return structNode(value)
	case reflect.Slice:
		node := &yaml.Node{Kind: yaml.SequenceNode}
		for i := range value.Len() {
			node.Content = append(node.Content, toNode(value.Index(i)))
		}
		return node
	case reflect.String:
		return stringNode(value.String())
	default:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(value)}
	}
}

func structNode(value reflect.Value) *yaml.Node {
	node := &yaml.Node{Kind: yaml.MappingNode}
	for field, content := range value.Fields() {
		options := strings.Split(field.Tag.Get("yaml"), ",")
		key := options[0]
		if slices.Contains(options, "inline") {
			node.Content = append(node.Content, structNode(content).Content...)
			continue
		}
		empty := content.IsZero() || (content.Kind() == reflect.Slice && content.Len() == 0)
		if key == "" || key == "-" || (empty && slices.Contains(options, "omitempty")) {
			continue
		}
		child := toNode(content)
		if slices.Contains(options, "flow") {
			child.Style = yaml.FlowStyle
		}
		node.Content = append(node.Content, stringNode(key), child)
	}
	return node
}

// ambiguousWords are the words that some YAML readers take for other than text.
var ambiguousWords = []string{"y", "n", "yes", "no", "on", "off", "<<", "="}

func stringNode(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.ToValidUTF8(text, "\uFFFD")}
	unprintable := strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
	if unprintable || slices.Contains(ambiguousWords, strings.ToLower(text)) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

// UnmarshalYAML reads a YAML file into a struct, however an editor saved it.
// Top-level keys match without regard to case; unknown ones are passed over.
func UnmarshalYAML(data []byte, into any) error {
	text, err := yamlText(data)
	if err != nil {
		return err
	}
	return decodeYAML(text, into)
}

func yamlText(data []byte) (string, error) {
	text, _, decodeErr := decodeText(data)
	if err := cmp.Or(decodeErr, checkNoNULs(text)); err != nil {
		return "", err
	}
	if HasMergeMarkers(text) {
		return "", ErrMergeMarkers
	}
	return text, nil
}

// isEmpty reports whether a document holds nothing but comments.
func isEmpty(document *yaml.Node) bool {
	return len(document.Content) == 0 || document.Content[0].ShortTag() == "!!null"
}

func decodeYAML(text string, into any) error {
	mapping, err := parseMapping(text)
	if err != nil || mapping == nil {
		return err
	}
	return explainDecoding(mapping, mapping.Decode(into))
}

// parseMapping returns the top level of a document, with its keys folded. It is nil for an empty document.
func parseMapping(text string) (*yaml.Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return nil, explainSyntax(text, err)
	}
	if isEmpty(&document) {
		return nil, nil
	}
	mapping := document.Content[0]
	if mapping.Kind != yaml.MappingNode {
		return nil, explainNoMapping(text, mapping)
	}
	if err := checkSpaces(text, mapping); err != nil {
		return nil, err
	}
	for pair := range slices.Chunk(mapping.Content, 2) {
		key := pair[0]
		if folded := foldKey(key.Value); key.Kind == yaml.ScalarNode && folded != key.Value {
			key.Value = folded
			key.Tag = "!!str" // 2026-12-25 is no date once it is folded
		}
	}
	return mapping, checkMappings(mapping)
}

var keySeparators = strings.NewReplacer("-", "_", " ", "_")

// foldKey makes "Reply-To" and "reply to" the key reply_to.
func foldKey(key string) string {
	return keySeparators.Replace(strings.ToLower(strings.TrimSpace(key)))
}
