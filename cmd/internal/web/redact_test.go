package web_test

import (
	"encoding/json"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

// madeUpKey is put together here, so that no scanner finds it in this file.
var madeUpKey = "ghp_" + strings.Repeat("q7Zr2Lm9X", 4)

// rawJSON returns the JSON API's whole answer to a call.
func rawJSON(t *testing.T, running *kit.Server, operation string, args kit.Args) string {
	body, err := json.Marshal(args)
	kit.Must(t, err)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, running.URL+"/api/v1/"+operation+"?text", strings.NewReader(string(body)))
	kit.Must(t, err)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	kit.Must(t, err)
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %v %s", operation, err, answer)
	}
	return string(answer)
}

func TestARedactedKeyIsInNoFileAndBehindNoDoor(t *testing.T) {
	t.Parallel()
	running := kit.Serve(t)
	elder, _ := running.Create(t, kit.Args{"name": "team", "mode": "archive"})
	hub, room := running.Create(t, kit.Args{"name": "r", "archive_token": elder})
	worker := kit.Find(t, kit.MemberToken, running.Do(t, "room_join", kit.Args{"token": room, "alias": "worker"}))
	post := func(token, operation string, args kit.Args) string {
		args["token"] = token
		return kit.Find(t, kit.ID, running.Do(t, operation, args, "whiteboard redact"))
	}
	earlier, _ := running.Create(t, kit.Args{"name": "earlier", "archive_token": elder})
	post(earlier, "task_start", kit.Args{"title": "Old " + madeUpKey, "objective": "Login " + madeUpKey})
	outcome := kit.Find(t, `\bf-[0-9a-z]{8}\b`, running.Do(t, "room_close", kit.Args{"token": earlier}))
	archived := post(elder, "board_write", kit.Args{"section": "findings", "title": "Login " + madeUpKey, "content": madeUpKey, "sources": "a.go"})
	title := "Login to the payments service with " + madeUpKey
	first := post(worker, "board_write", kit.Args{"section": "contracts", "title": title, "content": "One " + madeUpKey})
	running.Do(t, "board_read", kit.Args{"token": hub, "id": first})
	second := post(worker, "board_write", kit.Args{"section": "contracts", "title": title, "content": "Two " + madeUpKey})
	post(hub, "board_reply", kit.Args{"id": second, "content": "Is " + madeUpKey + " live?"})
	task := post(worker, "task_start", kit.Args{"title": "Login", "objective": "Use " + madeUpKey, "contracts": second})
	post(worker, "evidence", kit.Args{
		"id": task, "run": kit.Args{"check": "go", "command": []string{"login", madeUpKey}}, "worktree": kit.Args{"fingerprint": "aaaa"}, "output": "KEY=" + madeUpKey,
	})
	person, agent := visit(t, running), running.Agent(t, kit.Newest)
	person.page("/sign-in", "secret", room, "name", "dana")
	kit.Holds(t, person.page("/rooms/r/threads/"+second, "kind", "comment", "content", madeUpKey), "whiteboard redact r-")

	// everywhere returns all that can be seen, by where it is.
	everywhere := func() map[string]string {
		seen := map[string]string{"export": rawJSON(t, running, "export", kit.Args{"token": elder})}
		call := func(operation string, args kit.Args) {
			args["token"] = hub
			seen["MCP"] += agent.Do(operation, args)
			seen["JSON"] += rawJSON(t, running, operation, args)
		}
		for _, operation := range []string{"room_info", "room_brief", "board_list", "task_status"} {
			call(operation, kit.Args{})
		}
		call("board_pending", kit.Args{"since": "1h"})
		call("board_search", kit.Args{"query": "login", "status": "all"})
		paths := []string{"/", "/rooms/r", "/rooms/r/entries", "/rooms/r/tasks", "/rooms/r/search?q=login", "/rooms/r/close"}
		for _, id := range []string{first, second, task, archived, outcome} {
			call("board_read", kit.Args{"id": id})
			seen["JSON"] += rawJSON(t, running, "thread", kit.Args{"token": hub, "id": id}) + rawJSON(t, running, "file", kit.Args{"token": hub, "id": id})
			paths = append(paths, "/rooms/r/threads/"+id, "/rooms/r/threads/"+id+"/raw")
		}
		for _, path := range paths {
			seen["pages"] += person.page(path)
		}
		kit.Must(t, filepath.WalkDir(running.Data, func(name string, _ fs.DirEntry, _ error) error {
			content, _ := os.ReadFile(name)
			seen["files"] += string(content)
			seen["file names"] += name + "\n"
			return nil
		}))
		return seen
	}
	start := strings.ToLower(madeUpKey[4:13]) // as it is in a name that was cut short
	for place, text := range everywhere() {
		if !strings.Contains(strings.ToLower(text), start) {
			t.Errorf("the search does not find the key in %s", place)
		}
	}
	result := rawJSON(t, running, "redact", kit.Args{"token": worker, "id": second, "text": madeUpKey})
	kit.Lacks(t, kit.Holds(t, result, "Redacted 6 posts in r, as worker", "Redacted 2 posts in team", "Git history"), madeUpKey[4:13], "STILL")
	for place, text := range everywhere() {
		if at := strings.Index(strings.ToLower(text), start); at >= 0 {
			t.Errorf("the key is in %s: %.400s", place, text[max(0, at-200):])
		}
	}
	kit.Lacks(t, agent.Do("board_search", kit.Args{"token": hub, "query": madeUpKey, "status": "all"}), second, archived)
	agent.Do("board_read", kit.Args{"token": hub, "id": second}, "Two [redacted]", "Is [redacted] live?", "redacted by worker", "replaces "+first)
}

func TestAPersonWhoHasOnlyThePagesRemovesAKey(t *testing.T) {
	t.Parallel()
	running := kit.Serve(t)
	hub, room := running.Create(t, kit.Args{"name": "r"})
	thread := "/rooms/r/threads/" + kit.Find(t, kit.ID, running.Do(t, "board_ask", kit.Args{"token": hub, "title": "How?", "content": "?"}))
	dana, erin := visit(t, running), visit(t, running)
	dana.page("/sign-in", "secret", room, "name", "dana")
	erin.page("/sign-in", "secret", room, "name", "erin")

	warned := dana.page(thread, "kind", "comment", "content", "Use "+madeUpKey)
	warning, _, _ := strings.Cut(warned, `id="posts"`)
	button := kit.Find(t, `/rooms/r/threads/r-\w+/redact`, warning)
	kit.Holds(t, dana.page(thread), button)
	kit.Lacks(t, erin.page(thread), button)
	kit.Holds(t, erin.page(button, "form_id", "erin's"), "403 ", "Only the author")

	for range 2 { // a double click
		kit.Lacks(t, kit.Holds(t, dana.page(button, "form_id", "dana's"), "200 ", "removed from 1 post in r", "have the key replaced"), madeUpKey)
	}
	kit.Lacks(t, kit.Holds(t, dana.page(thread), "Use [redacted]", "Redacted by dana"), madeUpKey, button)
}
