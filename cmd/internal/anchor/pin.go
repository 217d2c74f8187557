package anchor

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"whiteboard/sections"
)

// mark is a number of lines with a checksum. It is the form of a pin's Probe, Above and Below.
type mark struct {
	lines int
	sum   uint32
}

func (m mark) String() string { return fmt.Sprintf("%d:%08x", m.lines, m.sum) }

func parseMark(text string) (mark, bool) {
	count, digits, _ := strings.Cut(text, ":")
	lines, countErr := strconv.ParseUint(count, 10, 30)
	sum, sumErr := strconv.ParseUint(digits, 16, 32)
	return mark{int(lines), uint32(sum)}, countErr == nil && sumErr == nil
}

// Pin returns the pin of a span that the text has. It knows nothing of paths and other files.
func (t *Text) Pin(span Span) sections.Pin {
	pin := sections.Pin{
		First: span.First, Last: span.Last, Hash: t.hash(span), Probe: t.probe(span).String(),
		Above: t.surroundings(span, above).String(), Below: t.surroundings(span, below).String(),
	}
	matches := t.matches(&pin)
	pin.Twins = len(matches) - 1
	pin.TwinsAbove = slices.IndexFunc(matches, func(found match) bool { return found.Span == span })
	return pin
}

// probe returns the offset and the checksum of the longest line of a span, which is likely to be its rarest.
func (t *Text) probe(span Span) mark {
	lines := t.Lines(span)
	longest := 0
	for i, line := range lines {
		if len(strings.TrimSpace(line)) > len(strings.TrimSpace(lines[longest])) {
			longest = i
		}
	}
	return mark{longest, t.sums[span.First-1+longest]}
}

// side gives so many lines next to a span.
type side func(span Span, lines int) Span

func above(span Span, lines int) Span { return Span{span.First - lines, span.First - 1} }
func below(span Span, lines int) Span { return Span{span.Last + 1, span.Last + lines} }

// mostSurroundings is how many lines a pin records on one side, if no fewer are unique.
const mostSurroundings = 32

// surroundings returns the fewest lines on one side of a span that stand nowhere else in the text.
func (t *Text) surroundings(span Span, beside side) mark {
	var found mark
	for lines := 1; lines <= mostSurroundings && t.Has(beside(span, lines)); lines++ {
		next := beside(span, lines)
		found = mark{lines, t.sum(next)}
		if t.isLandmark(next) {
			break
		}
	}
	return found
}

// isLandmark reports whether lines can tell a place in the text from all others.
func (t *Text) isLandmark(span Span) bool { return !t.isTrivial(span) && t.isUnique(span) }

func (t *Text) isUnique(span Span) bool {
	sums := t.sums[span.First-1 : span.Last]
	probe := t.probe(span)
	for _, line := range t.linesWithSum(probe.sum) {
		other := spanFrom(line-probe.lines, span.length())
		if other != span && t.Has(other) && slices.Equal(sums, t.sums[other.First-1:other.Last]) {
			return false
		}
	}
	return true
}

func spanFrom(first, length int) Span { return Span{first, first + length - 1} }

// hasBeside reports whether the lines on one side of a span are those that a pin recorded.
// No lines stand for the start or the end of the text.
func (t *Text) hasBeside(span Span, beside side, recorded string) bool {
	wanted, valid := parseMark(recorded)
	if valid && wanted.lines == 0 {
		return !t.Has(beside(span, 1))
	}
	next := beside(span, wanted.lines)
	return valid && t.Has(next) && t.sum(next) == wanted.sum
}

// Probes returns the checksum of each line that has letters, as a pin's Probe spells it. It returns none for a huge text.
func (t *Text) Probes() []string {
	if t.Len() > sections.MostProbes {
		return nil
	}
	var probes []string
	for i, sum := range t.sums {
		isFirst := t.linesWithSum(sum)[0] == i+1
		if isFirst && hasLetters(t.lines[i]) {
			probes = append(probes, fmt.Sprintf("%08x", sum))
		}
	}
	return probes
}

func hasLetters(line string) bool { return strings.ContainsFunc(line, unicode.IsLetter) }
