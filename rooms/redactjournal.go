package rooms

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/scrub"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
	"whiteboard/storage"
)

// journalFile is at the top of the data folder while a redaction is under way. Writing it is the commit point.
const journalFile = ".redaction.json"

// journal holds the files of a redaction as they will be, and so none of the text. Applying it can be repeated.
type journal struct {
	ID    sections.ID   `json:"id"`
	By    string        `json:"by"`
	Salt  string        `json:"salt"`
	Rooms []roomChanges `json:"rooms"`
}

type roomChanges struct {
	Room string `json:"room"`
	// Created tells the room from a later one of its name.
	Created time.Time    `json:"created"`
	Files   []fileChange `json:"files,omitempty"`
	Trace   *scrub.Trace `json:"trace,omitempty"`

	// texts are taken out of the notices that were made meanwhile. They are nil after a restart.
	texts *scrub.Texts
}

type fileChange struct {
	// Was is a hash of the file's earlier path, which may hold the text.
	Was     string `json:"was"`
	Path    string `json:"path"`
	Content []byte `json:"content"`
	IsPost  bool   `json:"is_post,omitempty"`
}

func (j *journal) hash(name string) string {
	sum := sha256.Sum256([]byte(j.Salt + name))
	return hex.EncodeToString(sum[:])
}

// redactor lets one redaction run at a time, and finishes one that a crash or the disk cut short.
type redactor struct {
	mu         sync.Mutex
	unfinished atomic.Pointer[journal]
	resuming   atomic.Bool
}

// recover reads the journal that the last server left, if any. The server starts even if that cannot be applied yet.
func (r *redactor) recover(s *Store) error {
	content, err := s.host.data.Read(journalFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	var left journal
	if err := json.Unmarshal(content, &left); err != nil {
		s.host.log.Error("the journal of a redaction is damaged; redact again", "file", journalFile)
		return s.host.data.Remove(journalFile)
	}
	r.unfinished.Store(&left)
	r.retry(s)
	return nil
}

// retry is resume with its lock. A failure is logged, and the next tick tries again.
func (r *redactor) retry(s *Store) {
	r.mu.Lock()
	defer r.mu.Unlock()
	_ = r.resume(s)
}

// isUnfinishedIn reports whether some of a room's files still wait for a redaction.
func (r *redactor) isUnfinishedIn(room string) bool {
	left := r.unfinished.Load()
	return left != nil && slices.ContainsFunc(left.Rooms, func(changes roomChanges) bool { return changes.Room == room })
}

// commit makes a journal durable, and applies it. It needs the redactor's lock, and each site's life lock exclusively.
func (r *redactor) commit(host *host, made *journal, sites []*site) error {
	content, err := json.Marshal(made)
	if err == nil {
		err = host.data.Write(journalFile, content)
	}
	if err != nil && !errors.Is(err, storage.ErrNotUndone) {
		return host.writeFailed(made.Rooms[0].Room, err)
	}
	r.unfinished.Store(made)
	for i, each := range sites {
		if err == nil {
			err = each.loaded.applyRedaction(made, made.Rooms[i])
		}
	}
	return r.finish(host, err)
}

// resume applies the unfinished journal, if there is one. It needs the redactor's lock, and no other.
func (r *redactor) resume(s *Store) error {
	left := r.unfinished.Load()
	if left == nil {
		return nil
	}
	var err error
	for _, changes := range left.Rooms {
		if h := s.registry.named(changes.Room); h != nil && !h.folder.phase().isOver() {
			err = errors.Join(err, h.resumeRedaction(left, changes))
		}
	}
	return r.finish(s.host, err)
}

// finish deletes the journal, unless applying it has failed.
func (r *redactor) finish(host *host, err error) error {
	if err == nil {
		err = host.data.Remove(journalFile)
	}
	if err != nil {
		_ = host.writeFailed(r.unfinished.Load().Rooms[0].Room, err) // it logs and counts
		return reason.RedactionUnfinished.Refuse(reason.Facts{Cause: format.Cause(err)})
	}
	r.unfinished.Store(nil)
	return nil
}

func (h *handle) resumeRedaction(left *journal, changes roomChanges) error {
	h.folder.life.Lock()
	defer h.folder.life.Unlock()
	if h.folder.phase().isOver() {
		return nil
	}
	if err := h.reread(); err != nil {
		return err
	}
	if !h.settings.Load().Created.Time().Equal(changes.Created) {
		return nil
	}
	h.retain()
	defer h.release()
	l, err := h.load()
	if err != nil {
		return errors.New("a room cannot be read") // the refusal may name a file
	}
	return l.applyRedaction(left, changes)
}

// applyRedaction brings a room's files and its memory to what a journal says. It needs the life lock exclusively.
func (l *loaded) applyRedaction(made *journal, changes roomChanges) error {
	if err := l.replaceFiles(made, changes); err != nil {
		return err
	}
	l.update(func(room *state.Room, now time.Time) {
		if changes.Trace != nil {
			room.AddTrace(*changes.Trace)
		}
		event := Event{Member: made.By, Kind: "redacted", Post: made.ID}
		last := room.LastEvent()
		if isRepeat := last.Kind == event.Kind && last.Post == event.Post && last.Member == event.Member; len(changes.Files) > 0 && !isRepeat {
			room.RecordEvent(event, now)
		}
		room.Wake(state.Watchers)
	})
	return l.saveScrubbed(changes.texts)
}

// replaceFiles writes each file before it deletes the one of the earlier name, so that no post is ever missing.
func (l *loaded) replaceFiles(made *journal, changes roomChanges) error {
	l.files.Lock()
	defer l.files.Unlock()
	names, err := l.folder.host.data.Files(l.folder.dir)
	if err != nil {
		return err
	}
	byHash := map[string]string{}
	for _, name := range names {
		byHash[made.hash(name)] = name
	}
	for _, change := range changes.Files {
		if err := l.replaceFile(byHash[change.Was], change, changes.Created); err != nil {
			return err
		}
	}
	return l.tree.Sync() // an earlier try may have deleted a file, and failed to make that durable
}

// replaceFile takes an empty earlier name for a file that is gone. A post changes on the board with no word to its readers.
func (l *loaded) replaceFile(earlier string, change fileChange, roomCreated time.Time) error {
	isRenamed := earlier != "" && earlier != change.Path
	if !change.IsPost {
		err := l.folder.host.data.Write(l.folder.path(change.Path), change.Content)
		if err == nil && isRenamed {
			err = l.folder.host.data.Remove(l.folder.path(earlier))
		}
		return err
	}
	if err := l.tree.Write(change.Path, change.Content); err != nil {
		return err
	}
	found := []state.FoundFile{decode(storage.Change{Path: change.Path, Data: change.Content}, roomCreated)}
	if isRenamed {
		found = append(found, state.FoundFile{Path: earlier})
	}
	l.update(func(room *state.Room, _ time.Time) {
		moves, restamp := room.PutFiles(found...)
		for _, move := range moves {
			if move.Before != nil && move.After != nil {
				room.KeepReaders(move.Before, move.After)
			}
		}
		l.restamp = append(l.restamp, restamp...)
	})
	if isRenamed {
		return l.tree.Remove(earlier)
	}
	return nil
}
