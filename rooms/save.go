package rooms

import (
	"bytes"
	"crypto/rand"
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
var stateParts = []state.Part{state.Members, state.Marks, state.ClaimList, state.Stamps, state.Imports, state.Redactions}

const (
	// arrivedFile lists the posts that arrived before those in the part Members.
	arrivedFile = "arrived.txt"
	// maxRecentArrivals is how many ids that part holds before they move to arrivedFile.
	maxRecentArrivals = 2000
)

// restoreState reads a room's .state folder, and returns the posts that its members had been told of.
// A file that is missing or damaged starts afresh, since the posts are the record.
func restoreState(folder *roomFolder, room *state.Room) (arrived map[sections.ID]bool, changes changeFiles, err error) {
	intact := map[state.Part]bool{}
	for _, part := range stateParts {
		content, err := folder.host.data.Read(folder.path(format.StateDir, string(part)))
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return nil, changes, err
		case room.Restore(part, content) != nil:
			folder.host.log.Warn("state file is damaged and starts afresh", "room", folder.name, "file", part)
		default:
			intact[part] = true
			changes.allowance += len(content)
		}
	}
	arrived = map[sections.ID]bool{}
	if !intact[state.Members] { // their news is lost, so every post arrives again
		return arrived, changes, nil
	}
	if err := changes.restore(folder, room); err != nil {
		return nil, changes, err
	}
	older, err := folder.host.data.Read(folder.path(format.StateDir, arrivedFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, changes, err
	}
	for id := range strings.FieldsSeq(string(older)) {
		arrived[sections.ID(id)] = true
	}
	for _, id := range room.RecentArrivals() {
		arrived[id] = true
	}
	return arrived, changes, nil
}

// save writes whatever lags behind memory. What fails is tried again next time.
func (l *loaded) save() {
	_ = l.withFiles(func() error {
		l.stamp()
		return errors.Join(l.markInUse(), l.saveClaims(), l.saveMembers(), l.savePart(state.Stamps), l.savePart(state.Imports), l.savePart(state.Redactions), l.savePart(state.Overview))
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

// saveMembers saves what has changed of the parts Members and Marks, with the files that must be
// written before and after that. Only the copy is made under the room's lock.
func (l *loaded) saveMembers() error {
	unsaved := false
	l.read(func(room *state.Room, _ time.Time) { unsaved = hasUnsavedMembers(room) })
	if !unsaved {
		return nil
	}
	whole := l.changes.isWholeDue(l.folder)
	var change *state.Change
	var recent int
	var all []sections.ID
	l.update(func(room *state.Room, _ time.Time) {
		change = room.TakeChange(rand.Text(), whole)
		recent = len(room.RecentArrivals())
		if recent > maxRecentArrivals {
			all = room.AllArrivals()
		}
	})
	// A takeover counts as arrived only once the claims that it moved are saved.
	err := l.saveClaims()
	if err == nil {
		err = l.changes.write(l.folder, change)
	}
	if err == nil && all != nil {
		err = l.moveArrivals(all, recent)
	}
	if err != nil {
		l.changes = changeFiles{} // nothing can follow a change that was not written
	}
	return l.retryIfFailed(state.Members, err)
}

func hasUnsavedMembers(room *state.Room) bool {
	return room.IsUnsaved(state.Members) || room.IsUnsaved(state.Marks)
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
