package web

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/sections"
)

// replyKind is a choice of the reply form, in a person's words.
type replyKind struct {
	Offer         rooms.ReplyOffer
	Label, Effect string
}

var replyKinds = []replyKind{
	{rooms.OfferAnswer, "Answer", "Answers the question, and wakes whoever waits for that."},
	{rooms.OfferChoose, "Choose", "Settles the question with this answer, and sets the others aside. Say why."},
	{rooms.OfferComment, "Comment", "Adds a remark. It answers and replaces nothing."},
	{rooms.OfferApprove, "Approve", "Approves the plan and the content that were on record when you opened this page."},
	{rooms.OfferReject, "Reject", "Sends the task back to its owner. Say what must change."},
	{rooms.OfferDispute, "Dispute", "Marks it as contested until that is resolved. Say what is wrong."},
	{rooms.OfferConfirm, "Confirm", "Says that it still holds, and settles a dispute by whiteboard verify. A page cannot pin the cited lines anew."},
	{rooms.OfferResolve, "Resolve", "Settles the thread and its disputes. Say how."},
	{rooms.OfferReplace, "Replace", "Puts your text in the place of this answer."},
	{rooms.OfferRevert, "Undo this revision", "Brings back the text before it. Say why: that is kept as a comment on the revision that you undo."},
	{rooms.OfferWithdraw, "Withdraw", "Takes it back. It can still be read, marked as withdrawn. Say why."},
}

// replyForm has what a reply can be about, and every kind of reply that one of those takes.
type replyForm struct {
	Subjects []replySubject
	Kinds    []kindChoice
}

type replySubject struct {
	// ID is empty for the thread's entry.
	ID     sections.ID
	Label  string
	Offers []rooms.ReplyOffer
	Picked bool
}

type kindChoice struct {
	replyKind
	// Applies is set if the picked subject takes it.
	Applies, Picked bool
}

// newReplyForm returns nil if the visitor can reply nothing.
func newReplyForm(v *visit, thread *rooms.Thread) *replyForm {
	if len(thread.Context.Offers[thread.Entry.ID]) == 0 {
		return nil
	}
	form := &replyForm{Subjects: subjectsOf(thread)}
	isAsked := func(subject replySubject) bool { return string(subject.ID) == v.field("about") }
	picked := &form.Subjects[max(0, slices.IndexFunc(form.Subjects, isAsked))]
	picked.Picked = true

	wanted := rooms.ReplyOffer(v.field("kind"))
	if wanted == "" && thread.Entry.Status == sections.Pending && thread.Entry.Author != v.me.Alias {
		wanted = rooms.OfferAnswer
	}
	if wanted == rooms.OfferRating || !slices.Contains(picked.Offers, wanted) {
		wanted = rooms.OfferComment
	}
	for _, kind := range replyKinds {
		takesIt := func(subject replySubject) bool { return slices.Contains(subject.Offers, kind.Offer) }
		if slices.ContainsFunc(form.Subjects, takesIt) {
			form.Kinds = append(form.Kinds, kindChoice{replyKind: kind, Applies: takesIt(*picked), Picked: kind.Offer == wanted})
		}
	}
	return form
}

// subjectsOf returns the entry, and the replies that are answers, were asked for, or take more than a comment.
func subjectsOf(thread *rooms.Thread) []replySubject {
	offers, asked := thread.Context.Offers, thread.Paging.About
	subjects := []replySubject{{Label: "The " + string(thread.Entry.Type), Offers: offers[thread.Entry.ID]}}
	for _, post := range including(slices.Concat(thread.Context.Answers, thread.Replies), asked) {
		if post.Type == sections.Answer || len(offers[post.ID]) > 1 || (asked != nil && asked.ID == post.ID) {
			subjects = append(subjects, replySubject{ID: post.ID, Label: subjectLabel(post), Offers: offers[post.ID]})
		}
	}
	return subjects
}

func subjectLabel(post rooms.PostView) string {
	label := fmt.Sprintf("The %s by %s", post.Type, post.Author)
	if !post.Status.Stands() {
		label += fmt.Sprintf(" (%s)", post.Status)
	}
	firstLine, _, _ := strings.Cut(strings.TrimSpace(post.Body), "\n")
	return fmt.Sprintf("%s: %.50s", label, cmp.Or(firstLine, string(post.ID)))
}

func reply(v *visit) error {
	post, err := v.postInPath()
	if err != nil {
		return err
	}
	result, err := v.sendReply(post.ID)
	if err != nil {
		v.refusal = err
		return showThread(v)
	}
	written := writtenBy(result)
	if written.IsEntry() || written.Type == sections.Rating { // What they change is at the top of a page.
		return v.showPosted(written.Entry(), topOfPage, result)
	}
	return v.showPosted(written.Entry(), string(written.ID), result)
}

// writtenBy returns the post that an operation of sendReply wrote.
func writtenBy(result *tools.Result) *rooms.Written {
	switch value := result.Value.(type) {
	case *tools.AnswerResult:
		return value.Written
	case *rooms.Replied:
		return &value.Written
	}
	return valueOf[rooms.Written](result)
}

// sendReply calls the operation for the kind of reply that the form has.
func (v *visit) sendReply(id string) (*tools.Result, error) {
	kind, about, content := rooms.ReplyOffer(v.field("kind")), v.field("about"), v.field("content")
	switch kind {
	case rooms.OfferAnswer:
		if about == "" {
			return run(v, "board_answer", tools.AnswerArgs{QuestionID: id, Answer: content, Sources: v.sources()})
		}
		kind = rooms.OfferComment // Without JavaScript, the kind stays as it was when an answer is picked.
	case rooms.OfferReplace:
		return run(v, "board_answer", tools.AnswerArgs{QuestionID: id, Answer: content, Sources: v.sources(), Supersedes: []string{about}})
	case rooms.OfferChoose:
		kind = rooms.OfferResolve
	case rooms.OfferRating:
		return run(v, "rate", tools.RateArgs{ID: id, Rating: v.field("rating")})
	case rooms.OfferApprove, rooms.OfferReject:
		return run(v, "task_review", tools.ReviewArgs{ID: id, Verdict: string(kind), Content: content, Sources: v.sources(), Seen: v.seen()})
	}
	return run(v, "board_reply", tools.ReplyArgs{ID: cmp.Or(about, id), Kind: string(kind), Content: content, Sources: v.sources()})
}

// seen returns what a task's page showed when it was opened. The page's own updates do not change it.
func (v *visit) seen() *rooms.Seen {
	if v.field("seen_plan") == "" {
		return nil
	}
	return &rooms.Seen{Plan: sections.ID(v.field("seen_plan")), Content: v.field("seen_content")}
}
