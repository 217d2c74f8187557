package rooms

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/state"
	"whiteboard/sections"
)

// stateParts are the parts of a room that are saved in its .state folder.
var stateParts = []state.Part{state.Members, state.Marks, state.ClaimList}

const (
	// arrivedFile lists the posts that arrived before those in the part Members.
	arrivedFile = "arrived.txt"
	// maxRecentArrivals is how many ids that part holds before they move to arrivedFile.
	maxRecentArrivals = 2000
)

// restoreState reads a room's .state folder, and returns the posts that its members had been told of.
// A file that is missing or damaged starts afresh, since the posts are the record.
func restoreState(folder *roomFolder, room *state.Room) (arrived map[sections.ID]bool, err error) {
	intact := map[state.Part]bool{}
	for _, part := range stateParts {
		content, err := folder.host.data.Read(folder.path(format.StateDir, string(part)))
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return nil, err
		case room.Restore(part, content) != nil:
			folder.host.log.Warn("state file is damaged and starts afresh", "room", folder.name, "file", part)
		default:
			intact[part] = true
		}
	}
	arrived = map[sections.ID]bool{}
	if !intact[state.Members] { // their news is lost, so every post arrives again
		return arrived, nil
	}
	older, err := folder.host.data.Read(folder.path(format.StateDir, arrivedFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for id := range strings.FieldsSeq(string(older)) {
		arrived[sections.ID(id)] = true
	}
	for _, id := range room.RecentArrivals() {
		arrived[id] = true
	}
	return arrived, nil
}

// save writes whatever lags behind memory. What fails is tried again next time.
func (l *loaded) save() {
	_ = l.withFiles(func() error {
		l.stamp()
		return errors.Join(l.markInUse(), l.saveClaims(), l.saveMembers(), l.savePart(state.Marks), l.savePart(state.Overview))
	})
}

// withFiles runs some work under the life and files locks.
func (l *loaded) withFiles(work func() error) error {
	return l.folder.unlessOver(func() error {
		l.files.Lock()
		defer l.files.Unlock()
		return work()
	})
}

// savePart takes a snapshot of a part under the room's lock, if it lags behind, and writes it outside.
func (l *loaded) savePart(part state.Part) error {
	var content []byte
	var err error
	l.update(func(room *state.Room, _ time.Time) {
		if room.IsUnsaved(part) {
			content, err = room.Snapshot(part)
		}
	})
	switch {
	case content == nil:
	case part == state.Overview:
		err = l.folder.writeIfChanged(format.OverviewFile, content)
	default:
		err = l.folder.writeState(string(part), content)
	}
	return l.retryIfFailed(part, err)
}

func (l *loaded) retryIfFailed(part state.Part, err error) error {
	if err != nil {
		l.update(func(room *state.Room, _ time.Time) { room.MarkUnsaved(part) })
	}
	return err
}

// saveClaims needs the life lock.
func (l *loaded) saveClaims() error {
	l.claiming.Lock()
	defer l.claiming.Unlock()
	return l.savePart(state.ClaimList)
}

// saveMembers is savePart for the part Members, with the files that must be written before and after it.
func (l *loaded) saveMembers() error {
	var content []byte
	var err error
	var recent int
	var all []sections.ID
	l.update(func(room *state.Room, _ time.Time) {
		if !room.IsUnsaved(state.Members) {
			return
		}
		content, err = room.Snapshot(state.Members)
		recent = len(room.RecentArrivals())
		if recent > maxRecentArrivals {
			all = room.AllArrivals()
		}
	})
	if content == nil {
		return l.retryIfFailed(state.Members, err)
	}
	// A takeover counts as arrived only once the claims that it moved are saved.
	err = l.saveClaims()
	if err == nil {
		err = l.folder.writeState(string(state.Members), content)
	}
	if err == nil && all != nil {
		err = l.moveArrivals(all, recent)
	}
	return l.retryIfFailed(state.Members, err)
}

// moveArrivals writes arrivedFile, which then stands for so many of the recent arrivals.
func (l *loaded) moveArrivals(all []sections.ID, recent int) error {
	var lines bytes.Buffer
	for _, id := range all {
		fmt.Fprintln(&lines, id)
	}
	if err := l.folder.writeState(arrivedFile, lines.Bytes()); err != nil {
		return err
	}
	l.update(func(room *state.Room, _ time.Time) { room.ForgetArrivals(recent) })
	return nil
}
