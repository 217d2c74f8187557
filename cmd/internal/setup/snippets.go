package setup

import (
	"encoding/json"
	"fmt"
)

// Snippet returns what a client's own settings need to reach the stdio bridge.
// An empty address leaves the bridge to find or start a server.
func Snippet(program, address string) string {
	args := []string{"stdio"}
	if address != "" {
		args = append(args, "--url", address)
	}
	if clientName == "cursor" { // It starts a bridge in the home folder.
		args = append(args, "--dir", "${workspaceFolder}")
	}
	words, _ := json.Marshal(args) // Strings cannot fail.
	command, _ := json.Marshal(program)
	return fmt.Sprintf("{\n  \"mcpServers\": {\n    \"whiteboard\": {\"command\": %s, \"args\": %s}\n  }\n}", command, words)
}

// SnippetFile names the file that a client's JSON snippet belongs in, or "" for any other client.
func SnippetFile(clientName string) string {
	if clientName == "cursor" {
		return "~/.cursor/mcp.json"
	}
	return ""
}
