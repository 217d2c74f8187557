package format

import (
	"cmp"
	"path"
	"strings"

	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"whiteboard/sections/records"
)

// titleBytes is how much of a body is searched for its title.
const titleBytes = 16 << 10

// blockParser leaves the text within a block as it was typed.
var blockParser = parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))

// titleOf returns the first heading of level 1, or else the file's name. A lower
// heading, such as "## Context", names a part that many files have.
func titleOf(name, body string) string {
	source := []byte(firstLines(body, titleBytes))
	document := blockParser.Parse(text.NewReader(source))
	return cmp.Or(records.FirstHeading(document, source), trimExtension(path.Base(name)))
}

// firstLines returns the whole lines that fit in so many bytes.
func firstLines(body string, most int) string {
	if len(body) <= most {
		return body
	}
	return body[:strings.LastIndexByte(body[:most], '\n')+1]
}
