// Package systemd writes the user unit that keeps a server running, and finds one that is installed.
package systemd

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"
)

// Service is a run of `whiteboard serve`.
type Service struct {
	Program string
	Flags   []string
	// Environment holds NAME=value pairs.
	Environment []string
	// Dir is the working folder. Unless NeedsDir is set, the server also starts once that is gone.
	Dir      string
	NeedsDir bool
}

const instructions = `# Save as ~/.config/systemd/user/whiteboard.service, stop any server that runs now, then:
#   systemctl --user daemon-reload
#   systemctl --user enable --now whiteboard
#   loginctl enable-linger    # or it runs only while you are logged in`

// Unit returns the text of the service's user unit.
func (s Service) Unit() (string, error) {
	// systemd takes this one value without quotes, and would trim it or join it to the next line.
	if strings.ContainsFunc(s.Dir, unicode.IsControl) || strings.TrimRight(s.Dir, ` \`) != s.Dir {
		return "", fmt.Errorf("a unit cannot name the folder %q; rename it, or run this in another", s.Dir)
	}
	dir := escapeSpecifiers(s.Dir)
	if !s.NeedsDir {
		dir = "-" + dir
	}
	lines := []string{instructions, "[Unit]", "Description=Whiteboard", "", "[Service]", "WorkingDirectory=" + dir}
	for _, variable := range s.Environment {
		lines = append(lines, "Environment="+quote(variable))
	}
	command := []string{quote(s.Program), "serve"}
	for _, flag := range s.Flags {
		// systemd expands variables only in a command's arguments.
		command = append(command, quote(strings.ReplaceAll(flag, "$", "$$")))
	}
	lines = append(lines, "ExecStart="+strings.Join(command, " "), "Restart=on-failure", "", "[Install]", "WantedBy=default.target")
	return strings.Join(lines, "\n"), nil
}

func escapeSpecifiers(text string) string { return strings.ReplaceAll(text, "%", "%%") }

func quote(text string) string { return escapeSpecifiers(strconv.Quote(text)) }

// IsInstalled reports whether the user has saved a unit where its first line says. An empty or masked one does not count.
func IsInstalled() bool {
	dir, err := os.UserConfigDir()
	if err != nil {
		return false
	}
	info, err := os.Stat(filepath.Join(dir, "systemd", "user", "whiteboard.service"))
	return err == nil && info.Size() > 0
}
