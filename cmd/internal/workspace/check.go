package workspace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"time"

	"whiteboard/cmd/internal/process"
	"whiteboard/sections"
)

// DefaultTimeLimit is how long a check may run, unless it is given another.
const DefaultTimeLimit = 10 * time.Minute

const keptOutputBytes = 4000

// presets are the checks that need no entry in SettingsFile.
var presets = map[string]Command{
	"cargo":  {"cargo", "test"},
	"go":     {"go", "test", "./..."},
	"mypy":   {"mypy", "."},
	"npm":    {"npm", "test"},
	"pytest": {"pytest"},
	"ruff":   {"ruff", "check", "."},
}

// CheckCommand returns the command of a check: the repository's own, or else a preset.
func (w *Workspace) CheckCommand(name string) (Command, error) {
	settings, err := w.Settings()
	if err != nil {
		return nil, err
	}
	if err := settings.checkNotHidden(name); err != nil {
		return nil, err
	}
	known := maps.Clone(presets)
	maps.Copy(known, settings.Checks)
	if len(known[name]) == 0 {
		return nil, fmt.Errorf("there is no check %q; add it under checks in %s, or use one of: %s",
			name, SettingsFile, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
	}
	return known[name], nil
}

// Outcome is a run of a check, and the content that it ran on.
type Outcome struct {
	Run      sections.Run
	Worktree sections.Worktree
	// Output is the end of what it printed.
	Output string
}

// Passed reports whether the run counts as a pass.
func (o *Outcome) Passed() bool { return o.Run.ExitCode == 0 && !o.Run.TimedOut && !o.Run.Disturbed }

// RunCheck runs a check at the worktree's root, and copies its output to live.
func (w *Workspace) RunCheck(ctx context.Context, name string, limit time.Duration, live io.Writer) (*Outcome, error) {
	words, err := w.CheckCommand(name)
	if err != nil {
		return nil, err
	}
	before, err := w.Content(ctx)
	if err != nil {
		return nil, err
	}
	var output tail
	run, err := w.execute(ctx, words, limit, io.MultiWriter(&output, live))
	if err != nil {
		return nil, fmt.Errorf("check %s cannot start: %w", name, err)
	}
	after, err := w.Content(ctx)
	if err != nil {
		return nil, err
	}
	w.recordChecked(before.Fingerprint)
	w.pruneCache()
	run.Check = name
	run.Disturbed = !after.SameContent(&before)
	return &Outcome{Run: run, Worktree: before, Output: strings.ToValidUTF8(string(output.kept), "")}, nil
}

// execute runs a command at the root. It returns an error only if the command cannot start.
func (w *Workspace) execute(ctx context.Context, words Command, limit time.Duration, output io.Writer) (sections.Run, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	process.CancelWithChildren(command)
	command.Dir = w.Root
	command.Env = append(environment(), "PWD="+w.Root)
	command.Stdout = output
	command.Stderr = output
	command.WaitDelay = time.Second // A child that is left running may hold the output open.

	began := time.Now()
	err := command.Run()
	neverStarted := command.ProcessState == nil
	if neverStarted && ctx.Err() == nil {
		return sections.Run{}, err
	}
	return sections.Run{
		Command:  words,
		ExitCode: command.ProcessState.ExitCode(),
		Seconds:  float64(time.Since(began).Milliseconds()) / 1000,
		TimedOut: errors.Is(ctx.Err(), context.DeadlineExceeded),
	}, nil
}

// tail keeps the end of what is written to it.
type tail struct{ kept []byte }

func (t *tail) Write(data []byte) (int, error) {
	t.kept = append(t.kept, data...)
	t.kept = t.kept[max(0, len(t.kept)-keptOutputBytes):]
	return len(data), nil
}
