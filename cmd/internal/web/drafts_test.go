//go:build browser

package web_test

import (
	"net/url"
	"strconv"
	"testing"

	"github.com/chromedp/chromedp"

	"whiteboard/cmd/internal/config"
	kit "whiteboard/cmd/internal/testkit"
)

// desk is a room, with a real browser signed in to it as dana.
type desk struct {
	browser
	server    *kit.Server
	hub, room string
}

func newDesk(t *testing.T) desk {
	d := desk{browser: newBrowser(t), server: kit.Serve(t)}
	d.hub, d.room = d.server.Create(t, kit.Args{"name": "r"})
	d.signIn(d.server.URL, d.room, "dana")
	return d
}

// post makes a call as an agent, and returns the first id in its result.
func (d desk) post(author, operation string, args kit.Args) string {
	d.t.Helper()
	args["token"] = d.room
	args["author"] = author
	return kit.Find(d.t, kit.ID, d.server.Do(d.t, operation, args))
}

func (d desk) openThread(id string) { d.t.Helper(); d.open(d.server.URL + "/rooms/r/threads/" + id) }

func (b browser) press(selector string) { b.t.Helper(); b.do(chromedp.Click(chromedp.CSS(selector))) }

// pick chooses an option of a list.
func (b browser) pick(selector, value string) {
	b.t.Helper()
	b.do(chromedp.SetValue(chromedp.CSS(selector), value))
}

// holdsValues checks what a form would send, given as name=value.
func (b browser) holdsValues(form string, wanted ...string) {
	b.t.Helper()
	sent := b.eval(`[...new FormData(document.querySelector(` + quoted(form) + `))].map((pair) => "<" + pair.join("=") + ">").join("")`)
	for _, pair := range wanted {
		kit.Holds(b.t, sent, "<"+pair+">")
	}
}

// serveAgain starts a stopped server on the same folder and port.
func serveAgain(t *testing.T, stopped *kit.Server) *kit.Server {
	address, err := url.Parse(stopped.URL)
	kit.Must(t, err)
	port, err := strconv.Atoi(address.Port())
	kit.Must(t, err)
	return kit.Serve(t, func(settings *config.Config) {
		settings.Port = port
		settings.Store.Path = stopped.Data
	})
}

func TestADraftSurvivesAnythingShortOfSendingIt(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.post("ann", "board_write", kit.Args{"section": "contracts", "title": "Fees", "content": "One."})
	contract := d.post("ann", "board_write", kit.Args{"section": "contracts", "title": "Fees", "content": "Two."})
	d.openThread(contract)
	d.press("#kind-dispute")
	d.fill("content", "Too high.")
	d.fill("sources", "the minutes")
	reply := []string{"kind=dispute", "content=Too high.", "sources=the minutes"}

	d.follow("#diff button")
	d.holdsValues("#reply", reply...)
	d.do(chromedp.Reload())
	d.holdsValues("#reply", reply...)
	d.eval("sessionStorage.clear()") // as in a new tab
	d.openThread(contract)
	d.holdsValues("#reply", reply...)

	d.server.Stop()
	d.press("#reply button.primary")
	d.await("#reply", "Nothing was sent")
	d.holdsValues("#reply", reply...)
	d.server = serveAgain(t, d.server)
	d.follow("#reply button.primary")
	kit.Holds(t, d.text(".type-dispute"), "Too high.", "the minutes")
	d.holdsValues("#reply", "kind=comment", "content=", "sources=")

	editor := d.server.URL + "/rooms/r/new"
	d.open(editor)
	d.pick("[name=section]", "findings")
	d.fill("title", "Limits")
	d.fill("channel", "api")
	d.fill("content", "Ten a second.")
	d.fill("sources", "the log")
	rotated := d.server.Do(t, "rooms_rotate", kit.Args{"token": operatorKey(t, d.server), "room": "r"})
	d.follow("main button.primary")
	kit.Holds(t, d.text("main"), "What you wrote was not posted")
	d.fill("secret", kit.Find(t, kit.RoomToken, rotated))
	d.do(chromedp.SetValue(chromedp.CSS("main [name=name]"), "dana"))
	d.follow("main button.primary")
	d.holdsValues("#editor", "section=findings", "title=Limits", "channel=api", "content=Ten a second.", "sources=the log")
	d.follow("main button.primary")
	kit.Holds(t, d.text("h1"), "Limits")
	d.open(editor)
	d.holdsValues("#editor", "title=", "content=")
}

func TestADraftHoldsNoSecretAndCanBeDiscarded(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.open(d.server.URL)
	d.fill("secret", "a password")
	d.fill("name", "erin")
	d.open(d.server.URL + "/rooms/r/new")
	d.fill("content", "Use "+d.room)
	stored := d.eval("JSON.stringify([localStorage, sessionStorage])")
	kit.Lacks(t, kit.Holds(t, stored, "erin", "Use wbr_"), "a password", d.room)

	d.do(chromedp.Reload())
	d.press(".draft-note button")
	d.holdsValues("#editor", "content=")
	d.do(chromedp.Reload())
	d.holdsValues("#editor", "content=")
}

func TestThreadsLeftOutOfACloseStayLeftOutAfterAReload(t *testing.T) {
	t.Parallel()
	d := desk{browser: newBrowser(t), server: kit.Serve(t)}
	_, archive := d.server.Create(t, kit.Args{"name": "team", "mode": "archive"})
	d.hub, d.room = d.server.Create(t, kit.Args{"name": "r", "archive": "team", "archive_token": archive})
	d.signIn(d.server.URL, d.hub, "dana")
	saved := d.post("ann", "board_write", kit.Args{"section": "decisions", "title": "Cents", "content": "Whole ones."})
	omitted := d.post("ann", "board_write", kit.Args{"section": "decisions", "title": "Lunch", "content": "At noon."})
	d.open(d.server.URL + "/rooms/r/close")
	d.press(`[name=omit][value="` + omitted + `"]`)
	d.press("[name=sure]")

	d.open(d.server.URL + "/rooms/r/close")
	ticked := d.eval(`[...document.querySelectorAll("main :checked")].map((box) => box.name + "=" + box.value).join()`)
	kit.Lacks(t, kit.Holds(t, ticked, "omit="+omitted), saved, "sure")
}
