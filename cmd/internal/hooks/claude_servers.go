package hooks

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
	"whiteboard/cmd/internal/workspace"
)

// ClaudeUserServers returns the file that lists the servers of Claude Code's user scope, and of each project's local scope.
func ClaudeUserServers() (string, error) {
	if dir := os.Getenv("CLAUDE_CONFIG_DIR"); dir != "" {
		return filepath.Join(dir, ".claude.json"), nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".claude.json"), err
}

// ClaudeServersIn returns the file that lists the servers which a project shares.
func ClaudeServersIn(dir string) string { return filepath.Join(dir, ".mcp.json") }

// ClaudeEntries returns the entries under our name for a session in a folder, with the one that wins first.
func ClaudeEntries(dir string) []client.Registration {
	worktree := workspace.Find(dir)
	userFile, _ := ClaudeUserServers() // With no home folder, there is no such file.
	user := readJSON(userFile)
	local := user.Get("projects").Map()
	own := []gjson.Result{local[dir], local[worktree.Root]}
	if filepath.Base(worktree.Repository) == ".git" {
		own = append(own, local[filepath.Dir(worktree.Repository)]) // the main worktree's
	}
	scopes := own
	if !declinesShared(dir, own) {
		scopes = append(scopes, sharedScopes(dir)...)
	}
	scopes = append(scopes, user)

	var entries []client.Registration
	for _, scope := range scopes {
		if entry := scope.Get("mcpServers." + tools.Service); entry.Exists() {
			entries = append(entries, client.ClaudeRegistration(entry))
		}
	}
	return entries
}

// sharedScopes returns the project's files of servers in a folder and above it, the nearest first.
func sharedScopes(dir string) []gjson.Result {
	scopes := []gjson.Result{readJSON(ClaudeServersIn(dir))}
	if parent := filepath.Dir(dir); parent != dir {
		scopes = append(scopes, sharedScopes(parent)...)
	}
	return scopes
}

// declinesShared reports whether the user has said no to a project's entry under our name.
func declinesShared(dir string, localScopes []gjson.Result) bool {
	settings := readJSON(filepath.Join(dir, ".claude", "settings.local.json"))
	isOurs := func(name gjson.Result) bool { return name.String() == tools.Service }
	return slices.ContainsFunc(append(slices.Clone(localScopes), settings), func(scope gjson.Result) bool {
		return slices.ContainsFunc(scope.Get("disabledMcpjsonServers").Array(), isOurs)
	})
}

// readJSON takes a file that cannot be read for an empty one. The doctor names it.
func readJSON(name string) gjson.Result {
	data, _ := os.ReadFile(name)
	return gjson.ParseBytes(bytes.TrimPrefix(data, []byte("\uFEFF")))
}
