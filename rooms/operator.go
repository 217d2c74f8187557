package rooms

import (
	"cmp"
	"crypto/subtle"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/claims"
	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/presence"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/reason"
	"whiteboard/storage"
)

const (
	operatorKeyFile = ".operator-key"
	dataIgnore      = "/" + operatorKeyFile + "\n/.lock\n" + storage.TempPrefix + "*\n"
)

// ReadOperatorKey returns the key of the server that owns a data folder.
func ReadOperatorKey(dataPath string) (string, error) {
	data, err := storage.Inspect(dataPath)
	if err != nil {
		return "", err
	}
	key, err := data.Read(operatorKeyFile)
	return strings.TrimSpace(string(key)), errors.Join(err, data.Close())
}

func (s *Store) loadOperatorKey() error {
	content, err := s.host.data.Read(operatorKeyFile)
	if key := strings.TrimSpace(string(content)); key != "" {
		s.operatorKey = access.HashOf(key)
		return nil
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	key, hash := access.NewToken(access.OperatorPrefix)
	s.operatorKey = hash
	err = ensureIgnored(s.host.data, format.IgnoreFile, operatorKeyFile, dataIgnore)
	if err == nil {
		err = s.host.data.Write(operatorKeyFile, []byte(key+"\n"))
	}
	if storage.IsFull(err) {
		s.host.log.Warn("the disk is full, so there is no operator key until the next start")
		return nil
	}
	return err
}

func (s *Store) isOperator(caller Caller) bool {
	if caller.Operator {
		return true
	}
	return strings.HasPrefix(caller.Token, access.OperatorPrefix) &&
		subtle.ConstantTimeCompare([]byte(access.HashOf(caller.Token)), []byte(s.operatorKey)) == 1
}

// CheckOperator returns nil only for the operator.
func (s *Store) CheckOperator(caller Caller) error {
	isOperator := s.isOperator(caller)
	if !isOperator && s.registry.token(access.HashOf(caller.Token)) == nil {
		return reason.OperatorKeyNeeded.Err()
	}
	return access.Check(access.Room{}, access.Caller{Operator: isOperator}, access.Operate, access.Target{})
}

// findForOperator returns a room by its name alone. It may have just been cloned.
func (s *Store) findForOperator(name string) (*handle, error) {
	if name == "" {
		return nil, reason.OperatorNamesNoRoom.Err()
	}
	if !s.registry.inUse(name) {
		_ = s.discover() // a folder that cannot be listed has no new rooms to offer
	}
	if h := s.registry.named(name); h != nil {
		return h, nil
	}
	return nil, reason.NoRoom.Refuse(reason.Facts{Room: name})
}

// Rooms lists every room for the operator, by name.
func (s *Store) Rooms(caller Caller) ([]RoomView, error) {
	if err := s.CheckOperator(caller); err != nil {
		return nil, err
	}
	if err := s.discover(); err != nil {
		return nil, reason.DataFolderUnreadable.Refuse(reason.Facts{Cause: describeFileError(err)})
	}
	views := []RoomView{}
	for _, h := range s.registry.all() {
		h.recheck()
		s.endIfDue(h)
		if !h.isDeleted() {
			views = append(views, s.describe(h, caller.Voice))
		}
	}
	slices.SortFunc(views, func(a, b RoomView) int { return cmp.Compare(a.Name, b.Name) })
	return views, nil
}

// operatorsTarget checks that the caller is the operator, and folds the alias that it names, if any.
func (s *Session) operatorsTarget(alias string) (string, error) {
	if err := s.check(access.Operate, access.OfMember(alias)); err != nil || alias == "" {
		return "", err
	}
	return s.limits.Alias("member", alias)
}

// Rotate replaces a member's token, or with no alias the room token. A room
// that has no tokens, as after a clone, also gets a moderator.
func (s *Session) Rotate(alias string) (*Rotated, error) {
	alias, err := s.operatorsTarget(alias)
	if err != nil {
		return nil, err
	}
	var rotated *Rotated
	err = s.handle.changeRoster(func(roster *access.Roster) (err error) {
		if err := s.handle.folder.ignoreSecrets(); err != nil {
			return s.handle.folder.writeFailed(err)
		}
		rotated, err = access.Rotate(roster, alias, time.Now())
		return err
	})
	if err != nil {
		return nil, err
	}
	rotated.Room = s.handle.folder.name
	return rotated, nil
}

// Revoke kills a member's token, marks the member as left, and frees its place.
func (s *Session) Revoke(alias string) error {
	alias, err := s.operatorsTarget(alias)
	if err != nil {
		return err
	}
	if err := s.handle.changeRoster(func(roster *access.Roster) error { return access.Revoke(roster, alias) }); err != nil {
		return err
	}
	s.loaded.recordRevocations(alias)
	return nil
}

// recordRevocations frees the claims of revoked members and ends their waits, also those of one that had no token.
func (l *loaded) recordRevocations(aliases ...string) {
	l.update(func(room *state.Room, now time.Time) {
		for _, alias := range aliases {
			presence.RecordRevocation(room, alias, now)
		}
		claims.DropLapsed(room, now)
		room.WakeEveryone()
	})
}
