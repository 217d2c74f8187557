package main

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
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
)

func stdioCommand() *cobra.Command {
	var options bridge.Options
	var toolsets string
	command := seated(&cobra.Command{
		Use: "stdio", Short: "Serve the tools over stdio, as a bridge to the server", Args: cobra.NoArgs,
		Long:    "Serve the tools over stdio, as a bridge to the server. If no address is configured and nothing listens on the default one, it starts a server.",
		Example: "  whiteboard stdio --toolsets board",
	}, func(command *cobra.Command, seat *client.Seat, _ []string) (err error) {
		if options.Toolsets, err = server.ParseToolsets(toolsets); err != nil {
			return err
		}
		if err := bridge.Run(command.Context(), seat, options, &mcp.StdioTransport{}); command.Context().Err() == nil {
			return err
		}
		return nil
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
			} else if words := hooks.Wait(command.Context(), command.InOrStdin(), address); words != "" {
				const wakeTheAgent exitCode = 2
				writeLine(command.ErrOrStderr(), words)
				return wakeTheAgent
			}
			return nil
		},
	}
	command.SetFlagErrorFunc(func(*cobra.Command, error) error { return exitCode(0) })
	command.Flags().StringVar(&address, "url", "", "the server's address")
	command.Flags().BoolVar(&wait, "wait", false, "wait while the agent is idle, and wake it when something arrives")
	return command
}

func setupCommand() *cobra.Command {
	command := parent("setup", "Connect a client, or print a systemd unit", setupClaudeCommand())
	for _, name := range []string{"codex", "gemini", "cursor"} {
		command.AddCommand(addressed(&cobra.Command{Use: name, Short: "Print the stdio snippet for " + name, Example: "  whiteboard setup " + name},
			func(command *cobra.Command, seat *client.Seat, _ []string) error {
				program, err := setup.Program(false)
				if err != nil {
					return err
				}
				if file := setup.SnippetFile(name); file != "" {
					writeLine(command.ErrOrStderr(), "Merge this into "+file+":")
				}
				say(command, setup.Snippet(name, program, map[bool]string{true: seat.URL}[seat.Configured]))
				return nil
			}))
	}
	command.AddCommand(&cobra.Command{
		Use: "systemd", Short: "Print a user unit that keeps the server running", Args: cobra.NoArgs,
		Example: "  whiteboard setup systemd > ~/.config/systemd/user/whiteboard.service",
		RunE: func(command *cobra.Command, _ []string) error {
			program, err := setup.Program(false)
			if err == nil {
				say(command, setup.SystemdUnit(program))
			}
			return err
		},
	})
	return command
}

// addressed is seated for a command that needs only the server's address.
func addressed(command *cobra.Command, act action) *cobra.Command {
	command.Args = cobra.NoArgs
	seated(command, act)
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
	command := addressed(&cobra.Command{
		Use: "claude", Short: "Register the server and the hooks with Claude Code",
		Example: "  whiteboard setup claude\n  whiteboard setup claude --scope project --url https://board.example.com",
	}, func(command *cobra.Command, seat *client.Seat, _ []string) error { return flags.apply(command, seat) })
	command.Flags().StringVar(&flags.scope, "scope", "user", "user, or project for files that the team shares")
	command.Flags().BoolVar(&flags.dryRun, "dry-run", false, "show the changes, and make none")
	command.Flags().BoolVar(&flags.remove, "remove", false, "take out what setup put in")
	return command
}

func (flags claudeFlags) apply(command *cobra.Command, seat *client.Seat) (err error) {
	scope, mode, program, address := setup.ProjectScope(seat.Workspace.Root), fs.FileMode(0o644), "", ""
	if flags.scope == "user" {
		scope, err = setup.UserScope()
		mode = 0o600
	} else if flags.scope != "project" {
		return rooms.Errorf(rooms.CodeInvalid, "--scope is user or project.")
	}
	if err == nil && !flags.remove {
		program, err = setup.Program(flags.scope == "project")
		address = seat.URL
	}
	if err != nil {
		return err
	}
	edits, err := setup.Claude(scope, program, address)
	if err != nil {
		return err
	}
	for _, edit := range edits {
		if flags.dryRun {
			diff, _ := rooms.Mask(udiff.Unified(edit.File, edit.File, string(edit.Before), string(edit.After)))
			say(command, diff)
		} else if err := edit.Apply(mode); err != nil {
			return err
		} else {
			say(command, "changed "+edit.File)
		}
	}
	switch {
	case flags.dryRun:
		say(command, fmt.Sprintf("Nothing was changed; without --dry-run, %d files would be.", len(edits)))
		return nil
	case flags.remove:
		say(command, "Whiteboard is not in Claude Code's "+scope.Name+" scope any more. Your tokens are kept.")
	default:
		say(command, fmt.Sprintf("Claude Code reaches %s from its next session. `whiteboard doctor` checks the connection.", address))
	}
	if flags.scope == "project" && filepath.IsAbs(program) {
		say(command, "The hooks name "+program+", which teammates may not have. Put whiteboard on your PATH and run this again before you commit them.")
	}
	return seat.Keyring.Update(func(keys *client.Keys) {
		switch {
		case flags.scope == "user":
			keys.Server = address
		case keys.Projects == nil:
			keys.Projects = map[string]string{seat.Workspace.Repository: address}
		default:
			keys.Projects[seat.Workspace.Repository] = address
		}
	})
}

func doctorCommand() *cobra.Command {
	command := seated(&cobra.Command{
		Use: "doctor", Short: "Find out why an agent is not connected; exits 1 on a problem", Args: cobra.NoArgs, Example: "  whiteboard doctor --data ./data",
	}, func(command *cobra.Command, seat *client.Seat, _ []string) error {
		settings, err := settingsAsOwner(command)
		if err != nil {
			return err
		}
		found := setup.Diagnose(command.Context(), seat, settings.Store.Path)
		var lines []string
		for _, one := range found {
			if lines = append(lines, fmt.Sprintf("%-8s %s: %s", one.Result, one.Check, one.Found)); one.Remedy != "" {
				lines = append(lines, "         "+one.Remedy)
			}
		}
		if show(command, found, strings.Join(lines, "\n")); slices.ContainsFunc(found, func(one setup.Diagnosis) bool { return one.Result == setup.Problem }) {
			return exitFailed
		}
		return nil
	})
	addSettings(command, "data")
	return command
}
