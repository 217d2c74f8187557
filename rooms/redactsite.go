package rooms

import (
	"bytes"
	"cmp"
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
	"whiteboard/storage"
)

// site is a room that a redaction works in.
type site struct {
	handle *handle
	loaded *loaded
	board  redaction.Board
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
