package hooks

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/workspace"
)

const ourServer = "http://127.0.0.1:1"

// isGivenAToken reports whether the call of an event would be given a token of ourServer.
func isGivenAToken(t *testing.T, of dialect, input, dir string) bool {
	t.Helper()
	event, err := of.readEvent(strings.NewReader(input))
	if err != nil {
		t.Fatal(err)
	}
	seat := &client.Seat{Client: &client.Client{URL: ourServer}, Workspace: &workspace.Workspace{Root: dir}}
	h := &hook{Event: event, dialect: of, Seat: seat}
	h.Dir = dir
	return of.toolUse(event).operation != nil && !h.projectHasOtherServer()
}

func TestWhichOfGeminisServersIsGivenAToken(t *testing.T) {
	t.Setenv("GEMINI_CLI_HOME", t.TempDir())
	t.Setenv("WHITEBOARD_URL", ourServer)
	const ours = `"server_name":"whiteboard","url":"` + ourServer + `/mcp"`
	const bridge = `"server_name":"whiteboard","command":"whiteboard","args":["stdio"]`
	for _, test := range []struct {
		name, context, projectEntry string
		want                        bool
	}{
		{"ours", ours, `{}`, true},
		{"our bridge", bridge, `{}`, true},
		{"another address", `"server_name":"whiteboard","url":"https://other.test/mcp"`, `{}`, false},
		{"a longer name", `"server_name":"whiteboard_board","url":"` + ourServer + `"`, `{}`, false},
		{"another program", `"server_name":"whiteboard","command":"npx","args":["stdio"]`, `{}`, false},
		{"a bridge with another address", `"server_name":"whiteboard","command":"whiteboard","args":["stdio","--url=https://other.test"]`, `{}`, false},
		{"a bridge with another variable", bridge, `{"command":"whiteboard","args":["stdio"],"env":{"WHITEBOARD_URL":"https://other.test"}}`, false},
		{"two addresses", ours, `{"url":"` + ourServer + `", /* This one counts. */ "httpUrl":"https://other.test"}`, false},
	} {
		dir := t.TempDir()
		_ = os.Mkdir(filepath.Join(dir, ".gemini"), 0o700) // The write says if this failed.
		if err := os.WriteFile(GeminiSettingsIn(dir), []byte(`{"mcpServers":{"whiteboard":`+test.projectEntry+`}}`), 0o600); err != nil {
			t.Fatal(err)
		}
		input := `{"hook_event_name":"BeforeTool","tool_name":"mcp_whiteboard_board_read","mcp_context":{` + test.context + `}}`
		if got := isGivenAToken(t, gemini{}, input, dir); got != test.want {
			t.Errorf("%s: got %t", test.name, got)
		}
	}
}

func TestAFailureInGeminiShowsNoToken(t *testing.T) {
	const call = `MCP tool 'x' reported tool error for function call: {"args":{"token":"wbm_aaaaaaaaaaaaaaaaaaaaaaaaaa","title":" with response: "}}`
	const refusal = ` with response: [{"functionResponse":{"response":{"error":{"content":[{"text":"No."}]}}}}]`
	if got := geminiFailure(call + refusal); got != "No." {
		t.Errorf("got %q", got)
	}
	if got := geminiFailure(call + " in new words"); strings.Contains(got, "aaaa") || !strings.Contains(got, "in new words") {
		t.Errorf("got %q", got)
	}
}
