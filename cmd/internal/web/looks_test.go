//go:build browser

package web_test

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"whiteboard/cmd/internal/demo"
	kit "whiteboard/cmd/internal/testkit"
)

var screenshots = flag.String("screenshots", "", "a folder for pictures of every page")

// servedDemo returns what `whiteboard demo --serve` prints.
func servedDemo(t *testing.T) (printed string) {
	ctx, stop := context.WithCancel(t.Context())
	reader, writer := io.Pipe()
	ended := make(chan error)
	go func() {
		err := demo.Run(ctx, writer, demo.Options{Serve: true})
		_ = writer.Close()
		ended <- err
	}()
	t.Cleanup(func() { stop(); kit.Must(t, <-ended) })
	for lines := bufio.NewScanner(reader); !strings.Contains(printed, "Ctrl-C") && lines.Scan(); {
		printed += lines.Text() + "\n"
	}
	return printed
}

func (b browser) inspect(name string) {
	b.t.Helper()
	const unlabelled = `[...document.querySelectorAll("input:not([type=hidden]), select, textarea")].filter((e) => !e.labels.length).map((e) => e.name)`
	if names := b.eval(unlabelled); names != "" {
		b.t.Errorf("%s has controls without a label: %s", name, names)
	}
	for _, look := range []struct {
		theme string
		width int64
	}{{"dark", 1280}, {"light", 375}, {"light", 1280}} {
		b.do(chromedp.EmulateViewport(look.width, 800))
		b.eval("document.documentElement.dataset.theme = " + quoted(look.theme))
		if b.eval("document.documentElement.scrollWidth > innerWidth") == "true" {
			b.t.Errorf("%s scrolls sideways at %d pixels", name, look.width)
		}
		if b.eval("document.querySelector('.bar-end').getBoundingClientRect().top >= document.querySelector('.brand').getBoundingClientRect().bottom") == "true" {
			b.t.Errorf("the bar of %s takes an extra row at %d pixels", name, look.width)
		}
		if *screenshots != "" {
			picture, err := chromedp.Run(b.tab, chromedp.FullScreenshot(100))
			kit.Must(b.t, err)
			kit.Must(b.t, os.WriteFile(filepath.Join(*screenshots, fmt.Sprintf("%s-%s-%d.png", name, look.theme, look.width)), picture, 0o600))
		}
	}
}

func TestEveryPageFitsAPhoneAndLabelsItsControls(t *testing.T) {
	b, printed := newBrowser(t), servedDemo(t)
	link := kit.Find(t, `http://\S+/enter/\w+`, printed)
	site, _, _ := strings.Cut(link, "/enter/")
	room := site + "/rooms/payments-risk"
	b.open(site)
	b.inspect("sign-in")
	b.open(link)
	b.inspect("name")
	b.fill("name", "lead")
	b.follow("main button.primary")
	b.inspect("room")
	for name, card := range map[string]string{"question": ".for-you a", "contract": ".contracts .card:last-of-type", "task": ".tasks .card"} {
		b.open(room)
		b.follow(card)
		b.inspect(name)
	}
	for name, page := range map[string]string{"entries": "/entries", "tasks": "/tasks", "editor": "/new", "missing": "/threads/c-00000000", "search": "/search?q=idempotency+key"} {
		b.open(room + page)
		b.inspect(name)
	}
	b.signIn(site, strings.Fields(kit.Find(t, `team +wbr_\w+`, printed))[1], "lead")
	b.follow(".questions .card")
	kit.Holds(t, b.text(".sides"), "24 hours", "One hour")
	b.inspect("contested")

	key, err := os.ReadFile(kit.Find(t, `\S+data\b`, printed) + "/.operator-key")
	kit.Must(t, err)
	b.signIn(site, strings.TrimSpace(string(key)), "operator")
	b.inspect("operator")
	b.fill("room", "Next sprint")
	b.follow("main button.primary")
	b.inspect("created")
	b.open(room + "/close")
	kit.Holds(t, b.text("main form"), "Leave out", "Refunds endpoint")
	b.inspect("close")
}
