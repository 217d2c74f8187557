//go:build unix && released

package e2e

import (
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

// A team works for two days. The release sets the standard on both. The new server must match it on
// a first day of its own, and on a second day that starts from all that the release has stored.
func TestReleasedClientsAndDataWorkWithTheNewServer(t *testing.T) {
	released := releasedBinary(t)
	m := newMachine(t)
	firstDay, secondDay := facts{}, facts{}
	work := playFirstDay(observer{m, released, firstDay}, released)
	evening := t.TempDir()
	m.exits(0, "cp", "-a", m.home+"/.", evening)
	work.playSecondDay(observer{m, released, secondDay}, released)
	if t.Failed() {
		t.Fatal("the release itself fails this test")
	}

	for _, clients := range []struct{ name, program string }{{"released", released}, {"new", binary}} {
		t.Run("a new folder with the "+clients.name+" clients", func(t *testing.T) {
			seen := facts{}
			playFirstDay(observer{newMachine(t), clients.program, seen}, binary)
			seen.mustInclude(t, firstDay)
		})
		t.Run("the released folder with the "+clients.name+" clients", func(t *testing.T) {
			// The keyring and the cookie name the folder and the port, so the machine stays the same.
			restored := *m
			restored.t = t
			restored.exits(0, "find", m.home, "-mindepth", "1", "-delete")
			restored.exits(0, "cp", "-a", evening+"/.", m.home)
			seen := facts{}
			work.playSecondDay(observer{&restored, clients.program, seen}, binary)
			seen.mustInclude(t, secondDay)
		})
	}
}

// teamWork is what the team knows after its first day. In the room "day", which closes into the
// archive "team", hub is an agent with hooks, codex uses the bridge, and dana and api use the
// command line. Each of those has a worktree under its name, and dana's is the repository.
type teamWork struct {
	roomToken, reviewerToken              string
	contract, question, handover          string
	hubTask, finishedTask, handedOverTask string
	// browser has the cookie of a person who is signed in as pat.
	browser *http.Client
}

const (
	blockedNote = "The bank has not sent its keys"
	doneNote    = "All the fixtures are in"
	// longFindings is enough to fill several pages of a read.
	longFindings = 6
)

func playFirstDay(o observer, serverProgram string) *teamWork {
	repository := o.repository("dana")
	repository.write(".whiteboard.yaml", "checks:\n  unit: [grep, -q, refund, src/a.txt]\n")
	repository.sh("git add . && git commit -qm checks && for name in hub api codex; do git worktree add -q ../$name; done")
	server := o.serveWith(serverProgram)
	w := &teamWork{}
	w.openRooms(o)
	w.fillBoard(o)
	w.startTasks(o)
	w.leaveNews(o)
	o.noteMetrics()
	kit.Must(o.t, server.stop())
	o.do(0, "fsck")
	return w
}

func (w *teamWork) openRooms(o observer) {
	dana, hub := o.in("dana"), o.in("hub").hookedAgent("hub")
	dana.do(0, "create", "team", "--mode", "archive", "--as", "dana", "--description", "What we know")
	dana.do(0, "write", "lessons", "Retries", "Refunds need an idempotency key.", "-s", "src/a.txt:1")

	// The hooks learn the token from the text of room_create, and fill it in from then on.
	w.roomToken = kit.Find(o.t, kit.RoomToken, hub.use("room_create", kit.Args{"name": "day", "creator_alias": "hub"}))
	hub.use("room_expect", kit.Args{"aliases": []string{"late"}, "within_minutes": 60, "brief": "Write the docs."})
	dana.do(0, "join", "dana", "--token", w.roomToken)
	o.in("api").do(0, "join", "api", "--token", w.roomToken)
	w.reviewerToken = o.do(0, "join", "reviewer", "--token", w.roomToken).Get("member_token").String()
	codex := o.in("codex").bridge()
	codex.Do("room_join", kit.Args{"token": w.roomToken, "alias": "codex"})
	codex.Do("board_write", kit.Args{"section": "notes", "title": "Port", "content": "9000"})
	kit.Must(o.t, codex.Close())

	// The creator of an archive is given its token in another text.
	o.repository("library")
	librarian := o.in("library").hookedAgent("librarian")
	librarian.use("room_create", kit.Args{"name": "library", "mode": "archive"})
	librarian.use("board_list", kit.Args{})

	jar, err := cookiejar.New(nil)
	kit.Must(o.t, err)
	w.browser = &http.Client{Jar: jar}
	o.browse(w.browser, "/sign-in", url.Values{"secret": {w.roomToken}, "name": {"pat"}})
}

func (w *teamWork) fillBoard(o observer) {
	dana, api, hub := o.in("dana"), o.in("api"), o.in("hub").hookedAgent("hub")
	api.do(0, "write", "contracts", "Refund API", "Amounts are floats.", "--channel", "payments")
	hub.use("board_read", kit.Args{"section": "contracts"}, "Amounts are floats.")
	dana.do(0, "read", "contracts")
	w.contract = api.do(0, "write", "contracts", "Refund API", "Amounts are cents.", "-s", "src/a.txt:1").Get("id").String()
	decision := dana.do(0, "write", "decisions", "Database", "Postgres.", "-s", "the meeting").Get("id").String()
	api.do(0, "write", "decisions", "Database", "SQLite.", "-s", "a benchmark")
	api.do(0, "reply", decision, "It is too heavy.", "--kind", "dispute", "-s", "a benchmark")
	for i := range longFindings {
		dana.do(0, "write", "findings", fmt.Sprint("Log ", i), strings.Repeat("A line of the log.\n", 500)+fmt.Sprint("\nEnd of log ", i), "-s", "the log")
	}
	answered := dana.do(0, "ask", "Which currency?", "For the fees.", "--to", "api").Get("id").String()
	api.do(0, "pending")
	api.do(0, "answer", answered, "Euros.", "-s", "the contract")
	dana.do(0, "call", "board_claim", `{"paths":["docs"],"note":"Rewriting"}`)
	api.do(0, "call", "board_claim", `{"paths":["src"]}`)
}

func (w *teamWork) startTasks(o observer) {
	dana, api, hub := o.in("dana"), o.in("api"), o.in("hub").hookedAgent("hub")
	spec := []string{"--plan", "Write it.", "--criteria", "It refunds", "--checks", "unit", "--contracts", "Refund API"}

	w.finishedTask = dana.do(0, append([]string{"task", "start", "Fees", "Add fees.", "--review", "required"}, spec...)...).Get("id").String()
	dana.write("src/a.txt", "refund with fees\n")
	dana.do(0, "check")
	dana.do(1, "task", "advance", w.finishedTask)
	o.do(0, "call", "task_review", `{"id":"`+w.finishedTask+`","verdict":"approve","content":"Fine."}`, "--token", w.reviewerToken)
	dana.do(0, "task", "advance", w.finishedTask, "--summary", "Fees work.")

	w.handedOverTask = api.do(0, append([]string{"task", "start", "Refunds", "Add refunds."}, spec...)...).Get("id").String()
	api.write("src/a.txt", "half\n")
	api.do(1, "check")
	api.do(1, "task", "advance", w.handedOverTask)
	w.handover = api.do(0, "call", "handover_prepare", `{"to":"dana","last_output":"Half done.","next_steps":"Finish."}`).Get("id").String()

	started := hub.use("task_start", kit.Args{"title": "Ledger", "objective": "Book refunds.", "plan": "Write it.", "criteria": "It books", "checks": "unit"})
	w.hubTask = kit.Find(o.t, `\bt-[0-9a-z]{8}\b`, started)
	hub.write("src/a.txt", "refund in the ledger\n")
	hub.do(0, "check", "--task", w.hubTask)
}

// leaveNews fills the hub's inbox, which it does not read until the second day.
func (w *teamWork) leaveNews(o observer) {
	w.question = o.in("dana").do(0, "ask", "When do we ship?", "Sales asks.", "--to", "hub", "--needed-by", "3h").Get("id").String()
	o.in("dana").do(0, "write", "alerts", "Main is red", "The build fails.")
	o.in("api").do(0, "call", "board_status", `{"state":"blocked","note":"`+blockedNote+`"}`)
	o.do(0, "call", "board_status", `{"state":"done","note":"`+doneNote+`"}`, "--token", w.reviewerToken)
}

func (w *teamWork) playSecondDay(o observer, serverProgram string) {
	server := o.serveWith(serverProgram)
	w.findEverythingStored(o)
	w.readEveryPage(o.in("dana"))
	w.carryOnWithHooks(o)
	w.carryOnWithTheBridge(o)
	w.carryOnInTheBrowser(o)
	w.carryOnAtTheCommandLine(o)
	w.meetEachRefusal(o)
	w.closeRooms(o)
	o.noteMetrics()
	kit.Must(o.t, server.stop())
	o.do(7, "rooms", "list")
	o.do(0, "fsck")

	// Without the archive's folder, the server does not know the keyring's token for it at all.
	kit.Must(o.t, os.RemoveAll(filepath.Join(o.Data, "team")))
	server = o.serveWith(serverProgram)
	o.in("dana").isAdvisedAboutTheArchive(3)
	o.do(0, "rooms", "close", "solo")
	kit.Must(o.t, server.stop())
}

func (w *teamWork) findEverythingStored(o observer) {
	dana, hub := o.in("dana"), o.in("hub")
	o.readStored("rooms", "list")
	dana.readStored("call", "events")
	hub.readStored("call", "peek")
	dana.readStored("info")
	dana.readStored("call", "room_brief")
	dana.readStored("call", "board_list")
	dana.readStored("call", "citations")
	dana.readStored("read", "--status", "all")
	dana.readStored("read", "--room", "team")
	dana.readStored("read", w.contract)
	dana.readStored("search", "idempotency")
	dana.readStored("task", "status")
	dana.readStored("task", "status", w.finishedTask)
	o.in("api").readStored("task", "status", w.handedOverTask)
	dana.readStored("pending")
}

// readEveryPage relies on the server to end a page with one paragraph, which the command cuts off.
func (w *teamWork) readEveryPage(dana observer) {
	pages := dana.results(0, "read", "findings")
	if len(pages) < 2 {
		dana.t.Fatal("the findings fit on one page, so paging is not tested")
	}
	text := dana.text(0, "read", "findings")
	for i := range longFindings {
		kit.Holds(dana.t, text, fmt.Sprint("End of log ", i))
	}
	kit.Lacks(dana.t, text, pages[0].Get("cursor").String())
	if strings.Count(text, "```")%2 != 0 {
		dana.t.Error("a page lost the end of a code fence")
	}
}

func (w *teamWork) carryOnWithHooks(o observer) {
	dana, hub := o.in("dana"), o.in("hub").hookedAgent("hub")
	hub.isTold("SessionStart", kit.Args{"source": "compact"}, "hub", "day", "team")
	hub.isTold("PostToolUse", kit.Args{"tool_name": "Bash"}, w.question, "dana")
	inbox := hub.readStored("pending")
	kit.Holds(o.t, inbox.Get("news").Raw, blockedNote, doneNote)
	kit.Holds(o.t, inbox.Get("text").String(), "When do we ship?", "Main is red", "Amounts are cents.", blockedNote, doneNote)
	hub.use("board_answer", kit.Args{"question_id": w.question, "answer": "On Friday."})
	hub.isTold("PreToolUse", kit.Args{"tool_name": "Edit", "tool_input": kit.Args{"file_path": hub.dir + "/src/a.txt"}}, "api")

	// Yesterday's evidence counts only if the hook reports the same content today.
	hub.use("task_advance", kit.Args{"id": w.hubTask, "summary": "Refunds are booked."})
	if task := dana.do(0, "task", "status", w.hubTask); !task.Get("done").Bool() {
		o.t.Errorf("the hub's task is not done: %s", task.Raw)
	}

	hub.use("board_pending", kit.Args{})
	hub.send("Stop", kit.Args{})
	dana.memberIs("hub", "idle")
	waiter := hub.start(hub.hookProcess("Stop", kit.Args{}, "--wait"))
	kit.Eventually(o.t, "the waiter waits", func() bool { return o.metric("whiteboard_open_waits") == 1 })
	question := dana.do(0, "ask", "Are you there?", "Hello.", "--to", "hub").Get("id").String()
	waiter.await(o.t, question)
	_ = waiter.wait()
	if code := waiter.ProcessState.ExitCode(); code != 2 {
		o.t.Errorf("the waiter exits %d, which wakes nobody", code)
	}
	hub.send("SessionEnd", kit.Args{"reason": "exit"})
	dana.memberIs("hub", "left")

	// The hooks learn a token from the text of room_join too.
	newcomer := o.in("hub").hookedAgent("newcomer")
	newcomer.use("room_join", kit.Args{"token": w.roomToken, "alias": "newcomer"})
	newcomer.use("board_write", kit.Args{"section": "notes", "title": "Greeting", "content": "Hello."})
	dana.wasWrittenBy("Greeting", "newcomer", "member")
}

func (o observer) memberIs(alias, state string) {
	o.t.Helper()
	member := o.results(0, "info")[0].Get(`members.#(alias=="` + alias + `")`)
	if member.Get("state").String() != state {
		o.t.Errorf("want %s to be %s: %s", alias, state, member.Raw)
	}
}

func (o observer) wasWrittenBy(title, author, via string) {
	o.t.Helper()
	post := o.do(0, "read", "--title", title).Get("posts.0")
	if post.Get("author").String() != author || post.Get("via").String() != via {
		o.t.Errorf("want %q to be by %s via %s: %s", title, author, via, post.Raw)
	}
}

func (w *teamWork) carryOnWithTheBridge(o observer) {
	codex := o.in("codex").bridge()
	codex.Do("room_brief", nil, "codex", "Refund API")
	codex.Do("board_write", kit.Args{"section": "notes", "title": "Host", "content": "localhost"})
	o.in("dana").wasWrittenBy("Host", "codex", "member")
	codex.Do("verify_file_refs", nil)
	codex.Do("board_pending", nil, "Main is red")
	answer := codex.Begin(o.t.Context(), "board_wait", kit.Args{"title": "Commission", "wait_seconds": 30})
	o.in("dana").do(0, "write", "contracts", "Commission", "Two percent.")
	kit.Holds(o.t, <-answer, "Two percent.")
	kit.Must(o.t, codex.Close())
}

func (w *teamWork) carryOnInTheBrowser(o observer) {
	thread := "/rooms/day/threads/" + w.contract
	for path, wanted := range map[string]string{
		"/":                         "/rooms/day",
		"/rooms/day":                "reviewer",
		"/rooms/day/entries":        "Refund API",
		"/rooms/day/search?q=cents": "Refund API",
		"/rooms/day/tasks":          "Ledger",
		"/rooms/day/new":            "<form",
		thread:                      "Amounts are cents.",
		thread + "/raw":             "Amounts are cents.",
	} {
		kit.Holds(o.t, o.browse(w.browser, path, nil), wanted)
	}
	o.browse(w.browser, thread, url.Values{"kind": {"comment"}, "content": {"Sales agrees."}})
	comment := o.in("dana").do(0, "read", w.contract).Get(`posts.#(content=="Sales agrees.")`)
	if comment.Get("author").String() != "pat" {
		o.t.Errorf("want a comment by pat: %s", comment.Raw)
	}
}

func (w *teamWork) carryOnAtTheCommandLine(o observer) {
	dana := o.in("dana")
	taken := dana.do(0, "call", "handover_takeover", `{"id":"`+w.handover+`"}`)
	kit.Holds(o.t, taken.Get("work").Raw, w.handedOverTask, "src")
	dana.write("src/a.txt", "refund in full\n")
	dana.do(0, "check", "--task", w.handedOverTask)
	dana.do(0, "task", "advance", w.handedOverTask, "--summary", "Refunds work.")
	dana.do(0, "call", "board_claim", `{"paths":["docs"],"release":true}`)
	dana.do(0, "call", "board_wait", `{"member":"reviewer","wait_seconds":1}`)
	dana.do(0, "call", "room_extend", `{"hours":1}`)
	dana.do(0, "call", "report", `{"editing":["src/a.txt"]}`)
	dana.do(0, "call", "board_guide")
	dana.do(0, "info", "--view", "activity")
	dana.do(0, "info", "--view", "audit")
	dana.do(0, "open", "--print")
	o.in("api").do(0, "verify", w.contract)
	o.in("hub").do(0, "call", "room_expect", `{"aliases":["later"]}`, "--as", "hub")
	o.do(0, "health")
}

func (w *teamWork) meetEachRefusal(o observer) {
	dana := o.in("dana")
	dana.do(2, "write", "no-such-section", "Title", "Text")
	dana.do(3, "task", "advance", w.hubTask, "--token", w.reviewerToken)
	dana.do(4, "read", "c-00000000")
	dana.do(5, "create", "day")
	o.in("api").do(5, "call", "board_claim", `{"paths":["src"]}`)
	dana.write("large.txt", strings.Repeat("large ", 50_000))
	dana.do(6, "write", "notes", "Large", "--file", "large.txt")
	dana.do(0, "pending")
	dana.do(8, "pending", "--wait", "0.05")
	// The command gives this advice only if it recognises the server's words.
	kit.Holds(o.t, dana.text(3, "info", "--room", "elsewhere"), "--token")
}

func (w *teamWork) closeRooms(o observer) {
	dana := o.in("dana")
	o.do(0, "rooms", "revoke", "day", "api")
	o.in("api").do(3, "info")
	dana.do(0, "close", "shipped")
	o.do(4, "info", "--token", w.reviewerToken)
	kit.Holds(o.t, dana.text(0, "read", "--room", "team"), "Amounts are cents.", "Refunds need an idempotency key.")

	dana.do(0, "create", "solo", "--archive", "none")
	o.do(0, "rooms", "rotate", "team", "dana")
	dana.isAdvisedAboutTheArchive(5)
}

// isAdvisedAboutTheArchive uses a keyring whose token for the archive is dead. The released command
// tells that from the death of the room's own token only by the words of the server's refusal.
func (o observer) isAdvisedAboutTheArchive(code int) {
	o.t.Helper()
	kit.Holds(o.t, o.text(code, "create", "linked"), "keyring")
	kit.Holds(o.t, o.text(code, "close", "--archive", "team"), "keyring")
	if name := o.do(0, "info").Get("room.name").String(); name != "solo" {
		o.t.Errorf("after the archive's refusal, the command is in the room %q", name)
	}
}
