package web_test

import (
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
	"whiteboard/rooms"
)

// visitor is a browser that only fetches.
type visitor struct {
	*kit.Server
	t      *testing.T
	client *http.Client
}

func visit(t *testing.T, running *kit.Server) visitor {
	jar, _ := cookiejar.New(nil)
	return visitor{running, t, &http.Client{Jar: jar}}
}

// send posts a form given as names and values in turn, or with none gets the page.
func (v visitor) send(path string, fields ...string) *http.Response {
	v.t.Helper()
	form, method := url.Values{}, http.MethodGet
	for i := 0; i < len(fields); i += 2 {
		form[fields[i]], method = []string{fields[i+1]}, http.MethodPost
	}
	request, err := http.NewRequestWithContext(v.t.Context(), method, v.URL+path, strings.NewReader(form.Encode()))
	kit.Must(v.t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := v.client.Do(request)
	kit.Must(v.t, err)
	return response
}

// page returns "<status> <path> <headers> <body>", after redirects.
func (v visitor) page(path string, fields ...string) string {
	v.t.Helper()
	response := v.send(path, fields...)
	defer func() { _ = response.Body.Close() }()
	body, _ := io.ReadAll(response.Body)
	return fmt.Sprint(response.StatusCode, " ", response.Request.URL.Path, " ", response.Header, " ", html.UnescapeString(string(body)))
}

func operatorKey(t *testing.T, running *kit.Server) string {
	key, err := rooms.ReadOperatorKey(running.Data)
	kit.Must(t, err)
	return key
}

func TestASignInIsAPersonsOwnAndEndsWithItsToken(t *testing.T) {
	running := kit.Serve(t)
	hub, room := running.Create(t, kit.Args{"name": "r"})
	v := visit(t, running)
	kit.Holds(t, v.page("/sign-in", "secret", hub, "name", "Context Oracle"), "409", "an agent's alias")
	v.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	kit.Lacks(t, kit.Holds(t, v.page("/sign-in", "secret", room, "name", "dana", "next", "//other.test"), "Location:[/rooms/r]", "HttpOnly; SameSite=Lax"), room)
	kit.Holds(t, v.page("/rooms/r"), "200", "default-src 'none'", "frame-ancestors 'none'")

	live := v.send("/rooms/r/live?after=1")
	defer func() { _ = live.Body.Close() }()
	running.Do(t, "rooms_rotate", kit.Args{"token": operatorKey(t, running), "room": "r"})
	events, _ := io.ReadAll(live.Body)
	kit.Holds(t, string(events), "data: ended")
	kit.Holds(t, v.page("/rooms/r/new", "section", "notes", "title", "k", "content", "Half an hour's work"), "401", "no longer works", "Half an hour's work")

	link := kit.Find(t, `/enter/\w+`, running.Do(t, "sign_in", kit.Args{"token": hub}))
	kit.Holds(t, visit(t, running).page(link), "200 /rooms/r", "Choose a name")
	kit.Holds(t, visit(t, running).page(link), "410", "has been used")
}

func TestEveryPageForEveryCaller(t *testing.T) {
	running := kit.Serve(t)
	foreign, _ := running.Create(t, kit.Args{"name": "foreign"})
	for caller, may := range map[string]struct{ enter, moderate, create bool }{
		"none": {}, "wrong": {}, "foreign": {}, "dead": {}, "room": {enter: true}, "member": {enter: true},
		"moderator": {true, true, false}, "operator": {true, true, true},
	} {
		tokens := map[string]string{"wrong": "wbm_" + strings.Repeat("a", 26), "foreign": foreign, "operator": operatorKey(t, running)}
		tokens["moderator"], tokens["room"] = running.Create(t, kit.Args{"name": caller + "s", "moderator_only_close": true})
		join := func(alias string) string {
			return kit.Find(t, kit.MemberToken, running.Do(t, "room_join", kit.Args{"token": tokens["room"], "alias": alias, "rejoin": true}))
		}
		tokens["member"], tokens["dead"] = join("member"), join("replaced")
		base := "/rooms/" + caller + "s"
		thread := base + "/threads/" + kit.Find(t, kit.ID, running.Do(t, "board_ask", kit.Args{"token": tokens["member"], "title": "Private", "content": "?"}))
		v := visit(t, running)
		v.page("/sign-in", "secret", tokens[caller], "name", "dana")
		join("replaced")
		for _, try := range []struct {
			allowed bool
			request []string
		}{
			{may.enter, []string{base}}, {may.enter, []string{base + "/entries"}}, {may.enter, []string{base + "/search?q=private"}},
			{may.enter, []string{base + "/tasks"}}, {may.enter, []string{base + "/new"}}, {may.enter, []string{thread}}, {may.enter, []string{thread + "/raw"}},
			{may.enter, []string{base + "/new", "section", "notes", "title", "k", "content", "v"}},
			{may.enter, []string{thread, "kind", "answer", "content", "A"}}, {may.enter, []string{thread, "kind", "resolve", "content", "A"}},
			{may.enter, []string{base + "/extend", "hours", "1"}}, {may.moderate, []string{thread, "kind", "withdraw", "content", "x"}},
			{may.create, []string{"/rooms", "room", "new"}}, {may.moderate, []string{base + "/close", "sure", "on"}},
		} {
			got := v.page(try.request[0], try.request[1:]...)
			if refused := got[:3] == "401" || got[:3] == "403"; refused == try.allowed || (try.allowed && got[:3] != "200") {
				t.Errorf("%s, %v: %.40s", caller, try.request, got)
			}
			if !may.enter {
				kit.Lacks(t, got+v.page(base+"/live"), "Private", "event-stream")
			}
		}
	}
}

func TestARefusedFormKeepsItsTextAndLongListsArePaged(t *testing.T) {
	running := kit.Serve(t)
	hub, room := running.Create(t, kit.Args{"name": "team", "mode": "archive"})
	var id string
	for i := range 45 {
		id = kit.Find(t, kit.ID, running.Do(t, "board_write", kit.Args{"token": hub, "section": "findings", "title": fmt.Sprint("Finding ", i), "content": "Retries are safe.", "sources": "https://example.com/a"}))
	}
	v := visit(t, running)
	v.page("/sign-in", "secret", room, "name", "dana")
	supersede := func(content string) string {
		return v.page("/rooms/team/new", "section", "findings", "title", "Finding 44", "content", content, "supersedes", id)
	}
	kit.Holds(t, supersede("Retried twice."), "200 /rooms/team/threads/f-", "the word of dana", "What changed")
	kit.Holds(t, supersede("My long text"), "409", "is no longer current", "My long text")
	kit.Holds(t, v.page("/rooms/team/threads/"+id, "kind", "answer", "content", "My reply"), "400", "My reply", `<a href="https://example.com/a"`)

	for page, size := range map[string]int{"/rooms/team/entries": 45, "/rooms/team/search?q=retry&status=current": 45} {
		found, pages := 0, 0
		for ; page != ""; pages++ {
			got := v.page(page)
			found, page = found+strings.Count(got, `class="title"`), ""
			if before, _, more := strings.Cut(got, `" rel="next"`); more {
				page = before[strings.LastIndex(before, `"`)+1:]
			}
		}
		if found != size || pages < 2 {
			t.Errorf("%d of %d entries, on %d pages", found, size, pages)
		}
	}
	kit.Holds(t, v.page("/rooms/team/search?q=retry"), "<mark>Retries</mark>")
}
