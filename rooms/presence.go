package rooms

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/inbox"
	"whiteboard/rooms/internal/presence"
	"whiteboard/sections"
)

// MemberView is what is known of a member.
type MemberView struct {
	Alias string `json:"alias"`
	// State is expected, never-started, working, waiting, blocked, idle, silent, done or left.
	State     string `json:"state"`
	Moderator bool   `json:"moderator,omitempty"`
	Person    bool   `json:"person,omitempty"`
	// Sponsor is the member that expected it, or whose token signed it in.
	Sponsor string `json:"sponsor,omitempty"`
	// Due is when an expected member should have appeared.
	Due          time.Time `json:"due,omitzero"`
	LastContact  time.Time `json:"last_contact,omitzero"`
	LastProgress time.Time `json:"last_progress,omitzero"`
	Note         string    `json:"note,omitempty"`
	Branch       string    `json:"branch,omitempty"`
	Commit       string    `json:"commit,omitempty"`
	// WaitsFor says in words what it waits for, and WaitsOn names who must act.
	WaitsFor string `json:"waits_for,omitempty"`
	WaitsOn  string `json:"waits_on,omitempty"`
	// Unfinished lists the open tasks of a member that is done or has left.
	Unfinished []sections.ID `json:"unfinished,omitempty"`
}

func (l *live) clock() presence.Clock {
	return presence.Clock{Now: time.Now(), Started: l.store.started, SilentAfter: l.store.options.SilentAfter}
}

func (l *live) stateAt(known *access.Member, clock presence.Clock) presence.State {
	return l.Members[known.Alias].State(known, clock, known.Person || l.isArchive())
}

// stateOf returns "" for an alias that is no member.
func (l *live) stateOf(alias string) presence.State {
	if known := l.roster.Load().Member(alias); known != nil {
		return l.stateAt(known, l.clock())
	}
	return ""
}

func (l *live) memberView(known *access.Member) MemberView {
	m, clock := l.Members[known.Alias], l.clock()
	state := l.stateAt(known, clock)
	view := MemberView{
		Alias: known.Alias, State: string(state), Moderator: known.Alias == l.roster.Load().Moderator, Person: known.Person,
		Sponsor: known.Sponsor, LastContact: m.Contact, LastProgress: m.Progress,
		Note: m.Note, Branch: m.Worktree.Branch, Commit: m.Worktree.Commit,
	}
	if m.OpenWaits > 0 {
		view.LastContact = clock.Now
	}
	switch {
	case state == presence.Done || state == presence.Left:
		for _, task := range head(l.tasksOf(known.Alias), briefItems) {
			view.Unfinished = append(view.Unfinished, task.Entry.ID)
		}
	case state == presence.Expected || state == presence.NeverStarted:
		view.Due = m.Due(known, clock)
	case m.Wait != nil:
		view.WaitsFor, view.WaitsOn = l.describe(m.Wait), l.blocker(known.Alias)
	}
	return view
}

// situation says what a member is doing, in words that follow its alias.
func (l *live) situation(alias string) string {
	known := l.roster.Load().Member(alias)
	if known == nil {
		return "has not joined"
	}
	view, note := l.memberView(known), ""
	if view.Note != "" {
		note = fmt.Sprintf(": %q", clip(view.Note, 200))
	}
	if len(view.Unfinished) > 0 {
		note += fmt.Sprintf(", but its task %s is not finished", view.Unfinished[0])
	}
	switch presence.State(view.State) {
	case presence.NeverStarted:
		return "never started"
	case presence.Expected:
		return "has not started yet"
	case presence.Silent:
		return "has been silent for " + Spell(time.Since(view.LastContact))
	case presence.Left:
		return "has left" + note
	case presence.Blocked, presence.Done:
		return "is " + view.State + note
	default:
		return "is " + view.State
	}
}

// CheckIn is a member's own word on how it is doing.
type CheckIn struct {
	// State is working, blocked, done or left.
	State, Note, Branch, Commit string
}

// CheckedIn is a member after a check-in.
type CheckedIn struct {
	MemberView
	// Claims is what it still holds.
	Claims []ClaimView `json:"claims,omitempty"`
}

