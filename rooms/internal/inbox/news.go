package inbox

import (
	"cmp"
	"slices"

	"whiteboard/rooms/internal/presence"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// ShowNews shows the news that wanted accepts, in order, and counts what does not fit.
func (r Reader) ShowNews(wanted func(state.Item) bool) (shown []News, left int) {
	member := r.Room.Member(r.Alias)
	if member == nil {
		return nil, 0
	}
	items := slices.DeleteFunc(slices.Clone(currentNews(r.Room, member)), func(item state.Item) bool { return !wanted(item) })
	for i, item := range items {
		// A long first item is cut to fit, but only in a result that is still nearly empty.
		must := i == 0 && r.Budget.Left > r.Budget.Size*3/4
		news, fits := r.showItem(item, must)
		if !fits {
			return shown, len(items) - i
		}
		shown = append(shown, news)
		r.Room.ChangeMember(r.Alias).ShowInCall(item, r.Now)
	}
	return shown, 0
}

func (r Reader) showItem(item state.Item, must bool) (News, bool) {
	const forWords = 200
	news := r.name(item)
	if news.Post == nil {
		return news, r.Budget.Spend(forWords+2*len(news.Text), must)
	}
	post, older := r.Room.Board.Post(news.Post.ID), r.Room.Board.Post(item.About)
	switch {
	case older == nil, r.Room.MayHaveLostMark(r.Alias, older): // a diff is no use without the older text
	case item.Kind == state.Edited:
		news.Diff = item.Text
	case item.Kind == state.Revised && isOtherRecord(r.Room.Board, older, post):
		news.OtherRecord = true
	case item.Kind == state.Revised:
		news.Diff = diffOf(r.Room, state.Rewrite{Before: older, After: post})
	}
	if news.Diff == "" {
		whole, fits := r.viewer().Show(post, 0, r.Budget, must)
		news.Post = &whole
		return news, fits
	}
	if !r.Budget.Spend(view.Cost(news.Post)+view.FencedCost(news.Diff), must) {
		return news, false
	}
	if !r.riding {
		r.Room.MarkRead(r.Alias, post) // the diff brings its reader up to date
	}
	return news, true
}

// name returns an item as news, without any body.
func (r Reader) name(item state.Item) News {
	news := News{Kind: item.Kind, At: item.At, About: item.About}
	id := cmp.Or(item.Post, item.About)
	post := r.Room.Board.Post(id)
	switch {
	case item.Kind == state.Notice:
		news.Text = r.wordNotice(item)
		if item.Notice != nil {
			news.Reason = item.Notice.Reason
		}
	case item.Kind == state.Removed:
		news.Text = item.Text
	case post == nil:
		news.Kind = state.Removed
		news.About = id
	case item.Kind == state.Revised:
		news.Post = new(r.viewer().Heading(r.Room.Board.Latest(post)))
	default:
		news.Post = new(r.viewer().Heading(post))
	}
	return news
}

// wordNotice also says if what the notice tells of a member has changed since, or if its post is in doubt.
func (r Reader) wordNotice(item state.Item) string {
	text := item.Text
	if item.Notice != nil {
		text = item.Notice.Words(r.Voice)
		named := item.Notice.Facts
		status := r.Room.Board.Status(named.ID)
		if status.InDoubt() && status != named.Status {
			text += " " + reason.NowInDoubt.With(reason.Facts{ID: named.ID, Status: status}).Words(r.Voice)
		}
	}
	if item.Member != "" && presence.Of(r.Room, item.Member, r.Now) != item.State {
		text += " " + reason.NoLongerHolds.With(reason.Facts{Situation: presence.Situation(r.Room, item.Member, r.Now)}).Words(r.Voice)
	}
	return text
}

// ShowRevisions shows the news of how some posts differ from what the member read.
func (r Reader) ShowRevisions(posts []*sections.Post) []News {
	shown, _ := r.ShowNews(func(item state.Item) bool {
		older := r.Room.Board.Post(item.About)
		return item.Kind == state.Revised && older != nil && slices.Contains(posts, r.Room.Board.Latest(older))
	})
	return shown
}

// MarkCheckInShown takes out of the news that a member is done, for a result that says so itself.
// A notice of an unfinished task says more, and stays.
func (r Reader) MarkCheckInShown(alias string) {
	member := r.Room.ChangeMember(r.Alias)
	for _, item := range slices.Clone(member.News) {
		if item.Member == alias && item.State == state.Done && item.Notice != nil && item.Notice.Facts.Situation.Unfinished == "" {
			member.ShowInCall(item, r.Now)
		}
	}
}

// Asker is a member that waits for the answer to its question.
type Asker struct {
	alias    string
	question sections.ID
	// earlier is the news that it had when it asked.
	earlier []state.Item
}

// NewAsker returns an alias as one that has just asked a question.
func NewAsker(room *state.Room, alias string, question sections.ID) Asker {
	asker := Asker{alias: alias, question: question}
	if member := room.Member(alias); member != nil {
		asker.earlier = slices.Clone(member.News)
	}
	return asker
}

// UrgentNews returns the test for news that cannot wait for the answer: that of
// the question's thread, and since it was asked, alerts and changes to what the asker has read.
func (a Asker) UrgentNews(room *state.Room) func(state.Item) bool {
	return func(item state.Item) bool {
		post := cmp.Or(room.Board.Post(item.Post), &sections.Post{})
		if item.About == a.question || post.Thread == a.question {
			return true
		}
		urgent := post.IsAlert() || item.Kind == state.Revised || item.Kind == state.Edited
		return urgent && !slices.ContainsFunc(a.earlier, item.Is)
	}
}

// MustReturn reports whether the wait is over: there is an answer or urgent news, or the addressee asks back.
func (a Asker) MustReturn(room *state.Room) bool {
	if room.Board.Status(a.question) != sections.Pending {
		return true
	}
	member := room.Member(a.alias)
	if member == nil {
		return false
	}
	asksBack := func(owed duty) bool {
		return owed.entry.Type == sections.Question && owed.entry.Author == presence.MustAct(room, a.question)
	}
	return slices.ContainsFunc(currentNews(room, member), a.UrgentNews(room)) || slices.ContainsFunc(unshownDuties(room, a.alias), asksBack)
}
