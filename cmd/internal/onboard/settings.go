package onboard

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/workspace"
	"whiteboard/rooms/reason"
	"whiteboard/storage"
)

// setting is a key of the settings file, with its value as YAML on one line.
type setting struct{ key, value string }

func (s setting) String() string { return s.key + ": " + s.value }

func newSetting[V string | []string](key string, value V) setting {
	var node yaml.Node
	_ = node.Encode(value) // strings cannot fail
	node.Style |= yaml.FlowStyle
	text, _ := yaml.Marshal(&node)
	return setting{key, strings.TrimSpace(string(text))}
}

// settingsEdit is the settings file's next content.
type settingsEdit struct {
	file    string
	mode    fs.FileMode
	content []byte
}

// planEdit returns the edit that adds some settings to a worktree's file, or nil if there are none.
func planEdit(worktree *workspace.Workspace, added []setting) (*settingsEdit, error) {
	if len(added) == 0 {
		return nil, nil
	}
	var lines []string
	for _, one := range added {
		lines = append(lines, one.String())
	}
	refusal := reason.SettingsNotEditable.Refuse(reason.Facts{Example: strings.Join(lines, "\n")})
	edit := &settingsEdit{file: filepath.Join(worktree.Root, workspace.SettingsFile), mode: 0o644}
	if info, err := os.Lstat(edit.file); err == nil {
		if !info.Mode().IsRegular() {
			return nil, refusal
		}
		edit.mode = info.Mode().Perm()
	}
	data, err := os.ReadFile(edit.file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	content, ok := addSettings(data, added)
	if !ok {
		return nil, refusal
	}
	edit.content = content
	return edit, nil
}

func (e *settingsEdit) apply() error { return client.ReplaceFile(e.file, e.content, e.mode) }

// addSettings returns a file with some settings added, and every byte that it had. It fails if it finds no way.
func addSettings(data []byte, added []setting) ([]byte, bool) {
	body := bytes.TrimPrefix(data, []byte("\uFEFF"))
	byteOrderMark := string(data[:len(data)-len(body)])
	text := string(body)
	for _, one := range added {
		ways := waysToAdd(text, one)
		good := slices.IndexFunc(ways, func(after string) bool { return addsOnly(text, after, one) })
		if good < 0 {
			return nil, false
		}
		text = ways[good]
	}
	return []byte(byteOrderMark + text), true
}

// waysToAdd returns texts that may be text with a setting added, the most natural first.
func waysToAdd(text string, added setting) []string {
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	ended := text
	if text != "" && !strings.HasSuffix(text, "\n") {
		ended += newline
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return nil
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return []string{ended + added.String() + newline}
	}
	mapping := document.Content[0]
	for pair := range slices.Chunk(mapping.Content, 2) {
		if key := pair[0]; key.Value == added.key { // it has no value yet
			return []string{insertAt(text, key.Line, key.Column+len(added.key+":"), " "+added.value)}
		}
	}
	if mapping.Style&yaml.FlowStyle != 0 {
		return []string{insertAt(text, mapping.Line, mapping.Column+len("{"), added.String()+", ")}
	}
	line := strings.Repeat(" ", mapping.Column-1) + added.String() + newline
	return []string{ended + line, insertAt(text, mapping.Line, 1, line)}
}

// insertAt inserts before a character. Lines and columns count from 1.
func insertAt(text string, line, column int, inserted string) string {
	lines := strings.SplitAfter(text, "\n")
	if line > len(lines) {
		return text
	}
	characters := []rune(lines[line-1])
	at := min(column-1, len(characters))
	lines[line-1] = string(characters[:at]) + inserted + string(characters[at:])
	return strings.Join(lines, "")
}

// addsOnly reports whether after means what before did, and one setting more.
func addsOnly(before, after string, added setting) bool {
	wanted, beforeErr := valuesOf(before)
	addition, addedErr := valuesOf(added.String())
	got, afterErr := valuesOf(after)
	maps.Copy(wanted, addition)
	return errors.Join(beforeErr, addedErr, afterErr) == nil && reflect.DeepEqual(got, wanted)
}

// valuesOf returns all that a file says, whether or not it is a setting.
func valuesOf(text string) (map[string]any, error) {
	var read map[string]any
	_, err := storage.UnmarshalSettings([]byte(text), &read)
	values := map[string]any{}
	maps.Copy(values, read)
	return values, err
}
