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

// Verify judges a source, and reports whether that cites lines of a file at all.
func (w *Workspace) Verify(ctx context.Context, source string) (Verdict, bool) {
	cited, cites := sections.ParseCitation(source)
	cited.Path = path.Clean(strings.ReplaceAll(cited.Path, `\`, "/"))
	if !cites || !w.isFile(ctx, cited) {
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
		name = w.renamed(ctx, cited)
		text, err = w.ReadFile(name)
	}
	switch present := splitLines(text); {
	case errors.Is(err, fs.ErrNotExist):
		return Verdict{Note: "the file is gone"}, true
	case err != nil:
		return Verdict{Note: err.Error()}, true
	case cited.Commit != "":
		return w.compare(ctx, cited, name, present), true
	case cited.Last > len(present):
		return Verdict{Note: fmt.Sprintf("the file ends at line %d", len(present))}, true
	}
	return Verdict{Holds: true}, true
}

var hostName = regexp.MustCompile(`^[^.]*$|\.(\d+|com|org|net|io|dev|app|local|internal|lan|svc|cloud)$`)

// isFile tells a citation from a host with its port, and from words that end in one.
func (w *Workspace) isFile(ctx context.Context, cited sections.Citation) bool {
	if cited.Commit != "" || w.exists(cited.Path) {
		return true
	}
	if strings.Contains(cited.Path, " ") || (!strings.Contains(cited.Path, "/") && hostName.MatchString(cited.Path)) {
		known, _ := w.git(ctx, "log", "-1", "--format=%h", "--", cited.Path)
		return known != ""
	}
	return true
}

func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(storage.NormalizeLineEnds(text), "\n"), "\n")
}

// renamed returns what a cited file is called now, or else its old name.
func (w *Workspace) renamed(ctx context.Context, cited sections.Citation) string {
	out, _ := w.git(ctx, "diff", "--find-renames", "--diff-filter=R", "--name-status", "-z", cited.Commit+"^{commit}", "--")
	for row := range slices.Chunk(strings.Split(out, "\x00"), 3) {
		if len(row) == 3 && row[1] == cited.Path {
			return row[2]
		}
	}
	return cited.Path
}

func (w *Workspace) compare(ctx context.Context, cited sections.Citation, name string, present []string) Verdict {
	listed, err := w.git(ctx, "ls-tree", cited.Commit+"^{commit}", "--", cited.Path)
	if err != nil {
		return Verdict{Note: "its commit is not in this repository"}
	}
	var original []string
	if fields := strings.Fields(listed); len(fields) > 2 && fields[1] == "blob" {
		text, _ := w.git(ctx, "cat-file", "blob", fields[2])
		original = splitLines(text)
	}
	if cited.Last > len(original) {
		return Verdict{Note: "those lines did not exist at its commit"}
	}
	lines := original[cited.First-1 : cited.Last]
	now, kept := follow(original, present, cited.First, cited.Last)
	// A diff takes a block that has moved far for a removed one. One that is unique can still be found.
	if found := occurrences(lines, present); !kept && len(found) > 0 && len(occurrences(lines, original)) == 1 {
		now, kept = found[0], true
	}
	switch {
	case !kept:
		return Verdict{Note: "the lines have changed since its commit"}
	case name == cited.Path && now == cited.First:
		return Verdict{Holds: true}
	}
	return Verdict{Holds: true, Note: fmt.Sprintf("moved to %s:%d-%d", name, now, now+len(lines)-1)}
}

// follow returns the line at which a range starts now, if no edit has touched it.
func follow(original, present []string, first, last int) (now int, kept bool) {
	before := strings.Join(original, "\n") + "\n"
	now = first
	for _, edit := range udiff.Lines(before, strings.Join(present, "\n")+"\n") {
		above, removed := strings.Count(before[:edit.Start], "\n"), strings.Count(before[edit.Start:edit.End], "\n")
		if above+removed < first {
			now += strings.Count(edit.New, "\n") - removed
		} else if above < last {
			return 0, false
		}
	}
	return now, true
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
