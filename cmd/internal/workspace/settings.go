package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"gopkg.in/yaml.v3"

	"whiteboard/sections"
	"whiteboard/storage"
)

// SettingsFile is a repository's tracked settings. It holds no secret and no address.
const SettingsFile = ".whiteboard.yaml"

// Settings is the content of SettingsFile.
type Settings struct {
	Archive string             `yaml:"archive"`
	Checks  map[string]Command `yaml:"checks"`
}

// Settings reads the repository's settings, which are empty if it has none.
func (w *Workspace) Settings() (Settings, error) {
	var settings Settings
	data, err := os.ReadFile(filepath.Join(w.Root, SettingsFile))
	if errors.Is(err, fs.ErrNotExist) {
		return settings, nil
	}
	if err != nil {
		return settings, err
	}
	if err := storage.UnmarshalYAML(data, &settings); err != nil {
		return settings, fmt.Errorf("%s %w", SettingsFile, err)
	}
	settings.Archive = sections.Slug(settings.Archive)
	return settings, nil
}

// Command is a program and its arguments. No shell is involved.
type Command []string

// UnmarshalYAML accepts a list of words, or one string that needs no shell.
func (c *Command) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.ScalarNode {
		return node.Decode((*[]string)(c))
	}
	if strings.ContainsAny(node.Value, "|&;<>$*\"'`") {
		return fmt.Errorf("line %d: a check is a list of words, and no shell runs it; for a shell, write [sh, -c, \"…\"]", node.Line)
	}
	*c = strings.Fields(node.Value)
	return nil
}
