package setup

import (
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"whiteboard/cmd/internal/hooks"
)

const allowKey = "permissions.allow"

// ClaudeAllowRules returns a rule for each of the server's tools. One rule for the
// whole server would also allow the workspace tools of a bridge that has its name.
func ClaudeAllowRules() []string { return servedTools(hooks.ToolPrefix) }

// addAllowRules returns the JSON text with those of our rules that it lacks, after the user's own.
func addAllowRules(text string) (string, error) {
	parent := gjson.Get(text, "permissions")
	existing := gjson.Get(text, allowKey)
	parentIsValid := !parent.Exists() || parent.IsObject()
	existingIsValid := !existing.Exists() || existing.IsArray()
	if !parentIsValid || !existingIsValid {
		return "", errors.New("its " + allowKey + " is not a list, so nothing was changed")
	}
	var rules []string
	for _, rule := range existing.Array() {
		rules = append(rules, rule.Raw)
	}
	for _, ours := range ClaudeAllowRules() {
		isThere := slices.ContainsFunc(existing.Array(), func(rule gjson.Result) bool { return rule.String() == ours })
		if !isThere {
			rules = append(rules, strconv.Quote(ours))
		}
	}
	return sjson.SetRaw(text, allowKey, jsonList(rules))
}

// removeAllowRules returns the JSON text without our rules. Every other rule is kept.
func removeAllowRules(text string) (string, error) {
	ours := ClaudeAllowRules()
	existing := gjson.Get(text, allowKey).Array()
	var kept []string
	for _, rule := range existing {
		if !slices.Contains(ours, rule.String()) {
			kept = append(kept, rule.Raw)
		}
	}
	switch len(kept) {
	case len(existing):
		return text, nil
	case 0:
		return deleteWithEmptyParent(text, allowKey)
	}
	return sjson.SetRaw(text, allowKey, jsonList(kept))
}

// ruleCovers reports whether a permission rule applies to a tool. A rule names a tool, a pattern of tools or a server.
func ruleCovers(rule, tool string) bool {
	matches, _ := path.Match(rule, tool) // What is no pattern matches nothing.
	return matches || (strings.HasPrefix(rule, "mcp__") && strings.HasPrefix(tool, rule+"__"))
}
