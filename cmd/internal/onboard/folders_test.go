package onboard

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
	"whiteboard/cmd/internal/workspace"
)

func TestFoldersOfRecordsAreFound(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	for name, content := range map[string]string{
		"docs/adr/0001-a.md": "", "docs/adr/old/decisions/0002-b.md": "", "doc/architecture/decisions/0001-a.md": "",
		"services/pay/ADRs/a.md": "", "docs/decision-records/a.md": "",
		"tools/.adr-dir": "why\n", "tools/why/0001-a.md": "",
		".log4brains.yml": "project:\n  adrFolder: ./log\n  packages:\n    - adrFolder: ./web/log\n    - adrFolder: ../outside\n",
		"log/a.md":        "", "web/log/a.md": "",
		// None of these holds the team's records.
		"src/decisions/engine.go": "", "vendor/x/docs/adr/a.md": "", "web/node_modules/x/adr/a.md": "", "quadrant/a.md": "",
		".gitignore": "build\n", "build/adr/a.md": "", "linked/.adr-dir": "link", "README.md": "# Ours",
	} {
		kit.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700))
		kit.Must(t, os.WriteFile(filepath.Join(root, name), []byte(content), 0o600))
	}
	kit.Must(t, os.Symlink("../quadrant", filepath.Join(root, "linked/link")))
	kit.Must(t, exec.CommandContext(t.Context(), "git", "init", "-q", root).Run())
	got, err := findFolders(t.Context(), workspace.Find(root))
	want := []string{"doc/architecture/decisions", "docs/adr", "docs/decision-records", "log", "services/pay/ADRs", "tools/why", "web/log"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}
