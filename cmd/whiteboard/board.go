package main

import (
	"encoding/json"
	"strings"

	"github.com/spf13/cobra"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
)

func addFilterFlags(command *cobra.Command, section, channel, status *string) {
	command.Flags().StringVar(section, "section", "", "only this section")
	command.Flags().StringVar(channel, "channel", "", "only this channel")
	command.Flags().StringVar(status, "status", "", "only this status: open, superseded, all, …")
	_ = command.RegisterFlagCompletionFunc("section", cobra.FixedCompletions(tools.SectionNames(), cobra.ShellCompDirectiveNoFileComp))
}

func readCommand() *cobra.Command {
	var args tools.ReadArgs
	command := withRecord(&cobra.Command{
		Use: "read [SECTION | ID]", Short: "Read current entries, or one thread", Args: cobra.MaximumNArgs(1), ValidArgs: tools.SectionNames(),
		Long:    "Read current entries, or one thread. Every page is printed; with --json, each is one line.",
		Example: "  whiteboard read contracts\n  whiteboard read c-7k2mxa4e\n  whiteboard read --status open --since 2h",
	}, goOn, func(command *cobra.Command, seat *client.Seat, words []string) error {
		word := optionalWord(words, 0)
		if strings.Contains(word, "-") { // an id has a hyphen, and no section does
			args.ID = word
		} else if word != "" {
			args.Section = word
		}
		return printEveryPage(command, seat, args)
	})
	addFilterFlags(command, &args.Section, &args.Channel, &args.Status)
	command.Flags().StringVar(&args.Title, "title", "", "only this title")
	command.Flags().StringVar(&args.Path, "path", "", "only what cites this path, from the repository's root")
	command.Flags().StringVar(&args.Since, "since", "", "only what is newer than an id, a time or a duration such as 15m")
	return command
}

func printEveryPage(command *cobra.Command, seat *client.Seat, args tools.ReadArgs) error {
	for {
		reply, err := client.Call(command.Context(), seat, "board_read", args)
		page, err := client.As[rooms.Page](reply, err)
		if err != nil {
			return err
		}
		printResult(command, json.RawMessage(reply.JSON), reply.Text)
		if page.Cursor == "" {
			return nil
		}
		args.Cursor = page.Cursor
	}
}

// withBody is withSeat for a command that posts a text. others is the number of arguments before that text.
func withBody(command *cobra.Command, others int, post func(*cobra.Command, *client.Seat, []string, rooms.Text) error) *cobra.Command {
	var text body
	text.addFlags(command)
	command.Args = cobra.RangeArgs(others, others+1)
	return withSeat(command, func(command *cobra.Command, seat *client.Seat, words []string) error {
		givesWholeText := len(words) > others || text.file != ""
		if !givesWholeText && (command.Flags().Changed("old-text") || command.Flags().Changed("new-text")) {
			return post(command, seat, words, rooms.Text{Sources: text.sources})
		}
		content, err := text.read(command, words[others:])
		if err != nil {
			return err
		}
		return post(command, seat, words, rooms.Text{Body: content, Sources: text.sources})
	})
}

func writeCommand() *cobra.Command {
	var args tools.WriteArgs
	var newText string
	command := withBody(&cobra.Command{
		Use: "write SECTION TITLE [TEXT]", Short: "Publish or revise an entry", ValidArgs: tools.SectionNames(),
		Example: "  whiteboard write decisions \"Amounts are cents\" \"Floats lose money.\" -s api/money.go:12\n  whiteboard write contracts \"POST /payments\" --file schema.md",
	}, 2, func(command *cobra.Command, seat *client.Seat, words []string, text rooms.Text) error {
		args.Section = words[0]
		args.Title = words[1]
		args.Content = text.Body
		args.Sources = text.Sources
		if command.Flags().Changed("new-text") {
			args.NewText = &newText
		}
		if file := linkedFile(command, seat); file != "" {
			args.File = file
			args.Content = ""
		}
		return callAndPrint(command, seat, "board_write", args)
	})
	command.Flags().StringSliceVar(&args.Supersedes, "supersedes", nil, "the ids that it replaces")
	command.Flags().StringVar(&args.OldText, "old-text", "", "instead of TEXT: exact text, found once in the entry, to replace")
	command.Flags().StringVar(&newText, "new-text", "", "what replaces --old-text; empty deletes it")
	command.Flags().BoolVar(&args.Alert, "alert", false, "also wake everyone")
	command.Flags().StringVar(&args.Channel, "channel", "", "a topic label")
	return command
}

