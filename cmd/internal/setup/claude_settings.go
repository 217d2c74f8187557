package setup

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// settingsFile is one of Claude Code's files of hooks, permissions and plugins.
type settingsFile struct {
	scopeName, path string
	// text is empty if the file cannot be read, and err then says why.
	text string
	err  error
}

// claudeSettings are the files that apply to a project. Each overrides those before it.
type claudeSettings []settingsFile

func readClaudeSettings(root string) claudeSettings {
	local := Scope{Name: "local", Settings: filepath.Join(root, ".claude", "settings.local.json")}
	var files claudeSettings
	for _, scope := range append(scopesOf(root), local) {
		text, err := readObject(scope.Settings)
		files = append(files, settingsFile{scopeName: scope.Name, path: scope.Settings, text: text, err: err})
	}
	return files
}

// ourHooks returns our hooks for some events.
func (files claudeSettings) ourHooks(events ...string) []installedHook {
	var installed []installedHook
	for _, file := range files {
		installed = append(installed, findOurHooks(file.scopeName, file.text, events)...)
	}
	return installed
}

// findRule returns a rule that covers a tool and its file, from the list allow, ask or deny.
func (files claudeSettings) findRule(list, tool string) (rule, path string, found bool) {
	for _, file := range files {
		for _, rule := range gjson.Get(file.text, "permissions."+list).Array() {
			if ruleCovers(rule.String(), tool) {
				return rule.String(), file.path, true
			}
		}
	}
	return "", "", false
}

// restricts reports whether the user has chosen to be asked about a tool, or to deny it. That overrides an allow rule.
func (files claudeSettings) restricts(tool string) bool {
	_, _, asks := files.findRule("ask", tool)
	_, _, denies := files.findRule("deny", tool)
	return asks || denies
}

// enablePlugin reports whether our plugin is enabled, from a marketplace of any name.
func (files claudeSettings) enablePlugin() bool {
	enabled := false
	for _, file := range files {
		for id, value := range gjson.Get(file.text, "enabledPlugins").Map() {
			if strings.HasPrefix(id, pluginName+"@") {
				enabled = value.Bool()
			}
		}
	}
	return enabled
}

// disablingHooks returns the file whose word counts, if it turns all hooks off. Otherwise it returns "".
func (files claudeSettings) disablingHooks() string {
	for _, file := range slices.Backward(files) {
		setting := gjson.Get(file.text, "disableAllHooks")
		if setting.Bool() {
			return file.path
		}
		if setting.Exists() {
			break
		}
	}
	return ""
}
