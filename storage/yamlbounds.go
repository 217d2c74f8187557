package storage

import (
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// yaml.v3 compares each key of a mapping with every other, and builds a message
// for each pair that is equal. These limits bound that work in any YAML file.
const (
	maxMappingKeys = 1000
	maxKeyRepeats  = 10
)

// These limits bound front matter as a whole. They leave room for a list of
// 200,000 ids, which takes 2.4 MB.
const (
	maxFrontBytes  = 4 << 20
	maxFrontKeys   = 10_000
	maxFrontValues = 250_000
)

var (
	errFrontBytes  = frontTooLarge(maxFrontBytes, "bytes")
	errFrontKeys   = frontTooLarge(maxFrontKeys, "keys")
	errFrontValues = frontTooLarge(maxFrontValues, "values")
)

func frontTooLarge(limit int, unit string) error {
	return fmt.Errorf("has more than %d %s in its front matter; move the data below the closing ---", limit, unit)
}

// checkMappings refuses a mapping, at any depth, that would be costly to decode.
func checkMappings(node *yaml.Node) error {
	if node.Kind == yaml.MappingNode {
		if err := checkKeys(node); err != nil {
			return err
		}
	}
	for _, child := range node.Content {
		if err := checkMappings(child); err != nil {
			return err
		}
	}
	return nil
}

func checkKeys(mapping *yaml.Node) error {
	counts := map[string]int{}
	keys := 0
	for pair := range slices.Chunk(mapping.Content, 2) {
		key := pair[0]
		keys++
		counts[key.Value]++
		switch {
		case counts[key.Value] > maxKeyRepeats:
			return badLine(key.Line, fmt.Sprintf("the key %.40q is repeated more than %d times; keep one", key.Value, maxKeyRepeats))
		case keys > maxMappingKeys:
			return badLine(key.Line, fmt.Sprintf("more than %d keys are at one level; remove some", maxMappingKeys))
		}
	}
	return nil
}

// valueMarks are the texts that can part two values of YAML, or open one within another.
var valueMarks = []string{"\n", ",", "[", "{", "- -", "? "}

// checkFrontText refuses front matter that would be costly even to parse. It takes each of valueMarks for a value.
func checkFrontText(front string) error {
	values := 0
	for _, mark := range valueMarks {
		values += strings.Count(front, mark)
	}
	if values > maxFrontValues {
		return errFrontValues
	}
	return nil
}

// frontSize is how much front matter holds once its aliases are written out.
type frontSize struct{ bytes, keys, values int }

// add counts a node and all below it. It stops at the first limit that is
// passed, so it ends even if an alias contains itself.
func (s *frontSize) add(node *yaml.Node) error {
	s.values++
	s.bytes += len(node.Value)
	if node.Kind == yaml.MappingNode {
		s.keys += len(node.Content) / 2
	}
	switch {
	case s.bytes > maxFrontBytes:
		return errFrontBytes
	case s.keys > maxFrontKeys:
		return errFrontKeys
	case s.values > maxFrontValues:
		return errFrontValues
	case node.Kind == yaml.AliasNode:
		return s.add(node.Alias)
	}
	for _, child := range node.Content {
		if err := s.add(child); err != nil {
			return err
		}
	}
	return nil
}
