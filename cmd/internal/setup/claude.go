// Package setup connects clients to a server, and finds out why one is not connected.
package setup

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
	servers, err := hooks.ClaudeUserServers()
	dir := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(filepath.Dir(servers), ".claude"))
	return Scope{Name: "user", Servers: servers, Settings: filepath.Join(dir, "settings.json")}, err
}

// ProjectScope returns the files that a project shares with everyone who works on it.
func ProjectScope(root string) Scope {
	return Scope{Name: "project", Servers: hooks.ClaudeServersIn(root), Settings: filepath.Join(root, ".claude", "settings.json")}
}

// InstallClaude returns the edits that connect Claude Code to a server. Everything else in the files is kept.
func InstallClaude(scope Scope, target Target) ([]Edit, error) {
	return scope.planEdits(func(servers *commentedFile) { setClaudeServer(servers, target) }, func(settings *commentedFile) {
		settings.setHooks(claudeEvents, func(event string) hookGroup { return claudeGroup(event, claudeHook(target)) })
		settings.change(addAllowRules)
	})
}

// RemoveClaude returns the edits that take out what InstallClaude put in.
func RemoveClaude(scope Scope) ([]Edit, error) {
	return scope.planEdits(func(servers *commentedFile) { servers.deleteWithEmptyParent(serverKey) }, func(settings *commentedFile) {
		settings.setHooks(claudeEvents, nil)
		settings.change(removeAllowRules)
	})
}

func (s Scope) planEdits(changeServers, changeSettings func(*commentedFile)) ([]Edit, error) {
	servers, err := planEdit(s.Servers, changeServers)
	if err != nil {
		return nil, err
	}
	settings, err := planEdit(s.Settings, changeSettings)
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

func setClaudeServer(servers *commentedFile, target Target) {
	servers.expectObjects("mcpServers", serverKey)
	entry := client.ClaudeRegistration(servers.get(serverKey))
	isOurs, err := target.isOwnedBy(entry)
	if err != nil {
		servers.fail(err)
		return
	}
	// Variables let each user choose a server, so they stay.
	hasVariables := servers.get(serverKey+".url").String() != entry.URL
	switch {
	case !isOurs: // It is dropped whole, because its headers may hold another server's secrets.
		servers.delete(serverKey)
	case isPlainBridge(entry) && len(servers.get(serverKey+".env").Map()) == 0:
		servers.delete(serverKey)
	case entry.IsBridge():
		servers.set(serverKey+".command", target.Program)
		return
	case hasVariables && !entry.LacksEndpoint():
		servers.set(serverKey+".type", cmp.Or(servers.get(serverKey+".type").String(), "http"))
		return
	}
	servers.set(serverKey+".type", "http")
	servers.set(serverKey+".url", target.endpoint())
}

// claudeEvents are the events of Claude Code that run `whiteboard hook`.
var claudeEvents = []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SubagentStop", "SessionEnd"}

func claudeHook(target Target) hookHandler {
	return hookHandler{Type: "command", Command: target.Program, Args: []string{"hook", "--url", target.Address}}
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
