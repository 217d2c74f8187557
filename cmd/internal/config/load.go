package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"gopkg.in/yaml.v3"

	"whiteboard/storage"
)

// LocalFile is the file that `whiteboard serve` looks for in its working folder.
const LocalFile = "config.yaml"

// Sources is where settings come from, besides the environment.
type Sources struct {
	// File is a file that was named outright.
	File string
	// TryLocalFile reads LocalFile instead, if that is there and is Whiteboard's.
	TryLocalFile bool
	// Flags holds the flags that were given, by name.
	Flags map[string]string
}

// Load returns the settings, or one line that says what is wrong with them.
func Load(sources Sources) (*Config, error) {
	c := Defaults()
	if err := c.readFile(sources); err != nil {
		return nil, err
	}
	for _, setting := range c.Settings() {
		source := "--" + setting.Flag
		given, flagged := sources.Flags[setting.Flag]
		if !flagged {
			source = setting.Env
			given = os.Getenv(setting.Env)
		}
		if given == "" && !flagged {
			continue
		}
		if err := setting.Value.Set(given); err != nil {
			return nil, fmt.Errorf("%s is %q; it %w", source, given, err)
		}
	}
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(c.Store.Path, "~/") {
		c.Store.Path = filepath.Join(home, c.Store.Path[2:])
	}
	c.PublicURL = strings.TrimSuffix(c.PublicURL, "/")
	return c, c.validate()
}

func (c *Config) readFile(sources Sources) error {
	guessed := sources.File == ""
	if guessed && !sources.TryLocalFile {
		return nil
	}
	name := cmp.Or(sources.File, LocalFile)
	data, err := os.ReadFile(name)
	if guessed && errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	var document yaml.Node
	_, err = storage.UnmarshalSettings(data, &document)
	isOurs := hasOurKey(&document) || (err != nil && mentionsOurKey(data))
	if guessed && !isOurs {
		return nil
	}
	if err != nil {
		return fmt.Errorf("%s %w", name, err)
	}
	defaultPath := c.Store.Path
	if err := c.apply(&document, "", map[string]bool{}); err != nil {
		return fmt.Errorf("%s, %w", name, err)
	}
	c.File = name
	c.warnOfCuts(data)
	for _, path := range []*string{&c.Store.Path, &c.TLSCert, &c.TLSKey} {
		if *path != "" && *path != defaultPath && !filepath.IsAbs(*path) && !strings.HasPrefix(*path, "~/") {
			*path = filepath.Join(filepath.Dir(name), *path)
		}
	}
	return nil
}

// warnOfCuts passes over a group such as "server: #later", which has no value to lose.
func (c *Config) warnOfCuts(data []byte) {
	for _, cut := range storage.FindCuts(data) {
		if slices.ContainsFunc(c.Settings(), func(setting Setting) bool { return setting.Key == cut.Key }) {
			c.Warnings = append(c.Warnings, cut.String())
		}
	}
}

// hasOurKey tells Whiteboard's file from that of another program.
func hasOurKey(document *yaml.Node) bool {
	for pair := range slices.Chunk(document.Content, 2) {
		if pair[0].Value == "whiteboard" {
			return true
		}
	}
	return false
}

// mentionsOurKey does the same for a file that cannot be read, so that a mistake
// in ours is reported. It looks past NULs, which a file in UTF-16 is full of.
func mentionsOurKey(data []byte) bool {
	text := strings.ReplaceAll(string(data), "\x00", "")
	return strings.Contains("\n"+text, "\nwhiteboard:")
}

func (c *Config) apply(mapping *yaml.Node, prefix string, seen map[string]bool) error {
	settings := c.Settings()
	for pair := range slices.Chunk(mapping.Content, 2) {
		key := prefix + strings.ReplaceAll(strings.ToLower(pair[0].Value), "-", "_")
		node := pair[1]
		at := slices.IndexFunc(settings, func(setting Setting) bool { return setting.Key == key })
		isGroup := slices.ContainsFunc(settings, func(setting Setting) bool { return strings.HasPrefix(setting.Key, key+".") })
		var err error
		switch {
		case at < 0 && !isGroup:
			err = fmt.Errorf("%s is not a setting; the closest is %s", key, closest(key, settings))
		case node.Tag == "!!null":
		case isGroup && node.Kind == yaml.MappingNode:
			if err := c.apply(node, key+".", seen); err != nil {
				return err
			}
		case isGroup:
			err = fmt.Errorf("%s must hold settings, each indented on a line of its own", key)
		case seen[key]:
			err = fmt.Errorf("%s is set twice", key)
		default:
			seen[key] = true
			err = set(settings[at], node)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", pair[0].Line, err)
		}
	}
	return nil
}

func set(setting Setting, node *yaml.Node) error {
	given := node.Value
	if node.Kind == yaml.SequenceNode && setting.Value.Type() == "list" {
		var items []string
		if node.Decode(&items) != nil {
			return fmt.Errorf("%s must be a list of names", setting.Key)
		}
		given = strings.Join(items, ",")
	} else if node.Kind != yaml.ScalarNode {
		return fmt.Errorf("%s must be one value; put it in quotes if it has brackets", setting.Key)
	}
	if err := setting.Value.Set(given); err != nil {
		return fmt.Errorf("%s is %q; it %w", setting.Key, given, err)
	}
	return nil
}

func closest(key string, settings []Setting) string {
	leaf := func(key string) string { return key[strings.LastIndexByte(key, '.')+1:] }
	return slices.MinFunc(settings, func(a, b Setting) int {
		return levenshtein.ComputeDistance(leaf(key), leaf(a.Key)) - levenshtein.ComputeDistance(leaf(key), leaf(b.Key))
	}).Key
}
