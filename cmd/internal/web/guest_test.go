package web_test

import (
	"regexp"
	"strings"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

var (
	linkInRoom = regexp.MustCompile(`href="(/rooms/r[^"#]*)`)
	postForm   = regexp.MustCompile(`<form[^>]*method="post"[^>]*>`)
)

func TestAGuestsPagesOfferNoForm(t *testing.T) {
	t.Parallel()
	running := kit.Serve(t)
	hub, room := running.Create(t, kit.Args{"name": "r"})
	worker := kit.Find(t, kit.MemberToken, running.Do(t, "room_join", kit.Args{"token": room, "alias": "worker"}))
	post := func(token, tool string, args kit.Args) string {
		args["token"] = token
		return kit.Find(t, kit.ID, running.Do(t, tool, args))
	}
	question := post(hub, "board_ask", kit.Args{"to": "human", "title": "Which bank?", "content": "?"})
	for token, text := range map[string]string{hub: "Ours.", worker: "Theirs."} {
		post(token, "board_answer", kit.Args{"id": question, "answer": text})
		post(token, "board_write", kit.Args{"section": "decisions", "title": "Bank", "content": text})
	}
	post(hub, "board_write", kit.Args{"section": "contracts", "title": "Fees", "content": "One."})
	revised := post(hub, "board_write", kit.Args{"section": "contracts", "title": "Fees", "content": "Two."})
	withdrawn := post(hub, "board_write", kit.Args{"section": "contracts", "title": "Fees", "content": "Three."})
	post(hub, "board_reply", kit.Args{"id": withdrawn, "kind": "withdraw", "content": "No."})
	open := post(worker, "task_start", kit.Args{"title": "Open", "objective": "O"})
	done := post(worker, "task_advance", kit.Args{"id": post(worker, "task_start", kit.Args{"title": "Done", "objective": "O", "steps": "finish"}), "summary": "x"})

	guest := visit(t, running)
	token := kit.Find(t, kit.MemberToken, running.Do(t, "invite", kit.Args{"token": hub, "name": "auditor", "read_only": true}))
	kit.Holds(t, guest.page("/sign-in", "secret", token), "200 /rooms/r", you("auditor"), "read-only")

	paths := []string{"/rooms/r", "/rooms/r/search?q=bank", "/rooms/r/threads/" + withdrawn}
	seen := map[string]bool{}
	for i := 0; i < len(paths); i++ {
		if seen[paths[i]] {
			continue
		}
		seen[paths[i]] = true
		page := guest.page(paths[i])
		checkOffersNoForm(t, paths[i], page)
		for _, link := range linkInRoom.FindAllStringSubmatch(page, -1) {
			paths = append(paths, link[1])
		}
	}
	for _, id := range []string{question, revised, open, done} {
		if !seen["/rooms/r/threads/"+id] {
			t.Errorf("no link led to %s", id)
		}
	}

	for _, page := range [][]string{
		{"/rooms/r/new"}, {"/rooms/r/close"}, {"/rooms/r/new", "section", "notes", "title", "k", "content", "v"},
		{"/rooms/r/extend", "hours", "1"}, {"/rooms/r/close", "sure", "on"}, {"/rooms/r/threads/" + question, "kind", "comment", "content", "v"},
	} {
		kit.Lacks(t, kit.Holds(t, guest.page(page[0], page[1:]...), "403 ", "read-only guest"), `action="/rooms/`)
	}
	kit.Holds(t, guest.page("/name", "room", "r", "name", "friend"), "403 ")
}

func checkOffersNoForm(t *testing.T, path, page string) {
	t.Helper()
	if !strings.HasPrefix(page, "200") {
		t.Errorf("%s: got %.40s", path, page)
	}
	for _, form := range postForm.FindAllString(page, -1) {
		if !strings.Contains(form, `action="/sign-out"`) {
			t.Errorf("%s offers %s", path, form)
		}
	}
	if strings.Contains(page, `#reply"`) {
		t.Errorf("%s leads to a reply", path)
	}
}
