//go:build unix

package e2e

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	kit "whiteboard/cmd/internal/testkit"
	"whiteboard/storage"
)

func (m *machine) stdio(flags ...string) *kit.Agent {
	return kit.Connect(m.t, &mcp.CommandTransport{Command: m.command("whiteboard", append([]string{"stdio"}, flags...)...)}, kit.Older)
}

func refusal(t *testing.T, agent *kit.Agent, tool string, args kit.Args) string {
	text, err := agent.Try(t.Context(), tool, args)
	if err == nil {
		t.Errorf("%s %v gave %s", tool, args, text)
	}
	return fmt.Sprint(err)
}

func TestTenBridgesEndUpOnOneServerThatOutlivesThem(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	bridges := make([]*kit.Agent, 10)
	together(len(bridges), func(i int) {
		bridges[i] = m.stdio()
		bridges[i].Do("room_create", kit.Args{"name": fmt.Sprint("room ", i)})
	})
	for i, bridge := range bridges {
		bridge.Do("room_brief", nil, fmt.Sprint("Room room-", i))
		kit.Must(t, bridge.Close())
	}
	kit.Holds(t, m.run("rooms", "list"), "room-0", "room-9")

	// It says in its log which process it is.
	pid, err := strconv.Atoi(strings.TrimPrefix(kit.Find(t, `"pid":\d+`, m.sh("cat $(find . -name server.log)")), `"pid":`))
	kit.Must(t, err)
	kit.Must(t, syscall.Kill(pid, syscall.SIGTERM))
	kit.Eventually(t, "the data folder is free", func() bool {
		folder, err := storage.Open(m.Data, nil)
		return err == nil && folder.Close() == nil
	})
}

func TestABridgeKeepsItsTokenAndRidesOutARestart(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	bridge := m.stdio("--url", m.URL, "--toolsets", "board")
	listed, err := bridge.ListTools(t.Context(), nil)
	if _, started := os.Stat(m.Data); err != nil || len(listed.Tools) != 19 || started == nil {
		t.Fatalf("with an address it lists the tools, and starts no server: %v, %v", err, started)
	}
	server := m.serve()
	_, room := m.Create(t, kit.Args{"name": "r"})
	bridge.Do("room_join", kit.Args{"token": room, "alias": "codex"})
	for _, end := range []func(){func() { server.kill() }, func() { kit.Must(t, server.stop()) }} {
		open := bridge.Begin(t.Context(), "board_pending", kit.Args{"wait_seconds": 50})
		m.AwaitState(t, room, "codex", "waiting")
		end()
		server = m.serve()
		id := kit.Find(t, kit.ID, m.Do(t, "board_write", kit.Args{"token": room, "section": "alerts", "title": fmt.Sprint("Back as ", server.Process.Pid), "content": "x"}))
		kit.Holds(t, <-open, id)
	}
	kit.Must(t, bridge.Close())
	m.stdio("--url", m.URL).Do("room_brief", nil, "You are codex")
}

