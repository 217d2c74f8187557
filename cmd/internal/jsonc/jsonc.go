// Package jsonc reads and changes settings in JSON with comments and trailing commas.
package jsonc

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const (
	byteOrderMark = "\uFEFF"
	whitespace    = " \t\r\n"
)

// parse reads a file that holds one object. An empty file counts as an empty object.
// It adds a line end, which a comment on the last line needs.
func parse(file []byte) (hujson.Value, error) {
	text := strings.TrimPrefix(string(file), byteOrderMark)
	if strings.TrimSpace(text) == "" {
		text = "{}\n"
	}
	root, err := hujson.Parse([]byte(text + "\n"))
	if err == nil && root.Value.Kind() != '{' {
		err = errors.New("it holds no object")
	}
	return root, err
}

// Plain returns a file's object as plain JSON.
func Plain(file []byte) (string, error) {
	root, err := parse(file)
	if err != nil {
		return "", err
	}
	return plain(root), nil
}

func plain(value hujson.Value) string {
	value = value.Clone()
	value.Minimize()
	return value.String()
}

// Rewrite returns a file changed so that it holds the wanted object. Whatever
// holds its wanted value already keeps its place, its layout and its comments.
func Rewrite(file []byte, wanted string) ([]byte, error) {
	root, err := parse(file)
	if err != nil {
		return nil, err
	}
	target, err := hujson.Parse([]byte(wanted))
	if err != nil {
		return nil, err
	}
	style := layout{lineEnd: "\n", step: "  "}
	if bytes.Contains(file, []byte("\r\n")) {
		style.lineEnd = "\r\n"
	}
	if items := itemsOf(root); len(items) > 0 {
		style.step = cmp.Or(indentAfter(*items[0].leading()), style.step)
	}
	if err := style.update(&root, target, ""); err != nil {
		return nil, err
	}
	changed := strings.TrimSuffix(root.String(), "\n")
	if bytes.HasPrefix(file, []byte(byteOrderMark)) {
		changed = byteOrderMark + changed
	}
	return []byte(changed), nil
}

// layout is how a file ends and indents its lines.
type layout struct{ lineEnd, step string }

func isEqual(a, b hujson.Value) bool {
	var left, right any
	_ = json.Unmarshal([]byte(plain(a)), &left) // Both have been parsed.
	_ = json.Unmarshal([]byte(plain(b)), &right)
	return reflect.DeepEqual(left, right)
}

// update makes a value equal to the wanted one. indent is that of the line on which it starts.
func (l layout) update(value *hujson.Value, wanted hujson.Value, indent string) error {
	if isEqual(*value, wanted) {
		return nil
	}
	kind := value.Value.Kind()
	if kind != wanted.Value.Kind() || (kind != '{' && kind != '[') {
		value.Value = l.format(wanted, indent)
		return nil
	}
	c := l.open(*value, indent)
	update := c.updateList
	if kind == '{' {
		update = c.updateObject
	}
	err := update(itemsOf(wanted))
	c.storeIn(value)
	return err
}

// format lays a new value out over several lines.
func (l layout) format(value hujson.Value, indent string) hujson.ValueTrimmed {
	var text bytes.Buffer
	_ = json.Indent(&text, []byte(plain(value)), indent, l.step) // It has been parsed.
	formatted, _ := hujson.Parse(bytes.ReplaceAll(text.Bytes(), []byte("\n"), []byte(l.lineEnd)))
	return formatted.Value
}

// updateObject changes and removes members in place, and adds new ones at the end.
func (c *container) updateObject(wanted []item) error {
	var seen []string
	for _, member := range c.items {
		if slices.Contains(seen, member.key()) {
			return fmt.Errorf("it has %q twice in one object", member.key())
		}
		seen = append(seen, member.key())
	}
	for _, member := range wanted {
		at := slices.Index(seen, member.key())
		if at < 0 {
			c.insert(len(c.items), member)
		} else if err := c.update(&c.items[at].value, member.value, c.itemIndent); err != nil {
			return err
		}
	}
	for at, key := range slices.Backward(seen) {
		if !slices.ContainsFunc(wanted, func(member item) bool { return member.key() == key }) {
			c.remove(at)
		}
	}
	return nil
}

// updateList walks along both lists. Where they differ, it removes or inserts an element if their lengths call for it.
func (c *container) updateList(wanted []item) error {
	for at, element := range wanted {
		isSame := func(old item) bool { return isEqual(old.value, element.value) }
		for len(c.items) > len(wanted) && slices.IndexFunc(c.items[at:], isSame) > 0 {
			c.remove(at)
		}
		isNeededLater := func(later item) bool { return isEqual(c.items[at].value, later.value) }
		if at == len(c.items) || (!isSame(c.items[at]) && slices.ContainsFunc(wanted[at:], isNeededLater)) {
			c.insert(at, element)
		} else if err := c.update(&c.items[at].value, element.value, c.itemIndent); err != nil {
			return err
		}
	}
	for len(c.items) > len(wanted) {
		c.remove(len(wanted))
	}
	return nil
}
