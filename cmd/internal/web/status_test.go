package web_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

// board is a room that is linked to an archive, with a browser signed in to it.
type board struct {
	visitor
	archive, hub, room string
}

func linkedBoard(t *testing.T) board {
	running := kit.Serve(t)
	b := board{visitor: visit(t, running)}
	b.archive, _ = running.Create(t, kit.Args{"name": "team", "mode": "archive"})
	b.hub, b.room = running.Create(t, kit.Args{"name": "r", "archive_token": b.archive})
	b.page("/sign-in", "secret", b.room, "name", "dana")
	return b
}

func (b board) write(token, title, content string, supersedes ...string) string {
	args := kit.Args{"token": token, "section": "contracts", "title": title, "content": content, "sources": "the spec", "supersedes": supersedes}
	return kit.Find(b.t, kit.ID, b.Do(b.t, "board_write", args))
}

func (b board) reply(kind, id string) {
	b.Do(b.t, "board_reply", kit.Args{"token": b.hub, "id": id, "kind": kind, "content": "See the minutes."})
}

// statusIn returns the status that a result gives a contract, or "" if it does not name it. A line leaves "current" out.
func statusIn(text, id string) string {
	match := regexp.MustCompile(id + ` contract "[^"]*"(?: \[(\w+))?`).FindStringSubmatch(text)
	return statusOf(match)
}

// statusOn is statusIn for a list of a page.
func statusOn(page, id string) string {
	return statusOf(regexp.MustCompile(`class="title" href="[^"]*` + id + `">[^<]*</a> (?:<span class="badge (\w+)")?`).FindStringSubmatch(page))
}

func statusOf(match []string) string {
	switch {
	case match == nil:
		return ""
	case match[1] == "":
		return "current"
	}
	return match[1]
}

func TestEveryDoorGivesTheSameStatus(t *testing.T) {
	b := linkedBoard(t)
	b.Do(t, "room_info", kit.Args{"token": b.room, "author": "bystander"})
	type post struct {
		id, title, status string
		archived          bool
	}
	posts := []post{
		{b.write(b.hub, "Apple fees", "One."), "Apple fees", "current", false},
		{b.write(b.hub, "Birch fees", "One."), "Birch fees", "superseded", false},
		{b.write(b.hub, "Cedar fees", "One."), "Cedar fees", "contested", false},
		{b.write(b.hub, "Damson fees", "One."), "Damson fees", "withdrawn", false},
		{b.write(b.archive, "Elder fees", "One."), "Elder fees", "current", true},
		{b.write(b.archive, "Fir fees", "One."), "Fir fees", "superseded", true},
		{b.write(b.archive, "Gorse fees", "One."), "Gorse fees", "current", true},
	}
	b.write(b.hub, "Second", "Two.", posts[1].id)
	b.reply("dispute", posts[2].id)
	b.reply("withdraw", posts[3].id)
	b.write(b.hub, "Sixth", "Two.", posts[5].id)
	b.reply("withdraw", b.write(b.hub, "Seventh", "Two.", posts[6].id)) // which leaves the archive's text standing
	inbox := b.Do(t, "board_pending", kit.Args{"token": b.room, "alias": "bystander"})

	for _, post := range posts {
		ask := func(operation string, args kit.Args) string {
			args["token"] = b.room
			args["author"] = "reader"
			return statusIn(b.Do(t, operation, args), post.id)
		}
		stands := post.status == "current" || post.status == "contested"
		heading := regexp.MustCompile(`<h1>[^<]*<span class="badge (\w+)"`).FindStringSubmatch(b.page("/rooms/r/threads/" + post.id))
		for _, door := range []struct {
			name, got string
			shows     bool
		}{
			{"a read by id", ask("board_read", kit.Args{"id": post.id}), true},
			{"a read by title", ask("board_read", kit.Args{"title": post.title}), stands || post.archived},
			{"a list", ask("board_list", kit.Args{"status": "all"}), !post.archived},
			{"a wait", ask("board_wait", kit.Args{"title": post.title, "wait_seconds": 0}), stands || post.archived},
			{"a search", ask("board_search", kit.Args{"query": post.title, "limit": 50}), true},
			{"a search for its status", ask("board_search", kit.Args{"query": "fees", "status": post.status}), true},
			{"a search for what is current", ask("board_search", kit.Args{"query": "fees", "status": "current"}), post.status == "current"},
			{"a brief", ask("room_brief", kit.Args{}), stands && !post.archived},
			{"an inbox", statusIn(inbox, post.id), post.status != "superseded" && !post.archived},
			{"its page", statusOf(heading), true},
			{"the page of entries", statusOn(b.page("/rooms/r/entries?status=all"), post.id), !post.archived},
			{"the page of a search", statusOn(b.page("/rooms/r/search?q=fees"), post.id), true},
		} {
			if (door.shows && door.got != post.status) || (!door.shows && door.got != "") {
				t.Errorf("%s is %s, but %s says %q", post.title, post.status, door.name, door.got)
			}
		}
	}
}

