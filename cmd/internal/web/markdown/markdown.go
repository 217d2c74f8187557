// Package markdown renders untrusted Markdown, in bounded time, to HTML that can only be read.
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
	"github.com/yuin/goldmark/util"
)

const (
	maxURLBytes    = 1000
	maxOutputBytes = 4 << 20
)

var converter = sync.OnceValue(func() goldmark.Markdown {
	// Without the parsers for HTML, a tag is text like any other.
	without := func(parsers []util.PrioritizedValue, unwanted reflect.Type) []util.PrioritizedValue {
		return slices.DeleteFunc(parsers, func(one util.PrioritizedValue) bool { return reflect.TypeOf(one.Value) == unwanted })
	}
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(without(parser.DefaultBlockParsers(), reflect.TypeOf(parser.NewHTMLBlockParser()))...),
			parser.WithInlineParsers(without(parser.DefaultInlineParsers(), reflect.TypeOf(parser.NewRawHTMLParser()))...),
			parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		)),
		goldmark.WithExtensions(
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.Strikethrough, extension.TaskList,
		),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(safeNodes{}, 1))),
	)
})

// Render returns text as HTML, or as Plain does if rendering could be slow.
func Render(text string) template.HTML {
	var out bytes.Buffer
	if tooCostly(text) || converter().Convert([]byte(text), &out) != nil || out.Len() > maxOutputBytes {
		return Plain(text)
	}
	return template.HTML(out.String()) //nolint:gosec // no node passes text through unescaped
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
	return err == nil && (parsed.Scheme == "mailto" || ((parsed.Scheme == "http" || parsed.Scheme == "https") && parsed.Host != ""))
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
	var address, label []byte
	switch link := node.(type) {
	case *ast.Link:
		address = link.Destination
	case *ast.Image:
		address, label = link.Destination, []byte("image: ")
	case *ast.AutoLink:
		address, label = link.URL(source), link.Label(source)
	}
	address = address[:min(len(address), maxURLBytes+1)]
	open, end := `<span class="no-link">`, "</span>"
	if target := string(util.URLEscape(address, true)); SafeURL(target) {
		open, end = `<a rel="noopener noreferrer nofollow" href="`+template.HTMLEscapeString(target)+`">`, "</a>"
	}
	if entering {
		end = open + template.HTMLEscapeString(string(label))
	}
	_, err := w.WriteString(end)
	return ast.WalkContinue, err
}

func renderCode(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	block, ok := node.(*ast.FencedCodeBlock)
	if !ok || !entering {
		return ast.WalkContinue, nil
	}
	_, err := w.WriteString(`<pre tabindex="0"><code>` + highlight(string(block.Language(source)), string(block.Lines().Value(source))) + "</code></pre>\n")
	return ast.WalkContinue, err
}
