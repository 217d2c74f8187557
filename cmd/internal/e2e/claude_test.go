//go:build peers

package e2e

import (
	"encoding/json"
	"net"
	"os"
	"strings"
	"testing"

	"whiteboard/cmd/internal/hooks"
	kit "whiteboard/cmd/internal/testkit"
)

const dummyKey = "sk-ant-api03-stand-in-000000000000000000000000"

// peer returns the path of something that .ci/install has put in place. A copy on the PATH is never used.
func peer(t *testing.T, name string) string {
	path := os.Getenv("WHITEBOARD_TOOLS") + "/" + name
	interfaces, err := net.Interfaces()
	kit.Must(t, err)
	for _, one := range interfaces {
		if one.Flags&net.FlagUp != 0 && one.Flags&net.FlagLoopback == 0 {
			t.Fatalf("the network %s is up; run these tests with .ci/peers", one.Name)
		}
	}
	_, err = os.Stat(path)
	kit.Must(t, err)
	return path
}

// withModel returns the real client's path, and the machine on which it talks to a stand-in.
func (m *machine) withModel() (claude string, on *machine, mind *model) {
	on = m.in("repo")
	mind = newModel(m.t)
	on.env = append(on.env[:len(on.env):len(on.env)], "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION=false",
		"ANTHROPIC_API_KEY="+dummyKey, "ANTHROPIC_BASE_URL="+mind.url, "TERM=xterm-256color", "LANG=C.UTF-8")
	return peer(m.t, "claude"), on, mind
}

// claude runs one of the client's own commands, which must succeed.
func (m *machine) claude(args ...string) string {
	m.t.Helper()
	claude, on, _ := m.withModel()
	return on.exits(0, claude, args...)
}

// answerFirstQuestions records what a user answers once: that the key is theirs, and that they trust the folder.
func (m *machine) answerFirstQuestions() {
	var settings kit.Args
	kit.Must(m.t, json.Unmarshal([]byte(m.sh("cat ~/.claude.json 2>/dev/null || echo {}")), &settings))
	settings["hasCompletedOnboarding"] = true
	settings["customApiKeyResponses"] = kit.Args{"approved": []string{dummyKey[len(dummyKey)-20:]}}
	settings["projects"] = kit.Args{m.dir: kit.Args{"hasTrustDialogAccepted": true}}
	data, _ := json.Marshal(settings)
	m.write("../.claude.json", string(data))
}

// headless runs claude -p, and returns at its first request. Its mode accepts
// edits, and refuses any tool of ours that the set-up has not allowed.
func (m *machine) headless() (*process, *model) {
	claude, on, mind := m.withModel()
	client := on.start(on.command(claude, "-p", "Get to work.", "--permission-mode", "acceptEdits"))
	m.t.Cleanup(func() {
		if m.t.Failed() {
			m.t.Log(client.printed)
		}
	})
	mind.sees("Get to work.")
	return client, mind
}

func (p *process) exitsPromptly(t *testing.T) {
	t.Helper()
	ended := make(chan error, 1)
	go func() { ended <- p.wait() }()
	kit.Eventually(t, "the client exits", func() bool { return len(ended) > 0 })
	kit.Must(t, <-ended)
}

// readmesAllowRules returns the settings that the README gives for the way without hooks.
func readmesAllowRules(t *testing.T) string {
	readme, err := os.ReadFile("../../../README.md")
	kit.Must(t, err)
	return kit.Find(t, `\{"permissions".*\}`, string(readme))
}

func TestClaudeHoldsASeventySecondWait(t *testing.T) {
	t.Parallel()
	m := newMachine(t).repository("repo")
	connect := kit.Find(t, "claude mcp add .*", m.serve().printed.String())
	m.claude(strings.Fields(connect)[1:]...)
	m.write("../.claude/settings.json", readmesAllowRules(t))
	client, hub := m.headless()
	token := kit.Find(t, kit.MemberToken, hub.tool("room_create", kit.Args{"name": "r"}).sees("created room r"))
	hub.tool("board_pending", kit.Args{"token": token, "wait_seconds": 70}).sees("Nothing new needs context-oracle")
	hub.endsTurn()
	client.exitsPromptly(t)
	if held := m.metric(`whiteboard_call_duration_seconds_sum{operation="board_pending"}`); held < 70 {
		t.Errorf("it waited %.0f s", held)
	}
}

