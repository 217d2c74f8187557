package rooms

import (
	"context"
	"slices"
	"time"

	"whiteboard/rooms/internal/inbox"
	"whiteboard/sections"
)

// What an inbox repeats, since a client can drop a result unnoticed.
const (
	recentItems  = 3
	recentWithin = 15 * time.Minute
)

// Inbox is what awaits a member.
type Inbox struct {
	Alias string `json:"alias"`
	// Duties stay until they are dealt with. News and Lines are shown once.
	Duties []Duty     `json:"duties,omitempty"`
	News   []News     `json:"news,omitempty"`
	Lines  []PostView `json:"lines,omitempty"`
	// Recent names the last items that earlier calls showed.
	Recent []News `json:"recent,omitempty"`
	// More counts what is new and did not fit; MoreDuties, the older duties that did not.
	More       int `json:"more,omitempty"`
	MoreDuties int `json:"more_duties,omitempty"`
	// Dropped counts the items that an overfull inbox lost.
	Dropped int     `json:"dropped,omitempty"`
	Waited  WaitEnd `json:"waited,omitempty"`
}

// Duty is a question to answer, a handover to take, or a task to review.
type Duty struct {
	PostView
	// New is set the first time that it is shown.
	New bool `json:"new"`
	// Referral is the comment that passed a question on.
	Referral *PostView `json:"referral,omitempty"`
}

// NewsKind says why something is news.
type NewsKind = inbox.Kind

// The kinds of news.
const (
	NewsPosted    = inbox.Posted
	NewsRevised   = inbox.Revised
	NewsEdited    = inbox.Edited
	NewsRemoved   = inbox.Removed
	NewsContested = inbox.Contested
	NewsNotice    = inbox.Notice
)

// News is one thing that happened.
type News struct {
	Kind NewsKind  `json:"kind"`
	At   time.Time `json:"at"`
	// Post is the new or changed post. About is the one that the member knew.
	Post  *PostView   `json:"post,omitempty"`
	About sections.ID `json:"about,omitempty"`
	Diff  string      `json:"diff,omitempty"`
	// Text is a notice, or the title of a removed post.
	Text string `json:"text,omitempty"`
}

// Since is where a replay starts: after a post, or at a time.
type Since struct {
	ID   sections.ID
	Time time.Time
}

// duty is an entry that awaits a member, and the post that made it so.
type duty struct{ entry, cause *sections.Post }

func (l *live) duties(alias string) []duty {
	roster := l.roster.Load()
	questions := l.board.PendingFor(alias)
	if alias == roster.Moderator && !l.isArchive() {
		questions = slices.Concat(questions, l.board.PendingFor(""))
	}
	if people := l.board.PendingFor(Human); len(people) > 0 && l.Members[alias].AtTheWeb {
		questions = slices.Concat(questions, people)
	}
	var duties []duty
	for _, question := range questions {
		if cause := l.board.Referral(question); cause.To != "" || question.Author != alias {
			duties = append(duties, duty{question, cause})
		}
	}
	return append(duties, l.workDuties(alias)...)
}

func (l *live) newDuties(alias string) []duty {
	return slices.DeleteFunc(l.duties(alias), func(owed duty) bool { return l.Members[alias].HasShown(owed.cause.ID) })
}

// news returns the news that is still worth showing to a member.
func (l *live) news(m *member) []inbox.Item {
	m.Prune(func(item inbox.Item) bool { return l.overtaken(m, item) })
	return m.News
}

func (l *live) overtaken(m *member, item inbox.Item) bool {
	switch item.Kind {
	case inbox.Revised:
		older := l.board.Post(item.About)
		return older == nil || l.board.Status(older.ID) != sections.Superseded || !slices.Contains(m.Behind, item.About)
	case inbox.Edited:
		return l.board.Post(item.About) == nil || !slices.Contains(m.Behind, item.About)
	case inbox.Removed:
		return l.board.Post(item.About) != nil
	case inbox.Contested:
		return l.board.Status(item.About) != sections.Contested
	case inbox.Posted:
		post := l.board.Post(item.Post)
		return post == nil || (post.Type == sections.Question && item.About == "" && l.board.Status(post.ID) != sections.Pending)
	}
	return false
}

// Attention counts what awaits a member.
type Attention struct {
	Questions int `json:"questions,omitempty"`
	Handovers int `json:"handovers,omitempty"`
	Reviews   int `json:"reviews,omitempty"`
	News      int `json:"news,omitempty"`
}

// Attention returns what awaits the caller, and marks nothing as shown.
func (s *Session) Attention() Attention {
	defer s.live.lock()()
	if me := s.me(); me != nil && s.live.ended.Load() == nil {
		return attention(s.live.duties(s.alias), len(s.live.news(me)))
	}
	return Attention{}
}

