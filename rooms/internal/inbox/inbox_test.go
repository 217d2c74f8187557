package inbox_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"whiteboard/rooms/internal/inbox"
	"whiteboard/rooms/internal/roomtest"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

func TestADutyStaysUntilItIsDealtWith(t *testing.T) {
	for name, ending := range map[string]post{
		"answered":  answer,
		"withdrawn": reply("ann", sections.Withdraw, "q-1"),
		"passed on": {Type: sections.Comment, Thread: "q-1", Author: "cy", To: "bob"},
	} {
		t.Run(name, func(t *testing.T) {
			room := roomAfter(question)
			equal(t, "counted", inbox.Count(room, "cy"), inbox.Attention{Questions: 1})
			equal(t, "shown again", len(open(room, "cy").Duties), 1)
			equal(t, "it ends a wait", inbox.HasUnshown(room, "cy"), false)
			deliver(room, ending)
			equal(t, "duties afterwards", len(inbox.Duties(room, "cy")), 0)
		})
	}
}

func TestAReaderGetsOneDiffFromWhatItReadToWhatStands(t *testing.T) {
	room := roomAfter(contract)
	deliver(room, revision, post{ID: "c-3", Type: sections.Contract, Title: "API", Author: "ann", Body: "three", Supersedes: ids{"c-2"}})
	news := open(room, "bob").News
	equal(t, "items", len(news), 1)
	equal(t, "from and to", ids{news[0].About, news[0].Post.ID}, ids{"c-1", "c-3"})
	equal(t, "diff", news[0].Diff, "@@ -1 +1 @@\n-one\n+three\n")
	equal(t, "still behind on", room.ChangedFor("bob"), nil)
	equal(t, "lines for one that read nothing", len(open(room, "cy").Lines), 1)
}

func TestNewsThatEventsHaveOvertakenIsNotShown(t *testing.T) {
	rival := post{ID: "c-rival", Type: sections.Contract, Title: "API", Author: "cy"}
	for _, row := range []struct {
		name  string
		posts []post
		reads sections.ID
	}{
		{"a revision that the member has read since", []post{revision}, "c-2"},
		{"a question to the room that is answered", []post{{ID: "q-1", Type: sections.Question, Title: "Port?"}, answer}, "c-1"},
		{"a contest that is over", []post{rival, reply("cy", sections.Withdraw, "c-rival")}, "c-1"},
	} {
		room := roomAfter(contract)
		deliver(room, row.posts...)
		room.MarkRead("bob", room.Board.Post(row.reads))
		equal(t, row.name, open(room, "bob").News, nil)
	}
}

func TestAFullInboxAddsUpToTheWholeAtAnyBudget(t *testing.T) {
	for _, size := range []int{6000, 20_000, 1 << 20} {
		room := roomAfter()
		want := map[sections.ID]int{}
		for i := range 20 {
			for _, postType := range []sections.Type{sections.Question, sections.Alert, sections.Contract} {
				id := sections.ID(fmt.Sprint(postType, i))
				deliver(room, post{ID: id, Type: postType, Title: string(id), To: "cy", Body: strings.Repeat("fire ", 100*i)})
				want[id] = 1
			}
		}
		shown := map[sections.ID]int{}
		for range len(want) {
			reader := readerOf(room, "cy")
			reader.Budget = view.NewBudget(size)
			box := reader.Open(nil)
			countShown(shown, box)
			unshown := inbox.Peek(room, "cy", now).Unshown
			equal(t, "said to be left", box.More, unshown.Questions+unshown.News)
			equal(t, "within the budget", reader.Budget.Left >= 0, true)
		}
		equal(t, fmt.Sprint("times shown in pages of ", size), shown, want)
	}
}

func countShown(shown map[sections.ID]int, box *inbox.Inbox) {
	for _, duty := range box.Duties {
		if duty.New {
			shown[duty.ID]++
		}
	}
	for _, news := range box.News {
		shown[news.Post.ID]++
	}
	for _, line := range box.Lines {
		shown[line.ID]++
	}
}

