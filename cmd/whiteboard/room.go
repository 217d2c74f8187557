package main

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
)

func createCommand() *cobra.Command {
	var args tools.CreateArgs
	var hours float64
	command := seated(&cobra.Command{
		Use: "create NAME", Short: "Create a room, and keep its moderator's token", Args: cobra.ExactArgs(1),
		Example: "  whiteboard create payments-risk --ttl-hours 8\n  whiteboard create team --mode archive --as dana",
	}, func(command *cobra.Command, seat *client.Seat, words []string) error {
		if args.Name, args.CreatorAlias = words[0], seat.Given.Author; command.Flags().Changed("ttl-hours") {
			args.TTLHours = &hours
		}
		return relay(command, seat, "room_create", args)
	})
	flags := command.Flags()
	flags.StringVar(&args.Description, "description", "", "what the room is for")
	flags.Float64Var(&hours, "ttl-hours", 0, "how long it lives (default: the server's, 24)")
	flags.BoolVar(&args.ModeratorOnlyClose, "moderator-only-close", false, "let only you close it")
	flags.StringVar(&args.Mode, "mode", "", "volatile (the default) or archive")
	flags.StringVar(&args.Archive, "archive", "", "the archive that it closes into, or none (default: the repository's)")
	flags.StringVar(&args.ArchiveToken, "archive-token", "", "that archive's token, if the keyring has none")
	return command
}

func joinCommand() *cobra.Command {
	var args tools.JoinArgs
	command := seated(&cobra.Command{
		Use: "join [ALIAS]", Short: "Join a room, and keep your member token", Args: cobra.MaximumNArgs(1),
		Example: "  whiteboard join dana --token wbr_…\n  whiteboard join --token wbm_…    # keep a member token that you were given",
	}, func(command *cobra.Command, seat *client.Seat, words []string) error {
		args.Author = strings.Join(words, "")
		return relay(command, seat, "room_join", args)
	})
	command.Flags().BoolVar(&args.Rejoin, "rejoin", false, "take over an alias that has joined already")
	return command
}

func infoCommand() *cobra.Command {
	var args tools.InfoArgs
	command := seated(&cobra.Command{
		Use: "info", Short: "Show why the room is quiet, and who is in it", Args: cobra.NoArgs,
		Example: "  whiteboard info\n  whiteboard info --view audit",
	}, func(command *cobra.Command, seat *client.Seat, _ []string) error {
		return relay(command, seat, "room_info", args)
	})
	command.Flags().StringVar(&args.View, "view", "", "status (the default), activity or audit")
	return command
}

func closeCommand() *cobra.Command {
	var args tools.CloseArgs
	command := seated(&cobra.Command{
		Use: "close [REASON]", Short: "Delete a volatile room, after saving it to its archive", Args: cobra.MaximumNArgs(1),
		Example: `  whiteboard close "shipped" --room payments-risk`,
	}, func(command *cobra.Command, seat *client.Seat, words []string) error {
		args.Reason = strings.Join(words, "")
		return relay(command, seat, "room_close", args)
	})
	command.Flags().StringVar(&args.Archive, "archive", "", "the archive to save it to, or none")
	command.Flags().StringVar(&args.ArchiveToken, "archive-token", "", "that archive's token, if the keyring has none")
	return command
}

func tailCommand() *cobra.Command {
	return seated(&cobra.Command{
		Use: "tail", Short: "Follow a room's activity until it ends", Args: cobra.NoArgs,
		Example: "  whiteboard tail\n  whiteboard tail --json | jq -r .kind",
	}, func(command *cobra.Command, seat *client.Seat, _ []string) error {
		ctx := command.Context()
		who, err := seat.Identify(ctx, "events") // once, so that it follows one room throughout
		if err != nil {
			return err
		}
		for args := (tools.EventsArgs{Who: who, WaitSeconds: 50}); ctx.Err() == nil; {
			activity, err := client.Do[rooms.Activity](ctx, seat.Client, "events", args)
			_, away := errors.AsType[*client.UnreachableError](err)
			switch following := args.After != nil; {
			case following && rooms.CodeOf(err) == rooms.CodeGone:
				writeLine(command.ErrOrStderr(), err.Error())
				return nil
			case (following && away) || (err == nil && activity.Waited == rooms.WaitShutdown):
				time.Sleep(time.Second / 4)
				continue
			case err != nil:
				return err
			case activity.Missed > 0:
				writeLine(command.ErrOrStderr(), "whiteboard: some events came too fast to be kept")
			}
			for _, event := range activity.Events {
				show(command, event, tools.EventLine(event))
			}
			args.After = new(float64(activity.Last))
		}
		return nil
	})
}

func callCommand() *cobra.Command {
	var names []string
	for _, op := range tools.All() {
		names = append(names, op.Name)
	}
	return seated(&cobra.Command{
		Use: "call TOOL [JSON]", Short: "Call any tool, with its arguments as JSON (- reads them from standard input)",
		Args: cobra.RangeArgs(1, 2), ValidArgs: names,
		Example: "  whiteboard call room_brief\n  whiteboard call board_claim '{\"paths\": [\"api/\"], \"minutes\": 30}'",
	}, func(command *cobra.Command, seat *client.Seat, words []string) (err error) {
		arguments := []byte(append(words, "{}")[1])
		if string(arguments) == "-" {
			if arguments, err = io.ReadAll(command.InOrStdin()); err != nil {
				return err
			}
		}
		if !json.Valid(arguments) {
			return rooms.Errorf(rooms.CodeInvalid, `The arguments are not JSON. Write them like '{"section": "contracts"}'.`)
		}
		return relay(command, seat, words[0], json.RawMessage(arguments))
	})
}
