package rooms_test

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"whiteboard/rooms"
)

func TestOfTwoWaitsThatBeginTogetherTheOneThatStaysIsWoken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := mustOpen(t, t.TempDir(), unsynced)
		defer func() { must(t, store.Close()) }()
		created := orPanic(store.Create(rooms.NewRoom{Name: "r"}))
		hub := orPanic(store.Enter(rooms.Caller{Token: created.MemberToken}))
		defer hub.Leave(0)
		for round := range 500 {
			returned := make(chan int, 2)
			titles := []string{rand.Text(), rand.Text()}
			for i, title := range titles {
				go func() {
					worker := orPanic(store.Enter(rooms.Caller{Token: created.RoomToken, Author: "worker"}))
					defer worker.Leave(0)
					orPanic(worker.Wait(t.Context(), rooms.Gate{Title: title}, time.Hour))
					returned <- i
				}()
			}
			staying := 1 - <-returned
			synctest.Wait()
			orPanic(hub.Write(rooms.Entry{Section: "notes", Title: titles[staying], Text: rooms.Text{Body: "Here."}}))
			synctest.Wait()
			if len(returned) == 0 {
				store.Drain()
				t.Fatalf("round %d: the wait was not woken", round)
			}
		}
	})
}

func TestAChangeThatQueuesBehindARoomsEndDoesNotBringItBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		var moved atomic.Bool
		noticed := make(chan struct{})
		store := mustOpen(t, dir, hooked(func(op operation, run func() error) error {
			if op.name == "r" && moved.CompareAndSwap(true, false) {
				close(noticed)
				for range 10_000 { // lets Extend reach the lock; if it comes later, the result is the same
					runtime.Gosched()
				}
			}
			return run()
		}))
		defer func() { must(t, store.Close()) }()
		hub := orPanic(store.Enter(rooms.Caller{Token: orPanic(store.Create(rooms.NewRoom{Name: "r"})).MemberToken}))
		defer hub.Leave(0)
		synctest.Wait()
		must(t, os.Rename(filepath.Join(dir, "r"), filepath.Join(t.TempDir(), "r")))
		time.Sleep(time.Second / 2) // between two ticks, so that it is a call that ends the room
		orPanic(store.Rooms(rooms.Caller{Operator: true}))
		time.Sleep(10 * time.Second)
		moved.Store(true)
		go func() { orPanic(store.Rooms(rooms.Caller{Operator: true})) }()
		<-noticed
		if _, err := hub.Extend(time.Hour); rooms.CodeOf(err) != rooms.CodeGone || store.Stats().Rooms != 0 {
			t.Errorf("got %v, and %d rooms", err, store.Stats().Rooms)
		}
		synctest.Wait()
	})
}
