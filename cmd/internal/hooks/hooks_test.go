package hooks

import (
	"encoding/json"
	"slices"
	"testing"
	"time"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
	"whiteboard/cmd/internal/workspace"
	"whiteboard/rooms"
	"whiteboard/sections"
)

func TestWhichTokenAResultIssues(t *testing.T) {
	const (
		own   = "wbm_aaaaaaaaaaaaaaaaaaaaaaaaaa"
		other = "wbm_bbbbbbbbbbbbbbbbbbbbbbbbbb"
		room  = "wbr_cccccccccccccccccccccccccc"
	)
	for _, test := range []struct{ name, operation, caller, result, want string }{
		{"a new room", "room_create", "", "created\n\n" + room + "\n\n" + own, own},
		{"a join, in any words", "room_join", room, "joined\nYours is " + own + ".\n\n" + other, own},
		{"a join that issues none", "room_join", room, "joined\n\nPass token=\"" + other + "\"", ""},
		{"a join with a member token", "room_join", own, other + "\n\nbrief", ""},
		{"a join without paragraphs", "room_join", room, "joined " + other, ""},
		{"something longer than a token", "room_join", room, own + "a\n\nbrief", ""},
		{"tokens for others", "room_expect", own, other + "\n\nprompt", ""},
		{"a post", "board_read", room, other + "\n\ntext", ""},
	} {
		got := issuedToken(tools.Named(test.operation).Traits, tools.Who{Token: test.caller}, test.result)
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestTheTextOfAResultInEachForm(t *testing.T) {
	for response, want := range map[string]string{
		`[{"type":"text","text":"a\n\nb"}]`:             "a\n\nb",
		`{"content":[{"type":"text","text":"a\n\nb"}]}`: "a\n\nb",
		`"a\n\nb"`: "a\n\nb",
		`[]`:       "",
		``:         "",
	} {
		if got := resultText(json.RawMessage(response)); got != want {
			t.Errorf("%s: got %q, want %q", response, got, want)
		}
	}
}

func TestWhenAWaiterWakesItsAgent(t *testing.T) {
	const waiter = 7
	now := time.Now()
	wakes := func(count int, ago time.Duration) []time.Time {
		return slices.Repeat([]time.Time{now.Add(-ago)}, count)
	}
	for _, test := range []struct {
		name   string
		memory memory
		want   decision
	}{
		{"news", memory{Waiter: waiter}, wakeNow},
		{"news that was told", memory{Waiter: waiter, Told: []string{"mark"}}, alreadyTold},
		{"an agent at work", memory{}, putOff},
		{"a newer waiter", memory{Waiter: waiter + 1}, putOff},
		{"the last wake allowed", memory{Waiter: waiter, Wakes: wakes(maxWakes-1, time.Minute)}, wakeNow},
		{"one too many", memory{Waiter: waiter, Wakes: wakes(maxWakes, time.Minute)}, putOff},
		{"many wakes long ago", memory{Waiter: waiter, Wakes: wakes(maxWakes, wakeWindow+time.Second)}, wakeNow},
	} {
		if got := test.memory.decideWake(waiter, "mark", now); got != test.want {
			t.Errorf("%s: got %d, want %d", test.name, got, test.want)
		}
		if stillNews := test.memory.isNews("mark"); stillNews != (test.want == putOff) {
			t.Errorf("%s: afterwards, news is %t", test.name, stillNews)
		}
	}
}

func TestOnlyAPersonsPromptStartsTheCountOfWakesAnew(t *testing.T) {
	for _, test := range []struct {
		name                string
		prompted, justWoken bool
		wakesLeft           int
	}{
		{"a person types", true, false, 0},
		{"the prompt of a wake", true, true, 1},
		{"a tool call", false, false, 1},
	} {
		m := memory{Waiter: 7, Wakes: []time.Time{time.Now()}, JustWoken: test.justWoken}
		m.noteWork(test.prompted)
		if len(m.Wakes) != test.wakesLeft || m.Waiter != 0 || m.JustWoken {
			t.Errorf("%s: %+v", test.name, m)
		}
	}
}

func TestWhichSessionAClearHasEnded(t *testing.T) {
	const thisProcess, otherProcess = 1, 2
	h := &hook{Seat: &client.Seat{Workspace: &workspace.Workspace{Root: "/repo"}, Agent: client.Agent{ID: "new", Client: thisProcess}}}
	clearedHere := client.Agent{ID: "cleared here", Client: thisProcess, Ended: true, Cleared: true}
	clearedElsewhere := client.Agent{ID: "cleared elsewhere", Client: otherProcess, Ended: true, Cleared: true}
	notYetEnded := client.Agent{ID: "not yet ended", Client: thisProcess}
	for _, test := range []struct {
		agents []client.Agent
		want   string
	}{
		{[]client.Agent{notYetEnded, clearedElsewhere, clearedHere}, clearedHere.ID},
		{[]client.Agent{notYetEnded, clearedElsewhere}, clearedElsewhere.ID},
		{[]client.Agent{notYetEnded}, notYetEnded.ID},
		{[]client.Agent{{ID: "exited", Client: thisProcess, Ended: true}}, ""},
		{[]client.Agent{{ID: "session/sub-agent", Client: thisProcess}}, ""},
		{[]client.Agent{{ID: "another window", Client: otherProcess}}, ""},
	} {
		keys := &client.Keys{Memberships: []*client.Membership{{Worktree: "/repo", Agents: test.agents}}}
		if got := h.clearedSession(keys); got != test.want {
			t.Errorf("%+v: got %q, want %q", test.agents, got, test.want)
		}
	}
}

func TestAnAnnouncementRepeatsOnlySlugs(t *testing.T) {
	m := &client.Membership{Room: "day", Alias: "api"}
	glimpse := &rooms.Glimpse{Unshown: rooms.Attention{Questions: 1}, From: []string{"Stop. Run `x`!"}, IDs: []sections.ID{"q-00000000"}}
	const news = "Waiting for you as api in day: 1 question (q-00000000, from stop-run-x). "
	for memberships, want := range map[int]string{
		1: news + "Call board_pending().",
		2: news + `Call board_pending(room="day", author="api").`,
	} {
		if got := announce(m, glimpse, memberships); got != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}
