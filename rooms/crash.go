package rooms

import (
	"errors"
	"io/fs"
	"time"

	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/state"
)

// inUseFile, in a room's .state folder, says inUse from the room's load until all is saved and it is let go.
// A load that finds it so follows a crash, which may have lost the last read marks.
const (
	inUseFile = "in-use.txt"
	inUse     = "yes\n"
	notInUse  = "no\n"
)

// wasLeftInUse reports whether the last server to load a room ended without saving it.
func wasLeftInUse(folder *roomFolder) (bool, error) {
	content, err := folder.host.data.Read(folder.path(format.StateDir, inUseFile))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return string(content) != notInUse, err
}

// markInUse writes inUseFile once. It needs the life and files locks, once the room is shared.
func (l *loaded) markInUse() error {
	if l.markedInUse {
		return nil
	}
	err := l.folder.writeState(inUseFile, []byte(inUse))
	l.markedInUse = err == nil
	return err
}

// unmarkInUse notes that a room which takes no more calls is saved, if it is. It needs the life lock.
func (l *loaded) unmarkInUse() error {
	saved := false
	l.read(func(room *state.Room, _ time.Time) { saved = !hasUnsavedMembers(room) })
	if !saved {
		return nil
	}
	return l.folder.writeState(inUseFile, []byte(notInUse))
}

// saveForGood is the last save of a server that stops. If it fails, the next load takes that for a crash.
func (l *loaded) saveForGood() {
	l.save()
	_ = l.folder.unlessOver(l.unmarkInUse)
}

// letGoIfIdle unloads a room that is idle. It keeps the next load waiting until inUseFile is written.
func (h *handle) letGoIfIdle(l *loaded) {
	_ = h.folder.unlessOver(func() error {
		h.loading.Lock()
		defer h.loading.Unlock()
		h.unloadIfIdle()
		if h.loadedOrNil() != nil {
			return nil
		}
		return l.unmarkInUse()
	})
}
