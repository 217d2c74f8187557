package rooms

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/inbox"
	"whiteboard/rooms/internal/presence"
	"whiteboard/sections"
)

// The files in a room's .state folder.
const (
	stateFile   = "members.json"
	marksFile   = "readers.json"
	claimsFile  = "claims.json"
	arrivedFile = "arrived.txt"
)

// maxRecentArrivals is how many ids the state file holds before they move to arrivedFile.
const maxRecentArrivals = 2000

// state is what a room knows beyond its posts. It is saved at most once a second.
//
// A post's id is saved together with the news that it caused. So after a crash,
// a post whose id is missing arrives again: news repeats, and is never skipped.
type state struct {
	Members map[string]*member `json:"members"`
	// Newcomers is the news that a member finds when it comes later.
	Newcomers inbox.Box     `json:"newcomers"`
	Arrived   []sections.ID `json:"arrived,omitempty"`
	Activity  []Event       `json:"activity,omitempty"`
	// Deadlines holds each open question's needed_by, until its asker is told.
	Deadlines map[sections.ID]time.Time `json:"deadlines,omitempty"`
	// Stranded holds the state of an addressee that a question's asker was last told of.
	Stranded map[sections.ID]presence.State `json:"stranded,omitempty"`
	// WarnedOf is the expiry that the members were warned of.
	WarnedOf time.Time `json:"warned_of,omitzero"`
}

type member struct {
	presence.Record
	inbox.Box
	// sighting is its worktree's content, from when it is reported until a task uses it.
	sighting *sighting
	// looked holds the content that was on record when it was last shown each open task.
	looked map[sections.ID]string
}

// readState returns the posts that had arrived when the state was last saved.
func (l *live) readState() (map[sections.ID]bool, error) {
	intact, err := readJSON(l, stateFile, &l.state)
	_, marksErr := readJSON(l, marksFile, &l.marks)
	_, claimsErr := readJSON(l, claimsFile, &l.claims)
	older, olderErr := l.store.folder.Read(l.path(format.StateDir, arrivedFile))
	if errors.Is(olderErr, fs.ErrNotExist) || !intact {
		older, olderErr = nil, nil
	}
	l.Members, l.Deadlines, l.Stranded, l.marks = made(l.Members), made(l.Deadlines), made(l.Stranded), made(l.marks)
	maps.DeleteFunc(l.Members, func(_ string, m *member) bool { return m == nil })
	arrived := map[sections.ID]bool{}
	for id := range strings.FieldsSeq(string(older)) {
		arrived[sections.ID(id)] = true
	}
	for _, id := range l.Arrived {
		arrived[id] = true
	}
	return arrived, errors.Join(err, marksErr, claimsErr, olderErr)
}

func made[M ~map[K]V, K comparable, V any](m M) M {
	if m == nil {
		return M{}
	}
	return m
}

// readJSON starts afresh from a file that is missing or damaged: the posts are the record.
func readJSON[T any](l *live, name string, into *T) (intact bool, err error) {
	data, err := l.store.folder.Read(l.path(format.StateDir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	var value T
	if err := json.Unmarshal(data, &value); err != nil {
		l.store.log.Warn("state file is damaged and starts afresh", "room", l.name, "file", name)
		return false, nil
	}
	*into = value
	return true, nil
}

func (l *live) writeState(name string, data []byte) error {
	folder := l.store.folder
	err := folder.Write(l.path(format.StateDir, name), data)
	if errors.Is(err, fs.ErrNotExist) {
		err = errors.Join(ensureIgnored(folder, l.path(format.IgnoreFile), format.AccessFile, format.RoomIgnore),
			folder.MakeDir(l.path(format.StateDir)))
		if err == nil {
			err = folder.Write(l.path(format.StateDir, name), data)
		}
	}
	return err
}

func (l *live) writeJSON(name string, data []byte, err error) error {
	if err != nil {
		return err
	}
	return l.writeState(name, data)
}

// save writes whatever lags behind memory. What fails is tried again next time.
func (l *live) save() {
	_ = l.change(func() error {
		l.files.Lock()
		defer l.files.Unlock()
		l.stamp()
		_ = l.saveClaims()
		_ = l.saveIf(&l.stale.state, l.snapshotState)
		_ = l.saveIf(&l.stale.marks, func() func() error {
			data, err := json.Marshal(l.marks)
			return func() error { return l.writeJSON(marksFile, data, err) }
		})
		_ = l.saveIf(&l.stale.overview, func() func() error {
			data := l.catalog.Overview(*l.meta.Load())
			return func() error { return l.writeIfChanged(format.OverviewFile, data) }
		})
		return nil
	})
}

// saveClaims writes the claims if they lag behind. It needs the life lock.
func (l *live) saveClaims() error {
	l.claiming.Lock()
	defer l.claiming.Unlock()
	return l.saveIf(&l.stale.claims, func() func() error {
		data, err := json.Marshal(l.claims)
		return func() error { return l.writeJSON(claimsFile, data, err) }
	})
}

// saveIf takes a snapshot under the room's lock, and writes it outside.
func (l *live) saveIf(stale *bool, snapshot func() (write func() error)) error {
	write := func() func() error {
		defer l.lock()()
		if !*stale {
			return nil
		}
		*stale = false
		return snapshot()
	}()
	if write == nil {
		return nil
	}
	err := write()
	if err != nil {
		defer l.lock()()
		*stale = true
	}
	return err
}

func (l *live) snapshotState() func() error {
	recent := len(l.Arrived)
	var all []sections.ID
	if recent > maxRecentArrivals {
		all = slices.AppendSeq(l.catalog.IDs(), maps.Keys(l.vanished))
	}
	data, err := json.Marshal(&l.state)
	return func() error {
		// A takeover counts as arrived only once the claims that it moved are saved.
		if err := l.saveClaims(); err != nil {
			return err
		}
		if err := l.writeJSON(stateFile, data, err); err != nil || all == nil {
			return err
		}
		var lines []byte
		for _, id := range all {
			lines = append(append(lines, id...), '\n')
		}
		if err := l.writeState(arrivedFile, lines); err != nil {
			return err
		}
		defer l.lock()()
		l.Arrived = slices.Clone(l.Arrived[recent:])
		return nil
	}
}