// CheckIn records the caller's state.
func (s *Session) CheckIn(word CheckIn) (*CheckedIn, error) {
	l, state := s.live, presence.State(word.State)
	if !slices.Contains([]presence.State{presence.Working, presence.Blocked, presence.Done, presence.Left}, state) {
		return nil, Errorf(CodeInvalid, "state is working, blocked, done or left. To wait for something, call board_wait.")
	}
	err := cmp.Or(s.needAlias("board_status"), checkLength("note", word.Note, maxNoteChars),
		checkLength("branch", word.Branch, maxRefChars), checkLength("commit", word.Commit, maxRefChars))
	if err != nil {
		return nil, err
	}
	defer l.lock()()
	me := s.me()
	fresh := word.Note != "" && word.Note != me.Note
	if fresh {
		me.Progress, me.Told = time.Now(), "" // a new reason is news again
	}
	if fresh || state != me.Declared {
		me.Note = word.Note
		l.happen(Event{Member: s.alias, Kind: word.State, Text: word.Note})
	}
	me.moveTo(sections.Worktree{Branch: word.Branch, Commit: word.Commit})
	s.declare(state)
	return &CheckedIn{l.memberView(l.roster.Load().Member(s.alias)), l.claimViews(l.claimsOf(s.alias))}, nil
}

const maxRefChars = 200

func (s *Session) declare(state presence.State) {
	me := s.me()
	me.Finished = state == presence.Done || (me.Finished && state == presence.Left)
	if me.Declared = state; state != presence.Blocked && me.OpenWaits == 0 {
		me.Wait = nil
	}
	s.live.review()
}

// moveTo takes in what was reported of a member's worktree. A new commit is progress.
func (m *member) moveTo(worktree sections.Worktree) {
	if worktree.Commit != "" && worktree.Commit != m.Worktree.Commit {
		m.Progress = time.Now()
	}
	m.Worktree = sections.Worktree{
		Path: cmp.Or(worktree.Path, m.Worktree.Path), Branch: cmp.Or(worktree.Branch, m.Worktree.Branch),
		Commit: cmp.Or(worktree.Commit, m.Worktree.Commit),
	}
}

// review raises the alarms that time and check-ins have made due.
func (l *live) review() {
	roster, clock := l.roster.Load(), l.clock()
	for i := range roster.Members {
		known := &roster.Members[i]
		state := l.stateAt(known, clock)
		if !known.Person && !l.isArchive() {
			l.tellLead(known, state)
			l.tellAskers(known.Alias, state)
		}
		l.reviewWait(known.Alias)
	}
	l.tellOfDeadlines(clock.Now)
	maps.DeleteFunc(l.Stranded, func(question sections.ID, _ presence.State) bool { return l.board.Status(question) != sections.Pending })
	l.dropLapsedClaims()
}

func (l *live) tellLead(known *access.Member, state presence.State) {
	m := l.Members[known.Alias]
	if !state.Newsworthy() {
		state = ""
	}
	if state == m.Told {
		return
	}
	text := ""
	if state != "" {
		text = known.Alias + " " + l.situation(known.Alias) + "."
	}
	if m.Told, l.stale.state = state, true; state == "" {
		return
	}
	switch state {
	case presence.NeverStarted:
		text += " Check how it was launched, or dispatch it again with room_expect."
		l.happen(Event{Member: known.Alias, Kind: string(state)})
	case presence.Silent:
		text += " It may be in a long run, or it may have stopped."
		l.happen(Event{Member: known.Alias, Kind: string(state)})
	default:
	}
	lead := known.Sponsor
	if leadState := l.stateOf(lead); leadState == "" || leadState == presence.Left || leadState == presence.Done {
		lead = l.roster.Load().Moderator
	}
	if lead != known.Alias {
		l.tell(lead, inbox.Item{Kind: inbox.Notice, Text: text, Member: known.Alias, State: string(state)})
	}
}

// strands reports whether a question to a member may never be read.
func (l *live) strands(alias string, state presence.State) bool {
	return state.Unreachable() || (state == presence.Done && l.Members[alias].OpenWaits == 0)
}

