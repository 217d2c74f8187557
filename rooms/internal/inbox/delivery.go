// Package inbox decides who is told what, which duties a member has, and how its inbox is shown.
package inbox

import (
	"slices"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/presence"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/work"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// delivery tells members of one post: each at most once, and never its author.
type delivery struct {
	room  *state.Room
	post  *sections.Post
	known audiences
	now   time.Time
	told  map[string]bool
	woken []string
}

// Deliver tells the room of a post that is new on the board, and returns who was
// woken, of the members that have arrived and are not revoked. byAuthor is set if its author is known to have written it, which a file cannot prove.
func Deliver(room *state.Room, post *sections.Post, byAuthor bool, now time.Time) []string {
	return deliver(room, post, byAuthor, newAudiences(), now)
}

func deliver(room *state.Room, post *sections.Post, byAuthor bool, known audiences, now time.Time) []string {
	room.MarkArrived(post.ID)
	if post.Type == sections.Repin && !post.IsEntry() {
		return nil
	}
	d := &delivery{room: room, post: post, known: known, now: now, told: map[string]bool{}}
	if byAuthor && post.Origin == "" { // an alias in another room is someone else
		d.told[post.Author] = true
		markActedOn(room, post, now)
		room.MarkRead(post.Author, post)
	}
	if entry := room.Board.Post(post.Thread); entry != nil {
		d.deliverReply(entry)
	} else if post.IsEntry() {
		d.deliverEntry()
	}
	room.RecordEvent(state.Event{Member: post.Author, Kind: "posted", Post: post.ID}, now)
	room.Wake(access.Anonymous) // it has no inbox, but may wait for an answer
	presence.SettleWaits(room, post, now)
	slices.Sort(d.woken)
	return slices.DeleteFunc(d.woken, func(alias string) bool { return !presence.HasArrived(room, alias) || room.Roster.IsRevoked(alias) })
}

func (d *delivery) send(item state.Item, aliases ...string) {
	for _, alias := range aliases {
		if d.told[alias] {
			continue
		}
		d.told[alias] = true
		d.room.Tell(alias, item, d.now)
		if item.Kind != state.Line && d.room.Member(alias) != nil {
			d.woken = append(d.woken, alias)
		}
	}
}

func (d *delivery) sendPost(aliases ...string) {
	d.send(state.Item{Kind: state.Posted, Post: d.post.ID}, aliases...)
}

func (d *delivery) sendLine(aliases ...string) {
	d.send(state.Item{Kind: state.Line, Post: d.post.ID}, aliases...)
}

// sendToEveryone also reaches the members that come later.
func (d *delivery) sendToEveryone() {
	d.sendPost(d.room.Aliases()...)
	d.room.TellNewcomers(d.post.ID, func(item state.Item) bool { return overtaken(d.room, &state.Member{}, item) }, d.now)
}

// wakeForDuty wakes those on whom the post lays a duty, which needs no item.
func (d *delivery) wakeForDuty(aliases ...string) {
	for _, alias := range aliases {
		d.room.Wake(alias)
		if !d.told[alias] && d.room.Member(alias) != nil {
			d.told[alias] = true
			d.woken = append(d.woken, alias)
		}
	}
}

func (d *delivery) deliverEntry() {
	post := d.post
	d.deliverRevision()
	for _, reader := range d.known.ofRivals(d.room, post) {
		if reader.rival.ID != post.ID {
			d.send(state.Item{Kind: state.Contested, Post: post.ID, About: reader.rival.ID}, reader.alias)
		}
	}
	if post.Alerts && post.Origin == "" {
		d.sendToEveryone()
	}
	switch post.Type.Traits().Audience {
	case sections.TellNobody:
	case sections.TellEveryone:
		d.sendToEveryone()
	case sections.TellAddressee:
		d.deliverQuestion()
	case sections.TellInALine:
		d.sendLine(d.room.Aliases()...)
	case sections.TellCoworkers:
		d.deliverWork(post)
	case sections.TellOfRevisions:
		if post.Data != nil { // a gate wrote it
			d.deliverWork(post)
		} else if len(post.Supersedes) > 0 {
			d.sendLine(d.room.Aliases()...)
		}
	}
}

func (d *delivery) deliverQuestion() {
	post := d.post
	if post.Origin != "" {
		return // the room that it was saved from has answered it
	}
	if !post.NeededBy.IsZero() {
		d.room.SetDeadline(post.ID, post.NeededBy)
	}
	d.wakeForDuty(answerers(d.room, post.To)...)
	if post.To == "" {
		d.sendToEveryone()
	}
}

// deliverRevision wakes those who read a text that the post replaces, or an earlier revision of that.
func (d *delivery) deliverRevision() {
	room := d.room
	revised := room.Board.Predecessors(d.post)
	superseded := slices.Concat(revised, newlyDisplaced(room.Board, d.post, revised...))
	if len(d.post.Supersedes) == 0 && len(superseded) == 0 {
		return
	}
	d.tellReadersOf(superseded)
	for _, alias := range room.Aliases() {
		for _, id := range room.Member(alias).Behind {
			if older := room.Board.Post(id); older != nil && room.Board.Latest(older) == d.post {
				d.send(state.Item{Kind: state.Revised, About: id}, alias)
			}
		}
	}
}

func (d *delivery) tellReadersOf(superseded []*sections.Post) {
	for _, older := range superseded {
		for _, alias := range readersOf(d.room, older) {
			// After a crash a member may have read any text of a chain, and one item brings it the latest.
			isCovered := d.room.MayHaveLostMark(alias, older) && len(BehindOn(d.room, alias, d.room.Board.Latest(older))) > 0
			if !d.told[alias] && !isCovered {
				d.room.ChangeMember(alias).FallBehind(older.ID)
				d.send(state.Item{Kind: state.Revised, About: older.ID}, alias)
			}
		}
	}
}

func (d *delivery) deliverReply(entry *sections.Post) {
	room, post := d.room, d.post
	if post.Origin != "" {
		return // the room that it was saved from has heard it
	}
	people := d.known.ofThread(room, entry)
	switch post.Type {
	case sections.Answer:
		if entry.Author == access.Anonymous {
			d.sendToEveryone()
		}
		d.sendPost(people.participants...)
		d.deliverRevision()
	case sections.Dispute, sections.Withdraw:
		d.deliverObjection(entry)
	case sections.Confirm:
		d.deliverConfirmation(people)
	case sections.Comment, sections.Resolve:
		if post.To != "" {
			d.wakeForDuty(answerers(room, post.To)...)
		} else {
			d.sendPost(people.mustAnswer...)
		}
		d.sendPost(people.participants...)
		d.deliverChoice()
	default:
		d.deliverWork(entry)
	}
	for _, alias := range people.mustAnswer {
		room.Wake(alias)
	}
	room.Wake(entry.Author)
}

// deliverConfirmation gives a line to the thread's people, and to the readers that were told of a dispute which it settles.
func (d *delivery) deliverConfirmation(people *threadPeople) {
	d.sendLine(people.participants...)
	if target := d.room.Board.Post(d.post.Target()); target != nil && len(d.post.Resolves) > 0 {
		d.sendLine(readersOf(d.room, target)...)
	}
}

// deliverChoice wakes those who read an answer that the post passes over.
func (d *delivery) deliverChoice() {
	if d.post.Chooses == "" {
		return
	}
	for _, id := range d.post.Resolves {
		if d.room.Board.PassedOver(id) {
			d.sendPost(readersOf(d.room, d.room.Board.Post(id))...)
		}
	}
}

func (d *delivery) deliverObjection(entry *sections.Post) {
	if target := d.room.Board.Post(d.post.Target()); target != nil {
		d.sendPost(readersOf(d.room, target)...)
		d.sendPost(slices.DeleteFunc(d.room.Aliases(), func(alias string) bool { return len(BehindOn(d.room, alias, target)) == 0 })...)
	}
	d.sendPost(d.known.ofThread(d.room, entry).participants...)
	if row := entry.Type.Traits(); row.Revisable && row.Audience != sections.TellNobody {
		d.sendLine(d.room.Aliases()...)
	}
}

// deliverWork tells of a post that a task or a handover tool wrote.
func (d *delivery) deliverWork(entry *sections.Post) {
	room, post := d.room, d.post
	switch {
	case post.Data == nil || post.Origin != "":
	case post.Type == sections.Lesson:
		d.sendPost(room.Roster.Moderator)
	case post.IsTakeover():
		work.PassOn(room, post, d.now)
		d.sendPost(post.Data.From, room.Roster.Moderator)
	case post.Type == sections.Handover:
		d.wakeForDuty(answerers(room, post.To)...)
		if post.To == "" {
			d.sendPost(room.Aliases()...)
		}
	case entry.Type == sections.Task:
		d.deliverToTask(tasks.Of(room.Board, entry))
	}
}

func (d *delivery) deliverToTask(task *tasks.Task) {
	d.wakeForDuty(work.Reviewers(d.room, task)...)
	switch {
	case d.post.IsEntry() && task.Assigned():
		work.TellOwner(d.room, task, d.now)
		d.wakeForDuty(task.Owner)
	case d.post.Type == sections.Review || d.post.Type == sections.Rating:
		d.sendPost(task.Owner)
	case task.Ended == d.post:
		d.sendPost(task.Owner)
		d.wakeForDuty(work.TellDependents(d.room, task, d.now)...)
		d.sendLine(d.room.Roster.Moderator)
	}
}

// readersOf returns the members that were or may have been shown a post, and its author if that is one.
func readersOf(room *state.Room, post *sections.Post) []string {
	readers := room.Readers(post.ID)
	for _, alias := range room.Aliases() {
		if room.MayHaveLostMark(alias, post) {
			readers = append(readers, alias)
		}
	}
	if post.Origin == "" && !slices.Contains(readers, post.Author) {
		readers = append(readers, post.Author)
	}
	return slices.DeleteFunc(readers, func(alias string) bool { return room.Member(alias) == nil })
}
