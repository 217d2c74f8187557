package rooms

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/redaction"
	"whiteboard/rooms/internal/scrub"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
	"whiteboard/storage"
)

// Redaction says what Redact removes.
type Redaction = redaction.Request

// Redacted is the result of Redact.
type Redacted struct {
	ID sections.ID `json:"id"`
	By string      `json:"by"`
	// Rooms holds the caller's room, and then its archive.
	Rooms []RedactedRoom `json:"rooms"`
	// Unreached says why the room's archive could not be searched.
	Unreached string `json:"unreached,omitempty"`
}

// RedactedRoom is what a redaction did in one room.
type RedactedRoom struct {
	Room      string `json:"room"`
	IsArchive bool   `json:"is_archive,omitempty"`
	// Posts have lost some text. Files counts every file that was changed or renamed.
	Posts []sections.ID `json:"posts,omitempty"`
	Files int           `json:"files"`
	// Left names the posts and files that still hold the text.
	Left []string `json:"left,omitempty"`
	// Unsearched names the files that are too large, or may not be read.
	Unsearched []string `json:"unsearched,omitempty"`
}

// Redact removes a text from a room and its archive, for good. No write to either goes on meanwhile.
func Redact(s *Session, request Redaction) (*Redacted, error) {
	if s.store.host.isInMemory() {
		return nil, reason.ReadOnlyRecord.Err()
	}
	if err := s.check(access.Post, access.Target{}); err != nil {
		return nil, err
	}
	redactor := &s.store.redactor
	redactor.mu.Lock()
	defer redactor.mu.Unlock()
	if err := redactor.resume(s.store); err != nil {
		return nil, err
	}
	result := &Redacted{ID: request.ID, By: s.Alias()}
	if s.caller.Operator && s.caller.Alias == "" {
		result.By = "operator"
	}
	sites := []*site{{handle: s.handle, loaded: s.loaded, board: redaction.Board{Caller: s.caller}}}
	if link := s.boards().link; link != nil {
		archive, err := s.archiveSite(link)
		switch {
		case err == nil:
			defer archive.handle.release()
			sites = append(sites, archive)
		case CodeOf(err) == CodeStorage || CodeOf(err) == CodeUnavailable:
			return nil, err
		default:
			result.Unreached = reason.StatementOf(err).What(s.voice)
		}
	}
	for _, each := range sites {
		each.handle.folder.life.Lock()
		defer each.handle.folder.life.Unlock()
	}
	if err := s.checkStillIn(); err != nil {
		return nil, err
	}
	journal, err := prepareRedaction(request, result, sites)
	if err != nil {
		return nil, err
	}
	return result, redactor.commit(s.store.host, journal, sites)
}

// site is a room that a redaction works in.
type site struct {
	handle *handle
	loaded *loaded
	board  redaction.Board
}

// archiveSite returns the room's archive, whose handle must then be released.
func (s *Session) archiveSite(link *access.Link) (*site, error) {
	h, err := s.store.followLink(link)
	if err != nil {
		return nil, err
	}
	l, err := h.use()
	if err != nil {
		return nil, err
	}
	return &site{handle: h, loaded: l, board: redaction.Board{Caller: access.InArchive(h.roster.Load(), link, s.caller)}}, nil
}

// prepareRedaction returns the changes to the files, and fills in the result. It also
// scrubs and saves each room's state, since the journal must not hold the text to do that later.
func prepareRedaction(request Redaction, result *Redacted, sites []*site) (*journal, error) {
	var boards []*redaction.Board
	for _, each := range sites {
		if err := each.look(); err != nil {
			return nil, err
		}
		boards = append(boards, &each.board)
	}
	mark := sections.Redaction{By: result.By, At: time.Now().UTC().Truncate(time.Second)}
	plan, err := redaction.Decide(request, mark, boards...)
	if err != nil {
		return nil, err
	}
	made := &journal{ID: request.ID, By: result.By, Salt: rand.Text()}
	foundAny := false
	for _, each := range sites {
		folder := each.handle.folder
		changes, done, err := each.planFiles(plan, made)
		if err != nil {
			return nil, folder.writeFailed(err) // its words name no file, whose name may hold the text
		}
		changes.texts = plan.InState(&each.board, len(done.Posts) > 0)
		if done.IsArchive {
			changes.Trace = plan.Trace(&each.board, done.Posts, made.Salt)
		}
		inSettings, settingsErr := each.scrubSettings(plan.Anywhere(&each.board))
		inState := each.stateHolds(changes.texts)
		if err := cmp.Or(settingsErr, each.loaded.saveScrubbed(changes.texts)); err != nil {
			return nil, folder.writeFailed(err)
		}
		foundAny = foundAny || inSettings || inState || done.Files > 0 || len(done.Left) > 0
		made.Rooms = append(made.Rooms, changes)
		result.Rooms = append(result.Rooms, done)
	}
	if !foundAny && !request.Whole {
		return nil, reason.NothingToRedact.Refuse(reason.Facts{ID: request.ID})
	}
	return made, nil
}

// look takes in outside edits, and notes the room's posts.
func (at *site) look() error {
	if err := at.handle.reread(); err != nil {
		return err
	}
	at.loaded.files.Lock()
	defer at.loaded.files.Unlock()
	if err := at.loaded.scan(true); err != nil {
		return at.handle.folder.writeFailed(err)
	}
	at.board.Access = at.handle.access()
	at.loaded.read(func(room *state.Room, _ time.Time) { at.board.Files = room.Catalog.Files() })
	return nil
}

