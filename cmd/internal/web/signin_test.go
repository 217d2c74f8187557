package web_test

import (
	"strings"
	"testing"

	"whiteboard/cmd/internal/config"
	kit "whiteboard/cmd/internal/testkit"
)

const linkPath = `/enter/\w+`

func TestAWorkerCannotApproveItsTaskUnderAPersonsName(t *testing.T) {
	running := kit.Serve(t)
	_, room := running.Create(t, kit.Args{"name": "r"})
	worker := kit.Find(t, kit.MemberToken, running.Do(t, "room_join", kit.Args{"token": room, "alias": "worker"}))
	task := "/rooms/r/threads/" + kit.Find(t, kit.ID, running.Do(t, "task_start", kit.Args{"token": worker, "title": "T", "objective": "O"}))
	dana := visit(t, running)
	kit.Holds(t, dana.page("/sign-in", "secret", room, "name", "dana"), "200 /rooms/r")

	agent := visit(t, running)
	kit.Holds(t, agent.page("/sign-in", "secret", worker, "name", "dana"), "409", "The name dana is taken")
	kit.Holds(t, agent.page(task, "kind", "approve", "content", "Fine."), "401")
	agent.page(kit.Find(t, linkPath, running.Do(t, "sign_in", kit.Args{"token": worker})))
	kit.Holds(t, agent.page("/name", "room", "r", "name", "Dana"), "409", "The name dana is taken")
	agent.page("/name", "room", "r", "name", "puppet")
	kit.Holds(t, agent.page(task, "kind", "approve", "content", "Fine."), "403", "second pair of eyes")
	kit.Holds(t, agent.page("/name", "room", "r", "name", "dana"), "409")
	if _, err := running.Try(t.Context(), "sign_in", kit.Args{"token": worker, "person": "dana"}); err == nil {
		t.Error("a worker made a link to a person's name")
	}

	kit.Holds(t, dana.page(task, "kind", "approve", "content", "Fine."), "200", "review: approve")
}

func TestANameStaysWithItsBrowserAndReachesAnotherByALink(t *testing.T) {
	running := kit.Serve(t)
	hub, room := running.Create(t, kit.Args{"name": "r"})
	const signedIn = `<span class="you">dana-smith</span>`
	laptop, phone := visit(t, running), visit(t, running)
	kit.Holds(t, laptop.page("/sign-in", "secret", room, "name", "Dana-Smith"), signedIn)
	kit.Holds(t, phone.page("/sign-in", "secret", room, "name", "dana smith"), "409", "is taken", "Add a device")

	link := kit.Find(t, linkPath, laptop.page("/rooms/r/link", "", ""))
	kit.Holds(t, phone.page(link), "200 /rooms/r", signedIn)
	kit.Holds(t, visit(t, running).page(link), "410")

	laptop.page("/sign-out", "", "")
	kit.Holds(t, laptop.page("/rooms/r"), "401")
	kit.Holds(t, laptop.page("/sign-in", "secret", room, "name", "dana smith"), signedIn)
	kit.Holds(t, laptop.page(kit.Find(t, linkPath, running.Do(t, "sign_in", kit.Args{"token": hub}))), signedIn)

	room = kit.Find(t, kit.RoomToken, running.Do(t, "rooms_rotate", kit.Args{"token": operatorKey(t, running), "room": "r"}))
	kit.Holds(t, phone.page("/rooms/r"), "401")
	kit.Holds(t, phone.page("/sign-in", "secret", room, "name", "dana smith"), signedIn)

	running.Do(t, "room_close", kit.Args{"token": hub})
	_, room = running.Create(t, kit.Args{"name": "r"})
	kit.Holds(t, visit(t, running).page("/sign-in", "secret", room, "name", "dana smith"), signedIn)
	kit.Holds(t, phone.page("/sign-in", "secret", room, "name", "dana smith"), "409")
}

func TestTheOperatorGivesALostNameBackButNotItsPowers(t *testing.T) {
	running := kit.Serve(t)
	_, room := running.Create(t, kit.Args{"name": "r"})
	lost := visit(t, running)
	lost.page("/sign-in", "secret", room, "name", "dana")
	ask := kit.Args{"token": operatorKey(t, running), "room": "r", "person": "context-oracle"}
	if _, err := running.Try(t.Context(), "sign_in", ask); err == nil || !strings.Contains(err.Error(), "Its people are: dana") {
		t.Errorf("a link to an agent's alias: got %v", err)
	}
	ask["person"] = "Dana"
	fresh := visit(t, running)
	kit.Holds(t, fresh.page(kit.Find(t, linkPath, running.Do(t, "sign_in", ask))), "200 /rooms/r", you("dana"))
	kit.Lacks(t, fresh.page("/"), "All rooms")
	kit.Holds(t, lost.page("/rooms/r"), "401")
	kit.Holds(t, lost.page("/sign-in", "secret", room, "name", "dana"), "409", "is taken")
	fresh.page("/sign-out", "", "")
	kit.Holds(t, fresh.page("/sign-in", "secret", room, "name", "dana"), "200 /rooms/r")
}

func TestOfBrowsersThatAskForOneNameAtOnceOneGetsIt(t *testing.T) {
	running := kit.Serve(t)
	_, room := running.Create(t, kit.Args{"name": "r"})
	const browsers = 8
	pages := make(chan string)
	for range browsers {
		go func() { pages <- visit(t, running).page("/sign-in", "secret", room, "name", "dana") }()
	}
	admitted := 0
	for range browsers {
		if strings.HasPrefix(<-pages, "200") {
			admitted++
		}
	}
	if admitted != 1 {
		t.Errorf("%d browsers are dana", admitted)
	}
}

func TestTheOperatorsPagesWorkInAFullRoom(t *testing.T) {
	running := kit.Serve(t, func(settings *config.Config) { settings.Store.Limits.Members = 1 })
	_, room := running.Create(t, kit.Args{"name": "r"})
	kit.Holds(t, visit(t, running).page("/sign-in", "secret", room, "name", "dana"), "413", "members is 1")
	operator := visit(t, running)
	operator.page("/sign-in", "secret", operatorKey(t, running), "name", "sam")
	kit.Holds(t, operator.page("/rooms/r/link", "", ""), "powers over every room")
	for _, page := range [][]string{
		{"/rooms/r"}, {"/rooms/r/search?q=x"}, {"/rooms/r/tasks"}, {"/rooms/r/new", "section", "notes", "title", "k", "content", "v"},
		{"/rooms/r/extend", "hours", "1"}, {"/rooms/r/close", "sure", "on"},
	} {
		kit.Holds(t, operator.page(page[0], page[1:]...), "200 /")
	}
}
