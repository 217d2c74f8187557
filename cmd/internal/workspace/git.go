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

// ErrNoRepository means that the workspace is a plain folder.
var ErrNoRepository = errors.New("this folder is not in a git worktree")

// gitFlags make git take paths literally, print them unquoted, and leave the user's index unlocked.
var gitFlags = []string{"--literal-pathspecs", "--no-optional-locks", "-c", "core.quotePath=off"}

// repositoryVariables tie git to one repository, whatever folder it runs in. git sets some for its hooks.
var repositoryVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX",
	"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_GRAFT_FILE", "GIT_SHALLOW_FILE",
}

// environment returns this process's environment without repositoryVariables.
func environment() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(repositoryVariables, name)
	})
}

// quoteForGit makes a path one item of a list of paths, even if it holds the list's separator.
func quoteForGit(path string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(path) + `"`
}

// gitInput is what a run of git gets besides its arguments.
type gitInput struct {
	flags []string
	env   []string
	stdin string
	// printsOnFailure returns the output even with an error.
	printsOnFailure bool
}

// git runs git at the root, and returns its standard output.
func (w *Workspace) git(ctx context.Context, args ...string) (string, error) {
	return w.gitWith(ctx, gitInput{}, args...)
}

func (w *Workspace) gitWith(ctx context.Context, input gitInput, args ...string) (string, error) {
	if w.gitDir == "" {
		return "", ErrNoRepository
	}
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, "git", slices.Concat(gitFlags, input.flags, args)...)
	command.Dir = w.Root
	command.Env = append(environment(), input.env...)
	command.Stdin = strings.NewReader(input.stdin)
	command.Stderr = &stderr
	out, err := command.Output()
	if err == nil {
		return string(out), nil
	}
	if !input.printsOnFailure {
		out = nil
	}
	return string(out), fmt.Errorf("git %s: %w: %s", args[0], err, strings.TrimSpace(stderr.String()))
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

// commitHas reports whether a commit has a file or a folder.
func (w *Workspace) commitHas(ctx context.Context, commit, name string) bool {
	_, err := w.git(ctx, "cat-file", "-e", "--end-of-options", commit+":"+name)
	return err == nil
}

// hasWholeHistory reports whether a folder is in a repository that is not shallow.
func (w *Workspace) hasWholeHistory(ctx context.Context, dir string) bool {
	shallow, _ := w.gitWith(ctx, gitInput{flags: []string{"-C", dir}}, "rev-parse", "--is-shallow-repository")
	return strings.TrimSpace(shallow) == "false"
}
