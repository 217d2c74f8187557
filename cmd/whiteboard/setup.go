package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/setup"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

func setupCommand() *cobra.Command {
	command := parentCommand("setup", "Connect a client, or print a systemd unit", setupClaudeCommand())
	for _, other := range setup.Clients {
		command.AddCommand(setupClientCommand(other))
	}
	command.AddCommand(withAddress(&cobra.Command{Use: "cursor", Short: "Print the stdio snippet for cursor", Example: "  whiteboard setup cursor"}, printCursorSnippet))
	command.AddCommand(setupSystemdCommand())
	return command
}

func printCursorSnippet(command *cobra.Command, seat *client.Seat, _ []string) error {
	program, err := setup.Program(false)
	if err != nil {
		return err
	}
	address := "" // without one, the bridge may start a server
	if seat.Configured {
		address = seat.URL
	}
	printNote(command, "Merge this into ~/.cursor/mcp.json:")
	printLine(command, setup.CursorSnippet(program, address))
	return nil
}

// withAddress is withSeat for a command that needs only the server's address.
func withAddress(command *cobra.Command, act action) *cobra.Command {
	command.Args = cobra.NoArgs
	withSeat(command, act)
	for _, name := range []string{"token", "room", "as", "json"} {
		_ = command.Flags().MarkHidden(name)
	}
	return command
}

type claudeFlags struct {
	scope                   string
	install, dryRun, remove bool
}

func setupClaudeCommand() *cobra.Command {
	var flags claudeFlags
	command := withAddress(&cobra.Command{
		Use: "claude", Short: "Register the server and the hooks with Claude Code, and allow the tools",
		Example: "  whiteboard setup claude\n  whiteboard setup claude --scope project --url https://board.example.com",
	}, flags.apply)
	command.Flags().StringVar(&flags.scope, "scope", "user", "user, or project for files that the team shares")
	command.Flags().BoolVar(&flags.dryRun, "dry-run", false, "show the changes, and make none")
	command.Flags().BoolVar(&flags.install, "install", true, "accepted as for the other clients; this command installs without it")
	command.Flags().BoolVar(&flags.remove, "remove", false, "take out what setup put in")
	return command
}

// files returns the files that setup changes, and the mode of one that it creates.
func (flags *claudeFlags) files(seat *client.Seat) (setup.Scope, fs.FileMode, error) {
	switch flags.scope {
	case "user":
		scope, err := setup.UserScope()
		return scope, 0o600, err
	case "project":
		return setup.ProjectScope(seat.Workspace.Root), 0o644, nil
	default:
		return setup.Scope{}, 0, reason.ArgumentNotAChoice.Refuse(reason.Facts{Argument: "--scope", Names: []string{"user", "project"}, Given: flags.scope})
	}
}

func (flags *claudeFlags) apply(command *cobra.Command, seat *client.Seat, _ []string) error {
	scope, mode, err := flags.files(seat)
	if err != nil {
		return err
	}
	var target setup.Target
	var edits []setup.Edit
	if flags.remove {
		edits, err = setup.RemoveClaude(scope)
	} else {
		target, err = targetOf(command, seat, flags.scope == "project")
		if err != nil {
			return err
		}
		edits, err = setup.InstallClaude(scope, target)
	}
	if err != nil {
		return err
	}
	if flags.dryRun || (!flags.install && !flags.remove) {
		printEdits(command, edits)
		return nil
	}
	if err := applyEdits(command, edits, mode); err != nil {
		return err
	}
	if flags.remove {
		printLine(command, "Whiteboard is not in Claude Code's "+scope.Name+" scope any more. Your tokens are kept.")
	} else {
		printLine(command, fmt.Sprintf("Claude Code reaches %s from its next session. `whiteboard doctor` checks the connection.", target.Address))
		printLine(command, fmt.Sprintf("It may call the server's %d tools without asking you. The bridge's workspace tools are not among them.", len(setup.ClaudeAllowRules())))
	}
	if flags.scope == "project" && filepath.IsAbs(target.Program) {
		printLine(command, "The hooks name "+target.Program+", which teammates may not have. Put whiteboard on your PATH and run this again before you commit them.")
	}
	return flags.recordAddress(seat, target.Address)
}

// targetOf returns what a command is to connect a client to. shared is set for settings that a team shares.
func targetOf(command *cobra.Command, seat *client.Seat, shared bool) (setup.Target, error) {
	program, err := setup.Program(shared)
	isExplicit := command.Flags().Changed("url") || os.Getenv("WHITEBOARD_URL") != ""
	return setup.Target{Program: program, Address: seat.URL, Configured: seat.Configured, IsExplicit: isExplicit}, err
}

func applyEdits(command *cobra.Command, edits []setup.Edit, mode fs.FileMode) error {
	for _, edit := range edits {
		if err := edit.Apply(mode); err != nil {
			return err
		}
		printLine(command, "changed "+edit.File)
	}
	return nil
}

func printEdits(command *cobra.Command, edits []setup.Edit) {
	for _, edit := range edits {
		diff, _ := rooms.Mask(udiff.Unified(edit.File, edit.File, string(edit.Before), string(edit.After)))
		printLine(command, diff)
	}
	printLine(command, fmt.Sprintf("Nothing was changed; without --dry-run, %d files would be.", len(edits)))
}

// recordAddress keeps the server's address for the hooks and the other commands. An empty one forgets it.
func (flags *claudeFlags) recordAddress(seat *client.Seat, address string) error {
	if address == "" && flags.scope == "user" && setup.IsAnyInstalled() { // Another client still uses that server.
		return nil
	}
	return seat.Keyring.Update(func(keys *client.Keys) {
		if flags.scope == "user" {
			keys.Server = address
			return
		}
		keys.SetProject(seat.Workspace.Repository, address)
	})
}
