// Package codex reads and edits Codex's config.toml, and reads its patches.
package codex

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

const byteOrderMark = "\uFEFF"

// Config is what we read of one config.toml.
type Config struct {
	Servers  map[string]Server `toml:"mcp_servers"`
	Features struct {
		Hooks *bool `toml:"hooks"`
	} `toml:"features"`
	Hooks struct {
		// State holds what the user has said of each hook, by its file, event and position.
		State map[string]HookState `toml:"state"`
	} `toml:"hooks"`
}

// HookState is the user's word on one hook.
type HookState struct {
	TrustedHash string `toml:"trusted_hash"`
	Enabled     *bool  `toml:"enabled"`
}

// Server is one MCP server. It has either a Command or a URL.
type Server struct {
	Command string            `toml:"command"`
	Args    []string          `toml:"args"`
	Env     map[string]string `toml:"env"`
	// EnvVars names the variables that Codex passes on. An item is a name, or a table that has one.
	EnvVars []any `toml:"env_vars"`

	URL            string `toml:"url"`
	BearerVariable string `toml:"bearer_token_env_var"`

	Enabled         *bool           `toml:"enabled"`
	TimeoutSeconds  float64         `toml:"tool_timeout_sec"`
	DefaultApproval string          `toml:"default_tools_approval_mode"`
	Tools           map[string]Tool `toml:"tools"`
}

// Tool holds the settings of one of a server's tools.
type Tool struct {
	Approval string `toml:"approval_mode"`
}

// The approval modes that do not depend on a tool's annotations.
const (
	NeverAsk  = "approve"
	AlwaysAsk = "prompt"
)

// Approval returns a tool's approval mode, or "" if Codex goes by the tool's annotations.
func (s Server) Approval(tool string) string {
	if mode := s.Tools[tool].Approval; mode != "" {
		return mode
	}
	return s.DefaultApproval
}

// Passes reports whether Codex passes a variable of its own environment on to the server.
func (s Server) Passes(variable string) bool {
	return slices.ContainsFunc(s.EnvVars, func(item any) bool {
		table, _ := item.(map[string]any)
		return item == variable || table["name"] == variable
	})
}

// Flag returns the value of one of the command's flags, or "".
func (s Server) Flag(name string) string {
	for i, arg := range s.Args {
		if value, isJoined := strings.CutPrefix(arg, name+"="); isJoined {
			return value
		}
		if arg == name && i+1 < len(s.Args) {
			return s.Args[i+1]
		}
	}
	return ""
}

// Home returns the folder of the user's settings.
func Home() (string, error) {
	if dir := os.Getenv("CODEX_HOME"); dir != "" {
		return filepath.Abs(dir)
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".codex"), err
}

// Read returns a file's settings and its text. A missing file is empty.
func Read(name string) (Config, string, error) {
	var config Config
	data, err := os.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return config, "", err
	}
	text := string(data)
	err = toml.Unmarshal([]byte(strings.TrimPrefix(text, byteOrderMark)), &config)
	if syntax, hasPlace := errors.AsType[*toml.DecodeError](err); hasPlace {
		line, _ := syntax.Position()
		return config, "", fmt.Errorf("%s, line %d: %w", name, line, err)
	}
	if err != nil {
		return config, "", fmt.Errorf("%s: %w", name, err)
	}
	return config, text, nil
}

// ConfigFiles returns the files that may apply to a session in a folder: the user's, the profiles', and the projects' above it.
func ConfigFiles(dir string) ([]string, error) {
	home, err := Home()
	if err != nil {
		return nil, err
	}
	files := []string{filepath.Join(home, "config.toml")}
	entries, _ := os.ReadDir(home) // a missing folder has no profiles
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".config.toml") {
			files = append(files, filepath.Join(home, entry.Name()))
		}
	}
	for below := ""; dir != below; below, dir = dir, filepath.Dir(dir) {
		if name := filepath.Join(dir, ".codex", "config.toml"); name != files[0] {
			files = append(files, name)
		}
	}
	return files, nil
}
