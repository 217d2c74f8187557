package storage_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"whiteboard/storage"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T) (*storage.Folder, string) {
	dir := t.TempDir()
	folder, err := storage.Open(dir, nil)
	must(t, err)
	t.Cleanup(func() { _ = folder.Close() })
	return folder, dir
}

func TestOneProcessOwnsAFolder(t *testing.T) {
	folder, dir := open(t)
	if _, err := storage.Open(dir, nil); !errors.Is(err, storage.ErrLocked) {
		t.Fatalf("a second owner got %v", err)
	}
	must(t, os.Mkdir(filepath.Join(dir, storage.TempPrefix+"left"), 0o700))
	must(t, folder.Close())
	again, err := storage.Open(dir, nil)
	must(t, err)
	defer func() { must(t, again.Close()) }()
	if names, _ := again.List("."); !slices.Equal(names, []string{".lock"}) {
		t.Errorf("the folder holds %v", names)
	}
}

func TestALockThatARestoreRemovesIsTakenAgainOrKnownToBeLost(t *testing.T) {
	folder, dir := open(t)
	must(t, os.Remove(filepath.Join(dir, ".lock")))
	folder.KeepLock()
	if _, err := storage.Open(dir, nil); !errors.Is(err, storage.ErrLocked) {
		t.Fatalf("a second owner got %v", err)
	}

	must(t, os.Remove(filepath.Join(dir, ".lock")))
	quicker, err := storage.Open(dir, nil)
	must(t, err)
	folder.KeepLock()
	if !folder.HasMoved() {
		t.Error("it would write beside the other owner")
	}
	must(t, quicker.Close())
	folder.KeepLock()
	if folder.HasMoved() {
		t.Error("it did not recover once the other had gone")
	}
}

func TestFilesArePrivateAndNoParentIsMade(t *testing.T) {
	folder, dir := open(t)
	must(t, folder.CreateDir("room", storage.Content{Name: "a", Data: []byte("a")}))
	must(t, folder.Write("room/b", []byte("b")))
	for _, name := range []string{"room", "room/a", "room/b"} {
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s: %v, %v", name, info.Mode(), err)
		}
	}
	must(t, folder.DeleteDir("room"))
	if folder.Write("room/b", nil) == nil || folder.MakeDir("room/sub") == nil || folder.Write("../out", nil) == nil {
		t.Error("a write outside any folder succeeded")
	}
}

func TestARewriteNeverOverwritesAnEditMadeMeanwhile(t *testing.T) {
	folder, dir := open(t)
	must(t, folder.Write("post", []byte("old")))
	err := folder.Rewrite("post", func([]byte) ([]byte, error) {
		return []byte("stamped"), os.WriteFile(filepath.Join(dir, "post"), []byte("edited"), 0o600)
	})
	if data, _ := folder.Read("post"); !errors.Is(err, storage.ErrChanged) || string(data) != "edited" {
		t.Errorf("got %v, and the file holds %q", err, data)
	}
}

