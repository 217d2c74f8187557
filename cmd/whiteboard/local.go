package main

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/record"
	"whiteboard/cmd/internal/workspace"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// onDamage says what a command does about record files that cannot be read, besides naming them.
type onDamage int

const (
	goOn onDamage = iota
	failAfterwards
)

// localGCPercent lets the heap grow further between collections, since the process builds one board and ends.
const localGCPercent = 400

// withRecord is withSeat for a command that can also read the repository's record folders, without
// a server. It does so with --local, and where there is no membership or token to use.
func withRecord(command *cobra.Command, damage onDamage, act action) *cobra.Command {
	local := command.Flags().Bool("local", false, "read this checkout's record folders, without a server")
	withSeat(command, func(command *cobra.Command, seat *client.Seat, args []string) error {
		settings, _ := seat.Workspace.Settings() // verify and doctor name a file that cannot be read
		if len(settings.Record) == 0 {
			return act(command, seat, args)
		}
		if hasOnlyTheRecord(command.Context(), seat, settings) {
			printNotice(command, reason.ReadingLocally.With(reason.Facts{Names: settings.Record}))
			return actLocally(command, damage, act, args)
		}
		err := act(command, seat, args)
		if client.IsUnreachable(err) {
			return fmt.Errorf("%w\n%s", err, reason.LocalWouldDo.With(reason.Facts{}).Words(reason.Terminal))
		}
		return err
	})
	fromSeat := command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		if *local { // Neither the keyring nor the server's address is read, so neither can be in the way.
			return actLocally(command, damage, act, args)
		}
		return fromSeat(command, args)
	}
	return command
}

// hasOnlyTheRecord reports whether a call has no token to use, and names no room but the repository's archive.
func hasOnlyTheRecord(ctx context.Context, seat *client.Seat, settings workspace.Settings) bool {
	if seat.Given.Room != "" && sections.Slug(seat.Given.Room) != settings.Archive {
		return false
	}
	who, err := seat.Identify(ctx, "board_search")
	return err == nil && who.Token == "" && seat.Archive() == nil
}

func actLocally(command *cobra.Command, damage onDamage, act action, args []string) error {
	debug.SetGCPercent(localGCPercent)
	worktree := workspace.Find(".")
	settings, _ := worktree.Settings() // LocalPosts refuses a file that names no folders
	archive := cmp.Or(settings.Archive, settings.Repository, "record")
	if room := command.Flag("room").Value.String(); room != "" && sections.Slug(room) != archive {
		return reason.LocalHasOneRoom.Refuse(reason.Facts{Room: archive, Given: room})
	}
	posts, skipped, err := record.LocalPosts(command.Context(), worktree)
	if err != nil {
		return err
	}
	damaged := printDamaged(command, skipped)
	seat, err := client.InProcess(worktree, archive, posts)
	if err != nil {
		return err
	}
	seat.Voice = reason.Terminal
	err = act(command, seat, args)
	if err == nil && damaged > 0 && damage == failAfterwards {
		printNotice(command, reason.RecordDamaged.With(reason.Facts{Count: damaged}))
		return exitFailed
	}
	return err
}

// printDamaged names the skipped files that should have been read, and counts them.
func printDamaged(command *cobra.Command, skipped []record.Skipped) int {
	count := 0
	for _, file := range skipped {
		if file.Damaged {
			count++
			printNotice(command, reason.LocalFileUnread.With(reason.Facts{Path: file.Path, Cause: file.Reason}))
		}
	}
	return count
}

func printNotice(command *cobra.Command, notice *reason.Statement) {
	printNote(command, notice.Words(reason.Terminal))
}