func TestAResultThatWasLostCanBeShownAgain(t *testing.T) {
	for _, row := range []struct {
		name    string
		since   inbox.Since
		want    int
		refused reason.Reason
	}{
		{"no replay", inbox.Since{}, 0, ""},
		{"since a time", inbox.Since{Time: now}, 4, ""},
		{"since a later time", inbox.Since{Time: now.Add(time.Second)}, 0, ""},
		{"after an item", inbox.Since{ID: "a-0"}, 3, ""},
		{"after a post that was no news", inbox.Since{ID: "n-1"}, 4, ""},
		{"after an unknown post", inbox.Since{ID: "a-gone"}, 0, reason.NoPost},
	} {
		t.Run(row.name, func(t *testing.T) {
			room := roomAfter(post{ID: "n-1", Type: sections.Note, Title: "Port", Created: now})
			for i := range 4 {
				deliver(room, post{ID: sections.ID(fmt.Sprint("a-", i)), Type: sections.Alert, Title: "Stop"})
			}
			open(room, "cy")
			replay, err := inbox.ShownSince(room, "cy", row.since)
			roomtest.WantReason(t, err, row.refused)
			equal(t, "shown again", len(readerOf(room, "cy").Open(replay).News), row.want)
			equal(t, "named as recent", len(open(room, "cy").Recent), 3)
			later := readerOf(room, "cy")
			later.Now = now.Add(16 * time.Minute)
			equal(t, "named a quarter of an hour on", later.Open(nil).Recent, nil)
		})
	}
}

func TestANoticeIsWordedWhenItIsShown(t *testing.T) {
	overdue := reason.QuestionOverdue.With(reason.Facts{ID: "q-1", Title: "Port?"})
	stored := `{"kind": "notice", "notice": {"reason": "question_overdue", "facts": {"id": "q-1", "title": "Port?"}}}`
	working := reason.NoLongerHolds.With(reason.Facts{Situation: reason.Situation{State: "working"}}).Words(reason.Model)
	for _, row := range []struct {
		name, item string
		voice      reason.Voice
		reason     reason.Reason
		text       string
	}{
		{"for a model", stored, reason.Model, reason.QuestionOverdue, overdue.Words(reason.Model)},
		{"for a terminal", stored, reason.Terminal, reason.QuestionOverdue, overdue.Words(reason.Terminal)},
		{"the first release stored its words", `{"kind": "notice", "text": "Old words."}`, reason.Model, "", "Old words."},
		{"it still holds", `{"kind": "notice", "text": "Old words.", "member": "ann", "state": "working"}`, reason.Model, "", "Old words."},
		{"it no longer holds", `{"kind": "notice", "text": "Old words.", "member": "ann", "state": "done"}`, reason.Model, "", "Old words. " + working},
	} {
		t.Run(row.name, func(t *testing.T) {
			room := roomAfter()
			equal(t, "restoring", room.Restore(state.Members, []byte(`{"members": {"hub": {"news": [`+row.item+`]}}}`)), nil)
			reader := readerOf(room, "hub")
			reader.Voice = row.voice
			equal(t, "news", reader.Open(nil).News, []inbox.News{{Kind: state.Notice, Reason: row.reason, Text: row.text}})
			equal(t, "shown again", open(room, "hub").News, nil)
		})
	}
}

func TestAPeekNamesWhatIsNewAndShowsNothing(t *testing.T) {
	room := roomAfter()
	deliver(room, question)
	first := inbox.Peek(room, "cy", now)
	equal(t, "a second peek", inbox.Peek(room, "cy", now), first)
	deliver(room, alert)
	second := inbox.Peek(room, "cy", now)
	equal(t, "counts", second.Unshown, inbox.Attention{Questions: 1, News: 1})
	equal(t, "posts", second.IDs, ids{"q-1", "a-1"})
	equal(t, "authors", second.From, []string{"ann", "hub"})
	equal(t, "the mark changed", second.Mark != first.Mark, true)
	open(room, "cy")
	equal(t, "the mark once all is shown", inbox.Peek(room, "cy", now).Mark, "")
}

func TestWhatInterruptsAnAsker(t *testing.T) {
	asks := func(author string) post {
		return post{Type: sections.Question, Title: "Why?", Author: author, To: "ann"}
	}
	for _, row := range []struct {
		name    string
		arrival post
		want    bool
	}{
		{"the answer", answer, true},
		{"a comment on the question", reply("cy", sections.Comment, "q-1"), true},
		{"a new alert", post{Type: sections.Alert, Title: "Fire"}, true},
		{"a revision of what it read", post{Type: sections.Contract, Title: "API", Body: "two", Supersedes: ids{"c-1"}}, true},
		{"the addressee asks back", asks("cy"), true},
		{"another member asks", asks("bob"), false},
		{"a comment elsewhere", reply("cy", sections.Comment, "c-1"), false},
		{"a new decision", post{Type: sections.Decision, Title: "Fonts"}, false},
	} {
		room := roomAfter(contract)
		deliver(room, alert, question)
		asker := inbox.NewAsker(room, "ann", "q-1")
		equal(t, "an alert from before the question", asker.MustReturn(room), false)
		deliver(room, row.arrival)
		equal(t, row.name, asker.MustReturn(room), row.want)
	}
}
