//go:build unix && released

package e2e

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

// releasedTree returns the folder that holds the source of the release under test.
func releasedTree(t *testing.T) string {
	t.Helper()
	tree := os.Getenv("WHITEBOARD_RELEASE")
	if tree == "" {
		t.Fatal("WHITEBOARD_RELEASE must name the source of a release; .ci/promises sets it")
	}
	return tree
}

// releasedFile returns the text of a file of the release.
func releasedFile(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(releasedTree(t), name))
	kit.Must(t, err)
	return string(text)
}

var buildRelease = sync.OnceValues(func() (string, error) {
	path := filepath.Join(filepath.Dir(binary), "released", "whiteboard")
	command := exec.CommandContext(context.Background(), "go", "build", "-buildvcs=false", "-o", path, "./cmd/whiteboard")
	command.Dir = os.Getenv("WHITEBOARD_RELEASE")
	out, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("cannot build the release: %w\n%s", err, out)
	}
	return path, nil
})

// releasedBinary returns the path of the release's program.
func releasedBinary(t *testing.T) string {
	t.Helper()
	releasedTree(t)
	path, err := buildRelease()
	kit.Must(t, err)
	return path
}

// serveWith starts the server of one of the two programs, and returns once it answers.
func (m *machine) serveWith(program string) *process {
	m.t.Helper()
	server := m.start(m.command(program, "serve"))
	kit.Eventually(m.t, "the server answers", func() bool { return m.command(program, "health").Run() == nil })
	return server
}

// facts is a set of statements about one version that a program may rely on.
// A later version keeps its promise if its facts include those of the release.
type facts map[string]bool

func (f facts) add(format string, args ...any) { f[fmt.Sprintf(format, args...)] = true }

// mustInclude fails the test with every fact of the release that is no longer true.
func (f facts) mustInclude(t *testing.T, released facts) {
	t.Helper()
	if len(released) == 0 {
		t.Fatal("nothing was learned about the release, so there is nothing to compare")
	}
	lost := slices.DeleteFunc(slices.Sorted(maps.Keys(released)), func(fact string) bool { return f[fact] })
	if len(lost) > 0 {
		t.Errorf("%d of the release's %d facts are no longer true:\n%s", len(lost), len(released), strings.Join(lost, "\n"))
	}
	t.Logf("compared %d facts", len(released))
}
