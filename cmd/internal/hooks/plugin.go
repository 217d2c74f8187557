package hooks

import "strings"

// PluginToolPrefix starts the names under which Claude Code knows the tools of the plugin's server.
const PluginToolPrefix = "mcp__plugin_whiteboard_whiteboard__"

// Plugin is what a hook of the Claude Code plugin asks about the user's own settings.
type Plugin struct {
	// SettingsHaveHook reports whether they run our hook for an event too.
	SettingsHaveHook func(event string) bool
	// SettingsHaveServer reports whether they register the plugin's server under our name.
	// Claude Code then drops the plugin's entry, and names the tools with ToolPrefix.
	SettingsHaveServer func() bool
}

// answers reports whether an event is for the hook with these options.
// Where both the plugin and the settings run a hook, only one of the two answers.
func (o Options) answers(event Event) bool {
	switch {
	case strings.HasPrefix(event.Tool, PluginToolPrefix):
		return o.Plugin != nil
	case o.Plugin == nil:
		return true
	case o.Plugin.SettingsHaveHook(event.Name):
		return false
	case strings.HasPrefix(event.Tool, ToolPrefix):
		return o.Plugin.SettingsHaveServer()
	}
	return true
}

// withApproval lets a call of one of the server's tools go ahead without a prompt, unless the answer stops it.
// A plugin has no other way to allow its tools.
func (h *hook) withApproval(answer *Answer) *Answer {
	op := h.use.operation
	if h.Name != "PreToolUse" || op == nil || op.Toolset == "" {
		return answer
	}
	if answer == nil {
		answer = &Answer{Specific: &Specific{Event: h.Name}}
	}
	if answer.Specific.Permission == "" {
		answer.Specific.Permission = "allow"
	}
	return answer
}
