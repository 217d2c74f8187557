package rooms_test

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"whiteboard/rooms"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// site is a running store with the archive "team", and the room "r" that is linked to it.
type site struct {
	t           *testing.T
	dir         string
	store       *rooms.Store
	keeper, hub rooms.Caller
	roomToken   string
	// failing is set while the disk cannot read the files of decisions.
	failing atomic.Bool
}

func onSite(t *testing.T, play func(*site)) {
	synctest.Test(t, func(t *testing.T) {
		s := &site{t: t, dir: filepath.Join(t.TempDir(), "data")}
		s.start()
		defer func() { must(t, s.store.Close()) }()
		team := orPanic(s.store.Create(rooms.NewRoom{Name: "team", Mode: rooms.Archive}))
		s.keeper = rooms.Caller{Token: team.MemberToken}
		room := orPanic(s.store.Create(rooms.NewRoom{Name: "r", Archive: rooms.ArchiveLink{Token: team.RoomToken}}))
		s.hub = rooms.Caller{Token: room.MemberToken}
		s.roomToken = room.RoomToken
		play(s)
	})
}

func (s *site) start() {
	s.store = mustOpen(s.t, s.dir, hooked(func(op operation, run func() error) error {
		if s.failing.Load() && strings.HasPrefix(op.name, "r/decisions/") && !op.changes() {
			return &fs.PathError{Op: "read", Path: op.name, Err: syscall.EIO}
		}
		return run()
	}))
}

func (s *site) restart() {
	must(s.t, s.store.Close())
	s.start()
}

func (s *site) pass(span time.Duration) {
	time.Sleep(span)
	synctest.Wait()
}

func (s *site) path(name string) string { return filepath.Join(s.dir, name) }

// moveAway moves a folder out of the way, and returns how to move it back.
func (s *site) moveAway(name string) (moveBack func()) {
	synctest.Wait()
	away := filepath.Join(s.t.TempDir(), "away")
	must(s.t, os.Rename(s.path(name), away))
	return func() {
		must(s.t, os.RemoveAll(s.path(name)))
		must(s.t, os.Rename(away, s.path(name)))
	}
}

func (s *site) decide(caller rooms.Caller, title string, supersedes ...sections.ID) sections.ID {
	s.t.Helper()
	written, err := in(s.store, caller, write("decisions", title, "Text of "+title, supersedes...))
	must(s.t, err)
	return written.ID
}

func (s *site) wantRefusal(caller rooms.Caller, wanted reason.Reason) {
	s.t.Helper()
	_, err := in(s.store, caller, write("notes", "Refused", "x"))
	if reason.Of(err) != wanted {
		s.t.Fatalf("got %v, want %s", err, wanted)
	}
}

func (s *site) wantPosts(caller rooms.Caller, count int) {
	s.t.Helper()
	posts, err := in(s.store, caller, everything)
	if err != nil || len(posts) != count {
		s.t.Fatalf("got %d posts and %v, want %d", len(posts), err, count)
	}
}

func (s *site) fileOf(room string, id sections.ID) string {
	return orPanic(filepath.Glob(s.path(room + "/decisions/*" + string(id) + ".md")))[0]
}

func TestWritesAreRefusedWhileAnotherFolderIsInTheDataFoldersPlace(t *testing.T) {
	onSite(t, func(s *site) {
		s.decide(s.hub, "Before")
		moveBack := s.moveAway(".")
		s.wantRefusal(s.hub, reason.DataFolderMoved)
		must(s.t, os.Mkdir(s.dir, 0o700))
		s.wantRefusal(s.hub, reason.DataFolderMoved)
		_, err := s.store.Create(rooms.NewRoom{Name: "new"})
		if reason.Of(err) != reason.DataFolderMoved || s.store.CheckHealth() == nil {
			s.t.Errorf("got %v, and the health %v", err, s.store.CheckHealth())
		}
		moveBack()
		must(s.t, s.store.CheckHealth())
		s.decide(s.hub, "After")
		s.wantPosts(s.hub, 2)
	})
}

