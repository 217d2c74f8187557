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

// clientHome is an empty home folder, with a client to set up in it.
type clientHome struct {
	setup.Client
	t      *testing.T
	dir    string
	target setup.Target
}

// newClientHome puts this program on the PATH as whiteboard.
func newClientHome(t *testing.T, name string) clientHome {
	dir := t.TempDir()
	for _, variable := range []string{"GEMINI_CLI_HOME", "GEMINI_CLI_TRUSTED_FOLDERS_PATH", "XDG_CONFIG_HOME", "OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR", "CLAUDE_CONFIG_DIR", "CODEX_HOME"} {
		t.Setenv(variable, "")
	}
	t.Setenv("HOME", dir)
	t.Setenv("GEMINI_CLI_TRUST_WORKSPACE", "true")
	t.Setenv("WHITEBOARD_URL", "http://127.0.0.1:1")
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	self, err := os.Executable()
	kit.Must(t, err)
	kit.Must(t, os.Symlink(self, dir+"/whiteboard"))
	at := slices.IndexFunc(setup.Clients, func(c setup.Client) bool { return c.Name() == name })
	return clientHome{setup.Clients[at], t, dir, setup.Target{Program: dir + "/whiteboard", Address: "http://127.0.0.1:1", Configured: true, IsExplicit: true}}
}

// apply makes some edits, and returns how many there were.
func (h clientHome) apply(edits []setup.Edit, err error) int {
	h.t.Helper()
	kit.Must(h.t, err)
	for _, edit := range edits {
		kit.Must(h.t, edit.Apply(0o600))
	}
	return len(edits)
}

func (h clientHome) write(name, text string) { writeFile(h.t, filepath.Join(h.dir, name), text) }

func (h clientHome) read(name string) string {
	h.t.Helper()
	data, err := os.ReadFile(filepath.Join(h.dir, name))
	kit.Must(h.t, err)
	return string(data)
}

// diagnoses returns what the doctor says of the client, in the folder named project.
func (h clientHome) diagnoses() string {
	server, err := client.New(h.target.Address, nil)
	kit.Must(h.t, err)
	h.write("project/.keep", "")
	seat := &client.Seat{Client: server, Keyring: &client.Keyring{}, Workspace: workspace.Find(h.dir + "/project")}
	var report strings.Builder
	for _, found := range setup.Diagnose(h.t.Context(), seat, h.dir+"/data") {
		if found.Check == h.Name() {
			fmt.Fprintf(&report, "%s: %s\n", found.Result, found.Found)
		}
	}
	return report.String()
}

// checkRoundTrip checks that an install into a file is sound, can be repeated, and can be removed without a trace.
func (h clientHome) checkRoundTrip(name, typed string) {
	h.t.Helper()
	h.write(name, typed)
	if said := h.diagnoses(); said != "" {
		h.t.Errorf("before the install, the doctor says %s", said)
	}
	h.apply(h.Install(h.target))
	kit.Holds(h.t, h.diagnoses(), "ok: ")
	if again := h.apply(h.Install(h.target)); again > 0 {
		h.t.Errorf("a second install changed %d files", again)
	}
	h.apply(h.Remove())
	if after := h.read(name); after != typed {
		h.t.Errorf("the removal left %s", after)
	}
}

const geminiFile = ".gemini/settings.json"

func TestGeminisSettingsKeepWhatAPersonTyped(t *testing.T) {
	h := newClientHome(t, "gemini")
	t.Setenv("GEMINI_CLI_HOME", h.dir+"/moved")
	h.checkRoundTrip("moved/"+geminiFile, `{
    // Mine.
    "mcpServers": {"other": {"command": "other"}},
    "hooks": {
        "AfterTool": [
            {"hooks": [{"type": "command", "command": "make fmt"}]} // Keep it tidy.
        ]
    }
}`)
}

func TestARemovalKeepsAnObjectOrAListThatHoldsOnlyAComment(t *testing.T) {
	newClientHome(t, "gemini").checkRoundTrip(geminiFile, `{
  "mcpServers": {
    // "other": {"command": "other"}
  },
  "hooks": {
    "AfterTool": [
      // None yet.
    ]
  }
}`)
}

