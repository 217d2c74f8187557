package posting

import (
	"strings"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/limits"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/rooms/internal/words"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// IsEdit reports whether the entry is given as one replacement in its standing text.
func (e Entry) IsEdit() bool { return e.OldText != "" || e.NewText != "" }

// Edit is an entry that is given as one replacement.
type Edit struct {
	entry   Entry
	checker limits.Checker
	caller  access.Caller
	// inArchive holds the entries of the room's archive that it may mean.
	inArchive []*sections.Post
	archived  Archived
}

// DraftEdit checks the arguments of an edit.
func DraftEdit(checker limits.Checker, caller access.Caller, entry Entry) (*Edit, error) {
	entry.Supersedes = sortedIDs(entry.Supersedes)
	entry.OldText = format.AsStored(entry.OldText) // so that a text can be quoted as it was sent
	switch {
	case entry.OldText == "":
		return nil, reason.OldTextMissing.Err()
	case entry.Body != "":
		return nil, reason.OldTextAndContent.Err()
	case len(entry.Supersedes) > 1:
		return nil, reason.OldTextWhichEntry.Refuse(reason.Facts{ID: entry.Supersedes[0], OtherID: entry.Supersedes[1]})
	}
	return &Edit{entry: entry, checker: checker, caller: caller}, checkSection(entry.Section)
}

// ConsultArchive notes what the room's archive holds that bears on the edit.
func (e *Edit) ConsultArchive(archive *state.Room) {
	if !e.entry.Section.Type().Asserts() {
		return
	}
	e.inArchive = e.candidates(archive.Board)
	if len(e.inArchive) != 1 {
		return
	}
	if draft, err := e.draft(e.inArchive[0]); err == nil { // Decide reports the error, if it is this text that is meant
		e.archived = ConsultArchive(archive, draft)
	}
}

func (e *Edit) candidates(board *sections.Board) []*sections.Post {
	if len(e.entry.Supersedes) == 0 {
		return view.TitledInForce(board, e.entry.Section.Type(), e.entry.Title)
	}
	if post := board.Post(e.entry.Supersedes[0]); post != nil {
		return []*sections.Post{post}
	}
	return nil
}

// Base returns the text that the edit changes: the room's, or else its archive's.
func (e *Edit) Base(room *state.Room) (*sections.Post, error) {
	found := e.candidates(room.Board)
	if len(found) == 0 {
		found = e.inArchive
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return nil, reason.OldTextWhichEntry.Refuse(reason.Facts{ID: found[0].ID, OtherID: found[1].ID})
	case len(e.entry.Supersedes) > 0:
		return nil, reason.NothingToSupersede.Refuse(reason.Facts{ID: e.entry.Supersedes[0]})
	}
	return nil, reason.OldTextNoEntry.Refuse(reason.Facts{Type: e.entry.Section.Type(), Title: words.Clip(e.entry.Title, 200)})
}

// Decide returns the revision that the edit of its base comes to, or the one that it has made already.
func (e *Edit) Decide(room *state.Room, base *sections.Post, now time.Time) (*sections.Post, error) {
	if first := e.retried(room, base, now); first != nil {
		return first, nil
	}
	draft, err := e.draft(base)
	if err != nil {
		return nil, err
	}
	return DecideEntry(room, e.caller, *draft, e.archived, now)
}

// draft returns the revision of a text. It keeps that text's sources, unless the caller gives others.
func (e *Edit) draft(base *sections.Post) (*sections.Post, error) {
	body, err := e.apply(base)
	if err != nil {
		return nil, err
	}
	entry := e.entry
	entry.Body = body
	entry.Supersedes = []sections.ID{base.ID}
	if len(entry.Sources) == 0 {
		entry.Sources = base.Sources
	}
	if len(e.entry.Supersedes) == 0 {
		entry.Title = base.Title // in its own spelling
	}
	return DraftEntry(e.checker, e.caller, entry)
}

func (e *Edit) apply(base *sections.Post) (string, error) {
	old := e.entry.OldText
	first := strings.Index(base.Body, old)
	switch {
	case first < 0:
		return "", reason.OldTextNoMatch.Refuse(reason.Facts{ID: base.ID})
	case first != strings.LastIndex(base.Body, old):
		// Count leaves out matches that overlap.
		return "", reason.OldTextManyMatches.Refuse(reason.Facts{ID: base.ID, Count: max(2, strings.Count(base.Body, old))})
	}
	return format.AsStored(words.ValidUTF8(strings.Replace(base.Body, old, e.entry.NewText, 1))), nil
}

// retried returns the caller's newest revision of the base, if this edit made it and has not been undone.
// An edit that could be made again is a retry only within retryWindow.
func (e *Edit) retried(room *state.Room, base *sections.Post, now time.Time) *sections.Post {
	standing := view.Replacement(room, base)
	if room.Board.Post(base.ID) != nil {
		standing = room.Board.Latest(base)
	}
	own := e.newestOwn(room, standing)
	if own == nil || e.replaced(room, own) == nil {
		return nil
	}
	body, err := e.apply(e.replaced(room, own))
	matches := strings.Count(standing.Body, e.entry.OldText)
	stillHolds := matches == strings.Count(own.Body, e.entry.OldText) && room.Board.Status(standing.ID).InForce()
	if err == nil && body == own.Body && stillHolds && (matches == 0 || now.Sub(own.Created) <= retryWindow) {
		return own
	}
	return nil
}

// newestOwn returns the caller's newest among a text and the few before it, or nil.
func (e *Edit) newestOwn(room *state.Room, text *sections.Post) *sections.Post {
	const most = 20
	for range most {
		if text == nil || text.Author == e.caller.Name() {
			return text
		}
		text = e.replaced(room, text)
	}
	return nil
}

// replaced returns the one text that a revision replaced, or nil.
func (e *Edit) replaced(room *state.Room, revision *sections.Post) *sections.Post {
	if len(revision.Supersedes) != 1 {
		return nil
	}
	for _, archived := range e.inArchive {
		if archived.ID == revision.Supersedes[0] {
			return archived
		}
	}
	return room.Board.Post(revision.Supersedes[0])
}
