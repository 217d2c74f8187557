package storage

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"gopkg.in/yaml.v3"
)

// outline is a field that reads itself, and keeps all that it is shown.
type outline string

func (o *outline) UnmarshalYAML(node *yaml.Node) error {
	*o += outline(fmt.Sprintf("%s %q;", node.ShortTag(), node.Value))
	for _, child := range node.Content {
		_ = o.UnmarshalYAML(child)
	}
	return nil
}

type everyKind struct {
	Text    string    `yaml:"a"`
	Own     outline   `yaml:"b,omitempty"`
	List    []string  `yaml:"c,flow"`
	Number  int       `yaml:"d"`
	Flag    bool      `yaml:"e"`
	Moment  time.Time `yaml:"f"`
	ReplyTo *string   `yaml:"reply_to"`
}

const usualFront = "a: POST /payments (v2), [draft]\nb:\n  - api/pay.go:40@9f2c1ab\n  - 12\nc: [c-7k2mxa4e, c-3d9q1e0s]\n\n" +
	"d: 1\ne: true\nf: 2026-12-25T09:15:00.123456Z\nReply-To: r-9xw41bk7\nunknown: kept\n"

func TestTheUsualFrontMatterIsPlain(t *testing.T) {
	if !decodePlain(slices.Collect(strings.Lines(usualFront)), new(everyKind)) {
		t.Error("it was left to the library")
	}
}

func TestAStructWithoutNamedKeysIsLeftToTheLibrary(t *testing.T) {
	var into struct {
		Name  string
		Inner everyKind `yaml:",inline"`
	}
	if err := UnmarshalYAML([]byte("name: x\na: y\n"), &into); err != nil || into.Name != "x" || into.Inner.Text != "y" {
		t.Errorf("got %+v, %v", into, err)
	}
}

func FuzzPlainYAML(f *testing.F) {
	for _, seed := range []string{
		usualFront, "a:\nb: c", "a:", "a: b\n  - c", "a: b: c", "a: b #c", "a:  b", "a:b", "c:\n\n  - b\n\n  - c: d", "a: b\n\n c", "a: 0x1F ",
		"a: 0x1F", "a: null", "b: NULL", "c: [a, null]", "c: []", "c: [a,b]", "c: [a, b: c]", "a: [b]", "a: b\nA: c", "d: x", "c: x", "c:\n  - a\n    b",
		"2026-12-25: moved", "1e-3: x",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var got, want everyKind
		if !decodePlain(slices.Collect(strings.Lines(text)), &got) {
			return
		}
		if err := decodeByLibrary(text, &want); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q:\ngot  %+v\nwant %+v, %v", text, got, want, err)
		}
	})
}
