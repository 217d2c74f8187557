package tasks

import (
	"slices"
	"strings"

	"whiteboard/sections"
)

// Assigned reports whether the task was started for another member than its author.
func (t *Task) Assigned() bool { return t.Owners[0] != t.Entry.Author }

// AwaitsOwner reports whether the task was assigned, and its owner has neither run a check nor advanced it.
func (t *Task) AwaitsOwner() bool {
	byOwner := func(run *sections.Post) bool { return run.Author == t.Owner }
	return t.Assigned() && t.Owning == t.Entry && t.Moved == t.Entry && !slices.ContainsFunc(t.Runs, byOwner)
}

// Needs sorts the tasks that this one needs, leaving out those that are done. The open ones hold
// it up. The lost ones, which were abandoned or are no longer on the board, do not.
func (t *Task) Needs() (open, lost []sections.ID) {
	for _, id := range t.Entry.Data.Needs {
		entry := t.board.Post(id)
		if entry == nil || entry.Type != sections.Task {
			lost = append(lost, id)
			continue
		}
		need := Of(t.board, entry)
		if need.Open() {
			open = append(open, id)
		} else if !need.Done() {
			lost = append(lost, id)
		}
	}
	return open, lost
}

// needsGate stops a task that waits for others. It returns false if the task waits for none.
func (t *Task) needsGate() (Gate, bool) {
	const maxNamed = 5
	open, _ := t.Needs()
	if len(open) == 0 {
		return Gate{}, false
	}
	var named []string
	for _, id := range open[:min(maxNamed, len(open))] {
		named = append(named, string(id))
	}
	missing := "it waits for " + strings.Join(named, ", ")
	if len(open) > maxNamed {
		missing += " and more"
	}
	return Gate{
		State: GateStopped, Missing: missing,
		Next:           "board_pending(wait_seconds=50) returns when it is ready",
		NextInTerminal: "`whiteboard pending --wait 50` returns when it is ready",
	}, true
}
