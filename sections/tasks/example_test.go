package tasks_test

import (
	"fmt"

	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// A task stops at its test step until its check has passed on the present content.
func Example() {
	entry := &sections.Post{ID: "t-refunds", Type: sections.Task, Title: "Refunds", Author: "api", Data: &sections.Data{
		Plan:     "Handler, then tests",
		Criteria: []string{"A refund is stored"},
		Checks:   []string{"go"},
		Passed:   []string{"plan"},
	}}
	board := sections.NewBoard()
	board.Put(entry)

	checkAt := func(fingerprint string) {
		present := &tasks.Sighting{Worktree: sections.Worktree{Fingerprint: fingerprint}}
		for _, gate := range tasks.Of(board, entry).Gates(tasks.Facts{Present: present, Summary: "Refunds are stored"}) {
			if gate.State == tasks.GateStopped {
				fmt.Printf("stopped at %s: %s\n", gate.Step, gate.Missing)
				return
			}
		}
		fmt.Println("ready to finish")
	}

	checkAt("1f2e")
	board.Put(&sections.Post{ID: "r-run", Type: sections.Evidence, Thread: entry.ID, Author: "api", Data: &sections.Data{
		Under:    entry.ID,
		Run:      &sections.Run{Check: "go", Command: []string{"go", "test", "./..."}, ExitCode: 0},
		Worktree: &sections.Worktree{Fingerprint: "1f2e"},
	}})
	checkAt("1f2e")
	checkAt("9c0d")
	// Output:
	// stopped at test: check go has not run
	// ready to finish
	// stopped at test: check go is stale: the content has changed since it ran
}