// linkedFile returns the path of --file if the post can be linked to that file, and otherwise "".
func linkedFile(command *cobra.Command, seat *client.Seat) string {
	name := command.Flag("file").Value.String()
	if name == "" || name == "-" || !seat.CanLink(command.Context(), name) {
		return ""
	}
	return name
}

func askCommand() *cobra.Command {
	var args tools.AskArgs
	command := withBody(&cobra.Command{
		Use: "ask TITLE [TEXT]", Short: "Ask a member or the room",
		Example: `  whiteboard ask "Which currency?" "For the fee table." --to context-oracle --wait 300`,
	}, 1, func(command *cobra.Command, seat *client.Seat, words []string, text rooms.Text) error {
		args.Title = words[0]
		args.Content = text.Body
		args.Sources = text.Sources
		return callAndPrint(command, seat, "board_ask", args)
	})
	command.Flags().StringVar(&args.To, "to", "", "an alias, or human (default: the whole room)")
	command.Flags().Float64Var(&args.WaitSeconds, "wait", 0, "seconds to wait for the answer")
	command.Flags().StringVar(&args.Channel, "channel", "", "a topic label")
	command.Flags().StringVar(&args.NeededBy, "needed-by", "", "a time, or a duration such as 20m")
	return command
}

func answerCommand() *cobra.Command {
	var args tools.AnswerArgs
	command := withBody(&cobra.Command{
		Use: "answer ID [TEXT]", Short: "Answer a question", Example: `  whiteboard answer q-3fh8d2wn "Euros, in cents."`,
	}, 1, func(command *cobra.Command, seat *client.Seat, words []string, text rooms.Text) error {
		args.QuestionID = words[0]
		args.Answer = text.Body
		args.Sources = text.Sources
		return callAndPrint(command, seat, "board_answer", args)
	})
	command.Flags().StringSliceVar(&args.Supersedes, "supersedes", nil, "the answers that it replaces")
	return command
}

func replyCommand() *cobra.Command {
	var args tools.ReplyArgs
	command := withBody(&cobra.Command{
		Use: "reply ID [TEXT]", Short: "Comment, dispute, resolve, withdraw, revert, confirm, or pass a question on",
		Example: `  whiteboard reply f-4d0c1m2x "Not since v2." --kind dispute -s CHANGES.md:8`,
	}, 1, func(command *cobra.Command, seat *client.Seat, words []string, text rooms.Text) error {
		args.ID = words[0]
		args.Content = text.Body
		args.Sources = text.Sources
		return callAndPrint(command, seat, "board_reply", args)
	})
	command.Flags().StringVar(&args.Kind, "kind", "", "comment (the default), dispute, resolve, withdraw, revert or confirm")
	command.Flags().StringVar(&args.To, "to", "", "the alias to pass a question on to")
	return command
}

func pendingCommand() *cobra.Command {
	var args tools.PendingArgs
	command := withSeat(&cobra.Command{
		Use: "pending", Short: "Show your inbox", Args: cobra.NoArgs, Example: "  whiteboard pending --wait 600",
	}, func(command *cobra.Command, seat *client.Seat, _ []string) error {
		return callAndPrint(command, seat, "board_pending", args)
	})
	command.Flags().Float64Var(&args.WaitSeconds, "wait", 0, "seconds to wait for something new")
	command.Flags().Float64Var(&args.After, "after", 0, "the place that an earlier result gave; the news shown up to there is left out")
	command.Flags().StringVar(&args.Since, "since", "", "show again from an id, a time or a duration such as 15m")
	return command
}

func searchCommand() *cobra.Command {
	var args tools.SearchArgs
	command := withRecord(&cobra.Command{
		Use: "search WORDS…", Short: "Search the room and its archive", Args: cobra.MinimumNArgs(1),
		Example: "  whiteboard search why did we pick cents\n  whiteboard search '\"idempotency key\"' --section contracts",
	}, goOn, func(command *cobra.Command, seat *client.Seat, words []string) error {
		args.Query = strings.Join(words, " ")
		return callAndPrint(command, seat, "board_search", args)
	})
	addFilterFlags(command, &args.Section, &args.Channel, &args.Status)
	command.Flags().Float64Var(&args.Limit, "limit", 0, "the most hits to show (default 10)")
	return command
}
