//go:build browser

package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	kit "whiteboard/cmd/internal/testkit"
)

// slowLink stands between a browser and its server. It withholds the answer to every other
// form, after the server has acted on it, as a slow network does until the second click.
func slowLink(t *testing.T, running *kit.Server, acted chan<- struct{}) string {
	target, err := url.Parse(running.URL)
	kit.Must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	var forms atomic.Int32
	link := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		isForm := r.Method == http.MethodPost && strings.HasPrefix(r.URL.Path, "/rooms")
		if !isForm || forms.Add(1)%2 == 0 {
			proxy.ServeHTTP(w, r)
			return
		}
		proxy.ServeHTTP(httptest.NewRecorder(), r)
		acted <- struct{}{}
		<-r.Context().Done()
	}))
	t.Cleanup(link.Close)
	return link.URL
}

func TestADoubleClickCreatesAndExtendsOnce(t *testing.T) {
	running, acted := kit.Serve(t), make(chan struct{}, 2)
	address := slowLink(t, running, acted)
	b := newBrowser(t)
	doubleClick := func(selector string) {
		var x, y float64
		box := "document.querySelector(" + quoted(selector) + ")"
		b.eval(box + ".scrollIntoView({block: 'center'})")
		_, err := fmt.Sscan(b.eval(box+".getBoundingClientRect().x + ' ' + "+box+".getBoundingClientRect().y"), &x, &y)
		kit.Must(t, err)
		b.do(chromedp.MouseClickXY(x+5, y+5))
		<-acted
		_, err = chromedp.RunResponse(b.tab, chromedp.MouseClickXY(x+5, y+5))
		kit.Must(t, err)
	}
	b.signIn(address, operatorKey(t, running), "dana")
	b.fill("room", "pay")
	b.fill("hours", "5.5")
	doubleClick("main button.primary")
	prompts := b.eval(`[...document.querySelectorAll("textarea")].map((area) => area.value)`)
	hub := kit.Find(t, kit.MemberToken, prompts)
	running.Do(t, "board_list", kit.Args{"token": kit.Find(t, kit.RoomToken, prompts)})

	for extensions := 1; extensions <= 2; extensions++ {
		b.open(address + "/rooms/pay")
		b.eval(`document.querySelector("[action$=extend]").closest("details").open = true`)
		doubleClick("[action$=extend] button")
		activity := running.Do(t, "events", kit.Args{"token": hub})
		if got := strings.Count(activity, " extended"); got != extensions {
			t.Fatalf("want %d extensions:\n%s", extensions, activity)
		}
	}
}
