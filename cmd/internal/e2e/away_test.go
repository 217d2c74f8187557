//go:build unix

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"whiteboard/cmd/internal/client"
	kit "whiteboard/cmd/internal/testkit"
)

func (m *machine) ask(token, to, title string) string {
	m.t.Helper()
	return kit.Find(m.t, kit.ID, m.Do(m.t, "board_ask", kit.Args{"token": token, "to": to, "title": title, "content": "A private body."}))
}

func wantOnce(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Count(text, part) != 1 {
			t.Errorf("want %q once in:\n%s", part, text)
		}
	}
}

func TestANotificationIsSentOnceAcrossRestartsAndDelaysNoCall(t *testing.T) {
	t.Parallel()
	received, answer := &output{}, make(chan struct{})
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, _ = fmt.Fprintln(received, r.Header.Get("Click"), string(body))
		select {
		case <-answer:
		case <-r.Context().Done():
		}
	}))
	t.Cleanup(receiver.Close)
	arrives := func(text string) {
		kit.Eventually(t, text+" arrives", func() bool { return strings.Contains(received.String(), text) })
	}
	m := newMachine(t, "NOTIFY_URL="+receiver.URL+"/private-topic")
	server := m.serve("--notify-after-seconds", "0")
	hub, _ := m.Create(t, kit.Args{"name": "pay"})
	first := m.ask(hub, "human", "First?")
	arrives("First?")
	m.Do(t, "board_write", kit.Args{"token": hub, "section": "notes", "title": "While the receiver hangs", "content": "x"})
	close(answer)
	kit.Eventually(t, "it is counted", func() bool { return m.metric("whiteboard_notifications_total") == 1 })
	kit.Must(t, server.stop())

	server = m.serve("--notify-after-seconds", "3600")
	m.ask(hub, "human", "Second?")
	kit.Must(t, server.stop())
	server = m.serve("--notify-after-seconds", "0")
	arrives("Second?") // though nobody has called the room since the start
	kit.Holds(t, m.run("doctor", "--notify"), "accepted a trial notification")

	wantOnce(t, received.String(), "First?", "Second?", "trial", m.URL+"/rooms/pay/threads/"+first)
	kit.Lacks(t, received.String(), "wbm_", "wbr_", "private body")
	kit.Lacks(t, server.printed.String(), "private-topic")
	if failures := m.metric("whiteboard_notification_failures_total"); failures != 0 {
		t.Errorf("%v failures", failures)
	}
}

func TestDoctorSaysWhyATrialNotificationFailed(t *testing.T) {
	t.Parallel()
	receiver := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(receiver.Close)
	m := newMachine(t)
	server := m.serve()
	kit.Holds(t, m.exits(1, "whiteboard", "doctor", "--notify"), "Set NOTIFY_URL")
	kit.Must(t, server.stop())
	m.serve("--notify-url", receiver.URL+"/private-topic")
	kit.Lacks(t, kit.Holds(t, m.exits(1, "whiteboard", "doctor", "--notify"), "status 404"), "private-topic")
}

func TestTheInboxShowsWhatAwaitsAPersonInAllRooms(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	server := m.serve()
	kit.Holds(t, m.run("inbox"), "You are in no room")
	hub, room := m.Create(t, kit.Args{"name": "pay"})
	m.run("join", "dana", "--token", room)
	m.run("create", "ended")
	m.run("rooms", "close", "ended")
	kit.Holds(t, m.run("inbox"), "Nothing awaits you")

	lead, other := m.Create(t, kit.Args{"name": "search"})
	agent := kit.Find(t, kit.MemberToken, m.Do(t, "room_join", kit.Args{"token": other, "alias": "worker"}))
	keyring := strings.TrimSpace(m.sh("dirname \"$(find . -name keyring.json)\""))
	kit.Must(t, (&client.Keyring{Dir: m.home + "/" + keyring}).Update(func(keys *client.Keys) {
		ofAgent := *keys.Memberships[0]
		ofAgent.Room, ofAgent.Alias, ofAgent.Token, ofAgent.Agents = "search", "worker", agent, []client.Agent{{ID: "session"}}
		keys.Memberships = append(keys.Memberships, &ofAgent)
	}))
	mine := m.ask(hub, "dana", "Which currency?")
	m.ask(hub, "human", "Which \x1b[2Jbank?")
	m.ask(lead, "human", "Which index?")
	m.ask(lead, "worker", "For the agent?")
	m.Do(t, "board_write", kit.Args{"token": lead, "section": "notes", "title": "Reindexed", "content": "x"})

	listed := m.run("inbox")
	wantOnce(t, listed, "pay, as dana:", "search:", "Which currency?", "bank?", "Which index?", m.URL+"/rooms/pay/threads/"+mine)
	kit.Lacks(t, listed, "For the agent?", "Reindexed", "\x1b", "ended")
	kit.Holds(t, m.run("inbox", "--since", "1d"), "Reindexed", "Which currency?")
	kit.Lacks(t, m.run("inbox", "--since", "2999-01-01"), "Reindexed")
	kit.Holds(t, m.run("inbox", "--as", "worker", "--json"), `"room":"search"`, "For the agent?")
	kit.Holds(t, m.exits(2, "whiteboard", "inbox", "--since", "soon"), "a duration such as")
	m.Do(t, "peek", kit.Args{"token": agent}, "1 question") // looking has used nothing up

	following := m.start(m.command("whiteboard", "inbox", "--follow")).await(t, "Which index?")
	kit.Must(t, server.stop())
	following.await(t, "Still following")
	m.serve()
	m.run("answer", mine, "Euros.", "--room", "pay")
	m.ask(lead, "human", "After the restart?")
	following.await(t, "After the restart?")
	kit.Must(t, following.stop())
	wantOnce(t, following.printed.String(), "Which currency?", "Which index?", "After the restart?")
	kit.Lacks(t, m.run("inbox"), "Which currency?")
}

func TestAFollowedInboxNamesEachRoomThatShutsItsPersonOutAndEndsWithTheLast(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.serve()
	for _, name := range []string{"pay", "search"} {
		hub, room := m.Create(t, kit.Args{"name": name})
		m.run("join", "dana", "--token", room)
		m.ask(hub, "dana", "Asked in "+name+"?")
	}
	following := m.start(m.command("whiteboard", "inbox", "--follow")).await(t, "Asked in search?")
	m.run("rooms", "revoke", "pay", "dana")
	following.await(t, "pay: That token is dead")
	m.run("rooms", "offboard", "dana")
	following.await(t, "search: That token is dead")
	_ = following.wait()
	if code := following.ProcessState.ExitCode(); code != 3 {
		t.Errorf("the exit code is %d", code)
	}
	wantOnce(t, following.printed.String(), "pay: That token is dead", "Still following")
}
