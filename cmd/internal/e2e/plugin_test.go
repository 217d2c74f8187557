//go:build peers

package e2e

import (
	"path/filepath"
	"testing"

	"whiteboard/cmd/internal/hooks"
	kit "whiteboard/cmd/internal/testkit"
)

func checkout(t *testing.T) string {
	root, err := filepath.Abs("../../..")
	kit.Must(t, err)
	return root
}

// withPlugin installs the plugin as the manual says, and returns the machine on which it reaches the server.
func (m *machine) withPlugin() *machine {
	claude, inCheckout, _ := m.withModel()
	inCheckout.dir = checkout(m.t)
	inCheckout.exits(0, claude, "plugin", "marketplace", "add", "./")
	m.claude("plugin", "install", "whiteboard@whiteboard")
	return m.withVariables("WHITEBOARD_URL=" + m.URL)
}

func TestPluginIsValid(t *testing.T) {
	t.Parallel()
	m := newMachine(t).repository("repo")
	for _, folder := range []string{checkout(t), checkout(t) + "/.plugin"} {
		kit.Holds(t, m.claude("plugin", "validate", "--strict", folder), "Validation passed")
	}
}

func TestPluginWorksAlone(t *testing.T) {
	m, _, decision := guardedRepository(t)
	m = m.withPlugin()
	m.worksAsSetUp(hooks.PluginToolPrefix, decision)
	kit.Lacks(t, kit.Holds(t, m.run("doctor"), "plugin: it gives"), "warning")
}

func TestPluginBesideSetupSaysNothingTwice(t *testing.T) {
	m, _, decision := guardedRepository(t)
	m = m.withPlugin()
	m.run("setup", "claude")
	m.worksAsSetUp(hooks.ToolPrefix, decision)
	kit.Holds(t, m.run("doctor"), "has Whiteboard twice")
}

// Claude Code keeps both entries if their addresses are spelt differently.
func TestPluginsOwnToolsWorkBesideSetup(t *testing.T) {
	m, _, decision := guardedRepository(t)
	m = m.withPlugin()
	m.run("setup", "claude")
	m.sh("sed -i s/127.0.0.1/localhost/ ~/.claude.json")
	m.worksAsSetUp(hooks.PluginToolPrefix, decision)
}

func TestPluginServesAServerThatWasAddedByHand(t *testing.T) {
	m, _, decision := guardedRepository(t)
	m = m.withPlugin()
	m.claude("mcp", "add", "--scope", "user", "--transport", "http", "whiteboard", m.URL+"/mcp")
	m.worksAsSetUp(hooks.ToolPrefix, decision)
	kit.Lacks(t, m.run("doctor"), "warning")
}

func pluginAlone(t *testing.T) *machine {
	t.Parallel()
	m := newMachine(t).repository("repo")
	m.serve()
	return m.withPlugin()
}

func TestPluginHasItsSkillAndYieldsToTheUsersRules(t *testing.T) {
	m := pluginAlone(t)
	m.write(".claude/settings.local.json", `{"permissions":{"ask":["`+hooks.PluginToolPrefix+`room_close"]}}`)
	client, mind := m.headless()
	mind.toolPrefix = hooks.PluginToolPrefix
	mind.uses("Skill", kit.Args{"skill": "whiteboard:room"}).sees("As the hub", "As a worker")
	mind.tool("room_create", kit.Args{"name": "r"}).sees("created room r")
	mind.tool("room_close", kit.Args{}).sees("haven't granted")
	mind.endsTurn()
	client.exitsPromptly(t)
}

func TestPluginWakesASessionInATerminal(t *testing.T) {
	pluginAlone(t).isWokenAndSurvivesCompactAndClear(hooks.PluginToolPrefix)
}