func TestWorkspaceToolsStayInsideTheWorktree(t *testing.T) {
	t.Parallel()
	m := newMachine(t).repository("repo")
	m.serve()
	m.write("../secret", "needle outside")
	m.write(".whiteboard.yaml", "checks:\n  unit: [grep, -q, needle, src/a.txt]\n")
	m.sh("ln -s ../secret link && ln -s .. up")
	kit.Holds(t, refusal(t, m.stdio(), "read_file", kit.Args{"path": "src/a.txt"}), "unknown tool")

	bridge := m.stdio("--workspace")
	bridge.Do("room_create", kit.Args{"name": "r"})
	task := kit.Find(t, kit.ID, bridge.Do("task_start", kit.Args{"title": "T", "objective": "O", "plan": "P", "criteria": "C", "checks": "unit"}))
	bridge.Do("run_check", nil, "failed with exit code 1")
	m.write("src/a.txt", "one\nneedle ``` inside\n")
	bridge.Do("run_check", nil, "passed")
	bridge.Do("task_advance", kit.Args{"id": task, "summary": "S"}, "done at content")
	bridge.Do("task_start", kit.Args{"title": "U", "objective": "O", "plan": "P", "criteria": "C", "checks": "unit"})
	m.write("src/b.txt", "more work\n")
	bridge.Do("run_check", kit.Args{"summary": "S"}, "check unit passed", "done at content")

	bridge.Do("read_file", kit.Args{"path": "src/a.txt", "line": 2}, "````\n2\tneedle")
	bridge.Do("repo_status", nil, "## main", " M src/a.txt")
	bridge.Do("git_diff", nil, "+needle")
	kit.Lacks(t, bridge.Do("search_code", kit.Args{"query": "needle"}, "src/a.txt:2:"), "outside")
	bridge.Do("board_write", kit.Args{"section": "findings", "title": "F", "content": "x", "sources": []string{"src/a.txt:9", "link:1@abcdef1"}})
	bridge.Do("verify_file_refs", nil, "ends at line 2", "outside the worktree")
	for _, path := range []string{"link", "up/secret", "../secret", m.home + "/secret", ".git/config"} {
		kit.Holds(t, refusal(t, bridge, "read_file", kit.Args{"path": path}), "outside the worktree")
		kit.Holds(t, refusal(t, bridge, "search_code", kit.Args{"query": "needle", "path": path}), "outside the worktree")
	}
	kit.Holds(t, refusal(t, bridge, "git_diff", kit.Args{"commit": "--output=x"}), "hexadecimal")
}

func TestRunCheckIsNotAnnotatedAsHarmless(t *testing.T) {
	t.Parallel()
	m := newMachine(t).repository("repo")
	listed, err := m.stdio("--workspace", "--url", m.URL).ListTools(t.Context(), nil)
	kit.Must(t, err)
	var risky []string
	for _, tool := range listed.Tools {
		if hints := tool.Annotations; !hints.ReadOnlyHint && *hints.DestructiveHint && *hints.OpenWorldHint {
			risky = append(risky, tool.Name)
		}
	}
	if len(risky) != 1 || risky[0] != "run_check" {
		t.Errorf("these tools may do anything: %q", risky)
	}
}

func TestNewsRidesOnceOnTheResultsOfWorkspaceTools(t *testing.T) {
	t.Parallel()
	m := newMachine(t).repository("repo")
	m.serve()
	m.write(".whiteboard.yaml", "checks:\n  unit: [git, version]\n")
	bridge := m.stdio("--workspace")
	bridge.Do("repo_status", nil, "## main")
	room := kit.Find(t, kit.RoomToken, bridge.Do("room_create", kit.Args{"name": "r"}))
	bridge.Do("task_start", kit.Args{"title": "T", "objective": "O", "plan": "P", "criteria": "C", "checks": "unit"})
	for tool, args := range map[string]kit.Args{
		"run_check": nil, "verify_file_refs": nil, "repo_status": nil, "git_diff": nil,
		"search_code": {"query": "unit"}, "read_file": {"path": "src/a.txt"},
	} {
		m.Do(t, "board_write", kit.Args{"token": room, "author": "dana", "section": "alerts", "title": tool, "content": "Before " + tool})
		bridge.Do(tool, args, "Before "+tool, "board_pending(after=")
		kit.Lacks(t, bridge.Do("repo_status", nil), "Before", "board_pending")
	}
	bridge.Do("board_pending", nil, "Before run_check")
}

func TestABridgeStartedInTheHomeFolderWorksInTheProjectThatItIsGiven(t *testing.T) {
	t.Parallel()
	home := newMachine(t)
	project := home.repository("repo")
	home.stdio("--url", home.URL, "--workspace", "--dir", project.dir).Do("read_file", kit.Args{"path": "src/a.txt"}, "1\tone")
}
