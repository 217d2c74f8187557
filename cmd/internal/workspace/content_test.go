//go:build unix

package workspace_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	kit "whiteboard/cmd/internal/testkit"
	"whiteboard/cmd/internal/workspace"
	"whiteboard/sections"
)

func contentOf(t *testing.T, here *workspace.Workspace) *sections.Worktree {
	t.Helper()
	content, err := here.Content(t.Context())
	kit.Must(t, err)
	return &content
}

func fingerprintOf(t *testing.T, here *workspace.Workspace) string {
	t.Helper()
	return contentOf(t, here).Fingerprint
}

func TestTheFingerprintIsTheTreeThatACommitWouldGet(t *testing.T) {
	const asCommitted = "git -c core.safecrlf=false add -A 2>/dev/null; git write-tree"
	for name, script := range map[string]string{
		"an edit and a new file":          "echo two >a; mkdir d; echo new >d/b",
		"an untracked file is edited":     "echo edited >loose/file",
		"an untracked file is removed":    "rm loose/file",
		"an untracked file is ignored":    "echo loose >>.gitignore",
		"an untracked folder is a file":   "rm -r loose; echo file >loose",
		"an edit keeps the size and date": "cp -p loose/file $HOME/old; sleep 1; echo ONE >loose/file; touch -r $HOME/old loose/file",
		"a folder is a link to its copy":  "mv src lib; ln -s lib src",
		"that link is ignored":            "mv src lib; ln -s lib src; echo src >>.gitignore",
		"safecrlf refuses the line ends":  `git config core.autocrlf input; git config core.safecrlf true; printf 'a\r\nb\n' | tee a >b`,
		"a file was committed with CRLF":  `printf 'a\r\n' >a; git commit -qam crlf; git config core.autocrlf true; printf 'b\r\n' >a`,
		"the index is split":              "git config core.splitIndex true; git update-index --split-index; echo two >a",
		"modes are not trusted":           "git config core.fileMode false; chmod +x a loose/file",
	} {
		t.Run(name, func(t *testing.T) {
			here, sh := repository(t)
			sh("mkdir -p src/deep loose; echo code >src/deep/c; git add .; git commit -qm second; echo one >loose/file; touch -t 202001010000 loose/file")
			fingerprintOf(t, here)
			sh(script)
			got := fingerprintOf(t, here)
			kit.Holds(t, sh(asCommitted), got)
		})
	}
}

func TestAnUntrackedFileIsReadAgainWhenThatCouldGiveAnotherResult(t *testing.T) {
	const editWhileReading = `echo x >loose; echo z >slow; echo 'slow filter=edit' >.gitattributes
		git config filter.edit.clean 'cat; grep -q y loose || { echo y >loose; sleep 1; }'`
	for name, test := range map[string]struct{ before, after string }{
		"git is told to overlook edits":           {"git config core.ignoreStat true", "echo edited >loose"},
		"git is told to trust dates":              {"git config core.trustctime false", `printf 'b\r\n' >loose; touch -t 202001010000 loose`},
		"an edit keeps size and date":             {"true", `printf 'b\r\n' >loose; touch -t 202001010000 loose`},
		"it is edited while a later file is read": {editWhileReading, "true"},
		"the attributes change":                   {"true", "echo '* text=auto' >.gitattributes"},
		"the line ends change":                    {"true", "git config core.autocrlf input"},
	} {
		t.Run(name, func(t *testing.T) {
			here, sh := repository(t)
			sh(`printf 'a\r\n' >loose; touch -t 202001010000 loose; ` + test.before)
			fingerprintOf(t, here)
			sh(test.after)
			got := fingerprintOf(t, here)
			kit.Holds(t, sh("git add -A 2>/dev/null; git write-tree"), got)
		})
	}
}

func TestAFileThatASandboxHidesCountsAsGitKnowsIt(t *testing.T) {
	here, sh := repository(t)
	before := fingerprintOf(t, here)
	sh("rm a; mkfifo a untracked")
	kit.Holds(t, fingerprintOf(t, here), before)
}

