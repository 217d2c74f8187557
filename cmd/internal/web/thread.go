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
	repliesPerPage   = 100
	revisionsPerPage = 50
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
	Sides []shownPost
	Rest  []shownPost
	// Successor is the text that stands in place of a superseded entry.
	Successor *shownPost
	// SuggestsRevert is set on a withdrawn revision whose earlier text can be brought back.
	SuggestsRevert          bool
	ReplyPage, RevisionPage window
	// Targets are the replies that the form can be about, and Comparable the revisions that can be compared.
	Targets, Comparable []rooms.PostView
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
	if thread.Standing != nil {
		view.Successor = new(posts.show(*thread.Standing))
	}
	view.addReplies(v, posts)
	view.SuggestsRevert = entry.Status == sections.Withdrawn && entry.Type.Revisable() && view.replacesOne()
	if view.hasRevision() {
		view.Kinds = append(view.Kinds, "revert")
	}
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
	view.addRevisions(v)
	return render(v, "thread", entry.Title, view)
}

// replacesOne reports whether the entry is in the room and revises exactly one post of it.
func (view *threadView) replacesOne() bool {
	if view.Entry.Archive != "" || len(view.Entry.Supersedes) != 1 {
		return false
	}
	at := indexOf(view.Revisions, view.Entry.Supersedes[0])
	return at >= 0 && view.Revisions[at].Archive == ""
}

// hasRevision reports whether the form can be about a revision that nothing has superseded.
func (view *threadView) hasRevision() bool {
	isLastRevision := func(post rooms.PostView) bool { return len(post.Supersedes) > 0 && post.Status != sections.Superseded }
	return isLastRevision(view.Entry) || slices.ContainsFunc(view.Targets, isLastRevision)
}

// window is one page of a long list, with the addresses of the pages beside it, if there are any.
type window struct {
	Posts          []rooms.PostView
	First          int // the number of the first post, from 1
	Earlier, Later string
}

// windowOf returns the page of posts that ends where a parameter of the address says, or else at defaultEnd.
func windowOf(v *visit, posts []rooms.PostView, parameter string, size, defaultEnd int) window {
	end, _ := strconv.Atoi(v.field(parameter))
	if end <= 0 {
		end = defaultEnd
	}
	end = min(end, len(posts))
	start := max(0, end-size)
	page := window{Posts: posts[start:end], First: start + 1}
	if start > 0 {
		page.Earlier = v.withQuery(parameter, strconv.Itoa(start))
	}
	if end < len(posts) {
		page.Later = v.withQuery(parameter, strconv.Itoa(end+size))
	}
	return page
}

// including returns the posts of a window, and then those of all with these ids that it lacks.
func (w window) including(all []rooms.PostView, ids ...sections.ID) []rooms.PostView {
	posts := slices.Clone(w.Posts)
	for _, id := range ids {
		at := indexOf(all, id)
		if at >= 0 && indexOf(posts, id) < 0 {
			posts = append(posts, all[at])
		}
	}
	return posts
}

func indexOf(posts []rooms.PostView, id sections.ID) int {
	return slices.IndexFunc(posts, func(post rooms.PostView) bool { return post.ID == id })
}

// addRevisions adds one page of revisions: that around the entry, unless the address asks for another.
func (view *threadView) addRevisions(v *visit) {
	view.compare(sections.ID(v.field("from")), sections.ID(v.field("to")))
	aroundEntry := max(revisionsPerPage, indexOf(view.Revisions, view.Entry.ID)+revisionsPerPage/2)
	view.RevisionPage = windowOf(v, view.Revisions, "revisions_before", revisionsPerPage, aroundEntry)
	view.Comparable = view.RevisionPage.including(view.Revisions, view.From, view.To)
}

// addReplies adds one page of replies: the last, unless the address asks for an earlier one.
func (view *threadView) addReplies(v *visit, posts renderer) {
	view.ReplyPage = windowOf(v, view.Replies, "before", repliesPerPage, len(view.Replies))
	view.Targets = view.ReplyPage.including(view.Replies, sections.ID(v.field("about")))
	for _, reply := range view.ReplyPage.Posts {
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
		if at := indexOf(chain, id); at >= 0 {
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
