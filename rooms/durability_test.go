package rooms_test

import (
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"io/fs"
	"maps"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"whiteboard/rooms"
	"whiteboard/storage"
)

// scratch returns a folder, in memory where the system has that, since thousands are made.
func scratch(t *testing.T) string {
	dir, err := os.MkdirTemp("/dev/shm", "whiteboard-test-") //nolint:usetesting // t.TempDir is on the disk
	if err != nil {
		return t.TempDir()
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// rest lets the background work of a step run: stamps at once, and the state files now and then.
func rest(step int) {
	if step%6 == 5 {
		time.Sleep(time.Second)
	}
	synctest.Wait()
}

type outage struct {
	after        operation
	left         image
	story        story
	acknowledged int
}

// outages plays the story, and returns each different thing that a loss of power could leave.
// A sync of the kind skipped has no effect.
func outages(t *testing.T, skipped string) (all []outage) {
	disk, s, acknowledged, seen := newFolder(), &story{}, 0, map[string]bool{}
	var known story
	var mu sync.Mutex // the store's background work reaches the hook too
	cut := func(after operation) {
		for seed := range 4 { // no name that was not synced, every one, and two mixtures
			left := disk.survivors("", func(name string) bool {
				hash := fnv.New32a()
				_, _ = fmt.Fprint(hash, seed, len(all), strings.Count(name, "/"), len(name))
				return seed == 1 || (seed > 1 && hash.Sum32()&4 == 0)
			}, image{})
			visible := maps.Clone(left)
			maps.DeleteFunc(visible, func(name, _ string) bool { return strings.Contains(name, storage.TempPrefix) })
			if key := fmt.Sprint(acknowledged, visible); !seen[key] {
				seen[key], all = true, append(all, outage{after, left, known, acknowledged})
			}
		}
	}
	s.store = mustOpen(t, scratch(t), hooked(func(op operation, run func() error) error {
		err := run()
		if err == nil && op.changes() && op.kind != skipped {
			mu.Lock()
			defer mu.Unlock()
			disk.apply(op)
			cut(op)
		}
		return err
	}))
	for i, one := range steps {
		must(t, one.do(s))
		synctest.Wait()
		mu.Lock()
		known, acknowledged = *s, i+1
		cut(operation{kind: "acknowledgement", name: one.name})
		mu.Unlock()
		rest(i)
	}
	must(t, s.store.Close())
	return all
}

func TestWhatWasAcknowledgedSurvivesALossOfPower(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		all := outages(t, "")
		for _, one := range all {
			if err := one.story.reopen(one.left.writeTo(t, scratch(t)), one.acknowledged); err != nil {
				t.Fatalf("after the %s of %s: %v", one.after.kind, one.after.name, err)
			}
		}
		t.Logf("%d different outages", len(all))
	})
}

func TestTheLossOfPowerRevealsEitherMissingSync(t *testing.T) {
	for _, skipped := range []string{"sync file", "sync folder"} {
		synctest.Test(t, func(t *testing.T) {
			for _, one := range outages(t, skipped) {
				if one.story.reopen(one.left.writeTo(t, scratch(t)), one.acknowledged) != nil {
					return
				}
			}
			t.Errorf("nothing was lost without %q", skipped)
		})
	}
}

// fault fails the nth operation that it applies to, and if it lasts, every later one.
type fault struct {
	name    string
	err     error
	applies func(operation) bool
	lasts   bool

	n, seen int
	healed  atomic.Bool
}

func (f *fault) hook(op operation, run func() error) error {
	if !f.healed.Load() && f.applies(op) {
		if f.seen++; f.seen == f.n || (f.lasts && f.seen > f.n) {
			return &fs.PathError{Op: op.kind, Path: op.name, Err: f.err}
		}
	}
	return run()
}

func (f *fault) struck() bool { return f.seen >= f.n }

func needsSpace(op operation) bool {
	return op.kind == "create" || op.kind == "write" || op.kind == "mkdir" || op.kind == "sync file"
}

