package rooms

import (
	"errors"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync"

	"whiteboard/sections"
	"whiteboard/storage"
)

// candidate is a folder that may be a room.
type candidate struct {
	folder *roomFolder
	// The rest is set by examine.
	isRoom bool
	files  ownFiles
	err    error
}

// isRenamed reports whether the folder's name is not the one in its settings, as with a copy.
func (c candidate) isRenamed() bool { return c.files.writtenName != c.folder.name }

// discover registers the room folders that are not known yet, such as a fresh clone.
// Of two that share a name, the first by folder name has it. Of two that share a token, it is the one that is no copy.
func (s *Store) discover() error {
	s.adding.Lock()
	defer s.adding.Unlock()
	dirs, err := s.host.data.List(".")
	var candidates []candidate
	for _, dir := range dirs {
		if name := sections.Slug(dir); !strings.HasPrefix(dir, ".") && name != "" && !s.registry.inUse(name) {
			candidates = append(candidates, candidate{folder: newRoomFolder(s.host, name, dir)})
		}
	}
	examineAll(candidates)
	originals := slices.DeleteFunc(slices.Clone(candidates), candidate.isRenamed)
	renamed := slices.DeleteFunc(candidates, func(found candidate) bool { return !found.isRenamed() })
	for _, found := range slices.Concat(originals, renamed) {
		// To pass over a room for a passing fault would tell its members that their tokens are unknown.
		if storage.IsTransient(found.err) {
			return found.err
		}
		if !found.isRoom || s.registry.inUse(found.folder.name) {
			continue
		}
		if holder := s.registry.token(found.files.roster.RoomToken); holder != nil && !holder.room.isDeleted() {
			s.host.log.Warn("room is a copy, and its tokens stay with the other", "room", found.folder.name, "other", holder.room.folder.name)
		}
		s.register(found.folder, found.files)
		if fault := found.folder.phase().refusal(); fault != nil {
			s.host.log.Warn("room left alone", "room", found.folder.name, "cause", fault.Error())
		}
	}
	return err
}

// examineAll uses all cores, since a server may start with thousands of rooms.
func examineAll(candidates []candidate) {
	var readers sync.WaitGroup
	for share := range slices.Chunk(candidates, len(candidates)/runtime.GOMAXPROCS(0)+1) {
		readers.Go(func() {
			for i := range share {
				share[i].examine()
			}
		})
	}
	readers.Wait()
}

func (c *candidate) examine() {
	info, err := c.folder.host.data.Stat(c.folder.dir)
	if err != nil || !info.IsDir() {
		c.err = err
		return
	}
	c.files = c.folder.readOwnFiles(true)
	c.isRoom = !errors.Is(c.files.settingsErr, fs.ErrNotExist)
	c.err = c.files.rosterErr
	if !c.isRoom || storage.IsTransient(c.files.settingsErr) {
		c.err = c.files.settingsErr
	}
}
