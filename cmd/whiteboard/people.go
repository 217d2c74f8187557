package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
)

func inviteCommand() *cobra.Command {
	var args tools.InviteArgs
	command := withSeat(&cobra.Command{
		Use: "invite NAME", Short: "Let a person into your room, and print their member token", Args: cobra.ExactArgs(1),
		Example: "  whiteboard invite dana\n  whiteboard invite auditor --read-only --room team",
	}, func(command *cobra.Command, seat *client.Seat, words []string) error {
		args.Name = words[0]
		return callAndPrint(command, seat, "invite", args)
	})
	command.Flags().BoolVar(&args.ReadOnly, "read-only", false, "let them only read, search and wait")
	return command
}

func offboardCommand() *cobra.Command {
	return asOperator(&cobra.Command{
		Use: "offboard NAME", Short: "End a name's access in every room", Args: cobra.ExactArgs(1),
		Long:    "Revoke a name in every room, with the members that it let in, and print those rooms' new room tokens. Other members keep their tokens.",
		Example: "  whiteboard rooms offboard dana",
	}, offboard)
}

func offboard(command *cobra.Command, seat *client.Seat, words []string) error {
	result, err := client.As[rooms.Offboarding](client.Call(command.Context(), seat, "rooms_offboard", tools.OffboardArgs{Name: words[0]}))
	if err != nil {
		return err
	}
	printResult(command, result, strings.Join(tools.OffboardingLines(result), "\n"))
	if slices.ContainsFunc(result.Rooms, func(room rooms.OffboardedRoom) bool { return room.Trouble != "" }) {
		return exitFailed
	}
	return nil
}