func TestWhatTheDoctorSaysOfAGeminiSetUpThatWasChangedByHand(t *testing.T) {
	for _, test := range []struct{ old, changed, want string }{
		{`"mcpServers"`, `"mcp": {"excluded": ["whiteboard"]}, "mcpServers"`, "excludes the server"},
		{`"mcpServers"`, `"mcp": {"allowed": ["github"]}, "mcpServers"`, "allows only other servers"},
		{"|replace|", "|", "the hook for BeforeTool runs only for"},
		{"DIR/whiteboard hook", "$HOME/whiteboard hook", "ok: "},
		{"DIR/whiteboard hook", "~/whiteboard hook", "ok: "},
	} {
		h := newClientHome(t, "gemini")
		h.apply(h.Install(h.target))
		old := strings.Replace(test.old, "DIR", h.dir, 1)
		h.write(geminiFile, strings.ReplaceAll(kit.Holds(t, h.read(geminiFile), old), old, test.changed))
		kit.Holds(t, h.diagnoses(), test.want)
	}
}

func TestWhatTheDoctorFindsInGeminisSettingsIsMendedByAnInstall(t *testing.T) {
	for _, test := range []struct {
		name, entry        string
		found, kept, taken []string
	}{
		{
			name: "the first release's snippet", entry: `{"command": "/gone/whiteboard", "args": ["stdio"]}`,
			found: []string{"/gone/whiteboard, which is not there", "not trusted", "timeout", "no hooks"}, kept: []string{"httpUrl"}, taken: []string{"stdio"},
		},
		{
			name: "a trusted bridge with workspace tools", entry: `{"command": "SELF", "args": ["stdio", "--workspace"], "trust": true}`,
			found: []string{"problem: the bridge's workspace tools", "an upgrade may leave it behind"},
			kept:  []string{"--workspace", "mcp_whiteboard_room_join"}, taken: []string{"trust", "run_check"},
		},
		{
			name: "another server", entry: `{"httpUrl": "https://old.test/mcp", "headers": {"Authorization": "secret"}}`,
			found: []string{`points to "https://old.test/mcp"`}, taken: []string{"secret"},
		},
		{name: "an address without /mcp", entry: `{"httpUrl": "http://127.0.0.1:1"}`, found: []string{"without /mcp"}, kept: []string{":1/mcp"}},
		{name: "the older transport", entry: `{"url": "http://127.0.0.1:1/sse"}`, found: []string{"not trusted"}, kept: []string{":1/sse"}},
		{name: "an address in variables", entry: `{"url": "${NOT_SET:-http:}//$BOARD/mcp"}`, found: []string{"not trusted"}, kept: []string{"$BOARD"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			h := newClientHome(t, "gemini")
			t.Setenv("BOARD", "127.0.0.1:1")
			h.write("old/whiteboard", "")
			kit.Must(t, os.Chmod(h.dir+"/old/whiteboard", 0o700))
			h.write(geminiFile, `{"mcpServers": {"whiteboard": `+strings.ReplaceAll(test.entry, "SELF", h.dir+"/old/whiteboard")+`}}`)
			kit.Holds(t, h.diagnoses(), test.found...)
			h.apply(h.Install(h.target))
			kit.Holds(t, h.diagnoses(), "ok: ")
			kit.Lacks(t, kit.Holds(t, h.read(geminiFile), test.kept...), test.taken...)
			h.apply(h.Remove())
			kit.Lacks(t, h.read(geminiFile), "whiteboard")
		})
	}
}

func TestGeminisSettingsThatCannotBeChangedAreLeftAlone(t *testing.T) {
	h := newClientHome(t, "gemini")
	h.target.IsExplicit = false
	for settings, cause := range map[string]string{
		`{"mcpServers": `:    "cannot be read",
		`{"mcpServers": []}`: "not an object",
		`{"mcpServers": {"whiteboard": {"command": "whiteboard", "args": ["stdio", "--url", "https://team.test"]}}}`: "say with --url",
	} {
		h.write(geminiFile, settings)
		_, err := h.Install(h.target)
		kit.Holds(t, fmt.Sprint(err), cause)
	}
}

func TestTheDoctorKnowsWhichFoldersGeminiTrusts(t *testing.T) {
	h := newClientHome(t, "gemini")
	t.Setenv("GEMINI_CLI_TRUST_WORKSPACE", "")
	h.apply(h.Install(h.target))
	for rules, want := range map[string]string{
		`{"HOME/.gemini": "TRUST_FOLDER"}`:                         "does not trust",
		`{"HOME/.gemini": "TRUST_PARENT"}`:                         "ok: ",
		`{"HOME/project": "TRUST_FOLDER"}`:                         "ok: ",
		`{"HOME": "TRUST_FOLDER", "HOME/project": "DO_NOT_TRUST"}`: "does not trust",
	} {
		h.write(".gemini/trustedFolders.json", strings.ReplaceAll(rules, "HOME", h.dir))
		kit.Holds(t, h.diagnoses(), want)
	}
}
