package state

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// Presence is what a member is doing, as far as the server can tell.
type Presence string

// A member declares Working, Blocked, Done and Left; its client reports Idle.
const (
	Expected     Presence = "expected"
	NeverStarted Presence = "never-started"
	Working      Presence = "working"
	Waiting      Presence = "waiting"
	Blocked      Presence = "blocked"
	Idle         Presence = "idle"
	Silent       Presence = "silent"
	Done         Presence = "done"
	Left         Presence = "left"
)

// Gone reports whether a wait on such a member cannot end.
func (p Presence) Gone() bool { return p == NeverStarted || p == Left }

// Unreachable reports whether a question to such a member may go unread.
func (p Presence) Unreachable() bool { return p == Silent || p.Gone() }

// Stopped reports whether such a member has said that it will do no more.
func (p Presence) Stopped() bool { return p == Done || p == Left }

// Wait is what a member waits for: an entry by title, a thread, or a member.
type Wait struct {
	Title   string           `json:"title,omitempty"`
	Section sections.Section `json:"section,omitempty"`
	ID      sections.ID      `json:"id,omitempty"`
	Member  string           `json:"member,omitempty"`
	From    string           `json:"from,omitempty"`
	// After is the text of Title that the member has already.
	After sections.ID `json:"after,omitempty"`
	Since time.Time   `json:"since"`
}

// Member is what is known of one member, beyond its line in the roster.
type Member struct {
	Contact  time.Time `json:"contact,omitzero"`
	Progress time.Time `json:"progress,omitzero"`
	Declared Presence  `json:"declared,omitempty"`
	// DeclaredUnproven is set if Declared came from a caller that may not give up this member's work.
	DeclaredUnproven bool `json:"declared_unproven,omitempty"`
	// Finished stays set when a member that is done leaves.
	Finished bool   `json:"finished,omitempty"`
	Idle     bool   `json:"idle,omitempty"`
	Note     string `json:"note,omitempty"`
	Wait     *Wait  `json:"wait,omitempty"`
	// Worktree is the last one reported.
	Worktree sections.Worktree `json:"worktree,omitzero"`
	// Told is the presence that its lead was last told of.
	Told Presence `json:"told,omitempty"`
	// ToldOfWait names what was last said about Wait: a deadlock or a near match.
	ToldOfWait []string `json:"told_of_wait,omitempty"`
	// Trespasses are the paths that it edited under another member's claim.
	Trespasses []string `json:"trespasses,omitempty"`
	Edits      Edits    `json:"edits,omitzero"`
	// Unpublished are its entries whose files have changed in its worktree. They may no longer stand.
	Unpublished []sections.ID `json:"unpublished,omitempty"`
	// AtTheWeb is set once it has signed in to the web pages.
	AtTheWeb bool `json:"at_the_web,omitempty"`
	// AtTerminal is set when a person types a command as this member, until a model calls as it. It only decides who is notified.
	AtTerminal bool  `json:"at_terminal,omitempty"`
	Calls      int64 `json:"calls,omitempty"`
	Bytes      int64 `json:"bytes,omitempty"`
	// MarksLostUntil is the date of the newest post at the last crash. It may have read any post up to that.
	MarksLostUntil time.Time `json:"marks_lost_until,omitzero"`
	// Box is embedded because its keys stand beside these in the state file.
	Box

	// The rest is not saved. OpenWaits counts its own waits. Listeners counts
	// its client's, which show that an idle member can be woken.
	OpenWaits int       `json:"-"`
	Listeners int       `json:"-"`
	Listened  time.Time `json:"-"`
	// Sighting is its worktree's content, from a separate report until the next task call.
	Sighting  *tasks.Sighting `json:"-"`
	SightedAt time.Time       `json:"-"`
	// LookedAt holds the content that was on record when it was last shown each open task.
	LookedAt map[sections.ID]string `json:"-"`
}

// HasReleasedWork reports whether the member has said, believably, that it has left.
func (m *Member) HasReleasedWork() bool { return m.Declared == Left && !m.DeclaredUnproven }

