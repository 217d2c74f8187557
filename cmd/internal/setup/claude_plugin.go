package setup

import (
	"os"
	"os/exec"
	"slices"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/hooks"
)

const (
	pluginName = "whiteboard"
	// pluginURL is the server's address in the plugin's .mcp.json.
	pluginURL = "${WHITEBOARD_URL:-http://127.0.0.1:8080}/mcp"
)

// PluginHookOptions returns the options of a hook that the Claude Code plugin runs. Its address is
// the plugin's and never one that setup has recorded, so that no token goes to another server.
func PluginHookOptions() hooks.Options {
	root := os.Getenv("CLAUDE_PROJECT_DIR")
	url := client.ExpandBraced(pluginURL)
	return hooks.Options{Client: hooks.DefaultClient, Address: url, Plugin: &hooks.Plugin{
		SettingsHaveHook: func(event string) bool {
			return slices.ContainsFunc(readClaudeSettings(root).ourHooks(event), canRun)
		},
		SettingsHaveServer: func() bool {
			address, err := client.Canonical(url)
			return err == nil && registersOnly(root, address)
		},
	}}
}

func canRun(hook installedHook) bool {
	_, err := exec.LookPath(hook.program)
	return err == nil
}

// registersOnly reports whether a project has an entry under our name, and every such entry leads to an address.
func registersOnly(root, address string) bool {
	entries := hooks.ClaudeEntries(root)
	leadsElsewhere := func(entry client.Registration) bool { return !client.IsSameServer(entry.URL, address) }
	return len(entries) > 0 && !slices.ContainsFunc(entries, leadsElsewhere)
}
