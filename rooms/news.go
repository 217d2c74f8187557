package rooms

import (
	"maps"
	"slices"
	"time"

	"whiteboard/rooms/internal/inbox"
	"whiteboard/sections"
)

// maxNewcomerNews is how much of the news for everyone a later member finds.
const maxNewcomerNews = 20

// tell puts news in a member's inbox. An alias that is no member has none.
func (l *live) tell(alias string, item inbox.Item) {
	if m := l.Members[alias]; m != nil {
		item.At = time.Now()
		m.Push(item)
		l.stale.state = true
	}
	if item.Kind != inbox.Line {
		l.wake(alias)
	}
}

// delivery tells members of one post: each at most once, and never its author.
type delivery struct {
	*live
	post  *sections.Post
	told  map[string]bool
	woken []string
}

func (d *delivery) send(item inbox.Item, aliases ...string) {
	for _, alias := range aliases {
		if d.told[alias] {
			continue
		}
		d.told[alias] = true
		d.tell(alias, item)
		if item.Kind != inbox.Line && d.Members[alias] != nil {
			d.woken = append(d.woken, alias)
		}
	}
}

func (d *delivery) posted(aliases ...string) {
	d.send(inbox.Item{Kind: inbox.Posted, Post: d.post.ID}, aliases...)
}

func (d *delivery) toEveryone() {
	d.posted(slices.Collect(maps.Keys(d.Members))...)
	d.Newcomers.Prune(func(item inbox.Item) bool { return d.overtaken(nil, item) })
	d.Newcomers.Push(inbox.Item{Kind: inbox.Posted, Post: d.post.ID, At: time.Now()})
	d.Newcomers.News = d.Newcomers.News[max(0, len(d.Newcomers.News)-maxNewcomerNews):]
}

func (d *delivery) lineToTheRest() {
	for alias := range d.Members {
		d.send(inbox.Item{Kind: inbox.Line, Post: d.post.ID}, alias)
	}
}

// duty wakes those on whom the post lays a duty, which needs no item.
func (d *delivery) duty(aliases ...string) {
	for _, alias := range aliases {
		d.wake(alias)
		if !d.told[alias] && d.Members[alias] != nil {
			d.told[alias], d.woken = true, append(d.woken, alias)
		}
	}
}

// arrive tells the room of a post that is new on the board, and returns who was
// woken. own is set if its author is known to have written it, as a file cannot prove.
func (l *live) arrive(post *sections.Post, own bool) []string {
	l.Arrived, l.stale.state = append(l.Arrived, post.ID), true
	d := &delivery{live: l, post: post, told: map[string]bool{}}
	if own && post.Origin == "" { // an alias in another room is someone else
		d.told[post.Author] = true
		l.markRead(post.Author, post)
	}
	if entry := l.board.Post(post.Thread); entry != nil {
		d.reply(entry)
	} else if post.IsEntry() {
		d.entry()
	}
	l.happen(Event{Member: post.Author, Kind: "posted", Post: post.ID})
	l.wake(Anonymous) // it has no inbox, but may wait for an answer
	l.settleWaits(post)
	slices.Sort(d.woken)
	return d.woken
}

func (d *delivery) entry() {
	post := d.post
	d.revision()
	for _, rival := range d.board.Rivals(post) {
		d.send(inbox.Item{Kind: inbox.Contested, Post: post.ID, About: rival.ID}, append(d.readersOf(rival), rival.Author)...)
	}
	switch {
	case post.Type == sections.Alert:
		d.toEveryone()
	case post.Type == sections.Question && post.Origin == "":
		if !post.NeededBy.IsZero() {
			d.Deadlines[post.ID] = post.NeededBy
		}
		if d.duty(d.answerers(post.To)...); post.To == "" {
			d.toEveryone()
		}
	case post.Type == sections.Contract || post.Type == sections.Decision:
		d.lineToTheRest()
	case post.Type == sections.Task || post.Type == sections.Handover || post.Data != nil:
		d.work(post)
	case len(post.Supersedes) > 0 && post.Type != sections.Note:
		d.lineToTheRest()
	}
}

// answerers returns the members whose duty a question to an address is.
func (l *live) answerers(to string) []string {
	switch {
	case to == Human:
		return l.people()
	case to != "":
		return []string{to}
	case l.isArchive():
		return nil
	}
	return []string{l.roster.Load().Moderator}
}

// revision wakes those who read a text that the post replaces, even at a remove.
func (d *delivery) revision() {
	for _, id := range d.post.Supersedes {
		older := d.board.Post(id)
		if older == nil || !sections.Replaces(d.post, older) {
			continue
		}
		for _, alias := range d.readersOf(older) {
			if !d.told[alias] {
				d.Members[alias].FallBehind(id)
				d.send(inbox.Item{Kind: inbox.Revised, About: id}, alias)
			}
		}
	}
	if len(d.post.Supersedes) == 0 {
		return
	}
	for alias, m := range d.Members {
		for _, id := range m.Behind {
			if older := d.board.Post(id); older != nil && d.board.Latest(older) == d.post {
				d.send(inbox.Item{Kind: inbox.Revised, About: id}, alias)
			}
		}
	}
}

