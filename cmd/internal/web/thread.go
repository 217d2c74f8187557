package web

import (
	"cmp"
	"html/template"
	"slices"
	"strconv"
	"strings"
	"time"

	"whiteboard/cmd/internal/tools"
	"whiteboard/cmd/internal/web/markdown"
	"whiteboard/rooms"
	"whiteboard/sections"
)

const (
	repliesPerPage = 100
	// renderTime is what one page may spend on Markdown. Later posts are shown as written.
	renderTime = 100 * time.Millisecond
)

// shownPost is a post with its body rendered.
type shownPost struct {
	rooms.PostView
	Room string
	HTML template.HTML
}

type threadView struct {
	*rooms.Thread
	Post shownPost
	// Sides are the rival entries, or the contested answers, to show side by side.
	Sides   []shownPost
	Rest    []shownPost
	Earlier string
	// From and To are the two revisions that Diff compares.
	From, To sections.ID
	Diff     template.HTML
	// Settles is what a new revision supersedes.
	Settles string
	Kinds   []string
	Kind    string
	Task    *rooms.TaskView
}

func (v *visit) threadID() sections.ID {
	id, _ := sections.ParseID(v.r.PathValue("id"))
	return id
}

func showThread(v *visit) error {
	thread, err := v.session.Thread(v.threadID())
	if rooms.CodeOf(err) == rooms.CodeNotFound {
		return rooms.Errorf(rooms.CodeNotFound, "This room has no such post. Its file may have been removed.")
	}
	if err != nil {
		return err
	}
	began := time.Now()
	show := func(post rooms.PostView) shownPost {
		asHTML := markdown.Render
		if post.Type == sections.Evidence || time.Since(began) > renderTime {
			asHTML = markdown.Plain
		}
		return shownPost{post, v.who().Room, asHTML(post.Body)}
	}
	entry := thread.Entry
	view := threadView{Thread: thread, Post: show(entry), Settles: string(entry.ID), Kinds: []string{"comment", "dispute", "resolve", "withdraw"}}
	for _, rival := range thread.Rivals[:min(len(thread.Rivals), 5)] {
		view.Sides, view.Settles = append(view.Sides, show(rival)), view.Settles+","+string(rival.ID)
	}
	end, _ := strconv.Atoi(v.field("before"))
	if end <= 0 || end > len(thread.Replies) {
		end = len(thread.Replies)
	}
	if end > repliesPerPage {
		view.Earlier = v.withQuery("before", strconv.Itoa(end-repliesPerPage))
	}
	for _, reply := range thread.Replies[max(0, end-repliesPerPage):end] {
		if reply.Type == sections.Answer && reply.Status == sections.Contested {
			view.Sides = append(view.Sides, show(reply))
		} else {
			view.Rest = append(view.Rest, show(reply))
		}
	}
	if entry.Type == sections.Question {
		view.Kinds = append([]string{"answer"}, view.Kinds...)
	}
	if entry.Type == sections.Task && entry.Archive == "" {
		if view.Task, err = v.session.Task(entry.ID); err != nil {
			return err
		}
	}
	view.Kind = cmp.Or(v.field("kind"), view.Kinds[0])
	view.compare(sections.ID(v.field("from")), sections.ID(v.field("to")))
	return render(v, "thread", entry.Title, view)
}

// compare diffs two revisions: those asked for, or else the entry and the one before it.
func (view *threadView) compare(from, to sections.ID) {
	chain := view.Revisions
	if len(chain) < 2 {
		return
	}
	place := func(id sections.ID, fallback int) int {
		if at := slices.IndexFunc(chain, func(post rooms.PostView) bool { return post.ID == id }); at >= 0 {
			return at
		}
		return fallback
	}
	after := place(to, max(1, place(view.Entry.ID, 1)))
	before := place(from, max(0, after-1))
	const contextLines = 3
	view.From, view.To = chain[before].ID, chain[after].ID
	view.Diff = markdown.Diff(rooms.Diff(&chain[before].Post, &chain[after].Post, contextLines))
}

func showFile(v *visit) error {
	data, err := v.session.File(v.threadID())
	if err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = v.w.Write(data)
	return nil
}

func (v *visit) sources() []string {
	return strings.FieldsFunc(v.field("sources"), func(r rune) bool { return r == '\r' || r == '\n' })
}

func reply(v *visit) error {
	id, about, content := string(v.threadID()), v.field("about"), v.field("content")
	var result *tools.Result
	switch kind := v.field("kind"); kind {
	case "answer":
		args := tools.AnswerArgs{Who: v.who(), QuestionID: id, Answer: content, Sources: v.sources()}
		if about != "" {
			args.Supersedes = []string{about}
		}
		_, result, v.refusal = act[rooms.Written](v, "board_answer", args)
	case "rating":
		_, result, v.refusal = act[rooms.Written](v, "rate", tools.RateArgs{Who: v.who(), ID: id, Rating: v.field("rating")})
	case "approve", "reject":
		_, result, v.refusal = act[rooms.Written](v, "task_review", tools.ReviewArgs{Who: v.who(), ID: id, Verdict: kind, Content: content, Sources: v.sources()})
	default:
		_, result, v.refusal = act[rooms.Replied](v, "board_reply", tools.ReplyArgs{Who: v.who(), ID: cmp.Or(about, id), Kind: kind, Content: content, Sources: v.sources()})
	}
	if v.refusal != nil {
		return showThread(v)
	}
	return v.showPosted(v.threadID(), result)
}

func (v *visit) showPosted(id sections.ID, result *tools.Result) error {
	path := tools.ThreadPath(v.who().Room, id)
	if result.Masked {
		path += "?masked=1"
	}
	return v.redirect(path)
}

// showEditor starts from the text of the entry that is being superseded, if there is one.
func showEditor(v *visit) error {
	first, _, _ := strings.Cut(v.field("supersedes"), ",")
	if first != "" && v.refusal == nil {
		thread, err := v.session.Thread(sections.ID(first))
		if err != nil {
			return err
		}
		entry, form := thread.Entry, v.r.Form
		form.Set("section", string(entry.Type.Section()))
		form.Set("title", entry.Title)
		form.Set("content", entry.Body)
		form.Set("channel", entry.Channel)
		form.Set("sources", strings.Join(entry.Sources, "\n"))
	}
	return render(v, "editor", "Write", v.session.Info().Members)
}

func write(v *visit) error {
	title, content, channel := v.field("title"), v.field("content"), v.field("channel")
	if v.field("section") == string(sections.Question.Section()) {
		asked, result, err := act[tools.AskResult](v, "board_ask", tools.AskArgs{
			Who: v.who(), Title: title, Content: content, To: v.field("to"), Channel: channel, Sources: v.sources(),
		})
		if v.refusal = err; err != nil {
			return showEditor(v)
		}
		return v.showPosted(asked.ID, result)
	}
	written, result, err := act[rooms.Written](v, "board_write", tools.WriteArgs{
		Who: v.who(), Section: v.field("section"), Title: title, Content: content, Channel: channel,
		Sources: v.sources(), Supersedes: []string{v.field("supersedes")},
	})
	if v.refusal = err; err != nil {
		return showEditor(v)
	}
	return v.showPosted(written.ID, result)
}
