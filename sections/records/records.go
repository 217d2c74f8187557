// Package records reads a decision record as its author meant it: the title, date,
// authors, status and supersede links. sections.MeaningOf says what the status means.
package records

import (
	"cmp"
	"slices"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"whiteboard/sections"
	"whiteboard/sections/markdowncost"
)

// Field is a key of a record's front matter, with its value or the items of its list.
type Field struct {
	Key    string
	Values []string
}

// Kind says what a file in a folder of records is.
type Kind string

// The kinds of file.
const (
	Decision Kind = "a decision"
	Template Kind = "a template"
	Index    Kind = "an index"
)

// Reading is what a record says of itself.
type Reading struct {
	Kind Kind
	// Title is plain text without the record's number. Heading is the first heading of level 1 as it was typed, if any.
	Title, Heading string
	// Dates are the texts that may be the record's date, the best first.
	Dates []string
	// Status is in the record's own words, or empty.
	Status string
	Record sections.Record
	// Links are the paths of the other files that the record links to, each with its fragment.
	Links []string
	// IsCut says that the end of the text would have been too costly to parse, and was not read.
	IsCut bool
}

// maxBytes is how much of a body is read.
const maxBytes = 1 << 20

var markdown = parser.NewParser(
	parser.WithBlockParsers(parser.DefaultBlockParsers()...),
	parser.WithInlineParsers(append(parser.DefaultInlineParsers(), util.Prioritized(extension.NewStrikethroughParser(), 500))...),
	parser.WithParagraphTransformers(append(parser.DefaultParagraphTransformers(), util.Prioritized(extension.NewTableParagraphTransformer(), 200))...),
)

// parse returns the tree of as much of a text as is affordable, and the source that the tree points into.
func parse(body string) (document ast.Node, source []byte, isCut bool) {
	kept, isCut := markdowncost.Affordable(body[:min(len(body), maxBytes)])
	source = []byte(kept)
	return markdown.Parse(text.NewReader(source)), source, isCut || len(body) > maxBytes
}

// Read reads the record at a path, which has slashes and no leading one. The body has LF line ends.
func Read(name string, front []Field, body string) Reading {
	document, source, isCut := parse(body)
	r := reader{name: name, source: source, part: head}
	r.readFront(front)
	r.readBlocks(document)
	r.readStrayStatus()

	titleNumber, title := splitTitle(cmp.Or(r.title, r.frontTitle), numberOfPath(name))
	_, frontTitle := splitTitle(r.frontTitle, numberOfPath(name))
	reading := Reading{
		Title: cmp.Or(title, frontTitle, titleOfPath(name)), Heading: FirstHeading(document, source),
		Dates:  slices.Concat(r.dates, r.status.dates(), datesOfPath(name)),
		Status: r.status.words(), Links: fileLinks(name, document), IsCut: isCut || r.statementBytes > maxStatementBytes,
		Record: sections.Record{
			Path: name, Number: cmp.Or(numberOfPath(name), r.number, titleNumber), Authors: r.authors,
			Supersedes: r.supersedes,
		},
	}
	if sections.MeaningOf(reading.Status) == sections.Superseded {
		reading.Record.SupersededBy = r.supersededBy
	}
	reading.Kind = kindOf(reading, r.hasBlankDate)
	return reading
}
