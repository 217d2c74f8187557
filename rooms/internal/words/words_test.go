package words_test

import (
	"strings"
	"testing"
	"time"

	"whiteboard/rooms/internal/words"
)

func TestTextForAReader(t *testing.T) {
	names := strings.Fields("a b c d e f g h i j")
	for _, row := range []struct{ name, got, want string }{
		{"a text that just fits is whole", words.Clip("café", 4), "café"},
		{"a longer text ends in a mark, within the limit", words.Clip("決済の仕様", 4), "決済の…"},
		{"eight names are all listed", words.List(names[:8]), "a, b, c, d, e, f, g, h"},
		{"the ninth name is counted", words.List(names[:9]), "a, b, c, d, e, f, g, h and 1 more"},
		{"the first two", words.List(words.First(names, 2)), "a, b"},
		{"the last two", words.List(words.Last(names, 2)), "i, j"},
		{"the first few of a shorter list", words.List(words.First(names[:1], 2)), "a"},
		{"the last few of a shorter list", words.List(words.Last(names[:1], 2)), "a"},
		{"inline code needs only the usual fence", words.Fence("`a` and ``b``"), "```"},
		{"a text with a fence gets a longer one", words.Fence("```go\n````"), "`````"},
		{"bytes that are no text become one mark", words.ValidUTF8("a\xff\xfeb"), "a\uFFFDb"},
		{"a time that has passed", words.Spell(-time.Minute), "0 s"},
		{"under a minute and a half", words.Spell(89 * time.Second), "89 s"},
		{"a minute and a half", words.Spell(90 * time.Second), "2 min"},
		{"almost an hour", words.Spell(time.Hour - time.Second), "1 h"},
		{"hours and minutes", words.Spell(185 * time.Minute), "3 h 5 min"},
		{"under two days", words.Spell(47 * time.Hour), "47 h"},
		{"two days", words.Spell(48 * time.Hour), "2 days"},
		{"almost four days", words.Spell(90 * time.Hour), "4 days"},
	} {
		if row.got != row.want {
			t.Errorf("%s: got %q, want %q", row.name, row.got, row.want)
		}
	}
}
