package hooks

import (
	"strings"
	"testing"

	"whiteboard/cmd/internal/tools"
)

func TestWhichHookAnswersAnEvent(t *testing.T) {
	for _, test := range []struct {
		name, tool         string
		hasHook, hasServer bool
		// want names the hooks that answer.
		want string
	}{
		{"an edit, with the plugin alone", "Edit", false, false, "plugin"},
		{"an edit, with both", "Edit", true, true, "settings"},
		{"the plugin's tool, with both", PluginToolPrefix + "board_read", true, true, "plugin"},
		{"setup's tool, with both", ToolPrefix + "board_read", true, true, "settings"},
		{"the same server, added by hand", ToolPrefix + "board_read", false, true, "plugin"},
		{"another server under our name", ToolPrefix + "board_read", false, false, ""},
	} {
		event := Event{Name: "PostToolUse", Tool: test.tool}
		plugin := &Plugin{SettingsHaveHook: func(string) bool { return test.hasHook }, SettingsHaveServer: func() bool { return test.hasServer }}
		var answering []string
		if test.hasHook && (Options{}).answers(event) {
			answering = append(answering, "settings")
		}
		if (Options{Plugin: plugin}).answers(event) {
			answering = append(answering, "plugin")
		}
		if got := strings.Join(answering, " and "); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestThePluginAllowsOnlyTheServersTools(t *testing.T) {
	for tool, want := range map[string]bool{
		PluginToolPrefix + "board_write": true,
		PluginToolPrefix + "redact":      false,
		ToolPrefix + "run_check":         false,
		"mcp__other__board_write":        false,
		"Edit":                           false,
	} {
		event := Event{Name: "PreToolUse", Tool: tool}
		h := &hook{Event: event, use: claude{}.toolUse(event)}
		answer := h.withApproval(nil)
		if got := answer != nil && answer.Specific.Permission == "allow"; got != want {
			t.Errorf("%s is allowed: %v", tool, got)
		}
	}
	h := &hook{Event: Event{Name: "PreToolUse"}, use: toolUse{operation: tools.Named("board_write")}}
	if got := h.withApproval(h.deny("No.")).Specific.Permission; got != "deny" {
		t.Errorf("a refusal became %q", got)
	}
}

func TestWhichSessionsOfClaudeCodeAreHeadless(t *testing.T) {
	for _, test := range []struct {
		name, entryPoint, attended string
		want                       bool
	}{
		{"a terminal", "cli", "1", false},
		{"a terminal that nobody watches", "cli", "0", false},
		{"a terminal that a headless run has opened", "sdk-cli", "1", false},
		{"an editor", "claude-vscode", "1", false},
		{"a run that an editor's session has started", "claude-vscode", "0", true},
		{"a job", "claude-code-github-action", "0", true},
		{"an older version with -p", "sdk-cli", "", true},
		{"an older version in a terminal", "cli", "", false},
	} {
		if got := isHeadless(test.entryPoint, test.attended); got != test.want {
			t.Errorf("%s: got %v", test.name, got)
		}
	}
}
