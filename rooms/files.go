package rooms

import (
	"bytes"
	"errors"
	"io/fs"
	"slices"
	"time"

	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/inbox"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/words"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
	"whiteboard/storage"
)

func newPostTree(data *storage.Folder, dir string, contentBytes int) *storage.Tree {
	// Generous, so that lowering the limit on content hides no stored post.
	const leastMaxSize = 16 << 20
	return data.NewTree(dir, format.Folders(), format.IsPostName, max(leastMaxSize, 4*int64(contentBytes)))
}

func decode(change storage.Change, roomCreated time.Time) state.FoundFile {
	found := state.FoundFile{Path: change.Path, Failure: change.Err}
	if change.Err == nil && !change.Removed {
		found.File, found.Failure = format.Decode(change.Path, change.Data, change.Modified, roomCreated)
	}
	return found
}

// readPosts reads a tree that has not been scanned yet. With an error, the catalog may lack some posts.
func readPosts(tree *storage.Tree, roomCreated time.Time) (*format.Catalog, error) {
	catalog := format.NewCatalog()
	var ioErr error
	parse := func(change storage.Change) state.FoundFile { return decode(change, roomCreated) }
	err := storage.Load(tree, parse, func(found state.FoundFile) {
		catalog.Set(found.Path, found.File, found.Failure)
		if storage.IsTransient(found.Failure) {
			ioErr = found.Failure // serving the rest would hide a post that is there
		}
	})
	return catalog, errors.Join(err, ioErr)
}

func (l *loaded) created() (created time.Time) {
	l.read(func(room *state.Room, _ time.Time) { created = room.Settings.Created.Time() })
	return created
}

// scan takes in outside edits. It needs the life and files locks.
func (l *loaded) scan(thorough bool) error {
	if l.folder.isMissing() { // its posts have not been removed, and their readers must not be told so
		return fs.ErrNotExist
	}
	var found []state.FoundFile
	created := l.created()
	err := l.tree.Scan(thorough, func(change storage.Change) { found = append(found, decode(change, created)) })
	if len(found) > 0 {
		l.makeDiffs(func(room *state.Room) []state.Rewrite { return inbox.LongEdits(room, found) })
		l.update(func(room *state.Room, now time.Time) { l.queueStamps(inbox.TakeInEdits(room, found, now)) })
	}
	return err
}

// settingsEdited reports whether room.yaml has changed or gone since the last look.
func (l *loaded) settingsEdited() bool {
	l.files.Lock()
	defer l.files.Unlock()
	info, err := l.folder.host.data.Stat(l.folder.path(format.RoomFile))
	seen := l.settingsSeen
	l.settingsSeen = info
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	return seen == nil || !seen.ModTime().Equal(info.ModTime()) || seen.Size() != info.Size()
}

// putFile puts a file that the server has written on the board. It needs the room's lock.
func (l *loaded) putFile(found state.FoundFile) {
	_, restamp := l.room.PutFiles(found)
	l.queueStamps(restamp)
}

// queueStamps has the stamps of some posts checked soon. It needs the room's lock.
func (l *loaded) queueStamps(ids []sections.ID) {
	if len(ids) == 0 {
		return
	}
	l.restamp = append(l.restamp, ids...)
	l.folder.host.inBackground(l.folder.name, &l.stamping, func() {
		_ = l.withFiles(func() error {
			l.stamp()
			return nil
		})
	})
}

// stamp works off the queue. It needs the life and files locks. What fails is left for the next save.
func (l *loaded) stamp() {
	var failed []sections.ID
	created := l.created()
	for jobs, more := l.takeStamps(); more; jobs, more = l.takeStamps() {
		for _, job := range jobs {
			err := l.stampFile(job, created)
			if errors.Is(err, format.ErrCannotStamp) {
				l.folder.host.log.Warn("post not stamped", "room", l.folder.name, "id", job.File.Post.ID, "cause", err)
			} else if err != nil {
				failed = append(failed, job.File.Post.ID)
			}
		}
	}
	l.update(func(*state.Room, time.Time) { l.restamp = append(l.restamp, failed...) })
}

func (l *loaded) stampFile(job format.Restamp, roomCreated time.Time) error {
	var stamped []byte
	err := l.tree.Rewrite(job.File.Path, func(old []byte) (_ []byte, err error) {
		// A conflict in a stamp is mended at once, since git is waiting for that.
		if !bytes.Contains(old, []byte("\n<<<<<<<")) && l.folder.isGitAtWork() {
			return nil, errGitAtWork
		}
		stamped, err = job.Apply(old, roomCreated)
		return stamped, err
	})
	if err != nil {
		return err
	}
	found := decode(storage.Change{Path: job.File.Path, Data: stamped}, roomCreated)
	l.update(func(*state.Room, time.Time) { l.putFile(found) })
	return nil
}

// takeStamps takes a few posts from the queue at a time, so that checking a whole room keeps no reader waiting.
func (l *loaded) takeStamps() (jobs []format.Restamp, tookSome bool) {
	const most = 256
	l.update(func(room *state.Room, _ time.Time) {
		taken := words.Last(l.restamp, most)
		tookSome = len(taken) > 0
		jobs = room.Catalog.Restamps(slices.Compact(slices.Sorted(slices.Values(taken))))
		l.restamp = l.restamp[:len(l.restamp)-len(taken)]
		if len(l.restamp) == 0 {
			l.restamp = nil // lets go of the space that a whole room's ids took
		}
	})
	return jobs, tookSome
}

func (l *loaded) readFile(id sections.ID) ([]byte, error) {
	var file *format.File
	l.read(func(room *state.Room, _ time.Time) { file = room.Catalog.File(id) })
	if file == nil {
		return nil, reason.NoPost.Refuse(reason.Facts{ID: id})
	}
	if l.folder.host.isInMemory() {
		return format.Encode(file.Post)
	}
	content, err := l.folder.host.data.Read(l.folder.path(file.Path))
	if err != nil {
		return nil, reason.PostUnreadable.Refuse(reason.Facts{ID: id, Cause: describeFileError(err)})
	}
	return content, nil
}
