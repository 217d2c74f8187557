package setup

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

// Program returns how other programs should start this one. That is its full path.
// For a shared file it is the bare name, if PATH leads to this same program.
func Program(shared bool) (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	if strings.Contains(program, "go-build") {
		return "", fmt.Errorf("this copy is one that `go run` will delete; run `go install ./cmd/whiteboard`, and then that copy")
	}
	found, _ := exec.LookPath("whiteboard")
	onPath, _ := os.Stat(found)
	own, _ := os.Stat(program)
	if shared && os.SameFile(onPath, own) {
		return "whiteboard", nil
	}
	return program, nil
}

// Snippet returns what a client's own settings need to reach the stdio bridge.
// An empty address leaves the bridge to find or start a server.
func Snippet(clientName, program, address string) string {
	args := []string{"stdio"}
	if address != "" {
		args = append(args, "--url", address)
	}
	words, _ := json.Marshal(args) // Strings cannot fail.
	command, _ := json.Marshal(program)
	if clientName == "codex" {
		return fmt.Sprintf("# Add to ~/.codex/config.toml\n[mcp_servers.whiteboard]\ncommand = %s\nargs = %s\ntool_timeout_sec = 3700", command, words)
	}
	return fmt.Sprintf("{\n  \"mcpServers\": {\n    \"whiteboard\": {\"command\": %s, \"args\": %s}\n  }\n}", command, words)
}

// SnippetFile names the file that a client's JSON snippet belongs in, or "" for any other client.
func SnippetFile(clientName string) string {
	switch clientName {
	case "gemini":
		return "~/.gemini/settings.json"
	case "cursor":
		return "~/.cursor/mcp.json"
	}
	return ""
}

// SystemdUnit returns a user unit that keeps a server running.
func SystemdUnit(program string) string {
	// systemd expands % and $, unless they are doubled.
	quoted := strings.NewReplacer("%", "%%", "$", "$$").Replace(strconv.Quote(program))
	return `# Save as ~/.config/systemd/user/whiteboard.service, then:
#   systemctl --user enable --now whiteboard
[Unit]
Description=Whiteboard

[Service]
ExecStart=` + quoted + ` serve
Restart=on-failure

[Install]
WantedBy=default.target`
}
