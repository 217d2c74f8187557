package setup

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

//go:embed opencode_plugin.js
var openCodePluginSource []byte

// pluginCommand matches the line of the plugin that says how to run the hook.
var pluginCommand = regexp.MustCompile(`(?m)^const command = (\[.*\])`)

// pluginMark is in every version of the plugin.
const pluginMark = "// Whiteboard's plugin for OpenCode."

func pluginFileIn(dir string) string { return filepath.Join(dir, "plugins", "whiteboard.js") }

func openCodePluginFor(target Target) []byte {
	command, _ := json.Marshal([]string{target.Program, "hook", "--client", "opencode", "--url", target.Address}) // Strings cannot fail.
	return pluginCommand.ReplaceAllLiteral(openCodePluginSource, append([]byte("const command = "), command...))
}

// targetOfPlugin returns what a plugin was written for, or nothing if it does not say.
func targetOfPlugin(plugin []byte) Target {
	var command []string
	if parts := pluginCommand.FindSubmatch(plugin); parts == nil || json.Unmarshal(parts[1], &command) != nil || len(command) == 0 {
		return Target{}
	}
	return Target{Program: command[0], Address: command[len(command)-1]}
}

// openCodePluginEdits returns the edits that leave a plugin in the last of some folders, and in no other. A nil plugin is left in none.
func openCodePluginEdits(dirs []string, plugin []byte) ([]Edit, error) {
	var edits []Edit
	for i, dir := range dirs {
		edit := Edit{File: pluginFileIn(dir)}
		if i == len(dirs)-1 {
			edit.After = plugin
		}
		var err error
		edit.Before, err = os.ReadFile(edit.File)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		isForeign := len(edit.Before) > 0 && !bytes.Contains(edit.Before, []byte(pluginMark))
		if isForeign && edit.After != nil {
			return nil, fmt.Errorf("%s was not written by setup, so nothing was changed; move it away first", edit.File)
		}
		if !isForeign && !bytes.Equal(edit.Before, edit.After) {
			edits = append(edits, edit)
		}
	}
	return edits, nil
}
