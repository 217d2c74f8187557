package hooks

import (
	"bytes"
	"os"
	"path/filepath"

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
	mainWorktree := filepath.Dir(worktree.Repository)
	scopes := []gjson.Result{local[dir], local[worktree.Root]}
	if filepath.Base(worktree.Repository) == ".git" {
		scopes = append(scopes, local[mainWorktree])
	}
	scopes = append(scopes, readJSON(ClaudeServersIn(dir)), readJSON(ClaudeServersIn(worktree.Root)), user)

	var entries []client.Registration
	for _, scope := range scopes {
		if entry := scope.Get("mcpServers." + tools.Service); entry.Exists() {
			entries = append(entries, client.ClaudeRegistration(entry))
		}
	}
	return entries
}

// readJSON takes a file that cannot be read for an empty one. The doctor names it.
func readJSON(name string) gjson.Result {
	data, _ := os.ReadFile(name)
	return gjson.ParseBytes(bytes.TrimPrefix(data, []byte("\uFEFF")))
}
