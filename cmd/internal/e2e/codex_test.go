//go:build peers

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	kit "whiteboard/cmd/internal/testkit"
)

// codexUser is a machine with the real Codex, which trusts the repository and talks to a stand-in.
type codexUser struct {
	*machine
	program string
	api     *responsesAPI
}

// withCodex gives Codex its first config.toml, which ends with more.
func (m *machine) withCodex(more string) codexUser {
	c := codexUser{m.in("repo"), peer(m.t, "others/node_modules/.bin/codex"), newResponsesAPI(m.t)}
	path := strings.Join([]string{filepath.Dir(binary), filepath.Dir(c.program), peer(m.t, "conda/bin"), os.Getenv("PATH")}, ":")
	// Codex does not keep its helper programs in a home that is below TMPDIR.
	c.env = append(slices.Clone(c.env), "PATH="+path, "TMPDIR="+m.t.TempDir(), "DUMMY_KEY=none", "TERM=xterm-256color", "LANG=C.UTF-8")
	c.write("../.codex/config.toml", fmt.Sprintf(`model_provider = "standin"
check_for_update_on_startup = false
[model_providers.standin]
name = "standin"
base_url = %q
env_key = "DUMMY_KEY"
wire_api = "responses"
[projects.%q]
trust_level = "trusted"
%s`, c.api.url, c.dir, more))
	return c
}

// codexWindow is an interactive Codex.
type codexWindow struct {
	codexUser
	socket string
}

func (c codexUser) open(name string, flags ...string) codexWindow {
	w := codexWindow{c, c.home + "/" + name}
	w.tmux(slices.Concat([]string{"new-session", "-d", "-x", "150", "-y", "50", c.program}, flags, []string{";", "set", "remain-on-exit", "on"})...)
	c.t.Cleanup(func() {
		if c.t.Failed() {
			c.t.Log(w.tmux("capture-pane", "-p"))
		}
		w.tmux("kill-server")
	})
	return w
}

func (w codexWindow) tmux(args ...string) string {
	return w.exits(0, "tmux", append([]string{"-S", w.socket}, args...)...)
}

func (w codexWindow) shows(text string) {
	w.t.Helper()
	kit.Eventually(w.t, "the screen shows "+text, func() bool { return strings.Contains(w.tmux("capture-pane", "-p"), text) })
}

// types pastes a line, as Codex takes an Enter right after fast typing for part of the text.
func (w codexWindow) types(text string) {
	w.t.Helper()
	w.shows("Ask Codex to do anything")
	w.tmux("set-buffer", text, ";", "paste-buffer", "-p")
	w.shows("› " + text)
	w.tmux("send-keys", "Enter")
}

// install runs the set-up command, and trusts the hooks as a user does at the next start.
func (c codexUser) install() {
	c.run("setup", "codex", "--install")
	kit.Holds(c.t, c.run("doctor"), "not all trusted")
	w := c.open("trust", "--no-daemon")
	w.shows("Hooks need review")
	kit.Eventually(c.t, "the second choice is selected", func() bool {
		w.tmux("send-keys", "2") // Codex drops a key that comes just as the question appears.
		return strings.Contains(w.tmux("capture-pane", "-p"), "› 2. Trust all")
	})
	w.tmux("send-keys", "Enter")
	kit.Eventually(c.t, "the hooks are trusted", func() bool { return strings.Contains(c.run("doctor"), "ok       codex") })
}

// headless runs codex exec, and returns at its first request, with what that holds.
func (c codexUser) headless() (*process, *model, string) {
	client := c.start(c.command(c.program, "exec", "--sandbox", "workspace-write", "Get to work."))
	c.t.Cleanup(func() {
		_ = client.stop() // Only a signal that it can catch reaches Codex through npm's wrapper.
		if c.t.Failed() {
			c.t.Log(client.printed)
		}
	})
	mind := c.api.nextThread()
	return client, mind, mind.sees("Get to work.")
}

func TestCodexAfterSetup(t *testing.T) {
	m, _, decision := guardedRepository(t)
	c := m.withCodex("")
	c.install()
	_, room := m.Create(t, kit.Args{"name": "r"})
	client, mind, first := c.headless()
	kit.Holds(t, first, "Worker: room_brief first", "says why a file is as it is.", "The team's decisions are in the archive team")
	mind.tool("room_join", kit.Args{"token": room, "alias": "api"}).sees("You are api")
	mind.tool("board_write", kit.Args{"section": "notes", "title": "Port", "content": "9000"}).sees("created")

	kit.Lacks(t, mind.runsInShell("echo unrelated").sees("unrelated"), "Whiteboard")
	m.Do(t, "board_write", kit.Args{"token": room, "author": "dana", "section": "alerts", "title": "Fees changed", "content": "See the table."})
	kit.Lacks(t, mind.runsInShell("echo unrelated").sees("unrelated", "Whiteboard: Waiting for you as api in r: 1 news item"), "Fees changed", "wbm_")
	mind.tool("board_pending", kit.Args{}).sees("See the table.")
	mind.runsInShell("whiteboard pending").sees("a sandbox denies this command the network", "MCP tools work")

	mind.runsInShell("sed -n '1,9p' fees.go").sees(citedLine, "This file is cited by decision "+decision)
	kit.Lacks(t, mind.patches("*** Update File: fees.go\n@@\n-const fee20 = 20 // in cents\n+const fee20 = 21").sees(), "Whiteboard")
	change := "*** Add File: new.txt\n+new\n*** Update File: fees.go\n@@\n-" + citedLine + "\n+const fee5 = 0.05"
	kit.Lacks(t, mind.patches(change).sees(decision, "The edit was not made"), "SECRET")
	kit.Holds(t, m.sh("test ! -e new.txt; cat fees.go"), citedLine, "fee20 = 21")
	kit.Lacks(t, mind.patches(change).sees(), "Whiteboard")
	kit.Holds(t, m.sh("cat fees.go"), "fee5 = 0.05")

	mind.uses("spawn_agent", kit.Args{"task_name": "a", "message": "Be the sub-agent."}).sees()
	subagent := c.api.nextThread()
	subagent.sees()
	subagent.tool("room_join", kit.Args{"token": room, "alias": "track-a"}).sees("You are track-a")
	subagent.tool("room_brief", kit.Args{}).sees("You are track-a")
	mind.tool("board_ask", kit.Args{"to": "track-a", "title": "Before you go", "content": "?"}).sees("Told: track-a")
	subagent.endsTurn().sees("as track-a in r: 1 question")
	subagent.tool("board_pending", kit.Args{}).sees("Before you go", "by api")
	subagent.endsTurn()
	m.AwaitState(t, room, "track-a", "left")

	mind.tool("board_pending", kit.Args{}).sees()
	m.Do(t, "board_ask", kit.Args{"token": room, "author": "dana", "to": "api", "title": "One more thing", "content": "?"})
	mind.endsTurn().sees("1 question")
	mind.tool("board_pending", kit.Args{}).sees("One more thing")
	mind.endsTurn()
	client.exitsPromptly(t)
	m.AwaitState(t, room, "api", "left")
	kit.Eventually(t, "the waiter has gone", func() bool { return m.metric("whiteboard_open_waits") == 0 })
}

