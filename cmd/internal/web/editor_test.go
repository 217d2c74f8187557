//go:build browser

package web_test

import (
	"testing"

	"github.com/chromedp/chromedp"

	kit "whiteboard/cmd/internal/testkit"
)

const editorPath = "/rooms/r/new"

func TestARevisionStandsOnItsOwnAuthorsWord(t *testing.T) {
	t.Parallel()
	b := linkedBoard(t)
	first := kit.Find(t, kit.ID, b.page(editorPath, "section", "decisions", "title", "Fees", "content", "One."))
	erin := visit(t, b.Server)
	erin.page("/sign-in", "secret", b.room, "name", "erin")
	kit.Lacks(t, kit.Holds(t, erin.page(editorPath+"?supersedes="+first), "One."), "the word of")
	revised := erin.page(editorPath, "section", "decisions", "title", "Fees", "content", "Two.", "sources", "", "supersedes", first)
	kit.Holds(t, revised, "<li>the word of erin</li>")
}

func TestEmptyingTheChannelOrChangingOnlyTheSourcesTakesEffect(t *testing.T) {
	t.Parallel()
	b := linkedBoard(t)
	revise := func(id, channel, sources string) string {
		return b.page(editorPath, "section", "decisions", "title", "Fees", "content", "One.", "channel", channel, "sources", sources, "supersedes", id)
	}
	first := revise("", "billing", "the spec")
	second := revise(kit.Find(t, kit.ID, first), "", "the spec")
	kit.Lacks(t, kit.Holds(t, second, "-channel: billing", "+channel: (none)"), "#billing")
	kit.Holds(t, revise(kit.Find(t, kit.ID, second), "", "the minutes"), "-source: the spec", "+source: the minutes")
}

func TestAPersonIsAskedBeforeATitleIsUsedAgain(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	theirs := d.post("ann", "board_write", kit.Args{"section": "decisions", "title": "Fees", "content": "Ann's text."})
	publish := func(content string) {
		d.open(d.server.URL + editorPath)
		d.fill("title", "Fees")
		d.fill("content", content)
		d.follow("main button.primary")
		kit.Holds(t, d.text(".refusal"), `the title "Fees"`)
		d.holdsValues("#editor", "content="+content)
	}
	publish("My text.")
	d.inspect("title-in-use")
	_, err := chromedp.RunResponse(d.tab, chromedp.SendKeys(chromedp.CSS("[name=title]"), "\r"))
	kit.Must(t, err)
	kit.Holds(t, d.text(".refusal"), `the title "Fees"`)
	d.follow("[name=keep_both]")
	kit.Holds(t, d.text(".sides"), "Ann's text.", "My text.")
	d.inspect("rivals")

	publish("My second text.")
	kit.Lacks(t, d.text("#editor button"), "Keep both") // A person's own title can only be a revision.
	d.follow("[name=replace]")
	d.openThread(theirs)
	kit.Holds(t, d.text("#posts"), "no longer holds", "My second text.")
}

func TestARevisionThatCameTooLateCanReplaceTheNewerText(t *testing.T) {
	t.Parallel()
	b := linkedBoard(t)
	first := b.write(b.hub, "Fees", "One.")
	second := b.write(b.hub, "Fees", "Two.")
	form := []string{"section", "contracts", "title", "Fees", "content", "Mine.", "supersedes", first}
	kit.Holds(t, b.page(editorPath, form...), "409", "Mine.", `name="replace" value="`+second+`"`)
	kit.Holds(t, b.page(editorPath, append(form, "replace", second)...), "200", "-Two.", "+Mine.")
}

func TestASourceLeadsToWhatItNames(t *testing.T) {
	t.Parallel()
	b := linkedBoard(t)
	own, archived := b.write(b.hub, "Fees", "One."), b.write(b.archive, "Old <fees>", "One.")
	const rel = `" rel="noopener noreferrer nofollow">`
	for source, wanted := range map[string]string{
		own:                                own + "#" + own + rel + "Fees</a>",
		archived:                           archived + rel + "Old <fees></a>",
		"c-00000000":                       `<li class="mono">c-00000000</li>`,
		"https://example.com/a?b=1":        `<a href="https://example.com/a?b=1` + rel,
		"www.example.com/a":                `<a href="https://www.example.com/a` + rel + "www.example.com/a</a>",
		"RFC (https://example.com/a), p 3": `RFC (<a href="https://example.com/a` + rel + "https://example.com/a</a>), p 3",
		"site/www.conf:3":                  `entries?path=site%2Fwww.conf`,
	} {
		kit.Holds(t, b.page("/rooms/r/threads/"+own, "kind", "comment", "content", "See "+source, "sources", source), wanted)
	}
}
