package rooms

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"whiteboard/rooms/internal/inbox"
	"whiteboard/rooms/internal/presence"
	"whiteboard/sections"
)

// Gate is what to wait for: exactly one of Title, ID and Member.
type Gate struct {
	// Title is that of an entry that may not exist yet. Section may narrow it.
	Title   string
	Section sections.Section
	// ID is a question to be answered, a task to be done or a handover to be taken.
	ID sections.ID
	// Member is an alias to be done.
	Member string
	// From is who is expected to deliver.
	From string
}

// Awaited is the result of a wait at a gate.
type Awaited struct {
	// Found is set once the thing awaited is there. Posts or Member then hold it.
	Found bool       `json:"found"`
	For   string     `json:"for"`
	Posts []PostView `json:"posts,omitempty"`
	// Member is the one awaited, or the one that must act.
	Member *Addressee `json:"member,omitempty"`
	// Inbox is set if it ended the wait early.
	Inbox  *Inbox  `json:"inbox,omitempty"`
	Waited WaitEnd `json:"waited,omitempty"`
}

// Wait blocks until the gate opens or the caller's inbox needs attention. The
// caller shows as waiting until the gate opens, between calls too.
func (s *Session) Wait(ctx context.Context, gate Gate, most time.Duration) (*Awaited, error) {
	l := s.live
	wait, err := s.checkGate(gate)
	if err = cmp.Or(err, s.needAlias("board_wait")); err != nil {
		return nil, err
	}
	var archived []PostView
	if wait.Title != "" {
		archived = s.archived(sections.Filter{Title: wait.Title, Section: wait.Section})
	}
	defer l.lock()()
	if wait.ID != "" {
		entry, _, err := l.thread(wait.ID)
		if err != nil {
			return nil, err
		}
		if wait.ID = entry.ID; !slices.Contains([]sections.Type{sections.Question, sections.Task, sections.Handover}, entry.Type) {
			return nil, Errorf(CodeInvalid, "%s is there already, and only a question, a task or a handover is waited for by id. "+
				"Read it with board_read(id=%[1]q); board_pending then tells you of each change.", entry.ID)
		}
	}
	s.beginWait(wait)
	if len(archived) > 0 && !l.opened(&wait) {
		old := archived[0]
		l.tellOfWait(s.alias, string(old.ID), fmt.Sprintf("You wait for %s, and the archive %s has %s %s %q. If that will do, board_read(id=%[4]q); for a new one, wait again.",
			l.describe(&wait), old.Archive, old.Type, old.ID, clip(old.Title, 200)))
	}
	result := &Awaited{For: l.describe(&wait)}
	if wait.Member != "" {
		result.For = wait.Member + " to be done"
	}
	if result.Waited, err = s.await(ctx, most, func() bool { return l.opened(&wait) || s.hasUnshown() }); err != nil {
		return nil, err
	}
	result.Member = l.addressee("", l.blockerOf(&wait))
	budget := pageBudget
	if result.Found = l.opened(&wait); result.Found {
		result.Posts = s.showAwaited(&wait, &budget)
	} else if result.Waited != WaitReplaced && s.hasUnshown() {
		result.Inbox = s.open(budget - 1500)
	}
	return result, nil
}

func (s *Session) checkGate(gate Gate) (presence.Wait, error) {
	limits := s.live.store.limits
	member, memberErr := limits.optionalName("member", gate.Member)
	from, fromErr := limits.optionalName("from", gate.From)
	wait := presence.Wait{Title: strings.TrimSpace(gate.Title), Section: gate.Section, ID: gate.ID, Member: member, From: from}
	if given := slices.DeleteFunc([]string{wait.Title, string(wait.ID), member}, func(text string) bool { return text == "" }); len(given) != 1 && memberErr == nil {
		return wait, Errorf(CodeInvalid, `board_wait takes one of title, id and member, as in board_wait(title="Test-mode API", from="track-b"). `+
			"To wait for anything at all, call board_pending(wait_seconds=50).")
	}
	if member != "" && member == s.alias {
		return wait, Errorf(CodeInvalid, "You cannot wait for yourself. When you are done, call board_status(state=\"done\").")
	}
	return wait, cmp.Or(memberErr, fromErr, checkLength("title", wait.Title, limits.TitleChars))
}

