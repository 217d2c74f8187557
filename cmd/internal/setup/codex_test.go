//go:build unix

package setup_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/setup"
	kit "whiteboard/cmd/internal/testkit"
	"whiteboard/cmd/internal/workspace"
)

const (
	codexTable = "[mcp_servers.whiteboard]\n"
	// releasedCodexSnippet is what the first release printed.
	releasedCodexSnippet = "# Add to ~/.codex/config.toml\n" + codexTable + "command = \"/opt/v1/whiteboard\"\nargs = [\"stdio\"]\ntool_timeout_sec = 3700\n"
)

// codexHome is a user's folder of Codex's settings.
type codexHome struct {
	setup.Client
	t   *testing.T
	dir string
}

func newCodexHome(t *testing.T, config string) codexHome {
	index := slices.IndexFunc(setup.Clients, func(c setup.Client) bool { return c.Name() == "codex" })
	home := codexHome{setup.Clients[index], t, t.TempDir()}
	t.Setenv("CODEX_HOME", home.dir)
	writeFile(t, filepath.Join(home.dir, "config.toml"), config)
	return home
}

func (h codexHome) apply(edits []setup.Edit, err error) int {
	h.t.Helper()
	kit.Must(h.t, err)
	for _, edit := range edits {
		kit.Must(h.t, edit.Apply(0o600))
	}
	return len(edits)
}

func (h codexHome) read(name string) string {
	data, err := os.ReadFile(filepath.Join(h.dir, name))
	kit.Must(h.t, err)
	return string(data)
}

var teamTarget = setup.Target{Program: "/bin/whiteboard", Address: "https://team.test", Configured: true, IsExplicit: true}

func TestCodexIsInstalledOnceAndRemovedWithoutATrace(t *testing.T) {
	const before = "\uFEFF# Mine.\r\nmodel = 'x' # the best\r\n\r\n[mcp_servers.other]\r\ncommand = 'other'\r\n"
	home := newCodexHome(t, before)
	writeFile(t, filepath.Join(home.dir, "hooks.json"), `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"say done"}]}]}}`)
	home.apply(home.Install(teamTarget))
	config := kit.Holds(t, home.read("config.toml"), before, `args = ["stdio", "--url", "https://team.test"]`+"\r\n", `default_tools_approval_mode = "prompt"`)
	if approved := strings.Count(config, `"approve"`); approved != 25 {
		t.Errorf("%d tools are approved", approved)
	}
	kit.Holds(t, home.read("hooks.json"), "say done", "exec /bin/whiteboard hook --client codex --url")
	if again := home.apply(home.Install(teamTarget)); again != 0 {
		t.Errorf("a second install changed %d files", again)
	}
	home.apply(home.Remove())
	if after := home.read("config.toml"); after != before {
		t.Errorf("left %q", after)
	}
	kit.Lacks(t, kit.Holds(t, home.read("hooks.json"), "say done"), "whiteboard")
}

func TestWhatCodexsInstallMakesOfAnExistingEntry(t *testing.T) {
	const bridge = codexTable + "command = 'whiteboard'\n"
	for _, test := range []struct {
		name, before string
		want         []string
	}{
		{"the released snippet", releasedCodexSnippet, []string{"# Add to", `command = "/bin/whiteboard"`, `["stdio", "--url", "https://team.test"]`, "tools.room_close"}},
		{"another address", bridge + "args = ['stdio', '--url=http://old.test', '--workspace'] # mine", []string{`['stdio', "--url=https://team.test", '--workspace'] # mine`}},
		{"a mode that a person chose", bridge + "args = ['stdio']\n[mcp_servers.whiteboard.tools.room_close]\napproval_mode = 'prompt'", []string{"approval_mode = 'prompt'", "tools.room_join"}},
		{"everything is approved", bridge + "args = ['stdio']\ndefault_tools_approval_mode = 'approve'", []string{`tools.run_check.approval_mode = "prompt"`}},
		{"the same URL", codexTable + "url = 'https://team.test/mcp'\ntool_timeout_sec = 60.0 # short", []string{"/mcp'\ntool_timeout_sec = 3700 # short\ndefault"}},
		{"a URL without /mcp, turned off", codexTable + "url = 'https://team.test'\nenabled = false", []string{`"https://team.test/mcp"`, "enabled = true"}},
		{"another URL", codexTable + "url = 'https://old.test/mcp'", []string{"refused", "--remove"}},
		{"another program", codexTable + "command = 'docker'", []string{"refused", "--remove"}},
		{"an inline table", "[mcp_servers]\nwhiteboard = {command = 'whiteboard', args = ['stdio']}", []string{"refused", "inline table"}},
		{"a broken file", "a = 1\n[oops", []string{"refused", "line 2"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			home := newCodexHome(t, test.before)
			edits, err := home.Install(teamTarget)
			if err != nil {
				kit.Holds(t, "refused: "+err.Error(), test.want...)
				return
			}
			home.apply(edits, nil)
			kit.Holds(t, home.read("config.toml"), test.want...)
		})
	}
}