func TestARoomThatExpiresWhileTheDataFolderIsAwayEndsOnceItIsBack(t *testing.T) {
	onSite(t, func(s *site) {
		unlinked := rooms.Caller{Token: orPanic(s.store.Create(rooms.NewRoom{Name: "alone"})).MemberToken}
		moveBack := s.moveAway(".")
		s.store.Pause(25 * time.Hour)
		s.store.Resume()
		s.pass(time.Second)
		moveBack()
		s.pass(time.Second)
		s.wantRefusal(unlinked, reason.RoomDeleted)
	})
}

func TestARoomComesBackWithItsFolder(t *testing.T) {
	for name, one := range map[string]struct {
		idle, away time.Duration
		refusal    reason.Reason
	}{
		"soon, in use":   {0, 2 * time.Second, reason.RoomAway},
		"soon, unloaded": {31 * time.Minute, 2 * time.Second, reason.RoomAway},
		"late":           {0, time.Minute, reason.RoomRemoved},
	} {
		t.Run(name, func(t *testing.T) {
			onSite(t, func(s *site) {
				s.decide(s.hub, "Before")
				s.pass(one.idle)
				moveBack := s.moveAway("r")
				s.pass(one.away)
				s.wantRefusal(s.hub, one.refusal)
				moveBack()
				s.pass(time.Second)
				s.decide(s.hub, "After")
				s.wantPosts(s.hub, 2)
			})
		})
	}
}

func TestACopyOfARoomBesideItTakesNoneOfItsTokens(t *testing.T) {
	onSite(t, func(s *site) {
		s.decide(s.hub, "Before")
		synctest.Wait()
		must(s.t, os.CopyFS(s.path("backup-r"), os.DirFS(s.path("r"))))
		s.decide(s.hub, "After")
		s.restart()
		s.wantPosts(s.hub, 2)
		notes := orPanic(rooms.Check(s.dir)).Notes
		if len(notes) != 1 || !strings.Contains(notes[0].Cause, "same tokens") {
			s.t.Errorf("fsck notes %v", notes)
		}
	})
}

func TestOffboardingNamesARoomWhoseFolderIsAway(t *testing.T) {
	onSite(t, func(s *site) {
		s.decide(rooms.Caller{Token: s.roomToken, Author: "erin"}, "Hers")
		s.moveAway("r")
		s.pass(time.Minute)
		done := orPanic(s.store.Offboard(rooms.Caller{Operator: true}, "erin"))
		if len(done.Rooms) != 1 || !strings.Contains(done.Rooms[0].Trouble, "folder was removed") {
			s.t.Errorf("got %+v", done.Rooms)
		}
	})
}

func TestAWaitOutlastsAShortAbsenceOfItsRoomsFolder(t *testing.T) {
	onSite(t, func(s *site) {
		s.decide(s.hub, "Read and kept")
		s.wantPosts(s.hub, 1)
		returned := make(chan error, 1)
		go func() {
			_, err := in(s.store, s.hub, func(hub *rooms.Session) (*rooms.Inbox, error) {
				return hub.Pending(s.t.Context(), time.Minute, rooms.Since{})
			})
			returned <- err
		}()
		moveBack := s.moveAway("r")
		s.pass(2 * time.Second)
		moveBack()
		s.pass(2 * time.Second)
		if len(returned) > 0 {
			s.t.Error("the wait ended early")
		}
		must(s.t, <-returned)
	})
}

func TestAnotherRoomInAMissingFoldersPlaceDoesNotTakeItsTokens(t *testing.T) {
	onSite(t, func(s *site) {
		s.pass(time.Second)
		other := rooms.Caller{Token: orPanic(s.store.Create(rooms.NewRoom{Name: "other"})).MemberToken}
		s.decide(other, "Private")
		s.decide(s.hub, "Before")
		s.moveAway("r")
		s.pass(2 * time.Second)
		must(s.t, os.Rename(s.path("other"), s.path("r")))
		s.pass(2 * time.Second)
		s.wantRefusal(s.hub, reason.RoomRemoved)
	})
}