// eachFault runs a test for every kind of fault at every operation, until one no longer strikes.
func eachFault(t *testing.T, test func(*testing.T, *fault)) {
	for _, kind := range []*fault{
		{name: "input-output error", err: syscall.EIO, applies: func(operation) bool { return true }},
		{name: "no space", err: syscall.ENOSPC, applies: needsSpace},
		{name: "short write", err: io.ErrShortWrite, applies: func(op operation) bool { return op.kind == "write" }},
	} {
		for _, lasts := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s, lasting %t", kind.name, lasts), func(t *testing.T) {
				t.Parallel()
				for n, struck := 1, true; struck && !t.Failed(); n += stride {
					f := &fault{err: kind.err, applies: kind.applies, lasts: lasts, n: n}
					synctest.Test(t, func(t *testing.T) { test(t, f) })
					if struck = f.struck(); !struck || t.Failed() {
						t.Logf("ended at operation %d", n)
					}
				}
			})
		}
	}
}

func TestAFailedWriteIsAClearErrorThatChangesNothing(t *testing.T) {
	eachFault(t, func(t *testing.T, f *fault) {
		dir, s := scratch(t), &story{}
		var err error
		if s.store, err = open(dir, hooked(f.hook)); err != nil {
			f.healed.Store(true)
			s.store = mustOpen(t, dir, unsynced)
		}
		defer func() { _ = s.store.Close() }()
		for i, one := range steps {
			err := one.do(s)
			if synctest.Wait(); err != nil {
				f.healed.Store(true)
				time.Sleep(time.Second)
				synctest.Wait()
				holds, _ := one.holds(s)
				unsure := strings.Contains(err.Error(), "may or may not")
				if code := rooms.CodeOf(err); (code != rooms.CodeStorage && code != rooms.CodeUnavailable) || (holds && !unsure) {
					t.Fatalf("%s: %s, and it took effect is %t: %v", one.name, code, holds, err)
				}
				if unsure && i < len(steps)-1 { // its token or id was never learned, so the story ends here
					must(t, errors.Join(s.store.Close(), s.reopen(dir, i)))
					return
				}
				if !holds {
					must(t, one.do(s))
				}
			}
			rest(i)
		}
		f.healed.Store(true)
		must(t, errors.Join(s.verify(len(steps)), s.store.Close(), s.reopen(dir, len(steps))))
	})
}

func TestAFaultDuringRecoveryLosesNothing(t *testing.T) {
	var halfway outage
	synctest.Test(t, func(t *testing.T) {
		for _, one := range outages(t, "") {
			if _, begun := one.left["team/questions/"]; begun && halfway.left == nil {
				halfway = one
			}
		}
	})
	eachFault(t, func(t *testing.T, f *fault) {
		dir, s := halfway.left.writeTo(t, scratch(t)), halfway.story
		var err error
		if s.store, err = open(dir, hooked(f.hook)); err == nil {
			synctest.Wait()
			f.healed.Store(true)
			must(t, s.store.Close())
		}
		s.store = mustOpen(t, dir, unsynced)
		if err := steps[len(steps)-1].do(&s); !isGone(err) {
			must(t, err)
		}
		must(t, errors.Join(s.store.Close(), s.reopen(dir, len(steps))))
	})
}

func TestAFullDiskStopsOnlyWrites(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir, s, full := scratch(t), &story{}, &fault{err: syscall.ENOSPC, applies: needsSpace, lasts: true}
		full.healed.Store(true)
		s.store = mustOpen(t, dir, hooked(full.hook))
		for _, one := range steps[:len(steps)-2] {
			must(t, one.do(s))
		}
		must(t, s.store.Close())
		full.healed.Store(false)
		s.store = mustOpen(t, dir, hooked(full.hook))
		if found, err := s.has(rooms.Caller{Token: s.rotated.Token, Author: "newcomer"}, record[1]); !found {
			t.Errorf("a newcomer cannot read: %v", err)
		}
		if _, err := in(s.store, s.hub, write("notes", "k", "v")); err == nil || !strings.Contains(err.Error(), "disk is full") || s.store.Stats().WriteFailures == 0 {
			t.Errorf("a write got %v", err)
		}
		must(t, steps[len(steps)-2].do(s))
		if names, _ := os.ReadDir(dir); len(names) != 5 {
			t.Errorf("after a close, the folder holds %v", names)
		}
		synctest.Wait()
		full.healed.Store(true)
		must(t, only(in(s.store, s.hub, write("notes", "k", "v"))))
		must(t, errors.Join(steps[len(steps)-1].do(s), s.store.Close(), s.reopen(dir, len(steps))))
	})
}
