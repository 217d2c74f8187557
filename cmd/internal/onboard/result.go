package onboard

import (
	"fmt"
	"strings"

	"whiteboard/cmd/internal/record"
	"whiteboard/cmd/internal/workspace"
	"whiteboard/rooms"
)

// How says how the user came to be in the archive.
type How string

// The ways.
const (
	Created How = "created"
	Joined  How = "joined"
	// Kept means that the keyring had the membership.
	Kept How = "kept"
)

// Result is what Init did.
type Result struct {
	Server  string `json:"server"`
	Archive string `json:"archive"`
	Alias   string `json:"alias"`
	How     How    `json:"how"`
	// RoomToken is set for a new archive, and is never shown again.
	RoomToken  string   `json:"room_token,omitempty"`
	Repository string   `json:"repository"`
	Record     []string `json:"record"`
	// Unlisted are folders that seem to hold records, but are not in Record.
	Unlisted        []string `json:"unlisted,omitempty"`
	SettingsChanged bool     `json:"settings_changed"`
	// Branch is set if the import read the default branch, and not the worktree.
	Branch string          `json:"branch,omitempty"`
	Import *record.Outcome `json:"import,omitempty"`

	// wasNamed is set if the settings named the archive beforehand.
	wasNamed bool
}

// String says what was done, and what to do next.
func (r *Result) String() string {
	return strings.Join(r.done(), "\n") + "\n\nNext:\n  " + strings.Join(r.nextSteps(), "\n  ")
}

func (r *Result) done() []string {
	var lines []string
	say := func(format string, values ...any) { lines = append(lines, fmt.Sprintf(format, values...)) }
	switch r.How {
	case Created:
		say("Created the archive %s on %s. You are its moderator, %s.", r.Archive, r.Server, r.Alias)
	case Joined:
		say("Joined the archive %s on %s as %s.", r.Archive, r.Server, r.Alias)
	case Kept:
		say("You are %s in the archive %s on %s.", r.Alias, r.Archive, r.Server)
	}
	if r.How == Created && r.wasNamed {
		say("%s named it, but this server did not have it. If your team has it on another, run this again with --url and --token.", workspace.SettingsFile)
	}
	if r.SettingsChanged {
		say("Wrote %s.", workspace.SettingsFile)
	}
	if len(r.Record) == 0 {
		say("Found no folder of decision records. If you have one, run `whiteboard init --record FOLDER`.")
	} else {
		say("The record is in %s.", strings.Join(r.Record, ", "))
	}
	if len(r.Unlisted) > 0 {
		say("There may be more in %s. To import those too, add them to record in %s.", strings.Join(r.Unlisted, ", "), workspace.SettingsFile)
	}
	if r.Branch != "" {
		say("The import read the branch %s, so that it holds only what is merged.", r.Branch)
	}
	if r.Import != nil {
		say("%s", strings.TrimSpace(r.Import.String()))
	}
	return lines
}

func (r *Result) nextSteps() []string {
	var steps []string
	if r.SettingsChanged {
		steps = append(steps, "Commit "+workspace.SettingsFile+", which holds no secret.")
	}
	steps = append(steps, "Connect Claude Code: whiteboard setup claude", "Ask the record: whiteboard search WORDS")
	if r.RoomToken != "" {
		steps = append(steps,
			"A teammate joins in their clone, with an address that reaches this server. The token is shown only once:",
			"  whiteboard init --url "+rooms.ShellQuote(r.Server)+" --token "+r.RoomToken)
	}
	return steps
}
