package rooms

import (
	"errors"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync"

	"whiteboard/rooms/internal/access"
	"whiteboard/sections"
	"whiteboard/storage"
)

// candidate is a folder that may be a room. Once examined, it has a room if it is one.
type candidate struct {
	name, dir string
	room      *room
	roster    *access.Roster
	err       error
}

// discover registers the room folders that are not known yet, such as a fresh clone.
// Of two that share a name or a token, the first by folder name has it.
func (s *Store) discover() error {
	const worthAGoroutine = 32
	s.arranging.Lock()
	defer s.arranging.Unlock()
	dirs, err := s.folder.List(".")
	var candidates []candidate
	for _, dir := range dirs {
		if name := sections.Slug(dir); !strings.HasPrefix(dir, ".") && name != "" && !s.inUse(name) {
			candidates = append(candidates, candidate{name: name, dir: dir})
		}
	}
	var readers sync.WaitGroup
	for share := range slices.Chunk(candidates, max(worthAGoroutine, len(candidates)/runtime.GOMAXPROCS(0)+1)) {
		readers.Go(func() {
			for i := range share {
				share[i].err = s.examine(&share[i])
			}
		})
	}
	readers.Wait()
	for _, found := range candidates {
		// To pass over a room for a passing fault would tell its members that their tokens are unknown.
		if storage.IsTransient(found.err) {
			return found.err
		}
		if found.room != nil && !s.inUse(found.name) {
			s.adopt(found)
		}
	}
	return err
}

func (s *Store) inUse(name string) bool {
	known := s.named(name)
	return known != nil && !known.deleted.Load()
}

func (s *Store) examine(folder *candidate) error {
	info, err := s.folder.Stat(folder.dir)
	if err != nil || !info.IsDir() {
		return err
	}
	r := s.newRoom(folder.name, folder.dir)
	if err := r.readMeta(); errors.Is(err, fs.ErrNotExist) || storage.IsTransient(err) {
		return err
	}
	folder.room = r
	folder.roster, err = r.readRoster()
	return err
}

func (s *Store) adopt(found candidate) {
	if found.roster != nil {
		found.room.setRoster(found.roster)
	}
	if fault := found.room.fault(); fault != nil {
		s.log.Warn("room left alone", "room", found.name, "cause", fault.Message)
	}
	s.register(found.room)
}
