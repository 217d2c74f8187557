package anchor

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"whiteboard/sections"
)

// match is a span that has a pin's hash.
type match struct {
	Span
	path string
	// sides counts the sides, of two, on which it has the pin's surroundings too.
	sides   int
	trivial bool
}

// matchAt returns the match whose probed line is this one, if there is one.
func (t *Text) matchAt(pin *sections.Pin, probe mark, line int) (match, bool) {
	span := spanFrom(line-probe.lines, spanOf(pin).length())
	if !t.Has(span) || t.hash(span) != pin.Hash {
		return match{}, false
	}
	found := match{Span: span, trivial: t.isTrivial(span)}
	if t.hasBeside(span, above, pin.Above) {
		found.sides++
	}
	if t.hasBeside(span, below, pin.Below) {
		found.sides++
	}
	return found, true
}

func (t *Text) matches(pin *sections.Pin) []match {
	probe, _ := parseMark(pin.Probe)
	var all []match
	for _, line := range t.linesWithSum(probe.sum) {
		if found, matches := t.matchAt(pin, probe, line); matches {
			all = append(all, found)
		}
	}
	return all
}

// HasLinesOf reports whether the text has the pinned lines anywhere, even if only as a copy.
func (t *Text) HasLinesOf(pin *sections.Pin) bool { return len(t.matches(pin)) > 0 }

// sidesNeeded returns on how many sides a match must have the pin's surroundings: one for each reason to doubt it.
func sidesNeeded(doubts ...bool) int {
	const bothSides = 2
	needed := 0
	for _, doubted := range doubts {
		if doubted {
			needed++
		}
	}
	return min(needed, bothSides)
}

// best returns the one match that has the most of its surroundings, if that is enough.
func best(matches []match, needed int) (match, bool) {
	if len(matches) == 0 {
		return match{}, false
	}
	top := slices.MaxFunc(matches, func(a, b match) int { return a.sides - b.sides })
	hasRival := slices.ContainsFunc(matches, func(other match) bool { return other != top && other.sides == top.sides })
	return top, top.sides >= needed && !hasRival
}

// Find returns where the pinned lines are in their own file, if they are there unchanged.
// It never takes a copy for them, nor trivial lines that have none of their surroundings.
func (t *Text) Find(pin *sections.Pin) (Span, bool) {
	matches := t.matches(pin)
	if len(matches) == 0 {
		return Span{}, false
	}
	oneHasGone := len(matches) <= pin.Twins
	needed := sidesNeeded(matches[0].trivial, pin.Twins > 0, oneHasGone)
	if found, sure := best(matches, needed); sure {
		return found.Span, found.sides > 0 || !t.IsEditedInPlace(pin, t, found.Span)
	}
	// When a brace goes, the next one may take its place and one of its sides.
	mayBeTheNext := matches[0].trivial && oneHasGone
	if found, sure := best(matches, 1); sure && !mayBeTheNext && t.keepsALandmark(found.Span, pin) && t.fitsBetween(found.Span, pin) {
		return found.Span, true
	}
	if found, sure := byRank(matches, pin); sure && t.fitsBetween(found.Span, pin) {
		return found.Span, true
	}
	inPlace := slices.ContainsFunc(matches, func(found match) bool { return found.Span == spanOf(pin) })
	return spanOf(pin), inPlace && needed == 0
}

// byRank returns the match that has as many twins above it as the pinned lines had, if none has come or gone.
// One line, or trivial lines, may leave one place and come to another, so those must also have kept a side or their place.
func byRank(matches []match, pin *sections.Pin) (match, bool) {
	if len(matches) != pin.Twins+1 || pin.TwinsAbove < 0 || pin.TwinsAbove > pin.Twins {
		return match{}, false
	}
	found := matches[pin.TwinsAbove]
	isTelling := !found.trivial && (found.length() > 1 || found.Span == spanOf(pin))
	return found, isTelling || found.sides > 0
}

// fitsBetween reports whether a span is where the pinned lines can be, going by those of their surroundings that
// are left. It is not if it lies outside them: then it is a twin of lines that have gone.
func (t *Text) fitsBetween(span Span, pin *sections.Pin) bool {
	first, hasFirst := t.onlyLineBeside(above, pin.Above)
	last, hasLast := t.onlyLineBeside(below, pin.Below)
	return (!hasFirst || first <= span.First) && (!hasLast || last >= span.Last)
}

