package setup

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"whiteboard/cmd/internal/bridge"
	"whiteboard/cmd/internal/hooks"
)

// permissionKey holds one action for all tools, or an object of patterns and their actions.
const permissionKey = "permission"

// The actions of OpenCode that setup writes.
const (
	actionAllow = "allow"
	actionAsk   = "ask"
)

// permissionRule is what OpenCode does about the tools whose names match a pattern.
type permissionRule struct{ pattern, action string }

// isAboutUs reports whether a person wrote the rule for our tools in particular.
func (r permissionRule) isAboutUs() bool { return strings.HasPrefix(r.pattern, serverName) }

// ruleFor returns the last rule of some files that matches a tool. Without one, OpenCode allows the tool.
func ruleFor(files []*commentedFile, tool string) permissionRule {
	var rules []permissionRule
	for _, file := range files {
		file.get(permissionKey).ForEach(func(key, value gjson.Result) bool {
			rule := permissionRule{pattern: "*", action: value.String()}
			if key.Exists() {
				rule.pattern = key.String()
			}
			if value.IsObject() {
				rule.action = value.Get(`\*`).String()
			}
			// A pattern keeps the place that it had in an earlier file.
			if at := slices.IndexFunc(rules, func(earlier permissionRule) bool { return earlier.pattern == rule.pattern }); at >= 0 {
				rules[at] = rule
			} else {
				rules = append(rules, rule)
			}
			return true
		})
	}
	for _, rule := range slices.Backward(rules) {
		if matchesTool(rule.pattern, tool) && rule.action != "" {
			return rule
		}
	}
	return permissionRule{pattern: "*", action: actionAllow}
}

var wildcards = strings.NewReplacer(`\*`, ".*", `\?`, ".")

func matchesTool(pattern, tool string) bool {
	matches, _ := regexp.MatchString("^"+wildcards.Replace(regexp.QuoteMeta(pattern))+"$", tool)
	return matches
}

// isOffered reports whether a model may be shown a tool. The switches under tools are OpenCode's older way to deny one.
func isOffered(files []*commentedFile, tool string) bool {
	isOn := true
	for _, file := range files {
		file.get("tools").ForEach(func(pattern, value gjson.Result) bool {
			if matchesTool(pattern.String(), tool) {
				isOn = value.Bool()
			}
			return true
		})
	}
	rule := ruleFor(files, tool)
	isDenied := rule.action == "deny" && rule.isAboutUs()
	return isOn && !isDenied
}

// toolsToAllow returns the server's tools that a general rule holds back.
func toolsToAllow(files []*commentedFile) []string {
	return slices.DeleteFunc(servedTools(hooks.OpenCodeToolPrefix), func(tool string) bool {
		rule := ruleFor(files, tool)
		return rule.action == actionAllow || rule.isAboutUs()
	})
}

// workspaceToolsAllowed returns the bridge's workspace tools that OpenCode would run unasked.
func workspaceToolsAllowed(files []*commentedFile) []string {
	var allowed []string
	for _, name := range bridge.WorkspaceToolNames() {
		if tool := hooks.OpenCodeToolPrefix + name; ruleFor(files, tool).action == actionAllow {
			allowed = append(allowed, tool)
		}
	}
	return allowed
}

// setOpenCodePermissions adds to one of the files the rules that all of them lack.
func setOpenCodePermissions(files []*commentedFile, settings *commentedFile, hasWorkspaceTools bool) {
	add := func(tool, action string) {
		if forAll := settings.get(permissionKey); forAll.Type == gjson.String {
			settings.set(permissionKey, map[string]string{"*": forAll.String()})
		}
		settings.expectObjects(permissionKey)
		settings.set(permissionKey+"."+tool, action)
	}
	for _, tool := range toolsToAllow(files) {
		add(tool, actionAllow)
	}
	if hasWorkspaceTools {
		for _, tool := range workspaceToolsAllowed(files) {
			add(tool, actionAsk)
		}
	}
}

// removeOpenCodePermissions takes out the rules that setOpenCodePermissions can add.
func removeOpenCodePermissions(settings *commentedFile) {
	remove := func(tool, action string) {
		if key := permissionKey + "." + tool; settings.get(key).String() == action {
			settings.deleteWithEmptyParent(key)
		}
	}
	for _, tool := range servedTools(hooks.OpenCodeToolPrefix) {
		remove(tool, actionAllow)
	}
	for _, name := range bridge.WorkspaceToolNames() {
		remove(hooks.OpenCodeToolPrefix+name, actionAsk)
	}
}