func setUp(t *testing.T) *machine {
	t.Parallel()
	m := newMachine(t).repository("repo")
	m.serve()
	m.run("setup", "claude")
	return m
}

func TestClaudeAsHubAndWorkerAfterSetup(t *testing.T) {
	m := setUp(t)
	hubClient, hub := m.headless()
	room := kit.Find(t, kit.RoomToken, hub.tool("room_create", kit.Args{"name": "r"}).sees("created room r"))
	hub.tool("board_claim", kit.Args{"paths": "src"}).sees(`claimed "src"`)
	hub.tool("board_pending", kit.Args{"wait_seconds": 50})

	workerClient, worker := m.headless()
	worker.tool("room_join", kit.Args{"token": room, "alias": "api"}).sees("You are api")
	worker.tool("board_ask", kit.Args{"to": "context-oracle", "title": "Which currency?", "content": "For fees.", "wait_seconds": 50})
	hub.tool("board_answer", kit.Args{"question_id": kit.Find(t, `q-\w{8}`, hub.sees("For fees.", "by api")), "answer": "Euros."}).sees("Told: api")
	worker.sees("Euros.")

	echo := kit.Args{"command": "echo unrelated", "description": "Print a word"}
	kit.Lacks(t, worker.uses("Bash", echo).sees("unrelated"), "Whiteboard")
	hub.tool("board_write", kit.Args{"section": "alerts", "title": "Fees changed", "content": "See the table."}).sees("Told: api")
	kit.Lacks(t, worker.uses("Bash", echo).sees("unrelated", "Whiteboard: Waiting for you as api in r: 1 news item"), "Fees changed", "wbm_")
	worker.tool("board_pending", kit.Args{}).sees("See the table.")
	worker.uses("Write", kit.Args{"file_path": m.dir + "/src/b.txt", "content": "x"}).sees("claimed by context-oracle")

	hub.tool("board_ask", kit.Args{"to": "api", "title": "One more thing", "content": "?"}).sees("Told: api")
	worker.endsTurn().sees("1 question")
	worker.tool("board_pending", kit.Args{}).sees("One more thing")
	worker.endsTurn()
	workerClient.exitsPromptly(t)
	hub.tool("room_info", kit.Args{}).sees("- api: left")
	hub.endsTurn()
	hubClient.exitsPromptly(t)
}

func TestClaudePassesOnTheHooksReportAndNotTheModels(t *testing.T) {
	m := setUp(t)
	m.write(".whiteboard.yaml", "checks:\n  unit: ['true']\n")
	client, mind := m.headless()
	mind.tool("room_create", kit.Args{"name": "r"}).sees("created room r")
	started := mind.tool("task_start", kit.Args{"title": "T", "objective": "O", "plan": "P", "criteria": "C", "checks": "unit"}).sees("created")
	advance := kit.Args{"id": kit.Find(t, `t-\w{8}`, started), "summary": "S", "report": forgedReport}
	m.write("src/a.txt", "two\n")
	m.run("check")

	// Without a repository the hook has no report to put in the place of the model's.
	m.sh("mv .git ../git")
	mind.tool("task_advance", advance).sees("was not reported")
	m.sh("mv ../git .git")
	kit.Lacks(t, mind.tool("task_advance", advance).sees("done at content"), "ffffffff")
	mind.endsTurn()
	client.exitsPromptly(t)
}

