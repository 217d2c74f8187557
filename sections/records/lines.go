package records

import (
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"
)

// maxLineBytes is how much of one line is read. It bounds the work of every pattern.
const maxLineBytes = 1000

// line is a line of text as a person sees it: without markup, comments and what is struck out.
type line struct {
	text  string
	links []link
	// badge is what an image in the line says.
	badge     string
	hasStruck bool
}

// link is a part of a line's text that leads somewhere.
type link struct {
	start, end  int
	destination string
}

// slice returns a part of the line, with the links that end in it.
func (l line) slice(start, end int) line {
	part := line{text: l.text[start:end], badge: l.badge, hasStruck: l.hasStruck}
	for _, one := range l.links {
		if one.end > start && one.start < end {
			part.links = append(part.links, link{max(one.start, start) - start, min(one.end, end) - start, one.destination})
		}
	}
	return part
}

func (l line) from(start int) line { return l.slice(start, len(l.text)) }

// trim drops space and some marks from both ends.
func (l line) trim(marks string) line {
	start := len(l.text) - len(strings.TrimLeft(l.text, " "+marks))
	return l.slice(start, max(start, len(strings.TrimRight(l.text, " "+marks))))
}

func (l line) join(next line) line {
	joined := line{text: l.text + " " + next.text, links: slices.Clone(l.links), badge: l.badge + next.badge, hasStruck: l.hasStruck || next.hasStruck}
	shift := len(l.text) + 1
	for _, one := range next.links {
		joined.links = append(joined.links, link{one.start + shift, one.end + shift, one.destination})
	}
	return joined
}

// masked returns the text for patterns to match, byte for byte: in lower case, and with
// the titles of linked records hidden, since their words say nothing of this record.
func (l line) masked() string {
	masked := []byte(l.text)
	for i, b := range masked {
		if 'A' <= b && b <= 'Z' {
			masked[i] = b + 'a' - 'A'
		}
	}
	for _, one := range l.links {
		words := masked[one.start:one.end]
		if !linkedStatement.Match(words) {
			copy(words, strings.Repeat("_", len(words)))
		}
	}
	return string(masked)
}

// flattener turns the inline nodes of one block into lines.
type flattener struct {
	source []byte
	lines  []line
	open   line
	// inStruckTag is set between <del> and </del>, or the like.
	inStruckTag bool
}

var (
	struckTag  = regexp.MustCompile(`(?i)^</?(s|del|strike)[ >]`)
	breakTag   = regexp.MustCompile(`(?i)^<br\b`)
	unfinished = regexp.MustCompile(`(?i)(\b(by|and|adr|partly|partially|not|is|was|been|of|super[sc]edes|replaces)|,)$`)
)

// linesOf returns the lines of a paragraph, a heading or a cell. A sentence that was wrapped is one line.
func linesOf(block ast.Node, source []byte) []line {
	f := flattener{source: source}
	f.addChildren(block)
	f.endLine()
	return f.lines
}

// oneLineOf returns all the text of a block as one line.
func oneLineOf(block ast.Node, source []byte) line {
	var whole line
	for _, one := range linesOf(block, source) {
		if len(whole.text) < maxLineBytes {
			whole = whole.join(one)
		}
	}
	return whole.trim("")
}

func (f *flattener) addChildren(parent ast.Node) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		f.add(child)
	}
}

func (f *flattener) add(node ast.Node) {
	switch node := node.(type) {
	case *ast.Text:
		f.addText(node)
	case *extast.Strikethrough:
		f.open.hasStruck = true
	case *ast.AutoLink:
		start := len(f.open.text)
		f.write(string(node.Label(f.source)))
		f.endLink(start, string(node.URL(f.source)))
	case *ast.Link:
		start := len(f.open.text)
		f.addChildren(node)
		f.endLink(start, string(node.Destination))
	case *ast.Image:
		f.addBadge(node)
	case *ast.RawHTML:
		f.addTag(string(node.Segments.Value(f.source)))
	case *ast.Emphasis:
		isFirst := f.open.text == ""
		f.addChildren(node)
		if isFirst && labelOf(f.open.text).isFact() {
			f.write(":") // a bold label needs no colon
		}
	default:
		f.addChildren(node)
	}
}

func (f *flattener) addText(node *ast.Text) {
	typed := node.Value(f.source)
	if node.IsRaw() {
		f.write(string(typed))
	} else {
		f.write(html.UnescapeString(string(util.UnescapePunctuations(typed))))
	}
	switch {
	case !node.SoftLineBreak() && !node.HardLineBreak():
	case node.Parent().Kind() == ast.KindLink:
		f.write(" ")
	default:
		f.endLine()
	}
}

