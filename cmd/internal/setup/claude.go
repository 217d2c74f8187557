// Package setup connects clients to a server, and finds out why one is not connected.
package setup

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/hooks"
	"whiteboard/rooms"
)

// Scope is a pair of Claude Code's files.
type Scope struct {
	// Name is user or project.
	Name string
	// Servers is the file that lists MCP servers.
	Servers string
	// Settings is the file that lists hooks.
	Settings string
}

// UserScope returns the files that apply to all of the user's projects.
func UserScope() (Scope, error) {
	if dir := os.Getenv("CLAUDE_CONFIG_DIR"); dir != "" {
		return Scope{Name: "user", Servers: filepath.Join(dir, ".claude.json"), Settings: filepath.Join(dir, "settings.json")}, nil
	}
	home, err := os.UserHomeDir()
	return Scope{Name: "user", Servers: filepath.Join(home, ".claude.json"), Settings: filepath.Join(home, ".claude", "settings.json")}, err
}

// ProjectScope returns the files that a project shares with everyone who works on it.
func ProjectScope(root string) Scope {
	return Scope{Name: "project", Servers: filepath.Join(root, ".mcp.json"), Settings: filepath.Join(root, ".claude", "settings.json")}
}

// Claude returns the edits that connect Claude Code to a server. With an empty
// address, they disconnect it. Everything else in the files is kept.
func Claude(scope Scope, program, address string) ([]Edit, error) {
	servers, err := planEdit(scope.Servers, func(text string) (string, error) { return setServer(text, address) })
	if err != nil {
		return nil, err
	}
	settings, err := planEdit(scope.Settings, func(text string) (string, error) { return setClaudeHooks(text, program, address) })
	if err != nil {
		return nil, err
	}
	return append(servers, settings...), nil
}

const (
	// serverName is the only name under which the hooks recognise the server's tools.
	serverName = "whiteboard"
	serverKey  = "mcpServers." + serverName
)

// setServer returns the JSON text with the server registered. An empty address removes the server.
func setServer(text, address string) (string, error) {
	if address == "" {
		return deleteWithEmptyParent(text, serverKey)
	}
	var err error
	registered, _ := client.Canonical(gjson.Get(text, serverKey+".url").String())
	if registered != address {
		// The entry of another server is dropped whole, because its headers may hold that server's secrets.
		text, err = sjson.Delete(text, serverKey)
		if err != nil {
			return "", err
		}
	}
	text, err = sjson.Set(text, serverKey+".type", "http")
	if err != nil {
		return "", err
	}
	return sjson.Set(text, serverKey+".url", address+"/mcp")
}

// claudeEvents are the events of Claude Code that run `whiteboard hook`.
var claudeEvents = []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SubagentStop", "SessionEnd"}

// setClaudeHooks returns the JSON text with our hooks. An empty address removes them.
func setClaudeHooks(text, program, address string) (string, error) {
	if address == "" {
		return setHooks(text, claudeEvents, nil)
	}
	return setHooks(text, claudeEvents, func(event string) hookGroup { return claudeGroup(event, program, address) })
}

// claudeGroup returns the hooks that this program needs for an event.
func claudeGroup(event, program, address string) hookGroup {
	const secondsInADay = 24 * 60 * 60
	// With exec, the hook's parent process is the client, so the hook can see when the client ends.
	command := fmt.Sprintf("exec %s hook --url %s", rooms.ShellQuote(program), rooms.ShellQuote(address))
	group := hookGroup{Hooks: []hookHandler{{Type: "command", Command: command, Timeout: 30}}}
	switch event {
	case "PreToolUse":
		group.Matcher = hooks.ToolPrefix + ".*|" + strings.Join(hooks.EditingTools, "|")
	case "Stop":
		group.Hooks = append(group.Hooks, hookHandler{
			Type:          "command",
			Command:       command + " --wait",
			Timeout:       secondsInADay,
			AsyncRewake:   true,
			RewakeMessage: "Something has arrived for you.",
			RewakeSummary: "Whiteboard has something for you",
		})
	}
	return group
}
