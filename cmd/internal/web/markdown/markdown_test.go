package markdown

import (
	"regexp"
	"strings"
	"testing"

	"whiteboard/sections/markdowncost"
)

func TestOrdinaryMarkdownIsRendered(t *testing.T) {
	html := string(Render("# Title\n\nA `List<T>` and <b>bold</b>, [docs](https://example.com/a?b=1&c=2).\n\n| a | b |\n|--:|---|\n| 1 | 2 |\n\n```go\nfunc f() { return \"<x>\" } // why\n```\n"))
	for _, wanted := range []string{
		"<h1>Title</h1>", "<code>List&lt;T&gt;</code>", "&lt;b&gt;bold&lt;/b&gt;", `href="https://example.com/a?b=1&amp;c=2"`, `<td align="right">1</td>`,
		`<span class="keyword">func</span>`, `<span class="string">&#34;&lt;x&gt;&#34;</span>`, `<span class="comment">// why</span>`,
	} {
		if !strings.Contains(html, wanted) {
			t.Errorf("want %s in %s", wanted, html)
		}
	}
	for name, text := range map[string]string{
		"a long document": strings.Repeat("## Part\n\nSome *text* with a [link](https://example.com) and `user_id`.\n\n- one\n  - two\n\n", 1000),
		"a long schema":   "```json\n" + strings.Repeat("      \"field_name\": [\"a\", \"b\"],\n", 400) + "```",
		"a long table":    "| a | b | c |\n|---|---|---|\n" + strings.Repeat("| `one` | two | three |\n", 300),
	} {
		if markdowncost.TooHigh(text) {
			t.Errorf("%s is shown as plain text", name)
		}
	}
}

func TestCodeIsColouredByItsLanguage(t *testing.T) {
	for _, test := range []struct{ name, language, code, want string }{
		{"no language is named", "", "if 1 < 2", "if 1 &lt; 2"},
		{"a keyword, a name and a number", "go", "if x1 12", span("keyword", "if") + " x1 " + span("number", "12")},
		{"a comment sign is in a string", "go", `"a\"//b"`, span("string", `"a\"//b"`)},
		{"a comment is never closed", "c", "/* a\nb", span("comment", "/* a\nb")},
		{"Python divides with two slashes", "Python", "a // b # c", "a // b " + span("comment", "# c")},
		{"SQL ignores case", "sql", "SELECT -- all", span("keyword", "SELECT") + " " + span("comment", "-- all")},
		{"Go does not ignore case", "go", "SELECT", "SELECT"},
		{"a diff", "diff", "@@\n-a\n+b\n c", span("line hunk", "@@\n") + span("line removed", "-a\n") + span("line added", "+b\n") + span("line", " c")},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := highlight(test.language, test.code); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

var (
	anyTag  = regexp.MustCompile(`<[^>]*>`)
	safeTag = regexp.MustCompile(`^</?(p|h\d|ul|ol|li|em|strong|del|code|pre|span|a|blockquote|hr|br|table|thead|tbody|tr|th|td|input)` +
		`( (class|align|start|tabindex|rel|checked|disabled|type)="[\w -]*"| href="(?i:https?://|mailto:)[^"<> ]*")*>$`)
)

func FuzzRender(f *testing.F) {
	for _, seed := range []string{
		"<script>alert(1)</script>", "<img src=x onerror=alert(1)>", "[x](javascript:alert(1))", "[x](JaVa&#x73;cript:alert(1))", "<javascript:alert(1)>",
		"![x](https://remote.test/pixel.png)", "[x](data:text/html,x)", "[x](//remote.test)", `[x](https://a "\"><b>")`, "```\"><b>\n<i>\n```", "```diff\n+<b>\n```", "[x]: <https://a/\"x>\n\n[x]",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, tag := range anyTag.FindAllString(string(Render(text)), -1) {
			if !safeTag.MatchString(tag) {
				t.Errorf("%q gives %s", text, tag)
			}
		}
	})
}

// slowInputs are repeated units that cost goldmark quadratic time.
var slowInputs = map[string]func(n int) string{
	"wide table": func(n int) string {
		return strings.Repeat("|a", n/8) + "\n" + strings.Repeat("|-", n/8) + "\n" + strings.Repeat("a\n", n/4)
	},
	"long table": func(n int) string {
		return strings.Repeat("|a", 60) + "\n" + strings.Repeat("|-", 60) + "\n" + strings.Repeat("a\n", n/2)
	},
	"nested list": func(n int) string { return strings.Repeat("- ", n/2) },
	"quotes":      func(n int) string { return strings.Repeat(">", n) },
	"open links":  func(n int) string { return strings.Repeat("[a](", n/4) },
	"emphasis":    func(n int) string { return strings.Repeat("*a_ ", n/4) },
	"lines of it": func(n int) string { return strings.Repeat("*a_\n", n/4) },
	"brackets":    func(n int) string { return strings.Repeat("[\n", n/4) + strings.Repeat("]\n", n/4) },
	"backticks":   func(n int) string { return strings.Repeat("`a``", n/4) },
	"angles":      func(n int) string { return strings.Repeat("<a:", n/3) },
	"reference": func(n int) string {
		return "[a]: https://a/" + strings.Repeat("x", n/2) + "\n\n" + strings.Repeat("[a]\n\n", n/10)
	},
	"definitions": func(n int) string { return strings.Repeat("[a]: b\n", n/7) },
}

func TestSlowInputsFallBackToPlainText(t *testing.T) {
	for name, input := range slowInputs {
		if text := input(64 << 10); Render(text) != Plain(text) {
			t.Errorf("%s was rendered", name)
		}
	}
}

// BenchmarkSlowInputs renders each at the largest size that is not refused.
func BenchmarkSlowInputs(b *testing.B) {
	for name, input := range slowInputs {
		size := 256 << 10
		for markdowncost.TooHigh(input(size)) {
			size = size * 9 / 10
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Render(input(size))
			}
		})
	}
}
