package web

import (
	"testing"

	"whiteboard/sections"
)

func TestAPublishedFileIsShownAsCodeUnlessItIsMarkdown(t *testing.T) {
	const body = "# a\n```"
	for path, want := range map[string]string{
		"api/pay.YAML": "````yaml\n" + body + "\n````",
		"Makefile":     "````\n" + body + "\n````",
		"odd.a`b":      "````\n" + body + "\n````",
		"api.md":       body,
	} {
		post := &sections.Post{Body: body, Pins: &sections.Pins{Places: []sections.Pin{{Path: path, Published: true}}}}
		if got := markdownOf(post); got != want {
			t.Errorf("%s: got %q", path, got)
		}
	}
}
