package jsonc

import (
	"bytes"
	"slices"

	"github.com/tailscale/hujson"
)

// Commented is an object or a list that has a comment between its own brackets.
type Commented struct {
	// Keys lead to it from the file's object.
	Keys []string
	// Empty is "{}" or "[]".
	Empty string
}

// FindCommented returns those of a file that are reached by keys alone, outer ones first.
func FindCommented(file []byte) []Commented {
	root, err := parse(file)
	if err != nil {
		return nil
	}
	return commentedBelow(root, nil)
}

func commentedBelow(value hujson.Value, keys []string) []Commented {
	if value.Value.Kind() != '{' {
		return nil
	}
	var found []Commented
	for _, member := range itemsOf(value) {
		keys := slices.Concat(keys, []string{member.key()})
		if empty, isContainer := emptyOf(member.value); isContainer && hasOwnComment(member.value) {
			found = append(found, Commented{Keys: keys, Empty: empty})
		}
		found = append(found, commentedBelow(member.value, keys)...)
	}
	return found
}

func emptyOf(value hujson.Value) (empty string, isContainer bool) {
	switch value.Value.Kind() {
	case '{':
		return "{}", true
	case '[':
		return "[]", true
	}
	return "", false
}

func hasOwnComment(value hujson.Value) bool {
	isComment := func(extra hujson.Extra) bool { return len(bytes.TrimSpace(extra)) > 0 }
	isCommented := func(each item) bool {
		return slices.ContainsFunc([]hujson.Extra{each.name.BeforeExtra, each.name.AfterExtra, each.value.BeforeExtra, each.value.AfterExtra}, isComment)
	}
	return isComment(closingOf(value)) || slices.ContainsFunc(itemsOf(value), isCommented)
}
