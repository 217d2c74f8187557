package storage_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"whiteboard/storage"
)

func TestAFolderNestedTooDeepIsNamedOnceAndNotEntered(t *testing.T) {
	folder, dir := open(t)
	deepest := "notes" + strings.Repeat("/d", 16)
	tooDeep := deepest + "/d"
	must(t, os.MkdirAll(filepath.Join(dir, tooDeep, "d"), 0o700))
	for _, parent := range []string{deepest, tooDeep} {
		must(t, os.WriteFile(filepath.Join(dir, parent, "a.md"), []byte("text"), 0o600))
	}
	tree := folder.NewTree(".", []string{"notes"}, func(name string) bool { return name == "a.md" }, 100)
	expect := func(want ...string) {
		t.Helper()
		var got []string
		must(t, tree.Scan(true, func(change storage.Change) {
			switch {
			case change.Removed:
				got = append(got, "removed "+change.Path)
			case change.Err != nil && strings.Contains(change.Err.Error(), "more than 16 folders deep"):
				got = append(got, "refused "+change.Path)
			default:
				got = append(got, "read "+change.Path)
			}
		}))
		slices.Sort(got)
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	expect("read "+deepest+"/a.md", "refused "+tooDeep)
	expect()
	must(t, os.RemoveAll(filepath.Join(dir, tooDeep)))
	expect("removed " + tooDeep)
}