func TestEveryDoorGivesTheStatusOfATask(t *testing.T) {
	b := linkedBoard(t)
	start := func(title string) string {
		return kit.Find(t, kit.ID, b.Do(t, "task_start", kit.Args{"token": b.hub, "title": title, "objective": "Do it."}))
	}
	disputed := start("Birch")
	withdrawn := b.write(b.hub, "Cedar", "One.")
	start("Apple")
	b.Do(t, "board_reply", kit.Args{"token": b.room, "author": "ann", "id": disputed, "kind": "dispute", "content": "Not needed."})
	b.reply("withdraw", withdrawn)
	hub := kit.Args{"token": b.hub}
	b.Do(t, "task_status", hub, `"Apple", owned`, `"Birch" [contested], owned`)
	b.Do(t, "task_status", kit.Args{"token": b.hub, "id": disputed}, `"Birch" [contested]`)
	b.Do(t, "room_brief", hub, `"Apple" at`, `"Birch" [contested] at`)
	b.Do(t, "board_pending", hub, `In the thread `+disputed+` "Birch" [contested]`)
	b.Do(t, "room_info", kit.Args{"token": b.hub, "view": "activity"}, `"Birch" [contested`, `"Cedar" [withdrawn]`, withdrawn+", in a withdrawn thread")
	b.Do(t, "board_wait", kit.Args{"token": b.room, "author": "ann", "id": disputed, "wait_seconds": 0}, `"Birch" [contested]`)
	kit.Holds(t, b.page("/rooms/r/tasks"), `Birch</a> <span class="badge contested">`)
	kit.Holds(t, b.page("/rooms/r/threads/"+disputed), `<h1>Birch <span class="badge contested">`)
	kit.Holds(t, b.page("/rooms/r"), `thread <span class="badge withdrawn">`)
}

func TestANoticeAndARetryGiveTheStatusOfTheirPost(t *testing.T) {
	b := linkedBoard(t)
	b.Do(t, "board_wait", kit.Args{"token": b.room, "author": "ann", "title": "Payment fees", "wait_seconds": 0})
	near := b.write(b.hub, "Payment fee", "One.")
	b.reply("dispute", near)
	b.Do(t, "board_pending", kit.Args{"token": b.room, "alias": "ann"}, "A near match", near+" is now contested.")
	again := kit.Args{"token": b.hub, "section": "contracts", "title": "Payment fee", "content": "One.", "sources": "the spec"}
	b.Do(t, "board_write", again, `unchanged `+near+` [contested]`)
}

func TestAnArchivesEntryThatTheRoomSupersedesLeadsToItsSuccessor(t *testing.T) {
	b := linkedBoard(t)
	old := b.write(b.archive, "Amounts", "They are floats.")
	newer := b.write(b.hub, "Money", "They are cents.", old)
	for _, text := range []string{
		b.Do(t, "board_read", kit.Args{"token": b.hub, "id": old}),
		b.Do(t, "board_read", kit.Args{"token": b.hub, "title": "Amounts"}),
		b.Do(t, "board_wait", kit.Args{"token": b.hub, "title": "Amounts", "wait_seconds": 50}),
	} {
		kit.Holds(t, text, "superseded by "+newer, "-They are floats.", "+They are cents.")
	}
	found := b.Do(t, "board_search", kit.Args{"token": b.hub, "query": "floats", "status": "current"}, "1 thread", old+", which it superseded")
	kit.Holds(t, statusIn(found, newer), "current")
	for _, id := range []string{old, newer} {
		kit.Holds(t, b.page("/rooms/r/threads/"+id), "What changed", "-They are floats.", "+They are cents.", `href="/rooms/r/threads/`+old, `href="/rooms/r/threads/`+newer)
	}
	refused := b.page("/rooms/r/new", "section", "contracts", "title", "Amounts", "content", "Mine.", "supersedes", old)
	kit.Lacks(t, kit.Holds(t, refused, "409", `">Open `+newer+"</a>"), "board_read")
	kit.Holds(t, statusIn(b.Do(t, "board_read", kit.Args{"token": b.archive, "id": old}), old), "current") // until the close
}

