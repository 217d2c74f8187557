package main

import (
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
	"whiteboard/cmd/internal/workspace"
	"whiteboard/rooms"
)

func taskCommand() *cobra.Command {
	return parentCommand("task", "Start, inspect and finish tasks, with this worktree's content", taskStartCommand(), taskStatusCommand(), taskAdvanceCommand(), taskFinishCommand())
}

func addSpecFlags(command *cobra.Command, plan *string, criteria, checks *[]string) {
	command.Flags().StringVar(plan, "plan", "", "how you will go about it")
	command.Flags().StringArrayVar(criteria, "criteria", nil, "one thing that done means; may be repeated")
	command.Flags().StringSliceVar(checks, "checks", nil, "names from "+workspace.SettingsFile+", or presets")
}

func taskStartCommand() *cobra.Command {
	var args tools.StartArgs
	command := withSeat(&cobra.Command{
		Use: "start TITLE OBJECTIVE", Short: "Start a task, or assign one", Args: cobra.RangeArgs(1, 2),
		Example: `  whiteboard task start "Refunds" "Add POST /refunds" --plan "Handler, then tests" --criteria "A refund is stored" --checks go`,
	}, func(command *cobra.Command, seat *client.Seat, words []string) error {
		args.Title = words[0]
		if len(words) == 2 {
			args.Objective = words[1]
		}
		return callAndPrint(command, seat, "task_start", args)
	})
	addSpecFlags(command, &args.Plan, &args.Criteria, &args.Checks)
	command.Flags().StringVar(&args.Objective, "objective", "", "the objective, if it is not an argument")
	command.Flags().StringArrayVar(&args.Contracts, "contracts", nil, "the id or title of a contract or decision that it relies on; may be repeated")
	command.Flags().StringSliceVar(&args.Steps, "steps", nil, "a subset of plan, implement, test and review")
	command.Flags().StringVar(&args.Review, "review", "", "required, if another member must approve it")
	command.Flags().StringVar(&args.Owner, "owner", "", "the member to assign it to (default: you)")
	command.Flags().StringVar(&args.Reviewer, "reviewer", "", "the member that must approve it")
	command.Flags().StringArrayVar(&args.Needs, "needs", nil, "the id or title of a task that must be done first; may be repeated")
	return command
}

func taskStatusCommand() *cobra.Command {
	return withSeat(&cobra.Command{
		Use: "status [ID]", Short: "Show a task's gates and drift, or list the tasks", Args: cobra.MaximumNArgs(1), Example: "  whiteboard task status t-5m1x0c7d",
	}, func(command *cobra.Command, seat *client.Seat, words []string) error {
		return callAndPrint(command, seat, "task_status", tools.TaskArgs{ID: optionalWord(words, 0)})
	})
}

func taskAdvanceCommand() *cobra.Command {
	var args tools.AdvanceArgs
	command := withSeat(&cobra.Command{
		Use: "advance ID", Short: "Pass as many gates as the evidence allows; exits 1 if one stops it", Args: cobra.ExactArgs(1),
		Example: `  whiteboard task advance t-5m1x0c7d --summary "Refunds are stored and tested"`,
	}, func(command *cobra.Command, seat *client.Seat, words []string) error {
		args.ID = words[0]
		reply, err := client.Call(command.Context(), seat, "task_advance", args)
		task, err := client.As[rooms.TaskView](reply, err)
		if err != nil {
			return err
		}
		printReply(command, reply)
		if !task.Done && !args.Abandon {
			return exitFailed
		}
		return nil
	})
	addSpecFlags(command, &args.Plan, &args.Criteria, &args.Checks)
	command.Flags().StringVar(&args.Summary, "summary", "", "what was done; the last gate needs it")
	command.Flags().BoolVar(&args.Abandon, "abandon", false, "give the task up")
	return command
}

func taskFinishCommand() *cobra.Command {
	var how client.Finishing
	var waitSeconds uint32
	command := withSeat(&cobra.Command{
		Use: "finish [ID]", Short: "Run a task's checks, ask for its review, and finish it", Args: cobra.MaximumNArgs(1),
		Long: "Run those of a task's checks that are not fresh, ask for its review if it needs one, and finish it.\n" +
			"It exits 1 if a gate stops the task, and 8 if the wait ends before the review comes. It is safe to repeat.",
		Example: `  whiteboard task finish t-5m1x0c7d --summary "Refunds are stored and tested" --wait 100`,
	}, func(command *cobra.Command, seat *client.Seat, words []string) error {
		how.Task = optionalWord(words, 0)
		how.Wait = time.Duration(waitSeconds) * time.Second
		how.ForReader = !wantsJSON(command)
		finished, err := seat.Finish(command.Context(), how)
		if finished.ID != "" || len(finished.Ran) > 0 {
			printResult(command, finished, finished.Text(strings.TrimSpace))
		}
		switch {
		case err != nil || finished.Done:
			return err
		case finished.StillWaiting:
			return exitTimedOut
		}
		return exitFailed
	})
	command.Flags().StringVar(&how.Summary, "summary", "", "what was done; the last gate needs it")
	command.Flags().Uint32Var(&waitSeconds, "wait", 0, "how many seconds to wait for the review")
	command.Flags().BoolVar(&how.CheckOut, "check-out", false, "once it is done, check in as done with the summary, unless something still needs you")
	command.Flags().DurationVar(&how.CheckLimit, "timeout", workspace.DefaultTimeLimit, "the time limit of each check")
	return command
}

func checkCommand() *cobra.Command {
	var task, with string
	var limit time.Duration
	command := withSeat(&cobra.Command{
		Use: "check [NAME…]", Short: "Run checks in this worktree, and record them as a task's evidence",
		Example: "  whiteboard check\n  whiteboard check unit lint --task t-5m1x0c7d --timeout 20m\n  whiteboard check --with track-b",
	}, func(command *cobra.Command, seat *client.Seat, names []string) error {
		if command.Flags().Changed("with") {
			merged, err := seat.CheckWith(command.Context(), with, task, names, limit, command.ErrOrStderr())
			if err != nil {
				return err
			}
			printResult(command, merged, merged.String())
			if !merged.Passed {
				return exitFailed
			}
			return nil
		}
		all, err := seat.RunChecks(command.Context(), task, names, limit, command.ErrOrStderr())
		for _, checked := range all {
			printResult(command, checked, checked.String())
		}
		someFailed := slices.ContainsFunc(all, func(checked client.Checked) bool { return !checked.Passed })
		if err == nil && someFailed {
			return exitFailed
		}
		return err
	})
	command.Flags().StringVar(&task, "task", "", "the task (default: your one open task)")
	command.Flags().StringVar(&with, "with", "", "run them on a trial merge with this member's work instead, and record nothing")
	command.Flags().DurationVar(&limit, "timeout", workspace.DefaultTimeLimit, "the time limit of each check")
	return command
}
