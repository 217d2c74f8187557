package web_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
	"whiteboard/cmd/internal/web"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

func you(name string) string { return `<span class="you">` + name + `</span>` }

// ownToken returns the token that "Add a device" offers for a terminal.
func (v visitor) ownToken(room string) string {
	v.t.Helper()
	return kit.Find(v.t, kit.MemberToken, v.page("/rooms/"+room+"/link", "", ""))
}

func TestAPersonIsOneMemberAtTheTerminalAndOnThePages(t *testing.T) {
	t.Parallel()
	running := kit.Serve(t)
	hub, room := running.Create(t, kit.Args{"name": "r"})

	dana := kit.Find(t, kit.MemberToken, running.Do(t, "room_join", kit.Args{"token": room, "alias": "dana"}))
	running.Do(t, "board_ask", kit.Args{"token": hub, "to": "dana", "title": "Which bank?", "content": "?"})
	kit.Holds(t, visit(t, running).page("/sign-in", "secret", room, "name", "dana"), "409", "whiteboard open")
	laptop := visit(t, running)
	kit.Holds(t, laptop.page(kit.Find(t, linkPath, running.Do(t, "sign_in", kit.Args{"token": dana, "self": true}))), you("dana"), "Which bank?")
	kit.Holds(t, visit(t, running).page("/sign-in", "secret", dana, "name", ""), you("dana"))
	kit.Holds(t, visit(t, running).page("/sign-in", "secret", dana, "name", "puppet"), "403", "leave the name empty")
	if laptop.ownToken("r") != dana {
		t.Error("dana has a second token")
	}

	browser, phone := visit(t, running), visit(t, running)
	browser.page("/sign-in", "secret", room, "name", "erin")
	erin := browser.ownToken("r")
	phone.page(kit.Find(t, linkPath, browser.page("/rooms/r/link", "", "")))
	browser.page("/sign-out", "", "")
	browser.page("/sign-in", "secret", room, "name", "Erin")
	if phone.ownToken("r") != erin || browser.ownToken("r") != erin {
		t.Error("erin has a second token")
	}
	kit.Holds(t, running.Do(t, "room_info", kit.Args{"token": erin}), "erin (you, person)", "dana (person)")

	kit.Holds(t, visit(t, running).page(kit.Find(t, linkPath, running.Do(t, "sign_in", kit.Args{"token": hub, "self": true}))), "Choose a name")
}

// signInAsReleased gives a browser what the first release did: a member without a token, and a cookie that holds only its name.
func signInAsReleased(t *testing.T, running *kit.Server, token, name string) visitor {
	operator := visit(t, running) // the operator's names are still stored in that way
	operator.page("/sign-in", "secret", operatorKey(t, running), "name", name)
	operator.page("/rooms/r")
	v := visit(t, running)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, running.URL, nil)
	kit.Must(t, err)
	plain := fmt.Sprintf(`[{"r":"r","t":%q,"n":%q}]`, token, name)
	v.client.Jar.SetCookies(request.URL, []*http.Cookie{web.SealedCookie(operatorKey(t, running), request, plain)})
	return v
}

func TestAPersonOfTheFirstReleaseGetsATokenByTheirCookie(t *testing.T) {
	t.Parallel()
	running := kit.Serve(t)
	_, room := running.Create(t, kit.Args{"name": "r"})
	laptop, phone := signInAsReleased(t, running, room, "pat"), signInAsReleased(t, running, room, "pat")
	kit.Holds(t, visit(t, running).page("/sign-in", "secret", room, "name", "pat"), "409", "is taken")
	kit.Holds(t, laptop.page("/rooms/r"), "200", you("pat"))
	kit.Holds(t, running.Do(t, "whoami", kit.Args{"token": laptop.ownToken("r")}), "You are pat")
	kit.Holds(t, phone.page("/rooms/r"), "200", you("pat"))

	running.Do(t, "rooms_rotate", kit.Args{"token": operatorKey(t, running), "room": "r", "member": "pat"})
	kit.Holds(t, laptop.page("/rooms/r"), "401")
	kit.Holds(t, phone.page("/rooms/r"), "401")
}

