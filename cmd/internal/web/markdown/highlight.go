package markdown

import (
	"html/template"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// maxHighlighted is the longest block that is worth colouring.
const maxHighlighted = 16 << 10

// The classes of a token pattern's groups, in order.
var classes = []string{"comment", "string", "number", "keyword"}

// tokens finds what most languages have in common. Go's regular expressions take
// linear time, which a full set of lexers would not, and cost nothing until used.
func tokens(comment string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(` + comment + `)|("(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.){0,200}'|` + "`[^`]*`?" + `)|(\b\d[\w.]*)|([A-Za-z_]\w*)`)
	})
}

var (
	slashComments = tokens(`//.*|/\*(?s:.*?)(?:\*/|$)`)
	hashComments  = tokens(`#.*`)
	dashComments  = tokens(`--.*`)

	hashLanguages = strings.Fields("python py sh bash shell zsh console yaml yml toml ruby rb dockerfile make makefile graphql r perl elixir ini")
	keywords      = strings.Fields(`abstract alter and as async await break by case catch chan class const constraint continue create def default
		defer delete do done elif else end enum except export extends false fi final finally fn for foreign from func function go group if impl
		implements import in index insert interface into is join key lambda let map match message mod mut new nil none not null on or order package
		primary private protected pub public raise range references repeated return rpc select self service set static struct switch table then this throw
		trait true try type undefined unique update use values var void where while with yield`)
)

// highlight returns code as escaped HTML, with spans around its tokens.
func highlight(language, code string) string {
	language = strings.ToLower(language)
	pattern := slashComments
	switch {
	case slices.Contains([]string{"", "text", "txt", "markdown", "md"}, language) || len(code) > maxHighlighted:
		return template.HTMLEscapeString(code)
	case language == "diff" || language == "patch":
		return string(Diff(code))
	case language == "sql" || language == "lua" || language == "haskell":
		pattern = dashComments
	case slices.Contains(hashLanguages, language):
		pattern = hashComments
	}
	var out strings.Builder
	done := 0
	for _, match := range pattern().FindAllStringSubmatchIndex(code, -1) {
		token, class := code[match[0]:match[1]], classes[slices.Index(match[2:], match[0])/2]
		if class == "keyword" && !slices.Contains(keywords, token) && (language != "sql" || !slices.Contains(keywords, strings.ToLower(token))) {
			continue
		}
		out.WriteString(template.HTMLEscapeString(code[done:match[0]]) + span(class, token))
		done = match[1]
	}
	return out.String() + template.HTMLEscapeString(code[done:])
}

func span(class, text string) string {
	return `<span class="` + class + `">` + template.HTMLEscapeString(text) + "</span>"
}

// Diff returns a unified diff as HTML, with a span around each line.
func Diff(diff string) template.HTML {
	var out strings.Builder
	for line := range strings.Lines(diff) {
		class := "line"
		if at := strings.IndexByte("+-@", line[0]); at >= 0 {
			class += []string{" added", " removed", " hunk"}[at]
		}
		out.WriteString(span(class, line))
	}
	return template.HTML(out.String()) //nolint:gosec // span escapes
}
