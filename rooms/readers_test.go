package rooms_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"whiteboard/rooms"
	"whiteboard/sections"
)

func readContracts(s *rooms.Session) (*rooms.Page, error) {
	return s.Read(sections.Filter{Section: "contracts"}, "", "")
}

func newsOf(t *testing.T, store *rooms.Store, caller rooms.Caller) []rooms.News {
	t.Helper()
	box, err := in(store, caller, func(s *rooms.Session) (*rooms.Inbox, error) { return s.Pending(t.Context(), 0, rooms.Since{}) })
	must(t, err)
	return box.News
}

// roomWithAContract returns the contract's author, and a function that gives the caller of an alias.
func roomWithAContract(store *rooms.Store, body string) (hub rooms.Caller, as func(alias string) rooms.Caller) {
	created := orPanic(store.Create(rooms.NewRoom{Name: "r"}))
	hub = rooms.Caller{Token: created.MemberToken}
	orPanic(in(store, hub, write("contracts", "API", body)))
	return hub, func(alias string) rooms.Caller {
		return rooms.Caller{Token: created.RoomToken, Author: alias, PageBytes: 1 << 20}
	}
}

func TestAReaderIsToldOfARevisionThoughACrashLostItsMark(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir, afterCrash := t.TempDir(), t.TempDir()
		store := mustOpen(t, dir, unsynced)
		hub, as := roomWithAContract(store, "one")
		newsOf(t, store, as("ann"))
		time.Sleep(1500 * time.Millisecond)
		orPanic(in(store, as("ann"), readContracts))
		must(t, os.CopyFS(afterCrash, os.DirFS(dir)))
		must(t, store.Close())

		must(t, mustOpen(t, afterCrash, unsynced).Close())
		store = mustOpen(t, afterCrash, unsynced)
		newsOf(t, store, as("latecomer"))
		must(t, store.Close())
		store = mustOpen(t, afterCrash, unsynced)
		defer func() { must(t, store.Close()) }()
		orPanic(in(store, hub, write("contracts", "API", "two")))
		if news := newsOf(t, store, as("ann")); len(news) != 1 || news[0].Kind != rooms.NewsRevised || news[0].Post.Body != "two" {
			t.Errorf("the reader got %+v", news)
		}
		if news := newsOf(t, store, as("latecomer")); len(news) != 0 {
			t.Errorf("a member that came after the crash got %+v", news)
		}
	})
}

func TestNeitherAStopNorAnIdleHourIsTakenForACrash(t *testing.T) {
	for _, idle := range []time.Duration{0, 31 * time.Minute} {
		synctest.Test(t, func(t *testing.T) {
			dir := t.TempDir()
			store := mustOpen(t, dir, unsynced)
			hub, as := roomWithAContract(store, "one")
			newsOf(t, store, as("ann"))
			time.Sleep(idle)
			must(t, store.Close())
			store = mustOpen(t, dir, unsynced)
			defer func() { must(t, store.Close()) }()
			if told := orPanic(in(store, hub, write("contracts", "API", "two"))).Told; len(told) != 0 {
				t.Errorf("after %v: %v read nothing, and was told", idle, told)
			}
		})
	}
}

func TestEveryReaderOfALongContractGetsItsDiff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		long := strings.Repeat("a line\n", 2000)
		dir := t.TempDir()
		store := mustOpen(t, dir, unsynced)
		defer func() { must(t, store.Close()) }()
		hub, as := roomWithAContract(store, long+"one")
		diffs := make(chan string)
		const readers = 5
		for i := range readers {
			reader := orPanic(store.Enter(as(fmt.Sprint("reader-", i))))
			orPanic(readContracts(reader))
			go func() {
				defer reader.Leave(0)
				diffs <- orPanic(reader.Pending(t.Context(), time.Hour, rooms.Since{})).News[0].Diff
			}()
		}
		synctest.Wait()
		revised := orPanic(in(store, hub, write("contracts", "API", long+"two")))
		for range readers {
			if diff := <-diffs; !strings.Contains(diff, "-one\n+two") {
				t.Errorf("the diff of a revision is %q", diff)
			}
		}

		file := orPanic(filepath.Glob(filepath.Join(dir, "r", "contracts", "*"+string(revised.ID)+"*")))[0]
		edited := strings.Replace(string(orPanic(os.ReadFile(file))), "\ntwo", "\nthree", 1)
		must(t, os.WriteFile(file, []byte(edited), 0o600))
		time.Sleep(time.Minute)
		if news := newsOf(t, store, as("reader-0")); len(news) != 1 || !strings.Contains(news[0].Diff, "-two\n+three") {
			t.Errorf("the news of an edit is %.300v", fmt.Sprint(news))
		}
	})
}

func TestCallsThatDoNotNeedTheArchiveLeaveItUnloaded(t *testing.T) {
	store := mustOpen(t, t.TempDir(), unsynced)
	defer func() { must(t, store.Close()) }()
	archive := orPanic(store.Create(rooms.NewRoom{Name: "team", Mode: rooms.Archive}))
	created := orPanic(store.Create(rooms.NewRoom{Name: "r", Archive: rooms.ArchiveLink{Token: archive.MemberToken}}))
	hub := orPanic(store.Enter(rooms.Caller{Token: created.MemberToken}))
	defer hub.Leave(0)
	check := func(call string, err error) {
		t.Helper()
		must(t, err)
		if store.Stats().LoadedRooms != 1 {
			t.Fatalf("%s loaded the archive", call)
		}
	}
	alert, err := write("alerts", "Stop", "now")(hub)
	check("an alert", err)
	check("a revision of it", only(write("alerts", "Go on", "now", alert.ID)(hub)))
	note, err := write("notes", "Port", "80")(hub)
	check("a note", err)
	check("a comment", only(hub.Reply(rooms.Reply{ID: note.ID, Kind: sections.Comment, Text: rooms.Text{Body: "Why?"}})))
	check("a read of its thread", only(hub.ReadThread(note.ID, "")))
	check("a wait for what is there", only(hub.Wait(t.Context(), rooms.Gate{Title: "Port"}, time.Hour)))
	check("a look at the inbox", only(hub.Pending(t.Context(), 0, rooms.Since{})))
}
