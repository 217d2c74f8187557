//go:build unix

package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"whiteboard/cmd/internal/client"
	kit "whiteboard/cmd/internal/testkit"
	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
)

var seed = flag.Uint64("seed", 1, "picks the moments at which the server is killed")

// writers write as fast as they can, and keep what was acknowledged.
type writers struct {
	*machine
	token string
	next  atomic.Int64

	mu           sync.Mutex
	acknowledged map[string]bool // by body
}

// body says how long it is, so that a torn one shows.
func body(number int64) string {
	return fmt.Sprintf("%d %s end", number, strings.Repeat("word ", int(number%300)))
}

// until has 32 writers go on until the server is gone. It calls then once count more writes are acknowledged.
func (w *writers) until(count int, then func()) {
	var left atomic.Int64
	left.Store(int64(count))
	together(32, func(i int) {
		for {
			number := w.next.Add(1)
			title := fmt.Sprint("entry ", i, " ", number)
			if number%3 == 0 { // a revision, which is followed by a stamp
				title = fmt.Sprint("entry ", i)
			}
			_, err := w.Try(w.t.Context(), "board_write", kit.Args{"token": w.token, "section": "contracts", "title": title, "content": body(number)})
			if err != nil {
				if !client.IsUnreachable(err) {
					w.t.Errorf("a write was refused: %v", err)
				}
				return
			}
			w.mu.Lock()
			w.acknowledged[body(number)] = true
			w.mu.Unlock()
			if left.Add(-1) == 0 {
				then()
			}
		}
	})
}

// stored returns the body of every post that a server holds, each of which must be whole.
func stored(t *testing.T, m *machine, token string) map[string]bool {
	api, err := client.New(m.URL, nil)
	kit.Must(t, err)
	bodies := map[string]bool{}
	args := tools.ReadArgs{Who: tools.Who{Token: token}, Status: "all"}
	for {
		page, err := client.Do[rooms.Page](t.Context(), api, "board_read", args)
		kit.Must(t, err)
		for _, post := range page.Posts {
			number, _ := json.Number(strings.Fields(post.Body)[0]).Int64()
			if post.Body != body(number) || bodies[post.Body] {
				t.Errorf("%s is torn or doubled: %q", post.ID, post.Body)
			}
			bodies[post.Body] = true
		}
		if page.Cursor == "" {
			return bodies
		}
		args.Cursor = page.Cursor
	}
}

func missing(acknowledged, stored map[string]bool) (count int) {
	for body := range acknowledged {
		if !stored[body] {
			count++
		}
	}
	return count
}

func TestNothingAcknowledgedIsLostToKill9(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	random := rand.New(rand.NewPCG(*seed, 0))
	server := m.serve()
	w := &writers{machine: m, acknowledged: map[string]bool{}}
	w.token, _ = m.Create(t, kit.Args{"name": "r"})
	for range killRounds {
		w.until(1+random.IntN(60), server.kill)
		server = m.serve()
	}
	if lost := missing(w.acknowledged, stored(t, m, w.token)); lost > 0 || len(w.acknowledged) < killRounds {
		t.Errorf("-seed %d: %d of %d acknowledged writes are lost", *seed, lost, len(w.acknowledged))
	}
	kit.Must(t, server.stop())
	kit.Lacks(t, m.run("fsck"), "note:")
	t.Logf("%d writes were acknowledged", len(w.acknowledged))
}

func TestACopyTakenUnderLoadOpens(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	restored := newMachine(t)
	server := m.serve()
	w := &writers{machine: m, acknowledged: map[string]bool{}}
	w.token, _ = m.Create(t, kit.Args{"name": "r"})
	before := map[string]bool{}
	w.until(300, func() {
		defer server.kill()
		w.mu.Lock()
		for body := range w.acknowledged {
			before[body] = true
		}
		w.mu.Unlock()
		_ = m.command("cp", "-a", m.Data, restored.Data).Run() // it complains of temporary files that have gone
	})
	restored.run("fsck")
	restored.serve()
	if lost := missing(before, stored(t, restored, w.token)); lost > 0 || len(before) < 300 {
		t.Errorf("%d of %d writes from before the copy are not in it", lost, len(before))
	}
}