func attention(duties []duty, news int) Attention {
	counts := Attention{News: news}
	for _, owed := range duties {
		switch owed.entry.Type {
		case sections.Handover:
			counts.Handovers++
		case sections.Task:
			counts.Reviews++
		default:
			counts.Questions++
		}
	}
	return counts
}

func (s *Session) hasUnshown() bool {
	return len(s.live.news(s.me())) > 0 || len(s.live.newDuties(s.alias)) > 0
}

// Pending returns the caller's inbox. It first waits, for at most wait, until
// there is something that has not been shown.
func (s *Session) Pending(ctx context.Context, wait time.Duration, since Since) (*Inbox, error) {
	if err := s.needAlias("board_pending"); err != nil {
		return nil, err
	}
	defer s.live.lock()()
	replay, err := s.replay(since)
	if err != nil {
		return nil, err
	}
	end, err := s.await(ctx, wait, func() bool { return len(replay) > 0 || s.hasUnshown() })
	if err != nil {
		return nil, err
	}
	if end == WaitReplaced { // the newer wait gets what there is
		return &Inbox{Alias: s.alias, Waited: end}, nil
	}
	for _, item := range slices.Backward(replay) {
		s.me().Unshow(item)
	}
	box := s.open(pageBudget)
	box.Waited = end
	return box, nil
}

func (s *Session) replay(since Since) ([]inbox.Item, error) {
	me := s.me()
	if since.ID != "" {
		if items, found := me.ShownAfter(since.ID); found {
			return items, nil
		}
		post := s.live.board.Post(since.ID)
		if post == nil {
			return nil, errNoPost(since.ID)
		}
		since.Time = post.Created.Truncate(time.Millisecond)
	}
	if since.Time.IsZero() {
		return nil, nil
	}
	return me.ShownSince(since.Time), nil
}

// open shows as much of the caller's inbox as the budget allows.
func (s *Session) open(budget int) *Inbox {
	const forReminders = 3000
	me := s.me()
	box := &Inbox{Alias: s.alias, Dropped: me.Dropped, Recent: s.live.recentlyShown(me)}
	me.Dropped, s.live.stale.state = 0, true
	budget -= forReminders
	older := s.showNewDuties(box, &budget)
	var left int
	box.News, left = s.showNews(&budget, func(inbox.Item) bool { return true })
	box.More += left
	budget += forReminders
	s.remind(box, older, &budget)
	s.showLines(box, &budget)
	return box
}

func (l *live) recentlyShown(m *member) (recent []News) {
	items := slices.DeleteFunc(m.ShownSince(time.Now().Add(-recentWithin)), func(item inbox.Item) bool { return item.Kind == inbox.Line })
	for _, item := range items[max(0, len(items)-recentItems):] {
		recent = append(recent, l.recall(item))
	}
	return recent
}

// showNewDuties returns the duties that were shown before.
func (s *Session) showNewDuties(box *Inbox, budget *int) (older []duty) {
	me := s.me()
	var shown []sections.ID
	for _, owed := range s.live.duties(s.alias) {
		if me.HasShown(owed.cause.ID) {
			older = append(older, owed)
		} else if view, fits := s.showDuty(owed, budget, len(box.Duties) == 0); fits {
			box.Duties = append(box.Duties, view)
		} else {
			box.More++
			continue
		}
		shown = append(shown, owed.cause.ID)
	}
	slices.Sort(shown)
	me.ShownDuties = shown
	return older
}

func (s *Session) showDuty(owed duty, budget *int, must bool) (Duty, bool) {
	const forReferral = 2000
	shown := Duty{New: true}
	remaining := *budget
	if owed.cause.Type == sections.Comment {
		share := forReferral
		referral, _ := s.live.excerpt(owed.cause, 0, &share, true)
		shown.Referral, remaining = &referral, remaining-(forReferral-share)
	}
	var fits bool
	if shown.PostView, fits = s.show(owed.entry, 0, &remaining, must); fits {
		*budget = remaining
	}
	return shown, fits
}

// remind lists the duties that were shown before, each with the start of its text.
func (s *Session) remind(box *Inbox, duties []duty, budget *int) {
	const each = 900
	for i, owed := range duties {
		share := each
		view, _ := s.live.excerpt(owed.entry, 0, &share, true)
		if each-share > *budget {
			box.MoreDuties = len(duties) - i
			return
		}
		box.Duties, *budget = append(box.Duties, Duty{PostView: view}), *budget-(each-share)
	}
}

func (s *Session) showLines(box *Inbox, budget *int) {
	l, me := s.live, s.me()
	for _, item := range slices.Clone(me.Lines) {
		post := l.board.Post(item.Post)
		if post != nil && l.board.Status(post.ID) != sections.Superseded && l.marks[s.alias][post.ID] == 0 {
			view := l.heading(post)
			if *budget -= view.cost(); *budget < 0 {
				return
			}
			box.Lines = append(box.Lines, view)
		}
		me.Show(item, time.Now())
	}
}
