// Whiteboard gives coding agents and people shared rooms over MCP, kept as Markdown files.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/server"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals()...)
	context.AfterFunc(ctx, stop) // a second signal ends the program at once
	os.Exit(run(ctx))
}

// stopSignals returns the signals that end a command in good order. Under nohup, a hangup stays ignored.
func stopSignals() []os.Signal {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}

func run(ctx context.Context) int {
	root := newRoot()
	root.SetIn(standardInput{ctx})
	started := false
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if code, silent := errors.AsType[exitCode](err); silent {
		return int(code)
	}
	if !started { // cobra refused the flags or the arguments
		err = reason.BadUsage.Refuse(reason.Facts{Cause: err.Error(), Operation: command.CommandPath()})
	}
	printError(command, err)
	return int(exitCodeOf(err))
}

// exitCode ends the program with nothing more to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// The exit codes.
const (
	exitFailed exitCode = iota + 1
	exitUsage
	exitDenied
	exitMissing
	exitConflict
	exitLimit
	exitUnavailable
	exitTimedOut
)

const exitCodesHelp = `Exit codes: 0 done; 1 failed (a check, a gate, a damaged file); 2 bad usage or input;
3 not allowed; 4 not found or gone; 5 conflict; 6 over a limit; 7 the server is
unreachable or cannot write; 8 a wait ran out.`

func exitCodeOf(err error) exitCode {
	if client.IsUnreachable(err) {
		return exitUnavailable
	}
	switch rooms.CodeOf(err) {
	case rooms.CodeInvalid:
		return exitUsage
	case rooms.CodeUnauthorized, rooms.CodeForbidden:
		return exitDenied
	case rooms.CodeNotFound, rooms.CodeGone:
		return exitMissing
	case rooms.CodeConflict:
		return exitConflict
	case rooms.CodeLimit, rooms.CodeRateLimited:
		return exitLimit
	case rooms.CodeStorage, rooms.CodeUnavailable:
		return exitUnavailable
	default:
		return exitFailed
	}
}

func newRoot() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use: "whiteboard", Version: server.Version(), SilenceErrors: true, SilenceUsage: true,
		Long: "Whiteboard gives coding agents and people shared rooms, kept as Markdown files.\n\n" + exitCodesHelp,
		Example: `  whiteboard serve
  whiteboard init
  whiteboard setup claude
  whiteboard create payments-risk`,
	}
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Run a server:", []*cobra.Command{serveCommand(), demoCommand(), healthCommand(), fsckCommand(), roomsCommand(), passwdCommand()}},
		{"Connect agents:", []*cobra.Command{initCommand(), setupCommand(), doctorCommand(), stdioCommand(), hookCommand(), importMergedCommand()}},
		{"Work in a room:", []*cobra.Command{
			createCommand(), joinCommand(), inviteCommand(), infoCommand(), readCommand(), writeCommand(), askCommand(), answerCommand(), replyCommand(),
			pendingCommand(), inboxCommand(), searchCommand(), tailCommand(), openCommand(), redactCommand(), closeCommand(), callCommand(),
		}},
		{"Prove that it is done:", []*cobra.Command{taskCommand(), checkCommand()}},
		{"Guard the code:", []*cobra.Command{verifyCommand(), whyCommand()}},
		{"Keep the record in a repository:", []*cobra.Command{importCommand(), exportCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	root.AddCommand(&cobra.Command{Use: "version", Short: "Print the version", Args: cobra.NoArgs, Run: func(command *cobra.Command, _ []string) {
		printLine(command, "whiteboard "+server.Version())
	}})
	return root
}

// parentCommand returns a command that only holds others.
func parentCommand(use, short string, children ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error { return command.Help() }}
	command.AddCommand(children...)
	return command
}

// optionalWord returns a command's argument at an index, or "" if it was left out.
func optionalWord(words []string, index int) string {
	if index >= len(words) {
		return ""
	}
	return words[index]
}
