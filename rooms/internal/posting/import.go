package posting

import (
	"cmp"
	"slices"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/limits"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// Incoming is one file of an import. Exactly one of Record, Exported and Removed is set.
type Incoming struct {
	// Record is a decision record. It revises the version that Follows names if that is still current, and otherwise the one at its path.
	Record  *sections.Post `json:"record,omitempty"`
	Follows sections.ID    `json:"follows,omitempty"`
	// Restored says that the record's pins are those of an export, and not of the code as it is now.
	Restored bool `json:"restored,omitempty"`
	// Exported is a post from an export. Edited says that its file is no longer as the export wrote it.
	Exported *sections.Post `json:"exported,omitempty"`
	Edited   bool           `json:"edited,omitempty"`
	// Removed is the path of a record that has been deleted.
	Removed string `json:"removed,omitempty"`
}

// Importer is who imports, and from where.
type Importer struct {
	Caller access.Caller
	// Repository holds the repository's names.
	Repository []string
	Mark       state.ImportMark
}

// CheckImport refuses an import that cannot go into a room at all.
func CheckImport(room *state.Room, importer Importer) error {
	switch {
	case !room.IsArchive():
		return reason.ImportNeedsArchive.Refuse(reason.Facts{Room: room.Name()})
	case len(importer.Repository) == 0 || !areNames(importer.Repository...):
		return reason.BadImport.Refuse(reason.Facts{Cause: "it names no repository"})
	case importer.Mark.Commit != "" && !sections.IsHash(importer.Mark.Commit):
		return reason.BadHash.Refuse(reason.Facts{Given: importer.Mark.Commit})
	}
	return nil
}

// DraftIncoming checks one file of an import, and returns it with its post as that will be stored.
func DraftIncoming(checker limits.Checker, incoming Incoming) (Incoming, error) {
	var err error
	switch {
	case incoming.Exported != nil:
		incoming.Exported, err = draftImported(checker, *incoming.Exported)
	case incoming.Record != nil && incoming.Record.Record != nil:
		given := incoming.Record
		incoming.Record, err = draftImported(checker, sections.Post{
			ID: given.ID, Type: sections.Decision, Title: given.Title, Author: given.Author, Via: sections.ViaFile, Created: given.Created,
			Sources: given.Sources, Pins: given.Pins, Body: given.Body, OwnStatus: given.OwnStatus, Record: given.Record,
		})
		if err == nil && (incoming.Record.Record == nil || !sections.IsGeneratedID(incoming.Record.ID)) {
			err = reason.BadImport.Refuse(reason.Facts{Cause: "a record needs an id and a path"})
		}
	case incoming.Removed == "" || incoming.Record != nil:
		err = reason.BadImport.Refuse(reason.Facts{Cause: "an item is no record, post or removal"})
	}
	return incoming, err
}

func draftImported(checker limits.Checker, post sections.Post) (*sections.Post, error) {
	if len(post.Body) > checker.ContentBytes {
		return nil, reason.ContentTooLong.Refuse(reason.Facts{Count: len(post.Body), Limit: checker.ContentBytes})
	}
	if post.ID == "" || post.Created.IsZero() {
		return nil, reason.BadImport.Refuse(reason.Facts{Cause: "a post needs an id and a time"})
	}
	var err error
	post.Pins, err = checkPins(post.Pins)
	if err != nil {
		return nil, err
	}
	stored, err := format.AsRead(&post)
	if err != nil {
		return nil, reason.BadImport.Refuse(reason.Facts{Cause: "its file " + err.Error()})
	}
	return stored, nil
}

// DecideIncoming returns the post that one file of an import comes to. If that is on the board already, isNew is false.
func DecideIncoming(room *state.Room, importer Importer, incoming Incoming, now time.Time) (post *sections.Post, isNew bool, err error) {
	records := room.Board.Records()
	scope := cmp.Or(records.Scope(importer.Repository), importer.Repository[0])
	if incoming.Exported != nil {
		if err := access.Check(room.Access(), importer.Caller, access.ImportPosts, access.Target{}); err != nil {
			return nil, false, err
		}
		return decideExported(room, *incoming.Exported, incoming.Edited, now)
	}
	var head *sections.Post
	var draft sections.Post
	if incoming.Record == nil {
		head = records.Head(scope, incoming.Removed)
		if head == nil {
			return nil, false, reason.BadImport.Refuse(reason.Facts{Cause: "no record has that path"})
		}
		draft = asRemoved(*head)
	} else {
		draft = *incoming.Record
		head = headOf(room, scope, incoming)
	}
	if head != nil && isSameVersion(head.Record, draft.Record) {
		return head, false, nil
	}
	draft.Record = new(*draft.Record)
	draft.Record.Repository = withFirst(scope, importer.Repository)
	draft.Record.Commit = importer.Mark.Commit
	draft.Record.ImportedBy = importer.Caller.Name()
	if head != nil {
		draft.FollowRecord(head)
	}
	if head != nil && !incoming.Restored {
		draft.Pins = carriedPins(room.Board, draft.Pins, head)
	}
	if carried := carriedReplies(room.Board, &draft); len(carried) > 0 { // The version must not be stored without them.
		return &draft, true, CheckSpace(room, 1+len(carried), len(draft.Body))
	}
	return &draft, true, nil
}

// headOf returns the version that an incoming record revises, or nil.
func headOf(room *state.Room, scope string, incoming Incoming) *sections.Post {
	records := room.Board.Records()
	return cmp.Or(records.HeadWithID(scope, incoming.Follows), records.Head(scope, incoming.Record.Record.Path))
}

// EarlierVersions returns the versions that an archive has of one file of an import.
func EarlierVersions(room *state.Room, importer Importer, incoming Incoming) []sections.ID {
	var known *sections.Post
	if incoming.Exported != nil {
		known = room.Board.Post(incoming.Exported.ID)
	} else if incoming.Record != nil {
		known = headOf(room, room.Board.Records().Scope(importer.Repository), incoming)
	}
	if known == nil {
		return nil
	}
	return sections.IDs(room.Board.Revisions(known))
}

func isSameVersion(a, b *sections.Record) bool {
	return a.Path == b.Path && a.Digest == b.Digest && a.Removed == b.Removed
}

func withFirst(first string, names []string) []string {
	others := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == first })
	return append([]string{first}, others...)
}

