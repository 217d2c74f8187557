package web_test

import (
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

func TestACloseSaysOnceWhereTheRecordWent(t *testing.T) {
	t.Parallel()
	running := kit.Serve(t)
	running.Create(t, kit.Args{"name": "team", "mode": "archive"})
	running.Create(t, kit.Args{"name": "kept"})
	running.Create(t, kit.Args{"name": "scratch"})
	operator := visit(t, running)
	operator.page("/sign-in", "secret", operatorKey(t, running), "name", "olga")

	kit.Holds(t, operator.page("/rooms/kept/close", "archive", "team", "sure", "on"), "kept is closed. Its record is in the archive team.")
	kit.Lacks(t, operator.page("/"), "is closed")
	kit.Holds(t, operator.page("/rooms/scratch/close", "sure", "on"), "scratch is closed. Nothing was saved.")
	kit.Lacks(t, kit.Holds(t, operator.page("/rooms/kept"), "closed by olga", "archive team"), "stop calling")
}

func TestATaskThatAwaitsAReviewIsNamedAsOneAndLeadsToIt(t *testing.T) {
	t.Parallel()
	running := kit.Serve(t)
	hub, room := running.Create(t, kit.Args{"name": "r"})
	dana := visit(t, running)
	dana.page("/sign-in", "secret", room, "name", "dana")
	task := kit.Find(t, kit.ID, running.Do(t, "task_start", kit.Args{"token": hub, "title": "Refunds", "objective": "O", "steps": "review", "reviewer": "dana"}))
	running.Do(t, "task_advance", kit.Args{"token": hub, "id": task})
	for _, path := range []string{"/", "/rooms/r"} {
		kit.Holds(t, dana.page(path), "Waiting for you", `<span class="badge">task</span>`)
	}
	kit.Holds(t, dana.page("/rooms/r/threads/"+task), `data-kind="approve"`, `data-kind="reject"`)
}
