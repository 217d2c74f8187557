package web

import (
	"html/template"
	"slices"
	"time"

	"whiteboard/cmd/internal/tools"
	"whiteboard/cmd/internal/web/markdown"
	"whiteboard/rooms"
	"whiteboard/sections"
)

// renderTime is what one page may spend on Markdown. Later posts are shown as written.
const renderTime = 100 * time.Millisecond

// renderer renders the posts of one page of a thread, until its time is up.
type renderer struct {
	visit   *visit
	began   time.Time
	context *rooms.ThreadContext
	onPage  map[sections.ID]bool
}

func newRenderer(v *visit, thread *rooms.Thread) renderer {
	onPage := map[sections.ID]bool{}
	for _, post := range thread.Posts() {
		onPage[post.ID] = true
	}
	return renderer{visit: v, began: time.Now(), context: thread.Context, onPage: onPage}
}

func (r renderer) show(post rooms.PostView) shownPost {
	return shownPost{PostView: post, Room: r.visit.me.Room.Name, HTML: r.body(post), page: r}
}

func (r renderer) body(post rooms.PostView) template.HTML {
	if post.Type == sections.Evidence || time.Since(r.began) > renderTime {
		return markdown.Plain(post.Body)
	}
	if post.Record.IsImported() {
		return markdown.RenderWithPages(markdownOf(&post.Post), recordPageOf(r.visit, post.Record))
	}
	return markdown.Render(markdownOf(&post.Post))
}

// shownPost is a post with its body rendered.
type shownPost struct {
	rooms.PostView
	Room string
	HTML template.HTML
	page renderer
}

// LinkTo returns the address of another post, which may be on another page of the thread.
func (p shownPost) LinkTo(id sections.ID) string {
	if p.page.onPage[id] {
		return "#" + string(id)
	}
	return postPath(p.Room, id)
}

// postPath returns the address of the page that has a post, at that post.
func postPath(room string, id sections.ID) string {
	return tools.ThreadPath(room, id) + "#" + string(id)
}

// Target is Post.Target, which a template cannot call on a value.
func (p shownPost) Target() sections.ID { return p.Post.Target() }

// Source returns one of its sources, ready to show.
func (p shownPost) Source(text string) source { return sourceOf(p.Room, text, p.page.context.Titles) }

// Disputes returns its open disputes.
func (p shownPost) Disputes() []rooms.OpenDispute { return p.page.context.Disputes[p.ID] }

// IsSettled reports whether it is a dispute that is no longer open.
func (p shownPost) IsSettled() bool { return slices.Contains(p.page.context.Settled, p.ID) }

// HasPlanToShow reports whether it holds a plan that the page does not show as its task's only one.
func (p shownPost) HasPlanToShow() bool {
	task := p.page.context.Task
	return p.Data != nil && p.Data.Plan != "" && (task == nil || len(task.Plans) > 1)
}

// HasPlanInForce reports whether no later plan is known to have amended its own.
func (p shownPost) HasPlanInForce() bool {
	task := p.page.context.Task
	return task == nil || task.Plan == p.ID
}

// Offers reports whether the visitor can reply to it in this way.
func (p shownPost) Offers(offer rooms.ReplyOffer) bool {
	return slices.Contains(p.page.context.Offers[p.ID], offer)
}

// Shortcuts returns the replies that have a link under it. The form offers the rest.
func (p shownPost) Shortcuts() []replyKind {
	return slices.DeleteFunc(slices.Clone(replyKinds), func(kind replyKind) bool {
		switch {
		case !p.Offers(kind.Offer):
			return true
		case kind.Offer == rooms.OfferConfirm:
			return !slices.ContainsFunc(p.Disputes(), func(dispute rooms.OpenDispute) bool { return dispute.Drift })
		case p.IsEntry():
			return !slices.Contains([]rooms.ReplyOffer{rooms.OfferRevert, rooms.OfferApprove, rooms.OfferReject}, kind.Offer)
		case kind.Offer == rooms.OfferWithdraw:
			return p.Author != p.page.visit.me.Alias
		}
		return p.Type != sections.Answer
	})
}