// beginWait records what the caller waits for. The same wait again goes on from where it was.
func (s *Session) beginWait(wait presence.Wait) {
	l, me := s.live, s.me()
	if me == nil || l.opened(&wait) {
		return
	}
	if me.Wait != nil {
		if wait.Since = me.Wait.Since; wait == *me.Wait {
			return
		}
	}
	wait.Since = time.Now()
	me.Wait, me.ToldOfWait, l.stale.state = &wait, nil, true
	if me.Declared == presence.Done {
		me.Declared = presence.Working
	}
	if wait.Title != "" {
		const newest = 50
		for _, section := range sections.All() {
			seen := 0
			for entry := range l.board.Entries(sections.Filter{Section: section, Statuses: sections.Standing()}, nil) {
				if l.offerNear(s.alias, entry); seen == newest {
					break
				}
				seen++
			}
		}
	}
	l.review()
}

func (l *live) awaitedEntries(wait *presence.Wait) []*sections.Post {
	var found []*sections.Post
	for _, section := range sections.All() {
		// A question about the thing is not the thing.
		if section == wait.Section || (wait.Section == "" && section.Type() != sections.Question) {
			found = append(found, l.board.Titled(section.Type(), wait.Title)...)
		}
	}
	// Nor is a remark on it by someone other than its maker.
	return slices.DeleteFunc(found, func(entry *sections.Post) bool {
		return wait.From != "" && entry.Author != wait.From && wait.Section == "" && !entry.Type.Asserts()
	})
}

// opened reports whether what a wait is for has come.
func (l *live) opened(wait *presence.Wait) bool {
	switch entry := l.board.Post(wait.ID); {
	case wait.Title != "":
		return len(l.awaitedEntries(wait)) > 0
	case wait.Member != "":
		state := l.stateOf(wait.Member)
		return state == presence.Done || (state == presence.Left && l.Members[wait.Member].Finished)
	case entry != nil && entry.Type == sections.Question:
		return l.board.Status(entry.ID) != sections.Pending
	}
	return l.openTasks[wait.ID] == nil && l.offers[wait.ID] == nil
}

func (s *Session) showAwaited(wait *presence.Wait, budget *int) []PostView {
	l := s.live
	posts := l.awaitedEntries(wait)
	if wait.Member != "" {
		return l.headings(l.entriesBy(wait.Member), 15)
	}
	if entry := l.board.Post(wait.ID); entry != nil {
		views := append([]PostView{l.heading(entry)}, s.showAnswers(entry.ID, budget)...)
		replies := l.board.Replies(entry.ID)
		if len(views) > 1 || len(replies) == 0 {
			return views
		}
		last, _ := s.show(replies[len(replies)-1], 0, budget, true) // how it ended
		s.tickOff(last.ID)
		return append(views, last)
	}
	var views []PostView
	for _, post := range posts {
		if view, fits := s.show(post, 0, budget, len(views) == 0); fits {
			views = append(views, view)
			s.tickOff(post.ID)
		}
	}
	return views
}

// entriesBy returns the newest standing entries of an author.
func (l *live) entriesBy(alias string) []*sections.Post {
	const newest = 500 // of each section
	var found []*sections.Post
	for _, section := range sections.All() {
		seen := 0
		for entry := range l.board.Entries(sections.Filter{Section: section, Statuses: sections.Standing()}, nil) {
			if entry.Author == alias && entry.Type != sections.Question {
				found = append(found, entry)
			}
			if seen++; seen == newest {
				break
			}
		}
	}
	return found
}

// describe words what a wait is for.
func (l *live) describe(wait *presence.Wait) string {
	switch entry := l.board.Post(wait.ID); {
	case wait.Title != "":
		return fmt.Sprintf("%q", clip(wait.Title, 200))
	case wait.Member != "":
		return "completion"
	case entry == nil:
		return string(wait.ID)
	case entry.Type == sections.Question:
		return fmt.Sprintf("an answer to %s %q", entry.ID, clip(entry.Title, 200))
	default:
		return fmt.Sprintf("%s %s %q", entry.Type, entry.ID, clip(entry.Title, 200))
	}
}

// waitedOn returns who must act on a question, a task or a handover.
func (l *live) waitedOn(id sections.ID) string {
	if task := l.openTasks[id]; task != nil {
		return task.Owner
	}
	if entry := l.board.Post(id); entry != nil {
		return l.board.Referral(entry).To
	}
	return ""
}

