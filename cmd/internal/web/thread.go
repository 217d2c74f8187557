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

// renderTime is what one page may spend on Markdown. Later posts are shown as written.
const renderTime = 100 * time.Millisecond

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
	SuggestsRevert                     bool
	ReplyPage, RevisionPage, RivalPage pager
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

// These parameters of a thread's address say where its lists end.
const (
	repliesEnd   = "before"
	revisionsEnd = "revisions_before"
	rivalsEnd    = "rivals_before"
)

// partInQuery returns the part of a thread that the page's address asks for.
func (v *visit) partInQuery(id string) tools.ThreadArgs {
	number := func(parameter string) float64 {
		end, _ := strconv.Atoi(v.field(parameter)) // what is no number asks for the default
		return float64(end)
	}
	return tools.ThreadArgs{
		ID: id, Paged: true, RepliesEnd: number(repliesEnd), RevisionsEnd: number(revisionsEnd), RivalsEnd: number(rivalsEnd),
		About: v.field("about"), From: v.field("from"), To: v.field("to"),
	}
}

// renderer renders posts until its time is up.
type renderer struct {
	visit *visit
	began time.Time
}

func (r renderer) show(post rooms.PostView) shownPost {
	room := r.visit.me.Room.Name
	if post.Type == sections.Evidence || time.Since(r.began) > renderTime {
		return shownPost{post, room, markdown.Plain(post.Body)}
	}
	if post.Record.IsImported() {
		return shownPost{post, room, markdown.RenderWithPages(markdownOf(&post.Post), recordPageOf(r.visit, post.Record))}
	}
	return shownPost{post, room, markdown.Render(markdownOf(&post.Post))}
}

func showThread(v *visit) error {
	post, err := v.postInPath()
	if err != nil {
		return err
	}
	thread, err := call[rooms.Thread](v, "thread", v.partInQuery(post.ID))
	if err != nil {
		return err
	}
	entry, posts := thread.Entry, renderer{v, time.Now()}
	view := threadView{Thread: thread, Post: posts.show(entry), Settles: string(entry.ID), Kinds: []string{"comment", "dispute", "resolve", "withdraw"}}
	for _, rival := range thread.Rivals {
		view.Sides = append(view.Sides, posts.show(rival))
		view.Settles += "," + string(rival.ID)
	}
	if thread.Resolution != nil {
		view.Settlement = new(posts.show(*thread.Resolution))
	}
	if thread.Standing != nil {
		view.Successor = new(posts.show(*thread.Standing))
	}
	view.addPagers(v)
	view.addReplies(posts)
	view.SuggestsRevert = entry.Status == sections.Withdrawn && entry.Type.Revisable() && view.replacesOne() && !entry.Record.IsImported()
	if view.hasRevision() {
		view.Kinds = append(view.Kinds, "revert")
	}
	if view.citesCode() {
		view.Kinds = append(view.Kinds, "confirm")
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
	view.compare()
	return render(v, "thread", entry.Title, view)
}

// replacesOne reports whether the entry is in the room and revises exactly one post of it.
func (view *threadView) replacesOne() bool {
	replaced := view.Paging.Replaced
	return view.Entry.Archive == "" && replaced != nil && replaced.Archive == ""
}

// hasRevision reports whether the form can be about a revision that nothing has superseded.
func (view *threadView) hasRevision() bool {
	isLastRevision := func(post rooms.PostView) bool { return len(post.Supersedes) > 0 && post.Status != sections.Superseded }
	return isLastRevision(view.Entry) || slices.ContainsFunc(view.Targets, isLastRevision)
}

// citesCode reports whether the form can be about a standing entry or answer that cites a file or a folder.
func (view *threadView) citesCode() bool {
	isConfirmable := func(post rooms.PostView) bool {
		isPath := func(cited sections.Citation) bool { return cited.Doubt != sections.Unlikely }
		return (post.IsEntry() || post.Type == sections.Answer) && post.Status.Stands() && slices.ContainsFunc(sections.Citations(post.Sources...), isPath)
	}
	return isConfirmable(view.Entry) || slices.ContainsFunc(view.Targets, isConfirmable)
}

// pager has the addresses of the pages beside one page of a long list, if there are any.
type pager struct {
	First          int // the number of its first post, from 1
	Earlier, Later string
}

func pagerOf(v *visit, span rooms.Span, parameter string) pager {
	page := pager{First: span.Start + 1}
	if span.Start > 0 {
		page.Earlier = v.withQuery(parameter, strconv.Itoa(span.Start))
	}
	if span.Next > 0 {
		page.Later = v.withQuery(parameter, strconv.Itoa(span.Next))
	}
	return page
}

func (view *threadView) addPagers(v *visit) {
	view.ReplyPage = pagerOf(v, view.Paging.Replies, repliesEnd)
	view.RevisionPage = pagerOf(v, view.Paging.Revisions, revisionsEnd)
	view.RivalPage = pagerOf(v, view.Paging.Rivals, rivalsEnd)
}

// including returns some posts, and then those others that are not nil and not among them.
func including(posts []rooms.PostView, others ...*rooms.PostView) []rooms.PostView {
	all := slices.Clone(posts)
	for _, other := range others {
		if other != nil && !slices.ContainsFunc(all, func(post rooms.PostView) bool { return post.ID == other.ID }) {
			all = append(all, *other)
		}
	}
	return all
}

func (view *threadView) addReplies(posts renderer) {
	view.Targets = including(view.Replies, view.Paging.About)
	for _, reply := range view.Replies {
		switch {
		case view.Resolution != nil && reply.ID == view.Resolution.ID:
		case reply.Type == sections.Answer && reply.Status == sections.Contested:
			view.Sides = append(view.Sides, posts.show(reply))
		default:
			view.Rest = append(view.Rest, posts.show(reply))
		}
	}
}

// compare diffs two revisions, if the entry has any.
func (view *threadView) compare() {
	const contextLines = 3
	from, to := view.Paging.From, view.Paging.To
	if to == nil {
		return
	}
	view.Comparable = including(view.Revisions, from, to)
	view.From = from.ID
	view.To = to.ID
	view.Diff = markdown.Diff(rooms.Diff(&from.Post, &to.Post, contextLines))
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
