package rooms

import (
	"cmp"
	"errors"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/posting"
	"whiteboard/rooms/internal/scrub"
	"whiteboard/rooms/internal/state"
	"whiteboard/sections"
)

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
	// Post is the new post, less what was redacted from the archive. It is nil if there is none, and must not be changed.
	Post *sections.Post `json:"-"`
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
	if refusal == nil {
		incoming = r.withoutRedacted(importer, incoming)
	}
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
		arrival = Arrival{Outcome: OutcomeCreated, Post: post}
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
	if arrival.Post != nil && incoming.Exported == nil && !dryRun {
		if err := r.storeRepliesOwed(importer, arrival.Post); err != nil {
			return Arrival{}, err
		}
	}
	if refused, isRefusal := errors.AsType[*Error](refusal); isRefusal {
		return Arrival{Refusal: refused.In(r.session.voice)}, nil
	}
	return arrival, refusal
}

func (r Records) storeRepliesOwed(importer posting.Importer, version *sections.Post) error {
	var owed []*sections.Post
	r.session.loaded.read(func(room *state.Room, _ time.Time) { owed = posting.RepliesOwed(room, importer, version) })
	for _, reply := range owed {
		asItIs := func(*state.Room, time.Time) (*sections.Post, error) { return reply, nil }
		if err := r.session.loaded.commit(asItIs, nil); err != nil {
			return err
		}
	}
	return nil
}

// withoutRedacted takes the texts that were redacted from the archive out of a file of an import.
func (r Records) withoutRedacted(importer posting.Importer, incoming Incoming) Incoming {
	var traces scrub.Traces
	var earlier []sections.ID
	r.session.loaded.read(func(room *state.Room, _ time.Time) {
		traces = room.Traces
		if len(traces) > 0 {
			earlier = posting.EarlierVersions(room, importer, incoming)
		}
	})
	if incoming.Exported != nil {
		incoming.Exported = traces.Apply(incoming.Exported, earlier)
	} else if incoming.Record != nil {
		incoming.Record = traces.Apply(incoming.Record, earlier)
	}
	return incoming
}
