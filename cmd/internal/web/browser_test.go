//go:build browser

package web_test

import (
	"context"
	"encoding/json"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	kit "whiteboard/cmd/internal/testkit"
)

// chromium is the one process that all tests share, since it takes seconds to start.
var chromium struct {
	once  sync.Once
	first context.Context //nolint:containedctx // chromedp's handle is a context
	err   error
	stop  func()
}

func TestMain(m *testing.M) {
	m.Run()
	if chromium.stop != nil {
		chromium.stop()
	}
}

func startChromium(program string) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-gpu", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.WSURLReadTimeout(time.Minute))
	allocated, release := chromedp.NewExecAllocator(context.Background(), options...)
	first, closeFirst := chromedp.NewContext(allocated)
	chromium.first = first
	chromium.stop = func() { closeFirst(); release() }
	chromium.err = chromedp.Do(first)
}

// browser is a tab of real Chromium, with cookies and storage of its own.
type browser struct {
	t   *testing.T
	tab context.Context //nolint:containedctx // chromedp's handle is a context
}

func newBrowser(t *testing.T) browser {
	program := kit.Need(t, "chromium", "chromium-browser", "google-chrome")
	chromium.once.Do(func() { startChromium(program) })
	kit.Must(t, chromium.err)
	limited, stop := context.WithTimeout(chromium.first, 3*time.Minute)
	tab, closeTab := chromedp.NewContext(limited, chromedp.WithNewBrowserContext())
	t.Cleanup(func() { closeTab(); stop() })
	return browser{t, tab}
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	kit.Must(b.t, chromedp.Do(b.tab, steps...))
}

func (b browser) open(address string) { b.t.Helper(); b.do(chromedp.Navigate(address)) }

// eval returns an expression's value as text.
func (b browser) eval(expression string) string {
	b.t.Helper()
	value, err := chromedp.Run(b.tab, chromedp.Evaluate[string]("String("+expression+")"))
	kit.Must(b.t, err)
	return value
}

func quoted(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}

// text returns what the matching elements show.
func (b browser) text(selector string) string {
	b.t.Helper()
	return b.eval(`[...document.querySelectorAll(` + quoted(selector) + `)].map((e) => e.innerText).join("\n")`)
}

func (b browser) await(selector, wanted string) {
	b.t.Helper()
	kit.Eventually(b.t, selector+" shows "+wanted, func() bool { return strings.Contains(b.text(selector), wanted) })
}

func (b browser) fill(name, text string) {
	b.t.Helper()
	b.do(chromedp.SendKeys(chromedp.CSS("main [name="+name+"]"), text))
}

// follow clicks what loads another page.
func (b browser) follow(selector string) {
	b.t.Helper()
	b.eval("document.querySelector(" + quoted(selector) + ").tagName") // fails at once if there is none
	_, err := chromedp.RunResponse(b.tab, chromedp.Click(chromedp.CSS(selector)))
	kit.Must(b.t, err)
}

func (b browser) signIn(address, token, name string) {
	b.t.Helper()
	b.open(address)
	b.fill("secret", token)
	b.fill("name", name)
	b.follow("main button.primary")
}

func TestAPersonWatchesARoomAndAnswersAWaitingAgent(t *testing.T) {
	running, b := kit.Serve(t), newBrowser(t)
	b.open(running.URL)
	kit.Holds(t, b.text("main"), "claude mcp add")
	hub, room := running.Create(t, kit.Args{"name": "r"})
	b.signIn(running.URL, room, "Dana")
	b.await(".verdict", "Nobody is stuck")
	kit.Lacks(t, b.eval("location + document.cookie + document.documentElement.outerHTML"), "wbr_", "whiteboard-")

	b.eval("window.neverReloaded = true")
	contract := func(content string) string {
		return kit.Find(t, kit.ID, running.Do(t, "board_write", kit.Args{"token": hub, "section": "contracts", "title": "POST /payments", "content": content}))
	}
	first := contract("amount: float\n\nkept")
	b.await(".column.contracts", "POST /payments")
	answer := running.Agent(t, kit.Newest).Begin(t.Context(), "board_ask", kit.Args{"token": hub, "to": "human", "title": "Which currency?", "content": "?", "wait_seconds": 120})
	b.await(".for-you", "Which currency?")
	kit.Holds(t, b.eval("document.title + window.neverReloaded"), "(1) r", "true")
	kit.Holds(t, b.eval("document.querySelector('.waits').ariaLabel"), "context-oracle waits")

	b.follow(".for-you a")
	question := kit.Find(t, `q-\w{8}`, b.eval("location"))
	b.fill("content", "Eur")
	running.Do(t, "board_reply", kit.Args{"token": room, "author": "other", "id": question, "content": "Meanwhile, a comment."})
	b.await("#posts", "Meanwhile, a comment.")
	b.fill("content", "os.")
	b.follow("#reply button.primary")
	told := <-answer
	if !strings.Contains(told, "Euros.") { // the comment has ended that wait
		kit.Holds(t, told, "Meanwhile")
		told = running.Do(t, "board_pending", kit.Args{"token": hub})
	}
	kit.Holds(t, told, "Euros.", "by dana", "via web", "the word of dana")

	answer = running.Agent(t, kit.Newest).Begin(t.Context(), "board_ask", kit.Args{"token": hub, "to": "human", "title": "And fees?", "content": "?", "wait_seconds": 120})
	b.open(running.URL + "/rooms/r")
	b.await(".for-you", "And fees?")
	b.follow(".for-you a")
	b.fill("content", "None.")
	b.follow("#reply button.primary")
	kit.Holds(t, <-answer, "None.", "via web")

	contract("amount: int\n\nkept")
	contract("amount: cents\n\nkept")
	b.open(running.URL + "/rooms/r")
	b.follow(".column.contracts .card")
	kit.Holds(t, b.text("#diff .removed")+b.text("#diff .added"), "-amount: int", "+amount: cents")
	b.do(chromedp.SetValue(chromedp.CSS("#diff [name=from]"), first))
	b.follow("#diff button")
	kit.Holds(t, b.text("#diff .removed")+b.text("#diff .added"), "-amount: float", "+amount: cents")

	b.do(chromedp.Click(chromedp.CSS(".themes [value=dark]")))
	kit.Holds(t, b.eval("getComputedStyle(document.body).backgroundColor"), "rgb(20, 22, 26)")
	running.Do(t, "room_close", kit.Args{"token": hub})
	b.await("#ended:not([hidden])", "has ended")
}

