package main

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

// history is a repository with two releases as its commits. It says what git makes of a span, and shares no code with verify.
type history struct{ user }

// add commits a folder as the next release.
func (h history) add(folder string) {
	h.git("--work-tree", folder, "add", "--all", "--force")
	h.git("commit", "--quiet", "--message", "Import "+folder)
}

// fileDiff is what became of a file. The zero value is that of an unchanged one.
type fileDiff struct {
	renamedTo string
	hunks     []hunk
}

// hunk replaces some lines, from start on. One that removes none adds its lines after start.
type hunk struct{ start, removed, added int }

var (
	diffHeader = regexp.MustCompile(`^diff --git a/(.*) b/(.*)`)
	hunkHeader = regexp.MustCompile(`^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@`)
)

// diff returns the changes to each file, by its old path.
func (h history) diff() map[string]fileDiff {
	return parseDiff(h.git("diff", "--histogram", "--find-renames", "-l0", "--unified=0", "HEAD~", "HEAD"))
}

func parseDiff(patch string) map[string]fileDiff {
	number := func(digits string) int {
		value, _ := strconv.Atoi(cmp.Or(digits, "1")) // git leaves out a count of 1.
		return value
	}
	diffs := map[string]fileDiff{}
	var name string
	for line := range strings.Lines(patch) {
		if found := diffHeader.FindStringSubmatch(line); found != nil {
			name = found[1]
			diffs[name] = fileDiff{renamedTo: found[2]}
		}
		if found := hunkHeader.FindStringSubmatch(line); found != nil {
			file := diffs[name]
			file.hunks = append(file.hunks, hunk{number(found[1]), number(found[2]), number(found[3])})
			diffs[name] = file
		}
	}
	return diffs
}

// carry returns where a span is after the diff, unless a hunk touches it.
func (d fileDiff) carry(was span) (is span, untouched bool) {
	shift := 0
	for _, change := range d.hunks {
		lastBefore := change.start + max(change.removed-1, 0)
		firstAfter := change.start
		if change.removed == 0 {
			firstAfter++
		}
		switch {
		case lastBefore < was.first:
			shift += change.added - change.removed
		case firstAfter <= was.last:
			return span{}, false
		}
	}
	return span{cmp.Or(d.renamedTo, was.path), was.first + shift, was.last + shift}, true
}

// blamedLine is a line of `git blame -f -n` that comes from the first commit, with its path and number there.
var blamedLine = regexp.MustCompile(`^\^\w+ (\S+) +(\d+) `)

// traces reports whether git blame, following moves and ignoring indentation, takes each line with a word in it back to the cited one.
func (h history) traces(is, was span) bool {
	blame := h.git("blame", "-w", "-M", "-C", "-f", "-n", "-s", "HEAD", "--", is.path)
	lines := strings.Split(blame, "\n")
	if len(lines) < is.last {
		return false
	}
	traced := 0
	for i, line := range lines[is.first-1 : is.last] {
		origin := blamedLine.FindStringSubmatch(line)
		_, code, _ := strings.Cut(line, ") ")
		switch {
		case origin != nil && origin[1] == was.path && origin[2] == strconv.Itoa(was.first+i):
			traced++
		case plainWord.MatchString(code):
			return false
		}
	}
	return traced > 0
}
