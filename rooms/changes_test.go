package rooms_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"whiteboard/rooms"
)

// crowd is a room whose state is several times a member's, with alerts that nobody has fetched.
type crowd struct {
	t     *testing.T
	dir   string
	store *rooms.Store
	hub   rooms.Caller
	as    func(alias string) rooms.Caller
}

const crowdMembers, crowdAlerts = 20, 10

func inACrowd(t *testing.T, play func(*crowd)) {
	t.Helper()
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		c := &crowd{t: t, dir: t.TempDir()}
		c.store = mustOpen(t, c.dir, unsynced)
		defer func() { must(t, c.store.Close()) }()
		c.hub, c.as = roomWithAContract(c.store, "one")
		for i := range crowdMembers {
			c.fetch(i)
		}
		for i := range crowdAlerts {
			orPanic(in(c.store, c.hub, write("alerts", fmt.Sprint("Alert ", i), "stop")))
		}
		time.Sleep(1500 * time.Millisecond)
		play(c)
	})
}

func (c *crowd) fetch(member int) []rooms.News {
	return newsOf(c.t, c.store, c.as(fmt.Sprint("member-", member)))
}

func (c *crowd) wantNews(member, count int) {
	c.t.Helper()
	if news := c.fetch(member); len(news) != count {
		c.t.Errorf("member %d got %d items, want %d", member, len(news), count)
	}
}

func (c *crowd) stateFile(name string) string { return filepath.Join(c.dir, "r", ".state", name) }

// crash goes on from the files as they are now.
func (c *crowd) crash(damage func()) {
	copied := c.t.TempDir()
	must(c.t, os.CopyFS(copied, os.DirFS(c.dir)))
	must(c.t, c.store.Close())
	c.dir = copied
	damage()
	c.store = mustOpen(c.t, c.dir, unsynced)
}

func TestOneReadSavesAboutOneMember(t *testing.T) {
	inACrowd(t, func(c *crowd) {
		whole := orPanic(os.ReadFile(c.stateFile("members.json")))
		c.wantNews(0, crowdAlerts)
		time.Sleep(time.Second)
		if string(orPanic(os.ReadFile(c.stateFile("members.json")))) != string(whole) {
			c.t.Error("all members were saved")
		}
		if change := orPanic(os.ReadFile(c.stateFile("change-1.json"))); len(change) > 3*len(whole)/crowdMembers {
			c.t.Errorf("the change takes %d bytes, and all members %d", len(change), len(whole))
		}
	})
}

func TestEverySaveOutlastsACrashAsChangesAreFoldedIn(t *testing.T) {
	inACrowd(t, func(c *crowd) {
		for member := range crowdMembers {
			c.wantNews(member, crowdAlerts)
			time.Sleep(1100 * time.Millisecond)
			if member%3 == 0 {
				c.crash(func() {})
				c.wantNews(max(0, member-1), 0)
				c.wantNews(member, 0)
			}
		}
		if changes := orPanic(filepath.Glob(c.stateFile("change-*"))); len(changes) == 0 || len(changes) > crowdMembers/2 {
			c.t.Errorf("there are %d changes", len(changes))
		}
	})
}

func TestNewsRepeatsFromADamagedChangeOn(t *testing.T) {
	inACrowd(t, func(c *crowd) {
		c.wantNews(0, crowdAlerts)
		time.Sleep(time.Second)
		c.wantNews(1, crowdAlerts)
		time.Sleep(time.Second)
		orPanic(os.Stat(c.stateFile("change-2.json")))
		c.crash(func() { must(c.t, os.WriteFile(c.stateFile("change-1.json"), []byte("{"), 0o600)) })
		c.wantNews(0, crowdAlerts)
		c.wantNews(1, crowdAlerts)
	})
}

func TestCheckNamesADamagedChange(t *testing.T) {
	inACrowd(t, func(c *crowd) {
		c.wantNews(0, crowdAlerts)
		time.Sleep(time.Second)
		must(c.t, os.WriteFile(c.stateFile("change-2.json"), []byte("{"), 0o600))
		found := orPanic(rooms.Check(c.dir))
		if len(found.Damage) != 0 || len(found.Notes) != 1 || found.Notes[0].Path != "r/.state/change-2.json" {
			c.t.Errorf("found %+v", found)
		}
	})
}

func TestTheStateIsSavedWholeOnceItsFilesHaveGone(t *testing.T) {
	inACrowd(t, func(c *crowd) {
		c.wantNews(0, crowdAlerts)
		must(c.t, os.RemoveAll(c.stateFile("")))
		time.Sleep(time.Second)
		c.crash(func() {})
		c.wantNews(0, 0)
		c.wantNews(1, crowdAlerts)
	})
}

func TestAChangeCanFollowTheFirstReleasesState(t *testing.T) {
	inACrowd(t, func(c *crowd) {
		c.crash(func() {
			released := `{"members":{"member-0":{"news":[{"kind":"notice","text":"kept","at":"2000-01-01T00:00:00Z"}]}}}`
			must(c.t, os.WriteFile(c.stateFile("members.json"), []byte(released), 0o600))
		})
		for member := 1; member <= 2; member++ {
			c.wantNews(member, crowdAlerts)
			time.Sleep(1100 * time.Millisecond)
		}
		c.crash(func() {})
		c.wantNews(2, 0)
		c.wantNews(0, crowdAlerts+1)
	})
}
