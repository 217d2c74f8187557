package jsonc

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// item is a member of an object, or with no name an element of a list.
type item struct{ name, value hujson.Value }

func (i *item) key() string { return i.name.Value.(hujson.Literal).String() }

// leading returns the comments and the whitespace before the item.
func (i *item) leading() *hujson.Extra {
	if i.name.Value == nil {
		return &i.value.BeforeExtra
	}
	return &i.name.BeforeExtra
}

func itemsOf(value hujson.Value) []item {
	var items []item
	switch composite := value.Value.(type) {
	case *hujson.Object:
		for _, member := range composite.Members {
			items = append(items, item{name: member.Name, value: member.Value})
		}
	case *hujson.Array:
		for _, element := range composite.Elements {
			items = append(items, item{value: element})
		}
	}
	return items
}

// closingOf returns the comments and the whitespace before a value's closing bracket.
func closingOf(value hujson.Value) hujson.Extra {
	switch composite := value.Value.(type) {
	case *hujson.Object:
		return composite.AfterExtra
	case *hujson.Array:
		return composite.AfterExtra
	}
	return nil
}

// container is an object or a list that is being changed.
type container struct {
	layout
	items []item
	// closing is what stands before the closing bracket.
	closing          hujson.Extra
	itemIndent       string
	isOnOneLine      bool
	hasTrailingComma bool
}

func (l layout) open(value hujson.Value, indent string) *container {
	c := &container{layout: l, items: itemsOf(value), closing: closingOf(value), itemIndent: indent + l.step}
	if len(c.items) == 0 {
		if !hasLineEnd(c.closing) {
			c.closing = slices.Concat(c.closing, hujson.Extra(l.lineEnd+indent))
		}
		return c
	}
	last := &c.items[len(c.items)-1]
	c.hasTrailingComma = last.value.AfterExtra != nil
	c.isOnOneLine = !hasLineEnd(*last.leading())
	c.itemIndent = indent
	if !c.isOnOneLine {
		c.itemIndent = indentAfter(*last.leading())
	}
	return c
}

func (c *container) storeIn(value *hujson.Value) {
	if len(c.items) == 0 && len(bytes.TrimSpace(c.closing)) == 0 {
		c.closing = nil
	}
	if len(c.items) > 0 {
		// hujson writes a trailing comma if the last value has an extra, even an empty one.
		last := &c.items[len(c.items)-1].value
		if c.hasTrailingComma {
			last.AfterExtra = append(hujson.Extra{}, last.AfterExtra...)
		} else {
			c.closing = slices.Concat(last.AfterExtra, c.closing)
			last.AfterExtra = nil
		}
	}
	object := &hujson.Object{AfterExtra: c.closing}
	list := &hujson.Array{AfterExtra: c.closing}
	for _, i := range c.items {
		object.Members = append(object.Members, hujson.ObjectMember{Name: i.name, Value: i.value})
		list.Elements = append(list.Elements, i.value)
	}
	if value.Value.Kind() == '{' {
		value.Value = object
	} else {
		value.Value = list
	}
}

// before returns what stands before the item at a position, or before the closing bracket.
func (c *container) before(at int) *hujson.Extra {
	if at == len(c.items) {
		return &c.closing
	}
	return c.items[at].leading()
}

// insert adds an item. The comments at that position stay above it, with the line that they were written for.
func (c *container) insert(at int, wanted item) {
	added := item{name: hujson.Value{Value: wanted.name.Value}}
	added.value.BeforeExtra = hujson.Extra(" ")
	if c.isOnOneLine {
		added.value.Value = wanted.value.Value
		*added.leading() = hujson.Extra(" ")
	} else {
		added.value.Value = c.format(wanted.value, c.itemIndent)
		comments, space := splitComments(*c.before(at))
		*added.leading() = hujson.Extra(comments + c.lineEnd + c.itemIndent)
		*c.before(at) = hujson.Extra(space)
	}
	c.items = slices.Insert(c.items, at, added)
}

// remove takes an item out, and keeps the comments before it.
func (c *container) remove(at int) {
	leading := *c.before(at)
	c.items = slices.Delete(c.items, at, at+1)
	next := c.before(at)
	comments, _ := splitComments(leading)
	startsLine := strings.HasPrefix(strings.TrimLeft(string(*next), " \t\r"), "\n")
	switch {
	case comments == "" && at == 0 && len(c.items) > 0 && !hasLineEnd(*next):
		*next = slices.Concat(leading, bytes.TrimLeft(*next, whitespace))
	case comments == "":
	case startsLine:
		*next = slices.Concat(hujson.Extra(comments), *next)
	default: // A line comment needs its line end.
		*next = slices.Concat(leading, *next)
	}
}

// splitComments cuts an extra after its last comment.
func splitComments(extra hujson.Extra) (comments, space string) {
	comments = strings.TrimRight(string(extra), whitespace)
	return comments, string(extra[len(comments):])
}

func hasLineEnd(extra hujson.Extra) bool { return bytes.ContainsRune(extra, '\n') }

// indentAfter returns the indentation of an extra's last line, or "" if it has only one line.
func indentAfter(extra hujson.Extra) string {
	if !hasLineEnd(extra) {
		return ""
	}
	line := string(extra[bytes.LastIndexByte(extra, '\n')+1:])
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}
