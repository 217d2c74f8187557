package presence

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/limits"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/rooms/internal/words"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// mostInAChain is how many members of a chain of waits are named.
const mostInAChain = 10

// CheckWait returns a wait as the caller asked for it, with its names folded.
func CheckWait(checker limits.Checker, caller access.Caller, asked state.Wait) (state.Wait, error) {
	member, memberErr := checker.OptionalName("member", asked.Member)
	from, fromErr := checker.OptionalName("from", asked.From)
	wait := state.Wait{Title: strings.TrimSpace(asked.Title), Section: asked.Section, ID: asked.ID, Member: member, From: from, After: asked.After}
	things := slices.DeleteFunc([]string{wait.Title, string(wait.ID), member}, func(text string) bool { return text == "" })
	switch {
	case memberErr != nil:
		return wait, memberErr
	case len(things) != 1:
		return wait, reason.WaitNeedsOneThing.Err()
	case wait.After != "" && wait.Title == "":
		return wait, reason.AfterNeedsTitle.Err()
	case member != "" && member == caller.Alias:
		return wait, reason.WaitForSelf.Err()
	}
	return wait, cmp.Or(fromErr, limits.Length("title", wait.Title, checker.TitleChars))
}

// AwaitableEntry returns the question, task or handover whose thread holds a post.
func AwaitableEntry(room *state.Room, id sections.ID) (sections.ID, error) {
	entry, _, err := room.Thread(id)
	if err != nil {
		return "", err
	}
	if !slices.Contains([]sections.Type{sections.Question, sections.Task, sections.Handover}, entry.Type) {
		return "", reason.NothingToWaitFor.Refuse(reason.Facts{ID: entry.ID})
	}
	return entry.ID, nil
}

// CheckAwaited refuses a wait on a guest, who neither posts nor checks in.
func CheckAwaited(room *state.Room, wait *state.Wait) error {
	if awaited := cmp.Or(wait.Member, wait.From); room.Roster.IsGuest(awaited) {
		return reason.MemberOnlyReads.Refuse(reason.Facts{Alias: awaited})
	}
	return nil
}

// BeginWait records what a member waits for. The same wait again goes on from where it was.
func BeginWait(room *state.Room, alias string, wait state.Wait, now time.Time) {
	member := room.ChangeMember(alias)
	if member == nil || IsOver(room, &wait, now) {
		return
	}
	if member.Wait != nil {
		wait.Since = member.Wait.Since
		if wait == *member.Wait {
			return
		}
	}
	wait.Since = now
	member.Wait = &wait
	member.ToldOfWait = nil
	if member.Declared == state.Done {
		member.Declared = state.Working
	}
	if wait.Title != "" {
		const perSection = 50
		for _, entry := range newestOfEachSection(room, perSection) {
			tellOfNearMatch(room, alias, entry, now)
		}
	}
	RaiseAlarms(room, now)
}

func endWait(room *state.Room, alias string) {
	room.ChangeMember(alias).Wait = nil
	room.Wake(alias)
}

func newestOfEachSection(room *state.Room, most int) []*sections.Post {
	var entries []*sections.Post
	for _, section := range sections.All() {
		entries = append(entries, view.Newest(room.Board, sections.Filter{Section: section, Statuses: sections.Standing()}, most)...)
	}
	return entries
}

// entriesBy returns the newest standing entries of an author, other than questions.
func entriesBy(room *state.Room, alias string) []*sections.Post {
	const perSection = 500
	return slices.DeleteFunc(newestOfEachSection(room, perSection), func(entry *sections.Post) bool {
		return entry.Author != alias || entry.Type == sections.Question
	})
}

// AwaitedEntries returns the entries that end a wait for a title.
func AwaitedEntries(room *state.Room, wait *state.Wait) []*sections.Post {
	known := knownEntry(room, wait)
	if known == nil {
		return titledEntries(room, wait)
	}
	latest := room.Board.Latest(known)
	hasTheTitle := sections.FoldTitle(known.Title) == sections.FoldTitle(wait.Title)
	found := slices.DeleteFunc(titledEntries(room, wait), func(entry *sections.Post) bool {
		isNewer := entry == latest || ((entry.Type == known.Type || !hasTheTitle) && entry.Created.After(known.Created))
		return entry == known || !isNewer
	})
	isRetitled := hasTheTitle && sections.FoldTitle(latest.Title) != sections.FoldTitle(wait.Title)
	if isRetitled && room.Board.Status(latest.ID).InForce() {
		found = append(found, latest)
	}
	return found
}

// knownEntry returns the text that a wait is after, for which a reply to it may stand.
// It returns nil if there is none, or if it is the archive's, which is older than any in the room.
func knownEntry(room *state.Room, wait *state.Wait) *sections.Post {
	post := room.Board.Post(wait.After)
	if post == nil {
		return nil
	}
	return room.Board.Post(post.Entry())
}

// titledEntries returns the entries with a wait's title. Unless a section is
// named, a question about the thing does not count, nor a remark by someone other than its maker.
func titledEntries(room *state.Room, wait *state.Wait) []*sections.Post {
	if wait.Section != "" {
		return view.TitledInForce(room.Board, wait.Section.Type(), wait.Title)
	}
	var found []*sections.Post
	for _, section := range sections.All() {
		found = append(found, view.TitledInForce(room.Board, section.Type(), wait.Title)...)
	}
	return slices.DeleteFunc(found, func(entry *sections.Post) bool {
		isRemark := wait.From != "" && entry.Author != wait.From && !entry.Type.Asserts()
		return entry.Type == sections.Question || isRemark
	})
}

