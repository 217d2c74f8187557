package hooks

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"whiteboard/storage"
)

// EditingTools are Claude Code's tools that change a file.
var EditingTools = []string{"Edit", "Write", "MultiEdit", "NotebookEdit"}

// readingTool is Claude Code's tool that shows a file.
const readingTool = "Read"

// fileInput is the input of any tool that reads or changes a file.
type fileInput struct {
	File string `json:"file_path"`
	replacement
	Edits   []replacement `json:"edits"`
	Content *string       `json:"content"`

	Notebook string `json:"notebook_path"`
	Cell     string `json:"cell_id"`
	Mode     string `json:"edit_mode"`
}

type replacement struct {
	Old string `json:"old_string"`
	New string `json:"new_string"`
	All bool   `json:"replace_all"`
}

// fileInput returns the input of the event's tool, with the absolute path of its file. That is empty if it has none.
func (h *hook) fileInput() (input fileInput, file string) {
	err := json.Unmarshal(h.ToolInput, &input)
	file = cmp.Or(input.File, input.Notebook)
	if err != nil || file == "" {
		return input, ""
	}
	if !filepath.IsAbs(file) {
		file = filepath.Join(h.Dir, file)
	}
	return input, file
}

// editedPaths returns the repository-relative path of an editing tool's file.
func (h *hook) editedPaths() []string {
	_, file := h.fileInput()
	if file == "" || !slices.Contains(EditingTools, h.Tool) {
		return nil
	}
	if relative, inside := h.Workspace.Relative(file); inside {
		return []string{relative}
	}
	return nil
}

// apply returns what an edit would make of a file's text. For a notebook, it only shows which lines would change.
func (in fileInput) apply(text string) string {
	text = storage.NormalizeLineEnds(text)
	switch {
	case in.Notebook != "":
		return in.withoutCell(text)
	case in.Content != nil:
		return *in.Content
	}
	for _, edit := range append(in.Edits, in.replacement) {
		times := 1
		if edit.All {
			times = -1
		}
		if edit.Old != "" {
			text = strings.Replace(text, storage.NormalizeLineEnds(edit.Old), edit.New, times)
		}
	}
	return text
}

// withoutCell takes out the cell that is replaced or deleted. A cell that has no id is named by its number.
func (in fileInput) withoutCell(notebook string) string {
	for number, cell := range gjson.Get(notebook, "cells").Array() {
		isNamed := cell.Get("id").String() == in.Cell || in.Cell == fmt.Sprint("cell-", number)
		if isNamed && in.Mode != "insert" {
			return notebook[:cell.Index] + notebook[cell.Index+len(cell.Raw):]
		}
	}
	return notebook
}
