package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"whiteboard/sections"
	"whiteboard/storage"
)

// SettingsFile is a repository's tracked settings. It holds no secret and no address.
const SettingsFile = ".whiteboard.yaml"

// Guard says what a hook does before an edit of cited lines, or under another member's claim.
type Guard string

// The choices.
const (
	GuardHold Guard = "hold"
	GuardTell Guard = "tell"
	GuardOff  Guard = "off"
)

// readGuard takes YAML's words for yes and no too, since a tool may write "off" back as false.
func readGuard(written string) (Guard, error) {
	switch strings.ToLower(strings.TrimSpace(written)) {
	case "", "hold", "on", "true", "yes":
		return GuardHold, nil
	case "tell":
		return GuardTell, nil
	case "off", "false", "no":
		return GuardOff, nil
	}
	return GuardHold, fmt.Errorf("%s has guard: %.40q; write hold, tell or off", SettingsFile, written)
}

// Settings is the content of SettingsFile.
type Settings struct {
	Archive string
	// Repository is the repository's name in pins.
	Repository string
	// Record lists the folders that hold decision records and exported posts, as they were written.
	Record []string
	// RecordErr says why Record is empty, if it was written in another shape.
	RecordErr error
	Guard     Guard
	Checks    map[string]Command
	// unknown holds the keys that are no setting, with their values.
	unknown  map[string]yaml.Node
	guardErr error
}

// Settings reads the repository's settings, which are empty if it has none.
// The archive is returned even if a check is refused.
func (w *Workspace) Settings() (Settings, error) {
	data, err := os.ReadFile(filepath.Join(w.Root, SettingsFile))
	if errors.Is(err, fs.ErrNotExist) {
		return Settings{Guard: GuardHold}, nil
	}
	if err != nil {
		return Settings{Guard: GuardHold}, err
	}
	return parseSettings(data)
}

func parseSettings(data []byte) (Settings, error) {
	var file struct {
		Archive    string               `yaml:"archive"`
		Repository yaml.Node            `yaml:"repository"`
		Record     yaml.Node            `yaml:"record"`
		Guard      yaml.Node            `yaml:"guard"`
		Checks     map[string]yaml.Node `yaml:"checks"`
		Unknown    map[string]yaml.Node `yaml:",inline"`
	}
	source, err := storage.UnmarshalSettings(data, &file)
	settings := Settings{Archive: sections.Slug(file.Archive), Checks: map[string]Command{}, unknown: file.Unknown}
	settings.Repository = sections.Slug(file.Repository.Value)
	settings.Record, settings.RecordErr = readFolders(&file.Record)
	settings.Guard, settings.guardErr = readGuard(file.Guard.Value)
	if err != nil {
		return settings, fmt.Errorf("%s %w", SettingsFile, err)
	}
	for _, name := range slices.Sorted(maps.Keys(file.Checks)) {
		node := file.Checks[name]
		settings.Checks[name], err = readCommand(source, &node)
		if err != nil {
			return settings, fmt.Errorf("%s, line %d, check %q: %w", SettingsFile, node.Line, name, err)
		}
	}
	return settings, nil
}

// readFolders takes a list, or one folder by itself.
func readFolders(node *yaml.Node) ([]string, error) {
	items := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		items = node.Content
	}
	var folders []string
	for _, item := range items {
		switch {
		case item.ShortTag() == "!!null":
		case item.Kind == yaml.ScalarNode:
			folders = append(folders, item.Value)
		default:
			return nil, fmt.Errorf("%s, line %d: record is no list of folders; write it like record: [docs/adr]", SettingsFile, item.Line)
		}
	}
	return folders, nil
}

// Warnings names the keys that are no setting, a guard that is none of the choices, and a record that is no list.
func (s Settings) Warnings() []string {
	var warnings []string
	if s.RecordErr != nil {
		warnings = append(warnings, s.RecordErr.Error())
	}
	if s.guardErr != nil {
		warnings = append(warnings, s.guardErr.Error())
	}
	for _, key := range slices.Sorted(maps.Keys(s.unknown)) {
		warnings = append(warnings, fmt.Sprintf("%s has the key %q, but its only settings are archive, repository, record, guard and checks", SettingsFile, key))
	}
	return warnings
}

// checkNotHidden returns an error if the file seems to define a check where it
// is not read, so that no preset runs in that check's place.
func (s Settings) checkNotHidden(name string) error {
	if _, defined := s.Checks[name]; defined {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(s.Checks)) {
		if strings.EqualFold(key, name) {
			return fmt.Errorf("%s has a check %q, but the task names %q; spell them alike", SettingsFile, key, name)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(s.unknown)) {
		value := s.unknown[key]
		if strings.EqualFold(key, name) || holdsKey(&value, name) {
			return fmt.Errorf("%s has the key %q, which is no setting; indent the check %q under the key checks", SettingsFile, key, name)
		}
	}
	return nil
}

// holdsKey reports whether a mapping at any depth of a node has a key.
func holdsKey(node *yaml.Node, key string) bool {
	for i, child := range node.Content {
		isKey := node.Kind == yaml.MappingNode && i%2 == 0
		if (isKey && strings.EqualFold(child.Value, key)) || holdsKey(child, key) {
			return true
		}
	}
	return false
}
