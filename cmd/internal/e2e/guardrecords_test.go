//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

func TestTheGuardPassesOverProposalsAndARecordsOwnFile(t *testing.T) {
	m, _, _ := guardedRepository(t)
	const file = "---\nid: %s\ntitle: Queue\nown_status: %s\nsources: [%s, 'rates.go:5']\nrecord: {repository: [repo], path: %[3]s}\n---\nText.\n"
	m.saveFile("rates.go", feesText())
	m.saveFile("one.md", "# Queue\n")
	folder := filepath.Join(m.Data, "team", "decisions")
	kit.Must(t, os.WriteFile(filepath.Join(folder, "one.md"), fmt.Appendf(nil, file, "d-accepted", "Accepted", "one.md"), 0o600))
	kit.Must(t, os.WriteFile(filepath.Join(folder, "two.md"), fmt.Appendf(nil, file, "d-proposal", "Proposed", "two.md"), 0o600))
	kit.Eventually(t, "both records are on the board", func() bool {
		citing := m.run("why", "rates.go")
		return strings.Contains(citing, "d-accepted") && strings.Contains(citing, "[proposed]")
	})

	agent := m.session("one")
	agent.silent(uses("PostToolUse", "Read", kit.Args{"file_path": "one.md"}))
	kit.Lacks(t, kit.Holds(t, agent.hook(uses("PostToolUse", "Read", kit.Args{"file_path": "rates.go"})), "d-accepted"), "d-proposal")
	kit.Lacks(t, kit.Holds(t, agent.hook(replaces("rates.go", citedLine)), held, "d-accepted"), "d-proposal")
}
