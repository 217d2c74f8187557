package hooks

import (
	"context"
	"encoding/json"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/codex"
	"whiteboard/cmd/internal/tools"
)

// codexDialect is the dialect of Codex, whose events and tool names are nearly Claude Code's.
type codexDialect struct{}

func (codexDialect) readEvent(input io.Reader) (Event, error) {
	var event Event
	err := json.NewDecoder(input).Decode(&event)
	// Codex's windows share one process, so nothing says which session a /clear has ended.
	if event.Source == "clear" {
		event.Source = "startup"
	}
	return event, err
}

func (codexDialect) writeAnswer(output io.Writer, event Event, answer Answer) error {
	switch specific := answer.Specific; {
	case specific == nil:
	case event.Name == "Stop":
		answer = Answer{Decision: "block", Reason: specific.Context}
	case specific.UpdatedInput != nil:
		specific.Permission = "allow" // Codex takes new arguments only with this. It still asks for any approval.
	}
	return claude{}.writeAnswer(output, event, answer)
}

// hasOtherServer is false only if Codex calls the server at address directly. A bridge counts as
// another server: it fills in its calls by itself, and so the hooks have no token to give it.
func (codexDialect) hasOtherServer(dir, address string) bool {
	files, _ := codex.ConfigFiles(dir)
	isRegistered := false
	for _, file := range files {
		config, _, err := codex.Read(file)
		server := config.Servers["whiteboard"]
		if err != nil || server.Command != "" || (server.URL != "" && !client.IsSameServer(server.URL, address)) {
			return true
		}
		isRegistered = isRegistered || server.URL != ""
	}
	return !isRegistered
}

func (codexDialect) toolUse(event Event) toolUse {
	if name, isOurs := strings.CutPrefix(event.Tool, ToolPrefix); isOurs {
		return toolUse{operation: tools.Named(name), result: resultText(event.ToolResponse)}
	}
	command := gjson.GetBytes(event.ToolInput, "command").String()
	switch event.Tool {
	case "apply_patch":
		return toolUse{edits: editsOfPatch("", command)}
	case "Bash":
		use := shellUse(command)
		use.result = resultText(event.ToolResponse)
		return use
	}
	return toolUse{}
}

func editsOfPatch(dir, patch string) []fileEdit {
	var edits []fileEdit
	for _, change := range codex.ParsePatch(patch) {
		edits = append(edits, fileEdit{file: joinUnlessAbsolute(dir, change.File), apply: change.Apply})
	}
	return edits
}

func joinUnlessAbsolute(dir, file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(dir, file)
}

// wake starts a turn in an idle thread. If that fails, the news stays in the inbox and rides on the agent's next call.
func (codexDialect) wake(ctx context.Context, event Event, words string) {
	const timeLimit = 30 * time.Second
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	_ = exec.CommandContext(ctx, "codex", "queue", "--thread="+event.SessionID, "--message="+words).Run()
}
