package main

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/record"
	"whiteboard/rooms/reason"
)

func importCommand() *cobra.Command {
	var options record.Options
	command := withSeat(&cobra.Command{
		Use: "import [PATH…]", Short: "Bring decision records and exported posts into the archive",
		Long: "Bring decision records and exported posts into the archive. With no path it reads the record folders of .whiteboard.yaml.\n" +
			"It changes no file, and can be repeated. A file that cannot be imported is named, and stops no other.",
		Example: "  whiteboard import\n  whiteboard import docs/adr --dry-run",
	}, func(command *cobra.Command, seat *client.Seat, words []string) error {
		for _, word := range words {
			name, err := pathInWorktree(seat, word)
			if err != nil {
				return err
			}
			options.Paths = append(options.Paths, name)
		}
		printSettingsFaults(command, seat.Workspace)
		options.Progress = progressPrinter(command)
		outcome, err := record.Import(command.Context(), seat, options)
		if err != nil {
			return err
		}
		printResult(command, outcome, outcome.String())
		return nil
	})
	command.Flags().BoolVar(&options.DryRun, "dry-run", false, "show what would happen, and change nothing")
	return command
}

// pathInWorktree returns a path that was typed in the current folder as one from the root. A link at its end stays as it is.
func pathInWorktree(seat *client.Seat, word string) (string, error) {
	absolute, err := filepath.Abs(word)
	if err != nil {
		return "", err
	}
	if relative, inside := seat.Workspace.Relative(absolute); inside && relative == "." {
		return relative, nil
	}
	folder, inside := seat.Workspace.Relative(filepath.Dir(absolute))
	if !inside {
		return "", reason.PathOutsideWorktree.Refuse(reason.Facts{Given: word})
	}
	return filepath.ToSlash(filepath.Join(folder, filepath.Base(absolute))), nil
}

// progressPrinter returns a function that says how far long work has come, once a second.
func progressPrinter(command *cobra.Command) func(done, total int) {
	last := time.Now()
	return func(done, total int) {
		if time.Since(last) >= time.Second && done < total {
			last = time.Now()
			printNote(command, fmt.Sprintf("%d of %d files…", done, total))
		}
	}
}

func exportCommand() *cobra.Command {
	return withSeat(&cobra.Command{
		Use: "export DIR", Short: "Write the archive's posts and an index into a folder", Args: cobra.ExactArgs(1),
		Example: "  whiteboard export docs/record",
	}, func(command *cobra.Command, seat *client.Seat, words []string) error {
		exported, err := record.Export(command.Context(), seat, words[0])
		if err != nil {
			return err
		}
		printResult(command, exported, exported.String())
		if advice := record.AdviceAfterExport(seat.Workspace, words[0]); advice != "" {
			printNote(command, advice)
		}
		return nil
	})
}