func TestReadingAndPostingWorkWithoutJavaScript(t *testing.T) {
	running, b := kit.Serve(t), newBrowser(t)
	hub, room := running.Create(t, kit.Args{"name": "r"})
	_, err := chromedp.Call(b.tab, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	kit.Must(t, err)
	b.signIn(running.URL, room, "dana")
	kit.Holds(t, b.eval("typeof refresh"), "undefined")
	b.follow(".heading .primary")
	b.fill("title", "Cents")
	b.fill("content", "| a |\n|---|\n| cell |")
	b.follow("main button.primary")
	kit.Holds(t, b.text(".prose td"), "cell")
	running.Do(t, "board_read", kit.Args{"token": hub}, `"Cents"`, "via web")
}

func TestHostileTextInEveryFieldStaysText(t *testing.T) {
	const hostile = `'"></textarea></title></script><img id=bad src=x onerror=window.bad=1>`
	running, b := kit.Serve(t), newBrowser(t)
	hub, room := running.Create(t, kit.Args{"name": "r", "description": hostile})
	name := strings.ReplaceAll(hostile, "/", "")[:60]
	post := func(tool string, args kit.Args) string {
		args["token"] = hub
		return kit.Find(t, kit.ID, running.Do(t, tool, args))
	}
	body := hostile + "\n\n[link](javascript:window.bad=1) ![image](http://127.0.0.1:1/x.png)\n\n```" + hostile + "\n" + hostile + "\n```"
	entry := kit.Args{"section": "contracts", "title": hostile, "content": "first " + body, "channel": name, "sources": []string{hostile, "javascript:window.bad=1"}}
	post("board_write", entry)
	entry["content"] = body
	contract := post("board_write", entry)
	question := post("board_ask", kit.Args{"title": hostile, "content": body, "to": "human"})
	post("board_answer", kit.Args{"id": question, "answer": body, "sources": hostile})
	task := post("task_start", kit.Args{"title": hostile, "objective": body, "plan": hostile, "criteria": hostile, "checks": "unit"})
	post("evidence", kit.Args{"id": task, "output": hostile, "worktree": kit.Args{"fingerprint": "aaaa", "branch": hostile}, "run": kit.Args{"check": "unit", "command": []string{hostile}}})
	for tool, args := range map[string]kit.Args{
		"board_status": {"state": "blocked", "note": hostile, "branch": hostile}, "board_claim": {"paths": []string{name}, "note": hostile},
		"board_wait": {"title": hostile + "2", "from": "context-oracle", "wait_seconds": 0},
	} {
		args["token"], args["author"] = room, name
		running.Do(t, tool, args)
	}
	unreadable := running.Data + "/r/contracts/<img id=bad src=x>.md"
	kit.Must(t, os.WriteFile(unreadable, []byte("---\nid: <img id=bad src=x>\n---\nx"), 0o600))
	defer func() { kit.Must(t, os.Remove(unreadable)) }()

	b.signIn(running.URL, room, "x"+name)
	b.await("#board", "<img id=bad src=x>.md")
	for _, page := range []string{
		"/", "/rooms/r", "/rooms/r/entries?channel=" + name, "/rooms/r/search?q=" + hostile, "/rooms/r/tasks", "/rooms/r/new?supersedes=" + contract,
		"/rooms/r/threads/" + contract, "/rooms/r/threads/" + contract + "/raw", "/rooms/r/threads/" + question, "/rooms/r/threads/" + task, "/rooms/r/entries?status=" + hostile[20:],
	} {
		b.open(running.URL + page)
		kit.Holds(t, b.text("body")+b.eval(`document.querySelector("textarea")?.value`), "<img id=bad")
		if found := b.eval(`window.bad ?? document.querySelector("#bad, main img, main script, [href^=javascript]")?.outerHTML`); found != "undefined" {
			t.Errorf("%s has %s", page, found)
		}
	}
}
