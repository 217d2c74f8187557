package client

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/robustio"

	"whiteboard/cmd/internal/process"
	"whiteboard/cmd/internal/tools"
)

// keepUnused is how long the token of a volatile room outlasts its last use.
const keepUnused = 60 * 24 * time.Hour

// Keyring is the user's private store of tokens.
type Keyring struct{ Dir string }

// UserKeyring returns the keyring in the user's configuration folder.
func UserKeyring() *Keyring {
	dir, err := os.UserConfigDir()
	if err != nil {
		return &Keyring{} // reads as empty, and takes nothing
	}
	return &Keyring{filepath.Join(dir, "whiteboard")}
}

// Keys is what a keyring holds.
type Keys struct {
	// Server is the address that setup recorded.
	Server string `json:"server,omitempty"`
	// Projects holds the addresses recorded for single repositories, which win over Server.
	Projects    map[string]string `json:"projects,omitempty"`
	Memberships []*Membership     `json:"memberships"`
	Ties        []*Tie            `json:"ties,omitempty"`
}

// SetProject records the address of one repository's server.
func (k *Keys) SetProject(repository, address string) {
	if k.Projects == nil {
		k.Projects = map[string]string{}
	}
	k.Projects[repository] = address
}

// Membership is one alias in one room, and who uses it.
type Membership struct {
	Server  string `json:"server"`
	Room    string `json:"room"`
	Alias   string `json:"alias"`
	Token   string `json:"token"`
	Archive bool   `json:"archive,omitempty"`
	// Worktree and Repository are where it was last used.
	Worktree   string    `json:"worktree"`
	Repository string    `json:"repository"`
	Agents     []Agent   `json:"agents,omitempty"`
	Used       time.Time `json:"used"`
	// Dead is set once the server has refused the token. It is then used only by name.
	Dead bool `json:"dead,omitempty"`
}

// Agent is a session, a sub-agent or a stdio bridge that acts as a member.
type Agent struct {
	ID string `json:"id"`
	// Client is the process whose end is the agent's too.
	Client int `json:"client"`
	// Parent is the process that started a bridge, and 0 for any other agent.
	Parent int `json:"parent,omitempty"`
	// Ended is set when its session ends, and Cleared if that was only a /clear.
	Ended   bool `json:"ended,omitempty"`
	Cleared bool `json:"cleared,omitempty"`
	// Borrowed is set if it did not join as this member, but found the token here.
	Borrowed bool `json:"borrowed,omitempty"`
}

// IsSubagent reports whether the agent is a sub-agent, whose ID is its session's and its own, with a slash between.
func (a Agent) IsSubagent() bool { return strings.Contains(a.ID, "/") }

// running reports whether the agent may still make calls. After a /clear, the next session carries on for it.
func (a Agent) running() bool { return (!a.Ended || a.Cleared) && process.Alive(a.Client) }

// isRestartOf reports whether this agent is a bridge that one program has started in place of another.
func (a Agent) isRestartOf(earlier Agent) bool {
	return a.Parent != 0 && a.Parent == earlier.Parent && !earlier.running()
}

// Who returns the arguments with which a call acts as this member.
func (m *Membership) Who() tools.Who { return tools.Who{Token: m.Token, Author: m.Alias} }

func (m *Membership) hasMemberToken() bool { return IsMemberToken(m.Token) }

func (m *Membership) sameRoom(other *Membership) bool {
	return m.Server == other.Server && m.Room == other.Room
}

// SameMember reports whether two memberships are for one alias in one room. Their tokens may differ.
func (m *Membership) SameMember(other *Membership) bool {
	return m.sameRoom(other) && m.Alias == other.Alias
}

// heldBy reports whether an agent has used this membership, and nobody has replaced it.
func (m *Membership) heldBy(id string) bool {
	return slices.ContainsFunc(m.Agents, func(agent Agent) bool { return agent.ID == id })
}

// joinedBy reports whether an agent holds this membership, and has not borrowed it.
func (m *Membership) joinedBy(id string) bool {
	return slices.ContainsFunc(m.Agents, func(agent Agent) bool { return agent.ID == id && !agent.Borrowed })
}

// Vacant reports whether no running agent holds this membership.
func (m *Membership) Vacant() bool { return !slices.ContainsFunc(m.Agents, Agent.running) }

// addHolder makes an agent a holder, in place of those that have gone.
func (m *Membership) addHolder(agent Agent) {
	m.Agents = slices.DeleteFunc(m.Agents, func(other Agent) bool { return other.ID == agent.ID || !other.running() })
	m.Agents = append(m.Agents, agent)
}

// removeHolder removes an agent, and the bridges that it is a restart of.
func (m *Membership) removeHolder(agent Agent) {
	m.Agents = slices.DeleteFunc(m.Agents, func(other Agent) bool { return other.ID == agent.ID || agent.isRestartOf(other) })
}

func (k *Keyring) file() string { return filepath.Join(k.Dir, "keyring.json") }

// Read returns the keys as they are now. They are never nil, even with an error.
func (k *Keyring) Read() (*Keys, error) {
	if k.Dir == "" {
		return &Keys{}, nil
	}
	keys, _, err := readFile[Keys](k.file())
	keys.Memberships = slices.DeleteFunc(keys.Memberships, func(m *Membership) bool { return m == nil })
	return keys, err
}

// Update changes the keys under a lock that every process takes. It drops the memberships that are long unused.
func (k *Keyring) Update(change func(*Keys)) error {
	if k.Dir == "" {
		return errors.New("there is no home folder to keep tokens in")
	}
	return UpdateFile(k.file(), func(keys *Keys) {
		keys.Memberships = slices.DeleteFunc(keys.Memberships, func(m *Membership) bool {
			return m == nil || (!m.Archive && time.Since(m.Used) > keepUnused)
		})
		change(keys)
	})
}

// readFile returns the value in a JSON file, and the file's bytes. A missing file holds the zero value.
func readFile[T any](name string) (*T, []byte, error) {
	value := new(T)
	data, err := robustio.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) { // HOME may be /dev/null
		return value, nil, nil
	}
	if err == nil {
		err = json.Unmarshal(data, value)
	}
	if err != nil {
		return value, nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	return value, data, nil
}

// UpdateFile changes a private JSON file under its folder's lock. One that cannot be read is left alone.
func UpdateFile[T any](name string, change func(*T)) (err error) {
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(filepath.Dir(name), ".lock"), flock.SetPermissions(0o600))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Close()) }()
	value, before, err := readFile[T](name)
	if err != nil {
		return err
	}
	change(value)
	after, err := json.MarshalIndent(value, "", "  ")
	if err != nil || bytes.Equal(before, after) {
		return err
	}
	return ReplaceFile(name, after, 0o600)
}

// ReplaceFile gives a file new content, whole or not at all. Windows cannot replace a file
// that another process has open, as hooks have the keyring, so there it tries for two seconds.
func ReplaceFile(name string, data []byte, mode fs.FileMode) error {
	temp, err := os.CreateTemp(filepath.Dir(name), "."+filepath.Base(name)+"-")
	if err != nil {
		return err
	}
	_, writeErr := temp.Write(data)
	modeErr := temp.Chmod(mode)
	syncErr := temp.Sync()
	closeErr := temp.Close()
	err = errors.Join(writeErr, modeErr, syncErr, closeErr)
	if err == nil {
		err = robustio.Rename(temp.Name(), name)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return err
}
