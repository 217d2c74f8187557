package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"whiteboard/sections"
	"whiteboard/storage"
)

// Verdict says whether a source still holds in this checkout.
type Verdict struct {
	Holds bool `json:"holds"`
	// Note says why it does not, or where its lines have moved.
	Note string `json:"note,omitempty"`
}

// Verify judges a source. Its second result is false if the source cites no lines of a file.
func (w *Workspace) Verify(ctx context.Context, source string) (Verdict, bool) {
	cited, cites := sections.ParseCitation(source)
	cited.Path = path.Clean(strings.ReplaceAll(cited.Path, `\`, "/"))
	if !cites || !w.namesFile(ctx, cited) {
		return Verdict{}, false
	}
	if cited.First < 1 || cited.Last < cited.First {
		return Verdict{Note: "that is no range of lines"}, true
	}
	if cited.Commit != "" && !sections.IsHash(cited.Commit) {
		return Verdict{Note: "its commit is not a hexadecimal hash"}, true
	}
	name := cited.Path
	text, err := w.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) && cited.Commit != "" {
		name = w.presentName(ctx, cited)
		text, err = w.ReadFile(name)
	}
	present := splitLines(text)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Verdict{Note: "the file is gone"}, true
	case err != nil:
		return Verdict{Note: err.Error()}, true
	case cited.Commit != "":
		return w.compareWithCommit(ctx, cited, name, present), true
	case cited.Last > len(present):
		return Verdict{Note: fmt.Sprintf("the file ends at line %d", len(present))}, true
	}
	return Verdict{Holds: true}, true
}

// hostName matches a name that has no dot, or that ends as an IP address or a common domain does.
var hostName = regexp.MustCompile(`^[^.]*$|\.(\d+|com|org|net|io|dev|app|local|internal|lan|svc|cloud)$`)

// namesFile reports whether a citation's path is meant as a file. A host with a port, or
// words that end in a number, have the same form. They count only if git has known such a file.
func (w *Workspace) namesFile(ctx context.Context, cited sections.Citation) bool {
	if cited.Commit != "" || w.exists(cited.Path) {
		return true
	}
	looksLikeWords := strings.Contains(cited.Path, " ")
	looksLikeHost := !strings.Contains(cited.Path, "/") && hostName.MatchString(cited.Path)
	if !looksLikeWords && !looksLikeHost {
		return true
	}
	lastCommit, _ := w.git(ctx, "log", "-1", "--format=%h", "--", cited.Path)
	return lastCommit != ""
}

func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(storage.NormalizeLineEnds(text), "\n"), "\n")
}

// presentName returns what a cited file is called now, or else its old name.
func (w *Workspace) presentName(ctx context.Context, cited sections.Citation) string {
	out, _ := w.git(ctx, "diff", "--find-renames", "--diff-filter=R", "--name-status", "-z", cited.Commit+"^{commit}", "--")
	// A row holds a status, the old name and the new name.
	for row := range slices.Chunk(strings.Split(out, "\x00"), 3) {
		if len(row) == 3 && row[1] == cited.Path {
			return row[2]
		}
	}
	return cited.Path
}

// compareWithCommit looks for the cited lines, as they were at the cited commit, in the file's present lines.
func (w *Workspace) compareWithCommit(ctx context.Context, cited sections.Citation, name string, present []string) Verdict {
	original, err := w.linesAtCommit(ctx, cited)
	if err != nil {
		return Verdict{Note: "its commit is not in this repository"}
	}
	if cited.Last > len(original) {
		return Verdict{Note: "those lines did not exist at its commit"}
	}
	start, found := locateByDiff(original, present, cited.First, cited.Last)
	if !found {
		// A diff shows a block that has moved far as removed.
		start, found = locateByText(original, present, cited.First, cited.Last)
	}
	switch {
	case !found:
		return Verdict{Note: "the lines have changed since its commit"}
	case name == cited.Path && start == cited.First:
		return Verdict{Holds: true}
	}
	end := start + cited.Last - cited.First
	return Verdict{Holds: true, Note: fmt.Sprintf("moved to %s:%d-%d", name, start, end)}
}

// linesAtCommit returns no lines if the commit has no such file, and an error if the commit is unknown.
func (w *Workspace) linesAtCommit(ctx context.Context, cited sections.Citation) ([]string, error) {
	entry, err := w.git(ctx, "ls-tree", cited.Commit+"^{commit}", "--", cited.Path)
	if err != nil {
		return nil, err
	}
	fields := strings.Fields(entry) // The mode, the type, the hash and the name.
	if len(fields) < 3 || fields[1] != "blob" {
		return nil, nil
	}
	text, _ := w.git(ctx, "cat-file", "blob", fields[2])
	return splitLines(text), nil
}

// locateByDiff returns the line at which a range of the original starts now, if no edit has touched it.
func locateByDiff(original, present []string, first, last int) (start int, found bool) {
	before := strings.Join(original, "\n") + "\n"
	after := strings.Join(present, "\n") + "\n"
	start = first
	for _, edit := range udiff.Lines(before, after) {
		linesAbove := strings.Count(before[:edit.Start], "\n")
		linesRemoved := strings.Count(before[edit.Start:edit.End], "\n")
		switch {
		case linesAbove+linesRemoved < first: // The edit is above the range.
			start += strings.Count(edit.New, "\n") - linesRemoved
		case linesAbove < last: // The edit touches the range.
			return 0, false
		}
	}
	return start, true
}

// locateByText returns the first line at which the text of a range starts now. The text must
// have been unique in the original, since otherwise a match could be one of its copies.
func locateByText(original, present []string, first, last int) (start int, found bool) {
	block := original[first-1 : last]
	starts := occurrences(block, present)
	if len(starts) == 0 || len(occurrences(block, original)) > 1 {
		return 0, false
	}
	return starts[0], true
}

// occurrences returns the numbers of the lines at which a block starts.
func occurrences(block, lines []string) []int {
	var starts []int
	for i := 0; i+len(block) <= len(lines); i++ {
		if slices.Equal(lines[i:i+len(block)], block) {
			starts = append(starts, i+1)
		}
	}
	return starts
}
