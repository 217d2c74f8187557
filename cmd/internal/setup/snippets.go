package setup

import (
	"encoding/json"
	"fmt"
)

// CursorSnippet returns what Cursor's settings need to reach the stdio bridge.
// An empty address leaves the bridge to find or start a server.
func CursorSnippet(program, address string) string {
	args := []string{"stdio"}
	if address != "" {
		args = append(args, "--url", address)
	}
	// Cursor starts a bridge in the home folder.
	args = append(args, "--dir", "${workspaceFolder}")
	words, _ := json.Marshal(args) // Strings cannot fail.
	command, _ := json.Marshal(program)
	return fmt.Sprintf("{\n  \"mcpServers\": {\n    \"whiteboard\": {\"command\": %s, \"args\": %s}\n  }\n}", command, words)
}
