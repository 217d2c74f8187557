package main

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"whiteboard/cmd/internal/bridge"
	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/hooks"
	"whiteboard/cmd/internal/server"
	"whiteboard/cmd/internal/setup"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

func stdioCommand() *cobra.Command {
	var options bridge.Options
	var toolsets string
	command := withSeat(&cobra.Command{
		Use: "stdio", Short: "Serve the tools over stdio, as a bridge to the server", Args: cobra.NoArgs,
		Long:    "Serve the tools over stdio, as a bridge to the server. If no address is configured and nothing listens on the default one, it starts a server.",
		Example: "  whiteboard stdio --toolsets board",
	}, func(command *cobra.Command, seat *client.Seat, _ []string) error {
		var err error
		options.Toolsets, err = server.ParseToolsets(toolsets)
		if err != nil {
			return err
		}
		err = bridge.Run(command.Context(), seat, options, &mcp.StdioTransport{})
		if command.Context().Err() != nil { // a signal is a normal end
			return nil
		}
		return err
	})
	command.Flags().StringVar(&toolsets, "toolsets", "", "board, tasks, or both (the default)")
	command.Flags().BoolVar(&options.Workspace, "workspace", false, "add tools that read this worktree and run its checks, and so its own code")
	_ = command.Flags().MarkHidden("json")
	return command
}

func hookCommand() *cobra.Command {
	var address string
	var wait bool
	command := &cobra.Command{
		Use: "hook", Short: "Answer a Claude Code hook event; setup installs it", Example: `  echo '{"hook_event_name":"SessionStart","session_id":"s1","cwd":"."}' | whiteboard hook`,
		// A usage error's exit code would block the agent's tool call.
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(command *cobra.Command, _ []string) error {
			defer func() { _ = recover() }() // and so would that of a panic
			if !wait {
				hooks.Handle(command.Context(), command.InOrStdin(), command.OutOrStdout(), address)
				return nil
			}
			words := hooks.Wait(command.Context(), command.InOrStdin(), address)
			if words == "" {
				return nil
			}
			const wakeTheAgent exitCode = 2
			printNote(command, words)
			return wakeTheAgent
		},
	}
	command.SetFlagErrorFunc(func(*cobra.Command, error) error { return exitCode(0) })
	command.Flags().StringVar(&address, "url", "", "the server's address")
	command.Flags().BoolVar(&wait, "wait", false, "wait while the agent is idle, and wake it when something arrives")
	return command
}

func setupCommand() *cobra.Command {
	command := parentCommand("setup", "Connect a client, or print a systemd unit", setupClaudeCommand())
	for _, name := range []string{"codex", "gemini", "cursor"} {
		command.AddCommand(withAddress(&cobra.Command{Use: name, Short: "Print the stdio snippet for " + name, Example: "  whiteboard setup " + name},
			func(command *cobra.Command, seat *client.Seat, _ []string) error {
				program, err := setup.Program(false)
				if err != nil {
					return err
				}
				if file := setup.SnippetFile(name); file != "" {
					printNote(command, "Merge this into "+file+":")
				}
				address := "" // without one, the bridge may start a server
				if seat.Configured {
					address = seat.URL
				}
				printLine(command, setup.Snippet(name, program, address))
				return nil
			}))
	}
	command.AddCommand(&cobra.Command{
		Use: "systemd", Short: "Print a user unit that keeps the server running", Args: cobra.NoArgs,
		Example: "  whiteboard setup systemd > ~/.config/systemd/user/whiteboard.service",
		RunE: func(command *cobra.Command, _ []string) error {
			program, err := setup.Program(false)
			if err != nil {
				return err
			}
			printLine(command, setup.SystemdUnit(program))
			return nil
		},
	})
	return command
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
	scope          string
	dryRun, remove bool
}

func setupClaudeCommand() *cobra.Command {
	var flags claudeFlags
	command := withAddress(&cobra.Command{
		Use: "claude", Short: "Register the server and the hooks with Claude Code",
		Example: "  whiteboard setup claude\n  whiteboard setup claude --scope project --url https://board.example.com",
	}, flags.apply)
	command.Flags().StringVar(&flags.scope, "scope", "user", "user, or project for files that the team shares")
	command.Flags().BoolVar(&flags.dryRun, "dry-run", false, "show the changes, and make none")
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
	// With no program and no address, the edits take out what setup put in.
	var program, address string
	if !flags.remove {
		address = seat.URL
		program, err = setup.Program(flags.scope == "project")
		if err != nil {
			return err
		}
	}
	edits, err := setup.Claude(scope, program, address)
	if err != nil {
		return err
	}
	if flags.dryRun {
		printEdits(command, edits)
		return nil
	}
	for _, edit := range edits {
		if err := edit.Apply(mode); err != nil {
			return err
		}
		printLine(command, "changed "+edit.File)
	}
	if flags.remove {
		printLine(command, "Whiteboard is not in Claude Code's "+scope.Name+" scope any more. Your tokens are kept.")
	} else {
		printLine(command, fmt.Sprintf("Claude Code reaches %s from its next session. `whiteboard doctor` checks the connection.", address))
	}
	if flags.scope == "project" && filepath.IsAbs(program) {
		printLine(command, "The hooks name "+program+", which teammates may not have. Put whiteboard on your PATH and run this again before you commit them.")
	}
	return flags.recordAddress(seat, address)
}

func printEdits(command *cobra.Command, edits []setup.Edit) {
	for _, edit := range edits {
		diff, _ := rooms.Mask(udiff.Unified(edit.File, edit.File, string(edit.Before), string(edit.After)))
		printLine(command, diff)
	}
	printLine(command, fmt.Sprintf("Nothing was changed; without --dry-run, %d files would be.", len(edits)))
}

// recordAddress keeps the server's address for the hooks and the other commands.
func (flags *claudeFlags) recordAddress(seat *client.Seat, address string) error {
	return seat.Keyring.Update(func(keys *client.Keys) {
		if flags.scope == "user" {
			keys.Server = address
			return
		}
		keys.SetProject(seat.Workspace.Repository, address)
	})
}

func doctorCommand() *cobra.Command {
	var notify bool
	command := withSeat(&cobra.Command{
		Use: "doctor", Short: "Find out why an agent is not connected; exits 1 on a problem", Args: cobra.NoArgs, Example: "  whiteboard doctor --data ./data\n  whiteboard doctor --notify",
	}, func(command *cobra.Command, seat *client.Seat, _ []string) error {
		settings, err := settingsAsOwner(command)
		if err != nil {
			return err
		}
		found := setup.Diagnose(command.Context(), seat, settings.Store.Path)
		if notify {
			found = append(found, tryNotification(command, seat))
		}
		var lines []string
		hasProblem := false
		for _, one := range found {
			lines = append(lines, fmt.Sprintf("%-8s %s: %s", one.Result, one.Check, one.Found))
			if one.Remedy != "" {
				lines = append(lines, "         "+one.Remedy)
			}
			if one.Result == setup.Problem {
				hasProblem = true
			}
		}
		printResult(command, found, strings.Join(lines, "\n"))
		if hasProblem {
			return exitFailed
		}
		return nil
	})
	addSettings(command, "data")
	command.Flags().BoolVar(&notify, "notify", false, "also have the server send a trial notification, as the operator")
	return command
}

func tryNotification(command *cobra.Command, seat *client.Seat) setup.Diagnosis {
	if err := becomeOperator(command, seat); err != nil {
		return setup.NotificationFailed(err)
	}
	return setup.TryNotification(command.Context(), seat)
}
