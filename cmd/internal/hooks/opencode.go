package hooks

import (
	"encoding/json"
	"io"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
)

// OpenCodeToolPrefix starts the names under which OpenCode knows the tools.
const OpenCodeToolPrefix = "whiteboard_"

// openCode is the dialect of our plugin for OpenCode, which uses Claude Code's names for events and answers.
// A sub-agent is a session whose id is its parent's and its own, with a slash between.
type openCode struct{}

// notInToolName matches what OpenCode turns into an underscore when it names a server's tools.
var notInToolName = regexp.MustCompile(`[^\w-]`)

func (openCode) readEvent(input io.Reader) (Event, error) {
	var given struct {
		Event
		// Servers are the MCP servers of all of OpenCode's settings, with their variables filled in.
		Servers map[string]json.RawMessage `json:"servers"`
	}
	err := json.NewDecoder(input).Decode(&given)
	event := given.Event
	event.dropsContext = event.Name == "PreToolUse" || event.Source == "compact"
	event.takesDeferred = event.Name == "PostToolUse" || event.Name == "UserPromptSubmit"
	// A tool's name does not always tell its server: whiteboard_board could have a tool named read.
	var owners []string
	for name := range given.Servers {
		if strings.HasPrefix(event.Tool, notInToolName.ReplaceAllString(name, "_")+"_") {
			owners = append(owners, name)
		}
	}
	if len(owners) == 1 && owners[0] == tools.Service {
		event.server = new(client.OpenCodeRegistration(gjson.ParseBytes(given.Servers[tools.Service]), nil))
	}
	return event, err
}

func (openCode) writeAnswer(output io.Writer, event Event, answer Answer) error {
	return claude{}.writeAnswer(output, event, answer)
}

// hasOtherServer has nothing to add to the event's own account of the server.
func (openCode) hasOtherServer(_, _ string) bool { return false }

func (openCode) toolUse(event Event) toolUse {
	if event.server != nil {
		return toolUse{operation: tools.Named(strings.TrimPrefix(event.Tool, OpenCodeToolPrefix)), result: resultText(event.ToolResponse)}
	}
	input := gjson.ParseBytes(event.ToolInput)
	file := input.Get("filePath").String()
	switch event.Tool {
	case "read":
		return toolUse{reads: []string{file}}
	case "write":
		return toolUse{edits: []fileEdit{overwriting(file, input.Get("content").String())}}
	case "edit":
		change := replacement{Old: input.Get("oldString").String(), New: input.Get("newString").String(), All: input.Get("replaceAll").Bool()}
		return toolUse{edits: []fileEdit{{file: file, apply: change.apply}}}
	case "apply_patch":
		return toolUse{edits: editsOfPatch("", input.Get("patchText").String())}
	case "bash":
		return toolUse{result: resultText(event.ToolResponse)}
	}
	return toolUse{}
}
