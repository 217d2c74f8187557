package inbox

import (
	"fmt"
	"hash/fnv"
	"slices"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/overlap"
	"whiteboard/rooms/internal/presence"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/rooms/internal/work"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// duty is an entry that awaits a member, and the post that made it so.
type duty struct{ entry, cause *sections.Post }

// answerers returns the members whose duty a question or an offer to an address is.
func answerers(room *state.Room, to string) []string {
	switch {
	case to == access.Human:
		return room.People()
	case to != "":
		return []string{to}
	case room.IsArchive():
		return nil
	}
	return []string{room.Roster.Moderator}
}

// dutiesOf returns the questions that await a member, then the handovers and reviews, and then the tasks assigned to it.
func dutiesOf(room *state.Room, alias string) []duty {
	var questions, others []duty
	for _, to := range []string{alias, "", access.Human} {
		pending := room.Board.PendingFor(to)
		if len(pending) == 0 || !slices.Contains(answerers(room, to), alias) {
			continue
		}
		for _, question := range pending {
			if to != "" || question.Author != alias {
				questions = append(questions, duty{question, room.Board.Referral(question)})
			}
		}
	}
	for _, offer := range room.Offers {
		if offer.Author != alias && slices.Contains(answerers(room, offer.To), alias) {
			others = append(others, duty{offer, offer})
		}
	}
	for _, task := range room.Plan.AtReview() {
		if slices.Contains(work.Reviewers(room, task), alias) {
			others = append(others, duty{task.Entry, reviewCause(task)})
		}
	}
	slices.SortFunc(others, func(a, b duty) int { return sections.Compare(a.cause, b.cause) })
	for _, task := range room.Plan.AssignedTo(alias) {
		others = append(others, duty{task.Entry, task.Entry})
	}
	return append(questions, others...)
}

// reviewCause returns the post that asked for a task's review, or that passed it on since.
func reviewCause(task *tasks.Task) *sections.Post {
	if referral := task.Referral(); referral != nil && sections.Compare(task.Moved, referral) < 0 {
		return referral
	}
	return task.Moved
}

// isAssignment reports whether the duty is to do a task, and not to review it.
func (d duty) isAssignment() bool {
	return d.entry.Type == sections.Task && d.cause == d.entry && d.entry.Data.Owner != ""
}

// Duties returns the entries that await a member.
func Duties(room *state.Room, alias string) []*sections.Post {
	var entries []*sections.Post
	for _, owed := range dutiesOf(room, alias) {
		entries = append(entries, owed.entry)
	}
	return entries
}

// WorkLeft returns the entries that still need a member: its duties, its open tasks, and those that it has yet to approve.
func WorkLeft(room *state.Room, alias string) []sections.ID {
	left := sections.IDs(Duties(room, alias))
	for id, task := range room.OpenTasks {
		isApproved := task.Worktree() != nil && task.ApprovalOf(task.Worktree()) != nil
		if task.Owner == alias || (task.Reviewer() == alias && !isApproved) {
			left = append(left, id)
		}
	}
	slices.Sort(left)
	return slices.Compact(left)
}

func unshownDuties(room *state.Room, alias string) []duty {
	return slices.DeleteFunc(dutiesOf(room, alias), func(owed duty) bool { return room.Member(alias).HasShown(owed.cause.ID) })
}

// currentNews drops the news that events have overtaken, and returns the rest.
// What it drops need not be saved, since it would be dropped again.
func currentNews(room *state.Room, member *state.Member) []state.Item {
	member.Prune(func(item state.Item) bool { return overtaken(room, member, item) })
	return member.News
}

func overtaken(room *state.Room, member *state.Member, item state.Item) bool {
	board := room.Board
	switch item.Kind {
	case state.Revised:
		return board.Status(item.About) != sections.Superseded || !slices.Contains(member.Behind, item.About)
	case state.Edited:
		return board.Post(item.About) == nil || !slices.Contains(member.Behind, item.About)
	case state.Removed:
		return board.Post(item.About) != nil
	case state.Contested:
		return board.Status(item.About) != sections.Contested
	case state.Posted:
		post := board.Post(item.Post)
		if post != nil && post.Alerts && board.Latest(post) != post {
			return board.Latest(post).Alerts // then that one is news too
		}
		return post == nil || (post.Type == sections.Question && item.About == "" && board.Status(post.ID) != sections.Pending)
	default:
		return false
	}
}

// HasUnshown reports whether a member has news or a duty that it has not been shown.
func HasUnshown(room *state.Room, alias string) bool {
	return len(currentNews(room, room.Member(alias))) > 0 || len(unshownDuties(room, alias)) > 0
}

// Attention counts what awaits a member.
type Attention struct {
	Questions int `json:"questions,omitempty"`
	Handovers int `json:"handovers,omitempty"`
	Reviews   int `json:"reviews,omitempty"`
	News      int `json:"news,omitempty"`
	// Tasks counts those that were assigned to it, are ready, and that it has not begun.
	Tasks int `json:"tasks,omitempty"`
}

// Count returns what awaits an alias, and marks nothing as shown.
func Count(room *state.Room, alias string) Attention {
	member := room.Member(alias)
	if member == nil {
		return Attention{}
	}
	return count(dutiesOf(room, alias), currentNews(room, member))
}

func count(duties []duty, news []state.Item) Attention {
	counts := Attention{News: len(news)}
	for _, owed := range duties {
		switch {
		case owed.entry.Type == sections.Handover:
			counts.Handovers++
		case owed.isAssignment():
			counts.Tasks++
		case owed.entry.Type == sections.Task:
			counts.Reviews++
		default:
			counts.Questions++
		}
	}
	return counts
}

// Glimpse is what awaits a member, in counts and ids: nobody else's text.
type Glimpse struct {
	Room  string `json:"room"`
	Mode  string `json:"mode"`
	Alias string `json:"alias"`
	State string `json:"state"`
	// Unshown counts what board_pending has not shown yet, and From names its authors.
	Unshown Attention     `json:"unshown"`
	From    []string      `json:"from,omitempty"`
	IDs     []sections.ID `json:"ids,omitempty"`
	// Alerts counts the alerts among that news.
	Alerts int `json:"alerts,omitempty"`
	// Mark changes whenever something is added to that, and is empty if there is nothing.
	Mark string `json:"mark,omitempty"`
	// Holders have claims on the paths that are being edited.
	Holders []string `json:"holders,omitempty"`
	// Overlaps are the members that edit the same files, as far as notices of that are unread. Only a report has them.
	Overlaps []overlap.Partner `json:"overlaps,omitempty"`
	// Published are the standing entries that hold the text of the file that was reported.
	Published []view.PostView `json:"published,omitempty"`
	// Attended is set while the member has a wait of its own open.
	Attended bool    `json:"attended,omitempty"`
	Waited   WaitEnd `json:"waited,omitempty"`
}

// Peek returns a glimpse of a member's inbox, and marks nothing as shown.
func Peek(room *state.Room, alias string, now time.Time) *Glimpse {
	member := room.Member(alias)
	duties, news := unshownDuties(room, alias), currentNews(room, member)
	glimpse := &Glimpse{
		Room: room.Name(), Mode: room.Settings.Mode, Alias: alias, State: string(presence.Of(room, alias, now)),
		Attended: member.OpenWaits > 0,
	}
	glimpse.describe(room, duties, news)
	mark := fnv.New64a()
	for _, owed := range duties {
		_, _ = fmt.Fprint(mark, owed.cause.ID)
	}
	for _, item := range news {
		_, _ = fmt.Fprint(mark, item.Post, item.About, item.At.UnixNano())
	}
	if len(duties)+len(news) > 0 {
		glimpse.Mark = fmt.Sprintf("%x", mark.Sum64())
	}
	return glimpse
}

// PeekAtWork is Peek for a member between two calls. It leaves out what has ridden on a result.
// Its mark is that of Peek, so that a client which has told of it does not do so again.
func PeekAtWork(room *state.Room, alias string, now time.Time) *Glimpse {
	member, glimpse := room.Member(alias), Peek(room, alias, now)
	duties := slices.DeleteFunc(unshownDuties(room, alias), func(owed duty) bool { return member.DutyRides[owed.cause.ID].Happened() })
	news := slices.DeleteFunc(slices.Clone(member.News), func(item state.Item) bool { return item.Ride.Happened() })
	glimpse.describe(room, duties, news)
	if len(duties)+len(news) == 0 {
		glimpse.Mark = ""
	}
	return glimpse
}

// describe counts and names some duties and news, in place of any others.
func (g *Glimpse) describe(room *state.Room, duties []duty, news []state.Item) {
	g.Unshown = count(duties, news)
	g.IDs, g.From, g.Alerts = nil, nil, 0
	for _, owed := range duties {
		g.name(owed.entry)
	}
	for _, item := range news {
		if alert := alertOf(room, item); alert != nil {
			g.Alerts++
			g.name(alert)
		}
	}
	for _, item := range news {
		g.name(room.Board.Post(item.Post))
	}
}

// alertOf returns the alert that an item brings, whole or as a diff, or nil.
func alertOf(room *state.Room, item state.Item) *sections.Post {
	post := room.Board.Post(item.Post)
	if older := room.Board.Post(item.About); older != nil && item.Kind == state.Revised {
		post = room.Board.Latest(older)
	}
	if post == nil || !post.IsAlert() {
		return nil
	}
	return post
}

func (g *Glimpse) name(post *sections.Post) {
	const most = 5
	if post == nil || len(g.IDs) == most || slices.Contains(g.IDs, post.ID) {
		return
	}
	g.IDs = append(g.IDs, post.ID)
	if !slices.Contains(g.From, post.Author) {
		g.From = append(g.From, post.Author)
	}
}
