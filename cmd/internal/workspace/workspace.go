// Package workspace looks at the checkout that a member works in: its content,
// its checks and the lines that posts cite. Nothing read from a board is run.
package workspace

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"whiteboard/sections"
	"whiteboard/storage"
)

// SettingsFile is a repository's tracked settings. It holds no secret and no address.
const SettingsFile = ".whiteboard.yaml"

// errNoRepository means that the folder is in no git worktree.
var errNoRepository = errors.New("this folder is not in a git worktree")

// Workspace is a git worktree or, outside of one, a plain folder.
type Workspace struct {
	Root string
	// Repository is the same for all worktrees of one repository.
	Repository string
	gitDir     string
}

// Find returns the workspace that holds a folder, without running git.
func Find(dir string) *Workspace {
	dir = resolve(dir)
	for root := dir; ; root = filepath.Dir(root) {
		gitDir := filepath.Join(root, ".git")
		if link, err := os.ReadFile(gitDir); err == nil {
			gitDir = from(root, strings.TrimPrefix(string(link), "gitdir:"))
		}
		if _, err := os.Stat(filepath.Join(gitDir, "HEAD")); err == nil {
			common, _ := os.ReadFile(filepath.Join(gitDir, "commondir"))
			return &Workspace{Root: root, Repository: resolve(from(gitDir, string(common))), gitDir: gitDir}
		}
		if root == filepath.Dir(root) {
			return &Workspace{Root: dir, Repository: dir}
		}
	}
}

func from(base, path string) string {
	if path = strings.TrimSpace(path); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(base, path)
}

// resolve returns the real, absolute form of a path whose end may not exist yet.
func resolve(path string) string {
	path, _ = filepath.Abs(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}

// Relative returns a file's repository-relative path, if it is in any worktree of this repository.
func (w *Workspace) Relative(file string) (string, bool) {
	file = resolve(from(w.Root, file))
	root := w.Root
	if holder := Find(filepath.Dir(file)); holder.Repository == w.Repository {
		root = holder.Root
	}
	relative, err := filepath.Rel(root, file)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

// Settings is the content of SettingsFile.
type Settings struct {
	Archive string             `yaml:"archive"`
	Checks  map[string]Command `yaml:"checks"`
}

// Settings reads the repository's settings, which are empty if it has none.
func (w *Workspace) Settings() (Settings, error) {
	var settings Settings
	data, err := os.ReadFile(filepath.Join(w.Root, SettingsFile))
	if errors.Is(err, fs.ErrNotExist) {
		return settings, nil
	}
	if err != nil {
		return settings, err
	}
	if err := storage.UnmarshalYAML(data, &settings); err != nil {
		return settings, fmt.Errorf("%s %w", SettingsFile, err)
	}
	settings.Archive = sections.Slug(settings.Archive)
	return settings, nil
}

// gitCall is one run of git.
type gitCall struct {
	env   []string
	input string
}

func (w *Workspace) git(ctx context.Context, args ...string) (string, error) {
	return w.gitWith(ctx, gitCall{}, args...)
}

func (w *Workspace) gitWith(ctx context.Context, call gitCall, args ...string) (string, error) {
	if w.gitDir == "" {
		return "", errNoRepository
	}
	command := exec.CommandContext(ctx, "git", append([]string{"--literal-pathspecs", "--no-optional-locks", "-c", "core.quotePath=off"}, args...)...)
	var complaint bytes.Buffer
	command.Dir, command.Env, command.Stdin, command.Stderr = w.Root, append(os.Environ(), call.env...), strings.NewReader(call.input), &complaint
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, strings.TrimSpace(complaint.String()))
	}
	return string(out), nil
}

// Head returns the worktree's path, and its branch and commit if it has them.
func (w *Workspace) Head(ctx context.Context) sections.Worktree {
	head := sections.Worktree{Path: w.Root}
	out, _ := w.git(ctx, "rev-parse", "HEAD", "--abbrev-ref", "HEAD") // a new repository has neither
	if fields := strings.Fields(out); len(fields) == 2 {
		head.Commit, head.Branch = fields[0], fields[1]
	}
	return head
}
