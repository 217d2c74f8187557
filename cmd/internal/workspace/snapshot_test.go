//go:build unix

package workspace_test

import (
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

func TestASnapshotNamesWhatItLeavesOut(t *testing.T) {
	const submodule = "git clone -q . $HOME/library; git submodule -q add $HOME/library library; git commit -qm library; "
	for _, test := range []struct{ name, script, want string }{
		{"plain work", "echo two >a", ""},
		{"a hidden file without an edit", "git update-index --skip-worktree a", ""},
		{"an edit under skip-worktree", "git update-index --skip-worktree a; echo secret >a", "the edit of a that is hidden from git"},
		{"an edit under assume-unchanged", "git update-index --assume-unchanged a; echo secret >a", "the edit of a that is hidden from git"},
		{"a clean submodule", submodule + "true", ""},
		{"work in a submodule", submodule + "echo new >library/b", "uncommitted work in the submodule library"},
		{
			"a merge with a conflict",
			"git checkout -qb side; echo side >a; git commit -qam side; git checkout -q -; echo main >a; git commit -qam main; ! git merge side",
			"that a merge is under way",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			here, sh := repository(t)
			sh(test.script + "\necho new >new")
			saved, err := here.Snapshot(t.Context())
			kit.Must(t, err)
			if saved.Unsaved != test.want {
				t.Errorf("got %q, want %q", saved.Unsaved, test.want)
			}
			kit.Holds(t, sh("git show "+saved.Snapshot+":new"), "new")
			kit.Lacks(t, sh("git cat-file --batch-all-objects --batch"), "secret")
			if content := contentOf(t, here); saved.Fingerprint != content.Fingerprint || saved.Expanded != content.Expanded {
				t.Errorf("the snapshot has %+v, and a look %+v", saved, content)
			}
		})
	}
}

func TestASnapshotReadsAFileOnce(t *testing.T) {
	here, sh := repository(t)
	sh(`git config filter.count.clean 'echo read >>$HOME/reads; cat'; echo 'a filter=count' >.gitattributes
		echo edited >a; touch -t 202001010000 a`)
	_, err := here.Snapshot(t.Context())
	kit.Must(t, err)
	if reads := sh("cat $HOME/reads"); reads != "read\n" {
		t.Errorf("the reads were %q", reads)
	}
}