// MoveTo takes in what was reported of a member's worktree. A new commit is progress.
func (m *Member) MoveTo(worktree sections.Worktree, now time.Time) {
	if worktree.Commit != "" && worktree.Commit != m.Worktree.Commit {
		m.Progress = now
	}
	m.Worktree = sections.Worktree{
		Path:   cmp.Or(worktree.Path, m.Worktree.Path),
		Branch: cmp.Or(worktree.Branch, m.Worktree.Branch),
		Commit: cmp.Or(worktree.Commit, m.Worktree.Commit),
	}
}

// Member returns a member to read, or nil for an alias that is none.
func (r *Room) Member(alias string) *Member { return r.saved.Members[alias] }

// ChangeMember is Member for a change that must be saved.
func (r *Room) ChangeMember(alias string) *Member {
	member := r.saved.Members[alias]
	if member != nil {
		r.changed.add(Members, alias)
	}
	return member
}

// Aliases returns the alias of every member, in no order.
func (r *Room) Aliases() []string { return slices.Collect(maps.Keys(r.saved.Members)) }

// People returns the members whom a question to any person is for: those that were invited
// or have signed in to the web pages, but for guests and the revoked.
func (r *Room) People() []string {
	var people []string
	for i := range r.Roster.Members {
		listed := &r.Roster.Members[i]
		isPerson := listed.Person || r.Member(listed.Alias).AtTheWeb
		if isPerson && !listed.ReadOnly && !listed.Revoked() {
			people = append(people, listed.Alias)
		}
	}
	return people
}

// SetRoster gives every new member an inbox, marks the revoked as left, and ends the waits of dead tokens.
func (r *Room) SetRoster(next *access.Roster, now time.Time) {
	if !slices.Equal(r.Roster.Retired, next.Retired) {
		r.WakeEveryone()
	}
	r.Roster = next
	for i := range next.Members {
		joined := &next.Members[i]
		if r.Member(joined.Alias) == nil {
			r.saved.Members[joined.Alias] = &Member{Contact: joined.Arrived, Box: Box{News: r.newsForNewcomer(now)}}
			r.changed.add(Members, joined.Alias)
		}
		if joined.Revoked() && !r.Member(joined.Alias).HasReleasedWork() { // the roster says so even after a crash
			member := r.ChangeMember(joined.Alias)
			member.Declared = Left
			member.DeclaredUnproven = false
		}
	}
}

// newsForNewcomer leaves out an archive's old alerts, but not its open questions.
func (r *Room) newsForNewcomer(now time.Time) []Item {
	return slices.DeleteFunc(slices.Clone(r.saved.Newcomers.News), func(item Item) bool {
		post := r.Board.Post(item.Post)
		return post == nil || (r.IsArchive() && post.Type != sections.Question && now.Sub(post.Created) > 24*time.Hour)
	})
}

// Tell puts news in a member's inbox. An alias that is no member has none.
func (r *Room) Tell(alias string, item Item, now time.Time) {
	if member := r.ChangeMember(alias); member != nil {
		item.At = now
		member.Push(item)
	}
	if item.Kind != Line {
		r.Wake(alias)
	}
}

// TellNewcomers keeps a post for the members that come later, in place of news that has been overtaken.
func (r *Room) TellNewcomers(id sections.ID, overtaken func(Item) bool, now time.Time) {
	const kept = 20
	box := &r.saved.Newcomers
	box.Prune(overtaken)
	box.Push(Item{Kind: Posted, Post: id, At: now})
	box.News = box.News[max(0, len(box.News)-kept):]
	r.MarkUnsaved(Members)
}

// ToldToEveryone returns the last posts that woke every member, oldest first.
func ToldToEveryone(room *Room) []Item { return room.saved.Newcomers.News }

// MarkShown takes a post that a member was shown some other way out of its news.
func (r *Room) MarkShown(alias string, id sections.ID, now time.Time) {
	member := r.Member(alias)
	if member == nil {
		return
	}
	for _, item := range slices.Clone(member.News) {
		if item.Kind == Posted && item.Post == id {
			r.ChangeMember(alias).ShowInCall(item, now)
		}
	}
}
