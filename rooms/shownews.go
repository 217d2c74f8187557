package rooms

import (
	"cmp"
	"slices"
	"time"

	"whiteboard/rooms/internal/inbox"
	"whiteboard/sections"
)

// showNews shows the caller the news that wanted accepts, in order, and counts what does not fit.
func (s *Session) showNews(budget *int, wanted func(inbox.Item) bool) (shown []News, left int) {
	const enoughForAStart = pageBudget * 3 / 4
	me := s.me()
	if me == nil {
		return nil, 0
	}
	for _, item := range slices.Clone(s.live.news(me)) {
		if !wanted(item) {
			continue
		}
		if left == 0 {
			if news, fits := s.showItem(item, budget, len(shown) == 0 && *budget > enoughForAStart); fits {
				shown = append(shown, news)
				me.Show(item, time.Now())
				s.live.stale.state = true
				continue
			}
		}
		left++
	}
	return shown, left
}

func (s *Session) showItem(item inbox.Item, budget *int, must bool) (News, bool) {
	l := s.live
	news := l.recall(item)
	if news.Post == nil {
		return news, spend(budget, 200+2*len(news.Text), must)
	}
	post := l.board.Post(news.Post.ID)
	switch older := l.board.Post(item.About); {
	case item.Kind == inbox.Edited:
		news.Diff = item.Text
	case item.Kind == inbox.Revised && older != nil:
		news.Diff = compare(older, post)
	}
	if news.Diff == "" {
		view, fits := s.show(post, 0, budget, must)
		news.Post = &view
		return news, fits
	}
	if !spend(budget, news.Post.cost()+fencedCost(news.Diff), must) {
		return news, false
	}
	l.markRead(s.alias, post) // the diff brings its reader up to date
	return news, true
}

func spend(budget *int, cost int, must bool) bool {
	if cost > *budget && !must {
		return false
	}
	*budget -= cost
	return true
}

// recall names an item, without any body.
func (l *live) recall(item inbox.Item) News {
	news := News{Kind: item.Kind, At: item.At, About: item.About}
	if item.Kind == inbox.Notice || item.Kind == inbox.Removed {
		if news.Text = item.Text; item.Member != "" && string(l.stateOf(item.Member)) != item.State {
			news.Text += " That no longer holds: now it " + l.situation(item.Member) + "."
		}
		return news
	}
	post := l.board.Post(cmp.Or(item.Post, item.About))
	if post == nil {
		return News{Kind: inbox.Removed, At: item.At, About: cmp.Or(item.Post, item.About)}
	}
	if item.Kind == inbox.Revised {
		post = l.board.Latest(post)
	}
	view := l.heading(post)
	news.Post = &view
	return news
}

// tickOff takes a post that was shown some other way out of the caller's news.
func (s *Session) tickOff(id sections.ID) {
	me := s.me()
	if me == nil {
		return
	}
	for _, item := range slices.Clone(me.News) {
		if item.Kind == inbox.Posted && item.Post == id {
			me.Show(item, time.Now())
			s.live.stale.state = true
		}
	}
}
