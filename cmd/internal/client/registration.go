package client

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Registration is how a client's settings say that an MCP server is reached: at a URL, or by a command.
type Registration struct {
	URL     string
	Command []string
	// URLVariable is what the settings give the command as WHITEBOARD_URL.
	URLVariable string
}

// ClaudeRegistration reads an entry of Claude Code's mcpServers. Its variables are expanded.
func ClaudeRegistration(entry gjson.Result) Registration { return readServer(entry, ExpandBraced) }

// GeminiRegistration reads an entry of Gemini CLI's mcpServers. Its variables are expanded.
func GeminiRegistration(entry gjson.Result) Registration { return readServer(entry, expandAsGemini) }

func readServer(entry gjson.Result, expand func(string) string) Registration {
	text := func(path string) string { return expand(entry.Get(path).String()) }
	r := Registration{URL: cmp.Or(text("httpUrl"), text("url")), URLVariable: text("env.WHITEBOARD_URL")}
	if r.URL == "" && text("command") != "" {
		r.Command = []string{text("command")}
		for _, word := range entry.Get("args").Array() {
			r.Command = append(r.Command, expand(word.String()))
		}
	}
	return r
}

var geminiVariable = regexp.MustCompile(`\$(?:(\w+)|\{([^}]+?)(:-[^}]*)?\})`)

// expandAsGemini fills in $NAME, ${NAME} and ${NAME:-default}. The default also stands in for an empty variable.
func expandAsGemini(text string) string {
	return geminiVariable.ReplaceAllStringFunc(text, func(variable string) string {
		parts := geminiVariable.FindStringSubmatch(variable)
		value, isSet := os.LookupEnv(parts[1] + parts[2])
		if fallback, hasFallback := strings.CutPrefix(parts[3], ":-"); hasFallback {
			return cmp.Or(value, fallback)
		}
		if isSet {
			return value
		}
		return variable
	})
}

// IsBridge reports whether the command is `whiteboard stdio`.
func (r Registration) IsBridge() bool {
	if len(r.Command) < 2 || r.Command[1] != "stdio" {
		return false
	}
	self, _ := os.Executable()
	return r.Command[0] == self || strings.HasPrefix(filepath.Base(r.Command[0]), "whiteboard")
}

// HasWorkspaceTools reports whether it is a bridge that reads the worktree and runs its checks.
func (r Registration) HasWorkspaceTools() bool {
	return r.IsBridge() && (slices.Contains(r.Command, "--workspace") || slices.Contains(r.Command, "--workspace=true"))
}

// Address returns the address that the settings name, as it is written, or "" if they name none.
func (r Registration) Address() string {
	if !r.IsBridge() {
		return r.URL
	}
	flag := ""
	for i, word := range r.Command {
		if value, isJoined := strings.CutPrefix(word, "--url="); isJoined {
			flag = value
		} else if word == "--url" && i+1 < len(r.Command) {
			flag = r.Command[i+1]
		}
	}
	return cmp.Or(flag, r.URLVariable)
}

// LacksEndpoint reports whether the URL is only a server's address, where a client would find the pages and not MCP.
func (r Registration) LacksEndpoint() bool {
	address, _, _ := strings.Cut(r.URL, "?")
	return address != "" && !endpoint.MatchString(address)
}

// Reaches reports whether calls go to the server at a canonical address.
func (r Registration) Reaches(canonical string) bool {
	if r.IsBridge() && r.Address() == "" {
		usual, err := New("", UserKeyring())
		return err == nil && usual.URL == canonical
	}
	return r.Address() != "" && IsSameServer(r.Address(), canonical)
}

// OpenCodeRegistration reads an entry of OpenCode's mcp. If expand is nil, its variables have been filled in already.
func OpenCodeRegistration(entry gjson.Result, expand func(string) string) Registration {
	text := func(value gjson.Result) string {
		if expand == nil {
			return value.String()
		}
		return expand(value.String())
	}
	if entry.Get("type").String() != "local" {
		return Registration{URL: text(entry.Get("url"))}
	}
	r := Registration{URLVariable: text(entry.Get("environment.WHITEBOARD_URL"))}
	for _, word := range entry.Get("command").Array() {
		r.Command = append(r.Command, text(word))
	}
	return r
}
