//go:build unix

package setup_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

const (
	openCodeFile   = ".config/opencode/opencode.json"
	openCodePlugin = ".config/opencode/plugins/whiteboard.js"
)

func TestOpenCodesSettingsKeepWhatAPersonTypedWhereverTheyAre(t *testing.T) {
	for _, test := range []struct{ variable, value, file string }{
		{"XDG_CONFIG_HOME", "xdg", "xdg/opencode/opencode.jsonc"},
		{"OPENCODE_CONFIG", "mine.json", "mine.json"},
		{"OPENCODE_CONFIG_DIR", "dir", "dir/opencode.jsonc"},
	} {
		t.Run(test.variable, func(t *testing.T) {
			h := newClientHome(t, "opencode")
			t.Setenv(test.variable, h.dir+"/"+test.value)
			h.checkRoundTrip(test.file, "{\r\n\t// Mine.\r\n\t\"permission\": {\r\n\t\t\"*\": \"ask\", // Be careful.\r\n\t},\r\n}\r\n")
			h.apply(h.Install(h.target))
			kit.Holds(t, h.read(test.file), `"remote"`, "\t\t\"whiteboard_room_join\": \"allow\",\r\n")
		})
	}
}

func TestWhatTheDoctorFindsInOpenCodesSettingsIsMendedByAnInstall(t *testing.T) {
	for _, test := range []struct {
		name, entry, permission string
		found, kept, taken      []string
	}{
		{
			name: "a bridge", entry: `{"type": "local", "command": ["/gone/whiteboard", "stdio"], "timeout": 5000, "enabled": false}`, permission: `"ask"`,
			found: []string{"which is not there", "hold the server's tools back", "timeout", "turns the server off", "no plugin"},
			kept:  []string{"remote", `"*": "ask"`}, taken: []string{"stdio"},
		},
		{
			name: "workspace tools", entry: `{"type": "local", "command": ["whiteboard", "stdio", "--workspace"]}`, permission: `{"whiteboard_*": "allow"}`,
			found: []string{"problem: the bridge's workspace tools"}, kept: []string{"--workspace", `"whiteboard_run_check": "ask"`},
		},
		{
			name: "another server", entry: `{"type": "remote", "url": "https://old.test/mcp", "headers": {"Authorization": "secret"}}`, permission: `{}`,
			found: []string{`points to "https://old.test/mcp"`}, taken: []string{"secret"},
		},
		{
			name: "an address without /mcp", entry: `{"type": "remote", "url": "http://127.0.0.1:1"}`, permission: `{}`,
			found: []string{"without /mcp"}, kept: []string{":1/mcp"},
		},
		{
			name: "variables, and a rule for one of our tools", entry: `{"type": "remote", "url": "{env:SCHEME}://{file:~/host}/mcp"}`,
			permission: `{"whiteboard_room_close": "ask"}`, found: []string{"no plugin"}, kept: []string{"{env:SCHEME}"}, taken: []string{"allow"},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			h := newClientHome(t, "opencode")
			t.Setenv("SCHEME", "http")
			h.write("host", "127.0.0.1:1\n")
			h.write(openCodeFile, `{"mcp": {"whiteboard": `+test.entry+`}, "permission": `+test.permission+`}`)
			kit.Holds(t, h.diagnoses(), test.found...)
			h.apply(h.Install(h.target))
			kit.Holds(t, h.diagnoses(), "ok: ")
			kit.Lacks(t, kit.Holds(t, h.read(openCodeFile), test.kept...), test.taken...)
		})
	}
}

func TestOpenCodesPluginIsRenewedAndRemovedButAPersonsIsNot(t *testing.T) {
	h := newClientHome(t, "opencode")
	old := h.target
	old.Program = "/gone/whiteboard"
	h.apply(h.Install(old))
	h.write(openCodePlugin, strings.Replace(h.read(openCodePlugin), "dispose", "older", 1))
	kit.Holds(t, h.diagnoses(), "not the one that this version writes", "the plugin runs /gone/whiteboard")
	h.apply(h.Install(h.target))
	kit.Holds(t, h.diagnoses(), "ok: ")
	h.apply(h.Remove())
	if _, err := os.Stat(h.dir + "/" + openCodePlugin); err == nil {
		t.Error("the plugin is still there")
	}

	h.write(openCodePlugin, "// Mine.")
	_, err := h.Install(h.target)
	kit.Holds(t, fmt.Sprint(err), "was not written by setup")
	h.apply(h.Remove())
	kit.Holds(t, h.read(openCodePlugin), "Mine")
}

func TestTheDoctorSeesThatOpenCodeOffersNoneOfTheTools(t *testing.T) {
	for _, rule := range []string{`"tools": {"whiteboard_*": false}`, `"permission": {"whiteboard*": "deny"}`} {
		h := newClientHome(t, "opencode")
		h.write(openCodeFile, "{"+rule+"}")
		h.apply(h.Install(h.target))
		kit.Holds(t, h.diagnoses(), "turn all of the server's tools off")
	}
}
