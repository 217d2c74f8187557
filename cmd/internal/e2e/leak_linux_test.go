package e2e

import (
	"context"
	"fmt"
	"net/http"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

// load is a server's open descriptors and goroutines.
type load struct{ files, goroutines float64 }

func (m *machine) load() load {
	http.DefaultClient.CloseIdleConnections()
	return load{m.metric("process_open_fds"), m.metric("go_goroutines")}
}

func (m *machine) awaitLoad(baseline load) {
	m.t.Helper()
	const slack = 3 // the connection that asks, and a moment's background work
	var now load
	defer func() { m.t.Logf("descriptors and goroutines: %v at first, %v now", baseline, now) }()
	kit.Eventually(m.t, "the load is back at its baseline", func() bool {
		now = m.load()
		return now.files <= baseline.files+slack && now.goroutines <= baseline.goroutines+slack
	})
}

// spread does count jobs on 32 goroutines.
func spread(count int, job func(i int)) {
	const workers = 32
	together(workers, func(worker int) {
		for i := worker; i < count; i += workers {
			job(i)
		}
	})
}

func TestDescriptorsAndGoroutinesReturnToBaseline(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	server := m.start(m.command("sh", "-c", "ulimit -n 256 && exec whiteboard serve")).await(t, "claude mcp add")
	baseline := m.load()
	tokens := make([]string, leakRooms)
	spread(len(tokens), func(i int) { tokens[i], _ = m.Create(t, kit.Args{"name": fmt.Sprint("room ", i)}) })
	spread(leakRooms*leakNotesPerRoom, func(i int) {
		m.Do(t, "board_write", kit.Args{"token": tokens[i/leakNotesPerRoom], "section": "notes", "title": fmt.Sprint(i), "content": "v"}, "created")
	})
	const workers, roomsEach = 20, leakRooms / 20
	together(workers, func(worker int) {
		agent := m.Agent(t, []string{kit.Newest, kit.Older}[worker%2])
		for _, token := range tokens[worker*roomsEach:][:roomsEach] {
			ctx, hangUp := context.WithCancel(t.Context())
			open := agent.Begin(ctx, "board_pending", kit.Args{"token": token, "wait_seconds": 600})
			hangUp()
			kit.Holds(t, <-open, "canceled")
		}
	})
	m.awaitLoad(baseline)
	if waits := m.metric("whiteboard_open_waits") + m.metric("whiteboard_write_failures_total"); waits > 0 {
		t.Errorf("%v waits are open, or writes have failed", waits)
	}
	kit.Must(t, server.stop())
	kit.Holds(t, m.run("fsck"), fmt.Sprintf("rooms %d, posts %d", leakRooms, leakRooms*leakNotesPerRoom))
}
