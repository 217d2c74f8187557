package rooms_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"whiteboard/rooms"
	"whiteboard/sections"
	"whiteboard/storage"
)

const password = "tiger-lily-4471"

// leak is a room and its archive that both hold the password.
type leak struct {
	story
	contract sections.ID
}

// leakInto writes the password into a title, two revisions, a reply, a member's note and the archive.
func leakInto(t *testing.T, store *rooms.Store) *leak {
	l := &leak{story: story{store: store}}
	for _, one := range steps[:2] {
		must(t, one.do(&l.story))
	}
	must(t, only(in(store, l.archive, write("findings", "Login", "It is "+password))))
	must(t, only(in(store, l.hub, write("contracts", "Use "+password, "First: "+password))))
	written, err := in(store, l.hub, write("contracts", "Use "+password, "Second: "+password))
	must(t, err)
	l.contract = written.ID
	must(t, only(in(store, l.hub, func(s *rooms.Session) (*rooms.Replied, error) {
		if _, err := s.CheckIn(rooms.CheckIn{State: "blocked", Note: "on " + password}); err != nil {
			return nil, err
		}
		return s.Reply(rooms.Reply{ID: l.contract, Kind: sections.Comment, Text: rooms.Text{Body: "Why " + password + "?"}})
	})))
	time.Sleep(time.Second)
	synctest.Wait()
	return l
}

func (l *leak) redact() error {
	return only(in(l.store, l.hub, func(s *rooms.Session) (*rooms.Redacted, error) {
		return rooms.Redact(s, rooms.Redaction{ID: l.contract, Text: password})
	}))
}

// isRedacted fails unless all four posts are there, and either all or none of them hold the password.
func (l *leak) isRedacted(t *testing.T) bool {
	t.Helper()
	own, ownErr := in(l.store, l.hub, everything)
	archived, archiveErr := in(l.store, l.archive, everything)
	must(t, errors.Join(ownErr, archiveErr))
	posts := slices.Concat(own, archived)
	holding := slices.DeleteFunc(slices.Clone(posts), func(post rooms.PostView) bool { return !strings.Contains(post.Body, password) })
	if len(posts) != 4 || len(holding)%4 != 0 {
		t.Fatalf("%d of %d posts hold the password", len(holding), len(posts))
	}
	return len(holding) == 0
}

func wantNoPassword(t *testing.T, dir string) {
	t.Helper()
	must(t, filepath.WalkDir(dir, func(name string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(name)
		if strings.Contains(name+string(content), password) {
			return fmt.Errorf("the password is in %s", name)
		}
		return err
	}))
}

// redactionOutages returns each different thing that a loss of power during a redaction could leave.
func redactionOutages(t *testing.T) (l *leak, all []outage) {
	var mu sync.Mutex
	disk, seen, watching := newFolder(), map[string]bool{}, false
	cut := func(after operation, acknowledged int) {
		for seed := range 4 { // no name that was not synced, every one, and two mixtures
			left := disk.survivors("", func(name string) bool { return seed == 1 || (seed > 1 && len(name)%2 == seed%2) }, image{})
			visible := maps.Clone(left)
			maps.DeleteFunc(visible, func(name, _ string) bool { return strings.Contains(name, storage.TempPrefix) })
			if key := fmt.Sprint(acknowledged, visible); !seen[key] {
				seen[key] = true
				all = append(all, outage{after: after, left: left, acknowledged: acknowledged})
			}
		}
	}
	l = leakInto(t, mustOpen(t, scratch(t), hooked(func(op operation, run func() error) error {
		err := run()
		mu.Lock()
		defer mu.Unlock()
		if err == nil && op.changes() {
			disk.apply(op)
		}
		if watching && op.changes() {
			cut(op, 0)
		}
		return err
	})))
	mu.Lock()
	watching = true
	mu.Unlock()
	must(t, l.redact())
	mu.Lock()
	watching = false
	cut(operation{kind: "acknowledgement"}, 1)
	mu.Unlock()
	must(t, l.store.Close())
	return l, all
}

func TestARedactionIsWholeOrAbsentAfterALossOfPower(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		l, all := redactionOutages(t)
		resumed := 0
		for _, one := range all {
			dir := one.left.writeTo(t, scratch(t))
			l.store = mustOpen(t, dir, unsynced)
			_, wasCommitted := one.left[".redaction.json"]
			if wasCommitted {
				resumed++
			}
			if wasCommitted || one.acknowledged > 0 {
				wantNoPassword(t, dir) // before any room is used
			} else if !l.isRedacted(t) {
				must(t, l.redact())
			}
			if !l.isRedacted(t) {
				t.Fatalf("after the %s of %s, the redaction is lost", one.after.kind, one.after.name)
			}
			must(t, errors.Join(l.store.Close(), fsck(dir)))
			wantNoPassword(t, dir)
		}
		if resumed == 0 {
			t.Error("no outage fell within the redaction")
		}
		t.Logf("%d different outages, %d of them halfway", len(all), resumed)
	})
}

func TestARedactionOnAFailingDiskIsRefusedOrFinishedLater(t *testing.T) {
	eachFault(t, func(t *testing.T, f *fault) {
		dir := scratch(t)
		f.healed.Store(true)
		l := leakInto(t, mustOpen(t, dir, hooked(f.hook)))
		defer func() { _ = l.store.Close() }()
		f.healed.Store(false)
		err := l.redact()
		f.healed.Store(true)
		if err != nil {
			if code := rooms.CodeOf(err); (code != rooms.CodeStorage && code != rooms.CodeUnavailable) || strings.Contains(err.Error(), password) {
				t.Fatalf("%s: %v", code, err)
			}
			time.Sleep(time.Second)
			synctest.Wait()
			wasRecorded := strings.Contains(err.Error(), "is recorded")
			if l.isRedacted(t) != wasRecorded {
				t.Fatalf("it took effect is %t after: %v", !wasRecorded, err)
			}
			if !wasRecorded {
				must(t, l.redact())
			}
		}
		wantNoPassword(t, dir)
		if !l.isRedacted(t) {
			t.Fatal("the room still shows the password")
		}
		must(t, errors.Join(l.store.Close(), fsck(dir)))
	})
}