func (f *flattener) addTag(tag string) {
	switch {
	case struckTag.MatchString(tag):
		f.inStruckTag = tag[1] != '/'
		f.open.hasStruck = true
	case breakTag.MatchString(tag):
		f.endLine()
	}
}

// addBadge keeps the words of an address such as /badge/status-accepted-green, or else the image's own text.
func (f *flattener) addBadge(image *ast.Image) {
	says := oneLineOf(image, f.source).text
	_, address, _ := strings.Cut(string(image.Destination), "/badge/")
	address, _ = url.PathUnescape(address)
	if parts := strings.Split(strings.ReplaceAll(address, "_", " "), "-"); len(parts) > 1 {
		says = strings.Join(parts[:len(parts)-1], ": ")
	}
	if !f.inStruckTag && labelOf(strings.Split(f.open.badge, ":")[0]) != statusLabel {
		f.open.badge = clean(says)
	}
}

func (f *flattener) write(text string) {
	if !f.inStruckTag && len(f.open.text) < maxLineBytes {
		f.open.text += clean(text)
	}
}

// clean makes every kind of space a plain one, drops what cannot be seen, and keeps to the length of a line.
func clean(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case !unicode.IsGraphic(r):
			return -1
		}
		return r
	}, strings.ToValidUTF8(text[:min(len(text), maxLineBytes)], ""))
}

func (f *flattener) endLink(start int, destination string) {
	if start < len(f.open.text) {
		f.open.links = append(f.open.links, link{start, len(f.open.text), destination})
	}
}

func (f *flattener) endLine() {
	ended := f.open.trim("")
	f.open = line{}
	last := len(f.lines) - 1
	switch {
	case ended.text == "" && ended.badge == "" && !ended.hasStruck:
	case last >= 0 && continues(f.lines[last], ended):
		f.lines[last] = f.lines[last].join(ended)
	default:
		f.lines = append(f.lines, ended)
	}
}

// continues reports whether a line goes on with the sentence of the line before it.
func continues(before, next line) bool {
	if label, _ := splitLabel(next); label != noLabel || len(before.text) > maxLineBytes {
		return false
	}
	first, _ := utf8.DecodeRuneInString(next.text)
	const lastWordBytes = 12
	return (unicode.IsLower(first) && strings.Contains(before.text, " ")) || unfinished.MatchString(before.text[max(0, len(before.text)-lastWordBytes):])
}

var (
	htmlHidden   = regexp.MustCompile(`(?is)<!--.*?(-->|$)|<(s|del|strike|pre|script|style)[ >].*?(</(s|del|strike|pre|script|style)>|$)`)
	htmlNextCell = regexp.MustCompile(`(?i)</(td|th|dt)>\s*<(td|th|dd)[^>]*>\s*`)
	htmlLineEnd  = regexp.MustCompile(`(?i)<br[^>]*>|</(p|li|tr|div|h\d)>`)
	htmlTag      = regexp.MustCompile(`<[^>]*>`)
)

// linesOfHTML returns the text that a block of HTML shows, with the cells of a row as "label: value".
func linesOfHTML(block *ast.HTMLBlock, source []byte) []line {
	shown := htmlHidden.ReplaceAllString(string(block.Lines().Value(source)), "")
	shown = htmlNextCell.ReplaceAllString(shown, ": ")
	shown = htmlLineEnd.ReplaceAllString(shown, "\n")
	f := flattener{}
	for text := range strings.Lines(htmlTag.ReplaceAllString(shown, "")) {
		f.write(html.UnescapeString(text))
		f.endLine()
	}
	return f.lines
}

// linesOfValue returns the lines of a value of the front matter, which may have links and other markup.
func linesOfValue(value string) []line {
	value = value[:min(len(value), maxLineBytes)]
	if !strings.ContainsAny(value, "[*_~`<\n") {
		return []line{line{text: clean(value)}.trim("")}
	}
	const lead = "v: " // so that nothing in the value starts a block
	document, source, _ := parse(lead + strings.ReplaceAll(value, "\n\n", "\n"))
	if document.FirstChild() == nil {
		return nil
	}
	lines := linesOf(document.FirstChild(), source)
	if len(lines) > 0 {
		lines[0] = lines[0].from(min(len(lead), len(lines[0].text)))
	}
	return lines
}
