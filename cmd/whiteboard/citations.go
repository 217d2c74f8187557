package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
	"whiteboard/cmd/internal/workspace"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

func verifyCommand() *cobra.Command {
	var options client.VerifyOptions
	var format string
	command := withRecord(&cobra.Command{
		Use: "verify [ID…]", Short: "Check the code that posts cite against this checkout; exits 1 if any has changed",
		Example: "  whiteboard verify\n  whiteboard verify --fix\n  whiteboard verify --since origin/main --format github",
	}, failAfterwards, func(command *cobra.Command, seat *client.Seat, ids []string) error {
		if format != "text" && format != "github" {
			return reason.BadUsage.Refuse(reason.Facts{Cause: "--format is text or github", Operation: command.CommandPath()})
		}
		if seat.IsInProcess() && (options.Fix || options.Dispute) {
			return reason.ReadOnlyRecord.Err()
		}
		printSettingsFaults(command, seat.Workspace)
		options.IDs = ids
		verified, err := seat.Verify(command.Context(), options)
		if verified == nil {
			return err
		}
		text := verified.Text(len(ids) > 0)
		if format == "github" {
			text = verified.Annotations()
		}
		printResult(command, verified, text)
		if seat.IsInProcess() && verified.Broken+verified.Moved > 0 {
			printNotice(command, reason.SettleOnServer.With(reason.Facts{}))
		}
		if err == nil && verified.Broken > 0 {
			return exitFailed
		}
		return err
	})
	command.Flags().BoolVar(&options.Fix, "fix", false, "pin what has moved, and unpinned lines that have not changed")
	command.Flags().StringVar(&options.Since, "since", "", "look only at the files that differ from this commit")
	command.Flags().BoolVar(&options.Dispute, "dispute", false, "dispute each post that held at --since and has changed")
	command.Flags().StringVar(&format, "format", "text", "text, or github for annotations")
	return command
}

// printSettingsFaults names what is wrong in the repository's settings, which may cost it its name.
func printSettingsFaults(command *cobra.Command, worktree *workspace.Workspace) {
	settings, err := worktree.Settings()
	if err != nil {
		printNote(command, "Warning: "+err.Error())
	}
	for _, warning := range settings.Warnings() {
		printNote(command, "Warning: "+warning+".")
	}
}

// reasons is what `whiteboard why` prints as JSON.
type reasons struct {
	Path  string       `json:"path"`
	Posts []citingPost `json:"posts"`
}

type citingPost struct {
	rooms.PostView
	Citations []client.Verified `json:"citations"`
}

func whyCommand() *cobra.Command {
	return withRecord(&cobra.Command{
		Use: "why PATH[:LINE]", Short: "Show the standing posts that cite a file, a line of it or a folder", Args: cobra.ExactArgs(1),
		Example: "  whiteboard why api/pay.go\n  whiteboard why api/pay.go:42",
	}, goOn, func(command *cobra.Command, seat *client.Seat, words []string) error {
		checkout := seat.Workspace.Checkout()
		place, inside := checkout.PlaceNamed(command.Context(), words[0], seat.WorkingDir)
		if !inside {
			return reason.PathOutsideWorktree.Refuse(reason.Facts{Given: words[0]})
		}
		posts, err := seat.Why(command.Context(), checkout, place)
		if err != nil {
			return err
		}
		result := reasons{Path: place.Path, Posts: []citingPost{}}
		var texts []string
		for _, post := range posts {
			shown := citingPost{PostView: post.PostView}
			lines := []string{tools.PostText(&post.PostView)}
			for _, finding := range post.Findings {
				verified := post.Verified(command.Context(), checkout, finding)
				shown.Citations = append(shown.Citations, verified)
				lines = append(lines, verified.Outcome()+".")
			}
			result.Posts = append(result.Posts, shown)
			texts = append(texts, strings.Join(lines, "\n"))
		}
		if len(posts) == 0 {
			texts = []string{fmt.Sprintf("No standing post cites %s.", place)}
		}
		printResult(command, result, strings.Join(texts, "\n\n"))
		return nil
	})
}
