package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"whiteboard/rooms"
	"whiteboard/sections"
)

// PendingArgs are the arguments of board_pending.
type PendingArgs struct {
	Self
	WaitSeconds float64 `json:"wait_seconds,omitempty" also:"wait" doc:"block until something is new; 50 suits every client, 3600 at most"`
	Since       string  `json:"since,omitempty" doc:"show again from an id, a time, or a duration such as 15m"`
	After       float64 `json:"after,omitempty" doc:"place from your last result: skip the news shown there"`
	Unsent      bool    `json:"unsent,omitempty" arg:"unlisted" doc:"passes over what has ridden whole on a result, and leaves it in the inbox"`
}

var boardPending = define(Operation{
	Name: "board_pending", Toolset: ToolsetBoard, Effect: Effect{ReadOnly: true}, showsInbox: true,
	Description: "Your inbox: questions to you, answers, alerts, and changes to what you read. Use wait_seconds instead of polling.",
}, func(ctx context.Context, c *call, args *PendingArgs) (*rooms.Inbox, error) {
	since, err := parseSince(args.Since)
	if err != nil {
		return nil, err
	}
	since.Place = int64(min(max(args.After, 0), maxExactInteger))
	since.SkipsSent = args.Unsent
	return c.Pending(ctx, c.wait(args.WaitSeconds), since)
}, func(out *text, args *PendingArgs, box *rooms.Inbox) {
	if args.Unsent { // The text is part of a command's output, which says itself how to go on.
		out.inboxItems(box, true)
		return
	}
	out.inbox(box, args.Since == "" && (args.WaitSeconds > 0 || args.After > 0))
})

// inbox writes an inbox. With brief, a duty that was shown before takes one line.
func (t *text) inbox(box *rooms.Inbox, brief bool) {
	hasNewDuty := len(box.Duties) > 0 && box.Duties[0].New
	interruption := interruptionLine(box.Waited)
	switch {
	case interruption != "":
		t.raw(interruption)
	case hasNewDuty || len(box.News) > 0:
		// The items below need no introduction.
	case box.Waited == rooms.WaitTimedOut:
		t.line("Nothing new needs %s. %s goes on waiting.", box.Alias, t.waitStep())
	default:
		t.line("Nothing new needs %s. %s waits until there is.", box.Alias, t.waitStep())
	}
	t.inboxItems(box, brief)
}

func (t *text) inboxItems(box *rooms.Inbox, brief bool) {
	t.duties(box.Duties, brief)
	if box.MoreDuties > 0 {
		t.line("%d more were shown before; board_list(status=\"open\") names them.", box.MoreDuties)
	}
	if len(box.News) > 0 {
		t.heading("News")
	}
	for _, news := range box.News {
		t.news(news)
	}
	t.lines(box.Lines)
	t.gap()
	if box.More > 0 {
		t.line("%d more did not fit. Call board_pending again, without since.", box.More)
	}
	if box.Dropped > 0 {
		t.line("%s overflowed your inbox; board_list shows the board as it stands.", pluralize(box.Dropped, "older item"))
	}
	if len(box.MaybeLost) > 0 {
		var labels []string
		for _, news := range box.MaybeLost {
			if label := newsLabel(news); !slices.Contains(labels, label) {
				labels = append(labels, label)
			}
		}
		t.line("Shown earlier: %s. If missed: since=\"15m\".", strings.Join(labels, "; "))
	}
}

func (t *text) duties(duties []rooms.Duty, brief bool) {
	if len(duties) > 0 && (duties[0].New || !brief) {
		t.heading("For you to deal with")
	}
	for _, duty := range duties {
		if duty.New || !brief {
			t.duty(duty)
		} else {
			t.line("Still yours: %s by %s.", postLabel(&duty.PostView, 80), duty.Author)
		}
	}
}

// lines lists the posts that wake nobody. One that has its text comes with it.
func (t *text) lines(posts []rooms.PostView) {
	if len(posts) == 0 {
		return
	}
	t.heading("Also new on the board")
	headings := slices.DeleteFunc(slices.Clone(posts), func(post rooms.PostView) bool { return post.Body != "" })
	writeList(t, headings, textBudget, postLine)
	for i := range posts {
		if posts[i].Body != "" {
			t.post(&posts[i])
		}
	}
}

func newsLabel(news rooms.News) string {
	if news.Post == nil {
		return "a notice " + ago(news.At)
	}
	return postLabel(news.Post, 40)
}

func (t *text) duty(duty rooms.Duty) {
	if duty.Type == sections.Task {
		duty.Data = nil // taskDuty shows it, so no further call is needed
	}
	t.postAlone(&duty.PostView)
	if duty.Referral != nil {
		t.postAlone(duty.Referral)
	}
	switch duty.Type {
	case sections.Handover:
		t.line("Take it with handover_takeover(id=%q).", duty.ID)
	case sections.Task:
		t.taskDuty(duty)
	default:
		t.line("Answer with board_answer(question_id=%q, answer=…)%s.", duty.ID, t.orCommand("answer "+string(duty.ID)+" TEXT"))
	}
}

func (t *text) news(news rooms.News) {
	t.gap()
	post := news.Post
	switch news.Kind {
	case rooms.NewsNotice:
		if time.Since(news.At) >= time.Minute {
			news.Text = "(" + ago(news.At) + ") " + news.Text
		}
		t.raw(news.Text)
		return
	case rooms.NewsRemoved:
		removed := string(news.About)
		if news.Text != "" {
			removed += " " + quoteStart(news.Text, 200)
		}
		t.line("The file of %s was removed, so it is no longer on the board.", removed)
		return
	case rooms.NewsRevised:
		if news.OtherRecord {
			t.line("%s, which you read, was superseded by another record:", news.About)
		} else {
			t.line("%s, which you read, was revised:", news.About)
		}
	case rooms.NewsEdited:
		t.line("Someone edited the file of %s, which you read:", news.About)
	case rooms.NewsContested:
		t.line("%s now has a rival. Agree on one text, and write it with supersedes=[%[1]q, %q]:", news.About, post.ID)
	default:
		if !post.IsEntry() {
			t.line("In the thread %s:", threadLabel(post))
		}
	}
	if post.Alerts {
		t.line("%s alerts everyone to this:", post.Author)
	}
	if news.Diff == "" {
		t.postAlone(post)
		return
	}
	t.line("### %s", postLine(*post))
	t.diff(news.Diff)
}

func threadLabel(reply *rooms.PostView) string {
	return fmt.Sprintf("%s %s%s", reply.Thread, quote(reply.ThreadTitle), reply.ThreadStatus.Warning())
}

// Awaits words what an inbox holds, as in "1 question, 2 news items".
func Awaits(attention rooms.Attention) string {
	var parts []string
	add := func(n int, noun string) {
		if n > 0 {
			parts = append(parts, pluralize(n, noun))
		}
	}
	add(attention.Questions, "question")
	add(attention.Handovers, "handover")
	add(attention.Reviews, "review")
	add(attention.Tasks, "task")
	add(attention.News, "news item")
	return strings.Join(parts, ", ")
}

func (t *text) awaiting(attention rooms.Attention) {
	if words := Awaits(attention); words != "" {
		t.line("Waiting for you: %s. Call board_pending.", words)
	}
}

// waitStep names the step that waits for the inbox.
func (t *text) waitStep() string {
	return t.step("board_pending(wait_seconds=50)", "pending --wait 50")
}