func TestAPersonChoosesAnAnswer(t *testing.T) {
	b := linkedBoard(t)
	question := kit.Find(t, kit.ID, b.Do(t, "board_ask", kit.Args{"token": b.hub, "title": "Which unit?", "content": "?"}))
	answer := func(author, text string) string {
		return kit.Find(t, kit.ID, b.Do(t, "board_answer", kit.Args{"token": b.room, "author": author, "id": question, "answer": text}))
	}
	cents := answer("ann", "Cents.")
	answer("bob", "Dollars.")
	thread := "/rooms/r/threads/" + question
	kit.Holds(t, b.page(thread), ">Choose</a>")
	page := b.page(thread, "kind", "resolve", "about", cents, "content", "As in the ledger.")
	_, below, _ := strings.Cut(page, "As in the ledger.")
	kit.Holds(t, below, ">chosen</span>", "Cents.", `Superseded by <a href="#`+cents)
	kit.Lacks(t, below, "As in the ledger.")
	kit.Holds(t, b.page("/rooms/r"), `answer on Which unit?</a> <span class="badge superseded">`)
}

func TestAPersonRevertsAWithdrawnRevision(t *testing.T) {
	b := linkedBoard(t)
	archived := b.write(b.archive, "Fees", "The archive's text.")
	first := b.write(b.hub, "Fees", "The first text.", archived)
	second := b.write(b.hub, "Fees", "The second text.")
	b.reply("withdraw", second)
	const threads = "/rooms/r/threads/"
	kit.Holds(t, b.page(threads+second), "Bring that text back", `value="revert"`)
	kit.Lacks(t, kit.Holds(t, b.page(threads+second, "kind", "revert", "content", "It was right."), "200", "The first text."), "no longer holds")
	for _, id := range []string{archived, first, second} {
		_, below, _ := strings.Cut(b.page(threads+id), "What now stands")
		kit.Holds(t, below, "<p>The first text.</p>")
		b.Do(t, "board_read", kit.Args{"token": b.hub, "id": id}, "now stands", "by dana")
	}
}

// follow opens the link of a page that has these words.
func (b board) follow(page, link string) string {
	before, _, _ := strings.Cut(kit.Holds(b.t, page, link), `">`+link)
	return b.page(before[strings.LastIndex(before, `"`)+1:])
}

func TestAPageLeadsToEveryRival(t *testing.T) {
	b := linkedBoard(t)
	var rivals []string
	for i := range 12 {
		args := kit.Args{"token": b.room, "author": fmt.Sprint("w", i), "section": "findings", "title": "Fees", "content": fmt.Sprint("Text ", i)}
		rivals = append(rivals, kit.Find(t, kit.ID, b.Do(t, "board_write", args)))
	}
	first := kit.Holds(t, b.page("/rooms/r/threads/"+rivals[0]), "has 11 rivals", rivals[5])
	kit.Lacks(t, first, rivals[6], "Earlier rivals")
	second := kit.Holds(t, b.follow(first, "Later rivals"), rivals[6], rivals[10])
	kit.Lacks(t, kit.Holds(t, b.follow(second, "Later rivals"), rivals[11]), "Later rivals")
	kit.Holds(t, b.follow(second, "Earlier rivals"), rivals[1])
}

func TestLongThreadsAndChainsArePaged(t *testing.T) {
	b := linkedBoard(t)
	var revisions, replies []string
	for i := range 120 {
		revisions = append(revisions, b.write(b.hub, "Fees", fmt.Sprint("Text ", i)))
	}
	question := kit.Find(t, kit.ID, b.Do(t, "board_ask", kit.Args{"token": b.hub, "title": "Which?", "content": "?"}))
	for i := range 120 {
		replies = append(replies, kit.Find(t, kit.ID, b.Do(t, "board_answer", kit.Args{"token": b.hub, "id": question, "answer": fmt.Sprint("Answer ", i)})))
	}
	const threads = "/rooms/r/threads/"
	last := b.page(threads + revisions[119])
	kit.Lacks(t, last, revisions[69], "Later revisions")
	middle := b.follow(last, "Earlier revisions")
	kit.Holds(t, middle, revisions[20], revisions[69], `value="`+revisions[118]+`" selected`)
	kit.Holds(t, b.follow(middle, "Earlier revisions"), revisions[0])
	kit.Holds(t, b.follow(middle, "Later revisions"), revisions[70])
	kit.Holds(t, b.page(threads+revisions[60]), `aria-current="page">`+revisions[60])

	kit.Holds(t, b.page(threads+replies[3]), `id="`+replies[3]+`"`)
	newest := b.page(threads + question)
	kit.Lacks(t, newest, replies[19])
	kit.Holds(t, b.follow(b.follow(newest, "Earlier replies"), "Later replies"), replies[20], replies[119])
	kit.Holds(t, b.page(threads+question+"?about="+replies[0]), `value="`+replies[0]+`" selected`)
}
