package posting

import (
	"cmp"
	"slices"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/limits"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// Entry is an entry to write.
type Entry struct {
	Section sections.Section
	Title   string
	Text
	Supersedes []sections.ID
	// Channel is that of the entry replaced, if empty.
	Channel string
	// OldText, if set, stands in for Body: the entry is its standing text, with NewText in that place.
	OldText, NewText string
	// Alert wakes everyone.
	Alert bool
	// Exact is set on an entry that comes from a form.
	Exact *Exact
}

// isWritten reports whether a plain write makes entries of a type. Tasks and handovers need more than a text.
func isWritten(row sections.Traits) bool {
	return row.Section != "" && row.Audience != sections.TellCoworkers
}

func checkSection(section sections.Section) error {
	row := section.Type().Traits()
	switch {
	case isWritten(row):
		return nil
	case row.Tool != "":
		return reason.SectionHasOwnTool.Refuse(reason.Facts{Type: row.Type, Operation: row.Tool})
	}
	var names []string
	for _, row := range sections.EntryTypes() {
		if isWritten(row) {
			names = append(names, string(row.Section))
		}
	}
	return reason.SectionNotWritable.Refuse(reason.Facts{Names: names})
}

// DraftEntry checks an entry.
func DraftEntry(checker limits.Checker, caller access.Caller, entry Entry) (*sections.Post, error) {
	draft, draftErr := Draft(checker, caller, entry.Section.Type(), entry.Title, entry.Text)
	channel, channelErr := checker.OptionalName("channel", entry.Channel)
	if err := cmp.Or(checkSection(entry.Section), draftErr, NeedText("content", entry.Body), channelErr); err != nil {
		return nil, err
	}
	draft.Channel = channel
	draft.Alerts = entry.Alert && !draft.IsAlert()
	draft.Supersedes = sortedIDs(entry.Supersedes)
	return draft, nil
}

// Archived is what a room's archive holds that bears on a write.
type Archived struct {
	// titled has the draft's title, and named holds what the draft supersedes.
	titled []view.PostView
	named  map[sections.ID]archivedPost
}

type archivedPost struct {
	post, latest view.PostView
	// pins are those that the draft has if it replaces only this post.
	pins *sections.Pins
}

// ConcernsArchive reports whether the room's archive can bear on a draft.
func ConcernsArchive(draft *sections.Post) bool {
	return draft.Type.Asserts() || len(draft.Supersedes) > 0
}

// ConsultArchive returns what an archive holds that bears on a draft.
func ConsultArchive(archive *state.Room, draft *sections.Post) Archived {
	const mostTitled = 3
	viewer := view.OfArchive(archive, nil) // the room may change before the write, so its overlay is applied then
	found := Archived{named: map[sections.ID]archivedPost{}}
	if draft.Type.Asserts() {
		found.titled = viewer.Headings(archive.Board.Titled(draft.Type, draft.Title), mostTitled)
	}
	for _, id := range draft.Supersedes {
		if post := archive.Board.Post(id); post != nil && post.Type.Asserts() {
			found.named[id] = archivedPost{viewer.Heading(post), viewer.Heading(archive.Board.Latest(post)), inheritedPins(archive.Board, draft, post)}
		}
	}
	return found
}

// DecideEntry works out what an entry replaces.
func DecideEntry(room *state.Room, caller access.Caller, draft sections.Post, archived Archived, now time.Time) (*sections.Post, error) {
	return decideEntry(room, caller, draft, archived, now, func(current *sections.Post) bool { return saysTheSame(room, &draft, current, archived) })
}

// decideEntry takes the test for a standing entry that the draft only repeats.
func decideEntry(room *state.Room, caller access.Caller, draft sections.Post, archived Archived, now time.Time, repeats func(*sections.Post) bool) (*sections.Post, error) {
	sameTitle := room.Board.Titled(draft.Type, draft.Title)
	if !draft.Type.Revisable() {
		if first := Retried(room, &draft, sameTitle, now); first != nil {
			return first, nil
		}
		sameTitle = nil
	}
	for _, current := range sameTitle {
		if room.Board.Status(current.ID).InForce() && repeats(current) {
			return current, nil
		}
	}
	var replaced []*sections.Post
	for _, id := range draft.Supersedes {
		older, err := supersedable(room, caller, id, &draft, archived, now)
		if err != nil {
			return nil, err
		}
		replaced = append(replaced, older)
	}
	for _, current := range sameTitle {
		linksOwnText := onlyLinks(&draft, current) && caller.Owns(access.OfPost(current))
		if (titleRevises(room, caller, current) || linksOwnText) && !slices.Contains(replaced, current) {
			replaced = append(replaced, current)
		}
	}
	draft.Supersedes = sections.IDs(replaced)
	draft.Pins = pinsOfRevision(room.Board, &draft, archived)
	if len(replaced) > 0 {
		draft.Channel = cmp.Or(draft.Channel, replaced[0].Channel)
	}
	return &draft, nil
}

// titleRevises reports whether the caller's write of an entry's title replaces it, and does not rival it.
func titleRevises(room *state.Room, caller access.Caller, current *sections.Post) bool {
	return current.Type.Traits().LastWriteWins || (caller.Owns(access.OfPost(current)) && !room.IsArchive())
}

// saysTheSame reports whether writing the draft would leave the board as it is.
// What the draft leaves out is taken as it stands.
func saysTheSame(room *state.Room, draft, current *sections.Post, archived Archived) bool {
	settlesMore := slices.ContainsFunc(draft.Supersedes, func(id sections.ID) bool {
		if room.Board.Post(id) != nil {
			return id != current.ID && room.Board.Status(id).Stands()
		}
		older, found := archived.named[id]
		return found && view.Replacement(room, &older.post.Post) == nil
	})
	sameText := draft.Title == current.Title && draft.Body == current.Body
	sameChannel := draft.Channel == "" || draft.Channel == current.Channel
	sameSources := len(givenSources(draft)) == 0 || slices.Equal(draft.Sources, current.Sources)
	return !settlesMore && sameText && sameChannel && sameSources && !linksAnew(draft, current)
}

// findOlder returns the post with this id, from the room or its archive, and the latest text in its place.
func findOlder(room *state.Room, id sections.ID, archived Archived) (older *sections.Post, latest view.PostView) {
	if here := room.Board.Post(id); here != nil {
		return here, view.Of(room).Heading(room.Board.Latest(here))
	}
	there, found := archived.named[id]
	if !found {
		return nil, view.PostView{}
	}
	if newer := view.Replacement(room, &there.post.Post); newer != nil {
		return &there.post.Post, view.Of(room).Heading(newer)
	}
	return &there.post.Post, there.latest
}

// supersedable returns the post with this id, if the draft can take its place.
func supersedable(room *state.Room, caller access.Caller, id sections.ID, draft *sections.Post, archived Archived, now time.Time) (*sections.Post, error) {
	older, latest := findOlder(room, id, archived)
	switch {
	case older == nil:
		return nil, reason.NothingToSupersede.Refuse(reason.Facts{ID: id})
	case older.Thread != draft.Thread && older.Type == draft.Type:
		return nil, reason.SupersedesOtherThread.Refuse(reason.Facts{ID: id, OtherID: older.Thread})
	case !sections.Replaces(draft, older):
		return nil, reason.SupersedesOtherType.Refuse(reason.Facts{ID: id, Type: older.Type, OtherType: draft.Type})
	case latest.Status == sections.Withdrawn:
		return nil, reason.SupersedesWithdrawn.Refuse(reason.Facts{ID: latest.ID})
	case latest.ID != id:
		return nil, reason.SupersedesOutdated.Refuse(reason.Facts{ID: id, OtherID: latest.ID, Alias: latest.Author, Span: now.Sub(latest.Created)})
	}
	return older, access.Check(room.Access(), caller, access.Revise, access.OfPost(older))
}

// namesakes returns the records and proposals that have an entry's title, and so do not contest it.
func namesakes(board *sections.Board, entry *sections.Post) []*sections.Post {
	return slices.DeleteFunc(slices.Clone(board.Titled(entry.Type, entry.Title)), func(other *sections.Post) bool {
		return other.ID == entry.ID || other.ContestsItsTitle()
	})
}

// AddLookalikes names, in the result of a write, the entries that its author may have meant to revise.
func AddLookalikes(room *state.Room, written *Written, archived Archived) {
	const mostNear = 3
	if written.Outcome == OutcomeCreated {
		written.Near = view.Of(room).Headings(room.Board.NearlyTitled(written.Type, written.Title), mostNear)
		written.Namesakes = view.Of(room).Headings(namesakes(room.Board, &written.Post), mostNear)
	}
	written.InArchive = archived.stillTitled(room)
}

// stillTitled returns the archive's entries with the draft's title that the room neither supersedes nor holds.
func (a Archived) stillTitled(room *state.Room) (standing []view.PostView) {
	for _, older := range a.titled {
		if view.Replacement(room, &older.Post) == nil && room.Board.Post(older.ID) == nil {
			standing = append(standing, older)
		}
	}
	return standing
}
