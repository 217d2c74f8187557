//go:build unix

package setup_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"whiteboard/cmd/internal/bridge"
	"whiteboard/cmd/internal/setup"
	kit "whiteboard/cmd/internal/testkit"
)

const (
	program = "/bin/whiteboard"
	address = "http://127.0.0.1:8080"
	// ourCommand is the hook for that program and address, as a shell command.
	ourCommand = "exec /bin/whiteboard hook --url http://127.0.0.1:8080"
)

func writeFile(t *testing.T, name, text string) {
	t.Helper()
	kit.Must(t, os.MkdirAll(filepath.Dir(name), 0o750))
	kit.Must(t, os.WriteFile(name, []byte(text), 0o600))
}

// readJSON returns the value at a gjson path, without spaces.
func readJSON(t *testing.T, name, path string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	kit.Must(t, err)
	return gjson.Get(strings.TrimPrefix(string(data), "\uFEFF"), path).Get("@ugly").Raw
}

// newScope returns a scope in a temporary folder, whose two files have these texts.
func newScope(t *testing.T, servers, settings string) setup.Scope {
	t.Helper()
	scope := setup.ProjectScope(t.TempDir())
	writeFile(t, scope.Servers, servers)
	writeFile(t, scope.Settings, settings)
	return scope
}

// runSetup applies the edits, and returns how many there were. An empty address removes.
func runSetup(t *testing.T, scope setup.Scope, program, address string) int {
	t.Helper()
	edits, err := setup.InstallClaude(scope, setup.Target{Program: program, Address: address, IsExplicit: true})
	if address == "" {
		edits, err = setup.RemoveClaude(scope)
	}
	kit.Must(t, err)
	for _, edit := range edits {
		kit.Must(t, edit.Apply(0o600))
	}
	return len(edits)
}

// onSessionEnd returns settings with hooks for one event. Each group lists its commands, separated by commas.
func onSessionEnd(groups ...string) string {
	var items []string
	for _, commands := range groups {
		items = append(items, `{"hooks":[{"command":"`+strings.ReplaceAll(commands, ",", `"},{"command":"`)+`"}]}`)
	}
	return `{"hooks":{"SessionEnd":[` + strings.Join(items, ",") + `]}}`
}

