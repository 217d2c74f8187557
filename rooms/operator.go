package rooms

import (
	"cmp"
	"crypto/subtle"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/presence"
	"whiteboard/storage"
)

const (
	operatorKeyFile = ".operator-key"
	dataIgnore      = "/" + operatorKeyFile + "\n/.lock\n" + storage.TempPrefix + "*\n"
)

// ReadOperatorKey returns the key of the server that owns a data folder.
func ReadOperatorKey(dataPath string) (string, error) {
	folder, err := storage.Inspect(dataPath)
	if err != nil {
		return "", err
	}
	key, err := folder.Read(operatorKeyFile)
	return strings.TrimSpace(string(key)), errors.Join(err, folder.Close())
}

func (s *Store) loadOperatorKey() error {
	data, err := s.folder.Read(operatorKeyFile)
	if key := strings.TrimSpace(string(data)); key != "" {
		s.operatorKey = access.HashOf(key)
		return nil
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	key, hash := access.NewToken(access.OperatorPrefix)
	s.operatorKey = hash
	if err = ensureIgnored(s.folder, format.IgnoreFile, operatorKeyFile, dataIgnore); err == nil {
		err = s.folder.Write(operatorKeyFile, []byte(key+"\n"))
	}
	if storage.IsFull(err) {
		s.log.Warn("the disk is full, so there is no operator key until the next start")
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
	if s.isOperator(caller) {
		return nil
	}
	code := CodeUnauthorized
	if s.token(access.HashOf(caller.Token)) != nil {
		code = CodeForbidden
	}
	return Errorf(code, "That is for the operator. Use the key in the data folder's %s as the token.", operatorKeyFile)
}

// find returns a room for the operator, who may have just cloned it.
func (s *Store) find(name string) (*room, error) {
	if name == "" {
		return nil, Errorf(CodeInvalid, "The operator's key names no room. Add room=\"<name>\".")
	}
	if r := s.named(name); r == nil || r.deleted.Load() {
		_ = s.discover() // a folder that cannot be listed has no new rooms to offer
	}
	if r := s.named(name); r != nil {
		return r, nil
	}
	return nil, errNoRoom(name)
}

// Rooms lists every room for the operator, by name.
func (s *Store) Rooms(caller Caller) ([]RoomView, error) {
	if err := s.CheckOperator(caller); err != nil {
		return nil, err
	}
	if err := s.discover(); err != nil {
		return nil, Errorf(CodeStorage, "The data folder %s.", predicate(err))
	}
	views := []RoomView{}
	for _, r := range s.all() {
		r.recheck()
		if _ = r.available(); !r.deleted.Load() {
			views = append(views, r.view())
		}
	}
	slices.SortFunc(views, func(a, b RoomView) int { return cmp.Compare(a.Name, b.Name) })
	return views, nil
}

// Rotated holds tokens that have replaced others. They are never shown again.
type Rotated struct {
	Room        string `json:"room"`
	RoomToken   string `json:"room_token,omitempty"`
	Alias       string `json:"alias,omitempty"`
	MemberToken string `json:"member_token,omitempty"`
}

// Rotate replaces a member's token, or with no alias the room token. A room
// that has no tokens, as after a clone, also gets a moderator.
func (s *Session) Rotate(alias string) (*Rotated, error) {
	l := s.live
	alias, err := s.checkOperation(alias)
	if err != nil {
		return nil, err
	}
	rotated := &Rotated{Room: l.name}
	err = l.changeRoster(func(roster *access.Roster) error {
		if err := ensureIgnored(l.store.folder, l.path(format.IgnoreFile), format.AccessFile, format.RoomIgnore); err != nil {
			return l.store.failed(l.name, err)
		}
		if alias == "" || roster.RoomToken == "" {
			rotated.RoomToken = roster.Issue(&roster.RoomToken, access.RoomPrefix)
		}
		if roster.Moderator == "" {
			alias = cmp.Or(alias, DefaultModerator)
			roster.Moderator = alias
			roster.Add(alias).Arrived = l.store.postTime()
		}
		if alias == "" {
			return nil
		}
		known := roster.Member(alias)
		if known == nil {
			return errNoMember(roster, alias)
		}
		rotated.Alias, rotated.MemberToken = alias, roster.Issue(&known.Token, access.MemberPrefix)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return rotated, nil
}

// Revoke kills a member's token, and marks the member as left.
func (s *Session) Revoke(alias string) error {
	l := s.live
	alias, err := s.checkOperation(alias)
	if err != nil {
		return err
	}
	err = l.changeRoster(func(roster *access.Roster) error {
		known := roster.Member(alias)
		if known == nil {
			return errNoMember(roster, alias)
		}
		if known.Token == "" {
			return Errorf(CodeConflict, "%s has no token of its own. To shut it out, rotate the token that it came in with.", alias)
		}
		roster.Retire(&known.Token)
		return nil
	})
	if err == nil {
		defer l.lock()()
		l.Members[alias].Declared, l.Members[alias].Note = presence.Left, "its token was revoked"
		l.happen(Event{Member: alias, Kind: "revoked"})
		l.review()
	}
	return err
}

func (s *Session) checkOperation(alias string) (string, error) {
	if s.token != "" {
		return "", Errorf(CodeForbidden, "Only the operator replaces tokens. Use the key in the data folder's %s as the token.", operatorKeyFile)
	}
	if alias == "" {
		return "", nil
	}
	return s.live.store.limits.alias("member", alias)
}

func errNoMember(roster *access.Roster, alias string) error {
	return Errorf(CodeNotFound, "There is no member %q. The members are: %s.", alias, cmp.Or(listed(roster.Aliases()), "none"))
}
