package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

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
	if !cites || (!strings.ContainsAny(cited.Path, "./") && cited.Commit == "" && !w.exists(cited.Path)) { // such as localhost:8080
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
		return Verdict{Note: fmt.Sprintf("the file has only %d lines", len(present))}, true
	}
	return Verdict{Holds: true}, true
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
	found := occurrences(lines, present)
	// A line as common as "}" has not moved just because another like it is left.
	switch {
	case name == cited.Path && slices.Contains(found, cited.First):
		return Verdict{Holds: true}
	case len(found) < len(occurrences(lines, original)):
		return Verdict{Note: "the lines have changed since its commit"}
	}
	nearest := slices.MinFunc(found, func(a, b int) int { return max(a-cited.First, cited.First-a) - max(b-cited.First, cited.First-b) })
	return Verdict{Holds: true, Note: fmt.Sprintf("moved to %s:%d-%d", name, nearest, nearest+len(lines)-1)}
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