func TestCodexIsNotMovedToTheDefaultServerUnasked(t *testing.T) {
	home := newCodexHome(t, "")
	home.apply(home.Install(teamTarget))
	_, err := home.Install(setup.Target{Program: teamTarget.Program, Address: "http://127.0.0.1:8080"})
	kit.Holds(t, fmt.Sprint(err), "https://team.test", "--url")
}

func TestWhatTheDoctorSaysOfCodexsFiles(t *testing.T) {
	url := kit.Serve(t).URL
	server, err := client.New(url, nil)
	kit.Must(t, err)
	thisProgram, err := os.Executable()
	kit.Must(t, err)
	onPath := filepath.Join(t.TempDir(), "whiteboard")
	kit.Must(t, os.Symlink(thisProgram, onPath))
	t.Setenv("PATH", filepath.Dir(onPath))
	t.Setenv("CLAUDE_CONFIG_DIR", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	bridge := fmt.Sprintf("%scommand = %q\n", codexTable, onPath)

	for _, test := range []struct {
		name, config string
		// If program is set, the install runs with it and with address.
		program, address string
		want             []string
	}{
		{name: "the released snippet", config: releasedCodexSnippet, want: []string{"which is not there", "25 of the tools have no approval mode", "has no hooks", "pass XDG_CONFIG_HOME"}},
		{name: "only trust is missing", program: onPath, address: url, want: []string{"[warning its hooks are not all trusted and turned on, so they do not run]"}},
		{name: "a versioned path", program: thisProgram, address: url, want: []string{"the bridge runs", "a hook runs", "an upgrade may leave it behind"}},
		{name: "another copy", config: codexTable + "command = '/bin/sh'", want: []string{"another copy", "share one identity"}},
		{name: "another address", program: onPath, address: "https://old.test", want: []string{"config.toml points to", `problem a hook points to "https://old.test"`}},
		{name: "a fixed token", config: bridge + "env.WHITEBOARD_TOKEN = 'x'", want: []string{"gives a token"}},
		{name: "a short timeout", config: bridge + "tool_timeout_sec = 60", want: []string{"tool_timeout_sec is unset or short"}},
		{name: "workspace tools", config: bridge + "args = ['stdio', '--workspace']", want: []string{"unasked: run_check, "}},
		{name: "the server is off", config: bridge + "enabled = false", want: []string{"server is turned off"}},
		{name: "the hooks are off", config: "features.hooks = false\n", program: onPath, address: url, want: []string{"hooks are turned off"}},
		{name: "no /mcp", config: codexTable + "url = '" + url + "'", want: []string{"without /mcp"}},
		{name: "another name", config: "[mcp_servers.board]\nurl = '" + url + "/mcp'", want: []string{`not as "board"`}},
		{name: "we are not there", config: "[mcp_servers.other]\ncommand = 'other'", want: []string{"found []"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			home := newCodexHome(t, test.config)
			if test.program != "" {
				home.apply(home.Install(setup.Target{Program: test.program, Address: test.address, Configured: true}))
			}
			project := workspace.Find(t.TempDir())
			seat := &client.Seat{Client: server, Keyring: &client.Keyring{}, Workspace: project}
			var found []string
			for _, diagnosis := range setup.Diagnose(t.Context(), seat, filepath.Join(project.Root, "data")) {
				if diagnosis.Check == "codex" {
					found = append(found, diagnosis.Result+" "+diagnosis.Found)
				}
			}
			kit.Holds(t, fmt.Sprint("found ", found), test.want...)
		})
	}
}
