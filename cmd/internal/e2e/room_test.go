//go:build unix

package e2e

import (
	"regexp"
	"strings"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

func TestARoomFromCreationThroughACrashToItsClose(t *testing.T) {
	for _, revision := range []string{kit.Newest, kit.Older} {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t, "LOG_LEVEL=debug")
			first := m.serve()
			kit.Holds(t, first.printed.String(), m.URL, m.Data, "claude mcp add --scope user --transport http whiteboard "+m.URL+"/mcp")
			hub := m.Agent(t, revision)
			worker := m.Agent(t, revision)
			if agreed := hub.InitializeResult().ProtocolVersion; agreed != revision {
				t.Fatalf("the revision is %s", agreed)
			}
			created := hub.Do("room_create", kit.Args{"name": "Payments Risk", "moderator_only_close": true})
			moderator := kit.Find(t, kit.MemberToken, created)
			room := kit.Find(t, kit.RoomToken, created)
			member := kit.Find(t, kit.MemberToken, worker.Do("room_join", kit.Args{"token": room, "alias": "api"}))
			worker.Do("board_write", kit.Args{"token": member, "section": "contracts", "title": "POST /payments", "content": "Cents. " + room}, "created", "masked")
			hub.Do("board_read", kit.Args{"token": moderator}, "Cents.")

			inbox := hub.Begin(t.Context(), "board_pending", kit.Args{"token": moderator, "wait_seconds": 50})
			answer := worker.Begin(t.Context(), "board_ask", kit.Args{"token": member, "to": "context-oracle", "title": "Which currency?", "content": "?", "wait_seconds": 50})
			question := kit.Find(t, `q-\w{8}`, <-inbox)
			hub.Do("board_answer", kit.Args{"token": moderator, "question_id": question, "answer": "Euros."})
			kit.Holds(t, <-answer, "Euros.")

			kit.Holds(t, m.exits(1, "whiteboard", "serve", "--port", "0"), "another whiteboard server is using it")
			first.kill()
			second := m.serve()
			worker.Do("board_read", kit.Args{"token": member}, "Cents.", "Which currency?", "[answered]", "Euros.")
			m.exits(1, "grep", "-rE", "wb[rm]_[a-z2-7]{26}", m.Data)
			kit.Holds(t, m.run("fsck"), "posts 3, damaged 0")

			worker.Do("board_pending", kit.Args{"token": member})
			open := worker.Begin(t.Context(), "board_pending", kit.Args{"token": member, "wait_seconds": 50})
			hub.Do("room_close", kit.Args{"token": moderator, "reason": "shipped"})
			kit.Holds(t, <-open, "closed by context-oracle", "shipped")
			m.sh("test ! -e data/payments-risk")
			kit.Must(t, second.stop())
			logs := kit.Holds(t, first.printed.String()+second.printed.String(), `"operation":"board_write"`)
			kit.Lacks(t, logs, "wbm_", "wbr_", "Cents", "Euros")
		})
	}
}

func TestFiveAreExpectedAndTheLeadLearnsEachOnesState(t *testing.T) {
	t.Parallel()
	m := newMachine(t, "SILENT_AFTER_MINUTES=0.05")
	server := m.serve()
	lead, _ := m.Create(t, kit.Args{"name": "fan-out"})
	hub := m.Agent(t, kit.Newest)
	prompts := hub.Do("room_expect", kit.Args{"token": lead, "aliases": "a,b,c,d,e", "within_minutes": 0.05})
	tokens := regexp.MustCompile(kit.MemberToken).FindAllString(prompts, -1)
	waiting := func(token, tool, arguments string) *process {
		return m.start(m.command("whiteboard", "call", tool, arguments, "--token", token))
	}
	m.run("call", "board_claim", `{"paths":"src"}`, "--token", tokens[0])
	waiting(tokens[0], "board_pending", `{"wait_seconds":600}`)
	doomed := waiting(tokens[2], "board_pending", `{"wait_seconds":600}`)
	waiting(tokens[4], "board_wait", `{"title":"Test-mode API","from":"a","wait_seconds":600}`)
	for _, alias := range []string{"a", "c", "e"} {
		m.AwaitState(t, lead, alias, "waiting")
	}
	doomed.kill()

	news := hub.Do("board_pending", kit.Args{"token": lead, "wait_seconds": 30})
	for !strings.Contains(news, "c has been silent") || !strings.Contains(news, "b never started") {
		news += hub.Do("board_pending", kit.Args{"token": lead, "wait_seconds": 30}, "## News")
		if t.Failed() {
			return
		}
	}
	if strings.Count(news, "never started.") != 2 || !strings.Contains(news, "d never started") {
		t.Errorf("each is told once:\n%s", news)
	}
	hub.Do("room_info", kit.Args{"token": lead}, `2 of 5 never started: b, d. e waits on a for "Test-mode API". c has been silent`,
		"- a: waiting", "- b: never-started", "- c: silent", "- d: never-started", `- e: waiting for "Test-mode API" from a`)

	kit.Must(t, server.stop())
	m.serve("--silent-after-minutes", "10")
	hub.Do("room_info", kit.Args{"token": lead}, "## Members (6)", `"src" by a`, "e waits on a")
}

func TestTheDemoPlaysEverySceneAndLeavesNothing(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.sh("mkdir tmp")
	m.env = append(m.env, "TMPDIR="+m.home+"/tmp")
	kit.Holds(t, m.run("demo"), "EUR and USD at launch.", "[contested: see", "track-ledger never started", "whiteboard check",
		"This edit changes lines that are cited by decision d-", "The edit was not made.", "data/team/contracts/")
	served := m.start(m.command("whiteboard", "demo", "--serve")).await(t, "/enter/")
	kit.Must(t, served.stop())
	m.sh("rmdir tmp; test ! -e .config")
}

func TestHealthAndDoctorNameAMovedDataFolder(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.serve()
	m.sh("mv data old; mkdir data")
	kit.Holds(t, m.exits(1, "whiteboard", "health"), "moved or replaced")
	kit.Holds(t, m.exits(1, "whiteboard", "doctor"), "moved or replaced", "Move the folder back")
	m.sh("rmdir data; mv old data")
	m.run("health")
}
