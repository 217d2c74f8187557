//go:build peers

package e2e

import (
	"fmt"
	"strings"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

func (m *model) edits(file, old, replacement string) *model {
	return m.uses("Edit", kit.Args{"file_path": file, "old_string": old, "new_string": replacement})
}

func TestClaudeIsHeldAtCitedLinesAndNowhereElse(t *testing.T) {
	const call = `board_read(path="fees.go", room="team")`
	const changedLine = "const fee5 = 0.05"
	m, _, decision := guardedRepository(t)
	m.run("setup", "claude")
	file := m.dir + "/fees.go"
	client, mind := m.headless()
	kit.Lacks(t, mind.uses("Read", kit.Args{"file_path": file}).sees(citedLine, "This file is cited by decision "+decision, call), "SECRET")

	// Each edit adds a line, so those above the cited lines move them.
	for line := 1; line <= 22; line++ {
		if line != 5 && line != 6 {
			old := fmt.Sprintf("const fee%d ", line)
			kit.Lacks(t, mind.edits(file, old, "// Reviewed.\n"+strings.ToUpper(old)).sees("has been updated"), "Whiteboard", decision)
		}
	}
	before := m.sh("cat fees.go")
	kit.Lacks(t, mind.edits(file, citedLine, changedLine).sees(decision, call, "The edit was not made"), "SECRET")
	if after := m.sh("cat fees.go"); after != before {
		t.Errorf("the held edit left %q", after)
	}
	mind.tool("board_read", kit.Args{"path": "fees.go", "room": "team"}).sees("SECRET TITLE", "SECRET TEXT")
	kit.Lacks(t, mind.edits(file, citedLine, changedLine).sees("has been updated"), "Whiteboard")
	kit.Holds(t, m.sh("cat fees.go"), changedLine)
	mind.endsTurn()
	client.exitsPromptly(t)
}

func TestClaudesWritesArePinnedAndMayBeFiles(t *testing.T) {
	m := setUp(t)
	m.saveFile("fees.go", feesText())
	m.saveFile("api.yaml", "amount: cents\n")
	m.sh("git add api.yaml")
	client, mind := m.headless()
	mind.tool("room_create", kit.Args{"name": "r"}).sees("created room r")
	written := mind.tool("board_write", kit.Args{"section": "decisions", "title": "Cents", "content": "No floats.", "sources": "fees.go:5-6"}).sees("created")
	kit.Holds(t, m.run("verify"), "1 of 1 citations hold")
	m.saveFile("fees.go", strings.Replace(feesText(), citedLine, "const fee5 = 0.05", 1))
	kit.Holds(t, m.exits(1, "whiteboard", "verify"), kit.Find(t, decisionID, written), "CHANGED")

	published := mind.tool("board_write", kit.Args{"section": "contracts", "title": "API", "file": "api.yaml"}).sees("created")
	mind.tool("board_read", kit.Args{"id": kit.Find(t, `c-\w{8}`, published)}).sees("amount: cents")
	mind.endsTurn()
	client.exitsPromptly(t)
}
