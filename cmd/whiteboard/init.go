package main

import (
	"github.com/spf13/cobra"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/merged"
	"whiteboard/cmd/internal/onboard"
)

func initCommand() *cobra.Command {
	var options onboard.Options
	command := withSeat(&cobra.Command{
		Use: "init", Short: "Give this repository an archive, and import its decision records", Args: cobra.NoArgs,
		Long: "Find this repository's decision records, create or join its archive, write .whiteboard.yaml, and import them. " +
			"It keeps what that file holds, and can be repeated.",
		Example: "  whiteboard init\n  whiteboard init --archive team --as dana\n  whiteboard init --token wbr_…    # in a teammate's clone",
	}, func(command *cobra.Command, seat *client.Seat, _ []string) error {
		options.KeepAddress = command.Flags().Changed("url")
		options.Progress = progressPrinter(command)
		result, err := onboard.Init(command.Context(), seat, options)
		if result != nil {
			printResult(command, result, result.String())
		}
		return err
	})
	flags := command.Flags()
	flags.StringVar(&options.Archive, "archive", "", "the archive's name (default: the repository's)")
	flags.StringVar(&options.Repository, "repository", "", "the repository's name in the archive (default: its remote's, or its folder's)")
	flags.StringArrayVar(&options.Record, "record", nil, "a folder of decision records, instead of those found; may be repeated")
	flags.Lookup("as").Usage = "your name in the archive (default: your git or login name)"
	flags.Lookup("token").Usage = "the token of an archive to join (WHITEBOARD_TOKEN)"
	_ = flags.MarkHidden("room")
	return command
}

func importMergedCommand() *cobra.Command {
	return withAddress(&cobra.Command{
		Use: merged.Command, Short: "Import the default branch's decision records; a session's start runs it", Hidden: true,
	}, func(command *cobra.Command, seat *client.Seat, _ []string) error {
		return merged.Import(command.Context(), seat)
	})
}
