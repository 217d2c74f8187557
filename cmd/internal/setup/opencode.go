package setup

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"whiteboard/cmd/internal/client"
)

// openCode is OpenCode.
type openCode struct{}

const (
	openCodeServerKey = "mcp." + serverName
	// openCodeTimeout, in milliseconds, is OpenCode's default. It starts anew with each sign of progress, which a waiting call sends more often.
	openCodeTimeout = 60_000
)

func (openCode) Name() string  { return "opencode" }
func (openCode) Title() string { return "OpenCode" }

func (openCode) Snippet(target Target) (text, note string) {
	command, _ := json.Marshal(target.bridgeCommand()) // Strings cannot fail.
	const layout = "{\n  \"mcp\": {\n    \"whiteboard\": {\"type\": \"local\", \"command\": %s}\n  }\n}"
	return fmt.Sprintf(layout, command), "Merge this into ~/.config/opencode/opencode.json, or run this again with --install, which adds a plugin too:"
}

func (openCode) AfterInstall() string {
	return "The server's tools run without asking.\n" + serverMustRun
}

// openCodePlaces are where OpenCode looks for a user's settings. In each list, a later one wins.
type openCodePlaces struct {
	dirs, files []string
	// newFile is where settings go if there are none yet, or a variable names a place for them.
	newFile string
}

func findOpenCodePlaces() (openCodePlaces, error) {
	home, err := os.UserHomeDir()
	global := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "opencode")
	places := openCodePlaces{dirs: []string{global}, newFile: filepath.Join(global, "opencode.json")}
	places.files = append([]string{filepath.Join(global, "config.json")}, openCodeFilesIn(global)...)
	if file := os.Getenv("OPENCODE_CONFIG"); file != "" {
		places.files = append(places.files, file)
		places.newFile = file
	}
	if dir := os.Getenv("OPENCODE_CONFIG_DIR"); dir != "" && filepath.Clean(dir) != global {
		places.dirs = append(places.dirs, dir)
		places.files = append(places.files, openCodeFilesIn(dir)...)
		places.newFile = filepath.Join(dir, "opencode.json")
	}
	return places, err
}

func openCodeFilesIn(dir string) []string {
	return []string{filepath.Join(dir, "opencode.json"), filepath.Join(dir, "opencode.jsonc")}
}

// read returns each file once, whether or not it exists.
func (p openCodePlaces) read() ([]*commentedFile, error) {
	var files []*commentedFile
	for i, name := range p.files {
		if slices.Contains(p.files[i+1:], name) {
			continue
		}
		file, err := readCommented(name)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// fileForServer returns the file that has our entry, or else the best one to take it.
func (p openCodePlaces) fileForServer(files []*commentedFile) *commentedFile {
	if registering := lastWith(files, openCodeServerKey); registering != nil {
		return registering
	}
	var chosen *commentedFile
	for _, file := range files {
		isCommentedTwin := file.name == p.newFile+"c" && file.before != nil
		if file.name == p.newFile || isCommentedTwin {
			chosen = file
		}
	}
	return chosen
}

var openCodeVariable = regexp.MustCompile(`\{(env|file):([^}]+)\}`)

// openCodeEntry returns our entry in a file, with {env:NAME} and {file:PATH} filled in as OpenCode does.
func openCodeEntry(file *commentedFile) client.Registration {
	expand := func(variable string) string {
		parts := openCodeVariable.FindStringSubmatch(variable)
		kind, name := parts[1], parts[2]
		if kind == "env" {
			return os.Getenv(name)
		}
		if inHome, isInHome := strings.CutPrefix(name, "~/"); isInHome {
			home, _ := os.UserHomeDir()
			name = filepath.Join(home, inHome)
		} else if !filepath.IsAbs(name) {
			name = filepath.Join(filepath.Dir(file.name), name)
		}
		content, _ := os.ReadFile(name) // OpenCode names a file that it cannot read.
		return strings.TrimSpace(string(content))
	}
	return client.OpenCodeRegistration(file.get(openCodeServerKey), func(text string) string {
		return openCodeVariable.ReplaceAllStringFunc(text, expand)
	})
}

func (openCode) Install(target Target) ([]Edit, error) {
	places, err := findOpenCodePlaces()
	if err != nil {
		return nil, err
	}
	files, err := places.read()
	if err != nil {
		return nil, err
	}
	settings := places.fileForServer(files)
	if err := setOpenCodeServer(settings, target); err != nil {
		return nil, fmt.Errorf("%s: %w", settings.name, err)
	}
	setOpenCodePermissions(files, cmp.Or(lastWith(files, permissionKey), settings), openCodeEntry(settings).HasWorkspaceTools())
	return openCodeEdits(places, files, openCodePluginFor(target))
}

func setOpenCodeServer(settings *commentedFile, target Target) error {
	const key = openCodeServerKey
	settings.expectObjects("mcp", key)
	entry := openCodeEntry(settings)
	isOurs, err := target.isOwnedBy(entry)
	if err != nil {
		return err
	}
	switch {
	case !isOurs: // It is dropped whole, because its headers may hold another server's secrets.
		settings.delete(key)
		settings.set(key+".type", "remote")
		settings.set(key+".url", target.endpoint())
	case isPlainBridge(entry) && !settings.get(key+".environment").Exists():
		// A bridge would lend one agent's token to another, since a call does not say whose it is.
		settings.delete(key + ".command")
		settings.set(key+".type", "remote")
		settings.set(key+".url", target.endpoint())
	case entry.IsBridge():
		settings.set(key+".command.0", target.Program)
	case entry.LacksEndpoint():
		settings.set(key+".url", target.endpoint())
	}
	if hasShortOpenCodeTimeout(settings) {
		settings.set(key+".timeout", openCodeTimeout)
	}
	if settings.turnsOff(key + ".enabled") {
		settings.set(key+".enabled", true)
	}
	return nil
}

func hasShortOpenCodeTimeout(settings *commentedFile) bool {
	timeout := settings.get(openCodeServerKey + ".timeout")
	if !timeout.Exists() {
		timeout = settings.get("experimental.mcp_timeout")
	}
	return timeout.Exists() && timeout.Int() < openCodeTimeout
}

func (openCode) Remove() ([]Edit, error) {
	places, err := findOpenCodePlaces()
	if err != nil {
		return nil, err
	}
	files, err := places.read()
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		file.deleteWithEmptyParent(openCodeServerKey)
		removeOpenCodePermissions(file)
	}
	return openCodeEdits(places, files, nil)
}

// openCodeEdits returns the edits of the settings and of the plugin, which is removed if it is nil.
func openCodeEdits(places openCodePlaces, files []*commentedFile, plugin []byte) ([]Edit, error) {
	var all []Edit
	for _, file := range files {
		edits, err := file.edits()
		if err != nil {
			return nil, err
		}
		all = append(all, edits...)
	}
	edits, err := openCodePluginEdits(places.dirs, plugin)
	return append(all, edits...), err
}
