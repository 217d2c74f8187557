package main

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/crypto/bcrypt"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

// asOperator is withSeat for a command that calls as the operator.
func asOperator(command *cobra.Command, act action) *cobra.Command {
	addSettings(command, "data", "port")
	withSeat(command, func(command *cobra.Command, seat *client.Seat, words []string) error {
		if err := becomeOperator(command, seat); err != nil {
			return err
		}
		return act(command, seat, words)
	})
	_ = command.Flags().MarkHidden("room")
	_ = command.Flags().MarkHidden("as")
	return command
}

// becomeOperator uses the key that was given, WHITEBOARD_PASSWORD, or the key in the data folder.
func becomeOperator(command *cobra.Command, seat *client.Seat) error {
	settings, err := settingsAsOwner(command)
	if err != nil {
		return err
	}
	address, _ := command.Flags().GetString("url")
	seat.Client, err = serverFor(command, settings, address)
	if err != nil {
		return err
	}
	seat.Voice = reason.Terminal
	if client.IsOperatorKey(seat.Given.Token) || command.Flags().Changed("token") {
		return nil
	}
	seat.Given.Token = "" // WHITEBOARD_TOKEN may hold a member's token
	seat.Password = os.Getenv("WHITEBOARD_PASSWORD")
	if seat.Password != "" {
		return nil
	}
	if !seat.IsLocal() && seat.Configured {
		return reason.OperatorKeyNotSent.Refuse(reason.Facts{Given: seat.URL})
	}
	seat.Given.Token, err = rooms.ReadOperatorKey(settings.Store.Path)
	if err != nil {
		return reason.OperatorKeyUnreadable.Refuse(reason.Facts{Cause: err.Error()})
	}
	return nil
}

func roomsCommand() *cobra.Command {
	onMember := func(operation string) action {
		return func(command *cobra.Command, seat *client.Seat, words []string) error {
			return callAndPrint(command, seat, operation, tools.MemberArgs{Who: tools.Who{Room: words[0]}, Member: optionalWord(words, 1)})
		}
	}
	var closing tools.CloseArgs
	closeRoom := asOperator(&cobra.Command{
		Use: "close ROOM [REASON]", Short: "Close any volatile room", Args: cobra.RangeArgs(1, 2), Example: "  whiteboard rooms close payments-risk",
	}, func(command *cobra.Command, seat *client.Seat, words []string) error {
		closing.Room = words[0]
		closing.Reason = optionalWord(words, 1)
		return callAndPrint(command, seat, "room_close", closing)
	})
	closeRoom.Flags().StringVar(&closing.Archive, "archive", "", "the archive to save it to, in place of its own, or none")
	addCloseFlags(closeRoom, &closing)
	return parentCommand("rooms", "List and close rooms and replace their tokens, as the operator",
		asOperator(&cobra.Command{Use: "list", Short: "List every room", Args: cobra.NoArgs, Example: "  docker compose exec whiteboard whiteboard rooms list"}, listRooms),
		asOperator(&cobra.Command{
			Use: "rotate ROOM [ALIAS]", Short: "Replace the room token, or a member's; a cloned room gets its first tokens", Args: cobra.RangeArgs(1, 2),
			Example: "  whiteboard rooms rotate team\n  whiteboard rooms rotate team dana",
		}, onMember("rooms_rotate")),
		asOperator(&cobra.Command{
			Use: "revoke ROOM ALIAS", Short: "End a member's token, waits and sign-ins", Args: cobra.ExactArgs(2), Example: "  whiteboard rooms revoke team dana",
		}, onMember("rooms_revoke")),
		offboardCommand(),
		operatorRedactCommand(),
		closeRoom)
}

func listRooms(command *cobra.Command, seat *client.Seat, _ []string) error {
	listed, err := client.As[tools.RoomsResult](client.Call(command.Context(), seat, "rooms_list", struct{}{}))
	if err != nil {
		return err
	}
	var lines []string
	for _, room := range listed.Rooms {
		lines = append(lines, tools.RoomLine(room))
	}
	if len(lines) == 0 {
		lines = []string{"There are no rooms."}
	}
	printResult(command, listed, strings.Join(lines, "\n"))
	return nil
}

