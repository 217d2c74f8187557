package main

import (
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"whiteboard/cmd/internal/bridge"
	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/hooks"
	"whiteboard/cmd/internal/server"
	"whiteboard/cmd/internal/setup"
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
	addDirFlag(command)
	command.Flags().StringVar(&toolsets, "toolsets", "", "board, tasks, or both (the default)")
	command.Flags().BoolVar(&options.Workspace, "workspace", false, "add tools that read this worktree and run its checks, and so its own code")
	_ = command.Flags().MarkHidden("json")
	return command
}

func hookCommand() *cobra.Command {
	var options hooks.Options
	var wait, plugin bool
	command := &cobra.Command{
		Use: "hook", Short: "Answer a client's hook event; setup installs it", Example: `  echo '{"hook_event_name":"SessionStart","session_id":"s1","cwd":"."}' | whiteboard hook`,
		// A usage error's exit code would block the agent's tool call.
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(command *cobra.Command, _ []string) error {
			defer func() { _ = recover() }() // and so would that of a panic
			if plugin {
				options = setup.PluginHookOptions()
			}
			if !wait {
				hooks.Handle(command.Context(), command.InOrStdin(), command.OutOrStdout(), options)
				return nil
			}
			words := hooks.Wait(command.Context(), command.InOrStdin(), command.OutOrStdout(), options)
			if words == "" {
				return nil
			}
			const wakeTheAgent exitCode = 2
			printNote(command, words)
			return wakeTheAgent
		},
	}
	command.SetFlagErrorFunc(func(*cobra.Command, error) error { return exitCode(0) })
	command.Flags().StringVar(&options.Client, "client", hooks.DefaultClient, "whose event it is: claude, codex, gemini or opencode")
	command.Flags().StringVar(&options.Address, "url", "", "the server's address")
	command.Flags().BoolVar(&plugin, "plugin", false, "answer for the Claude Code plugin: allow its tools, and leave to setup's hooks what they answer")
	command.Flags().BoolVar(&wait, "wait", false, "wait while the agent is idle, and wake it when something arrives")
	return command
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
