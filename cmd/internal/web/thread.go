package web

import (
	"cmp"
	"html/template"
	"slices"
	"strconv"
	"strings"

	"whiteboard/cmd/internal/tools"
	"whiteboard/cmd/internal/web/markdown"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

type threadView struct {
	*rooms.Thread
	Post shownPost
	// Settlement is the resolve of a question and the answer that it chose, to show above the rest.
	Settlement []shownPost
	// Sides are the rival entries, or the contested answers, to show side by side.
	Sides []shownPost
	Rest  []shownPost
	// Successor is the text that stands in place of a superseded entry.
	Successor *shownPost
	// SuggestsRevert is set on a withdrawn revision whose earlier text can be brought back.
	SuggestsRevert                     bool
	ReplyPage, RevisionPage, RivalPage pager
	// Comparable are the revisions that can be compared.
	Comparable []rooms.PostView
	// From and To are the two revisions that Diff compares.
	From, To sections.ID
	Diff     template.HTML
	// Settles is what a new revision supersedes.
	Settles string
	// Reply is nil if the visitor can reply nothing.
	Reply *replyForm
	Task  *rooms.TaskView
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

func showThread(v *visit) error {
	post, err := v.postInPath()
	if err != nil {
		return err
	}
	thread, err := call[rooms.Thread](v, "thread", v.partInQuery(post.ID))
	if err != nil {
		return err
	}
	entry, posts := thread.Entry, newRenderer(v, thread)
	view := threadView{Thread: thread, Post: posts.show(entry), Settles: string(entry.ID), Reply: newReplyForm(v, thread)}
	for _, rival := range thread.Rivals {
		view.Sides = append(view.Sides, posts.show(rival))
		view.Settles += "," + string(rival.ID)
	}
	if thread.Resolution != nil {
		view.Settlement = append(view.Settlement, posts.show(*thread.Resolution))
	}
	if thread.Standing != nil {
		view.Successor = new(posts.show(*thread.Standing))
	}
	view.addPagers(v)
	view.addReplies(posts)
	view.SuggestsRevert = entry.Status == sections.Withdrawn && view.Post.Offers(rooms.OfferRevert)
	if entry.Type == sections.Task && entry.Archive == "" {
		task, err := call[tools.TaskResult](v, "task_status", tools.TaskArgs{ID: string(entry.ID)})
		if err != nil {
			return err
		}
		view.Task = task.TaskView
	}
	view.compare()
	return render(v, "thread", entry.Title, view)
}

// Keeping returns what a revision supersedes that starts from one of the rivals.
func (view threadView) Keeping(id sections.ID) string {
	others := slices.DeleteFunc(strings.Split(view.Settles, ","), func(other string) bool { return other == string(id) })
	return string(id) + "," + strings.Join(others, ",")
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
	for _, reply := range slices.Concat(view.Context.Answers, view.Replies) {
		switch {
		case view.Resolution != nil && reply.ID == view.Resolution.ID:
		case reply.Chosen && reply.Status != sections.Contested:
			view.Settlement = append(view.Settlement, posts.show(reply))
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
	view.Diff = markdown.Diff(rooms.Diff(withLabels(from.Post, to.Post), withLabels(to.Post, from.Post), contextLines))
}

// withLabels returns a post whose text ends with its channel and its sources, if the other's differ.
func withLabels(post, other sections.Post) *sections.Post {
	post.Body = strings.TrimRight(post.Body, "\n") + "\n"
	if post.Channel != other.Channel {
		post.Body += "channel: " + cmp.Or(post.Channel, "(none)") + "\n"
	}
	if !slices.Equal(post.Sources, other.Sources) {
		for _, source := range post.Sources {
			post.Body += "source: " + source + "\n"
		}
	}
	return &post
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