func TestCodexByItsURLIsGivenTokensByTheHooks(t *testing.T) {
	t.Parallel()
	m := newMachine(t).repository("repo")
	m.serve()
	c := m.withCodex("[mcp_servers.whiteboard]\nurl = '" + m.URL + "/mcp'\ntools.room_close.approval_mode = 'prompt'\n")
	c.install()
	client, mind, _ := c.headless()
	mind.tool("room_create", kit.Args{"name": "r"}).sees("created room r")
	kit.Lacks(t, mind.tool("room_brief", kit.Args{}).sees("You are context-oracle"), "wbm_")
	kit.Lacks(t, mind.tool("room_brief", kit.Args{"wrong": 1}).sees("has no argument"), "wbm_")
	kit.Lacks(t, mind.tool("room_close", kit.Args{}).sees("approval"), "wbm_")
	mind.endsTurn()
	client.exitsPromptly(t)
}

func TestCodexAsksForWorkspaceToolsAfterAnUpgrade(t *testing.T) {
	t.Parallel()
	m := newMachine(t).repository("repo")
	m.serve()
	c := m.withCodex(fmt.Sprintf("[mcp_servers.whiteboard]\ncommand = %q\nargs = [\"stdio\",\"--workspace\"]\ntool_timeout_sec = 3700\n", binary))
	c.run("setup", "codex", "--install")
	client, mind, _ := c.headless()
	mind.tool("room_create", kit.Args{"name": "r"}).sees("created room r")
	mind.tool("read_file", kit.Args{"path": "src/a.txt"}).sees("approval")
	mind.tool("run_check", kit.Args{}).sees("approval")
	mind.tool("room_close", kit.Args{}).sees("closed")
	mind.endsTurn()
	client.exitsPromptly(t)
}

// stopDaemon stops the daemon that this user's windows have started, and its updater, which outlives it.
func (c codexUser) stopDaemon() {
	updater, _ := os.ReadFile(c.home + "/.codex/app-server-daemon/daemon-updater.pid")
	if pid := gjson.GetBytes(updater, "pid").Int(); pid > 0 {
		_ = syscall.Kill(int(pid), syscall.SIGKILL) // It may have ended.
	}
	c.exits(0, c.program, "app-server", "daemon", "stop")
}

// twoWindows has a hub and a worker in one folder, and so on one daemon and one bridge.
func (c codexUser) twoWindows() (hub, worker *model, room string) {
	t := c.t
	t.Cleanup(c.stopDaemon)
	c.open("one").types("Be the hub.")
	hub = c.api.nextThread()
	hub.sees("Be the hub.")
	room = kit.Find(t, kit.RoomToken, hub.tool("room_create", kit.Args{"name": "r"}).sees("created room r"))
	c.open("two").types("Be the worker.")
	worker = c.api.nextThread()
	worker.sees("Be the worker.")
	worker.tool("room_brief", kit.Args{}).sees("needs a token")
	worker.tool("room_join", kit.Args{"token": room, "alias": "api"}).sees("You are api")
	worker.tool("room_brief", kit.Args{}).sees("You are api")
	hub.tool("room_brief", kit.Args{}).sees("You are context-oracle")
	return hub, worker, room
}

func TestCodexWindows(t *testing.T) {
	t.Parallel()
	m := newMachine(t).repository("repo")
	m.serve()
	c := m.withCodex("")
	c.install()
	hub, worker, room := c.twoWindows()
	for _, title := range []string{"First question", "Second question"} {
		hub.endsTurn()
		m.AwaitState(t, room, "context-oracle", "idle")
		question := kit.Find(t, `q-\w{8}`, worker.tool("board_ask", kit.Args{"to": "context-oracle", "title": title, "content": "?"}).sees())
		kit.Lacks(t, hub.sees("1 question", "board_pending()"), title)
		hub.tool("board_answer", kit.Args{"id": question, "answer": "Yes."}).sees("is answered")
	}
}

func TestCodexSnippet(t *testing.T) {
	t.Parallel()
	m := newMachine(t).repository("repo")
	m.serve()
	m.withCodex(m.sh("whiteboard setup codex 2>/dev/null")).twoWindows()
}
