package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"whiteboard/sections"
)

const maxFileBytes = 32 << 20

// operatorKeyFile is the secret at the top of a server's data folder.
const operatorKeyFile = ".operator-key"

var errOutside = errors.New("that path is outside the worktree")

// confine returns a path relative to the root, with every link followed. It refuses
// a path that leads out of the worktree, into a git folder or to an operator's key.
func (w *Workspace) confine(name string) (string, error) {
	relative, err := filepath.Rel(w.Root, realPath(joinIfRelative(w.Root, name)))
	if err != nil || !filepath.IsLocal(relative) {
		return "", errOutside
	}
	for part := range strings.SplitSeq(filepath.ToSlash(relative), "/") {
		if strings.EqualFold(part, ".git") || part == operatorKeyFile {
			return "", errOutside
		}
	}
	return relative, nil
}

// ReadFile returns a regular file of the worktree. No path or link leads out of it.
func (w *Workspace) ReadFile(name string) (string, error) {
	relative, err := w.confine(name)
	if err != nil {
		return "", err
	}
	root, err := os.OpenRoot(w.Root)
	if err != nil {
		return "", err
	}
	defer func() { _ = root.Close() }()
	info, err := root.Stat(relative)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return "", &fs.PathError{Op: "read", Path: name, Err: errors.New("not a file of at most 32 MiB")}
	}
	data, err := root.ReadFile(relative)
	return string(data), err
}

// Status returns git's short status, with the branch.
func (w *Workspace) Status(ctx context.Context) (string, error) {
	return w.gitWith(ctx, gitInput{flags: []string{"-c", "color.status=never"}}, "status", "--short", "--branch")
}

// Diff returns the changes to tracked files under a path since a commit.
// An empty path means the whole worktree, and an empty commit means HEAD.
func (w *Workspace) Diff(ctx context.Context, commit, name string) (string, error) {
	if commit != "" && !sections.IsHash(commit) {
		return "", fmt.Errorf("the commit %.60q is not a hexadecimal hash", commit)
	}
	relative, err := w.confine(name)
	if err != nil {
		return "", err
	}
	return w.git(ctx, "diff", "--no-color", "--no-ext-diff", "--no-textconv", cmp.Or(commit, "HEAD"), "--", relative)
}

// Grep returns the lines under a path that hold some text, in files that are tracked or not ignored.
func (w *Workspace) Grep(ctx context.Context, text, name string) (string, error) {
	relative, err := w.confine(name)
	if err != nil {
		return "", err
	}
	// --untracked passes over every ignored file, even a tracked one.
	notIgnored, err := w.grep(ctx, "--untracked", text, relative)
	if err != nil {
		return "", err
	}
	tracked, err := w.grep(ctx, "--no-untracked", text, relative)
	if err != nil {
		return "", err
	}
	var found strings.Builder
	seen := map[string]bool{}
	for line := range strings.Lines(notIgnored + tracked) {
		if !seen[line] {
			found.WriteString(line)
		}
		seen[line] = true
	}
	return found.String(), nil
}

func (w *Workspace) grep(ctx context.Context, scope, text, name string) (string, error) {
	out, err := w.git(ctx, "grep", scope, "--no-color", "--no-column", "--no-recurse-submodules", "-I", "-n", "-F", "-e", text, "--", name)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", nil // Nothing matched.
	}
	return out, err
}

// IsWithin reports whether a clean path from the root is one of some folders, or lies under one. The root is ".".
func IsWithin(name string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		folder = path.Clean(folder)
		return folder == "." || name == folder || strings.HasPrefix(name, folder+"/")
	})
}
