//go:build soak

package e2e

import (
	"context"
	"fmt"
	"slices"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

// lifeOfARoom takes one room from its creation to its close.
func lifeOfARoom(t *testing.T, hub, worker *kit.Agent, name string) {
	created := hub.Do("room_create", kit.Args{"name": name})
	lead := kit.Find(t, kit.MemberToken, created)
	member := kit.Find(t, kit.MemberToken, worker.Do("room_join", kit.Args{"token": kit.Find(t, kit.RoomToken, created), "alias": "w"}))
	for i := range 5 {
		worker.Do("board_write", kit.Args{"token": member, "section": "contracts", "title": "API", "content": body(int64(100 + i))})
		answer := worker.Begin(t.Context(), "board_ask", kit.Args{"token": member, "title": fmt.Sprint("Q", i), "content": "?", "wait_seconds": 50})
		question := kit.Find(t, `q-\w{8}`, hub.Do("board_pending", kit.Args{"token": lead, "wait_seconds": 50}))
		hub.Do("board_answer", kit.Args{"token": lead, "id": question, "answer": "Yes."})
		kit.Holds(t, <-answer, "Yes.")
		hub.Do("board_search", kit.Args{"token": lead, "query": "word"}, "API")
	}
	ctx, hangUp := context.WithCancel(t.Context())
	open := worker.Begin(ctx, "board_pending", kit.Args{"token": member, "wait_seconds": 600})
	hangUp()
	<-open
	hub.Do("room_close", kit.Args{"token": lead})
}

func TestASoakLevelsOff(t *testing.T) {
	const rounds, teams, roomsEach = 20, 8, 30
	// Why a room ended is remembered for as many rooms as may be open, so this limit is where memory levels off.
	m := newMachine(t, "MAX_ROOMS=200")
	server := m.serve()
	baseline := m.load()
	var resident []float64
	for round := range rounds {
		together(teams, func(team int) {
			hub := m.Agent(t, kit.Newest)
			worker := m.Agent(t, kit.Older)
			for i := range roomsEach {
				lifeOfARoom(t, hub, worker, fmt.Sprint(round, " ", team, " ", i))
			}
		})
		m.awaitLoad(baseline)
		resident = append(resident, m.metric("process_resident_memory_anon_bytes")/(1<<20))
	}
	t.Logf("MiB after each round: %.1f", resident)
	if early, late := slices.Max(resident[2:rounds/2]), slices.Min(resident[rounds-3:]); late > 1.2*early {
		t.Errorf("memory grew from %.1f to %.1f MiB", early, late)
	}
	kit.Must(t, server.stop())
	kit.Holds(t, m.run("fsck"), "rooms 0")
}
