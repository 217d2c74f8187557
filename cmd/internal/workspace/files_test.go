//go:build unix

package workspace_test

import (
	"os"
	"path/filepath"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

func writeFile(t *testing.T, name, text string) {
	t.Helper()
	kit.Must(t, os.WriteFile(name, []byte(text), 0o600))
}

func TestOnlyFilesInsideTheWorktreeAreRead(t *testing.T) {
	here, sh := repository(t)
	sh(`echo secret >$HOME/secret; ln -s $HOME/secret link-out; ln -s $HOME home; ln -s a link-in
		mkdir data; echo secret >data/.operator-key`)
	secret := filepath.Join(os.Getenv("HOME"), "secret")
	climbing, err := filepath.Rel(here.Root, secret)
	kit.Must(t, err)

	const outside = "outside the worktree"
	for _, test := range []struct {
		name, path string
		// want is a part of the text or of the error.
		want string
	}{
		{"a relative path", "a", "one\n"},
		{"an absolute path inside", filepath.Join(here.Root, "a"), "one\n"},
		{"a link that stays inside", "link-in", "one\n"},
		{"a folder", "data", "not a file"},
		{"an absolute path outside", secret, outside},
		{"a path that climbs out", climbing, outside},
		{"a link to a file outside", "link-out", outside},
		{"a link to a folder outside", "home/secret", outside},
		{"git's own folder", ".git/config", outside},
		{"git's own folder in capitals", ".GIT/config", outside},
		{"an operator's key", "data/.operator-key", outside},
	} {
		t.Run(test.name, func(t *testing.T) {
			got, err := here.ReadFile(test.path)
			if err != nil {
				got = err.Error()
			}
			kit.Holds(t, got, test.want)
		})
	}
}

func TestAFileHasOneRelativePathInEveryWorktree(t *testing.T) {
	here, sh := repository(t)
	sh("git worktree add -q nested; git worktree add -q $HOME/linked; git init -q $HOME/other")
	home := os.Getenv("HOME")
	for _, test := range []struct {
		name, file string
		// want is empty if the file is in no worktree of the repository.
		want string
	}{
		{"a file that does not exist yet", "src/new.go", "src/new.go"},
		{"an absolute path", filepath.Join(here.Root, "a"), "a"},
		{"a worktree inside this one", "nested/a", "a"},
		{"a worktree elsewhere", filepath.Join(home, "linked/src/new.go"), "src/new.go"},
		{"another repository", filepath.Join(home, "other/a"), ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			got, inside := here.Relative(test.file)
			if !inside {
				got = ""
			}
			if got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestSearchAndStatusDoNotDependOnGitsSettings(t *testing.T) {
	here, sh := repository(t)
	sh("echo one >kept.log; git add -f kept.log; echo one >ignored.log; echo one >new")
	status, err := here.Status(t.Context())
	kit.Must(t, err)
	for _, setting := range []string{"core.ignoreCase false", "submodule.recurse true", "color.ui always", "color.status always", "grep.column true"} {
		sh("git config " + setting)
		found, err := here.Grep(t.Context(), "one", "")
		if err != nil || found != "a:1:one\nnew:1:one\nkept.log:1:one\n" {
			t.Errorf("with %s, found %q and %v", setting, found, err)
		}
		if got, err := here.Status(t.Context()); err != nil || got != status {
			t.Errorf("with %s, the status is %q and %v", setting, got, err)
		}
	}
}