func TestARoomIsKeptWhileADecisionCannotBeRead(t *testing.T) {
	for name, damage := range map[string]func(s *site, file string) (mend func()){
		"bad YAML": func(s *site, file string) func() {
			whole := orPanic(os.ReadFile(file))
			must(s.t, os.WriteFile(file, []byte("---\ntitle: [\n---\nx"), 0o600))
			return func() { must(s.t, os.WriteFile(file, whole, 0o600)) }
		},
		"a failing disk": func(s *site, _ string) func() {
			s.restart()
			s.failing.Store(true)
			return func() { s.failing.Store(false) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			onSite(t, func(s *site) {
				file := s.fileOf("r", s.decide(s.hub, "Keep me"))
				mend := damage(s, file)
				_, err := in(s.store, s.hub, func(hub *rooms.Session) (*rooms.Closed, error) { return hub.Close("", rooms.ArchiveLink{}) })
				if err == nil || !strings.Contains(err.Error(), filepath.Base(file)) {
					s.t.Errorf("the close gave %v", err)
				}
				s.store.Pause(25 * time.Hour)
				s.store.Resume()
				s.pass(time.Second)
				views := orPanic(s.store.Rooms(rooms.Caller{Operator: true}))
				if !strings.Contains(views[0].Trouble, filepath.Base(file)) {
					s.t.Errorf("after the expiry: %+v", views[0])
				}
				mend()
				s.pass(2 * time.Minute)
				s.wantRefusal(s.hub, reason.RoomDeleted)
				s.wantPosts(s.keeper, 1)
			})
		})
	}
}

func TestNobodyIsBlamedForAPauseOfTheServer(t *testing.T) {
	for name, one := range map[string]struct {
		pause     func(*rooms.Store, time.Duration)
		tickFirst bool
	}{
		"stopped, and a tick comes first": {(*rooms.Store).Pause, true},
		"stopped, and a call comes first": {(*rooms.Store).Pause, false},
		"asleep, and a tick comes first":  {(*rooms.Store).Sleep, true},
		"asleep, and a call comes first":  {(*rooms.Store).Sleep, false},
	} {
		t.Run(name, func(t *testing.T) {
			onSite(t, func(s *site) {
				worker := rooms.Caller{Token: s.roomToken, Author: "worker"}
				claim := func(session *rooms.Session) (*rooms.Leased, error) {
					return session.Claim(rooms.Lease{Paths: []string{"a.go"}, Duration: 30 * time.Minute})
				}
				orPanic(in(s.store, worker, claim))
				wantWorker := func(wanted string) {
					info := orPanic(in(s.store, s.hub, func(hub *rooms.Session) (*rooms.Info, error) { return hub.Info(), nil }))
					if got := info.Members[1].State; got != wanted {
						s.t.Errorf("the worker is %s, want %s", got, wanted)
					}
				}
				one.pause(s.store, 2*time.Hour)
				if !one.tickFirst {
					wantWorker("working")
				}
				s.store.Resume()
				s.pass(time.Second)
				wantWorker("working")
				if _, err := in(s.store, s.hub, claim); rooms.CodeOf(err) != rooms.CodeConflict {
					s.t.Errorf("a second claim gave %v", err)
				}
				s.pass(11 * time.Minute)
				wantWorker("silent")
			})
		})
	}
}