// IsOver reports whether what a wait is for has come.
func IsOver(room *state.Room, wait *state.Wait, now time.Time) bool {
	entry := room.Board.Post(wait.ID)
	switch {
	case wait.Title != "":
		return len(AwaitedEntries(room, wait)) > 0
	case wait.Member != "":
		presence := Of(room, wait.Member, now)
		return presence == state.Done || (presence == state.Left && room.Member(wait.Member).Finished)
	case entry != nil && entry.Type == sections.Question:
		return room.Board.Status(entry.ID) != sections.Pending
	}
	return room.OpenTasks[wait.ID] == nil && room.Offers[wait.ID] == nil
}

// ShowAwaited shows a member what its wait was for, and takes that out of its news.
func ShowAwaited(room *state.Room, alias string, wait *state.Wait, budget *view.Budget, now time.Time) []view.PostView {
	const mostOfAMember = 15
	viewer := view.For(room, alias)
	if wait.Member != "" {
		return viewer.Headings(entriesBy(room, wait.Member), mostOfAMember)
	}
	var views []view.PostView
	posts := AwaitedEntries(room, wait)
	if entry := room.Board.Post(wait.ID); entry != nil {
		answers := viewer.ShowAnswers(entry.ID, budget, now)
		if len(answers) > 0 {
			return append([]view.PostView{viewer.Heading(entry)}, answers...)
		}
		views = append(views, viewer.Heading(entry))
		posts = words.Last(room.Board.Replies(entry.ID), 1) // how it ended
	}
	for i, post := range posts {
		if shown, fits := viewer.Show(post, 0, budget, i == 0); fits {
			views = append(views, shown)
			room.MarkShown(alias, post.ID, now)
		}
	}
	return views
}

// Describe returns what a wait is for.
func Describe(room *state.Room, wait *state.Wait) reason.Awaited {
	if entry := room.Board.Post(wait.ID); entry != nil {
		return reason.Awaited{ID: entry.ID, Type: entry.Type, Title: words.Clip(entry.Title, 200), Status: room.Board.Status(entry.ID)}
	}
	return reason.Awaited{ID: wait.ID, Title: words.Clip(wait.Title, 200), After: wait.After}
}

// MustAct returns who must act on a question, a task or a handover.
func MustAct(room *state.Room, id sections.ID) string {
	if task := room.OpenTasks[id]; task != nil {
		return task.Owner
	}
	if entry := room.Board.Post(id); entry != nil {
		return room.Board.Referral(entry).To
	}
	return ""
}

// Blocker returns who must act to end a wait, if that is known.
func Blocker(room *state.Room, wait *state.Wait) string {
	reviser := ""
	if known := knownEntry(room, wait); known != nil && room.Member(known.Author) != nil {
		reviser = known.Author
	}
	return cmp.Or(wait.Member, MustAct(room, wait.ID), wait.From, reviser)
}

// blockerOfMember returns whom a member waits on. One that has stopped waits on nobody.
func blockerOfMember(room *state.Room, alias string) string {
	member := room.Member(alias)
	if member == nil || member.Declared.Stopped() {
		return ""
	}
	wait := waitOf(room, alias)
	if wait == nil {
		return ""
	}
	if blocker := Blocker(room, wait); blocker != alias {
		return blocker
	}
	return ""
}

// SettleWaits tells those who wait what a new post means for them.
func SettleWaits(room *state.Room, post *sections.Post, now time.Time) {
	for _, alias := range room.Aliases() {
		wait := room.Member(alias).Wait
		switch {
		case wait == nil || wait.Member != "":
		case IsOver(room, wait, now):
			endsIt := post.Entry() == wait.ID || slices.Contains(AwaitedEntries(room, wait), post)
			hasItAsDiff := wait.After != "" && slices.Contains(room.Member(alias).Behind, wait.After)
			if endsIt && post.Author != alias && !hasItAsDiff {
				room.Tell(alias, state.Item{Kind: state.Posted, Post: post.ID}, now)
			}
			endWait(room, alias)
		case wait.Title != "" && post.IsEntry():
			tellOfNearMatch(room, alias, post, now)
		}
	}
}

func tellOfNearMatch(room *state.Room, alias string, entry *sections.Post, now time.Time) {
	const most = 5
	member := room.Member(alias)
	if entry.Author == alias || entry.Type == sections.Question || len(member.ToldOfWait) >= most || member.Wait.After != "" {
		return
	}
	if sections.TitlesResemble(member.Wait.Title, entry.Title) {
		facts := reason.Facts{Alias: entry.Author, Type: entry.Type, ID: entry.ID, Title: words.Clip(entry.Title, 200), Status: room.Board.Status(entry.ID)}
		tellOfWait(room, alias, string(entry.ID), reason.NearMatch.With(facts), now)
	}
}

// TellOfArchived tells a member, once, that the archive has what it still waits for. It reports whether it did.
func TellOfArchived(room *state.Room, alias string, archived view.PostView, now time.Time) bool {
	facts := reason.Facts{
		OtherRoom: archived.Archive, Type: archived.Type, ID: archived.ID, Title: words.Clip(archived.Title, 200), Status: archived.Status,
	}
	why := reason.MatchInArchive
	if len(archived.SupersededBy) > 0 {
		why = reason.MatchSuperseded
		facts.OtherID = archived.SupersededBy[len(archived.SupersededBy)-1]
	}
	return tellOfWait(room, alias, string(archived.ID), why.With(facts), now)
}