// planFiles reads every file of the room, since a text may also be in a comment, a person's own key or a stray file.
func (at *site) planFiles(plan *redaction.Plan, made *journal) (roomChanges, RedactedRoom, error) {
	folder := at.handle.folder
	changes := roomChanges{Room: folder.name, Created: at.loaded.created()}
	done := RedactedRoom{Room: folder.name, IsArchive: at.handle.isArchive()}
	names, err := folder.host.data.Files(folder.dir)
	if err != nil {
		return changes, done, err
	}
	taken := map[string]bool{}
	for _, name := range names {
		taken[name] = true
	}
	for _, name := range slices.DeleteFunc(names, isServersOwn) {
		data, err := at.read(name)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			continue
		case errors.Is(err, fs.ErrPermission) || errors.Is(err, errTooLargeToSearch):
			done.Unsearched = append(done.Unsearched, plan.Describe(redaction.Edit{Path: name}))
			continue
		case err != nil:
			return changes, done, err
		}
		edit, err := plan.Edit(&at.board, name, data, changes.Created)
		if err != nil {
			return changes, done, err
		}
		if edit.Left {
			done.Left = append(done.Left, plan.Describe(edit))
		}
		if edit.Redacted && edit.Post != "" {
			done.Posts = append(done.Posts, edit.Post)
		}
		for edit.Path != name && taken[edit.Path] { // two files hold one post
			edit.Path = strings.TrimSuffix(edit.Path, ".md") + "-copy.md"
		}
		if edit.Path != name || !bytes.Equal(edit.Content, data) {
			taken[edit.Path] = true
			changes.Files = append(changes.Files, fileChange{Was: made.hash(name), Path: edit.Path, Content: edit.Content, IsPost: edit.Post != ""})
		}
	}
	done.Files = len(changes.Files)
	done.Posts = slices.Compact(slices.Sorted(slices.Values(done.Posts)))
	return changes, done, nil
}

var errTooLargeToSearch = errors.New("is too large to search")

// read returns a file's content. Of the files that are no posts, it reads only those that could be.
func (at *site) read(name string) ([]byte, error) {
	const mostBytes = 16 << 20
	data, target := at.handle.folder.host.data, at.handle.folder.path(name)
	if at.board.Files[name] == nil {
		if info, err := data.Stat(target); err == nil && info.Size() > mostBytes {
			return nil, errTooLargeToSearch
		}
	}
	return data.Read(target)
}

// isServersOwn reports whether a file is one that a redaction writes from memory, or deletes.
func isServersOwn(name string) bool {
	ownFiles := []string{format.RoomFile, format.AccessFile, format.OverviewFile, format.IgnoreFile}
	return slices.Contains(ownFiles, name) || path.Dir(name) == format.StateDir || strings.HasPrefix(path.Base(name), storage.TempPrefix)
}

// scrubSettings takes texts out of the room's description and its members' briefs, and reports whether any was there.
func (at *site) scrubSettings(texts *scrub.Texts) (found bool, err error) {
	h := at.handle
	if settings := *h.settings.Load(); texts.In(settings.Description) {
		found = true
		settings.Description = texts.Replace(settings.Description, scrub.Marker)
		edit := func(old []byte) ([]byte, error) { return format.SetDescription(old, settings.Description) }
		if err := h.folder.host.data.Rewrite(h.folder.path(format.RoomFile), edit); err != nil {
			return true, err
		}
		h.setSettings(&settings)
	}
	roster := h.roster.Load().Clone()
	if !slices.ContainsFunc(roster.Members, func(member access.Member) bool { return texts.In(member.Brief) }) {
		return found, nil
	}
	for i := range roster.Members {
		roster.Members[i].Brief = texts.Replace(roster.Members[i].Brief, scrub.Marker)
	}
	return true, h.saveRoster(roster)
}

func (at *site) stateHolds(texts *scrub.Texts) (holds bool) {
	at.loaded.read(func(room *state.Room, _ time.Time) { holds = slices.ContainsFunc(room.Prose(), texts.In) })
	return holds
}

// saveScrubbed takes texts out of the room's state, writes that whole, and deletes the files
// that hold earlier states. The texts may be nil. It needs the life lock exclusively.
func (l *loaded) saveScrubbed(texts *scrub.Texts) error {
	l.files.Lock()
	defer l.files.Unlock()
	l.update(func(room *state.Room, _ time.Time) {
		if texts != nil {
			room.Scrub(texts)
		}
		room.MarkUnsaved(state.Members)
	})
	l.changes = changeFiles{}
	if err := errors.Join(l.saveMembers(), l.savePart(state.Redactions), l.savePart(state.Overview)); err != nil {
		return err
	}
	names, err := l.folder.host.data.Files(l.folder.dir)
	for _, name := range names {
		isChange, _ := path.Match(path.Join(format.StateDir, "change-*.json"), name)
		if isChange || strings.HasPrefix(path.Base(name), storage.TempPrefix) {
			err = cmp.Or(err, l.folder.host.data.Remove(l.folder.path(name)))
		}
	}
	return err
}
