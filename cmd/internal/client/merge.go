package client

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"whiteboard/cmd/internal/tools"
	"whiteboard/cmd/internal/workspace"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// MergeChecked is a trial merge with another member's work, and the runs of checks on it. None is on record.
type MergeChecked struct {
	With string `json:"with"`
	workspace.Merged
	Runs   []sections.Run `json:"runs,omitempty"`
	Passed bool           `json:"passed"`
}

func (m *MergeChecked) String() string {
	lines := []string{fmt.Sprintf("Trial merge of your %s with %s's %s.", describeSide(m.Ours), m.With, describeSide(m.Theirs))}
	switch {
	case !m.Clean:
		lines = append(lines, "It conflicts, so no check was run.")
	case len(m.Runs) == 0:
		lines = append(lines, "It has no conflict. No check was run: name one, or list some in "+workspace.SettingsFile+".")
	default:
		lines = append(lines, "It has no conflict.")
	}
	for _, name := range m.Conflicts {
		lines = append(lines, fmt.Sprintf("conflict in %q", name))
	}
	for _, run := range m.Runs {
		lines = append(lines, fmt.Sprintf("check %s %s on the merge, in %.1f s.", run.Check, Checked{Run: run, Passed: true}.verdict(), run.Seconds))
	}
	return strings.Join(append(lines, "No worktree was changed, and nothing is recorded as evidence."), "\n")
}

func describeSide(side workspace.Side) string {
	commit := fmt.Sprintf("commit %.12s", side.Commit)
	switch {
	case side.Unseen:
		return commit + " (without any uncommitted work: its worktree is out of reach)"
	case side.Uncommitted:
		return commit + " and uncommitted work"
	}
	return commit
}

// CheckWith runs checks on a trial merge of this worktree with another member's. Their output goes to live.
func (s *Seat) CheckWith(ctx context.Context, alias, taskID string, names []string, limit time.Duration, live io.Writer) (*MergeChecked, error) {
	member, err := s.fetchMember(ctx, alias)
	if err != nil {
		return nil, err
	}
	names, err = s.checksForMerge(ctx, taskID, names)
	if err != nil {
		return nil, err
	}
	trial, err := s.Workspace.TryMerge(ctx, sections.Slug(member.Alias), sections.Worktree{Path: member.Worktree, Commit: member.Commit})
	if err != nil {
		return nil, err
	}
	defer trial.Remove()
	checked := &MergeChecked{With: sections.Slug(member.Alias), Merged: trial.Merged, Passed: trial.Clean}
	if !trial.Clean || len(names) == 0 {
		return checked, nil
	}
	if err := trial.CheckOut(ctx); err != nil {
		return nil, err
	}
	for _, name := range names {
		run, err := trial.RunCheck(ctx, name, limit, live)
		if err != nil {
			return nil, err
		}
		checked.Runs = append(checked.Runs, run)
		checked.Passed = checked.Passed && run.ExitCode == 0 && !run.TimedOut
	}
	return checked, nil
}

func (s *Seat) fetchMember(ctx context.Context, alias string) (*rooms.MemberView, error) {
	info, err := As[rooms.Info](Call(ctx, s, "room_info", tools.InfoArgs{}))
	if err != nil {
		return nil, err
	}
	var aliases []string
	for _, member := range info.Members {
		if member.Alias == sections.Slug(alias) {
			return &member, nil
		}
		aliases = append(aliases, member.Alias)
	}
	return nil, reason.NoMember.Refuse(reason.Facts{Alias: alias, Names: aliases})
}

// checksForMerge returns the named checks, or else the task's, or else all of the repository's.
func (s *Seat) checksForMerge(ctx context.Context, taskID string, names []string) ([]string, error) {
	if len(names) == 0 {
		task, err := s.fetchTask(ctx, taskID)
		if err != nil && reason.Of(err) != reason.TaskNeeded {
			return nil, err
		}
		if err == nil {
			for _, check := range task.Checks {
				names = append(names, check.Name)
			}
		}
	}
	settings, err := s.Workspace.Settings()
	if err != nil {
		return nil, reason.NoCheckCommand.Refuse(reason.Facts{Cause: err.Error()})
	}
	if len(names) == 0 {
		names = slices.DeleteFunc(slices.Sorted(maps.Keys(settings.Checks)), func(name string) bool { return len(settings.Checks[name]) == 0 })
	}
	for _, name := range names {
		if _, err := s.Workspace.CheckCommand(name); err != nil {
			return nil, reason.NoCheckCommand.Refuse(reason.Facts{Cause: err.Error()})
		}
	}
	return names, nil
}
