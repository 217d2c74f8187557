package setup

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"whiteboard/cmd/internal/hooks"
	"whiteboard/rooms"
)

// hookEvents are the events of Claude Code that run `whiteboard hook`.
var hookEvents = []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SubagentStop", "SessionEnd"}

// hookGroup is one item of an event's list in Claude Code's settings.
type hookGroup struct {
	Matcher string        `json:"matcher,omitempty"`
	Hooks   []hookHandler `json:"hooks"`
}

type hookHandler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	// Timeout is in seconds.
	Timeout       int    `json:"timeout"`
	AsyncRewake   bool   `json:"asyncRewake,omitempty"`
	RewakeMessage string `json:"rewakeMessage,omitempty"`
	RewakeSummary string `json:"rewakeSummary,omitempty"`
}

// ourGroup returns the hooks that this program needs for an event.
func ourGroup(event, program, address string) hookGroup {
	const secondsInADay = 24 * 60 * 60
	// With exec, the hook's parent process is the client, so the hook can see when the client ends.
	command := fmt.Sprintf("exec %s hook --url %s", rooms.ShellQuote(program), rooms.ShellQuote(address))
	group := hookGroup{Hooks: []hookHandler{{Type: "command", Command: command, Timeout: 30}}}
	switch event {
	case "PreToolUse":
		group.Matcher = hooks.ToolPrefix + ".*|" + strings.Join(hooks.EditingTools, "|")
	case "Stop":
		group.Hooks = append(group.Hooks, hookHandler{
			Type:          "command",
			Command:       command + " --wait",
			Timeout:       secondsInADay,
			AsyncRewake:   true,
			RewakeMessage: "Something has arrived for you.",
			RewakeSummary: "Whiteboard has something for you",
		})
	}
	return group
}

// setHooks returns the JSON text with our hooks in place of any that it had.
// An empty address removes them. All other hooks are kept.
func setHooks(text, program, address string) (string, error) {
	for _, event := range hookEvents {
		var err error
		text, err = setEventHooks(text, event, program, address)
		if err != nil {
			return "", err
		}
	}
	return text, nil
}

func setEventHooks(text, event, program, address string) (string, error) {
	key := "hooks." + event
	parent := gjson.Get(text, "hooks")
	existing := gjson.Get(text, key)
	parentIsValid := !parent.Exists() || parent.IsObject()
	existingIsValid := !existing.Exists() || existing.IsArray()
	if !parentIsValid || !existingIsValid {
		return "", fmt.Errorf("its %s is not a list, so nothing was changed", key)
	}
	groups, ourPosition := withoutOurHooks(existing.Array())
	if address != "" {
		ours, _ := json.Marshal(ourGroup(event, program, address)) // Strings and numbers cannot fail.
		groups = slices.Insert(groups, ourPosition, string(ours))
	}
	switch {
	case len(groups) > 0:
		return sjson.SetRaw(text, key, jsonList(groups))
	case len(existing.Array()) > 0: // The list held only our hooks.
		return deleteWithEmptyParent(text, key)
	}
	return text, nil
}

// withoutOurHooks returns an event's groups as JSON, with our hooks taken out.
// It also returns the position that our group had, or the end if there was none.
func withoutOurHooks(groups []gjson.Result) (others []string, ourPosition int) {
	ourPosition = -1
	for _, group := range groups {
		handlers := group.Get("hooks").Array()
		var kept []string
		for _, handler := range handlers {
			if _, isOurs := parseOurHook(handler.Get("command").String()); !isOurs {
				kept = append(kept, handler.Raw)
			}
		}
		switch {
		case len(kept) == len(handlers):
			others = append(others, group.Raw)
		case len(kept) > 0:
			rest, _ := sjson.SetRaw(group.Raw, "hooks", jsonList(kept))
			others = append(others, rest)
		default:
			ourPosition = len(others)
		}
	}
	if ourPosition < 0 {
		ourPosition = len(others)
	}
	return others, ourPosition
}

// ourHook is a command that runs `whiteboard hook` and nothing else.
type ourHook struct {
	program string
	// address is empty if the command has no --url.
	address string
}

// The ways to write a program's path as one word of a shell command.
const (
	singleQuoted = `'[^']+'(?:\\''[^']*')*`
	doubleQuoted = `"[^"]+"`
	unquoted     = `[^\s'"&|;]+`
)

var hookCommand = regexp.MustCompile(`^(?:exec )?(` + singleQuoted + `|` + doubleQuoted + `|` + unquoted + `) hook(?: --url (\S+))?(?: --wait)?$`)

// parseOurHook reports whether a command is one of our hooks. Its program
// must be this one, or be named whiteboard.
func parseOurHook(command string) (ourHook, bool) {
	parts := hookCommand.FindStringSubmatch(command)
	if parts == nil {
		return ourHook{}, false
	}
	hook := ourHook{program: shellUnquote(parts[1]), address: shellUnquote(parts[2])}
	thisProgram, _ := os.Executable()
	name := strings.TrimSuffix(filepath.Base(hook.program), ".exe")
	return hook, hook.program == thisProgram || name == "whiteboard"
}

// escapedQuote stands for an apostrophe inside single quotes.
const escapedQuote = `'\''`

// shellUnquote undoes rooms.ShellQuote. It also removes double quotes, which a person may have written.
func shellUnquote(word string) string {
	return strings.ReplaceAll(strings.Trim(word, `'"`), escapedQuote, "'")
}
