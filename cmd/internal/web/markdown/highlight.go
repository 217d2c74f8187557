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

// tokenClasses holds the CSS class for each group of a token pattern, in order.
var tokenClasses = []string{"comment", "string", "number", "keyword"}

// tokenPattern returns a pattern for the tokens that most languages share, given that of a comment.
// Go's regular expressions take linear time, which a set of full lexers would not.
// The pattern is compiled on its first use.
func tokenPattern(comment string) func() *regexp.Regexp {
	const (
		doubleQuoted = `"(?:[^"\\\n]|\\.)*"?`
		singleQuoted = `'(?:[^'\\\n]|\\.){0,200}'`
		backQuoted   = "`[^`]*`?"
		quoted       = doubleQuoted + "|" + singleQuoted + "|" + backQuoted
		number       = `\b\d[\w.]*`
		word         = `[A-Za-z_]\w*`
	)
	return sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("(" + comment + ")|(" + quoted + ")|(" + number + ")|(" + word + ")")
	})
}

var (
	slashCommentTokens = tokenPattern(`//.*|/\*(?s:.*?)(?:\*/|$)`)
	hashCommentTokens  = tokenPattern(`#.*`)
	dashCommentTokens  = tokenPattern(`--.*`)

	plainLanguages = []string{"", "text", "txt", "markdown", "md"}
	dashLanguages  = strings.Fields("sql lua haskell")
	hashLanguages  = strings.Fields("python py sh bash shell zsh console yaml yml toml ruby rb dockerfile make makefile graphql r perl elixir ini")
	keywords       = strings.Fields(`abstract alter and as async await break by case catch chan class const constraint continue create def default
		defer delete do done elif else end enum except export extends false fi final finally fn for foreign from func function go group if impl
		implements import in index insert interface into is join key lambda let map match message mod mut new nil none not null on or order package
		primary private protected pub public raise range references repeated return rpc select self service set static struct switch table then this throw
		trait true try type undefined unique update use values var void where while with yield`)
)

// highlight returns code as escaped HTML, with spans around its tokens.
func highlight(language, code string) string {
	language = strings.ToLower(language)
	if slices.Contains(plainLanguages, language) || len(code) > maxHighlighted {
		return template.HTMLEscapeString(code)
	}
	if language == "diff" || language == "patch" {
		return string(Diff(code))
	}
	var out strings.Builder
	written := 0
	for _, match := range tokensOf(language).FindAllStringSubmatchIndex(code, -1) {
		start, end := match[0], match[1]
		token := code[start:end]
		class := classOf(match)
		if class == "keyword" && !isKeyword(language, token) {
			continue
		}
		out.WriteString(template.HTMLEscapeString(code[written:start]))
		out.WriteString(span(class, token))
		written = end
	}
	return out.String() + template.HTMLEscapeString(code[written:])
}

func tokensOf(language string) *regexp.Regexp {
	switch {
	case slices.Contains(dashLanguages, language):
		return dashCommentTokens()
	case slices.Contains(hashLanguages, language):
		return hashCommentTokens()
	}
	return slashCommentTokens()
}

// classOf returns the class of the group that matched. A match holds a start and an
// end for the whole and then for each group. Those of an unmatched group are -1.
func classOf(match []int) string {
	group := slices.Index(match[2:], match[0]) / 2
	return tokenClasses[group]
}

func isKeyword(language, word string) bool {
	if language == "sql" {
		word = strings.ToLower(word)
	}
	return slices.Contains(keywords, word)
}

func span(class, text string) string {
	return `<span class="` + class + `">` + template.HTMLEscapeString(text) + "</span>"
}

// Diff returns a unified diff as HTML, with a span around each line.
func Diff(diff string) template.HTML {
	var out strings.Builder
	for line := range strings.Lines(diff) {
		class := "line"
		switch line[0] {
		case '+':
			class += " added"
		case '-':
			class += " removed"
		case '@':
			class += " hunk"
		}
		out.WriteString(span(class, line))
	}
	return template.HTML(out.String()) //nolint:gosec // span escapes
}
