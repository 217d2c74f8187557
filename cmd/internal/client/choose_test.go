package client_test

import (
	"cmp"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"whiteboard/cmd/internal/client"
	kit "whiteboard/cmd/internal/testkit"
	"whiteboard/cmd/internal/tools"
	"whiteboard/cmd/internal/workspace"
	"whiteboard/rooms/reason"
)

// newSeat returns a seat with an empty keyring, in an empty folder. agent is empty for the command line.
func newSeat(t *testing.T, address, agent string) *client.Seat {
	t.Helper()
	server, err := client.New(address, nil)
	kit.Must(t, err)
	seat := &client.Seat{Client: server, Keyring: &client.Keyring{Dir: t.TempDir()}, Workspace: workspace.Find(t.TempDir())}
	return asAgent(seat, agent)
}

// asAgent returns a copy of a seat in which another agent sits.
func asAgent(seat *client.Seat, agent string) *client.Seat {
	other := *seat
	other.Agent = client.Agent{}
	if agent != "" {
		other.Agent = client.Agent{ID: agent, Client: os.Getpid()}
	}
	return &other
}

// membership reads a description such as "day/api held:s1 dead". It starts with room and alias, which the token repeats.
func membership(t *testing.T, seat *client.Seat, description string) *client.Membership {
	t.Helper()
	words := strings.Fields(description)
	room, alias, _ := strings.Cut(words[0], "/")
	m := &client.Membership{
		Server: seat.URL, Room: room, Alias: alias, Token: "wbm_" + words[0],
		Worktree: seat.Workspace.Root, Repository: seat.Workspace.Repository, Used: time.Now(),
	}
	for _, word := range words[1:] {
		quality, agent, _ := strings.Cut(word, ":")
		switch quality {
		case "held", "left":
			m.Agents = append(m.Agents, client.Agent{ID: agent, Client: os.Getpid(), Ended: quality == "left"})
		case "gone-bridge-of", "bridge-of":
			parent, err := strconv.Atoi(agent)
			kit.Must(t, err)
			m.Agents = append(m.Agents, client.Agent{ID: "earlier", Client: os.Getpid(), Parent: parent, Ended: quality == "gone-bridge-of"})
		case "archive":
			m.Archive = true
		case "dead":
			m.Dead = true
		case "room-token":
			m.Token = "wbr_" + room
		case "other-server":
			m.Server = "http://board.invalid"
		case "other-repository":
			m.Worktree = "/other"
			m.Repository = "/other/.git"
		default:
			t.Fatalf("no quality %q", word)
		}
	}
	return m
}

