//go:build browser

package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"

	kit "whiteboard/cmd/internal/testkit"
)

// isInView reports whether all of an element is on the screen.
func (b browser) isInView(selector string) bool {
	b.t.Helper()
	return b.eval(`((box) => box.height > 0 && box.top >= 0 && box.left >= 0 && box.bottom <= innerHeight && box.right <= innerWidth)(document.querySelector(`+quoted(selector)+`).getBoundingClientRect())`) == "true"
}

func TestUpdatesGoOnUnderASelectionAFocusAndAChoice(t *testing.T) {
	t.Parallel()
	running, b := kit.Serve(t), newBrowser(t)
	hub, room := running.Create(t, kit.Args{"name": "r"})
	write := func(title, content string) string {
		return kit.Find(t, kit.ID, running.Do(t, "board_write", kit.Args{"token": hub, "section": "contracts", "title": title, "content": content}))
	}
	first := write("API", "one")
	b.signIn(running.URL, room, "dana")

	b.eval(`getSelection().setBaseAndExtent(document.querySelector(".verdict p").firstChild, 0, document.querySelector(".verdict p").firstChild, 6)`)
	running.Do(t, "board_status", kit.Args{"token": room, "author": "ann", "state": "done"})
	b.await(".verdict", "ann")
	kit.Holds(t, b.eval("getSelection()"), "Nobody")

	b.eval(`(window.card = document.querySelector(".card")).focus()`)
	write("Newer", "x")
	b.await(".column.contracts", "Newer")
	kit.Holds(t, b.eval("document.activeElement === window.card"), "true")

	write("API", "two")
	b.open(running.URL + "/rooms/r/threads/" + write("API", "three"))
	b.do(chromedp.SetValue(chromedp.CSS("#diff [name=from]"), first))
	b.eval(`document.querySelector("#diff [name=from]").focus()`)
	write("API", "four")
	kit.Eventually(t, "the new revision can be picked", func() bool { return b.eval(`document.querySelector("#diff [name=from]").length`) == "4" })
	kit.Holds(t, b.eval("document.activeElement.value"), first)
}

// freezer is a proxy that can stop answering, as a server that hangs does.
type freezer struct {
	http.ResponseWriter
	frozen *sync.RWMutex
}

func (f freezer) Write(data []byte) (int, error) {
	f.frozen.RLock()
	defer f.frozen.RUnlock()
	return f.ResponseWriter.Write(data)
}

func (f freezer) Unwrap() http.ResponseWriter { return f.ResponseWriter }

func TestAPageSaysInViewThatTheServerHangsOrTheRoomHasEnded(t *testing.T) {
	t.Parallel()
	running := kit.Serve(t)
	target, err := url.Parse(running.URL)
	kit.Must(t, err)
	var frozen sync.RWMutex
	proxy := httputil.NewSingleHostReverseProxy(target)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { proxy.ServeHTTP(freezer{w, &frozen}, r) }))
	t.Cleanup(front.Close)
	b := newBrowser(t)
	hub, room := running.Create(t, kit.Args{"name": "r"})
	b.do(chromedp.EmulateViewport(375, 300))
	b.signIn(front.URL, room, "dana")
	b.eval("scrollTo(0, 400)")

	frozen.Lock()
	thaw := sync.OnceFunc(frozen.Unlock)
	defer thaw()
	kit.Eventually(t, "the page says that the server hangs", func() bool { return b.isInView("#offline") })
	thaw()
	running.Do(t, "board_status", kit.Args{"token": hub, "state": "working", "note": "Back"})
	kit.Eventually(t, "the page recovers", func() bool { return !b.isInView("#offline") })
	running.Do(t, "room_close", kit.Args{"token": hub})
	kit.Eventually(t, "the page says that the room has ended", func() bool { return b.isInView("#ended") })
	kit.Holds(t, b.eval("scrollY > 200"), "true")
}

func TestAPageGoesOnWhenItsRoomsFolderReturns(t *testing.T) {
	t.Parallel()
	running, b := kit.Serve(t), newBrowser(t)
	hub, room := running.Create(t, kit.Args{"name": "r"})
	b.signIn(running.URL, room, "dana")
	folder := filepath.Join(running.Data, "r")
	away := filepath.Join(t.TempDir(), "r")

	kit.Must(t, os.Rename(folder, away))
	kit.Eventually(t, "the page says that the room has ended", func() bool { return b.isInView("#ended") })
	kit.Must(t, os.Rename(away, folder))
	kit.Eventually(t, "the page recovers", func() bool { return !b.isInView("#ended") })
	running.Do(t, "board_write", kit.Args{"token": hub, "section": "contracts", "title": "Back again", "content": "x"})
	b.await(".column.contracts", "Back again")
}

func TestThePictureCanBeReadOnAPhoneBelowWhatWaitsForYou(t *testing.T) {
	t.Parallel()
	running, b := kit.Serve(t), newBrowser(t)
	hub, room := running.Create(t, kit.Args{"name": "r"})
	worker := func(number int) string { return fmt.Sprint("payments-service-worker-", number) }
	for number := 1; number <= 12; number++ {
		blocker := "context-oracle"
		if number > 1 && number <= 5 {
			blocker = worker(number - 1)
		}
		running.Do(t, "board_wait", kit.Args{"token": room, "author": worker(number), "title": fmt.Sprint("Part ", number), "from": blocker, "wait_seconds": 0})
	}
	b.signIn(running.URL, room, "dana")
	running.Do(t, "board_ask", kit.Args{"token": hub, "to": "human", "title": "Which currency?", "content": "?"})
	b.await(".for-you", "Which currency?")
	for _, width := range []int64{375, 1280} {
		b.do(chromedp.EmulateViewport(width, 667))
		kit.Holds(t, b.text(".waits .member")+"\n", worker(1)+"\n", worker(5), worker(12))
		const unreadable = `[...document.querySelectorAll(".waits .member")].filter((e) => { const box = e.getBoundingClientRect(); return box.left < 0 || box.right > innerWidth || box.height < 20 }).map((e) => e.innerText)`
		if names := b.eval(unreadable); names != "" || !b.isInView(".for-you") {
			t.Errorf("at %d pixels, what waits for you or these are out of view: %s", width, names)
		}
	}
	b.inspect("crowd")
}

func TestAGuestWhoIsRevokedOnAnOpenPageIsToldWhy(t *testing.T) {
	t.Parallel()
	running, b := kit.Serve(t), newBrowser(t)
	hub, _ := running.Create(t, kit.Args{"name": "r"})
	token := kit.Find(t, kit.MemberToken, running.Do(t, "invite", kit.Args{"token": hub, "name": "auditor", "read_only": true}))
	b.signIn(running.URL, token, "auditor")
	// Ctrl-Enter is the last thing that live.js sets up, so it works only if the whole script has run.
	b.open(running.URL + "/rooms/r/search")
	b.eval(`document.querySelector("main form").addEventListener("submit", (event) => { event.preventDefault(); window.sent = true; })`)
	b.eval(`document.querySelector("main [name=q]").dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true }))`)
	kit.Holds(t, b.eval("window.sent"), "true")

	running.Do(t, "rooms_revoke", kit.Args{"token": operatorKey(t, running), "room": "r", "member": "auditor"})
	b.await("#ended:not([hidden])", "has ended")
	b.follow("#ended a")
	kit.Lacks(t, kit.Holds(t, b.text("main"), "no longer works", "Sign in"), "One board")
}
