package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/setup"
)

// clientSetup is `whiteboard setup` for a client other than Claude Code.
type clientSetup struct {
	setup.Client
	install, dryRun, remove bool
}

func setupClientCommand(other setup.Client) *cobra.Command {
	s := &clientSetup{Client: other}
	command := withAddress(&cobra.Command{
		Use: s.Name(), Short: "Connect " + s.Title() + " with --install, or print a snippet for its settings",
		Example: "  whiteboard setup " + s.Name() + " --install",
	}, s.run)
	command.Flags().BoolVar(&s.install, "install", false, "write the server and the hooks into its settings")
	command.Flags().BoolVar(&s.dryRun, "dry-run", false, "show the changes, and make none")
	command.Flags().BoolVar(&s.remove, "remove", false, "take out what --install put in")
	return command
}

func (s *clientSetup) run(command *cobra.Command, seat *client.Seat, _ []string) error {
	if s.remove {
		edits, err := s.Remove()
		if err != nil {
			return err
		}
		return s.apply(command, edits, "Whiteboard is not in "+s.Title()+"'s settings any more. Your tokens are kept.")
	}
	target, err := targetOf(command, seat, false)
	if err != nil {
		return err
	}
	if !s.install && !s.dryRun {
		text, note := s.Snippet(target)
		printNote(command, note)
		printLine(command, text)
		return nil
	}
	edits, err := s.Install(target)
	if err != nil {
		return err
	}
	outcome := fmt.Sprintf("%s reaches %s from its next session. `whiteboard doctor` checks the connection.\n%s", s.Title(), seat.URL, s.AfterInstall())
	err = s.apply(command, edits, outcome)
	if err != nil || s.dryRun || !target.IsExplicit {
		return err
	}
	// The other commands then reach the same server.
	return seat.Keyring.Update(func(keys *client.Keys) { keys.Server = seat.URL })
}

// apply makes some edits and says the outcome, or in a dry run only shows them.
func (s *clientSetup) apply(command *cobra.Command, edits []setup.Edit, outcome string) error {
	if s.dryRun {
		printEdits(command, edits)
		return nil
	}
	if err := applyEdits(command, edits, 0o600); err != nil {
		return err
	}
	printLine(command, outcome)
	return nil
}
