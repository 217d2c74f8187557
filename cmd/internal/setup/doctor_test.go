//go:build unix

package setup_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/setup"
	kit "whiteboard/cmd/internal/testkit"
	"whiteboard/cmd/internal/workspace"
)

func TestWhatTheDoctorSaysOfClaudeCodesFiles(t *testing.T) {
	url := kit.Serve(t).URL
	server, err := client.New(url, nil)
	kit.Must(t, err)
	thisProgram, err := os.Executable()
	kit.Must(t, err)
	onPath := filepath.Join(t.TempDir(), "whiteboard")
	kit.Must(t, os.Symlink(thisProgram, onPath))
	t.Setenv("PATH", filepath.Dir(onPath)+":"+os.Getenv("PATH"))
	t.Setenv("WHITEBOARD_URL", url)
	const plugin = `{"enabledPlugins":{"whiteboard@whiteboard":true}}`
	entry := `{"url":"` + url + `/mcp"}`

	for _, test := range []struct {
		name string
		// If program is set, setup runs in the user scope with it and with address.
		program, address string
		// servers and settings then replace that scope's files. ROOT stands for the project's path.
		servers, settings string
		// changed, if set, is a text of the settings and what a person has put in its last place.
		changed [2]string
		// local is the project's settings.local.json.
		local string
		// variable, if set, is WHITEBOARD_URL.
		variable string
		want     []string
		// isSound means that there is no warning and no problem.
		isSound bool
	}{
		{name: "nothing is set up", want: []string{"warning registration: Claude Code does not know", "warning hooks: none are set"}},
		{name: "setup has run", program: onPath, address: url, want: []string{"ok registration", "ok hooks: set in the user scope", "ok permissions"}, isSound: true},
		{name: "the hooks name one version", program: thisProgram, address: url, want: []string{"warning hooks: they run " + thisProgram + " and not " + onPath}},
		{name: "the bridge names one version", servers: `{"mcpServers":{"whiteboard":{"command":"` + thisProgram + `"}}}`, want: []string{"warning registration: the bridge runs"}},
		{name: "a hook is a shell command", settings: onSessionEnd(ourCommand), want: []string{"warning hooks: they are shell commands"}},
		{name: "no tool is allowed", program: onPath, address: url, settings: "{}", want: []string{"warning permissions: no rule allows 25 of the 25"}},
		{
			name: "some tools are allowed or denied", program: onPath, address: url,
			settings: `{"permissions":{"allow":["mcp__whiteboard__task_*"],"deny":["mcp__whiteboard__room_close"]}}`, want: []string{"no rule allows 20 of the 25"},
		},
		{name: "the whole server is allowed", local: `{"permissions":{"allow":["mcp__whiteboard"]}}`, want: []string{`warning permissions: the rule "mcp__whiteboard" in`, "run_check"}},
		{name: "a pattern allows all", settings: `{"permissions":{"allow":["mcp__whiteboard__*"]}}`, want: []string{`the rule "mcp__whiteboard__*"`}},
		{name: "a workspace tool is allowed", settings: `{"permissions":{"allow":["mcp__whiteboard__read_file"]}}`, want: []string{"allows the workspace tool read_file"}},
		{name: "the plugin is alone", settings: plugin, want: []string{"ok plugin"}, isSound: true},
		{name: "the plugin is off here", settings: plugin, local: strings.Replace(plugin, "true", "false", 1), want: []string{"does not know the server"}},
		{name: "the plugin leads elsewhere", settings: plugin, variable: "https://old.test", want: []string{`problem plugin: it points to "https://old.test/mcp"`}},
		{name: "the plugin's address has a slash too many", settings: plugin, variable: url + "/", want: []string{"problem plugin: it points to"}},
		{name: "the plugin is there beside setup", program: onPath, address: url, local: plugin, want: []string{"warning plugin: Claude Code has Whiteboard twice"}},
		{
			name: "setup ran for another server", program: thisProgram, address: "https://old.test",
			want: []string{`problem registration: the user scope points to "https://old.test/mcp"`, "problem hooks: they use https://old.test,"},
		},
		{name: "the program is gone", program: "/o'brien/whiteboard", address: url, want: []string{"problem hooks: they run /o'brien/whiteboard, which"}},
		{name: "one hook's program is gone", program: onPath, address: url, changed: [2]string{onPath, "/gone/whiteboard"}, want: []string{"they run /gone/whiteboard"}},
		{name: "one hook leads elsewhere", program: onPath, address: url, changed: [2]string{url, "https://old.test"}, want: []string{"they use https://old.test"}},
		{name: "a matcher is narrowed", program: onPath, address: url, changed: [2]string{"|Write", ""}, want: []string{"warning hooks: the hook for PreToolUse runs only for"}},
		{name: "a matcher is widened", program: onPath, address: url, changed: [2]string{"|Write", "|Write|Bash"}, want: []string{"ok hooks"}, isSound: true},
		{name: "the waiter is gone", program: onPath, address: url, changed: [2]string{"--wait", "--other"}, want: []string{"never woken"}},
		{name: "all hooks are off", program: onPath, address: url, local: `{"disableAllHooks":true}`, want: []string{"turns all hooks off"}},
		{name: "all tools are denied", program: onPath, address: url, local: `{"permissions":{"deny":["mcp__*"]}}`, want: []string{`are denied, by "mcp__*"`}},
		{name: "the address lacks /mcp", servers: `{"mcpServers":{"whiteboard":{"url":"` + url + `"}}}`, want: []string{"without /mcp"}},
		{
			name:    "the bridge leads elsewhere",
			servers: `{"mcpServers":{"whiteboard":{"command":"whiteboard","args":["stdio","--url","https://old.test"]}}}`, want: []string{`points to "https://old.test"`},
		},
		{
			name:    "the server is off here",
			servers: `{"mcpServers":{"whiteboard":` + entry + `},"projects":{"ROOT":{"disabledMcpServers":["whiteboard"]}}}`, want: []string{"turned off for this project"},
		},
		{name: "only one event has the hook", settings: onSessionEnd(ourCommand), want: []string{"problem hooks: SessionStart, ", "SubagentStop has none"}},
		{name: "the server has another name", servers: `{"mcpServers":{"board":` + entry + `}}`, want: []string{`only as "whiteboard", not as "board"`}},
		{name: "only another server is there", servers: `{"mcpServers":{"other":{"command":"other"}}}`, want: []string{"does not know the server"}},
		{name: "the stdio bridge is there", servers: `{"mcpServers":{"whiteboard":{"command":"/bin/whiteboard"}}}`, want: []string{`ok registration: Claude Code has "whiteboard" in the user scope`}},
		{
			name:    "the server is in the local scope too",
			servers: `{"mcpServers":{"whiteboard":` + entry + `},"projects":{"ROOT":{"mcpServers":{"whiteboard":` + entry + `}}}}`,
			want:    []string{`2 times: "whiteboard" in the local scope, "whiteboard" in the user scope`},
		},
		{name: "the server is in the wrong file", settings: `{"mcpServers":{"whiteboard":` + entry + `}}`, want: []string{"warning registration: Claude Code ignores mcpServers"}},
		{name: "both files are broken", servers: "{", settings: "{", want: []string{"problem registration", "problem hooks"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Setenv("CLAUDE_CONFIG_DIR", t.TempDir())
			t.Setenv("CODEX_HOME", t.TempDir())
			scope, err := setup.UserScope()
			kit.Must(t, err)
			project := workspace.Find(t.TempDir())
			if test.program != "" {
				runSetup(t, scope, test.program, test.address)
			}
			if test.servers != "" {
				writeFile(t, scope.Servers, strings.ReplaceAll(test.servers, "ROOT", project.Root))
			}
			if test.settings != "" {
				writeFile(t, scope.Settings, test.settings)
			}
			if test.changed[0] != "" {
				changeLast(t, scope.Settings, test.changed[0], test.changed[1])
			}
			writeFile(t, filepath.Join(project.Root, ".claude", "settings.local.json"), test.local)
			if test.variable != "" {
				t.Setenv("WHITEBOARD_URL", test.variable)
			}

			seat := &client.Seat{Client: server, Keyring: &client.Keyring{}, Workspace: project}
			var report strings.Builder
			for _, diagnosis := range setup.Diagnose(t.Context(), seat, filepath.Join(project.Root, "data")) {
				fmt.Fprintf(&report, "%s %s: %s\n", diagnosis.Result, diagnosis.Check, diagnosis.Found)
			}
			kit.Holds(t, report.String(), test.want...)
			if test.isSound {
				kit.Lacks(t, report.String(), "warning ", "problem ")
			}
		})
	}
}

func changeLast(t *testing.T, file, old, changed string) {
	data, err := os.ReadFile(file)
	kit.Must(t, err)
	text := kit.Holds(t, string(data), old)
	at := strings.LastIndex(text, old)
	writeFile(t, file, text[:at]+changed+text[at+len(old):])
}
