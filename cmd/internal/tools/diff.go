package tools

import (
	"slices"
	"strings"
)

// diff writes a unified diff for a reader that has the earlier text.
func (t *text) diff(unified string) { t.fenced("diff", shortenDiff(unified)) }

// shortenDiff keeps each added line whole. An unchanged line only shows where a change is, so its
// start is enough. Of a line that was replaced, it keeps the part that differs.
func shortenDiff(unified string) string {
	const contextChars = 24
	lines := strings.Split(strings.TrimSuffix(unified, "\n"), "\n")
	short := slices.Clone(lines)
	for i := 0; i < len(lines); i++ {
		if strings.HasPrefix(lines[i], " ") {
			short[i] = startOf(lines[i], contextChars)
		}
		removed := countMarked(lines[i:], "-")
		added := countMarked(lines[i+removed:], "+")
		for n := range min(removed, added) {
			short[i+n] = "-" + differingPart(lines[i+n][1:], lines[i+removed+n][1:])
		}
		i += max(0, removed+added-1)
	}
	return strings.Join(short, "\n")
}

// countMarked returns how many of the first lines start with a mark.
func countMarked(lines []string, mark string) int {
	count := 0
	for count < len(lines) && strings.HasPrefix(lines[count], mark) {
		count++
	}
	return count
}

// differingPart returns a line with an ellipsis for most of the start and the end that it shares with its replacement.
func differingPart(line, replacement string) string {
	// kept is how much stays on either side of the difference. Leaving out less than that is not worth an ellipsis.
	const kept = 10
	before, after := []rune(line), []rune(replacement)
	shortest := min(len(before), len(after))
	start, end := 0, 0
	for start < shortest && before[start] == after[start] {
		start++
	}
	for start+end < shortest && before[len(before)-1-end] == after[len(after)-1-end] {
		end++
	}
	if end > 2*kept {
		before = append(before[:len(before)-end+kept], '…')
	}
	if start > 2*kept {
		return "…" + string(before[start-kept:])
	}
	return string(before)
}
