// Package markdown renders untrusted Markdown, in bounded time, to HTML that runs and fetches nothing.
package markdown

import (
	"bytes"
	"html/template"
	"net/url"
	"reflect"
	"slices"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	goldtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"whiteboard/sections/markdowncost"
)

const (
	maxURLBytes    = 1000
	maxOutputBytes = 4 << 20
)

var converter = sync.OnceValue(func() goldmark.Markdown {
	// Without the parsers for HTML, a tag is text like any other.
	blockParsers := withoutParser(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser())
	inlineParsers := withoutParser(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(blockParsers...),
			parser.WithInlineParsers(inlineParsers...),
			parser.WithParagraphTransformers(util.Prioritized(linkDefinitions{}, 100)),
		)),
		goldmark.WithExtensions(
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.TaskList, bareURLs(),
		),
		goldmark.WithParserOptions(parser.WithInlineParsers(util.Prioritized(twoTildes{extension.NewStrikethroughParser()}, 500))),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(
			util.Prioritized(safeNodes{}, 1), util.Prioritized(extension.NewStrikethroughHTMLRenderer(), 500),
		)),
	)
})

// withoutParser removes the parsers that have the same type as unwanted.
func withoutParser(parsers []util.PrioritizedValue, unwanted any) []util.PrioritizedValue {
	return slices.DeleteFunc(parsers, func(one util.PrioritizedValue) bool {
		return reflect.TypeOf(one.Value) == reflect.TypeOf(unwanted)
	})
}

// Render returns text as HTML. If rendering could be slow or its result is huge, it returns what Plain does.
func Render(text string) template.HTML {
	return RenderWithPages(text, func(string) string { return "" })
}

// RenderWithPages is Render for a text whose links may mean pages of this site. pageOf returns the path of such a page, or "".
func RenderWithPages(text string, pageOf func(address string) string) template.HTML {
	if markdowncost.TooHigh(text) {
		return Plain(text)
	}
	source := []byte(text)
	document := converter().Parser().Parse(goldtext.NewReader(source))
	setPages(document, pageOf)
	var out bytes.Buffer
	err := converter().Renderer().Render(&out, source, document)
	if err != nil || out.Len() > maxOutputBytes {
		return Plain(text)
	}
	return template.HTML(out.String()) //nolint:gosec // no node passes text through unescaped
}

// pageAttribute holds the page that a link leads to. No text can set it, since the parser reads no attributes.
const pageAttribute = "page"

func setPages(document ast.Node, pageOf func(address string) string) {
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // the visitor never fails
		if link, isLink := node.(*ast.Link); isLink && entering && len(link.Destination) <= maxURLBytes {
			link.SetAttributeString(pageAttribute, pageOf(string(link.Destination)))
		}
		return ast.WalkContinue, nil
	})
}

// Plain returns text as it is written.
func Plain(text string) template.HTML {
	return template.HTML(`<pre class="plain">` + template.HTMLEscapeString(text) + `</pre>`) //nolint:gosec // escaped here
}

// SafeURL reports whether a link may be followed: it names a web page or a mailbox.
func SafeURL(address string) bool {
	if len(address) > maxURLBytes {
		return false
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	switch parsed.Scheme {
	case "mailto":
		return true
	case "http", "https":
		return parsed.Host != ""
	}
	return false
}

// safeNodes renders the nodes that could load or run something.
type safeNodes struct{}

func (safeNodes) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	for _, kind := range []ast.NodeKind{ast.KindLink, ast.KindImage, ast.KindAutoLink} {
		registry.Register(kind, renderLink)
	}
	registry.Register(ast.KindFencedCodeBlock, renderCode)
}

// renderLink shows an image as a link too, so that reading a post fetches nothing.
func renderLink(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	address, label := linkParts(node, source)
	openTag, closeTag := linkTags(address, node.Kind() != ast.KindAutoLink && !bytes.Equal(address, firstText(node, source)))
	attribute, _ := node.AttributeString(pageAttribute)
	if page, _ := attribute.(string); page != "" {
		openTag, closeTag = `<a href="`+template.HTMLEscapeString(page)+`">`, "</a>"
	}
	html := closeTag
	if entering {
		html = openTag + template.HTMLEscapeString(label)
	}
	_, err := w.WriteString(html)
	return ast.WalkContinue, err
}

// linkParts returns a link's address, and any text to show before its children.
func linkParts(node ast.Node, source []byte) (address []byte, label string) {
	switch link := node.(type) {
	case *ast.Link:
		return link.Destination, ""
	case *ast.Image:
		return link.Destination, "image: "
	case *ast.AutoLink:
		return link.URL(source), string(link.Label(source))
	}
	return nil, ""
}

// firstText returns the text with which a link's label begins.
func firstText(node ast.Node, source []byte) []byte {
	for child := node.FirstChild(); child != nil; child = child.FirstChild() {
		if text, isText := child.(*ast.Text); isText {
			return text.Value(source)
		}
	}
	return nil
}

// linkTags returns the tags of a link, or those of plain text if the address cannot be followed.
// Such an address is often a path in the repository, so it comes after a label that hides it.
func linkTags(address []byte, labelHidesIt bool) (openTag, closeTag string) {
	// A long address is cut, so that escaping it stays cheap.
	address = address[:min(len(address), maxURLBytes+1)]
	target := string(util.URLEscape(address, true))
	if SafeURL(target) {
		return `<a rel="noopener noreferrer nofollow" href="` + template.HTMLEscapeString(target) + `">`, "</a>"
	}
	closeTag = "</span>"
	if labelHidesIt && len(address) > 0 {
		closeTag += " <code>" + template.HTMLEscapeString(string(address)) + "</code>"
	}
	return `<span class="no-link">`, closeTag
}

func renderCode(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	block, ok := node.(*ast.FencedCodeBlock)
	if !ok || !entering {
		return ast.WalkContinue, nil
	}
	language := string(block.Language(source))
	code := string(block.Lines().Value(source))
	_, err := w.WriteString(`<pre tabindex="0"><code>` + highlight(language, code) + "</code></pre>\n")
	return ast.WalkContinue, err
}
