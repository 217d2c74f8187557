//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"whiteboard/cmd/internal/hooks"
	kit "whiteboard/cmd/internal/testkit"
)

const (
	held       = `"permissionDecision":"deny"`
	citedLine  = "const fee5 = 5 // in cents"
	decisionID = `d-\w{8}`
)

// feesText has 30 lines that differ. The decision cites the fifth and the sixth.
func feesText() string {
	var text strings.Builder
	for i := 1; i <= 30; i++ {
		fmt.Fprintf(&text, "const fee%d = %[1]d // in cents\n", i)
	}
	return text.String()
}

func (m *machine) saveFile(name, text string) {
	kit.Must(m.t, os.WriteFile(filepath.Join(m.dir, name), []byte(text), 0o600))
}

// guardedRepository returns a repository whose person has joined an archive, and the decision there that cites fees.go.
func guardedRepository(t *testing.T) (m *machine, server *process, decision string) {
	t.Parallel()
	m = newMachine(t).repository("repo")
	server = m.serve()
	m.saveFile("fees.go", feesText())
	m.run("create", "team", "--mode", "archive", "--as", "dana")
	return m, server, kit.Find(t, decisionID, m.run("write", "decisions", "SECRET TITLE", "SECRET TEXT", "-s", "fees.go:5-6"))
}

func uses(event, tool string, args kit.Args) hooks.Event {
	input, _ := json.Marshal(args)
	return hooks.Event{Name: event, Tool: tool, ToolInput: input}
}

func replaces(file, old string) hooks.Event {
	return uses("PreToolUse", "Edit", kit.Args{"file_path": file, "old_string": old, "new_string": "changed"})
}

var readsFees = uses("PostToolUse", "Read", kit.Args{"file_path": "fees.go"})

func TestAnAgentWithOnlyItsPersonsArchiveIsToldOnceAndHeldOnce(t *testing.T) {
	m, _, decision := guardedRepository(t)
	agent := m.session("one")
	call := `board_read(path=\"fees.go\", room=\"team\")`
	kit.Lacks(t, kit.Holds(t, agent.hook(readsFees), decision, call), "SECRET")
	agent.silent(readsFees)
	agent.silent(replaces("fees.go", "const fee4 = 4"))
	agent.silent(replaces("fees.go", "const fee7 = 7"))
	kit.Lacks(t, kit.Holds(t, agent.hook(replaces("fees.go", citedLine)), held, decision, call), "SECRET")
	agent.silent(replaces("fees.go", citedLine))

	agent.hook(starts("compact"))
	kit.Holds(t, agent.hook(readsFees), decision)
	agent.call("board_read", kit.Args{"path": "fees.go", "room": "team"}, "SECRET TEXT")
	agent.silent(replaces("fees.go", citedLine))

	kit.Holds(t, m.session("two").hook(replaces("fees.go", citedLine)), held)
	throughTheShell := m.session("three")
	afterWhy := afterBash
	afterWhy.ToolResponse, _ = json.Marshal(kit.Args{"stdout": m.run("why", "fees.go:5")})
	throughTheShell.silent(afterWhy)
	throughTheShell.silent(replaces("fees.go", citedLine))
}

func TestTheGuardHoldsAnEditWhileTheShellIsElsewhere(t *testing.T) {
	m, _, decision := guardedRepository(t)
	m.sh("git clone -q . ../library && git -c protocol.file.allow=always submodule -q add $HOME/library library && mkdir ../elsewhere")
	for _, dir := range []string{"repo/library", "elsewhere"} {
		away := m.in(dir).session(dir)
		kit.Holds(t, away.hook(replaces(filepath.Join(m.dir, "fees.go"), citedLine)), held, decision)
	}
}

func TestTheGuardCoversEveryEditingTool(t *testing.T) {
	m, _, _ := guardedRepository(t)
	m.saveFile("n.ipynb", "{\"cells\": [\n{\"id\": \"a\",\n\"source\": [\"rate = 0.02 # agreed\"]},\n{\"id\": \"b\",\n\"source\": [\"print(rate)\"]}\n]}\n")
	m.run("write", "decisions", "Rate", "Two percent.", "-s", "n.ipynb:3")
	edit := func(old string) kit.Args { return kit.Args{"old_string": old, "new_string": "changed"} }
	for i, test := range []struct {
		tool   string
		input  kit.Args
		isHeld bool
	}{
		{"Write", kit.Args{"file_path": "fees.go", "content": "package fees\n"}, true},
		{"Write", kit.Args{"file_path": "fees.go", "content": "package fees\n" + feesText() + "// The end.\n"}, false},
		{"Write", kit.Args{"file_path": "new.go", "content": "package fees\n"}, false},
		{"Edit", kit.Args{"file_path": "fees.go", "old_string": "cents", "new_string": "euros", "replace_all": true}, true},
		{"Edit", kit.Args{"file_path": "fees.go", "old_string": citedLine, "new_string": "// Why.\n" + citedLine}, false},
		{"MultiEdit", kit.Args{"file_path": m.dir + "/fees.go", "edits": []kit.Args{edit("fee20 "), edit("fee6 ")}}, true},
		{"MultiEdit", kit.Args{"file_path": m.dir + "/fees.go", "edits": []kit.Args{edit("fee20 "), edit("fee2 ")}}, false},
		{"NotebookEdit", kit.Args{"notebook_path": "n.ipynb", "cell_id": "a", "new_source": "rate = 1"}, true},
		{"NotebookEdit", kit.Args{"notebook_path": "n.ipynb", "cell_id": "b", "new_source": "pass"}, false},
	} {
		said := m.session(fmt.Sprint("agent-", i)).hook(uses("PreToolUse", test.tool, test.input))
		if strings.Contains(said, held) != test.isHeld || (said == "") == test.isHeld {
			t.Errorf("%s %v: got %q", test.tool, test.input, said)
		}
	}
}

