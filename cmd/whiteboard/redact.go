package main

import (
	"strings"

	"github.com/spf13/cobra"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms/reason"
)

const redactHelp = "Remove a text for good from every revision, reply, file name and inbox of a room and its archive.\n" +
	"With neither --text nor --keys it removes the whole title and body of the post and its revisions. It cannot be undone."

func redactCommand() *cobra.Command {
	return withSeat(withRedactFlags(&cobra.Command{
		Use: "redact ID", Short: "Remove a secret, or a post's whole text, for good", Long: redactHelp, Args: cobra.ExactArgs(1),
		Example: "  whiteboard redact c-7k2mxa4e --keys\n  whiteboard redact c-7k2mxa4e --text - < password.txt\n  whiteboard redact c-7k2mxa4e",
	}), func(command *cobra.Command, seat *client.Seat, words []string) error {
		return redact(command, seat, tools.RedactArgs{ID: words[0]})
	})
}

func operatorRedactCommand() *cobra.Command {
	return asOperator(withRedactFlags(&cobra.Command{
		Use: "redact ROOM ID", Short: "Redact any post of any room", Long: redactHelp, Args: cobra.ExactArgs(2),
		Example: "  whiteboard rooms redact payments-risk c-7k2mxa4e --keys",
	}), func(command *cobra.Command, seat *client.Seat, words []string) error {
		return redact(command, seat, tools.RedactArgs{Who: tools.Who{Room: words[0]}, ID: words[1]})
	})
}

func withRedactFlags(command *cobra.Command) *cobra.Command {
	command.Flags().String("text", "", "the exact text to remove; - reads it from standard input, which keeps it out of the shell's history")
	command.Flags().Bool("keys", false, "remove the well-known keys in the post's thread")
	return command
}

// redact removes the whole post only if neither flag was given, so that an empty variable after --text destroys nothing.
func redact(command *cobra.Command, seat *client.Seat, args tools.RedactArgs) (err error) {
	flags := command.Flags()
	args.Keys, _ = flags.GetBool("keys")
	args.Whole = !flags.Changed("text") && !flags.Changed("keys")
	if flags.Changed("text") {
		args.Text, err = new(body).read(command, []string{command.Flag("text").Value.String()})
		if err != nil {
			return err
		}
		if strings.TrimSpace(args.Text) == "" {
			return reason.RedactWhat.Err().In(reason.Terminal)
		}
	}
	return callAndPrint(command, seat, "redact", args)
}