type openFlags struct {
	operator, printOnly bool
	person              string
}

func openCommand() *cobra.Command {
	var flags openFlags
	command := withSeat(&cobra.Command{
		Use: "open", Short: "Open the web pages, signed in by a one-time link", Args: cobra.NoArgs,
		Long:    "Open your room's web page by a one-time link. If you joined here yourself, you are the same member there; with an agent's token, it asks your name. If you are in no room, it opens all rooms as the operator.",
		Example: "  whiteboard open\n  whiteboard open --operator --data ./data\n  whiteboard open --operator --room payments-risk --person dana",
	}, flags.open)
	addSettings(command, "data", "port")
	command.Flags().BoolVar(&flags.operator, "operator", false, "sign in as the operator, who sees every room")
	command.Flags().BoolVar(&flags.printOnly, "print", false, "only print the link")
	command.Flags().StringVar(&flags.person, "person", "", "replace this person's token in --room, and print a link that signs them in; implies --operator")
	return command
}

func (flags *openFlags) open(command *cobra.Command, seat *client.Seat, _ []string) error {
	args := tools.SignInArgs{Person: flags.person}
	forOtherPerson := flags.person != ""
	if !flags.operator && !forOtherPerson {
		var err error
		args.Who, args.Self, err = seat.IdentifyPerson(command.Context(), "sign_in")
		if err != nil {
			return err
		}
	}
	if args.Token == "" {
		if err := becomeOperator(command, seat); err != nil {
			return err
		}
	}
	link, err := client.As[tools.SignInResult](client.Call(command.Context(), seat, "sign_in", args))
	if err != nil {
		return err
	}
	address := seat.URL + link.Path
	printResult(command, link, address)
	if forOtherPerson && !wantsJSON(command) {
		command.PrintErrf("Give this link to that person. It works once, within %s, and signs them in with a new token. Their earlier token and sign-ins have ended.\n",
			rooms.Spell(tools.TicketLife))
	}
	// Another person's link is for their browser, and this one could use it up.
	printOnly := flags.printOnly || wantsJSON(command) || forOtherPerson
	// The path comes from the server, which must not send the browser anywhere else.
	if !printOnly && strings.HasPrefix(link.Path, "/enter/") {
		openBrowser(address)
	}
	return nil
}

// openBrowser may fail: the link is printed as well.
func openBrowser(address string) {
	words := []string{"xdg-open", address}
	switch runtime.GOOS {
	case "darwin":
		words[0] = "open"
	case "windows":
		words = []string{"rundll32", "url.dll,FileProtocolHandler", address}
	}
	_ = exec.Command(words[0], words[1:]...).Start() //nolint:noctx // the browser outlives this program
}

func passwdCommand() *cobra.Command {
	return &cobra.Command{
		Use: "passwd", Short: "Hash a password for the operator", Args: cobra.NoArgs,
		Long:    "Read a password from the terminal or from standard input, and print its bcrypt hash for server.operator_password_hash.",
		Example: "  whiteboard passwd",
		RunE: func(command *cobra.Command, _ []string) error {
			const (
				shortest = 8
				longest  = 72 // bcrypt takes no more
				cost     = 12
			)
			password, err := readPassword(command)
			if err != nil {
				return err
			}
			if len(password) < shortest || len(password) > longest {
				return reason.BadPasswordLength.Refuse(reason.Facts{Count: shortest, Limit: longest})
			}
			hash, err := bcrypt.GenerateFromPassword([]byte(password), cost)
			printLine(command, string(hash))
			return err
		},
	}
}

func readPassword(command *cobra.Command) (string, error) {
	if !inputIsTerminal() {
		line, err := bufio.NewReader(command.InOrStdin()).ReadString('\n')
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return strings.TrimRight(line, "\r\n"), err
	}
	typed, err := askHidden(command, "Password: ", "Again: ")
	if err != nil {
		return "", err
	}
	if typed[0] != typed[1] {
		return "", reason.PasswordsDiffer.Err()
	}
	return typed[0], nil
}
