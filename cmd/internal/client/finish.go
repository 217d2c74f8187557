package client

import (
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
	"whiteboard/sections/tasks"
)

// Finishing says how to finish a task.
type Finishing struct {
	// Task is empty for the caller's one open task.
	Task, Summary string
	// CheckLimit is the time limit of each check. Wait is how long to wait for a review.
	CheckLimit, Wait time.Duration
	// ForReader is set if the text is read. News then rides on it, and what has ridden before is left out.
	ForReader bool
}

// Finished is how far a task got.
type Finished struct {
	rooms.TaskView
	// Ran lists the checks that had to run.
	Ran []Checked `json:"ran,omitempty"`
	// Arrived holds what the inbox showed during the wait.
	Arrived []rooms.Inbox `json:"arrived,omitempty"`
	// StillWaiting is set if the wait ended before the review came, or an alert came during it.
	StillWaiting bool `json:"still_waiting,omitempty"`

	inboxTexts []string
	taskText   string
}

// Text returns a line for each run, the output of the first that failed, what arrived, and how the task stands.
// enclose sets that output apart.
func (f *Finished) Text(enclose func(output string) string) string {
	var parts []string
	for _, checked := range f.Ran {
		parts = append(parts, "check "+checked.Check+" "+checked.verdict()+".")
	}
	failed := slices.IndexFunc(f.Ran, func(checked Checked) bool { return checked.ExitCode != 0 || checked.TimedOut })
	if failed >= 0 && f.Ran[failed].Output != "" {
		parts = append(parts, enclose(f.Ran[failed].Output))
	}
	return strings.Join(slices.Concat(parts, f.inboxTexts, []string{f.taskText}), "\n")
}

// Finish runs those of a task's checks that are not fresh, advances it, and if told to, waits for its
// review and advances again. With an error it also returns what was done and shown before.
func (s *Seat) Finish(ctx context.Context, how Finishing) (*Finished, error) {
	finished := &Finished{}
	task, err := s.fetchTask(ctx, how.Task)
	if err != nil {
		return finished, err
	}
	id := string(task.ID)
	if names := checksToRun(task); len(names) > 0 {
		finished.Ran, err = s.RunChecks(ctx, id, names, how.CheckLimit, io.Discard)
		if err != nil {
			return finished, err
		}
	}
	advance := tools.AdvanceArgs{ID: id, Summary: how.Summary}
	if how.Wait > 0 {
		if err := finished.update(Call(ctx, s, "task_advance", advance)); err != nil {
			return finished, err
		}
		awaited := finished.awaitsReview()
		if err := s.awaitReview(ctx, finished, how); err != nil {
			return finished, err
		}
		finished.StillWaiting = finished.awaitsReview()
		if finished.wasAlerted() { // It may change what done means, and a task that is done stays so.
			finished.StillWaiting = true
			finished.taskText += "\nAn alert came meanwhile, so the task stays open. Make any change that it calls for, and run this again."
			return finished, nil
		}
		// After a rejection, an advance would ask for a review of the same content.
		if awaited && finished.Step == tasks.Review && finished.isStopped() {
			return finished, finished.update(Call(how.last(ctx, "task_status"), s, "task_status", tools.TaskArgs{ID: id, Short: true}))
		}
	}
	return finished, finished.update(Call(how.last(ctx, "task_advance"), s, "task_advance", advance))
}

// last returns the context of the last call. Only its text is kept, so news may ride on no other.
func (how Finishing) last(ctx context.Context, operation string) context.Context {
	if !how.ForReader {
		return ctx
	}
	return ForReader(ctx, operation)
}

// checksToRun returns the checks without fresh evidence. It returns none if a run could not help the caller past a gate.
func checksToRun(task *rooms.TaskView) (names []string) {
	stopsEarlier := func(gate tasks.Gate) bool {
		return gate.State == tasks.GateStopped && (gate.Step == tasks.Plan || gate.Step == tasks.Implement)
	}
	if !task.Yours || !task.Ready || slices.ContainsFunc(task.Gates, stopsEarlier) {
		return nil
	}
	for _, check := range task.Checks {
		if check.State != tasks.CheckPassed {
			names = append(names, check.Name)
		}
	}
	return names
}

func (f *Finished) update(reply *Reply, err error) error {
	task, err := As[rooms.TaskView](reply, err)
	if err != nil {
		return err
	}
	f.TaskView = *task
	f.taskText = reply.Text
	return nil
}

func (f *Finished) isStopped() bool {
	return slices.ContainsFunc(f.Gates, func(gate tasks.Gate) bool { return gate.Step == f.Step && gate.State == tasks.GateStopped })
}

func (f *Finished) awaitsReview() bool { return f.Step == tasks.Review && len(f.Asked) > 0 }

// awaitReview waits on the inbox until the review has come, the time is over, or something needs the caller first.
func (s *Seat) awaitReview(ctx context.Context, finished *Finished, how Finishing) error {
	until := time.Now().Add(how.Wait)
	for finished.awaitsReview() && time.Now().Before(until) {
		reply, err := Call(ctx, s, "board_pending", tools.PendingArgs{WaitSeconds: time.Until(until).Seconds(), Unsent: how.ForReader})
		inbox, err := As[rooms.Inbox](reply, err)
		if err != nil {
			return err
		}
		hasNewDuty := slices.ContainsFunc(inbox.Duties, func(duty rooms.Duty) bool { return duty.New })
		if hasNewDuty || len(inbox.News)+len(inbox.Lines) > 0 {
			finished.Arrived = append(finished.Arrived, *inbox)
			finished.inboxTexts = append(finished.inboxTexts, reply.Text+"\n")
		}
		if err := finished.update(Call(ctx, s, "task_status", tools.TaskArgs{ID: string(finished.ID), Short: true})); err != nil {
			return err
		}
		if hasNewDuty || inbox.Waited != rooms.WaitReady || slices.ContainsFunc(inbox.News, endsTheWait) {
			break
		}
	}
	return nil
}

func endsTheWait(news rooms.News) bool {
	return news.Reason == reason.ReviewStranded || isAlert(news)
}

func isAlert(news rooms.News) bool { return news.Post != nil && news.Post.IsAlert() }

func (f *Finished) wasAlerted() bool {
	return slices.ContainsFunc(f.Arrived, func(inbox rooms.Inbox) bool { return slices.ContainsFunc(inbox.News, isAlert) })
}