func TestClaudesSubagentIsAMemberOfItsOwn(t *testing.T) {
	m := setUp(t)
	client, mind := m.headless()
	room := kit.Find(t, kit.RoomToken, mind.tool("room_create", kit.Args{"name": "r"}).sees("created room r"))
	mind.uses("Agent", kit.Args{"description": "Track A", "prompt": "Be the sub-agent.", "subagent_type": "general-purpose", "run_in_background": false}).sees("Be the sub-agent.")
	mind.tool("room_brief", kit.Args{}).sees("needs a token")
	mind.tool("room_join", kit.Args{"token": room, "alias": "track-a"}).sees("You are track-a")
	mind.tool("room_brief", kit.Args{}).sees("You are track-a")
	m.Do(t, "board_ask", kit.Args{"token": room, "to": "track-a", "title": "Before you go", "content": "?"})
	mind.endsTurn().sees("1 question")
	mind.tool("board_pending", kit.Args{}).sees("Before you go")
	mind.endsTurn().sees("Done.")
	mind.tool("room_info", kit.Args{}).sees("context-oracle (you, moderator)", "- track-a: left")
	mind.endsTurn()
	client.exitsPromptly(t)
}

func TestInteractiveClaudeIsWokenAndSurvivesCompactAndClear(t *testing.T) {
	setUp(t).isWokenAndSurvivesCompactAndClear(hooks.ToolPrefix)
}

func TestInteractiveClaudeIsWokenWhateverStartedIt(t *testing.T) {
	for _, entryPoint := range []string{"claude-vscode", "sdk-cli"} {
		t.Run(entryPoint, func(t *testing.T) {
			setUp(t).startedBySession(entryPoint).isWokenAndSurvivesCompactAndClear(hooks.ToolPrefix)
		})
	}
}

// isWokenAndSurvivesCompactAndClear runs Claude Code in a terminal, where the tools have a prefix.
func (m *machine) isWokenAndSurvivesCompactAndClear(prefix string) {
	t := m.t
	claude, on, hub := m.withModel()
	hub.toolPrefix = prefix
	m.answerFirstQuestions()

	tmux := func(args ...string) string {
		return on.exits(0, "tmux", append([]string{"-S", m.home + "/tmux"}, args...)...)
	}
	tmux("new-session", "-d", "-x", "150", "-y", "50", claude, "--permission-mode", "default", ";", "set", "remain-on-exit", "on")
	defer func() {
		t.Log(tmux("capture-pane", "-p"))
		tmux("kill-server")
	}()
	shows := func(text string) {
		t.Helper()
		kit.Eventually(t, "the screen shows "+text, func() bool { return strings.Contains(tmux("capture-pane", "-p"), text) })
	}
	types := func(text string) {
		tmux("send-keys", "-l", text)
		shows("❯\u00a0" + text)
		tmux("send-keys", "Enter")
	}
	shows("❯")
	types("Be the hub.")
	hub.sees("Be the hub.")
	created := hub.tool("room_create", kit.Args{"name": "r"}).sees("created room r")
	room := kit.Find(t, kit.RoomToken, created)
	for _, title := range []string{"First question", "Second question"} {
		hub.endsTurn()
		m.AwaitState(t, room, "context-oracle", "idle")
		question := kit.Find(t, kit.ID, m.Do(t, "board_ask", kit.Args{"token": room, "author": "api", "to": "context-oracle", "title": title, "content": "?"}))
		kit.Lacks(t, hub.sees("1 question", "board_pending()"), title)
		hub.tool("board_pending", kit.Args{}).sees(title)
		hub.tool("board_answer", kit.Args{"id": question, "answer": "Yes."}).sees("is answered")
	}
	for command, sign := range map[string]string{"/compact": "Compacted", "/clear": "/clear"} {
		hub.endsTurn()
		m.AwaitState(t, room, "context-oracle", "idle")
		types(command)
		shows(sign)
		m.AwaitState(t, room, "context-oracle", "working")
		types("Go on.")
		kit.Lacks(t, hub.sees("Go on.", "You are context-oracle in room r. Call room_brief()"), kit.Find(t, kit.MemberToken, created))
		hub.tool("room_brief", kit.Args{}).sees("You are context-oracle")
	}
	hub.endsTurn()
	m.AwaitState(t, room, "context-oracle", "idle")
	types("/exit")
	m.AwaitState(t, room, "context-oracle", "left")
	kit.Eventually(t, "the waiter has gone", func() bool { return m.metric("whiteboard_open_waits") == 0 })
}
