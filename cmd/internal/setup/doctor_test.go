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
	entry := `{"url":"` + url + `/mcp"}`

	for _, test := range []struct {
		name string
		// If program is set, setup runs in the user scope with it and with address.
		program, address string
		// servers and settings then replace that scope's files. ROOT stands for the project's path.
		servers, settings string
		want              []string
	}{
		{name: "nothing is set up", want: []string{"warning registration: Claude Code does not know", "warning hooks: none are set"}},
		{name: "setup has run", program: thisProgram, address: url, want: []string{"ok registration", "ok hooks: set in the user scope"}},
		{
			name: "setup ran for another server", program: thisProgram, address: "https://old.test",
			want: []string{`problem registration: the user scope points to "https://old.test/mcp"`, "problem hooks: they use https://old.test,"},
		},
		{name: "the program is gone", program: "/o'brien/whiteboard", address: url, want: []string{"problem hooks: they run /o'brien/whiteboard, which"}},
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

			seat := &client.Seat{Client: server, Keyring: &client.Keyring{}, Workspace: project}
			var report strings.Builder
			for _, diagnosis := range setup.Diagnose(t.Context(), seat, filepath.Join(project.Root, "data")) {
				fmt.Fprintf(&report, "%s %s: %s\n", diagnosis.Result, diagnosis.Check, diagnosis.Found)
			}
			kit.Holds(t, report.String(), test.want...)
		})
	}
}
