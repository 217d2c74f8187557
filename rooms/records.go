package rooms

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/posting"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// Incoming is one file of an import.
type Incoming = posting.Incoming

// ImportMark is the commit that an import was made from.
type ImportMark = state.ImportMark

// RecordFile is a Markdown file of a repository, as an import reads it.
type RecordFile = format.RecordFile

// ErrNotARecord is wrapped by the error for a template, an index or the like.
var ErrNotARecord = format.ErrNotARecord

// ReadRecordFile reads a decision record or an exported post. name is its path from the repository's root.
func ReadRecordFile(name string, data []byte) (*RecordFile, error) {
	return format.ReadRecordFile(name, data)
}

// RecordID returns the id of a record's first version. It is the same in every archive.
func RecordID(repository, path string) sections.ID { return format.RecordID(repository, path) }

// Records are a session's calls that move posts between its archive and a repository.
type Records struct{ session *Session }

// Records returns the session's calls for import and export.
func (s *Session) Records() Records { return Records{s} }

// ImportedRecord is the current version of a record in an archive.
type ImportedRecord struct {
	ID      sections.ID     `json:"id"`
	Title   string          `json:"title"`
	Status  sections.Status `json:"status"`
	Path    string          `json:"path"`
	Digest  string          `json:"digest"`
	Commit  string          `json:"commit,omitempty"`
	Removed bool            `json:"removed,omitempty"`
}

// Imported is what an archive holds of one repository.
type Imported struct {
	Room    string           `json:"room"`
	Last    ImportMark       `json:"last,omitzero"`
	Records []ImportedRecord `json:"records"`
}

// Imported returns the records of the repository that has one of these names.
func (r Records) Imported(repository []string) (imported *Imported, err error) {
	r.session.loaded.read(func(room *state.Room, _ time.Time) {
		err = posting.CheckImport(room, posting.Importer{Repository: repository})
		imported = &Imported{Room: room.Name(), Records: []ImportedRecord{}}
		scope := room.Board.Records().Scope(repository)
		if scope == "" {
			return
		}
		imported.Last = room.ImportMarks[scope]
		for _, head := range room.Board.Records().Heads(scope) {
			imported.Records = append(imported.Records, ImportedRecord{
				ID: head.ID, Title: head.Title, Status: room.Board.Status(head.ID),
				Path: head.Record.Path, Digest: head.Record.Digest, Commit: head.Record.Commit, Removed: head.Record.Removed,
			})
		}
	})
	return imported, err
}

// Import is some files of an import.
type Import struct {
	Repository []string
	Mark       ImportMark
	Files      []Incoming
	// IsNewest records Mark as that of the repository's newest import.
	IsNewest bool
	DryRun   bool
}

// Arrival is what one file of an import came to.
type Arrival struct {
	// Outcome is empty if the file was refused.
	Outcome Outcome     `json:"outcome,omitempty"`
	ID      sections.ID `json:"id,omitempty"`
	Refusal *Error      `json:"refusal,omitempty"`
}

// Import stores files one by one, so it can be repeated. One that is refused stops no other, but a failure of the room does.
func (r Records) Import(batch Import) (arrivals []Arrival, err error) {
	session := r.session
	importer := posting.Importer{Caller: session.caller, Repository: batch.Repository, Mark: batch.Mark}
	session.loaded.read(func(room *state.Room, _ time.Time) { err = posting.CheckImport(room, importer) })
	if err := cmp.Or(session.check(access.Post, access.Target{}), err); err != nil {
		return nil, err
	}
	arrivals = make([]Arrival, len(batch.Files))
	for i, incoming := range batch.Files {
		arrivals[i], err = r.importOne(importer, incoming, batch.DryRun)
		if err != nil {
			return nil, err
		}
	}
	if batch.IsNewest && !batch.DryRun {
		session.loaded.update(func(room *state.Room, _ time.Time) {
			if scope := room.Board.Records().Scope(batch.Repository); scope != "" && room.ImportMarks[scope].Commit != batch.Mark.Commit {
				room.ImportMarks[scope] = batch.Mark
				room.MarkUnsaved(state.Imports)
			}
		})
	}
	return arrivals, nil
}

func (r Records) importOne(importer posting.Importer, incoming Incoming, dryRun bool) (Arrival, error) {
	var arrival Arrival
	incoming, refusal := posting.DraftIncoming(r.session.limits, incoming)
	decide := func(room *state.Room, now time.Time) (*sections.Post, error) {
		if err := r.session.checkStillIn(); err != nil {
			return nil, err
		}
		var post *sections.Post
		var isNew bool
		post, isNew, refusal = posting.DecideIncoming(room, importer, incoming, now)
		switch {
		case refusal != nil:
			return nil, nil
		case !isNew:
			arrival = Arrival{Outcome: OutcomeUnchanged, ID: post.ID}
			return nil, nil
		}
		arrival = Arrival{Outcome: OutcomeCreated}
		if len(post.Supersedes) > 0 && (incoming.Exported == nil || post.ID == "") {
			arrival.Outcome = OutcomeRevised
		}
		if dryRun {
			return nil, nil
		}
		return post, nil
	}
	if refusal == nil {
		err := r.session.loaded.commit(decide, func(_ *state.Room, _ time.Time, post *sections.Post, _ []string) { arrival.ID = post.ID })
		if err != nil {
			return Arrival{}, err
		}
	}
	if refused, isRefusal := errors.AsType[*Error](refusal); isRefusal {
		return Arrival{Refusal: refused.In(r.session.voice)}, nil
	}
	return arrival, refusal
}

// ExportedPost is a post without its text, and the file that an export writes for it.
type ExportedPost struct {
	PostView
	// Path is that of its file within the room.
	Path string `json:"path"`
	File string `json:"file"`
}

// Export is a part of all that an archive holds.
type Export struct {
	Room  string         `json:"room"`
	Posts []ExportedPost `json:"posts"`
	// Cursor is where the next part starts, if there is one.
	Cursor sections.ID `json:"cursor,omitempty"`
	// Unreadable counts the archive's files that are missing from it because they cannot be read.
	Unreadable int `json:"unreadable,omitempty"`
}

// Export returns the posts from a cursor on, in the order of their ids. No token is in them.
func (r Records) Export(from sections.ID) (*Export, error) {
	const partBytes, bytesForEach = 4 << 20, 500
	export := &Export{Room: r.session.handle.folder.name, Posts: []ExportedPost{}}
	if !r.session.handle.isArchive() {
		return nil, reason.ImportNeedsArchive.Refuse(reason.Facts{Room: export.Room})
	}
	var stamps []format.Stamp
	r.session.loaded.read(func(room *state.Room, _ time.Time) {
		export.Unreadable = len(room.Catalog.Problems())
		ids := slices.DeleteFunc(room.Catalog.IDs(), func(id sections.ID) bool { return id < from })
		slices.Sort(ids)
		size := 0
		for _, id := range ids {
			if size > partBytes {
				export.Cursor = id
				break
			}
			post := room.Board.Post(id)
			size += len(post.Body) + bytesForEach
			export.Posts = append(export.Posts, ExportedPost{PostView: view.Of(room).Whole(post), Path: room.Catalog.File(id).Path})
			stamps = append(stamps, room.Catalog.StampOf(post))
		}
	})
	for i := range export.Posts {
		exported := &export.Posts[i]
		file, err := format.EncodeStamped(&exported.Post, stamps[i])
		if err != nil {
			return nil, err
		}
		exported.File, _ = Mask(string(file))
		exported.Title, _ = Mask(exported.Title)
		exported.Body = ""
	}
	return export, nil
}
