package markdown

import (
	"strings"
	"testing"
)

func TestNothingThatWasTypedIsHiddenOrChanged(t *testing.T) {
	const link = `<a rel="noopener noreferrer nofollow" href=`
	for text, want := range map[string]string{
		"[the handler](api/pay.go#L40)":                 `the handler</span> <code>api/pay.go#L40</code>`,
		"![the flow](docs/flow.png)":                    `image: the flow</span> <code>docs/flow.png</code>`,
		"[`api/pay.go`](api/pay.go).":                   `<code>api/pay.go</code></span>.`,
		"In cents.[^1]\n\n[^1]: Always.":                "<p>In cents.[^1]</p>\n<p>[^1]: Always.</p>",
		"[docs][a]\n\n[a]: https://example.com":         link + `"https://example.com">docs</a>`,
		"HEAD~3..HEAD~1, and ~/a or ~/b":                "<p>HEAD~3..HEAD~1, and ~/a or ~/b</p>",
		"~~wrong~~":                                     "<del>wrong</del>",
		"See https://example.com/a_(b)?c=1.":            link + `"https://example.com/a_(b)?c=1">https://example.com/a_(b)?c=1</a>.`,
		"(at http://localhost:8080/x)":                  link + `"http://localhost:8080/x">http://localhost:8080/x</a>)`,
		"git@example.com:a/b and `https://example.com`": "<p>git@example.com:a/b and <code>https://example.com</code></p>",
	} {
		if got := string(Render(text)); !strings.Contains(got, want) {
			t.Errorf("%q gives %s, which lacks %s", text, got, want)
		}
	}
}
