package rooms

import "whiteboard/rooms/reason"

// CheckHealth returns why the store refuses every write, or nil.
func (s *Store) CheckHealth() error {
	if s.host.watchDataFolder() {
		return reason.DataFolderMoved.Err()
	}
	return nil
}

// watchDataFolder reports whether the data folder has left its path. It logs that once, and its return too.
func (h *host) watchDataFolder() (moved bool) {
	h.data.KeepLock()
	moved = h.data.HasMoved()
	before := h.dataMoved.Swap(moved)
	switch {
	case moved && !before:
		h.log.Error("the data folder was moved or replaced; writes are refused until it is back, or the server restarts")
	case before && !moved:
		h.log.Info("the data folder is back")
	}
	return moved
}
