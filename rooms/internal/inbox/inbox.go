package inbox

import (
	"slices"
	"time"

	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/rooms/internal/words"
	"whiteboard/rooms/internal/work"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// WaitEnd says why a wait ended. It is empty if the call did not wait.
type WaitEnd string

// The ends of a wait.
const (
	WaitReady    WaitEnd = "ready"
	WaitTimedOut WaitEnd = "timed_out"
	WaitReplaced WaitEnd = "replaced" // by a newer wait of the same member
	WaitShutdown WaitEnd = "shutdown"
	WaitRefused  WaitEnd = "refused" // too many are open
	WaitFutile   WaitEnd = "futile"  // the addressee cannot answer
)

// Inbox is what awaits a member.
type Inbox struct {
	Alias string `json:"alias"`
	// Duties stay until they are dealt with. News and Lines are shown once.
	Duties []Duty          `json:"duties,omitempty"`
	News   []News          `json:"news,omitempty"`
	Lines  []view.PostView `json:"lines,omitempty"`
	// Recent names the last items that earlier calls showed.
	Recent []News `json:"recent,omitempty"`
	// MaybeLost names those of them whose result may not have arrived. It is for the text of the result.
	MaybeLost []News `json:"-"`
	// More counts what is new and did not fit; MoreDuties, the older duties that did not.
	More       int `json:"more,omitempty"`
	MoreDuties int `json:"more_duties,omitempty"`
	// Dropped counts the items that an overfull inbox lost.
	Dropped int     `json:"dropped,omitempty"`
	Waited  WaitEnd `json:"waited,omitempty"`
}

// Duty is a question to answer, a handover to take, or a task to do or to review.
type Duty struct {
	view.PostView
	// New is set the first time that it is shown.
	New bool `json:"new"`
	// Referral is the comment that passed a question on.
	Referral *view.PostView `json:"referral,omitempty"`
	// Task is how a task stands. It is left out of a reminder.
	Task *work.TaskView `json:"task_view,omitempty"`
	// Assigned is set on a task that is the member's to do.
	Assigned bool `json:"assigned,omitempty"`
}

// News is one thing that happened.
type News struct {
	Kind state.Kind `json:"kind"`
	At   time.Time  `json:"at"`
	// Post is the new or changed post. About is the one that the member knew.
	Post  *view.PostView `json:"post,omitempty"`
	About sections.ID    `json:"about,omitempty"`
	Diff  string         `json:"diff,omitempty"`
	// Text is a notice, or the title of a removed post.
	Text string `json:"text,omitempty"`
	// Reason is that of a notice.
	Reason reason.Reason `json:"reason,omitempty"`
	// OtherRecord is set if Post is no revision of About, but another record that supersedes it.
	OtherRecord bool `json:"other_record,omitempty"`
}

// Since is where a replay starts: after a post, or at a time.
type Since struct {
	ID   sections.ID
	Time time.Time
	// Place is no replay: it marks as seen what rode on results up to that one.
	Place int64
	// SkipsSent is no replay either: what rode whole is neither shown nor marked, and does not end a wait.
	SkipsSent bool
}

// Reader is a member that is being shown its inbox.
type Reader struct {
	Room   *state.Room
	Alias  string
	Voice  reason.Voice
	Budget *view.Budget
	Now    time.Time
	// SkipsSent leaves in the inbox, unshown, what an earlier result has held whole.
	SkipsSent bool
	// riding is set while what is shown must not count as read.
	riding bool
}

func (r Reader) viewer() view.Viewer {
	if r.riding {
		return view.Of(r.Room)
	}
	return view.For(r.Room, r.Alias)
}

func (r Reader) skips(ride state.Ride) bool { return r.SkipsSent && ride.Whole }

// ShownSince returns the items that a replay shows again.
func ShownSince(room *state.Room, alias string, since Since) ([]state.Item, error) {
	member := room.Member(alias)
	if since.ID != "" {
		if items, found := member.ShownAfter(since.ID); found {
			return items, nil
		}
		post := room.Board.Post(since.ID)
		if post == nil {
			return nil, reason.NoPost.Refuse(reason.Facts{ID: since.ID})
		}
		since.Time = post.Created.Truncate(time.Millisecond)
	}
	if since.Time.IsZero() {
		return nil, nil
	}
	return member.ShownSince(since.Time), nil
}

// Open shows as much of the inbox as the budget allows, after the items that are replayed.
func (r Reader) Open(replay []state.Item) *Inbox {
	// This stays below a quarter of the result, or ShowNews would never cut a long item to fit.
	forReminders := min(3000, r.Budget.Size/5)
	member := r.Room.ChangeMember(r.Alias)
	for _, item := range slices.Backward(replay) {
		member.Unshow(item)
	}
	box := &Inbox{Alias: r.Alias, Dropped: member.Dropped, Recent: r.recentlyShown(), MaybeLost: r.maybeLost()}
	member.Dropped = 0
	r.Budget.Left -= forReminders
	shownBefore := r.showNewDuties(box)
	news, left := r.ShowNews(func(item state.Item) bool { return !r.skips(item.Ride) })
	box.News = news
	box.More += left
	r.Budget.Left += forReminders
	r.remind(box, shownBefore)
	r.showLines(box)
	return box
}

// recentFor is how long an item that was shown may be named again.
const recentFor = 15 * time.Minute

// recentlyShown names the last few items again, since a client can drop a result unnoticed.
func (r Reader) recentlyShown() (recent []News) {
	const most = 3
	items := r.Room.Member(r.Alias).ShownSince(r.Now.Add(-recentFor))
	items = slices.DeleteFunc(items, func(item state.Item) bool { return item.Kind == state.Line })
	for _, item := range words.Last(items, most) {
		recent = append(recent, r.name(item))
	}
	return recent
}

// maybeLost names, once, what the member's last call showed, since this call may be
// its retry, and what went to a wait that its client may have given up.
func (r Reader) maybeLost() (lost []News) {
	const most = 3
	member := r.Room.ChangeMember(r.Alias)
	var items []state.Item
	for i, item := range member.Shown {
		byLastCall := item.Call != 0 && item.Call == member.Calls
		if item.Kind != state.Line && (byLastCall || item.Unsure) && r.Now.Sub(item.Shown) <= recentFor {
			items = append(items, item)
		}
		member.Shown[i].Unsure = false
	}
	for _, item := range words.Last(items, most) {
		lost = append(lost, r.name(item))
	}
	return lost
}

// showNewDuties returns the duties that were shown before.
func (r Reader) showNewDuties(box *Inbox) (shownBefore []duty) {
	member := r.Room.ChangeMember(r.Alias)
	var shown []sections.ID
	for _, owed := range dutiesOf(r.Room, r.Alias) {
		switch {
		case member.HasShown(owed.cause.ID):
			shownBefore = append(shownBefore, owed)
		case r.skips(member.DutyRides[owed.cause.ID]):
			continue
		case !r.addDuty(box, owed):
			box.More++
			continue
		}
		shown = append(shown, owed.cause.ID)
	}
	slices.Sort(shown)
	member.ShownDuties = shown
	return shownBefore
}

// addDuty reports whether the duty fitted. The first always does.
func (r Reader) addDuty(box *Inbox, owed duty) bool {
	shown, fits := r.showDuty(owed, len(box.Duties) == 0)
	if fits {
		box.Duties = append(box.Duties, shown)
	}
	return fits
}

func (r Reader) showDuty(owed duty, must bool) (Duty, bool) {
	const forReferral = 2000
	shown, budget := Duty{New: true}, r.Budget.Share(r.Budget.Left)
	if owed.cause.Type == sections.Comment {
		referral, cost := r.start(owed.cause, forReferral)
		shown.Referral = &referral
		budget.Spend(cost, true)
	}
	if task := r.Room.OpenTasks[owed.entry.ID]; task != nil {
		shown.Task = work.ShowDuty(r.Room, r.Alias, task)
		shown.Assigned = owed.isAssignment()
		budget.Spend(shown.Task.Cost(), true)
	}
	entry, fits := r.viewer().Show(owed.entry, 0, budget, must)
	if fits {
		shown.PostView = entry
		r.Budget.Left = budget.Left
	}
	return shown, fits
}

// start returns as much of a post as fits so many bytes, and its cost.
func (r Reader) start(post *sections.Post, bytes int) (shown view.PostView, cost int) {
	share := r.Budget.Share(bytes)
	shown, _ = r.viewer().Excerpt(post, 0, share, true)
	return shown, bytes - share.Left
}

// remind lists the duties that were shown before, each with the start of its text.
func (r Reader) remind(box *Inbox, duties []duty) {
	const each = 900
	for i, owed := range duties {
		shown, cost := r.start(owed.entry, each)
		if !r.Budget.Spend(cost, false) {
			box.MoreDuties = len(duties) - i
			return
		}
		box.Duties = append(box.Duties, Duty{PostView: shown, Assigned: owed.isAssignment()})
	}
}

// showLines passes over a post that is superseded, or that the member has read by now.
func (r Reader) showLines(box *Inbox) {
	member := r.Room.ChangeMember(r.Alias)
	for _, item := range slices.Clone(member.Lines) {
		post := r.Room.Board.Post(item.Post)
		if post != nil && r.Room.Board.Status(post.ID) != sections.Superseded && r.Room.DigestRead(r.Alias, post.ID) == 0 {
			line, fits := r.line(post)
			if !fits {
				return
			}
			box.Lines = append(box.Lines, line)
		}
		member.Show(item, r.Now)
	}
}

// line returns a post's heading, and whether it fitted. A dispute says nothing without its text, so it has that if there is space.
func (r Reader) line(post *sections.Post) (view.PostView, bool) {
	if post.Type == sections.Dispute {
		if whole, fits := r.viewer().Excerpt(post, 0, r.Budget, false); fits {
			return whole, true
		}
	}
	heading := r.viewer().Heading(post)
	return heading, r.Budget.Spend(view.Cost(&heading), false)
}
