package format

import (
	"path"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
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
	for block := document.FirstChild(); block != nil; block = block.NextSibling() {
		heading, isHeading := block.(*ast.Heading)
		if !isHeading || heading.Level != 1 {
			continue
		}
		typed := string(heading.Lines().Value(source))
		if title := strings.TrimSpace(strings.ReplaceAll(typed, "\n", " ")); title != "" {
			return title
		}
	}
	return trimExtension(path.Base(name))
}

// firstLines returns the whole lines that fit in so many bytes.
func firstLines(body string, most int) string {
	if len(body) <= most {
		return body
	}
	return body[:strings.LastIndexByte(body[:most], '\n')+1]
}
