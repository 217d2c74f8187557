package web_test

import (
	"fmt"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

func TestTheHomePageShowsWhatAwaitsAPersonInAllRooms(t *testing.T) {
	running := kit.Serve(t)
	dana, operator := visit(t, running), visit(t, running)
	ask := func(token, to, title string) string {
		return kit.Find(t, kit.ID, running.Do(t, "board_ask", kit.Args{"token": token, "to": to, "title": title, "content": "?"}))
	}
	pay, payRoom := running.Create(t, kit.Args{"name": "pay"})
	search, searchRoom := running.Create(t, kit.Args{"name": "search"})
	foreign, _ := running.Create(t, kit.Args{"name": "foreign", "creator_alias": "lee"})
	dana.page("/sign-in", "secret", payRoom, "name", "dana")
	dana.page("/sign-in", "secret", searchRoom, "name", "dana")
	operator.page("/sign-in", "secret", operatorKey(t, running), "name", "lee")
	kit.Lacks(t, dana.page("/"), "Waiting for you")

	mine := ask(pay, "dana", "Which currency?")
	ask(foreign, "human", "In another room?")
	for i := range 25 {
		ask(search, "human", fmt.Sprintf("Index %d?", i))
	}
	home := kit.Holds(t, dana.page("/"), "<title>(26) Rooms", "/rooms/pay/threads/"+mine, "Index 0?", "20 more in search", "Index 24?")
	kit.Lacks(t, home, "In another room?")
	kit.Lacks(t, kit.Holds(t, operator.page("/"), "<title>(26) Rooms", "In another room?"), "Which currency?")
	kit.Lacks(t, running.Do(t, "room_info", kit.Args{"token": pay}), "lee")

	dana.page("/rooms/pay/threads/"+mine, "kind", "answer", "content", "Euros.")
	kit.Lacks(t, dana.page("/"), "Which currency?")
}