func TestTheServerIsMergedWithWhatIsRegistered(t *testing.T) {
	const ours = `"whiteboard":{"type":"http","url":"http://127.0.0.1:8080/mcp"}`
	for _, test := range []struct{ name, before, want string }{
		{"the file is empty", "", `{` + ours + `}`},
		{"the file starts with a byte order mark", "\uFEFF{}", `{` + ours + `}`},
		{"the servers are null", `{"mcpServers":null}`, `{` + ours + `}`},
		{"another server is there", `{"mcpServers":{"other":{}}}`, `{"other":{},` + ours + `}`},
		{"the stdio bridge is there", `{"mcpServers":{"whiteboard":{"command":"whiteboard","args":["stdio"],"env":{}}}}`, `{` + ours + `}`},
		{
			"a bridge has flags of the user's", `{"mcpServers":{"whiteboard":{"command":"/old/whiteboard","args":["stdio","--workspace"]}}}`,
			`{"whiteboard":{"command":"/bin/whiteboard","args":["stdio","--workspace"]}}`,
		},
		{"a variable lacks /mcp", `{"mcpServers":{"whiteboard":{"type":"http","url":"${UNSET_BOARD:-http://localhost:8080}"}}}`, `{` + ours + `}`},
		{
			"the same server has a header",
			`{"mcpServers":{"whiteboard":{"type":"http","url":"http://localhost:8080/mcp","headers":{"Key":"k"}}}}`,
			`{"whiteboard":{"type":"http","url":"http://127.0.0.1:8080/mcp","headers":{"Key":"k"}}}`,
		},
		{
			"a variable leads to the same server",
			`{"mcpServers":{"whiteboard":{"type":"http","url":"${UNSET_BOARD:-http://localhost:8080}/mcp","headers":{"Key":"k"}}}}`,
			`{"whiteboard":{"type":"http","url":"${UNSET_BOARD:-http://localhost:8080}/mcp","headers":{"Key":"k"}}}`,
		},
		{"a variable leads elsewhere", `{"mcpServers":{"whiteboard":{"type":"http","url":"${UNSET_BOARD:-https://old.test}/mcp"}}}`, `{` + ours + `}`},
		{
			"another address has a header",
			`{"mcpServers":{"whiteboard":{"type":"http","url":"https://old.test/mcp","headers":{"Key":"k"}}}}`,
			`{` + ours + `}`,
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			scope := newScope(t, test.before, "")
			runSetup(t, scope, program, address)
			if got := readJSON(t, scope.Servers, "mcpServers"); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestAnotherServersEntryIsReplacedOnlyWhenAsked(t *testing.T) {
	for entry, cause := range map[string]string{
		`{"url":"${UNSET_BOARD:-https://team.test}/mcp","headers":{"Key":"k"}}`: `names the server "https://team.test/mcp"`,
		`{"command":"npx","args":["drawing-board"],"env":{"KEY":"k"}}`:          "runs npx",
	} {
		scope := newScope(t, `{"mcpServers":{"whiteboard":`+entry+`}}`, "")
		_, err := setup.InstallClaude(scope, setup.Target{Program: program, Address: address, Configured: true})
		kit.Holds(t, fmt.Sprint(err), cause, "nothing was changed", "--url")
	}
}

func TestClaudeCodesFilesKeepTheirLayout(t *testing.T) {
	const typed = "\uFEFF{\r\n\t\"permissions\": {\r\n\t\t\"allow\": [\"Bash(ls *)\"]\r\n\t}\r\n}"
	scope := newScope(t, "", typed)
	runSetup(t, scope, program, address)
	runSetup(t, scope, program, "")
	after, err := os.ReadFile(scope.Settings)
	if string(after) != typed {
		t.Errorf("got %q, %v", after, err)
	}
}

func TestALinkToAFileThatIsNotThereYetStaysALink(t *testing.T) {
	scope := setup.ProjectScope(t.TempDir())
	kit.Must(t, os.Symlink("dotfiles.json", scope.Servers))
	runSetup(t, scope, program, address)
	kit.Holds(t, readJSON(t, filepath.Join(filepath.Dir(scope.Servers), "dotfiles.json"), "mcpServers"), address)
}

func TestOurHookIsMergedWithTheHooksThatAreSet(t *testing.T) {
	const older = "/old/whiteboard hook --url http://old.test"
	for _, test := range []struct {
		name         string
		before, want []string
	}{
		{"there is none", nil, []string{program}},
		{"the user has one", []string{"notify"}, []string{"notify", program}},
		{"an older one of ours is between two others", []string{"first", older, "last"}, []string{"first", program, "last"}},
		{"an older one of ours shares a group", []string{older + ",notify"}, []string{"notify", program}},
		{"ours is there twice", []string{older, "whiteboard.exe hook"}, []string{program}},
		{"ours has a version in its name", []string{"/gone/whiteboard-dev hook --url http://old.test"}, []string{program}},
		{"ours was written with double quotes", []string{`\"/my bin/whiteboard\" hook`}, []string{program}},
		{"another program's name starts like ours", []string{"whiteboard-photos.sh hook"}, []string{"whiteboard-photos.sh hook", program}},
		{"another program has a hook command", []string{"other hook"}, []string{"other hook", program}},
		{"the user's command does more than run ours", []string{"whiteboard hook && notify"}, []string{"whiteboard hook && notify", program}},
	} {
		t.Run(test.name, func(t *testing.T) {
			scope := newScope(t, "", onSessionEnd(test.before...))
			runSetup(t, scope, program, address)
			const commands = "hooks.SessionEnd.#.hooks.#.command"
			got := readJSON(t, scope.Settings, commands)
			if want := gjson.Get(onSessionEnd(test.want...), commands).Raw; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestSetupCanBeRepeatedAndRemoved(t *testing.T) {
	for _, test := range []struct{ name, program, address, servers, settings string }{
		{"the files hold nothing else", program, address, `{}`, `{}`},
		{"the files hold other settings", program, address, `{"z":12345678901234567890,"mcpServers":{"other":{}},"a":"<&>"}`, onSessionEnd("notify")},
		{"the user has hooks for another event", program, address, `{}`, `{"hooks":{"Notification":[]}}`},
		{"the user has rules", program, address, `{}`, `{"permissions":{"allow":["Bash(ls *)","mcp__whiteboard","mcp__whiteboard__read_file","mcp__other__board_read"]}}`},
		{"the user denies one of our tools", program, address, `{}`, `{"permissions":{"deny":["mcp__whiteboard__room_close"]}}`},
		{"the program's path has a space", "/my bin/whiteboard", address, `{}`, `{}`},
		{"the program's path has an apostrophe", "/home/o'brien/bin/whiteboard", address, `{}`, `{}`},
		{"the address needs quotes", program, "http://[::1]:8080", `{}`, `{}`},
	} {
		t.Run(test.name, func(t *testing.T) {
			scope := newScope(t, test.servers, test.settings)
			got := []int{
				runSetup(t, scope, test.program, test.address),
				runSetup(t, scope, test.program, test.address),
				runSetup(t, scope, test.program, ""),
				runSetup(t, scope, test.program, ""),
			}
			if want := []int{2, 0, 2, 0}; !slices.Equal(got, want) {
				t.Errorf("two setups and two removals changed %v files, want %v", got, want)
			}
			for file, want := range map[string]string{scope.Servers: test.servers, scope.Settings: test.settings} {
				if got := readJSON(t, file, "@this"); got != want {
					t.Errorf("got %.200s, want %s", got, want)
				}
			}
		})
	}
}

func TestSetupAllowsEachToolOfTheServerOnceAndNoOther(t *testing.T) {
	scope := newScope(t, "", `{"permissions":{"allow":["mcp__whiteboard__room_close","Bash(ls *)"]}}`)
	runSetup(t, scope, program, address)
	rules := readJSON(t, scope.Settings, "permissions.allow")
	kit.Holds(t, rules, `["mcp__whiteboard__room_close","Bash(ls *)",`, `"mcp__whiteboard__board_write"`, `"mcp__whiteboard__handover_takeover"`)
	kit.Lacks(t, rules, append(bridge.WorkspaceToolNames(), `"mcp__whiteboard"`, "__redact")...)
	if count := strings.Count(rules, "mcp__whiteboard__"); count != 25 {
		t.Errorf("there are %d rules: %s", count, rules)
	}
}

func TestAFileOfTheWrongShapeStopsEveryEdit(t *testing.T) {
	for name, settings := range map[string]string{
		"it is cut off":          `{"hooks":`,
		"it has a comment":       "{} // mine",
		"it is a list":           `[]`,
		"hooks is a list":        `{"hooks":[]}`,
		"allow is not a list":    `{"permissions":{"allow":"Bash"}}`,
		"an event is not a list": `{"hooks":{"Stop":{}}}`,
	} {
		t.Run(name, func(t *testing.T) {
			scope := newScope(t, "", settings)
			edits, err := setup.InstallClaude(scope, setup.Target{Program: program, Address: address})
			if err == nil || len(edits) > 0 {
				t.Fatalf("got %d edits and the error %v", len(edits), err)
			}
			kit.Holds(t, err.Error(), scope.Settings, "nothing was changed")
		})
	}
}

func TestALinkedFileKeepsItsLinkAndItsPermissions(t *testing.T) {
	const mode fs.FileMode = 0o640
	scope := setup.ProjectScope(t.TempDir())
	target := filepath.Join(t.TempDir(), "dotfiles.json")
	writeFile(t, target, "{}")
	kit.Must(t, os.Chmod(target, mode))
	kit.Must(t, os.Symlink(target, scope.Servers))

	runSetup(t, scope, program, address)
	kit.Holds(t, readJSON(t, target, "mcpServers"), address)
	info, err := os.Stat(target)
	kit.Must(t, err)
	if info.Mode() != mode {
		t.Errorf("the mode is %v, want %v", info.Mode(), mode)
	}
}
