package hooks

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
)

// ToolPrefix starts the names under which Claude Code knows the tools. Only the
// server registered under this name, and the plugin's, are ever given a token.
const ToolPrefix = "mcp__whiteboard__"

// EditingTools are Claude Code's tools that change a file.
var EditingTools = []string{"Edit", "Write", "MultiEdit", "NotebookEdit"}

// readingTool is Claude Code's tool that shows a file.
const readingTool = "Read"

// claude is the dialect of Claude Code.
type claude struct{}

func (claude) readEvent(input io.Reader) (Event, error) {
	var event Event
	err := json.NewDecoder(input).Decode(&event)
	event.startDir = os.Getenv("CLAUDE_PROJECT_DIR")
	return event, err
}

func (claude) writeAnswer(output io.Writer, _ Event, answer Answer) error {
	return json.NewEncoder(output).Encode(answer)
}

// beginWait reports whether a waiter should run, and then tells the client not to wait for it.
// Under -p the client ignores asyncRewake, but it heeds this line.
func (claude) beginWait(output io.Writer) bool {
	if isHeadless(os.Getenv("CLAUDE_CODE_ENTRYPOINT"), os.Getenv("CLAUDE_CODE_SESSION_ATTENDED")) {
		return false
	}
	_, err := fmt.Fprintln(output, `{"async":true}`)
	return err == nil
}

// isHeadless reports whether Claude Code ends after its last turn, so that a waiter would only delay it.
// A session inherits the entry point of whatever started it, but only one in a terminal keeps "cli".
func isHeadless(entryPoint, attended string) bool {
	if attended == "" { // an older version
		return strings.HasPrefix(entryPoint, "sdk")
	}
	return attended == "0" && entryPoint != "cli"
}

func (claude) hasOtherServer(dir, address string) bool {
	entries := ClaudeEntries(dir)
	if len(entries) == 0 {
		return false
	}
	named := entries[0].Address()
	return named != "" && !client.IsSameServer(named, address)
}

func (claude) toolUse(event Event) toolUse {
	for _, prefix := range []string{ToolPrefix, PluginToolPrefix} {
		if name, isOurs := strings.CutPrefix(event.Tool, prefix); isOurs {
			return toolUse{operation: tools.Named(name), result: resultText(event.ToolResponse)}
		}
	}
	use := toolUse{result: gjson.GetBytes(event.ToolResponse, "stdout").String()}
	var input fileInput
	err := json.Unmarshal(event.ToolInput, &input)
	file := cmp.Or(input.File, input.Notebook)
	switch {
	case err != nil || file == "":
	case event.Tool == readingTool:
		use.reads = []string{file}
	case slices.Contains(EditingTools, event.Tool):
		use.edits = []fileEdit{{file: file, apply: input.apply}}
	}
	return use
}

// resultText returns the text of a tool's result, which comes as a list of blocks or as a string.
func resultText(response json.RawMessage) string {
	result := gjson.ParseBytes(response)
	if result.Type == gjson.String {
		return result.String()
	}
	if result.IsObject() {
		result = result.Get("content")
	}
	return result.Get("0.text").String()
}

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

// apply returns what an edit would make of a file's text. For a notebook, it only shows which lines would change.
func (in fileInput) apply(text string) string {
	switch {
	case in.Notebook != "":
		return in.withoutCell(text)
	case in.Content != nil:
		return *in.Content
	}
	for _, edit := range append(in.Edits, in.replacement) {
		text = edit.apply(text)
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
