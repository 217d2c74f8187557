package client

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"whiteboard/cmd/internal/tools"
	"whiteboard/cmd/internal/workspace"
	"whiteboard/rooms"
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
}

func (c Checked) String() string {
	verdict := fmt.Sprintf("failed with exit code %d", c.ExitCode)
	switch {
	case c.TimedOut:
		verdict = "ran out of time"
	case c.ExitCode != 0:
	case c.Disturbed:
		verdict = "does not count: files changed while it ran (have git ignore what it writes)"
	case c.Void != "":
		verdict = "does not count: it " + c.Void
	case c.Passed:
		verdict = "passed"
	}
	return fmt.Sprintf("check %s %s, in %.1f s. Recorded as %s on %s.", c.Check, verdict, c.Seconds, c.Evidence, c.Task)
}

// RunChecks runs checks in the worktree, and records each on a task. With no
// task it takes the caller's one open task, and with no names that task's checks.
func (s *Seat) RunChecks(ctx context.Context, taskID string, names []string, limit time.Duration, live io.Writer) ([]Checked, error) {
	task, err := s.task(ctx, taskID)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		for _, check := range task.Checks {
			names = append(names, check.Name)
		}
	}
	if len(names) == 0 {
		return nil, rooms.Errorf(rooms.CodeInvalid, "Task %s names no checks. Add them with task_advance(id=%[1]q, checks=[…]).", task.ID)
	}
	for _, name := range names { // before anything has taken time
		if _, err := s.Workspace.CheckCommand(name); err != nil {
			return nil, rooms.Errorf(rooms.CodeInvalid, "%v", err)
		}
	}
	var all []Checked
	for _, name := range names {
		outcome, err := s.Workspace.RunCheck(ctx, name, limit, live)
		if err != nil {
			return all, err
		}
		written, err := As[rooms.Written](Call(ctx, s, "evidence", tools.EvidenceArgs{ID: string(task.ID), Run: outcome.Run, Worktree: outcome.Worktree, Output: outcome.Output}))
		if err != nil {
			return all, err
		}
		checked := Checked{outcome.Run, outcome.Passed(), task.ID, written.ID, outcome.Output, ""}
		if after, err := s.task(ctx, string(task.ID)); err == nil && checked.Passed {
			for _, check := range after.Checks {
				if check.Name == name && (check.State == tasks.CheckVoid || check.State == tasks.CheckRedefined) {
					checked.Passed, checked.Void = false, check.Why
				}
			}
		}
		all = append(all, checked)
	}
	return all, nil
}

func (s *Seat) task(ctx context.Context, id string) (*rooms.TaskView, error) {
	if id == "" {
		brief, err := As[rooms.Brief](Call(ctx, s, "room_brief", tools.Who{}))
		if err != nil {
			return nil, err
		}
		if len(brief.Tasks) != 1 {
			return nil, rooms.Errorf(rooms.CodeInvalid, "You own %d open tasks, so name the one to record this on with --task. `whiteboard task start` starts one.", len(brief.Tasks))
		}
		id = string(brief.Tasks[0].ID)
	}
	return As[rooms.TaskView](Call(ctx, s, "task_status", tools.TaskArgs{ID: id}))
}

// Verified is one citation, judged.
type Verified struct {
	Post   sections.ID `json:"id"`
	Source string      `json:"source"`
	workspace.Verdict
}

// Verification is the citations of some posts, judged.
type Verification struct {
	Citations []Verified `json:"citations"`
	Broken    int        `json:"broken"`
}

func (v *Verification) String() string {
	var lines []string
	for _, cited := range v.Citations {
		if cited.Note != "" {
			lines = append(lines, fmt.Sprintf("%s %q %s: %s", cited.Post, cited.Source, map[bool]string{true: "holds", false: "NO LONGER HOLDS"}[cited.Holds], cited.Note))
		}
	}
	return strings.Join(append(lines, fmt.Sprintf("%d of %d citations hold.", len(v.Citations)-v.Broken, len(v.Citations))), "\n")
}

// Verify judges the citations of some posts, or of all that stand, against the worktree.
func (s *Seat) Verify(ctx context.Context, ids []string) (*Verification, error) {
	citing, err := As[tools.CitationsResult](Call(ctx, s, "citations", tools.CitationsArgs{IDs: ids}))
	if err != nil {
		return nil, err
	}
	result := &Verification{Citations: []Verified{}}
	for _, post := range citing.Posts {
		for _, source := range slices.Compact(post.Sources) {
			if verdict, cites := s.Workspace.Verify(ctx, source); cites {
				if result.Citations = append(result.Citations, Verified{post.ID, source, verdict}); !verdict.Holds {
					result.Broken++
				}
			}
		}
	}
	return result, nil
}