// lenientServer takes every token but those of the room "over", and says that "owner" owns every task.
func lenientServer(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if strings.Contains(string(body), "wbm_over/") {
			http.Error(w, `{"error": {"code": "gone"}}`, http.StatusGone)
			return
		}
		_, _ = io.WriteString(w, `{"owner": "owner"}`)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestWhichMembershipACallMeans(t *testing.T) {
	address := lenientServer(t)
	for _, test := range []struct {
		name string
		// keyring holds descriptions of memberships, with commas between.
		keyring           string
		agent             string
		parent            int
		terminal, resumes bool
		// operation is board_write if it is left out.
		operation, args string
		token           string
		refusal         reason.Reason
	}{
		{name: "an agent's own", keyring: "day/a held:s1, day/b held:s2", agent: "s2", token: "wbm_day/b"},
		{name: "its own in any folder", keyring: "day/a held:s1 other-repository", agent: "s1", token: "wbm_day/a"},
		{name: "never another server's", keyring: "day/a held:s1 other-server", agent: "s1"},
		{name: "never a running agent's", keyring: "day/a held:s1", agent: "s2", operation: "room_brief", args: `{"author":"a"}`},
		{name: "a given token wins", keyring: "day/a held:s1", agent: "s1", args: `{"token":"wbm_given"}`, token: "wbm_given"},
		{name: "the member token before the room token", keyring: "day/a held:s1 room-token, day/a held:s1", agent: "s1", token: "wbm_day/a"},
		{name: "two rooms", keyring: "day/a held:s1, night/a held:s1", agent: "s1", refusal: reason.SeveralMemberships},
		{name: "two rooms and a name", keyring: "day/a held:s1, night/a held:s1", agent: "s1", args: `{"room":"Night"}`, token: "wbm_night/a"},

		{name: "a session takes up what the command line made", keyring: "day/a", agent: "s1", token: "wbm_day/a"},
		{name: "a sub-agent does not", keyring: "day/a", agent: "s1/sub"},
		{name: "a left alias is not taken up unasked", keyring: "day/a left:s1", agent: "s2", args: `{"author":"a"}`},
		{name: "but by asking for its brief", keyring: "day/a left:s1", agent: "s2", operation: "room_brief", args: `{"author":"a"}`, token: "wbm_day/a"},
		{name: "and by a bridge", keyring: "day/a left:s1", agent: "s2", resumes: true, token: "wbm_day/a"},
		{name: "no second alias in a room", keyring: "day/a left:s1, day/b held:s2", agent: "s2", operation: "room_brief", args: `{"author":"a"}`},

		{name: "the archive without a room", keyring: "team/dana archive", agent: "s1", token: "wbm_team/dana"},
		{name: "a room before the archive", keyring: "team/dana archive, day/a held:s1", agent: "s1", token: "wbm_day/a"},
		{name: "the archive by name, under any alias", keyring: "team/dana archive, day/a held:s1", agent: "s1", args: `{"room":"team","author":"a"}`, token: "wbm_team/dana"},
		{name: "never another repository's archive", keyring: "team/dana archive other-repository", agent: "s1", args: `{"room":"team"}`},
		{name: "an ended room before the archive", keyring: "team/dana archive, day/a held:s1 dead", agent: "s1", token: "wbm_day/a"},
		{name: "also in a resumed session", keyring: "team/dana archive, day/a left:s1 dead", agent: "s1", token: "wbm_day/a"},
		{name: "but not in a new one", keyring: "team/dana archive, day/a left:s1 dead", agent: "s2", token: "wbm_team/dana"},
		{name: "also in a restarted bridge", keyring: "team/dana archive, day/a gone-bridge-of:7 dead", agent: "s2", parent: 7, token: "wbm_day/a"},
		{name: "but not in another program's", keyring: "team/dana archive, day/a gone-bridge-of:7 dead", agent: "s2", parent: 8, token: "wbm_team/dana"},
		{name: "nor in a second bridge", keyring: "team/dana archive, day/a bridge-of:7 dead", agent: "s2", parent: 7, token: "wbm_team/dana"},
		{name: "nor in another worktree", keyring: "team/dana archive, day/a gone-bridge-of:7 dead other-repository", agent: "s2", parent: 7, token: "wbm_team/dana"},
		{name: "except for a search", keyring: "team/dana archive, day/a held:s1 dead", agent: "s1", operation: "board_search", token: "wbm_team/dana"},

		{name: "a command stays in its worktree", keyring: "day/a other-repository"},
		{name: "unless it names the room", keyring: "day/a other-repository", args: `{"room":"day"}`, token: "wbm_day/a"},
		{name: "a command passes over a room that has ended", keyring: "over/a, day/a", token: "wbm_day/a"},
		{name: "a command picks among an archive's aliases", keyring: "team/dana archive, team/eli archive", args: `{"room":"team","author":"dana"}`, token: "wbm_team/dana"},
		{name: "a task's owner", keyring: "day/a, day/owner", operation: "task_advance", args: `{"id":"t-00000000"}`, token: "wbm_day/owner"},
		{name: "but not for its review", keyring: "day/a, day/owner", operation: "task_review", args: `{"id":"t-00000000"}`, refusal: reason.SeveralMemberships},
		{name: "an agent's shell acts as that agent", keyring: "day/a held:s1", token: "wbm_day/a"},
		{name: "a person does not", keyring: "day/a held:s1", terminal: true, refusal: reason.AliasOfRunningAgent},
		{name: "unless they name it", keyring: "day/a held:s1", terminal: true, args: `{"author":"a"}`, token: "wbm_day/a"},
		{name: "or only look", keyring: "day/a held:s1, day/b held:s2", terminal: true, operation: "room_info", token: "wbm_day/a"},
		{name: "a person's own beside an agent's", keyring: "day/a held:s1, day/dana", terminal: true, token: "wbm_day/dana"},
	} {
		t.Run(test.name, func(t *testing.T) {
			seat := newSeat(t, address, test.agent)
			seat.AtTerminal = test.terminal
			seat.Resumes = test.resumes
			seat.Agent.Parent = test.parent
			kit.Must(t, seat.Keyring.Update(func(keys *client.Keys) {
				for description := range strings.SplitSeq(test.keyring, ",") {
					keys.Memberships = append(keys.Memberships, membership(t, seat, description))
				}
			}))
			args, err := client.ParseArguments(tools.Named(cmp.Or(test.operation, "board_write")), []byte(test.args))
			kit.Must(t, err)
			_, err = seat.Prepare(t.Context(), args)
			if got := args.Who().Token; got != test.token || reason.Of(err) != test.refusal {
				t.Errorf("got %q, %v; want %q, %q", got, err, test.token, test.refusal)
			}
		})
	}
}

func TestWhoStaysInARoomThatHasEnded(t *testing.T) {
	seat := newSeat(t, lenientServer(t), "restarted")
	seat.Agent.Parent = 7
	kit.Must(t, seat.Keyring.Update(func(keys *client.Keys) {
		for _, description := range []string{"team/dana archive", "day/a gone-bridge-of:7 left:s1"} {
			keys.Memberships = append(keys.Memberships, membership(t, seat, description))
		}
	}))
	writesWith := func(seat *client.Seat, token string) {
		t.Helper()
		who, err := seat.Identify(t.Context(), "board_write")
		kit.Must(t, err)
		kit.Holds(t, who.Token, token)
	}
	seat.RecordEnd("wbm_day/a")
	writesWith(seat, "wbm_day/a")
	writesWith(asAgent(seat, "s1"), "wbm_day/a")
	seat.RecordClose("wbm_day/a")
	writesWith(seat, "wbm_team/dana")
}

func TestWhichArchiveACallIsLinkedTo(t *testing.T) {
	seat := newSeat(t, lenientServer(t), "")
	kit.Must(t, seat.Keyring.Update(func(keys *client.Keys) {
		for _, description := range []string{"older/a archive", "team/a archive", "retired/a archive dead other-repository"} {
			keys.Memberships = append(keys.Memberships, membership(t, seat, description))
		}
	}))
	for _, test := range []struct{ operation, args, archive, token string }{
		{"room_create", `{}`, "team", "wbm_team/a"},
		{"room_create", `{"archive":"Older"}`, "older", "wbm_older/a"},
		{"room_create", `{"archive":"retired"}`, "retired", ""},
		{"room_create", `{"archive":"none"}`, "", ""},
		{"room_create", `{"mode":"archive"}`, "", ""},
		{"room_create", `{"archive_token":"wbr_given"}`, "", "wbr_given"},
		{"room_close", `{}`, "", ""},
		{"room_close", `{"archive":"none"}`, "none", ""},
		{"room_close", `{"archive":"team"}`, "team", "wbm_team/a"},
	} {
		args, err := client.ParseArguments(tools.Named(test.operation), []byte(test.args))
		kit.Must(t, err)
		_, err = seat.Prepare(t.Context(), args)
		kit.Must(t, err)
		if args.Text("archive") != test.archive || args.Text("archive_token") != test.token {
			t.Errorf("%s %s became %s", test.operation, test.args, args.JSON())
		}
	}
}
