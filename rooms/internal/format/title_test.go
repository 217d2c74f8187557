package format

import (
	"strings"
	"testing"
)

func TestTheTitleOfAFileThatNamesNone(t *testing.T) {
	for body, want := range map[string]string{
		"# Use `cents` *only*\ntext":                    "Use `cents` *only*",
		"# Closed #\n":                                  "Closed",
		"# Revert PR #412":                              "Revert PR #412",
		"Two\nlines\n===\n":                             "Two lines",
		"~~~\n# install\n~~~\n# Real":                   "Real",
		"````\n```\n# install\n```\n````\n# Real":       "Real",
		"text\n\n    # install\n\n# Real":               "Real",
		"<!--\n# draft\n-->\n# Real":                    "Real",
		"#\n# Real":                                     "Real",
		"# Real\n" + strings.Repeat("text\n", 10_000):   "Real",
		"## Context\ntext":                              "file",
		"> # Quoted":                                    "file",
		strings.Repeat("text\n", 10_000) + "# Too late": "file",
	} {
		if got := mustDecode(t, "notes/file.md", body).Post.Title; got != want {
			t.Errorf("%.40q: got %q, want %q", body, got, want)
		}
	}
}
