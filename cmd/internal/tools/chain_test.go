package tools_test

import "testing"

func TestAWaitForATaskIsFollowedThroughWhatThatTaskNeeds(t *testing.T) {
	for name, row := range map[string]struct {
		// plan returns the task that bob waits for. He owns the one that it is given.
		plan    func(hub user, bobs string) string
		verdict string
	}{
		"only another task of its owner needs the waiter's": {func(hub user, bobs string) string {
			hub.assign("Other", "ann", bobs)
			return hub.assign("Awaited", "ann", hub.assign("Schema", "cat"))
		}, `"Awaited"; the root blocker is cat`},
		"its second need is the waiter's": {func(hub user, bobs string) string {
			return hub.assign("Awaited", "ann", hub.assign("Schema", "cat"), bobs)
		}, "a deadlock (bob → ann → bob)"},
		"its owner has other work": {func(hub user, bobs string) string {
			hub.assign("Other", "ann")
			return hub.assign("Awaited", "ann", bobs)
		}, "a deadlock (bob → ann → bob)"},
		"its owner comes twice": {func(hub user, _ string) string {
			return hub.assign("Awaited", "ann", hub.assign("Schema", "cat", hub.assign("First", "ann")))
		}, `"Awaited"; the root blocker is ann`},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(w *world) {
				bob := w.guest.join("bob")
				w.guest.join("ann")
				w.guest.join("cat")
				awaited := row.plan(w.hub, w.hub.assign("Server", "bob"))
				bob.do("board_wait", args{"id": awaited, "wait_seconds": 0})
				w.hub.do("room_info", nil, row.verdict)
			})
		})
	}
}
