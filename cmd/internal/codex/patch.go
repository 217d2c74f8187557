package codex

import (
	"slices"
	"strings"
)

// Change is what a patch of Codex's apply_patch tool does to one file.
type Change struct {
	File string
	// replacesAll is set if the file is deleted, or written anew with the lines that the hunks add.
	replacesAll bool
	hunks       []hunk
}

// hunk changes one run of lines.
type hunk struct {
	// after is a line somewhere above the run, or "".
	after string
	// lines each start with a space, a minus or a plus.
	lines []string
	atEnd bool
}

// ParsePatch returns a patch's changes. A move comes to two: the old file's hunks, and a new file in the place of any other.
func ParsePatch(patch string) []Change {
	var changes, destinations []Change
	for line := range strings.Lines(patch) {
		line = strings.TrimRight(line, "\r\n")
		header, file, _ := strings.Cut(line, ": ")
		file = strings.TrimSpace(file)
		switch {
		case header == "*** Update File":
			changes = append(changes, Change{File: file})
		case header == "*** Add File" || header == "*** Delete File":
			changes = append(changes, Change{File: file, replacesAll: true})
		case header == "*** Move to":
			destinations = append(destinations, Change{File: file, replacesAll: true})
		case strings.TrimRight(line, " \t") == "*** End Patch":
			return append(changes, destinations...)
		case len(changes) > 0:
			changes[len(changes)-1].addLine(line)
		}
	}
	return nil // Codex refuses a patch that has no end.
}

func (c *Change) addLine(line string) {
	if after, startsHunk := strings.CutPrefix(line, "@@"); startsHunk {
		c.hunks = append(c.hunks, hunk{after: strings.TrimSpace(after)})
		return
	}
	if len(c.hunks) == 0 {
		c.hunks = []hunk{{}}
	}
	last := &c.hunks[len(c.hunks)-1]
	switch line {
	case "*** End of File":
		last.atEnd = true
	case "":
		last.lines = append(last.lines, " ")
	default:
		last.lines = append(last.lines, line)
	}
}

// Apply returns what the change makes of a text whose lines end in LF. If a hunk does not fit, the text stays as it is.
func (c Change) Apply(text string) string {
	var lines []string
	if !c.replacesAll && text != "" {
		lines = strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	}
	var done, appended []string
	for _, h := range c.hunks {
		if h.after != "" {
			place := seek(lines, []string{h.after}, false)
			if place < 0 {
				return text
			}
			done = append(done, lines[:place+1]...)
			lines = lines[place+1:]
		}
		if len(h.oldLines()) == 0 {
			appended = append(appended, h.newLines(nil)...)
			continue
		}
		h, place := h.fit(lines)
		if place < 0 {
			return text
		}
		done = append(done, lines[:place]...)
		done = append(done, h.newLines(lines[place:])...)
		lines = lines[place+len(h.oldLines()):]
	}
	return strings.Join(slices.Concat(done, lines, appended, []string{""}), "\n")
}

// fit returns where a hunk starts in some lines, or -1. It drops an empty last line of the hunk if that is in the way.
func (h hunk) fit(lines []string) (hunk, int) {
	place := seek(lines, h.oldLines(), h.atEnd)
	last := len(h.lines) - 1
	if place < 0 && last > 0 && h.lines[last] == " " {
		h.lines = h.lines[:last]
		place = seek(lines, h.oldLines(), h.atEnd)
	}
	return h, place
}

func (h hunk) oldLines() []string {
	var old []string
	for _, line := range h.lines {
		if line[0] != '+' {
			old = append(old, line[1:])
		}
	}
	return old
}

// newLines returns what takes the place of the lines that the hunk matches, with which matched starts.
func (h hunk) newLines(matched []string) []string {
	var result []string
	for _, line := range h.lines {
		switch line[0] {
		case '+':
			result = append(result, line[1:])
		case '-':
			matched = matched[1:]
		default:
			result = append(result, matched[0])
			matched = matched[1:]
		}
	}
	return result
}

var plainPunctuation = strings.NewReplacer("‐", "-", "‑", "-", "‒", "-", "–", "-", "—", "-", "−", "-", "‘", "'", "’", "'", "“", `"`, "”", `"`, "\u00a0", " ")

// spellings are the ways in which Codex compares lines, strictest first.
var spellings = []func(string) string{
	func(line string) string { return line },
	func(line string) string { return strings.TrimRight(line, " \t") },
	strings.TrimSpace,
	func(line string) string { return plainPunctuation.Replace(strings.TrimSpace(line)) },
}

// seek returns where a run of lines first is, or -1.
func seek(lines, run []string, atEnd bool) int {
	last := len(lines) - len(run)
	first := 0
	if atEnd {
		first = max(0, last)
	}
	for _, spell := range spellings {
		isSame := func(a, b string) bool { return spell(a) == spell(b) }
		for place := first; place <= last; place++ {
			if slices.EqualFunc(lines[place:place+len(run)], run, isSame) {
				return place
			}
		}
	}
	return -1
}
