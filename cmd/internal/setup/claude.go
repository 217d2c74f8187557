// Package setup connects clients to a server, and finds out why one is not connected.
package setup

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/hooks"
)

// Scope is a pair of Claude Code's files.
type Scope struct {
	// Name is user or project.
	Name string
	// Servers is the file that lists MCP servers.
	Servers string
	// Settings is the file that lists hooks and permissions.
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
	settings, err := planEdit(scope.Settings, func(text string) (string, error) { return setClaudeSettings(text, program, address) })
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
	written := gjson.Get(text, serverKey+".url").String()
	expanded := client.ExpandBraced(written)
	isSameServer := client.IsSameServer(expanded, address)
	if !isSameServer {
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
	if isSameServer && expanded != written { // Its variables let each user choose a server.
		return text, nil
	}
	return sjson.Set(text, serverKey+".url", address+"/mcp")
}

// claudeEvents are the events of Claude Code that run `whiteboard hook`.
var claudeEvents = []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SubagentStop", "SessionEnd"}

// setClaudeSettings returns the JSON text with our hooks and allow rules. An empty address removes them.
func setClaudeSettings(text, program, address string) (string, error) {
	if address == "" {
		text, err := setHooks(text, claudeEvents, nil)
		if err != nil {
			return "", err
		}
		return removeAllowRules(text)
	}
	hook := hookHandler{Type: "command", Command: program, Args: []string{"hook", "--url", address}}
	text, err := setHooks(text, claudeEvents, func(event string) hookGroup { return claudeGroup(event, hook) })
	if err != nil {
		return "", err
	}
	return addAllowRules(text)
}

// claudeGroup returns the hooks for an event, given the command that answers one.
// No shell starts it, so its parent is the client, and it can see when the client ends.
func claudeGroup(event string, hook hookHandler) hookGroup {
	const secondsInADay = 24 * 60 * 60
	hook.Timeout = 30
	group := hookGroup{Hooks: []hookHandler{hook}}
	switch event {
	case "PreToolUse":
		group.Matcher = hooks.ToolPrefix + ".*|" + strings.Join(hooks.EditingTools, "|")
	case "Stop":
		waiter := hook
		waiter.Args = slices.Concat(hook.Args, []string{"--wait"})
		waiter.Timeout = secondsInADay
		waiter.AsyncRewake = true
		waiter.RewakeMessage = "Something has arrived for you."
		waiter.RewakeSummary = "Whiteboard has something for you"
		group.Hooks = append(group.Hooks, waiter)
	}
	return group
}