func TestACheckAndALookWriteNothingToTheRepository(t *testing.T) {
	const gitFiles = "find .git -type f | sort | xargs cksum"
	here, sh := repository(t)
	before := sh(`echo 'checks: {unit: ["true"]}' >.whiteboard.yaml; echo two >a; git config core.splitIndex true; ` + gitFiles)
	_, err := here.RunCheck(t.Context(), "unit", time.Minute, io.Discard)
	kit.Must(t, err)
	sh("echo three >a")
	here.Changes(t.Context(), fingerprintOf(t, here))
	if after := sh(gitFiles); after != before {
		t.Errorf(".git held\n%s\nand now holds\n%s", before, after)
	}
}

func TestAnUnchangedFileIsReadOnce(t *testing.T) {
	const commit = "git add large; git commit -qm large; "
	for name, script := range map[string]string{
		"untracked":           "true",
		"modified":            commit + "echo more >>large",
		"only touched":        commit + "true",
		"hidden":              commit + "git update-index --skip-worktree large; echo more >>large",
		"to be added":         "git add -N large",
		"as new as the index": "touch -t 202001010000 large .git/index; " + commit + "touch -r large .git/index",
	} {
		t.Run(name, func(t *testing.T) {
			here, sh := repository(t)
			sh(`git config filter.count.clean 'echo read >>$HOME/reads; cat'; echo 'large filter=count' >.gitattributes; echo data >large
				` + script + `; touch -t 202001010000 large; : >$HOME/reads`)
			fingerprintOf(t, here)
			fingerprintOf(t, here)
			sh(`echo two >a; echo new >b; git -c filter.count.clean=cat add b`)
			fingerprintOf(t, here)
			if reads := sh("cat $HOME/reads"); reads != "read\n" {
				t.Errorf("the file was read %d times", strings.Count(reads, "\n"))
			}
		})
	}
}

func TestAModifiedFileIsReadAgainWhenThatCouldGiveAnotherResult(t *testing.T) {
	for name, test := range map[string]struct{ before, after string }{
		"it is edited again":          {"true", "echo three >a"},
		"it is restored":              {"true", "git checkout -q a"},
		"it is deleted":               {"true", "rm a"},
		"its mode changes in git":     {"git config core.fileMode false", "git update-index --cacheinfo 100755,$(git rev-parse :a),a"},
		"its line ends change in git": {"git config core.autocrlf true", `git update-index --cacheinfo 100644,$(printf 'x\r\n' | git hash-object -w --stdin),a`},
		"the cache is damaged":        {"true", `for kept in $(find $HOME -name 'hashes-*'); do echo junk >$kept; done`},
		"it has a conflict": {
			"git checkout -qb side; git commit -qam side; git checkout -q -; echo main >a; git commit -qam main; ! git merge side", "echo both >a",
		},
	} {
		t.Run(name, func(t *testing.T) {
			here, sh := repository(t)
			sh(`printf 'two\r\n' >a; touch -t 202001010000 a; ` + test.before)
			fingerprintOf(t, here)
			sh(test.after)
			got := fingerprintOf(t, here)
			kit.Holds(t, sh("git add -A 2>/dev/null; git write-tree"), got)
		})
	}
}

func TestASubmoduleCountsByItsContentWhetherItIsCheckedOutOrNot(t *testing.T) {
	here, sh := repository(t)
	sh(`git clone -q . $HOME/inner; git clone -q . $HOME/library
		git -C $HOME/library submodule -q add $HOME/inner inner; git -C $HOME/library commit -qm inner
		git submodule -q add $HOME/library library; git commit -qm library; git worktree add -q $HOME/other`)
	other := contentOf(t, workspace.Find(filepath.Join(os.Getenv("HOME"), "other")))
	kit.Holds(t, sh("git rev-parse HEAD^{tree}"), other.Fingerprint)
	kit.Holds(t, fingerprintOf(t, here), other.Fingerprint)

	// The first release put the submodule's tree in place of its commit.
	released := sh(`export GIT_INDEX_FILE=$HOME/index; git read-tree HEAD
		git update-index --cacheinfo 160000,$(git -C library rev-parse HEAD^{tree}),library; git write-tree`)
	if content := contentOf(t, here); !content.HasContent(strings.TrimSpace(released)) {
		t.Errorf("%+v lacks the fingerprint %s", content, released)
	}

	for _, step := range []struct {
		script string
		same   bool
	}{
		{"git submodule -q update --init --recursive", true},
		{"echo new >library/inner/b", false},
		{"rm library/inner/b; echo edited >library/a", false},
		{"git -C library commit -qam edited", true},
		{"git commit -qam library", true},
		{"git -C library checkout -q HEAD^", false},
	} {
		before := contentOf(t, here)
		sh(step.script)
		if contentOf(t, here).SameContent(before) != step.same {
			t.Errorf("after %q, want the same content: %t", step.script, step.same)
		}
	}
}

