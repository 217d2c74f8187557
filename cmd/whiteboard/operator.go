package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/crypto/bcrypt"
	"golang.org/x/term"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
)

// asOperator seats a command as the operator.
func asOperator(command *cobra.Command, act action) *cobra.Command {
	addSettings(command, "data", "port")
	seated(command, func(command *cobra.Command, seat *client.Seat, words []string) error {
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
	if seat.Client, err = serverFor(command, settings, address); err != nil {
		return err
	}
	if strings.HasPrefix(seat.Given.Token, "wbo_") || command.Flags().Changed("token") {
		return nil
	}
	if seat.Given.Token, seat.Password = "", os.Getenv("WHITEBOARD_PASSWORD"); seat.Password != "" {
		return nil
	}
	if !seat.IsLocal() && seat.Configured {
		return rooms.Errorf(rooms.CodeUnauthorized, "%s is another machine, so this one's key is not sent there. Set WHITEBOARD_PASSWORD, or give its key with --token.", seat.URL)
	}
	if seat.Given.Token, err = rooms.ReadOperatorKey(settings.Store.Path); err != nil {
		return rooms.Errorf(rooms.CodeUnauthorized, "Cannot read the operator's key (%v). Name the server's data folder with --data, or set WHITEBOARD_PASSWORD.", err)
	}
	return nil
}

func roomsCommand() *cobra.Command {
	member := func(operation string) action {
		return func(command *cobra.Command, seat *client.Seat, words []string) error {
			return relay(command, seat, operation, tools.MemberArgs{Who: tools.Who{Room: words[0]}, Member: strings.Join(words[1:], "")})
		}
	}
	var closing tools.CloseArgs
	closeRoom := asOperator(&cobra.Command{
		Use: "close ROOM [REASON]", Short: "Close any volatile room", Args: cobra.RangeArgs(1, 2), Example: "  whiteboard rooms close payments-risk",
	}, func(command *cobra.Command, seat *client.Seat, words []string) error {
		closing.Room, closing.Reason = words[0], strings.Join(words[1:], "")
		return relay(command, seat, "room_close", closing)
	})
	closeRoom.Flags().StringVar(&closing.Archive, "archive", "", "none closes it without saving to its archive")
	return parent("rooms", "List and close rooms and replace their tokens, as the operator",
		asOperator(&cobra.Command{Use: "list", Short: "List every room", Args: cobra.NoArgs, Example: "  docker compose exec whiteboard whiteboard rooms list"}, listRooms),
		asOperator(&cobra.Command{
			Use: "rotate ROOM [ALIAS]", Short: "Replace the room token, or a member's; a cloned room gets its first tokens", Args: cobra.RangeArgs(1, 2),
			Example: "  whiteboard rooms rotate team\n  whiteboard rooms rotate team dana",
		}, member("rooms_rotate")),
		asOperator(&cobra.Command{
			Use: "revoke ROOM ALIAS", Short: "Kill a member's token", Args: cobra.ExactArgs(2), Example: "  whiteboard rooms revoke team dana",
		}, member("rooms_revoke")),
		closeRoom)
}

func listRooms(command *cobra.Command, seat *client.Seat, _ []string) error {
	listed, err := client.As[tools.RoomsResult](client.Call(command.Context(), seat, "rooms_list", struct{}{}))
	if err != nil {
		return err
	}
	lines := []string{"There are no rooms."}
	for i, room := range listed.Rooms {
		lines = append(lines[:i], tools.RoomLine(room))
	}
	show(command, listed, strings.Join(lines, "\n"))
	return nil
}

func openCommand() *cobra.Command {
	var operator, printOnly bool
	command := seated(&cobra.Command{
		Use: "open", Short: "Open the web pages, signed in by a one-time link", Args: cobra.NoArgs,
		Long:    "Open your room's web page by a one-time link. The first time, it asks your name. If you are in no room, it opens all rooms as the operator.",
		Example: "  whiteboard open\n  whiteboard open --operator --data ./data",
	}, func(command *cobra.Command, seat *client.Seat, _ []string) (err error) {
		var who tools.Who
		if !operator {
			who, err = seat.Identify(command.Context(), "sign_in")
		}
		if err == nil && who.Token == "" {
			err = becomeOperator(command, seat)
		}
		if err != nil {
			return err
		}
		link, err := client.As[tools.SignInResult](client.Call(command.Context(), seat, "sign_in", who))
		if err != nil {
			return err
		}
		if show(command, link, seat.URL+link.Path); !printOnly && !wantsJSON(command) && strings.HasPrefix(link.Path, "/enter/") {
			openBrowser(seat.URL + link.Path)
		}
		return nil
	})
	addSettings(command, "data", "port")
	command.Flags().BoolVar(&operator, "operator", false, "sign in as the operator, who sees every room")
	command.Flags().BoolVar(&printOnly, "print", false, "only print the link")
	return command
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
			const shortest, longest, cost = 8, 72, 12
			password, err := readPassword(command)
			if err != nil {
				return err
			}
			if len(password) < shortest || len(password) > longest {
				return rooms.Errorf(rooms.CodeInvalid, "The password must have %d to %d bytes.", shortest, longest)
			}
			hash, err := bcrypt.GenerateFromPassword([]byte(password), cost)
			say(command, string(hash))
			return err
		},
	}
}

func readPassword(command *cobra.Command) (string, error) {
	input := int(os.Stdin.Fd())
	if !term.IsTerminal(input) {
		line, err := bufio.NewReader(command.InOrStdin()).ReadString('\n')
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return strings.TrimRight(line, "\r\n"), err
	}
	var typed []string
	for _, prompt := range []string{"Password: ", "Again: "} {
		_, _ = fmt.Fprint(command.ErrOrStderr(), prompt)
		line, err := term.ReadPassword(input)
		if writeLine(command.ErrOrStderr(), ""); err != nil {
			return "", err
		}
		typed = append(typed, string(line))
	}
	if typed[0] != typed[1] {
		return "", rooms.Errorf(rooms.CodeInvalid, "The two passwords differ.")
	}
	return typed[0], nil
}
