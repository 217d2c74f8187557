package e2e

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	kit "whiteboard/cmd/internal/testkit"
	"whiteboard/rooms"
)

// typed runs whiteboard with a terminal as its input, and returns all that it printed.
func (m *machine) typed(code int, args ...string) string {
	m.t.Helper()
	terminal, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	kit.Must(m.t, err)
	defer func() { _ = terminal.Close() }()
	command := m.command("whiteboard", args...)
	command.Stdin = terminal
	out, _ := command.CombinedOutput()
	if command.ProcessState.ExitCode() != code {
		m.t.Fatalf("%v: want exit code %d, got %v: %s", args, code, command.ProcessState, out)
	}
	return string(out)
}

func TestAPersonBesideRunningAgentsNeverActsAsOneUnawares(t *testing.T) {
	hub, _, room := roomWithHub(t)
	hub.isAsked(room, "Which currency?")
	kit.Holds(t, hub.typed(2, "pending"), "running agent's alias", "whiteboard join NAME")
	hub.typed(2, "write", "notes", "k", "v")
	hub.session("second").call("room_join", kit.Args{"token": room, "alias": "second"})
	kit.Holds(t, hub.typed(0, "info"), "second")
	kit.Holds(t, hub.run("open", "--print"), "/enter/")
	hub.typed(0, "write", "notes", "theirs", "v", "--as", "second")

	hub.typed(0, "join", "dana", "--token", room)
	hub.typed(0, "write", "notes", "mine", "v")
	hub.call("board_read", kit.Args{"title": "mine"}, "by dana")
	kit.Lacks(t, hub.call("board_pending", kit.Args{}, "Which currency?"), "Nothing new")
	hub.exits(8, "whiteboard", "ask", "Anyone?", "x", "--to", "nobody", "--wait", "60", "--as", "dana")
}

func TestLookingOnIsNoSignOfLifeFromAnAgent(t *testing.T) {
	hub, _, _ := roomWithHub(t)
	lastContact := func(flags ...string) time.Time {
		var info rooms.Info
		printed := hub.run(append([]string{"info", "--json"}, flags...)...)
		kit.Must(t, json.NewDecoder(strings.NewReader(printed)).Decode(&info))
		return info.Members[0].LastContact
	}
	before := lastContact()
	hub.typed(0, "info")
	hub.typed(0, "search", "anything")
	hub.typed(0, "call", "board_list")
	if after := lastContact(); before.IsZero() || !after.Equal(before) {
		t.Errorf("the agent's last contact went from %v to %v", before, after)
	}
	if !lastContact("--as", "context-oracle").After(before) {
		t.Error("a call in the agent's name is no contact")
	}
}

func TestAQuestionToAPersonAtATerminalIsNotified(t *testing.T) {
	t.Parallel()
	received := &output{}
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(received, r.Body) }))
	t.Cleanup(receiver.Close)
	m := newMachine(t, "NOTIFY_URL="+receiver.URL)
	m.serve("--notify-after-seconds", "0")
	room := kit.Find(t, kit.RoomToken, m.typed(0, "create", "pay", "--as", "erin"))
	m.typed(0, "join", "dana", "--token", room)
	m.run("join", "script", "--token", room)
	for _, name := range []string{"script", "erin", "dana"} { // they are sent in this order
		m.ask(room, name, "For "+name+"?")
	}
	kit.Eventually(t, "the last arrives", func() bool { return strings.Contains(received.String(), "For dana?") })
	kit.Lacks(t, kit.Holds(t, received.String(), "For erin?"), "For script?")
	m.typed(0, "join", "dana", "--rejoin", "--token", room) // a terminal gives no claim to the name
}