func TestARevokedPersonIsOutAtOnce(t *testing.T) {
	t.Parallel()
	running := kit.Serve(t)
	hub, room := running.Create(t, kit.Args{"name": "r"})
	revoke := func(name string) {
		running.Do(t, "rooms_revoke", kit.Args{"token": operatorKey(t, running), "room": "r", "member": name})
	}
	laptop, phone, late := visit(t, running), visit(t, running), visit(t, running)
	laptop.page("/sign-in", "secret", room, "name", "dana")
	token := laptop.ownToken("r")
	phone.page(kit.Find(t, linkPath, laptop.page("/rooms/r/link", "", "")))
	unused := kit.Find(t, linkPath, laptop.page("/rooms/r/link", "", ""))
	live := phone.send("/rooms/r/live?after=1")
	defer func() { _ = live.Body.Close() }()
	released := signInAsReleased(t, running, room, "pat")

	revoke("dana")
	revoke("pat")
	events, _ := io.ReadAll(live.Body)
	kit.Holds(t, string(events), "ended")
	running.Do(t, "invite", kit.Args{"token": hub, "name": "pat"})
	for _, browser := range []visitor{laptop, phone, released} {
		kit.Holds(t, browser.page("/rooms/r/new", "section", "notes", "title", "Still here", "content", "x"), "401")
	}
	kit.Holds(t, late.page(unused), "401")
	kit.Holds(t, laptop.page("/sign-in", "secret", room, "name", "dana"), "403", "no longer has access")
	if _, err := running.Try(t.Context(), "board_list", kit.Args{"token": token}); rooms.CodeOf(err) != rooms.CodeUnauthorized {
		t.Errorf("her token: got %v", err)
	}
	if _, err := running.Try(t.Context(), "board_list", kit.Args{"token": room, "author": "dana"}); reason.Of(err) != reason.NameRevoked {
		t.Errorf("her name, typed: got %v", err)
	}
	kit.Lacks(t, running.Do(t, "board_list", kit.Args{"token": hub}), "Still here")
}

func TestTheOperatorIsAskedForAnotherNameAndStaysTheOperator(t *testing.T) {
	t.Parallel()
	running := kit.Serve(t)
	_, room := running.Create(t, kit.Args{"name": "r", "moderator_only_close": true})
	operator := visit(t, running)
	kit.Holds(t, operator.page("/sign-in", "secret", operatorKey(t, running), "name", "Human"), "is reserved", "Choose a name")
	kit.Holds(t, operator.page("/rooms/r"), "Choose a name")
	kit.Holds(t, operator.page("/name", "room", "", "name", "anonymous"), "is reserved", "Choose a name")
	kit.Holds(t, operator.page("/name", "room", "", "name", "sam"), "200", "All rooms")

	kit.Holds(t, operator.page(kit.Find(t, linkPath, running.Do(t, "sign_in", kit.Args{"token": room}))), "200 /rooms/r", you("sam"))
	kit.Holds(t, operator.page("/"), "All rooms")
	kit.Holds(t, operator.page("/rooms/r/link", "", ""), "powers over every room")
}

func TestSigningInToManyRoomsStaysWithinAProxysHeaders(t *testing.T) {
	t.Parallel()
	const nginxBuffer = 4096
	running := kit.Serve(t)
	v := visit(t, running)
	v.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	signIn := func(name string) (hub string) {
		hub, room := running.Create(t, kit.Args{"name": name})
		response := v.send("/sign-in", "secret", room, "name", "dana")
		_ = response.Body.Close()
		var headers strings.Builder
		kit.Must(t, response.Header.Write(&headers))
		if response.StatusCode != http.StatusSeeOther || headers.Len() > nginxBuffer-100 {
			t.Fatalf("%s: %s, with %d bytes of headers", name, response.Status, headers.Len())
		}
		return hub
	}
	signIn("first")
	first := v.ownToken("first")
	for i := range 36 {
		running.Do(t, "room_close", kit.Args{"token": signIn(fmt.Sprint("closed-", i))})
	}
	if v.ownToken("first") != first {
		t.Error("rooms that have ended pushed out the token of one that has not")
	}
	for i := range 30 {
		signIn(fmt.Sprint("open-", i))
	}
	kit.Holds(t, v.page("/rooms/open-10"), "200")
}
