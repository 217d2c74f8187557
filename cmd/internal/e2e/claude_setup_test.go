//go:build peers

package e2e

import (
	"slices"
	"strings"
	"testing"

	"whiteboard/cmd/internal/hooks"
	kit "whiteboard/cmd/internal/testkit"
)

func saidOnce(t *testing.T, text, words string) {
	t.Helper()
	if count := strings.Count(text, words); count != 1 {
		t.Errorf("%q is said %d times in:\n%s", words, count, text)
	}
}

// worksAsSetUp plays a headless session in a guarded repository, where the tools have a prefix.
// It shows a call with no token and no prompt, news between unrelated calls, the guard's word and a prompt exit.
func (m *machine) worksAsSetUp(prefix, decision string) {
	t := m.t
	claude, on, mind := m.withModel()
	mind.toolPrefix = prefix
	client := on.start(on.command(claude, "-p", "Get to work.", "--permission-mode", "acceptEdits"))
	saidOnce(t, mind.sees("Get to work."), "The team's decisions are in the archive")
	room := kit.Find(t, kit.RoomToken, mind.tool("room_create", kit.Args{"name": "r"}).sees("created room r"))
	mind.tool("room_brief", kit.Args{}).sees("You are context-oracle")

	echo := kit.Args{"command": "echo unrelated", "description": "Print a word"}
	kit.Lacks(t, mind.uses("Bash", echo).sees("unrelated"), "Whiteboard")
	m.Do(t, "board_ask", kit.Args{"token": room, "author": "api", "to": "context-oracle", "title": "Which currency?", "content": "?"})
	saidOnce(t, mind.uses("Bash", echo).sees("unrelated"), "Waiting for you as context-oracle in r: 1 question")
	question := kit.Find(t, `q-\w{8}`, mind.tool("board_pending", kit.Args{}).sees("Which currency?"))
	mind.tool("board_answer", kit.Args{"id": question, "answer": "Euros."}).sees("is answered")

	file := m.dir + "/fees.go"
	saidOnce(t, mind.uses("Read", kit.Args{"file_path": file}).sees(citedLine), "This file is cited by decision "+decision)
	saidOnce(t, mind.edits(file, citedLine, "const fee5 = 0.05").sees(decision), "The edit was not made")
	kit.Holds(t, m.sh("cat fees.go"), citedLine)
	kit.Lacks(t, mind.edits(file, citedLine, "const fee5 = 0.05").sees("has been updated"), "Whiteboard")
	mind.endsTurn()
	client.exitsPromptly(t)
	m.AwaitState(t, room, "context-oracle", "left")
}

func TestClaudeWorksAfterOnlySetup(t *testing.T) {
	m, _, decision := guardedRepository(t)
	m.run("setup", "claude")
	m.worksAsSetUp(hooks.ToolPrefix, decision)
}

func TestClaudeWorksAfterOnlySetupForTheProject(t *testing.T) {
	m, _, decision := guardedRepository(t)
	m.run("setup", "claude", "--scope", "project")
	m.answerFirstQuestions()
	m.worksAsSetUp(hooks.ToolPrefix, decision)
}

func TestClaudeMustAskForTheWorkspaceTools(t *testing.T) {
	m := setUp(t)
	m.claude("mcp", "add", "whiteboard", "--", "whiteboard", "stdio", "--workspace", "--url", m.URL)
	client, mind := m.headless()
	mind.tool("room_create", kit.Args{"name": "r"}).sees("created room r")
	mind.tool("run_check", kit.Args{}).sees("haven't granted")
	mind.tool("read_file", kit.Args{"path": "src/a.txt"}).sees("haven't granted")
	mind.endsTurn()
	client.exitsPromptly(t)
}

// withVariables returns the same machine, with more in its environment.
func (m *machine) withVariables(variables ...string) *machine {
	changed := *m
	changed.env = slices.Concat(m.env, variables)
	return &changed
}

// startedBySession returns the same machine, with what a command inherits from a session of Claude Code.
func (m *machine) startedBySession(entryPoint string) *machine {
	return m.withVariables("CLAUDE_CODE_ENTRYPOINT="+entryPoint, "CLAUDECODE=1", "CLAUDE_CODE_CHILD_SESSION=1", "CLAUDE_CODE_SESSION_ATTENDED=1")
}

func TestClaudeExitsWhateverStartedIt(t *testing.T) {
	const message = `{"type":"user","message":{"role":"user","content":"Get to work."}}` + "\n"
	m := setUp(t)
	m.answerFirstQuestions()
	exits := func(name string, m *machine, input string, flags ...string) {
		claude, on, mind := m.withModel()
		command := on.command(claude, append([]string{"-p"}, flags...)...)
		command.Stdin = strings.NewReader(input)
		client := on.start(command)
		t.Log(name)
		mind.sees("Get to work.")
		mind.tool("room_create", kit.Args{"name": name}).sees("created room")
		mind.endsTurn()
		client.exitsPromptly(t)
	}
	for _, entryPoint := range []string{"cli", "claude-vscode", "claude-desktop", "claude-code-github-action"} {
		exits("text-"+entryPoint, m.withVariables("CLAUDE_CODE_ENTRYPOINT="+entryPoint), "Get to work.")
		exits("stream-"+entryPoint, m.startedBySession(entryPoint), message, "--input-format", "stream-json", "--output-format", "stream-json", "--verbose")
	}
	job := m.withVariables("CLAUDE_CODE_ENTRYPOINT=claude-code-github-action")
	exits("job", job, message, "--input-format", "stream-json", "--output-format", "stream-json", "--verbose")
}
