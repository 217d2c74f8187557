package web_test

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

func comesBefore(t *testing.T, page, first, second string) {
	t.Helper()
	if _, rest, _ := strings.Cut(page, first); !strings.Contains(rest, second) || strings.Index(page, second) < strings.Index(page, first) {
		t.Errorf("%q does not come before %q", first, second)
	}
}

func TestACrowdedRoomCutsNothingAndPutsTroubleFirst(t *testing.T) {
	t.Parallel()
	running := kit.Serve(t)
	hub, room := running.Create(t, kit.Args{"name": "r"})
	disputed := kit.Find(t, kit.ID, running.Do(t, "board_write", kit.Args{"token": hub, "section": "findings", "title": "In doubt", "content": "Retry."}))
	running.Do(t, "board_reply", kit.Args{"token": room, "author": "m-00", "id": disputed, "kind": "dispute", "content": "No."})
	for i := range 229 {
		running.Do(t, "board_write", kit.Args{"token": room, "author": fmt.Sprintf("m-%02d", i%71), "section": "findings", "title": fmt.Sprint("Finding ", i), "content": "Retry."})
	}
	running.Do(t, "board_status", kit.Args{"token": room, "author": "m-70", "state": "blocked"})
	for i := range 25 {
		running.Do(t, "board_ask", kit.Args{"token": hub, "to": "human", "title": fmt.Sprint("Question ", i), "content": "?"})
	}
	v := visit(t, running)
	page := kit.Holds(t, v.page("/sign-in", "secret", room, "name", "dana"), "These are the first 20", "entries?status=pending", "53 more", "224 more")
	if members := strings.Count(page, `<span class="title">m-`); members != 71 {
		t.Errorf("%d of 71 workers are listed", members)
	}
	comesBefore(t, page, `<span class="title">m-70`, `<span class="title">m-00`)
	comesBefore(t, page, `<span class="title">In doubt`, `<span class="title">Finding 228`)
	if questions := strings.Count(v.page("/rooms/r/entries?status=pending"), `class="title"`); questions != 25 {
		t.Errorf("%d of 25 questions are listed", questions)
	}

	hits := map[string]bool{}
	for number, more := 1, true; more; number++ {
		page := v.page(fmt.Sprint("/rooms/r/search?q=retry&page=", number))
		for _, link := range regexp.MustCompile(`threads/f-\w+`).FindAllString(page, -1) {
			hits[link] = true
		}
		more = strings.Contains(page, `rel="next"`)
	}
	if len(hits) != 230 {
		t.Errorf("the pages have %d of 230 hits", len(hits))
	}
}

func TestTheListOfTasksShowsALatestCheckThatFails(t *testing.T) {
	t.Parallel()
	running := kit.Serve(t)
	hub, room := running.Create(t, kit.Args{"name": "r"})
	task := kit.Find(t, kit.ID, running.Do(t, "task_start", kit.Args{"token": hub, "title": "Refunds", "objective": "o", "plan": "p", "criteria": "c", "checks": "unit"}))
	run := func(exitCode int) {
		running.Do(t, "evidence", kit.Args{"token": hub, "id": task, "worktree": kit.Args{"fingerprint": "aaaa"}, "run": kit.Args{"check": "unit", "command": []string{"make"}, "exit_code": exitCode}})
	}
	v := visit(t, running)
	v.page("/sign-in", "secret", room, "name", "dana")
	run(0)
	run(1)
	kit.Lacks(t, kit.Holds(t, v.page("/rooms/r/tasks"), "unit failed"), ">ready<")
	kit.Holds(t, v.page("/rooms/r/threads/"+task), "failed")
	run(0)
	kit.Lacks(t, v.page("/rooms/r/tasks"), "failed")
}

func TestTheOperatorChoosesAnArchiveOrNoneAtAClose(t *testing.T) {
	t.Parallel()
	running := kit.Serve(t)
	key := operatorKey(t, running)
	keeper, archiveToken := running.Create(t, kit.Args{"name": "team", "mode": "archive"})
	for name, link := range map[string]string{"unlinked": "", "dead": archiveToken, "dropped": archiveToken, "by-command": ""} {
		hub, _ := running.Create(t, kit.Args{"name": name, "archive_token": link})
		running.Do(t, "board_write", kit.Args{"token": hub, "section": "decisions", "title": "From " + name, "content": "x"})
	}
	running.Do(t, "rooms_rotate", kit.Args{"token": key, "room": "team"})
	v := visit(t, running)
	v.page("/sign-in", "secret", key, "name", "olga")

	kit.Holds(t, v.page("/rooms/unlinked/close"), "close?archive=team", "nothing is saved")
	kit.Lacks(t, kit.Holds(t, v.page("/rooms/dead/close"), "was replaced", "close?archive=team", "close?archive=none"), "Close the room</button>")
	kit.Holds(t, v.page("/rooms/dead/close?archive=team"), "saves the room’s record to team", `name="archive" value="team"`)
	kit.Holds(t, v.page("/rooms/dead/close?archive=missing"), "no longer on this server", "close?archive=team")
	for room, archive := range map[string]string{"unlinked": "team", "dead": "team", "dropped": "none"} {
		kit.Holds(t, v.page("/rooms/"+room+"/close", "archive", archive, "sure", "on"), "200 / ")
	}
	running.Do(t, "room_close", kit.Args{"token": key, "room": "by-command", "archive": "team"}, "to the archive team")
	kit.Lacks(t, running.Do(t, "board_list", kit.Args{"token": keeper}, "From unlinked", "From dead", "From by-command"), "From dropped")

	// A member needs a token of the archive, as ever.
	_, room := running.Create(t, kit.Args{"name": "r"})
	member := visit(t, running)
	member.page("/sign-in", "secret", room, "name", "dana")
	kit.Lacks(t, member.page("/rooms/r/close"), "close?archive=")
	kit.Holds(t, member.page("/rooms/r/close", "archive", "team", "sure", "on"), "takes one of its tokens")
}

func TestABrowserIsRefusedWithAPageAndAWayOn(t *testing.T) {
	t.Parallel()
	running := kit.Serve(t)
	_, room := running.Create(t, kit.Args{"name": "r"})
	v := visit(t, running)
	v.page("/sign-in", "secret", room, "name", "dana")
	kit.Holds(t, v.page("/rooms/r/threads/c-00000000"), "404", "Back to the room")
	kit.Lacks(t, kit.Holds(t, v.page("/rooms/r/extend", "hours", "1e9"), "hours left"), "life_hours")

	for name, spoil := range map[string]func(*http.Request){
		"more than the server takes": func(*http.Request) {},
		"Another site":               func(r *http.Request) { r.Header.Set("Sec-Fetch-Site", "cross-site") },
		"is not allowed":             func(r *http.Request) { r.Host = "board.example.com" },
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, running.URL+"/rooms/r/new", strings.NewReader(strings.Repeat("x", 9<<20)))
		kit.Must(t, err)
		request.Header.Set("Accept", "text/html,application/xhtml+xml,*/*;q=0.8")
		request.Header.Set("Expect", "100-continue")
		spoil(request)
		response, err := http.DefaultClient.Do(request)
		kit.Must(t, err)
		body, _ := io.ReadAll(response.Body)
		kit.Must(t, response.Body.Close())
		kit.Lacks(t, kit.Holds(t, string(body), "<!doctype html>", name, "All your rooms"), `"code"`, "request_bytes")
	}
}
