package client

import (
	"context"
	"fmt"
	"io"
	"time"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// Checked is a run of a check, and where it is on record.
type Checked struct {
	sections.Run
	Passed   bool        `json:"passed"`
	Task     sections.ID `json:"task"`
	Evidence sections.ID `json:"evidence"`
	Output   string      `json:"output"`
	// Void says why a run that passed does not count for its task.
	Void string `json:"void,omitempty"`
	// Keys is set if the command or its output held a well-known key.
	Keys *tools.KeyWarning `json:"key_warning,omitempty"`
}

func (c Checked) String() string {
	return fmt.Sprintf("check %s %s, in %.1f s. Recorded as %s on %s.", c.Check, c.verdict(), c.Seconds, c.Evidence, c.Task) + c.warning()
}

// warning returns the words that follow a run's line if it held a key, and otherwise "".
func (c Checked) warning() string {
	if c.Keys == nil {
		return ""
	}
	return "\n" + c.Keys.Message
}

func (c Checked) verdict() string {
	succeeded := c.ExitCode == 0
	switch {
	case c.TimedOut:
		return "ran out of time"
	case succeeded && c.Disturbed:
		return "does not count: files changed while it ran (have git ignore what it writes)"
	case succeeded && c.Void != "":
		return "does not count: it " + c.Void
	case succeeded && c.Passed:
		return "passed"
	default:
		return fmt.Sprintf("failed with exit code %d", c.ExitCode)
	}
}

// RunChecks runs checks in the worktree, and records each on a task. With no
// task it takes the caller's one open task, and with no names that task's checks.
// Their output goes to live as they run. With an error it returns the runs that are recorded.
func (s *Seat) RunChecks(ctx context.Context, taskID string, names []string, limit time.Duration, live io.Writer) ([]Checked, error) {
	task, err := s.fetchTask(ctx, taskID)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		for _, check := range task.Checks {
			names = append(names, check.Name)
		}
	}
	if len(names) == 0 {
		return nil, reason.TaskHasNoChecks.Refuse(reason.Facts{ID: task.ID})
	}
	// A wrong name is refused before any check has taken time.
	for _, name := range names {
		if _, err := s.Workspace.CheckCommand(name); err != nil {
			return nil, reason.NoCheckCommand.Refuse(reason.Facts{Cause: err.Error()})
		}
	}
	settings, _ := s.Workspace.Settings() // CheckCommand has refused a broken file
	for _, warning := range settings.Warnings() {
		_, _ = fmt.Fprintln(live, "Warning: "+warning+".")
	}
	var all []Checked
	for _, name := range names {
		outcome, err := s.Workspace.RunCheck(ctx, name, limit, live)
		if err != nil {
			return all, err
		}
		evidence := tools.EvidenceArgs{ID: string(task.ID), Run: outcome.Run, Worktree: outcome.Worktree, Output: outcome.Output}
		reply, err := Call(ctx, s, "evidence", evidence)
		written, err := As[rooms.Written](reply, err)
		if err != nil {
			return all, err
		}
		checked := Checked{Run: outcome.Run, Passed: outcome.Passed(), Task: task.ID, Evidence: written.ID, Output: outcome.Output, Keys: reply.Keys}
		s.markIfVoid(ctx, &checked, name)
		all = append(all, checked)
	}
	return all, nil
}

// markIfVoid takes back a pass that the server does not count for its task.
func (s *Seat) markIfVoid(ctx context.Context, checked *Checked, name string) {
	task, err := s.fetchTask(ctx, string(checked.Task))
	if err != nil || !checked.Passed {
		return
	}
	for _, check := range task.Checks {
		void := check.State == tasks.CheckVoid || check.State == tasks.CheckRedefined
		if check.Name == name && void {
			checked.Passed = false
			checked.Void = check.Why
		}
	}
}

// fetchTask returns a task, or with no id the caller's one open task.
func (s *Seat) fetchTask(ctx context.Context, id string) (*rooms.TaskView, error) {
	if id == "" {
		brief, err := As[rooms.Brief](Call(ctx, s, "room_brief", tools.Who{}))
		if err != nil {
			return nil, err
		}
		if len(brief.Tasks) != 1 {
			return nil, reason.TaskNeeded.Refuse(reason.Facts{Count: len(brief.Tasks)})
		}
		id = string(brief.Tasks[0].ID)
	}
	return As[rooms.TaskView](Call(ctx, s, "task_status", tools.TaskArgs{ID: id}))
}
