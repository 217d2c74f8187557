package rooms

import (
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/life"
	"whiteboard/rooms/internal/state"
	"whiteboard/sections"
)

// OpenInMemory returns a store whose one room is an archive of some posts, and the token that reads it.
// It refuses every write, and has no files and no goroutines, so it need not be closed.
func OpenInMemory(name string, posts []*sections.Post) (store *Store, token string, err error) {
	host := newHost(nil, Defaults(""))
	now := time.Now()
	settings, err := life.SettingsFor(host.server.Limits, NewRoom{Name: name, Mode: Archive}, 0, now)
	if err != nil {
		return nil, "", err
	}
	catalog := format.NewCatalog()
	for _, post := range posts {
		path := catalog.PathFor(post)
		catalog.Set(path, &format.File{Path: path, Post: post, Size: int64(len(post.Body))}, nil)
	}
	roster, token, _ := access.Found(DefaultModerator, now)
	room := state.New(host.server, settings, catalog)
	room.SetRoster(roster, now)

	store = &Store{host: host, registry: newRegistry(0), creations: newLimiter(0), stopping: make(chan struct{})}
	folder := newRoomFolder(host, settings.Name, settings.Name)
	h := store.register(folder, ownFiles{settings: *settings, roster: roster})
	h.loaded = &loaded{folder: folder, room: room, waiters: map[string][]*waiter{}}
	return store, token, nil
}

// isInMemory reports whether the rooms have no data folder, and so can only be read.
func (h *host) isInMemory() bool { return h.data == nil }
