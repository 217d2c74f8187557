package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
	"whiteboard/cmd/internal/workspace"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

// action is what a command does from its seat.
type action func(command *cobra.Command, seat *client.Seat, args []string) error

// withSeat gives a command the flags that say where it calls and as whom, and runs act from that seat.
func withSeat(command *cobra.Command, act action) *cobra.Command {
	var address string
	var given tools.Who
	flags := command.Flags()
	flags.StringVar(&address, "url", "", "the server's address (WHITEBOARD_URL)")
	flags.StringVar(&given.Token, "token", "", "a token, instead of the keyring's (WHITEBOARD_TOKEN)")
	flags.StringVar(&given.Room, "room", "", "the room, if you are in several")
	flags.StringVar(&given.Author, "as", "", "your alias, if you have several or use the room token")
	addJSONFlag(command)
	_ = command.RegisterFlagCompletionFunc("room", completeFromKeyring(func(m *client.Membership) string { return m.Room }))
	_ = command.RegisterFlagCompletionFunc("as", completeFromKeyring(func(m *client.Membership) string { return m.Alias }))
	command.SetFlagErrorFunc(hintAtDoubleDash)
	command.RunE = func(command *cobra.Command, args []string) error {
		keyring := client.UserKeyring()
		server, err := client.New(address, keyring)
		if err != nil {
			return err
		}
		server.Voice = reason.Terminal
		given.Token = tools.CleanToken(cmp.Or(given.Token, os.Getenv("WHITEBOARD_TOKEN")))
		seat := &client.Seat{Client: server, Keyring: keyring, Workspace: workspace.Find("."), Given: given, AtTerminal: inputIsTerminal()}
		seat.Notify = func(notice string) { printNote(command, notice) }
		return act(command, seat, args)
	}
	return command
}

// addDirFlag lets a command run in another folder than the one in which it was started.
func addDirFlag(command *cobra.Command) {
	dir := command.Flags().String("dir", ".", "the project's folder, for a client that starts this elsewhere")
	command.PreRunE = func(*cobra.Command, []string) error {
		if err := os.Chdir(*dir); err != nil {
			return fmt.Errorf("--dir must name the project's folder: %w", err)
		}
		return nil
	}
}

// hintAtDoubleDash says how to pass a text that was taken for a flag, if the command takes any text.
func hintAtDoubleDash(command *cobra.Command, err error) error {
	_, isUnknown := errors.AsType[*pflag.NotExistError](err)
	_, isMalformed := errors.AsType[*pflag.InvalidSyntaxError](err)
	takesText := command.Use != command.Name()
	if takesText && (isUnknown || isMalformed) {
		return fmt.Errorf("%w\nIf that is text, give the flags first, then --, then the text: -- \"- one\"", err)
	}
	return err
}

func inputIsTerminal() bool { return term.IsTerminal(int(os.Stdin.Fd())) }

// completeFromKeyring completes a flag with one field of each live membership.
func completeFromKeyring(field func(*client.Membership) string) cobra.CompletionFunc {
	return func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		keys, _ := client.UserKeyring().Read()
		var words []string
		for _, m := range keys.Memberships {
			if !m.Dead {
				words = append(words, field(m))
			}
		}
		return words, cobra.ShellCompDirectiveNoFileComp
	}
}

// callAndPrint makes a call and prints its result. A wait that did not end well gives an exit code.
func callAndPrint[A any](command *cobra.Command, seat *client.Seat, operation string, args A) error {
	ctx := command.Context()
	if !wantsJSON(command) {
		ctx = client.ForReader(ctx, operation)
	}
	reply, err := client.Call(ctx, seat, operation, args)
	if err != nil {
		return err
	}
	printReply(command, reply)
	switch reply.Waited {
	case rooms.WaitTimedOut, rooms.WaitFutile:
		return exitTimedOut
	case rooms.WaitShutdown:
		return exitUnavailable
	default:
		return nil
	}
}

func printReply(command *cobra.Command, reply *client.Reply) {
	printResult(command, json.RawMessage(reply.JSON), reply.Text)
	if reply.Note != "" {
		printNote(command, reply.Note)
	}
}

// body is a post's text and sources, as flags.
type body struct {
	file    string
	sources []string
}

func (b *body) addFlags(command *cobra.Command) {
	command.Flags().StringVarP(&b.file, "file", "f", "", "read the text from a file, or with - from standard input")
	command.Flags().StringArrayVarP(&b.sources, "source", "s", nil, "a source: path:line[@commit], a URL, a post id or words; may be repeated")
}

// read returns the text from the last argument, from the file, or from standard input.
func (b *body) read(command *cobra.Command, last []string) (string, error) {
	var data []byte
	var err error
	switch {
	case len(last) > 0 && b.file != "":
		return "", reason.TextGivenTwice.Err()
	case len(last) > 0 && last[0] != "-":
		return last[0], nil
	case b.file != "" && b.file != "-":
		data, err = readUntilInterrupted(command.Context(), func() ([]byte, error) { return os.ReadFile(b.file) })
	case len(last) == 0 && b.file == "" && inputIsTerminal():
		return "", reason.TextMissing.Err()
	default:
		data, err = io.ReadAll(command.InOrStdin())
	}
	if err != nil {
		return "", reason.TextUnreadable.Refuse(reason.Facts{Cause: err.Error()})
	}
	const byteOrderMark = "\uFEFF"
	text := strings.TrimPrefix(string(data), byteOrderMark)
	return strings.TrimSuffix(text, "\n"), nil
}