func (d *delivery) reply(entry *sections.Post) {
	post := d.post
	if post.Origin != "" {
		return // the room that it was saved from has heard it
	}
	target := d.board.Post(post.Target())
	switch post.Type {
	case sections.Answer:
		if entry.Author == Anonymous {
			d.toEveryone()
		}
		d.posted(d.participants(entry)...)
		d.revision()
	case sections.Dispute, sections.Withdraw:
		if target != nil {
			d.posted(d.readersOf(target)...)
		}
		if d.posted(d.participants(entry)...); entry.Type.Revisable() && entry.Type != sections.Note {
			d.lineToTheRest()
		}
	case sections.Comment, sections.Resolve:
		if post.To != "" {
			d.duty(d.answerers(post.To)...)
		} else if d.board.Status(entry.ID) == sections.Pending {
			d.posted(d.answerers(d.waitedOn(entry.ID))...)
		}
		d.posted(d.participants(entry)...)
	default:
		d.work(entry)
	}
	d.wake(entry.Author)
	if d.board.Status(entry.ID) == sections.Pending { // perhaps again
		for _, alias := range d.answerers(d.waitedOn(entry.ID)) {
			d.wake(alias)
		}
	}
}

// participants returns those who wrote in a thread or took it over, the entry's author first.
func (l *live) participants(entry *sections.Post) []string {
	aliases := []string{entry.Author}
	for _, reply := range slices.Concat(l.board.Takeovers(entry.ID), l.board.Replies(entry.ID)) {
		if !slices.Contains(aliases, reply.Author) {
			aliases = append(aliases, reply.Author)
		}
	}
	return aliases
}

// readersOf returns the members that were shown a post, and its author if that is one.
func (l *live) readersOf(post *sections.Post) []string {
	readers := l.marks.Readers(post.ID)
	if post.Origin == "" && !slices.Contains(readers, post.Author) {
		readers = append(readers, post.Author)
	}
	return slices.DeleteFunc(readers, func(alias string) bool { return l.Members[alias] == nil })
}

// edited tells the readers of a post that someone changed its file.
func (l *live) edited(before, after *sections.Post) {
	if before.Digest() == after.Digest() {
		return
	}
	changes := compare(before, after)
	for _, alias := range l.readersOf(after) {
		l.Members[alias].FallBehind(after.ID)
		l.tell(alias, inbox.Item{Kind: inbox.Edited, About: after.ID, Text: changes})
	}
	l.happen(Event{Kind: "edited", Post: after.ID})
	l.settleWaits(after)
}

// vanish tells the readers of a post whose file is gone. One that is only unreadable is being edited.
func (l *live) vanish(post *sections.Post, unreadable bool) {
	if l.vanished[post.ID] = post; unreadable {
		return
	}
	for _, alias := range l.readersOf(post) {
		l.tell(alias, inbox.Item{Kind: inbox.Removed, About: post.ID, Text: clip(post.Title, maxTitleShown)})
	}
	l.happen(Event{Kind: "removed", Post: post.ID})
}

func (l *live) reappear(post *sections.Post) {
	delete(l.vanished, post.ID)
	for _, alias := range l.readersOf(post) {
		if l.Members[alias].KnowsRemoved(post.ID) {
			l.tell(alias, inbox.Item{Kind: inbox.Posted, Post: post.ID})
		}
	}
}

// catchUp delivers what happened to the files while the room was not loaded.
func (l *live) catchUp(arrived map[sections.ID]bool) {
	for alias, read := range l.marks {
		for id, digest := range read {
			switch post, m := l.board.Post(id), l.Members[alias]; {
			case m == nil || (post == nil && l.catalog.Unreadable(id)):
			case post == nil:
				delete(read, id)
				if l.stale.marks = true; !m.KnowsRemoved(id) {
					l.tell(alias, inbox.Item{Kind: inbox.Removed, About: id})
				}
			case post.Digest() != digest && !slices.Contains(m.Behind, id):
				m.FallBehind(id)
				l.tell(alias, inbox.Item{Kind: inbox.Edited, About: id})
			}
		}
	}
	var missed []*sections.Post
	for _, id := range l.catalog.IDs() {
		if !arrived[id] {
			missed = append(missed, l.board.Post(id))
		}
	}
	slices.SortFunc(missed, sections.Compare)
	for _, post := range missed {
		l.arrive(post, post.Via != sections.ViaFile)
	}
}
