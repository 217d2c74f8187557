package workspace

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"whiteboard/sections"
)

var errNoRepository = errors.New("this folder is not in a git worktree")

// gitFlags make git take paths literally, print them unquoted, and leave the user's index unlocked.
var gitFlags = []string{"--literal-pathspecs", "--no-optional-locks", "-c", "core.quotePath=off"}

// gitInput is what a run of git gets besides its arguments.
type gitInput struct {
	env   []string
	stdin string
}

// git runs git at the root, and returns its standard output.
func (w *Workspace) git(ctx context.Context, args ...string) (string, error) {
	return w.gitWith(ctx, gitInput{}, args...)
}

func (w *Workspace) gitWith(ctx context.Context, input gitInput, args ...string) (string, error) {
	if w.gitDir == "" {
		return "", errNoRepository
	}
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, "git", slices.Concat(gitFlags, args)...)
	command.Dir = w.Root
	command.Env = append(os.Environ(), input.env...)
	command.Stdin = strings.NewReader(input.stdin)
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, strings.TrimSpace(stderr.String()))
	}
	return string(out), nil
}

// splitAtNUL splits what git prints when it is given -z.
func splitAtNUL(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

// Head returns the worktree's path, and its branch and commit if it has them.
func (w *Workspace) Head(ctx context.Context) sections.Worktree {
	head := sections.Worktree{Path: w.Root}
	out, _ := w.git(ctx, "rev-parse", "HEAD", "--abbrev-ref", "HEAD") // This fails in a repository without commits.
	if fields := strings.Fields(out); len(fields) == 2 {
		head.Commit = fields[0]
		head.Branch = fields[1]
	}
	return head
}