func TestAScanReportsOutsideChangesOnly(t *testing.T) {
	folder, dir := open(t)
	must(t, folder.MakeDir("room"))
	tree := folder.NewTree("room", []string{"notes"}, func(name string) bool { return strings.HasSuffix(name, ".md") }, 100)
	expect := func(want string) {
		t.Helper()
		var got []string
		must(t, tree.Scan(false, func(change storage.Change) {
			switch {
			case change.Removed:
				got = append(got, "-"+change.Path)
			case change.Err != nil:
				got = append(got, "!"+change.Path)
			default:
				got = append(got, change.Path+"="+string(change.Data))
			}
		}))
		slices.Sort(got)
		if strings.Join(got, " ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	path := func(name string) string { return filepath.Join(dir, "room", "notes", name) }
	must(t, tree.Create("notes/own.md", []byte("1")))
	expect("")
	must(t, os.WriteFile(path("new.md"), []byte("1"), 0o600))
	must(t, os.WriteFile(path("large.md"), make([]byte, 101), 0o600))
	expect("!notes/large.md notes/new.md=1")

	// An edit of the same size within one tick of a coarse clock.
	info, err := os.Stat(path("new.md"))
	must(t, err)
	must(t, os.WriteFile(path("new.md"), []byte("2"), 0o600))
	must(t, os.Chtimes(path("new.md"), time.Time{}, info.ModTime()))
	expect("notes/new.md=2")

	must(t, os.RemoveAll(path("")))
	expect("-notes/large.md -notes/new.md -notes/own.md")
	must(t, tree.Create("notes/after.md", []byte("1")))
}

func TestAFolderThatAppearsInAQuietRoomIsSeen(t *testing.T) {
	folder, dir := open(t)
	must(t, folder.MakeDir("room"))
	must(t, os.Chtimes(filepath.Join(dir, "room"), time.Time{}, time.Now().Add(-time.Hour)))
	tree := folder.NewTree("room", []string{"notes"}, func(string) bool { return true }, 100)
	var seen []string
	scan := func() { must(t, tree.Scan(false, func(change storage.Change) { seen = append(seen, change.Path) })) }
	scan()
	scan()
	must(t, os.Mkdir(filepath.Join(dir, "room", "notes"), 0o700))
	must(t, os.WriteFile(filepath.Join(dir, "room", "notes", "new.md"), []byte("1"), 0o600))
	scan()
	if !slices.Equal(seen, []string{"notes/new.md"}) {
		t.Errorf("saw %v", seen)
	}
}

func TestALoadReportsEveryFile(t *testing.T) {
	folder, dir := open(t)
	notes := filepath.Join(dir, "room", "notes")
	must(t, os.MkdirAll(filepath.Join(notes, "below"), 0o700))
	want := map[string]string{"notes/below/1": "below", "notes/long": strings.Repeat("x", 100_000), "notes/too-long": strings.Repeat("x", 100_001)}
	for i := range 2500 {
		want["notes/"+strconv.Itoa(i)] = strconv.Itoa(i)
	}
	for name, content := range want {
		must(t, os.WriteFile(filepath.Join(dir, "room", name), []byte(content), 0o600))
	}
	must(t, os.Symlink("1", filepath.Join(notes, "link")))
	want["notes/link"] = ""
	want["notes/too-long"] = ""
	got := map[string]string{}
	tree := folder.NewTree("room", []string{"notes"}, func(string) bool { return true }, 100_000)
	must(t, storage.Load(tree, unparsed, func(change storage.Change) { got[change.Path] = string(change.Data) }))
	if !maps.Equal(got, want) {
		t.Errorf("got %d files, the link as %q and the one below as %q", len(got), got["notes/link"], got["notes/below/1"])
	}
}

func unparsed(change storage.Change) storage.Change { return change }

// failingFolder is a disk on which one name cannot be looked at.
type failingFolder struct {
	storage.Disk
	failing *string
}

var errDisk = errors.New("input/output error")

func (d failingFolder) Enter(dir string) (storage.Reader, error) {
	reader, err := d.Disk.Enter(dir)
	return failingReader{reader, d.failing}, err
}

type failingReader struct {
	storage.Reader
	failing *string
}

func (r failingReader) Lstat(name string) (fs.FileInfo, error) {
	if name == *r.failing {
		return nil, errDisk
	}
	return r.Reader.Lstat(name)
}

func TestALoadThatFailsIsFinishedByTheNextScan(t *testing.T) {
	dir := t.TempDir()
	failing := "500"
	must(t, os.MkdirAll(filepath.Join(dir, "room", "notes"), 0o700))
	want := map[string]int{}
	got := map[string]int{}
	for i := range 1000 {
		want["notes/"+strconv.Itoa(i)] = 1
		must(t, os.WriteFile(filepath.Join(dir, "room", "notes", strconv.Itoa(i)), nil, 0o600))
	}
	synctest.Test(t, func(t *testing.T) { // which fails if a reader is left behind
		folder, err := storage.Open(dir, func(disk storage.Disk) storage.Disk { return failingFolder{disk, &failing} })
		must(t, err)
		tree := folder.NewTree("room", []string{"notes"}, func(string) bool { return true }, 100)
		count := func(change storage.Change) { got[change.Path]++ }
		if err := storage.Load(tree, unparsed, count); !errors.Is(err, errDisk) {
			t.Errorf("the first scan says %v", err)
		}
		failing = ""
		must(t, errors.Join(tree.Scan(false, count), folder.Close()))
	})
	if !maps.Equal(got, want) {
		t.Errorf("of %d files, %d were reported, or some twice", len(want), len(got))
	}
}

// movingFolder is a disk on which something happens just after a folder is listed.
type movingFolder struct {
	storage.Disk
	afterList *func()
}

func (d movingFolder) List(dir string) ([]string, error) {
	defer (*d.afterList)()
	return d.Disk.List(dir)
}

func TestAFolderThatIsAwayForOneScanIsReadByTheNext(t *testing.T) {
	dir := t.TempDir()
	notes := filepath.Join(dir, "room", "notes")
	must(t, os.MkdirAll(notes, 0o700))
	must(t, os.WriteFile(filepath.Join(notes, "1"), nil, 0o600))
	must(t, os.Chtimes(notes, time.Time{}, time.Now().Add(-time.Hour)))
	afterList := func() {}
	folder, err := storage.Open(dir, func(disk storage.Disk) storage.Disk { return movingFolder{disk, &afterList} })
	must(t, err)
	defer func() { must(t, folder.Close()) }()
	tree := folder.NewTree("room", []string{"notes"}, func(string) bool { return true }, 100)
	var seen []string
	note := func(change storage.Change) { seen = append(seen, change.Path) }

	afterList = func() { must(t, os.Rename(notes, notes+"-away")) }
	must(t, tree.Scan(true, note))
	afterList = func() {}
	must(t, os.Rename(notes+"-away", notes))
	must(t, tree.Scan(false, note))
	if !slices.Equal(seen, []string{"notes/1"}) {
		t.Errorf("saw %v", seen)
	}
}
