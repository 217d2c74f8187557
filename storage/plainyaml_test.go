package storage

import (
	"fmt"
	"testing"

	"gopkg.in/yaml.v3"
)

func outline(node *yaml.Node) string {
	var parts []string
	for _, child := range node.Content {
		parts = append(parts, fmt.Sprintf("%d %s %q %s", child.Line, child.ShortTag(), child.Value, outline(child)))
	}
	return fmt.Sprint(parts)
}

const usualFront = "\nid: c-7k2mxa4e\ntitle: POST /payments (v2), [draft]\ncreated: 2026-12-25T09:15:00.123456Z\nsources:\n  - api/pay.go:40@9f2c1ab\n  - null\nverbatim: true\n"

func TestTheUsualFrontMatterIsPlain(t *testing.T) {
	if plainMapping(usualFront) == nil {
		t.Error("it was left to the library")
	}
}

func FuzzPlainMapping(f *testing.F) {
	for _, seed := range []string{usualFront, "a:\nb: c", "a:", "a: b\n  - c", "a: b: c", "a: b #c", "a:  b", "a:\n\n  - b\n\n  - c: d", "a: b\n\n c", "a: 0x1F "} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		quick := plainMapping(text)
		if quick == nil || quick.Content == nil {
			return
		}
		var document yaml.Node
		if err := yaml.Unmarshal([]byte(text), &document); err != nil {
			t.Fatalf("%q is read, though the library says %v", text, err)
		}
		if got, want := outline(quick), outline(document.Content[0]); got != want {
			t.Errorf("%q:\ngot  %s\nwant %s", text, got, want)
		}
	})
}