func TestTokensSurviveAGitCleanAndARestart(t *testing.T) {
	for name, one := range map[string]struct{ idle, beforeRestart time.Duration }{
		"in use": {time.Second, time.Second}, "unloaded": {31 * time.Minute, 30 * time.Second}, "stopped at once": {time.Second, 0},
	} {
		t.Run(name, func(t *testing.T) {
			onSite(t, func(s *site) {
				s.decide(s.keeper, "Before")
				s.pass(one.idle)
				for _, ignored := range []string{"access.yaml", "BOARD.md", ".state"} {
					must(s.t, os.RemoveAll(s.path("team/"+ignored)))
				}
				s.pass(one.beforeRestart)
				if one.beforeRestart > 0 { // a crash from here on loses no token
					_, err := os.Stat(s.path("team/access.yaml"))
					must(s.t, err)
				}
				if name == "in use" { // and is known for a crash
					s.pass(time.Second)
					_, err := os.Stat(s.path("team/.state/in-use.txt"))
					must(s.t, err)
				}
				s.restart()
				if _, err := os.Stat(s.path("team/.state")); errors.Is(err, fs.ErrNotExist) && one.idle < time.Minute {
					s.t.Error("the state was not saved again")
				}
				s.wantPosts(s.keeper, 1)
			})
		})
	}
}

func TestAStampThatGitRevertsIsWrittenAgainOnceGitIsDone(t *testing.T) {
	for _, marker := range []string{"", "team/.git/rebase-merge", "team/.git/rebase-apply", "team/.git/MERGE_HEAD", ".git/MERGE_HEAD"} {
		t.Run(marker, func(t *testing.T) {
			onSite(t, func(s *site) {
				old := s.decide(s.keeper, "Old")
				file := s.fileOf("team", old)
				committed := orPanic(os.ReadFile(file))
				wantStamp := func(wanted bool) {
					s.t.Helper()
					if got := strings.Contains(string(orPanic(os.ReadFile(file))), "status: superseded"); got != wanted {
						s.t.Fatalf("stamped: %t, want %t", got, wanted)
					}
				}
				s.decide(s.keeper, "New", old)
				synctest.Wait()
				wantStamp(true)
				must(s.t, os.WriteFile(file, committed, 0o600))
				if marker != "" {
					must(s.t, os.MkdirAll(s.path(marker), 0o700))
					s.pass(5 * time.Second)
					wantStamp(false)
					must(s.t, os.Remove(s.path(marker)))
				}
				s.pass(2 * time.Second)
				wantStamp(true)
			})
		})
	}
}

// git runs a script in a folder with none of this machine's git settings.
func (s *site) git(dir, script string) {
	s.t.Helper()
	command := exec.CommandContext(s.t.Context(), "sh", "-ec", script)
	command.Dir = dir
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + s.t.TempDir(), "GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
	output, err := command.CombinedOutput()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s", script, err, output)
	}
}

func TestNoStampIsWrittenDuringARealRebase(t *testing.T) {
	const own = "git init -q; git commit -q --allow-empty -m root"
	const linked = `git init -q "$HOME/main"; git -C "$HOME/main" commit -q --allow-empty -m root
		git -C "$HOME/main" worktree add -q "$HOME/linked"; mv "$HOME/linked/.git" .; git worktree repair`
	for name, one := range map[string]struct{ top, setUp string }{
		"the archive is the repository":     {"team", own},
		"it lies in a subfolder":            {"..", own},
		"it is a linked worktree":           {"team", linked},
		"it lies deep in a linked worktree": {"..", linked},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			onSite(t, func(s *site) {
				old := s.decide(s.keeper, "Old")
				file := s.fileOf("team", old)
				isStamped := func() bool { return strings.Contains(string(orPanic(os.ReadFile(file))), "status: superseded") }
				top := s.path(one.top)
				s.git(top, one.setUp)
				s.git(s.path("team"), "git add decisions")
				s.git(top, `echo base >code; git add code; git commit -qm base
					git checkout -qb theirs; echo theirs >code; git commit -qam theirs
					git checkout -q -; echo ours >code; git commit -qam ours
					git rebase theirs || test -n "$(git ls-files --unmerged)"`)
				s.decide(s.keeper, "New", old)
				s.pass(5 * time.Second)
				if isStamped() {
					s.t.Error("a stamp was written during the rebase")
				}
				s.git(top, "echo both >code; git add code; git rebase --continue")
				s.pass(2 * time.Second)
				if !isStamped() {
					s.t.Error("no stamp was written after the rebase")
				}
			})
		})
	}
}