// asRemoved returns the last version of a record. It keeps the text, so that a reader still finds what was decided.
func asRemoved(head sections.Post) sections.Post {
	head.Record = new(*head.Record)
	head.Record.Removed = true
	return head
}

// decideExported takes a post as it is. If a person has edited the file of one that the archive has, that is a revision.
func decideExported(room *state.Room, post sections.Post, edited bool, now time.Time) (*sections.Post, bool, error) {
	present := room.Board.Post(post.ID)
	if present == nil {
		if entry := room.Board.Post(post.Entry()); !post.IsEntry() && (entry == nil || !entry.IsEntry()) {
			return nil, false, reason.NoPost.Refuse(reason.Facts{ID: post.Thread})
		}
		return &post, true, nil
	}
	if !edited {
		return present, false, nil
	}
	for _, version := range room.Board.Revisions(present) {
		if version.SameContent(&post) && version.OwnStatus == post.OwnStatus {
			return version, false, nil
		}
	}
	base := lastEditOf(room.Board, present)
	post.ID = ""
	if !sections.Replaces(&post, base) {
		return nil, false, reason.ArchiveHasID.Refuse(reason.Facts{ID: present.ID, Path: room.Catalog.File(present.ID).Path})
	}
	post.Supersedes = []sections.ID{base.ID}
	post.Via = sections.ViaFile
	post.Origin = ""
	post.Created = now.UTC().Truncate(time.Microsecond)
	return &post, true, nil
}

// lastEditOf returns the text that an exported file held when it was last imported. A revision
// that was written on the board since is not known to the file's editor, so the two contest each other.
func lastEditOf(board *sections.Board, exported *sections.Post) *sections.Post {
	last := exported
	for _, revision := range board.Revisions(exported) {
		if revision.Via == sections.ViaFile && slices.Contains(revision.Supersedes, last.ID) {
			last = revision
		}
	}
	return last
}
