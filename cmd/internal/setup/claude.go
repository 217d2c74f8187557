// Package setup connects clients to a server, and finds out why one is not connected.
package setup

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/hooks"
)

// Scope is a pair of Claude Code's files: the one for servers and the one for hooks.
type Scope struct{ Name, Servers, Settings string }

// UserScope returns the files that apply to all of the user's projects.
func UserScope() (Scope, error) {
	if dir := os.Getenv("CLAUDE_CONFIG_DIR"); dir != "" {
		return Scope{"user", filepath.Join(dir, ".claude.json"), filepath.Join(dir, "settings.json")}, nil
	}
	home, err := os.UserHomeDir()
	return Scope{"user", filepath.Join(home, ".claude.json"), filepath.Join(home, ".claude", "settings.json")}, err
}

// ProjectScope returns the files that a project shares with everyone who works on it.
func ProjectScope(root string) Scope {
	return Scope{"project", filepath.Join(root, ".mcp.json"), filepath.Join(root, ".claude", "settings.json")}
}

const serverKey = "mcpServers.whiteboard"

type handler struct {
	Type          string `json:"type"`
	Command       string `json:"command"`
	Timeout       int    `json:"timeout"`
	AsyncRewake   bool   `json:"asyncRewake,omitempty"`
	RewakeMessage string `json:"rewakeMessage,omitempty"`
	RewakeSummary string `json:"rewakeSummary,omitempty"`
}

type group struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []handler `json:"hooks"`
}

var events = []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SubagentStop", "SessionEnd"}

func groupFor(event, program, address string) group {
	// With exec, the hook's parent is the client, whose life it follows.
	command := fmt.Sprintf("exec %s hook --url %s", shellWord(program), shellWord(address))
	ours := group{Hooks: []handler{{Type: "command", Command: command, Timeout: 30}}}
	switch event {
	case "PreToolUse":
		ours.Matcher = hooks.ToolPrefix + ".*|" + strings.Join(hooks.EditingTools, "|")
	case "Stop":
		ours.Hooks = append(ours.Hooks, handler{
			Type: "command", Command: command + " --wait", Timeout: 86400, AsyncRewake: true,
			RewakeMessage: "Something has arrived for you.", RewakeSummary: "Whiteboard has something for you",
		})
	}
	return ours
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

func shellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

var hookCommand = regexp.MustCompile(`^(?:exec )?('[^']+'|"[^"]+"|[^\s'"&|;]+) hook(?: --url (\S+))?(?: --wait)?$`)

// ourHook takes apart a command that is a hook of ours and nothing else.
func ourHook(command string) (program, address string, ours bool) {
	parts := hookCommand.FindStringSubmatch(command)
	if parts == nil {
		return "", "", false
	}
	program = strings.Trim(parts[1], `'"`)
	own, _ := os.Executable()
	return program, strings.Trim(parts[2], "'"), program == own || strings.TrimSuffix(filepath.Base(program), ".exe") == "whiteboard"
}

// Edit is a change to one file.
type Edit struct {
	File          string
	Before, After []byte
}

// Claude returns the changes that connect Claude Code to a server. With an empty
// address, they disconnect it. All else in the files is kept.
func Claude(scope Scope, program, address string) ([]Edit, error) {
	var edits []Edit
	for _, file := range []struct {
		name   string
		change func(string) (string, error)
	}{
		{scope.Servers, func(text string) (string, error) { return register(text, address) }},
		{scope.Settings, func(text string) (string, error) { return hookUp(text, program, address) }},
	} {
		before, text, err := readObject(file.name)
		if err != nil {
			return nil, err
		}
		changed, err := file.change(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.name, err)
		}
		if after := indent(changed); !bytes.Equal(after, indent(text)) {
			edits = append(edits, Edit{file.name, before, after})
		}
	}
	return edits, nil
}

func indent(text string) []byte {
	var out bytes.Buffer
	_ = json.Indent(&out, []byte(strings.TrimSpace(text)), "", "  ") // it was checked
	return append(out.Bytes(), '\n')
}

// readObject takes a missing or empty file for an empty object.
func readObject(name string) (raw []byte, text string, err error) {
	if raw, err = os.ReadFile(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, "", err
	}
	if text = strings.TrimSpace(strings.TrimPrefix(string(raw), "\uFEFF")); text == "" {
		text = "{}"
	}
	if !json.Valid([]byte(text)) || !gjson.Parse(text).IsObject() {
		return nil, "", fmt.Errorf("%s is not a JSON object, so nothing was changed; mend it first", name)
	}
	return raw, text, nil
}

func register(text, address string) (string, error) {
	if address == "" {
		return deleteUpwards(text, serverKey)
	}
	var err error
	// Headers are kept only for the same server, since they may hold its secrets.
	if before, _ := client.Canonical(gjson.Get(text, serverKey+".url").String()); before != address {
		text, err = sjson.Delete(text, serverKey)
	}
	text, typeErr := sjson.Set(text, serverKey+".type", "http")
	text, urlErr := sjson.Set(text, serverKey+".url", address+"/mcp")
	return text, errors.Join(err, typeErr, urlErr)
}

// deleteUpwards also deletes the parent that this leaves empty.
func deleteUpwards(text, key string) (string, error) {
	if !gjson.Get(text, key).Exists() {
		return text, nil
	}
	text, err := sjson.Delete(text, key)
	if parent, _, _ := strings.Cut(key, "."); err == nil && len(gjson.Get(text, parent).Map()) == 0 {
		return sjson.Delete(text, parent)
	}
	return text, err
}

func hookUp(text, program, address string) (_ string, err error) {
	for _, event := range events {
		key := "hooks." + event
		present := gjson.Get(text, key)
		if all := gjson.Get(text, "hooks"); (present.Exists() && !present.IsArray()) || (all.Exists() && !all.IsObject()) {
			return "", fmt.Errorf("its %s is not a list, so nothing was changed", key)
		}
		groups, place := withoutOurs(present.Array())
		if address != "" {
			ours, _ := json.Marshal(groupFor(event, program, address)) // plain strings cannot fail
			groups = slices.Insert(groups, place, string(ours))
		}
		if len(groups) > 0 {
			text, err = sjson.SetRaw(text, key, "["+strings.Join(groups, ",")+"]")
		} else if len(present.Array()) > 0 {
			text, err = deleteUpwards(text, key)
		}
		if err != nil {
			return "", err
		}
	}
	return text, nil
}

// withoutOurs returns an event's other groups, and the place among them that ours had.
func withoutOurs(groups []gjson.Result) (others []string, place int) {
	place = -1
	for _, one := range groups {
		handlers := one.Get("hooks").Array()
		var kept []string
		for _, handler := range handlers {
			if _, _, ours := ourHook(handler.Get("command").String()); !ours {
				kept = append(kept, handler.Raw)
			}
		}
		switch {
		case len(kept) == len(handlers):
			others = append(others, one.Raw)
		case len(kept) > 0:
			rest, _ := sjson.SetRaw(one.Raw, "hooks", "["+strings.Join(kept, ",")+"]")
			others = append(others, rest)
		default:
			place = len(others)
		}
	}
	if place < 0 {
		place = len(others)
	}
	return others, place
}

// Apply writes the file, through a link if it is one, and with the permissions that it had.
func (e Edit) Apply(mode fs.FileMode) error {
	name := e.File
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	if info, err := os.Stat(name); err == nil {
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
		return err
	}
	return client.ReplaceFile(name, e.After, mode)
}
