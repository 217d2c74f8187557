package main

import (
	"encoding/json"
	"io"
	"time"

	"github.com/spf13/cobra"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

func createCommand() *cobra.Command {
	var args tools.CreateArgs
	command := withSeat(&cobra.Command{
		Use: "create NAME", Short: "Create a room, and keep its moderator's token", Args: cobra.ExactArgs(1),
		Example: "  whiteboard create payments-risk --ttl-hours 8\n  whiteboard create team --mode archive --as dana",
	}, func(command *cobra.Command, seat *client.Seat, words []string) error {
		args.Name = words[0]
		args.CreatorAlias = seat.Given.Author
		return callAndPrint(command, seat, "room_create", args)
	})
	flags := command.Flags()
	flags.StringVar(&args.Description, "description", "", "what the room is for")
	flags.Float64Var(&args.TTLHours, "ttl-hours", 0, "how long it lives (default: the server's, 24)")
	flags.BoolVar(&args.ModeratorOnlyClose, "moderator-only-close", false, "let only you close it")
	flags.StringVar(&args.Mode, "mode", "", "volatile (the default) or archive")
	flags.StringVar(&args.Archive, "archive", "", "the archive that it closes into, or none (default: the repository's)")
	flags.StringVar(&args.ArchiveToken, "archive-token", "", "that archive's token, if the keyring has none")
	return command
}

func joinCommand() *cobra.Command {
	var args tools.JoinArgs
	command := withSeat(&cobra.Command{
		Use: "join [ALIAS]", Short: "Join a room, and keep your member token", Args: cobra.MaximumNArgs(1),
		Example: "  whiteboard join dana --token wbr_…\n  whiteboard join --token wbm_…    # keep a member token that you were given",
	}, func(command *cobra.Command, seat *client.Seat, words []string) error {
		args.Author = optionalWord(words, 0)
		return callAndPrint(command, seat, "room_join", args)
	})
	command.Flags().BoolVar(&args.Rejoin, "rejoin", false, "take over an alias that has joined already")
	return command
}

func infoCommand() *cobra.Command {
	var args tools.InfoArgs
	command := withSeat(&cobra.Command{
		Use: "info", Short: "Show why the room is quiet, and who is in it", Args: cobra.NoArgs,
		Example: "  whiteboard info\n  whiteboard info --view audit",
	}, func(command *cobra.Command, seat *client.Seat, _ []string) error {
		return callAndPrint(command, seat, "room_info", args)
	})
	command.Flags().StringVar(&args.View, "view", "", "status (the default), activity or audit")
	return command
}

func closeCommand() *cobra.Command {
	var args tools.CloseArgs
	command := withSeat(&cobra.Command{
		Use: "close [REASON]", Short: "Delete a volatile room, after saving it to its archive", Args: cobra.MaximumNArgs(1),
		Example: "  whiteboard close --preview\n  whiteboard close shipped --room payments-risk --omit f-3fh8d2wn",
	}, func(command *cobra.Command, seat *client.Seat, words []string) error {
		args.Reason = optionalWord(words, 0)
		return callAndPrint(command, seat, "room_close", args)
	})
	command.Flags().StringVar(&args.Archive, "archive", "", "the archive to save it to, or none")
	command.Flags().StringVar(&args.ArchiveToken, "archive-token", "", "that archive's token, if the keyring has none")
	addCloseFlags(command, &args)
	return command
}

func addCloseFlags(command *cobra.Command, args *tools.CloseArgs) {
	command.Flags().BoolVar(&args.Preview, "preview", false, "only show what would be saved and lost")
	command.Flags().StringSliceVar(&args.Omit, "omit", nil, "the ids of threads to leave out of the archive, with their revisions")
}

func tailCommand() *cobra.Command {
	return withSeat(&cobra.Command{
		Use: "tail", Short: "Follow a room's activity until it ends", Args: cobra.NoArgs,
		Example: "  whiteboard tail\n  whiteboard tail --json | jq -r .kind",
	}, followEvents)
}

// followEvents prints a room's events until the room ends. Once it has begun, it outlasts a restart of the server.
func followEvents(command *cobra.Command, seat *client.Seat, _ []string) error {
	ctx := command.Context()
	who, err := seat.Identify(ctx, "events") // once, so that it follows one room throughout
	if err != nil {
		return err
	}
	args := tools.EventsArgs{Who: who, WaitSeconds: 50}
	for ctx.Err() == nil {
		activity, err := client.Do[rooms.Activity](ctx, seat.Client, "events", args)
		following := args.After != nil
		shuttingDown := err == nil && activity.Waited == rooms.WaitShutdown
		switch {
		case following && rooms.CodeOf(err) == rooms.CodeGone:
			printNote(command, err.Error())
			return nil
		case shuttingDown || (following && client.IsUnreachable(err)):
			time.Sleep(time.Second / 4)
			continue
		case err != nil:
			return err
		case activity.Missed > 0:
			printNote(command, "whiteboard: some events came too fast to be kept")
		}
		for _, event := range activity.Events {
			printResult(command, event, tools.EventLine(event))
		}
		args.After = new(float64(activity.Last))
	}
	return nil
}

func callCommand() *cobra.Command {
	var names []string
	for _, op := range tools.All() {
		names = append(names, op.Name)
	}
	return withSeat(&cobra.Command{
		Use: "call TOOL [JSON]", Short: "Call any tool, with its arguments as JSON (- reads them from standard input)",
		Args: cobra.RangeArgs(1, 2), ValidArgs: names,
		Example: "  whiteboard call room_brief\n  whiteboard call board_claim '{\"paths\": [\"api/\"], \"minutes\": 30}'",
	}, callTool)
}

// callTool mirrors a tool, so it prints the words that a model would read.
func callTool(command *cobra.Command, seat *client.Seat, words []string) error {
	arguments := []byte("{}")
	if len(words) > 1 {
		arguments = []byte(words[1])
	}
	if string(arguments) == "-" {
		var err error
		arguments, err = io.ReadAll(command.InOrStdin())
		if err != nil {
			return err
		}
	}
	if !json.Valid(arguments) {
		return reason.ArgumentsNotJSON.Err()
	}
	seat.Voice = reason.Model
	err := callAndPrint(command, seat, words[0], json.RawMessage(arguments))
	if reason.Of(err) == reason.TokenNeeded {
		// The remedy is a flag or the keyring. A refusal that is made here is printed in the terminal's words.
		return reason.TokenNeeded.Refuse(reason.Facts{Operation: words[0]})
	}
	return err
}
