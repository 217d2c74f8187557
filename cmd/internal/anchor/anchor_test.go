package anchor

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"whiteboard/sections"
)

// textOf makes a text of lines that are parted by "|". A capital letter stands for a line of its own that is not trivial.
func textOf(lines string) *Text {
	var content strings.Builder
	for line := range strings.SplitSeq(lines, "|") {
		if letter := strings.TrimSpace(line); len(letter) == 1 && letter >= "A" && letter <= "Z" {
			line = strings.Replace(line, letter, "total = charge(account"+letter+")", 1)
		}
		content.WriteString(line + "\n")
	}
	return NewText(content.String())
}

// nowhere is the place of lines that have changed.
var nowhere Span

func placeIf(span Span, found bool) Span {
	if !found {
		return nowhere
	}
	return span
}

type edit struct {
	name          string
	before, after string
	cited, want   Span
}

func TestFind(t *testing.T) {
	t.Parallel()
	for _, test := range []edit{
		{"nothing changes", "A|B|C", "A|B|C", Span{2, 3}, Span{2, 3}},
		{"a line is added above", "A|B|C", "X|A|B|C", Span{2, 3}, Span{3, 4}},
		{"both neighbours change", "A|B|C", "X|Y|B|Z", Span{2, 2}, Span{3, 3}},
		{"the block is indented", "A|B| C", "A|\tB|\t C", Span{2, 3}, Span{2, 3}},
		{"line ends and trailing space change", "A|B", "\uFEFFfirst\r|B \r", Span{2, 2}, Span{2, 2}},
		{"one of its lines is indented", "A|B|C", "A|B|\tC", Span{2, 3}, nowhere},
		{"a line changes", "A|B|C", "A|B|X", Span{2, 3}, nowhere},
		{"a line is added within", "A|B|C", "A|B|X|C", Span{2, 3}, nowhere},
		{"the file is cut short", "A|B|C", "A|B", Span{2, 3}, nowhere},
		{"a copy is added above", "A|B|C", "X|B|A|B|C", Span{2, 2}, Span{4, 4}},
		{"it changes, and its twin stays", "A|B|C|D|B|E", "A|X|C|D|B|E", Span{2, 2}, nowhere},
		{"it is copied, and then changed", "A|B|C|D", "A|B|X|D|Y|B|C|Z", Span{2, 3}, nowhere},
		{"it moves, and as many other lines take its place", "A|B|}|D", "A|X|}|D|Y|B|}|Z", Span{2, 3}, Span{6, 7}},
		{"it moves, and a call takes its place", "A|B|C|D", "A|X|D|Y|B|C|Z", Span{2, 3}, Span{5, 6}},
		{"its twin slides into its place", "A|B|C|B|E", "C|B|E", Span{2, 2}, nowhere},
		{"its twin changes", "A|B|C|D|B|E", "A|B|C|D|X|E", Span{2, 2}, Span{2, 2}},
		{"it moves with its twin", "A|B|C|D|B|E", "X|A|B|C|D|B|E", Span{5, 5}, Span{6, 6}},
		{"it and its twin lose all their neighbours", "A|B|C|D|B|E", "V|W|B|X|B|Y", Span{5, 5}, Span{5, 5}},
		{"its twin then takes its number", "A|B|F|C|B|F|E", "U|V|W|X|B|F|Y|B|F", Span{5, 6}, Span{8, 9}},
		{"one line leaves its neighbours, and a twin comes elsewhere", "A|B|C|B|E", "V|W|X|B|Y|B", Span{4, 4}, nowhere},
		{"it changes, and a new twin comes", "A|B|C|D|B|E", "A|X|C|D|B|E|B", Span{2, 2}, nowhere},
		{"its twin and one neighbour change", "A|B|C|D|B|E", "Z|A|B|X|D|Y|E", Span{2, 2}, Span{3, 3}},
		{"a brace moves with one neighbour", "A|}|B|C|}|D", "Z|A|}|X|C|}|D|}", Span{2, 2}, Span{3, 3}},
		{"a brace goes with the line below", "A|\t}|B|}|C", "A|}|C", Span{2, 2}, nowhere},
		{"a brace goes, and the outer one closes the gap", "A|\t}|}|B", "A|}|B", Span{2, 2}, nowhere},
		{"a brace moves with its neighbours", "A|}|B|C|}|D", "X|A|}|B|C|}|D", Span{2, 2}, Span{3, 3}},
		{"a brace stays, and a neighbour changes", "A|}|B|C|}|D", "X|}|B|C|}|D", Span{2, 2}, Span{2, 2}},
		{"a brace goes", "A|}|B|C|}|D", "A|B|C|}|D", Span{2, 2}, nowhere},
		{"another brace takes its number", "A|}|B|C|}|D", "C|}|D|X|}|Y", Span{2, 2}, nowhere},
		{"the only brace is another one", "A|}|B", "X|}|Y", Span{2, 2}, nowhere},
	} {
		pin := textOf(test.before).Pin(test.cited)
		if got := placeIf(textOf(test.after).Find(&pin)); got != test.want {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}

func TestEverySpanOfARepetitiveTextIsFoundInIt(t *testing.T) {
	t.Parallel()
	text := textOf("A|" + strings.Repeat("}||B|", 40) + "}")
	for first := 1; first <= text.Len(); first++ {
		for last := first; last <= min(first+4, text.Len()); last++ {
			pin := text.Pin(Span{first, last})
			if got := placeIf(text.Find(&pin)); got != (Span{first, last}) {
				t.Errorf("%d-%d is at %v", first, last, got)
			}
		}
	}
}

func TestEstimate(t *testing.T) {
	t.Parallel()
	for _, test := range []edit{
		{"it grows between its neighbours", "A|B|C", "Z|A|X|Y|C", Span{2, 2}, Span{3, 4}},
		{"only the line above is left", "A|B|C", "Z|A|X|Y", Span{2, 2}, Span{3, 3}},
		{"only the line below is left", "A|B|C", "X|Y|Z|C", Span{2, 2}, Span{3, 3}},
		{"nothing is left", "A|B|C", "X|Y", Span{2, 3}, Span{2, 2}},
		{"it is removed", "A|B|C", "A|C", Span{2, 2}, nowhere},
	} {
		pin := textOf(test.before).Pin(test.cited)
		if got := placeIf(textOf(test.after).Estimate(&pin)); got != test.want {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}

func TestCarry(t *testing.T) {
	t.Parallel()
	for _, test := range []edit{
		{"a brace loses both neighbours", "A|B|}|C|D", "A|X|Y|}|Z|D", Span{3, 3}, Span{4, 4}},
		{"a brace goes", "A|}|B|C|}|D", "A|B|C|}|D", Span{2, 2}, nowhere},
		{"a line is added within", "A|B|C", "A|B|X|C", Span{2, 3}, nowhere},
		{"the lines change places with others", "A|B|C|D", "C|D|A|B", Span{1, 2}, Span{3, 4}},
	} {
		if got := placeIf(textOf(test.before).Carry(test.cited, textOf(test.after))); got != test.want {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}

// files holds texts by their paths, as textOf reads them.
type files map[string]string

func (f files) search(pin *sections.Pin) *Search {
	search := NewSearch([]*sections.Pin{pin})
	for _, name := range slices.Sorted(maps.Keys(f)) {
		search.Look(name, textOf(f[name]), func(from, to string) bool { return path.Ext(from) == path.Ext(to) })
	}
	return search
}

func TestFollow(t *testing.T) {
	t.Parallel()
	common := files{"a.go": "A|B|C"}
	for i := range mostCopies + 1 {
		common[fmt.Sprint(i, ".go")] = "B"
	}
	// The second line of a.go is cited.
	for _, test := range []struct {
		name          string
		before, after files
		want          string
	}{
		{"the file is renamed", files{"a.go": "A|B|C"}, files{"b.go": "X|A|B|C"}, "b.go:3"},
		{"the line moves alone", files{"a.go": "A|B|C"}, files{"a.go": "A|C", "b.go": "B"}, "b.go:1"},
		{"it is in two new files", files{"a.go": "A|B|C"}, files{"b.go": "X|B|Y", "c.go": "X|B|Z"}, "changed"},
		{"one of those has its neighbours", files{"a.go": "A|B|C"}, files{"b.go": "X|B|Y", "c.go": "A|B|C"}, "c.go:2"},
		{"a document quotes it", files{"a.go": "A|B|C"}, files{"a.md": "A|B|C"}, "changed"},
		{"an old copy stays", files{"a.go": "A|B|C", "b.go": "A|B|C"}, files{"b.go": "A|B|C"}, "changed"},
		{"an old copy is renamed", files{"a.go": "A|B|C", "b.go": "B"}, files{"a.go": "A|X|C", "c.go": "B"}, "changed"},
		{"it changes, and a new file has that boilerplate", files{"a.go": "A|B|C", "b.go": "B"}, files{"a.go": "A|X|C", "b.go": "B", "c.go": "B"}, "changed"},
		{"boilerplate goes with its file", files{"a.go": "A|B|C", "b.go": "B"}, files{"b.go": "B", "c.go": "A|B|X"}, "c.go:2"},
		{"it was everywhere", common, files{"b.go": "A|B|C"}, "changed"},
		{"a brace goes with its file", files{"a.go": "A|}|C"}, files{"b.go": "A|}|C"}, "b.go:2"},
		{"a brace leaves its file", files{"a.go": "A|}|C"}, files{"a.go": "X", "b.go": "A|}|C"}, "changed"},
	} {
		pin := textOf(test.before["a.go"]).Pin(Span{2, 2})
		pin.Path = "a.go"
		test.before.search(&pin).RecordCopies()
		var got string
		if name, span, sure := test.after.search(&pin).Follow(&pin, test.after["a.go"] == ""); sure {
			got = name + ":" + span.String()
		}
		if got = cmp.Or(got, "changed"); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestLinesThatAreEachCommonAreNotFollowedWithoutTheirSurroundings(t *testing.T) {
	t.Parallel()
	pin := textOf("A|B|C|D").Pin(Span{2, 3})
	pin.Path = "a.go"
	after := files{"b.go": "X|B|C|Y"}
	if _, _, sure := after.search(&pin).Follow(&pin, false); !sure {
		t.Error("rare lines were not followed")
	}
	after["c.go"] = strings.Repeat("B|X|", mostEchoes)
	if name, span, sure := after.search(&pin).Follow(&pin, false); sure {
		t.Errorf("common lines were followed to %s:%v", name, span)
	}
}

func TestAPinThatWasEditedByHandIsNotFound(t *testing.T) {
	t.Parallel()
	text := textOf("A|B|C")
	for name, damage := range map[string]func(*sections.Pin){
		"no probe":           func(pin *sections.Pin) { pin.Probe = "" },
		"a probe far away":   func(pin *sections.Pin) { pin.Probe = "99999" + pin.Probe },
		"no hash":            func(pin *sections.Pin) { pin.Hash = "" },
		"lines in reverse":   func(pin *sections.Pin) { pin.Last = 0 },
		"lines past the end": func(pin *sections.Pin) { pin.Last = 99 },
	} {
		pin := text.Pin(Span{2, 2})
		damage(&pin)
		if span, found := text.Find(&pin); found {
			t.Errorf("%s: found at %v", name, span)
		}
	}
}
