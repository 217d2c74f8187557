package setup

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// hookGroup is one item of an event's list in the layout that Claude Code, Codex and Gemini CLI share.
type hookGroup struct {
	Matcher string        `json:"matcher,omitempty"`
	Hooks   []hookHandler `json:"hooks"`
}

type hookHandler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	// Args, where a client has them, make Command a program that is started without a shell.
	Args []string `json:"args,omitempty"`
	// Timeout is in the client's unit.
	Timeout       int    `json:"timeout"`
	Async         bool   `json:"async,omitempty"`
	AsyncRewake   bool   `json:"asyncRewake,omitempty"`
	RewakeMessage string `json:"rewakeMessage,omitempty"`
	RewakeSummary string `json:"rewakeSummary,omitempty"`
}

// setHooks puts our hooks for some events in place of any that the file had.
// If groupFor is nil, it removes them. All other hooks are kept.
func (f *commentedFile) setHooks(events []string, groupFor func(event string) hookGroup) {
	for _, event := range events {
		f.change(func(text string) (string, error) { return setEventHooks(text, event, groupFor) })
	}
}

func setEventHooks(text, event string, groupFor func(event string) hookGroup) (string, error) {
	key := "hooks." + event
	parent := gjson.Get(text, "hooks")
	existing := gjson.Get(text, key)
	parentIsValid := !parent.Exists() || parent.IsObject()
	existingIsValid := !existing.Exists() || existing.IsArray()
	if !parentIsValid || !existingIsValid {
		return "", fmt.Errorf("its %s is not a list, so nothing was changed", key)
	}
	groups, ourPosition := withoutOurHooks(existing.Array())
	if groupFor != nil {
		ours, _ := json.Marshal(groupFor(event)) // Strings and numbers cannot fail.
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
			if _, isOurs := parseOurHook(handler); !isOurs {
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
	// usesShell is false for a hook in the exec form.
	usesShell bool
	// waits is set for the hook that wakes an idle agent.
	waits bool
}

// The ways to write a program's path as one word of a shell command.
const (
	singleQuoted = `'[^']+'(?:\\''[^']*')*`
	doubleQuoted = `"[^"]+"`
	unquoted     = `[^\s'"&|;]+`
)

const hookArguments = `hook(?: --client \w+)?(?: --url (\S+))?( --wait)?$`

var (
	shellFormHook = regexp.MustCompile(`^(?:exec )?(` + singleQuoted + `|` + doubleQuoted + `|` + unquoted + `) ` + hookArguments)
	execFormHook  = regexp.MustCompile(`^` + hookArguments)
)

// parseOurHook reports whether a handler is one of our hooks.
func parseOurHook(handler gjson.Result) (ourHook, bool) {
	var parsed hookHandler
	_ = json.Unmarshal([]byte(handler.Raw), &parsed) // What is of another shape is not ours.
	if parts := execFormHook.FindStringSubmatch(strings.Join(parsed.Args, " ")); parts != nil {
		return ourHook{program: parsed.Command, address: parts[1], waits: parts[2] != ""}, isOurProgram(parsed.Command, len(parsed.Args) > 1)
	}
	if parts := shellFormHook.FindStringSubmatch(parsed.Command); parts != nil {
		hook := ourHook{program: readShellWord(parts[1]), address: readShellWord(parts[2]), usesShell: true, waits: parts[3] != ""}
		return hook, isOurProgram(hook.program, strings.Contains(parsed.Command, " hook --"))
	}
	return ourHook{}, false
}

// escapedQuote stands for an apostrophe inside single quotes.
const escapedQuote = `'\''`

// readShellWord undoes rooms.ShellQuote. It also reads what a person may have written: double quotes, variables and a tilde.
func readShellWord(word string) string {
	if strings.HasPrefix(word, "'") {
		return strings.ReplaceAll(strings.Trim(word, "'"), escapedQuote, "'")
	}
	if inHome, isInHome := strings.CutPrefix(word, "~/"); isInHome {
		word = "$HOME/" + inHome
	}
	return os.ExpandEnv(strings.Trim(word, `"`))
}
