package setup

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/tidwall/gjson"

	"whiteboard/cmd/internal/config"
	"whiteboard/cmd/internal/hooks"
	kit "whiteboard/cmd/internal/testkit"
)

func pluginFile(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("../../../.plugin", name))
	kit.Must(t, err)
	return data
}

func TestThePluginHasTheHooksOfSetup(t *testing.T) {
	want := map[string][]hookGroup{}
	for _, event := range claudeEvents {
		group := claudeGroup(event, hookHandler{Type: "command", Command: programName, Args: []string{"hook", "--plugin"}})
		if group.Matcher != "" {
			group.Matcher = hooks.PluginToolPrefix + ".*|" + group.Matcher
		}
		want[event] = []hookGroup{group}
	}
	var got struct{ Hooks map[string][]hookGroup }
	kit.Must(t, json.Unmarshal(pluginFile(t, "hooks/hooks.json"), &got))
	if !reflect.DeepEqual(got.Hooks, want) {
		t.Errorf("the plugin has\n%+v\nbut setup has\n%+v", got.Hooks, want)
	}
}

func TestThePluginAndItsHooksMeanTheSameServer(t *testing.T) {
	if url := gjson.GetBytes(pluginFile(t, ".mcp.json"), serverKey+".url").String(); url != pluginURL {
		t.Errorf("the plugin has %s, and its hooks %s", url, pluginURL)
	}
	kit.Holds(t, pluginURL, ":-"+config.Defaults().LocalURL()+"}")
}

func TestWhenThePluginsHookMayServeTheEntryUnderOurName(t *testing.T) {
	const (
		ours  = `{"mcpServers":{"whiteboard":{"url":"http://localhost:1/mcp"}}}`
		other = `{"mcpServers":{"whiteboard":{"url":"https://other.test/mcp"}}}`
	)
	for _, test := range []struct {
		name, user, project string
		want                bool
	}{
		{"there is none", "", "", false},
		{"it leads to the plugin's server", ours, "", true},
		{"it leads elsewhere", other, "", false},
		{"the project's leads elsewhere", ours, other, false},
		{"the project's is a program", ours, `{"mcpServers":{"whiteboard":{"command":"./tool"}}}`, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			home := t.TempDir()
			root := t.TempDir()
			t.Setenv("CLAUDE_CONFIG_DIR", home)
			t.Setenv("CLAUDE_PROJECT_DIR", root)
			t.Setenv("WHITEBOARD_URL", "http://127.0.0.1:1")
			kit.Must(t, os.WriteFile(filepath.Join(home, ".claude.json"), []byte(test.user), 0o600))
			kit.Must(t, os.WriteFile(filepath.Join(root, ".mcp.json"), []byte(test.project), 0o600))
			if got := PluginHookOptions().Plugin.SettingsHaveServer(); got != test.want {
				t.Errorf("got %v", got)
			}
		})
	}
}