func (l *live) tellAskers(alias string, state presence.State) {
	for _, question := range l.board.PendingFor(alias) {
		if !l.strands(alias, state) {
			delete(l.Stranded, question.ID)
		} else if l.Stranded[question.ID] != state {
			l.Stranded[question.ID] = state
			l.tellAsker(question, fmt.Sprintf("is for %s, who %s", alias, l.situation(alias)))
		}
	}
}

func (l *live) tellOfDeadlines(now time.Time) {
	for id, deadline := range l.Deadlines {
		pending := l.board.Status(id) == sections.Pending
		if pending && now.Before(deadline) {
			continue
		}
		if delete(l.Deadlines, id); pending {
			l.tellAsker(l.board.Post(id), "is still unanswered, and its needed_by has passed")
		}
	}
}

func (l *live) tellAsker(question *sections.Post, trouble string) {
	l.tell(l.askedBy(question), inbox.Item{Kind: inbox.Notice, About: question.ID, Text: fmt.Sprintf(
		"Your question %s %q %s. To pass it on: board_reply(id=%[1]q, to=…, content=…).", question.ID, clip(question.Title, 200), trouble)})
}

// verdict says why the room is quiet: what holds anyone up, and what the others do.
func (l *live) verdict(members []MemberView) (holdups, others []string) {
	by := map[presence.State][]string{}
	dispatched := 0
	var waits []string
	for i, known := range l.roster.Load().Members {
		state := presence.State(members[i].State)
		if !known.Expected.IsZero() {
			dispatched++
		}
		switch {
		case len(members[i].Unfinished) > 0:
			waits = append(waits, known.Alias+" "+l.situation(known.Alias)+".")
		case members[i].WaitsFor != "" && (state == presence.Waiting || state == presence.Blocked):
			waits = append(waits, l.waitInWords(members[i]))
		case !known.Person:
			by[state] = append(by[state], known.Alias)
		}
	}
	var sentences []string
	say := func(state presence.State, sentence string, args ...any) {
		if len(by[state]) > 0 {
			sentences = append(sentences, fmt.Sprintf(sentence, args...)+": "+listed(by[state])+".")
		}
	}
	say(presence.NeverStarted, "%d of %d never started", len(by[presence.NeverStarted]), dispatched)
	for _, alias := range slices.Concat(by[presence.Silent], by[presence.Blocked]) {
		waits = append(waits, alias+" "+l.situation(alias)+".")
	}
	waits = append(waits, l.undelivered()...)
	const most = 6
	if sentences = append(sentences, head(waits, most)...); len(waits) > most {
		sentences = append(sentences, fmt.Sprintf("%d more are waiting, silent or blocked.", len(waits)-most))
	}
	say(presence.Expected, "%d of %d not started yet", len(by[presence.Expected]), dispatched)
	holdups, sentences = sentences, nil
	say(presence.Working, "Working")
	say(presence.Waiting, "Waiting for news")
	say(presence.Done, "Done")
	say(presence.Left, "Left")
	if !l.isArchive() {
		say(presence.Idle, "Idle")
	}
	return holdups, sentences
}

// undelivered names the questions that are for an alias which has not joined.
func (l *live) undelivered() (sentences []string) {
	for _, alias := range l.board.Addressees() {
		if alias != "" && alias != Human && l.Members[alias] == nil && !l.isArchive() {
			sentences = append(sentences, fmt.Sprintf("%s is for %s, who has not joined.", l.board.PendingFor(alias)[0].ID, clip(alias, 64)))
		}
	}
	return sentences
}

func (l *live) waitInWords(view MemberView) string {
	if view.WaitsOn == "" {
		return fmt.Sprintf("%s waits for %s.", view.Alias, view.WaitsFor)
	}
	words := fmt.Sprintf("%s waits on %s for %s", view.Alias, view.WaitsOn, view.WaitsFor)
	path, cycle := presence.Chain(view.Alias, l.blocker)
	switch root := path[len(path)-1]; {
	case cycle:
		return words + ": a deadlock (" + strings.Join(head(path, 10), " → ") + ")."
	case len(path) > 2 && root == Human:
		return words + "; at the root, a person has to answer."
	case len(path) > 2:
		return fmt.Sprintf("%s; the root blocker is %s, who %s.", words, root, l.situation(root))
	}
	return words + "."
}