func TestTheGuardFollowsLinesThatHaveMoved(t *testing.T) {
	m, _, decision := guardedRepository(t)
	m.saveFile("fees.go", strings.Repeat("// A new line.\r\n", 4)+strings.ReplaceAll(feesText(), "\n", "\r\n"))
	m.session("one").silent(replaces("fees.go", "const fee1 = 1 // in cents\nconst fee2"))
	kit.Holds(t, m.session("one").hook(replaces("fees.go", "cents\nconst fee6")), held)
	kit.Must(t, os.Rename(m.dir+"/fees.go", m.dir+"/renamed.go"))
	kit.Holds(t, m.session("two").hook(replaces("renamed.go", citedLine)), held, `board_read(id=\"`+decision)
}

func TestTheGuardCanBeSoftenedAndFailsOpen(t *testing.T) {
	m, server, decision := guardedRepository(t)
	m.saveFile(".whiteboard.yaml", "guard: tell\n")
	kit.Lacks(t, kit.Holds(t, m.session("told").hook(replaces("fees.go", citedLine)), "additionalContext", decision), "permissionDecision")
	m.saveFile(".whiteboard.yaml", "guard: off\n")
	m.session("off").silent(readsFees)
	m.session("off").silent(replaces("fees.go", citedLine))
	m.saveFile(".whiteboard.yaml", "guard: of\n")
	kit.Holds(t, m.run("verify"), `guard: "of"; write hold, tell or off`)

	agent := m.session("patient")
	kit.Must(t, server.Process.Signal(syscall.SIGSTOP))
	agent.silent(replaces("fees.go", citedLine))
	kit.Must(t, server.Process.Signal(syscall.SIGCONT))
	kit.Holds(t, agent.hook(replaces("fees.go", citedLine)), held)
	kit.Must(t, server.stop())
	m.session("alone").silent(replaces("fees.go", citedLine))
}

func TestAnEditUnderAnothersClaimIsHeldOnce(t *testing.T) {
	hub, _, room := roomWithHub(t)
	worker := hub.session("worker")
	worker.call("room_join", kit.Args{"token": room, "alias": "worker"})
	hub.call("board_claim", kit.Args{"paths": "src/**"})
	kit.Holds(t, worker.hook(edits("PreToolUse", "src/a.txt")), held, "claimed by context-oracle")
	worker.silent(edits("PreToolUse", "src/a.txt"))
}

func TestAHookPinsAWriteAndNamesTheReadPostsWhoseCodeHasChanged(t *testing.T) {
	m, _, decision := guardedRepository(t)
	agent := m.session("one")
	agent.call("room_create", kit.Args{"name": "day"})
	write := kit.Args{"section": "findings", "title": "Ten", "content": "About cents.", "sources": "fees.go#L10", "pins": kit.Args{"places": []kit.Args{{"cited": "forged"}}}}
	kit.Lacks(t, fmt.Sprint(agent.prepare("board_write", write)), "forged")
	finding := kit.Find(t, `f-\w{8}`, agent.call("board_write", write))
	agent.silent(replaces("fees.go", "const fee10 ")) // It knows what it wrote itself.
	write["sources"] = []string{"fees.go:99"}
	kit.Holds(t, agent.hook(uses("PreToolUse", hooks.ToolPrefix+"board_write", write)), "the file ends at line 30")

	afterCall := func(tool string, args kit.Args) string {
		args = agent.prepare(tool, args)
		event := uses("PostToolUse", hooks.ToolPrefix+tool, args)
		event.ToolResponse, _ = json.Marshal(agent.Do(t, tool, args))
		return agent.hook(event)
	}
	kit.Lacks(t, afterCall("board_read", kit.Args{"path": "fees.go"}), "changed")
	m.saveFile("fees.go", strings.Replace(feesText(), citedLine, "const fee5 = 0.05", 1))
	kit.Lacks(t, kit.Holds(t, afterCall("board_read", kit.Args{"path": "fees.go"}), decision, "has changed"), finding)
	kit.Holds(t, afterCall("board_read", kit.Args{"path": m.dir + "/fees.go"}), decision)
	kit.Holds(t, afterCall("board_search", kit.Args{"query": "secret text"}), decision, "has changed")

	agent.call("board_reply", kit.Args{"room": "team", "id": decision, "kind": "confirm", "content": "Still so."})
	kit.Holds(t, m.run("verify"), "2 of 2 citations hold")

	kit.Must(t, os.Remove(m.dir+"/fees.go"))
	confirmsGone := uses("PreToolUse", hooks.ToolPrefix+"board_reply", kit.Args{"room": "team", "id": decision, "kind": "confirm", "content": "Still so."})
	kit.Lacks(t, kit.Holds(t, agent.hook(confirmsGone), "give its new place"), "fees.go")
}

func TestVerifyChecksTheArchiveWhenItsRoomHasEndedElsewhere(t *testing.T) {
	m, _, _ := guardedRepository(t)
	token := kit.Find(t, `wbm_\w+`, m.run("create", "day"))
	newMachine(t).run("close", "--token", token, "--url", m.URL)
	kit.Holds(t, m.run("verify"), "1 of 1 citations hold")
}
