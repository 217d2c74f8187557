package rooms

import (
	"bytes"
	"errors"
	"io/fs"
	"slices"
	"time"

	"whiteboard/rooms/internal/format"
	"whiteboard/sections"
	"whiteboard/storage"
)

func newPostTree(folder *storage.Folder, dir string, limits Limits) *storage.Tree {
	// Generous, so that lowering the limit on content hides no stored post.
	const leastMaxSize = 16 << 20
	return folder.NewTree(dir, format.Folders(), format.IsPostName, max(leastMaxSize, 4*int64(limits.ContentBytes)))
}

// fileNews is what a scan found at one path.
type fileNews struct {
	path    string
	file    *format.File
	failure error
}

func decode(change storage.Change, roomCreated time.Time) fileNews {
	found := fileNews{path: change.Path, failure: change.Err}
	if change.Err == nil && !change.Removed {
		found.file, found.failure = format.Decode(change.Path, change.Data, change.Modified, roomCreated)
	}
	return found
}

// readPosts fills an empty catalog from a tree that has not been scanned yet.
func readPosts(tree *storage.Tree, catalog *format.Catalog, roomCreated time.Time) error {
	var ioErr error
	parse := func(change storage.Change) fileNews { return decode(change, roomCreated) }
	err := storage.Load(tree, parse, func(found fileNews) {
		catalog.Set(found.path, found.file, found.failure)
		if storage.IsTransient(found.failure) {
			ioErr = found.failure // serving the rest would hide a post that is there
		}
	})
	return errors.Join(err, ioErr)
}

// scan takes in outside edits. It needs the life and files locks.
func (l *live) scan(thorough bool) error {
	var batch []fileNews
	created := l.meta.Load().Created.Time()
	err := l.tree.Scan(thorough, func(change storage.Change) { batch = append(batch, decode(change, created)) })
	if len(batch) == 0 {
		return err
	}
	defer l.lock()()
	// One batch is one step, so a renamed file is not seen to go and come.
	before, unreadable := map[sections.ID]*sections.Post{}, map[sections.ID]bool{}
	for _, found := range batch {
		for _, change := range l.file(found) {
			post := change.After
			if post == nil {
				post = change.Before
			}
			unreadable[post.ID] = found.failure != nil
			if _, seen := before[post.ID]; !seen {
				before[post.ID] = change.Before
			}
		}
	}
	var arrivals []*sections.Post
	for id, old := range before {
		if old == nil {
			old = l.vanished[id]
		}
		switch now := l.board.Post(id); {
		case now == nil && old != nil:
			l.vanish(old, unreadable[id])
		case now != nil && old == nil:
			arrivals = append(arrivals, now)
		case now != nil:
			if l.vanished[id] != nil {
				l.reappear(now)
			}
			l.edited(old, now)
		}
	}
	slices.SortFunc(arrivals, sections.Compare)
	for _, post := range arrivals {
		l.arrive(post, false)
	}
	l.review()
	l.wakeAll()
	return err
}

// file puts a file on the board, and sees to the stamps that this outdates.
func (l *live) file(found fileNews) []format.Change {
	changes, touched := l.catalog.Set(found.path, found.file, found.failure)
	l.stale.overview = true
	for _, change := range changes {
		l.trackWork(change.Before)
		l.trackWork(change.After)
	}
	if len(l.catalog.Restamps(touched)) > 0 {
		l.restamp = append(l.restamp, touched...)
		l.stampSoon()
	}
	return changes
}

func (l *live) stampSoon() {
	if l.stamping.CompareAndSwap(false, true) {
		l.store.workers.Go(func() {
			defer l.stamping.Store(false)
			defer l.store.survive(l.room)
			_ = l.change(func() error {
				l.files.Lock()
				defer l.files.Unlock()
				l.stamp()
				return nil
			})
		})
	}
}

// stamp needs the life and files locks. What fails is left for the next save.
func (l *live) stamp() {
	var later []sections.ID
	created := l.meta.Load().Created.Time()
	for batch := l.takeRestamps(); batch != nil; batch = l.takeRestamps() {
		for _, job := range batch {
			var stamped []byte
			err := l.store.folder.Rewrite(l.path(job.File.Path), func(old []byte) (_ []byte, err error) {
				stamped, err = job.Apply(old, created)
				return stamped, err
			})
			switch {
			case err == nil:
				found := decode(storage.Change{Path: job.File.Path, Data: stamped}, created)
				l.mu.Lock()
				l.file(found)
				l.mu.Unlock()
			case errors.Is(err, format.ErrCannotStamp):
				l.store.log.Warn("post not stamped", "room", l.name, "id", job.File.Post.ID, "cause", err)
			default:
				later = append(later, job.File.Post.ID)
			}
		}
	}
	defer l.lock()()
	l.restamp = append(l.restamp, later...)
}

// takeRestamps returns nil once there are no more. It takes a few at a time, so
// that checking a whole room keeps no reader waiting.
func (l *live) takeRestamps() []format.Restamp {
	const most = 256
	defer l.lock()()
	if len(l.restamp) == 0 {
		l.restamp = nil
		return nil
	}
	rest := max(0, len(l.restamp)-most)
	ids := slices.Compact(slices.Sorted(slices.Values(l.restamp[rest:])))
	l.restamp = l.restamp[:rest]
	return append([]format.Restamp{}, l.catalog.Restamps(ids)...)
}

// writeIfChanged spares the disk, and the file's date, a write that changes nothing.
func (r *room) writeIfChanged(name string, data []byte) error {
	if present, err := r.store.folder.Read(r.path(name)); err == nil && bytes.Equal(present, data) {
		return nil
	}
	return r.store.folder.Write(r.path(name), data)
}

// ensureIgnored adds lines to a .gitignore that does not name the secret yet.
func ensureIgnored(folder *storage.Folder, name, secret, lines string) error {
	present, err := folder.Read(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if bytes.Contains(present, []byte(secret)) {
		return nil
	}
	if len(present) > 0 && !bytes.HasSuffix(present, []byte("\n")) {
		lines = "\n" + lines
	}
	return folder.Write(name, append(present, lines...))
}