// keepsALandmark reports whether one side of a span is enough to tell it from its twins.
func (t *Text) keepsALandmark(span Span, pin *sections.Pin) bool {
	return t.isSingledOut(span, above, pin.Above) || t.isSingledOut(span, below, pin.Below)
}

// isSingledOut reports whether a span has the recorded lines on one side, and they stand nowhere else.
func (t *Text) isSingledOut(span Span, beside side, recorded string) bool {
	wanted, _ := parseMark(recorded)
	wasUnique := 0 < wanted.lines && wanted.lines < mostSurroundings
	return wasUnique && t.hasBeside(span, beside, recorded) && t.isLandmark(beside(span, wanted.lines))
}

// Estimate returns the lines that stand where the pinned ones stood, going by their surroundings
// and else by their numbers. It returns false if the lines were removed, with nothing in their place.
func (t *Text) Estimate(pin *sections.Pin) (Span, bool) {
	const mostGrowth = 100
	length := spanOf(pin).length()
	first, hasFirst := t.onlyLineBeside(above, pin.Above)
	last, hasLast := t.onlyLineBeside(below, pin.Below)
	span := spanOf(pin)
	switch {
	case hasFirst && hasLast && last >= first-1 && last-first < length+mostGrowth:
		span = Span{first, last}
	case hasFirst:
		span = spanFrom(first, length)
	case hasLast:
		span = spanFrom(last-length+1, length)
	}
	span = Span{max(span.First, 1), min(span.Last, t.Len())}
	return span, t.Has(span)
}

// Resembles reports whether a span has a pin's surroundings on either side, or its longest line. An estimate with neither is only a guess.
func (t *Text) Resembles(span Span, pin *sections.Pin) bool {
	probe, _ := parseMark(pin.Probe)
	hasLongestLine := slices.ContainsFunc(t.linesWithSum(probe.sum), span.Contains)
	return hasLongestLine || t.hasBeside(span, above, pin.Above) || t.hasBeside(span, below, pin.Below)
}

// IsEditedInPlace reports whether some of the pinned lines still stand between their surroundings, and the rest have changed.
// other has all of them at a span. That is then a copy which was made since, and not where they have moved.
func (t *Text) IsEditedInPlace(pin *sections.Pin, other *Text, copied Span) bool {
	place, replaced := t.Estimate(pin)
	if !replaced || !t.hasBeside(place, above, pin.Above) || !t.hasBeside(place, below, pin.Below) || (other == t && place.Contains(copied.First)) {
		return false
	}
	for line := copied.First; line <= copied.Last; line++ {
		if !other.isTrivial(Span{line, line}) && slices.ContainsFunc(t.linesWithSum(other.sums[line-1]), place.Contains) {
			return true
		}
	}
	return false
}

// onlyLineBeside returns the line that has the recorded surroundings on one side, if just one has.
func (t *Text) onlyLineBeside(beside side, recorded string) (int, bool) {
	if wanted, _ := parseMark(recorded); wanted.lines == 0 {
		return 0, false // More may have been added at the start or the end of the text.
	}
	var found []int
	for line := range t.Len() + 2 {
		if t.hasBeside(Span{line, line}, beside, recorded) {
			found = append(found, line)
		}
	}
	if len(found) != 1 {
		return 0, false
	}
	return found[0], true
}

// Carry returns where a span of this text is in a later one, if it is there unchanged.
// With both texts at hand, it can follow even trivial lines.
func (t *Text) Carry(span Span, later *Text) (Span, bool) {
	pin := t.Pin(span)
	if found, unchanged := later.Find(&pin); unchanged {
		return found, true
	}
	before := strings.Join(t.lines, "\n") + "\n"
	after := strings.Join(later.lines, "\n") + "\n"
	first := span.First
	linesAbove, counted := 0, 0
	for _, edit := range udiff.Lines(before, after) {
		linesAbove += strings.Count(before[counted:edit.Start], "\n")
		counted = edit.Start
		linesRemoved := strings.Count(before[edit.Start:edit.End], "\n")
		switch {
		case linesAbove+linesRemoved < span.First: // The edit is above the span.
			first += strings.Count(edit.New, "\n") - linesRemoved
		case linesAbove < span.Last: // The edit touches the span.
			return Span{}, false
		}
	}
	carried := spanFrom(first, span.length())
	return carried, later.Has(carried)
}
