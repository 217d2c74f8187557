package rooms

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"sync"
	"sync/atomic"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/reason"
	"whiteboard/storage"
)

// stage is how far a room is in its life.
type stage int

const (
	open stage = iota
	// kept is open past its end, because its archive could not take its record.
	kept
	// badSettings and badRoster are shut until a person mends room.yaml or access.yaml.
	badSettings
	badRoster
	// away is shut because its folder is missing. What is in memory stays, in case the folder returns.
	away
	// ended takes no calls any more, but its folder could not be deleted.
	ended
	deleted
)

// phase is a room's stage, and why and since when it is there.
type phase struct {
	stage stage
	cause *Error // nil while the room is open
	since time.Time
}

func (p phase) isFaulty() bool {
	return p.stage == badSettings || p.stage == badRoster || p.stage == away
}
func (p phase) isOver() bool { return p.stage == ended || p.stage == deleted }

// refusal returns why the room takes no calls, or nil.
func (p phase) refusal() error {
	if p.isFaulty() || p.isOver() {
		return p.cause
	}
	return nil
}

// roomFolder is one room's folder. It keeps every writer out once the room is over.
type roomFolder struct {
	host      *host
	name, dir string

	// life is shared by whatever writes to the folder, and exclusive to end the room.
	life    sync.RWMutex
	current atomic.Pointer[phase]
}

func newRoomFolder(host *host, name, dir string) *roomFolder {
	f := &roomFolder{host: host, name: name, dir: dir}
	f.setPhase(open, nil)
	return f
}

func (f *roomFolder) phase() phase { return *f.current.Load() }

// setPhase needs the life lock exclusively, or the handle's admin lock.
func (f *roomFolder) setPhase(next stage, cause *Error) {
	f.current.Store(&phase{next, cause, time.Now()})
}

// unlessOver runs something that writes to the folder, under the life lock.
func (f *roomFolder) unlessOver(write func() error) error {
	if f.host.isInMemory() {
		return reason.ReadOnlyRecord.Err()
	}
	f.life.RLock()
	defer f.life.RUnlock()
	if now := f.phase(); now.isOver() {
		return now.cause
	}
	return write()
}

func (f *roomFolder) path(name ...string) string { return path.Join(f.dir, path.Join(name...)) }

func (f *roomFolder) writeFailed(err error) error { return f.host.writeFailed(f.name, err) }

// writeState writes a file of the .state folder, which a clone lacks.
func (f *roomFolder) writeState(name string, content []byte) error {
	data, target := f.host.data, f.path(format.StateDir, name)
	if err := data.Write(target, content); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := errors.Join(f.ignoreSecrets(), data.MakeDir(f.path(format.StateDir))); err != nil {
		return err
	}
	return data.Write(target, content)
}

// writeIfChanged spares the disk, and the file's date, a write that changes nothing.
func (f *roomFolder) writeIfChanged(name string, content []byte) error {
	if present, err := f.host.data.Read(f.path(name)); err == nil && bytes.Equal(present, content) {
		return nil
	}
	return f.host.data.Write(f.path(name), content)
}

// ignoreSecrets keeps the roster and the state out of git.
func (f *roomFolder) ignoreSecrets() error {
	return ensureIgnored(f.host.data, f.path(format.IgnoreFile), format.AccessFile, format.RoomIgnore)
}

// ensureIgnored adds lines to a .gitignore that does not name the secret yet.
func ensureIgnored(data *storage.Folder, name, secret, lines string) error {
	present, err := data.Read(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if bytes.Contains(present, []byte(secret)) {
		return nil
	}
	if len(present) > 0 && !bytes.HasSuffix(present, []byte("\n")) {
		lines = "\n" + lines
	}
	return data.Write(name, append(present, lines...))
}

func readSettings(data *storage.Folder, dir string) (format.Room, error) {
	content, err := data.Read(path.Join(dir, format.RoomFile))
	if err != nil {
		return format.Room{}, err
	}
	return format.ParseRoom(content)
}

func readRoster(data *storage.Folder, dir string) (*access.Roster, error) {
	roster := &access.Roster{}
	content, err := data.Read(path.Join(dir, format.AccessFile))
	if err != nil {
		return roster, err
	}
	return roster, storage.UnmarshalYAML(content, roster)
}

// ownFiles is the result of reading a room's room.yaml and access.yaml.
type ownFiles struct {
	settings format.Room
	// writtenName is the name in room.yaml. The folder's own name is the one that counts.
	writtenName string
	// roster is nil if it was not read.
	roster                 *access.Roster
	settingsErr, rosterErr error
}

func (f *roomFolder) readOwnFiles(withRoster bool) ownFiles {
	var files ownFiles
	files.settings, files.settingsErr = readSettings(f.host.data, f.dir)
	files.writtenName = files.settings.Name
	files.settings.Name = f.name
	if withRoster {
		files.roster, files.rosterErr = readRoster(f.host.data, f.dir)
	}
	if errors.Is(files.rosterErr, fs.ErrNotExist) { // a clone has none, and so no tokens
		files.rosterErr = nil
	}
	return files
}

// unreadable returns the refusal for a failure to read the folder, which names the file if err does.
func (f *roomFolder) unreadable(err error) *Error {
	facts := reason.Facts{Room: f.name, Cause: format.Cause(err)}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		facts.Path = failure.Path
	}
	return reason.RoomUnreadable.Refuse(facts)
}

func (f *roomFolder) unusable(file string, err error) *Error {
	return reason.RoomUnusable.Refuse(reason.Facts{Room: f.name, Path: file, Cause: describeFileError(err)})
}
