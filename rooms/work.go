package rooms

import (
	"maps"
	"slices"

	"whiteboard/rooms/internal/inbox"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// trackAllWork finds the open tasks and handovers of a room that was just read.
func (l *live) trackAllWork() {
	for _, entryType := range []sections.Type{sections.Task, sections.Handover} {
		for entry := range l.board.Entries(sections.Filter{Section: entryType.Section()}, nil) {
			l.track(entry.ID)
		}
	}
}

// trackWork brings the open tasks and handovers up to date with a post that came or went.
func (l *live) trackWork(post *sections.Post) {
	if post == nil {
		return
	}
	ids := append([]sections.ID{post.Entry()}, post.Supersedes...)
	if post.Data != nil {
		ids = append(ids, post.Data.Tasks...)
	}
	for _, id := range ids {
		l.track(id)
	}
}

func (l *live) track(id sections.ID) {
	delete(l.openTasks, id)
	delete(l.offers, id)
	switch entry := l.board.Post(id); {
	case entry == nil || !entry.IsEntry():
	case entry.Type == sections.Task:
		if task := tasks.Of(l.board, entry); task.Open() {
			l.openTasks[id] = task
		}
	case entry.Type == sections.Handover && entry.Data != nil && l.board.Status(id).Stands() && l.takerOf(entry) == nil:
		l.offers[id] = entry
	}
}

// takerOf returns the post by which a handover was taken, or nil.
func (l *live) takerOf(handover *sections.Post) *sections.Post {
	for _, post := range append([]*sections.Post{handover}, l.board.Replies(handover.ID)...) {
		if post.IsTakeover() {
			return post
		}
	}
	return nil
}

func (l *live) sortedTasks() []*tasks.Task {
	return slices.SortedFunc(maps.Values(l.openTasks), func(a, b *tasks.Task) int { return sections.Compare(a.Entry, b.Entry) })
}

// tasksOf returns a member's open tasks, oldest first.
func (l *live) tasksOf(alias string) []*tasks.Task {
	return slices.DeleteFunc(l.sortedTasks(), func(task *tasks.Task) bool { return task.Owner != alias })
}

// workDuties returns the handovers and reviews that await a member.
func (l *live) workDuties(alias string) []duty {
	var duties []duty
	for _, offer := range l.offers {
		if offer.Author != alias && slices.Contains(l.answerers(offer.To), alias) {
			duties = append(duties, duty{offer, offer})
		}
	}
	for _, task := range l.openTasks {
		if slices.Contains(l.reviewers(task), alias) {
			duties = append(duties, duty{task.Entry, task.Moved})
		}
	}
	slices.SortFunc(duties, func(a, b duty) int { return sections.Compare(a.cause, b.cause) })
	return duties
}

// reviewers returns who is asked to review a task: those who rejected it, or else those
// who reviewed it before and the moderator, or if that owned it, everyone who did not.
func (l *live) reviewers(task *tasks.Task) []string {
	roster := l.roster.Load()
	if !task.AwaitsReview(roster.Moderator) {
		return nil
	}
	var asked []string
	for _, rejection := range task.Rejections(roster.Moderator) {
		asked = append(asked, rejection.Author)
	}
	if len(asked) == 0 && !slices.Contains(task.Owners, roster.Moderator) {
		asked = []string{roster.Moderator}
		for _, review := range task.Reviews {
			if task.Independent(review) && !slices.Contains(asked, review.Author) {
				asked = append(asked, review.Author)
			}
		}
	}
	if len(asked) == 0 {
		asked = roster.Aliases()
	}
	return slices.DeleteFunc(asked, func(alias string) bool { return slices.Contains(task.Owners, alias) })
}

// work tells of a post that a task or a handover tool wrote.
func (d *delivery) work(entry *sections.Post) {
	post, moderator := d.post, d.roster.Load().Moderator
	switch {
	case post.Data == nil || post.Origin != "":
	case post.Type == sections.Lesson:
		d.posted(moderator)
	case post.IsTakeover():
		d.passOn(post)
		d.posted(post.Data.From, moderator)
	case post.Type == sections.Handover:
		if d.duty(d.answerers(post.To)...); post.To == "" {
			d.posted(slices.Collect(maps.Keys(d.Members))...)
		}
	case entry.Type == sections.Task:
		task := tasks.Of(d.board, entry)
		d.duty(d.reviewers(task)...)
		switch {
		case post.Type == sections.Review || post.Type == sections.Rating:
			d.posted(task.Owner)
		case task.Ended == post:
			d.posted(task.Owner)
			d.send(inbox.Item{Kind: inbox.Line, Post: post.ID}, moderator)
		}
	}
}

// sawTask notes which content of a task the caller would be reviewing.
func (s *Session) sawTask(id sections.ID) {
	if task, me := s.live.openTasks[id], s.me(); task != nil && me != nil && task.Worktree() != nil && task.Passed(tasks.Implement) {
		me.looked = made(me.looked)
		me.looked[id] = task.Worktree().Fingerprint
	}
}

// relyOn makes a member a reader of the contracts that its task names, so that a revision reaches it.
func (l *live) relyOn(alias string, contracts []sections.ID) {
	for _, id := range contracts {
		named, m := l.board.Post(id), l.Members[alias]
		if named == nil || m == nil || l.marks[alias][l.board.Latest(named).ID] != 0 {
			continue
		}
		if l.markRead(alias, named); l.board.Latest(named) != named {
			m.FallBehind(id)
			l.tell(alias, inbox.Item{Kind: inbox.Revised, About: id})
		}
	}
}
