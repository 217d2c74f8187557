//go:build unix && released

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	kit "whiteboard/cmd/internal/testkit"
)

func TestReleasedSetupOfClaudeCodeWorksAndIsUpgraded(t *testing.T) {
	t.Parallel()
	m := newMachine(t).repository("repo")
	m.serve()
	m.write("../.claude/settings.json", `{"permissions":{"allow":["Bash(ls *)"]}}`)
	settings := func() string { return m.sh("cat ~/.claude/settings.json") }

	// The release is installed and set up, and then this version takes its place.
	installed := filepath.Join(m.home, "whiteboard")
	m.exits(0, "cp", releasedBinary(t), installed)
	m.exits(0, installed, "setup", "claude")
	kit.Must(t, os.Remove(installed))
	kit.Must(t, os.Symlink(binary, installed))

	m.session("hub").call("room_create", kit.Args{"name": "r"})
	hook := m.command("sh", "-c", gjson.Get(settings(), "hooks.PreToolUse.0.hooks.0.command").String())
	hook.Stdin = strings.NewReader(`{"hook_event_name":"PreToolUse","session_id":"hub","cwd":".","tool_name":"mcp__whiteboard__room_brief","tool_input":{}}`)
	answer, err := hook.Output()
	kit.Must(t, err)
	kit.Find(t, kit.MemberToken, gjson.GetBytes(answer, "hookSpecificOutput.updatedInput.token").String())
	kit.Holds(t, m.run("doctor"), "shell commands", "an upgrade may leave them behind", "no rule allows 25")

	m.run("setup", "claude")
	kit.Lacks(t, m.run("doctor"), "warning")
	upgraded := settings()
	m.write("../.claude/settings.json", `{"permissions":{"allow":["Bash(ls *)"]}}`)
	m.run("setup", "claude")
	const sorted = `@pretty:{"sortKeys":true}`
	if fresh := settings(); gjson.Get(upgraded, sorted).Raw != gjson.Get(fresh, sorted).Raw {
		t.Errorf("the upgrade gives\n%s\nand a fresh set-up\n%s", upgraded, fresh)
	}
}