func (l *live) blockerOf(wait *presence.Wait) string {
	return cmp.Or(wait.Member, l.waitedOn(wait.ID), wait.From)
}

// blocker returns whom a member waits on. One that has finished waits on nobody.
func (l *live) blocker(alias string) string {
	m := l.Members[alias]
	if m == nil || m.Wait == nil || m.Declared == presence.Done || m.Declared == presence.Left {
		return ""
	}
	if blocker := l.blockerOf(m.Wait); blocker != alias {
		return blocker
	}
	return ""
}

// settleWaits tells those who wait what a new post means for them.
func (l *live) settleWaits(post *sections.Post) {
	for alias, m := range l.Members {
		switch {
		case m.Wait == nil || m.Wait.Member != "":
		case l.opened(m.Wait):
			if post.Author != alias && (post.Entry() == m.Wait.ID || slices.Contains(l.awaitedEntries(m.Wait), post)) {
				l.tell(alias, inbox.Item{Kind: inbox.Posted, Post: post.ID})
			}
			m.Wait = nil
			l.wake(alias)
		case m.Wait.Title != "" && post.IsEntry():
			l.offerNear(alias, post)
		}
	}
}

func (l *live) offerNear(alias string, entry *sections.Post) {
	const most = 5
	m := l.Members[alias]
	if entry.Author == alias || entry.Type == sections.Question || len(m.ToldOfWait) >= most || !sections.TitlesResemble(m.Wait.Title, entry.Title) {
		return
	}
	l.tellOfWait(alias, string(entry.ID), fmt.Sprintf("A near match for %s, which you wait for: %s wrote %s %s %q. If that is it, board_read(id=%[4]q); if not, wait again.",
		l.describe(m.Wait), entry.Author, entry.Type, entry.ID, clip(entry.Title, 200)))
}

// tellOfWait tells a member one thing about its wait, once.
func (l *live) tellOfWait(alias, subject, text string) {
	if m := l.Members[alias]; !slices.Contains(m.ToldOfWait, subject) {
		m.ToldOfWait = append(m.ToldOfWait, subject)
		l.tell(alias, inbox.Item{Kind: inbox.Notice, About: m.Wait.ID, Text: text})
	}
}

// reviewWait ends a wait that is over, and tells of one that cannot end.
func (l *live) reviewWait(alias string) {
	m := l.Members[alias]
	if m.Wait == nil {
		return
	}
	if l.opened(m.Wait) {
		if m.Wait.Member != "" && m.OpenWaits == 0 {
			l.tell(alias, inbox.Item{Kind: inbox.Notice, Text: m.Wait.Member + " " + l.situation(m.Wait.Member) + "."})
		}
		m.Wait, l.stale.state = nil, true
		l.wake(alias)
		return
	}
	path, cycle := presence.Chain(alias, l.blocker)
	root, chain := path[len(path)-1], strings.Join(head(path, 10), " → ")
	direct, state := len(path) == 2, l.stateOf(root)
	switch {
	case len(path) == 1 || (cycle && root != alias):
	case cycle:
		l.tellOfWait(alias, chain, fmt.Sprintf("Deadlock: you wait for %s, and the waits form a circle (%s). "+
			"One of you must go first: write what you can, or ask the moderator.", l.describe(m.Wait), chain))
	case direct && l.Stranded[m.Wait.ID] != "": // told as the asker
	case state.Gone():
		l.tellOfWait(alias, chain+string(state), fmt.Sprintf("Deadlock: you wait for %s (%s), but %s %s. "+
			"Ask the moderator, or go on without it.", l.describe(m.Wait), chain, root, l.situation(root)))
	case direct && state == presence.Done:
		l.tellOfWait(alias, chain+string(state), fmt.Sprintf("You wait for %s, but %s is done. It wrote %s.", l.describe(m.Wait), root, l.writtenBy(root)))
	}
}

func (l *live) writtenBy(alias string) string {
	var titles []string
	for _, entry := range l.entriesBy(alias) {
		titles = append(titles, fmt.Sprintf("%s %q", entry.ID, clip(entry.Title, 100)))
	}
	return cmp.Or(listed(titles), "nothing")
}
