//go:build unix && released

package e2e

import (
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

func TestReleasedClientKeepsItsTokenAfterAPreview(t *testing.T) {
	t.Parallel()
	m := newMachine(t).repository("repo")
	released := releasedBinary(t)
	m.serve()
	m.exits(0, released, "create", "day")
	kit.Holds(t, m.exits(5, released, "call", "room_close", `{"preview":true}`), "nothing has changed")
	m.exits(0, released, "close")
}
