package web

import (
	"cmp"
	"html/template"
	"slices"
	"strconv"
	"time"

	"whiteboard/cmd/internal/tools"
	"whiteboard/cmd/internal/web/markdown"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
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
	// Settlement is the resolve of a question, to show above the answers.
	Settlement *shownPost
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

// postInPath returns the post that the page's address names.
func (v *visit) postInPath() (tools.PostArgs, error) {
	id, valid := sections.ParseID(v.r.PathValue("id"))
	if !valid {
		return tools.PostArgs{}, reason.NoPage.Err()
	}
	return tools.PostArgs{ID: string(id)}, nil
}

// renderer renders posts until its time is up.
type renderer struct {
	room  string
	began time.Time
}

func (r renderer) show(post rooms.PostView) shownPost {
	if post.Type == sections.Evidence || time.Since(r.began) > renderTime {
		return shownPost{post, r.room, markdown.Plain(post.Body)}
	}
	return shownPost{post, r.room, markdown.Render(post.Body)}
}

func showThread(v *visit) error {
	const mostRivals = 5
	post, err := v.postInPath()
	if err != nil {
		return err
	}
	thread, err := call[rooms.Thread](v, "thread", post)
	if err != nil {
		return err
	}
	entry, posts := thread.Entry, renderer{v.me.Room.Name, time.Now()}
	view := threadView{Thread: thread, Post: posts.show(entry), Settles: string(entry.ID), Kinds: []string{"comment", "dispute", "resolve", "withdraw"}}
	for _, rival := range thread.Rivals[:min(len(thread.Rivals), mostRivals)] {
		view.Sides = append(view.Sides, posts.show(rival))
		view.Settles += "," + string(rival.ID)
	}
	if thread.Resolution != nil {
		view.Settlement = new(posts.show(*thread.Resolution))
	}
	view.addReplies(v, posts)
	if entry.Type == sections.Question {
		view.Kinds = append([]string{"answer"}, view.Kinds...)
	}
	if entry.Type == sections.Task && entry.Archive == "" {
		task, err := call[tools.TaskResult](v, "task_status", tools.TaskArgs{ID: string(entry.ID)})
		if err != nil {
			return err
		}
		view.Task = task.TaskView
	}
	view.Kind = cmp.Or(v.field("kind"), view.Kinds[0])
	view.compare(sections.ID(v.field("from")), sections.ID(v.field("to")))
	return render(v, "thread", entry.Title, view)
}

// addReplies adds one page of replies: the last, unless the address asks for an earlier one.
func (view *threadView) addReplies(v *visit, posts renderer) {
	end, _ := strconv.Atoi(v.field("before"))
	if end <= 0 || end > len(view.Replies) {
		end = len(view.Replies)
	}
	if end > repliesPerPage {
		view.Earlier = v.withQuery("before", strconv.Itoa(end-repliesPerPage))
	}
	for _, reply := range view.Replies[max(0, end-repliesPerPage):end] {
		switch {
		case view.Resolution != nil && reply.ID == view.Resolution.ID:
		case reply.Type == sections.Answer && reply.Status == sections.Contested:
			view.Sides = append(view.Sides, posts.show(reply))
		default:
			view.Rest = append(view.Rest, posts.show(reply))
		}
	}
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
	view.From = chain[before].ID
	view.To = chain[after].ID
	view.Diff = markdown.Diff(rooms.Diff(&chain[before].Post, &chain[after].Post, contextLines))
}

func showFile(v *visit) error {
	post, err := v.postInPath()
	if err != nil {
		return err
	}
	file, err := call[tools.File](v, "file", post)
	if err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = v.w.Write(file.Content)
	return nil
}
