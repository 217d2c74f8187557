package workspace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os/exec"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"whiteboard/cmd/internal/process"
	"whiteboard/sections"
)

// DefaultTimeLimit is how long a check may run, unless it is given another.
const DefaultTimeLimit = 10 * time.Minute

const keptOutputBytes = 4000

// Command is a program and its arguments. No shell is involved.
type Command []string

// UnmarshalYAML also takes a plain command line as one string.
func (c *Command) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.ScalarNode {
		return node.Decode((*[]string)(c))
	}
	if strings.ContainsAny(node.Value, "|&;<>$*\"'`") {
		return fmt.Errorf("line %d: a check is a list of words, and no shell runs it; for a shell, write [sh, -c, \"…\"]", node.Line)
	}
	*c = strings.Fields(node.Value)
	return nil
}

var presets = map[string]Command{
	"go": {"go", "test", "./..."}, "pytest": {"pytest"}, "ruff": {"ruff", "check", "."},
	"mypy": {"mypy", "."}, "npm": {"npm", "test"}, "cargo": {"cargo", "test"},
}

// CheckCommand returns the command of a check: the repository's own, or else a preset.
func (w *Workspace) CheckCommand(name string) (Command, error) {
	settings, err := w.Settings()
	if err != nil {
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
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	command, end := exec.CommandContext(limited, words[0], words[1:]...), &tail{}
	process.CancelWithChildren(command)
	command.Dir, command.Stdout, command.WaitDelay = w.Root, io.MultiWriter(end, live), time.Second
	command.Stderr = command.Stdout
	began := time.Now()
	if err := command.Run(); command.ProcessState == nil && limited.Err() == nil {
		return nil, fmt.Errorf("check %s cannot start: %w", name, err)
	}
	run := sections.Run{
		Check: name, Command: words, ExitCode: command.ProcessState.ExitCode(),
		Seconds: math.Floor(time.Since(began).Seconds()*1000) / 1000, TimedOut: errors.Is(limited.Err(), context.DeadlineExceeded),
	}
	after, err := w.Content(ctx)
	if err != nil {
		return nil, err
	}
	w.remember(before.Fingerprint)
	run.Disturbed = after.Fingerprint != before.Fingerprint
	return &Outcome{run, before, strings.ToValidUTF8(string(end.kept), "")}, nil
}

// tail keeps the end of what is written to it.
type tail struct{ kept []byte }

func (t *tail) Write(data []byte) (int, error) {
	t.kept = append(t.kept, data...)
	t.kept = t.kept[max(0, len(t.kept)-keptOutputBytes):]
	return len(data), nil
}
