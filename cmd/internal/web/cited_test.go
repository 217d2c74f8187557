package web_test

import (
	"strings"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

func TestPagesFindPostsByPathAndShowConfirmations(t *testing.T) {
	t.Parallel()
	b := linkedBoard(t)
	cite := func(token, title, source string) string {
		return kit.Find(t, kit.ID, b.Do(t, "board_write", kit.Args{"token": token, "section": "decisions", "title": title, "content": "x", "sources": source}))
	}
	archived, own, other := cite(b.archive, "Layout", "api/"), cite(b.hub, "Cents", "api/pay.go:5-9"), cite(b.hub, "Tone", "the spec")
	pins := kit.Args{"places": []kit.Args{{"cited": "api/pay.go:5-9", "path": "api/pay.go"}}}
	b.Do(t, "repin", kit.Args{"token": b.hub, "id": own, "pins": pins})
	b.page("/rooms/r/threads/"+own, "kind", "confirm", "content", "Still so.")
	for _, want := range []struct {
		path, text string
		shown      bool
	}{
		{"/entries?path=api%2Fpay.go", archived, true},
		{"/entries?path=api%2Fpay.go", own, true},
		{"/entries?path=api%2Fpay.go", other, false},
		{"/threads/" + own, `href="/rooms/r/entries?path=api%2Fpay.go"`, true},
		{"/threads/" + own, "Confirmed</a> by dana", true},
		{"/threads/" + own, "still holds", true},
		{"/threads/" + own, "repin", false},
		{"/threads/" + own, `value="confirm"`, true},
		{"/threads/" + other, `value="confirm"`, false},
	} {
		if strings.Contains(b.page("/rooms/r"+want.path), want.text) != want.shown {
			t.Errorf("%s shows %q: want %t", want.path, want.text, want.shown)
		}
	}
}
