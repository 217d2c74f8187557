package codex

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// Document is TOML text that is edited in place, so that comments and layout stay.
// A key is given as its parts. Those that an edit adds must need no quotes.
type Document struct {
	text, lineEnd, mark string
}

// NewDocument starts to edit valid TOML text.
func NewDocument(text string) *Document {
	d := &Document{text: strings.TrimPrefix(text, byteOrderMark), lineEnd: "\n"}
	d.mark = strings.TrimSuffix(text, d.text)
	if strings.Contains(text, "\r\n") {
		d.lineEnd = "\r\n"
	}
	return d
}

// Text returns the edited text. It fails if the edits have made it invalid, as adding to an inline table does.
func (d *Document) Text() (string, error) {
	var all map[string]any
	if toml.Unmarshal([]byte(d.text), &all) != nil {
		return "", errors.New("an inline table cannot be added to")
	}
	return d.mark + d.text, nil
}

// span is a part of the text, in bytes.
type span struct{ start, end int }

func spanOf(node *unstable.Node) span {
	return span{int(node.Raw.Offset), int(node.Raw.Offset + node.Raw.Length)}
}

// statement is a table's header, or a key with its value. Its span leaves out any comment after it.
type statement struct {
	span
	// key starts at the document's root, and table is the part of it that the last header gave.
	key, table []string
	isHeader   bool
	value      span
	// items are the strings of a value that is a list.
	items []item
}

type item struct {
	span
	text string
}

func (d *Document) statements() []statement {
	var parser unstable.Parser
	parser.Reset([]byte(d.text))
	var all []statement
	var table []string
	for parser.NextExpression() {
		node := parser.Expression()
		key, place := keyOf(node)
		if node.Kind != unstable.KeyValue {
			table = key
			start := strings.LastIndexByte(d.text[:place.start], '\n') + 1
			end := len(d.text) - len(strings.TrimLeft(strings.TrimLeft(d.text[place.end:], " \t"), "]"))
			all = append(all, statement{span: span{start, end}, key: key, table: table, isHeader: true})
			continue
		}
		whole := spanOf(node)
		valueStart := len(d.text) - len(strings.TrimLeft(d.text[place.end:], " \t="))
		all = append(all, statement{
			span: whole, key: slices.Concat(table, key), table: table, value: span{valueStart, whole.end}, items: itemsOf(node.Value()),
		})
	}
	return all
}

func keyOf(node *unstable.Node) (key []string, place span) {
	for parts := node.Key(); parts.Next(); {
		part := parts.Node()
		if key == nil {
			place.start = spanOf(part).start
		}
		place.end = spanOf(part).end
		key = append(key, string(part.Data))
	}
	return key, place
}

func itemsOf(value *unstable.Node) []item {
	var items []item
	for children := value.Children(); children.Next(); {
		if child := children.Node(); child.Kind == unstable.String {
			items = append(items, item{spanOf(child), string(child.Data)})
		}
	}
	return items
}

func (d *Document) find(key []string) (statement, bool) {
	for _, s := range d.statements() {
		if !s.isHeader && slices.Equal(s.key, key) {
			return s, true
		}
	}
	return statement{}, false
}

func (d *Document) replace(part span, text string) {
	d.text = d.text[:part.start] + text + d.text[part.end:]
}

func hasPrefix(key, prefix []string) bool {
	return len(key) >= len(prefix) && slices.Equal(key[:len(prefix)], prefix)
}

// nextLine returns where the line after an offset starts, or the text's end.
func (d *Document) nextLine(offset int) int {
	_, rest, _ := strings.Cut(d.text[offset:], "\n")
	return len(d.text) - len(rest)
}

// insertLine adds a line at the start of another, or at the text's end.
func (d *Document) insertLine(offset int, line string) {
	if offset > 0 && d.text[offset-1] != '\n' {
		line = d.lineEnd + line
	}
	d.replace(span{offset, offset}, line+d.lineEnd)
}

// AddTable ends the document with an empty table.
func (d *Document) AddTable(key []string) {
	if d.text != "" {
		d.insertLine(len(d.text), "")
	}
	d.insertLine(len(d.text), "["+strings.Join(key, ".")+"]")
}

// Set gives a key a value, which is TOML text. A new key ends the innermost table that can hold it.
func (d *Document) Set(key []string, value string) {
	if existing, exists := d.find(key); exists {
		d.replace(existing.value, value)
		return
	}
	var after statement
	for _, s := range d.statements() {
		if hasPrefix(key, s.table) && len(s.table) >= len(after.table) {
			after = s
		}
	}
	offset := 0
	if after.key != nil {
		offset = d.nextLine(after.end)
	}
	d.insertLine(offset, strings.Join(key[len(after.table):], ".")+" = "+value)
}

// Append adds strings to a list, after its last string. It makes the list if there is none.
func (d *Document) Append(key []string, texts ...string) {
	if len(texts) == 0 {
		return
	}
	var quoted []string
	for _, text := range texts {
		quoted = append(quoted, Quote(text))
	}
	added := strings.Join(quoted, ", ")
	list, exists := d.find(key)
	switch {
	case !exists:
		d.Set(key, "["+added+"]")
	case len(list.items) == 0:
		afterBracket := list.value.start + 1
		d.replace(span{afterBracket, afterBracket}, added+",")
	default:
		end := list.items[len(list.items)-1].end
		d.replace(span{end, end}, ", "+added)
	}
}

// ReplaceItem replaces one string of a list, if the list has it.
func (d *Document) ReplaceItem(key []string, old, text string) {
	list, _ := d.find(key)
	if i := slices.IndexFunc(list.items, func(other item) bool { return other.text == old }); i >= 0 {
		d.replace(list.items[i].span, Quote(text))
	}
}

// Delete removes a table and all that is in it, and the empty line that AddTable puts before one. Comments between
// its values stay. It reports whether it found the table, which it does not inside an inline table.
func (d *Document) Delete(key []string) bool {
	before := d.text
	for _, s := range slices.Backward(d.statements()) {
		if !hasPrefix(s.key, key) {
			continue
		}
		line := span{strings.LastIndexByte(d.text[:s.start], '\n') + 1, d.nextLine(s.end)}
		comment := strings.TrimLeft(d.text[s.end:line.end], " \t\r\n")
		if s.isHeader && strings.HasSuffix(d.text[:line.start], d.lineEnd+d.lineEnd) {
			line.start -= len(d.lineEnd)
		}
		d.replace(line, comment)
	}
	return d.text != before
}

// Quote returns a text as a TOML string.
func Quote(text string) string {
	quoted, _ := json.Marshal(text) // A string cannot fail, and TOML has all of the escapes that this writes.
	return string(quoted)
}