func TestTheFingerprintDoesNotDependOnTheCache(t *testing.T) {
	here, sh := repository(t)
	sh("echo new >b")
	want := fingerprintOf(t, here)
	for name, cache := range map[string]string{
		"inside the worktree": filepath.Join(here.Root, "cache"),
		"unwritable":          filepath.Join(here.Root, "a", "cache"),
	} {
		t.Setenv("XDG_CACHE_HOME", cache)
		fingerprintOf(t, here)
		if got := fingerprintOf(t, here); got != want {
			t.Errorf("with a cache that is %s, got %s, want %s", name, got, want)
		}
	}
}

func TestACheckPrunesTheCache(t *testing.T) {
	here, sh := repository(t)
	userCache, err := os.UserCacheDir()
	kit.Must(t, err)
	t.Setenv("GONE", filepath.Join(userCache, "whiteboard", "worktrees", "gone"))
	sh(`echo 'checks: {unit: ["true"]}' >.whiteboard.yaml; mkdir -p "$GONE"; cd "$GONE"; touch recent; touch -t 202001010000 old`)
	_, err = here.RunCheck(t.Context(), "unit", time.Minute, io.Discard)
	kit.Must(t, err)
	if left := sh(`ls "$GONE"`); left != "recent\n" {
		t.Errorf("the cache holds %q", left)
	}
}

func TestTheVariablesOfAGitHookReachNeitherGitNorTheCheck(t *testing.T) {
	here, sh := repository(t)
	sh(`git init -q $HOME/other; echo 'checks: {unit: [sh, -c, "env; git rev-parse --absolute-git-dir"]}' >.whiteboard.yaml`)
	want := fingerprintOf(t, here)
	other := filepath.Join(os.Getenv("HOME"), "other")
	t.Setenv("GIT_DIR", filepath.Join(other, ".git"))
	t.Setenv("GIT_WORK_TREE", other)
	t.Setenv("GIT_INDEX_FILE", filepath.Join(other, "index"))
	var printed strings.Builder
	outcome, err := here.RunCheck(t.Context(), "unit", time.Minute, &printed)
	kit.Must(t, err)
	kit.Holds(t, outcome.Worktree.Fingerprint, want)
	kit.Holds(t, printed.String(), filepath.Join(here.Root, ".git"))
	kit.Lacks(t, printed.String(), other)
}

func TestARepositoryMayHaveAColonInItsPath(t *testing.T) {
	here, sh := repository(t)
	want := fingerprintOf(t, here)
	sh(`git clone -q . "$HOME/a:b\"c"`)
	clone := workspace.Find(filepath.Join(os.Getenv("HOME"), `a:b"c`))
	kit.Holds(t, fingerprintOf(t, clone), want)
	sh(`cd "$HOME/a:b\"c"; echo 'checks: {unit: ["true"]}' >.git/info/settings; ln -s .git/info/settings .whiteboard.yaml; echo .whiteboard.yaml >.git/info/exclude`)
	_, err := clone.RunCheck(t.Context(), "unit", time.Minute, io.Discard)
	kit.Must(t, err)
	sh(`echo two >"$HOME/a:b\"c/a"`)
	if changes := clone.Changes(t.Context(), fingerprintOf(t, clone)); len(changes) != 1 {
		t.Errorf("got the changes %v", changes)
	}
}
