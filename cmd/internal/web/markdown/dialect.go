package markdown

import (
	"bytes"
	"regexp"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	goldtext "github.com/yuin/goldmark/text"
)

// twoTildes strikes text through only between pairs of tildes, since a single one is common in HEAD~3 and ~/src.
type twoTildes struct{ parser.InlineParser }

func (t twoTildes) Parse(parent ast.Node, block goldtext.Reader, context parser.Context) ast.Node {
	if line, _ := block.PeekLine(); !bytes.HasPrefix(line, []byte("~~")) {
		return nil
	}
	return t.InlineParser.Parse(parent, block, context)
}

// linkDefinitions takes the definitions of links out of a paragraph. One with a footnote stays as it was typed,
// since a footnote of one word would pass for a definition, and vanish.
type linkDefinitions struct{}

func (linkDefinitions) Transform(paragraph *ast.Paragraph, reader goldtext.Reader, context parser.Context) {
	lines := paragraph.Lines()
	for i := range lines.Len() {
		line := lines.At(i)
		if bytes.HasPrefix(line.Value(reader.Source()), []byte("[^")) {
			return
		}
	}
	parser.LinkReferenceParagraphTransformer.Transform(paragraph, reader, context)
}

// bareURLs makes links of web addresses. It leaves alone what looks like a mailbox, as git@host.test and name@1.2.3 do.
func bareURLs() goldmark.Extender {
	nothing := regexp.MustCompile(`^\b\B`)
	// The library's own pattern wants a dot in the host, which localhost lacks.
	address := regexp.MustCompile(`^https?://[\w\[][^\s<>"` + "`" + `]*`)
	return extension.NewLinkify(extension.WithLinkifyURLRegexp(address), extension.WithLinkifyEmailRegexp(nothing))
}
