package hooks

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

func TestWhichFileCodexsShellReadsOrPatches(t *testing.T) {
	for command, want := range map[string]string{
		"cat a.go":                              "a.go",
		"sed -n '1,200p' 'a b.go'":              "a b.go",
		"nl -ba src/a.go | sed -n '5,9p'":       "src/a.go",
		"cd src && head -n 20 a.go; echo ":      "src/a.go",
		"cat a.go > b.go":                       "",
		"sed -i s/a/b/ a.go":                    "",
		"cat a.go b.go 2>/dev/null":             "a.go b.go",
		"pwd && cat a.go 2>&1; tail -n +5 b.go": "a.go b.go",
		"cat <<EOF":                             "",
		"pwd; apply_patch <<'EOF'\n*** Begin Patch\n*** Delete File: a.go\n*** End Patch\nEOF": "edits a.go",
		"echo cat a.go": "",
		"cd src && apply_patch <<'EOF'\n*** Begin Patch\n*** Delete File: a.go\n*** End Patch\nEOF": "edits src/a.go",
	} {
		use := shellUse(command)
		uses := use.reads
		for _, edit := range use.edits {
			uses = append(uses, "edits "+edit.file)
		}
		if got := filepath.ToSlash(strings.Join(uses, " ")); got != want {
			t.Errorf("%q: got %q, want %q", command, got, want)
		}
	}
}

func TestCodexsHooksGiveTokensOnlyToOurOwnURL(t *testing.T) {
	const (
		ours    = "[mcp_servers.whiteboard]\nurl = 'http://localhost:1/mcp'"
		another = "[mcp_servers.whiteboard]\nurl = 'https://other.test/mcp'"
		user    = "home/config.toml"
	)
	for _, test := range []struct {
		name  string
		files map[string]string
		gives bool
	}{
		{name: "no entry"},
		{name: "our URL", files: map[string]string{user: ours}, gives: true},
		{name: "another URL", files: map[string]string{user: another}},
		{name: "a command", files: map[string]string{user: "[mcp_servers.whiteboard]\ncommand = 'whiteboard'"}},
		{name: "a project above has another", files: map[string]string{user: ours, "repo/.codex/config.toml": another}},
		{name: "a profile has another", files: map[string]string{user: ours, "home/work.config.toml": another}},
		{name: "a file cannot be read", files: map[string]string{user: ours, "repo/.codex/config.toml": "["}},
	} {
		root := t.TempDir()
		t.Setenv("CODEX_HOME", filepath.Join(root, "home"))
		for name, text := range test.files {
			kit.Must(t, os.MkdirAll(filepath.Join(root, filepath.Dir(name)), 0o700))
			kit.Must(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o600))
		}
		if (codexDialect{}).hasOtherServer(filepath.Join(root, "repo", "src"), "http://127.0.0.1:1") == test.gives {
			t.Errorf("%s: gives a token is %t", test.name, !test.gives)
		}
	}
}

func TestAClearedCodexWindowInheritsFromNoOther(t *testing.T) {
	event, err := codexDialect{}.readEvent(strings.NewReader(`{"hook_event_name":"SessionStart","source":"clear"}`))
	if err != nil || event.Source != "startup" {
		t.Errorf("got %q, %v", event.Source, err)
	}
}
