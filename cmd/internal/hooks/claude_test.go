package hooks

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

func TestClaudeCodesHooksGiveTokensOnlyIfTheEntryThatWinsIsOurs(t *testing.T) {
	const (
		ours    = `"mcpServers":{"whiteboard":{"url":"http://localhost:1/mcp"}}`
		another = `"mcpServers":{"whiteboard":{"url":"https://other.test/mcp"}}`
	)
	for _, test := range []struct {
		name, user, project, above string
		gives                      bool
	}{
		{name: "no entry", gives: true},
		{name: "the user's is ours", user: ours, gives: true},
		{name: "the user's is ours, over SSE", user: strings.Replace(ours, "/mcp", "/sse", 1), gives: true},
		{name: "the user's is another", user: another},
		{name: "the user's is a bridge to another", user: `"mcpServers":{"whiteboard":{"command":"whiteboard","args":["stdio","--url=https://other.test"]}}`},
		{name: "the project's is another", user: ours, project: another},
		{name: "the project's hides another", user: another, project: ours, gives: true},
		{name: "a folder above has another", user: ours, above: another},
		{name: "the project's is declined", user: another + `,"projects":{ROOT:{"disabledMcpjsonServers":["whiteboard"]}}`, project: ours},
		{name: "the local one is another", user: ours + `,"projects":{ROOT:{` + another + `}}`, project: ours},
		{name: "another project's local one", user: ours + `,"projects":{"/elsewhere":{` + another + `}}`, gives: true},
	} {
		root, home := filepath.Join(t.TempDir(), "repo"), t.TempDir()
		kit.Must(t, os.Mkdir(root, 0o700))
		kit.Must(t, os.WriteFile(ClaudeServersIn(filepath.Dir(root)), []byte("{"+test.above+"}"), 0o600))
		t.Setenv("CLAUDE_CONFIG_DIR", home)
		user := strings.Replace(test.user, "ROOT", strconv.Quote(root), 1)
		kit.Must(t, os.WriteFile(filepath.Join(home, ".claude.json"), []byte("{"+user+"}"), 0o600))
		kit.Must(t, os.WriteFile(ClaudeServersIn(root), []byte("{"+test.project+"}"), 0o600))
		if (claude{}).hasOtherServer(root, "http://127.0.0.1:1") == test.gives {
			t.Errorf("%s: gives a token is %t", test.name, !test.gives)
		}
	}
}
