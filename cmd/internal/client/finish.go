package client

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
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
	// CheckOut checks the caller in as done once the task is, unless something still needs it.
	CheckOut bool
}

// Finished is how far a task got.
type Finished struct {
	rooms.TaskView
	// Ran lists the checks that had to run.
	Ran []Checked `json:"ran,omitempty"`
	// Arrived holds what the inbox showed during the wait.
	Arrived []rooms.Inbox `json:"arrived,omitempty"`
	// StillWaiting is set if the wait ended before the review came, or news came that may change the work.
	StillWaiting bool `json:"still_waiting,omitempty"`
	// CheckedOut is set if the caller has checked in as done.
	CheckedOut bool `json:"checked_out,omitempty"`
	// Keys is set if the summary held a well-known key.
	Keys *tools.KeyWarning `json:"key_warning,omitempty"`

	inboxTexts []string
	taskText   string
}

// Text returns a line for each run, the output of the first that failed, what arrived, and how the task stands.
// enclose sets that output apart.
func (f *Finished) Text(enclose func(output string) string) string {
	var parts []string
	for _, checked := range f.Ran {
		parts = append(parts, "check "+checked.Check+" "+checked.verdict()+"."+checked.warning())
	}
	failed := slices.IndexFunc(f.Ran, func(checked Checked) bool { return checked.ExitCode != 0 || checked.TimedOut })
	if failed >= 0 && f.Ran[failed].Output != "" {
		parts = append(parts, enclose(f.Ran[failed].Output))
	}
	if f.Keys != nil && !strings.Contains(f.taskText, f.Keys.Message) {
		parts = append(parts, f.Keys.Message)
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
	if how.Wait > 0 {
		finished.TaskView = *task
		if goOn, err := s.getReview(ctx, finished, how); !goOn {
			return finished, err
		}
	}
	advance := tools.AdvanceArgs{ID: id, Summary: how.Summary}
	if err := finished.update(Call(how.last(ctx, "task_advance"), s, "task_advance", advance)); err != nil {
		return finished, err
	}
	if how.CheckOut && finished.Done {
		return finished, s.checkOut(ctx, finished, how)
	}
	return finished, nil
}

// getReview asks for a task's review and waits for it. It reports whether the task should then be advanced.
func (s *Seat) getReview(ctx context.Context, finished *Finished, how Finishing) (goOn bool, err error) {
	id := string(finished.ID)
	inbox, err := s.collect(ctx, finished, how, 0)
	if err != nil {
		return false, err
	}
	// A review of content that is about to change would cost the reviewer its turns.
	isQuestioned := len(finished.Ran) > 0 && slices.ContainsFunc(inbox.Duties, isNewQuestion)
	if isQuestioned || finished.heardOfChange() {
		finished.holdForNews()
		return false, nil
	}
	if err := finished.update(Call(ctx, s, "task_advance", tools.AdvanceArgs{ID: id, Summary: how.Summary})); err != nil {
		return false, err
	}
	awaited := finished.awaitsReview()
	if !needsCaller(inbox) {
		if err := s.awaitReview(ctx, finished, how); err != nil {
			return false, err
		}
	}
	finished.StillWaiting = finished.awaitsReview()
	if finished.heardOfChange() {
		finished.holdForNews()
		return false, nil
	}
	if finished.StillWaiting && finished.heardOfDuty() {
		finished.taskText = fmt.Sprintf("%s still awaits its review. Deal with this first, and run this again.", id)
		return false, nil
	}
	// After a rejection, an advance would ask for a review of the same content.
	if awaited && finished.Step == tasks.Review && finished.isStopped() {
		return false, finished.update(Call(how.last(ctx, "task_status"), s, "task_status", tools.TaskArgs{ID: id, Short: true}))
	}
	return true, nil
}

func (s *Seat) checkOut(ctx context.Context, finished *Finished, how Finishing) error {
	reply, err := Call(how.last(ctx, "board_status"), s, "board_status", tools.StatusArgs{State: "done", Note: how.Summary, IfFree: true})
	me, err := As[rooms.CheckedIn](reply, err)
	if err != nil {
		return err
	}
	finished.CheckedOut = len(me.WorkLeft) == 0
	finished.taskText += "\n" + reply.Text
	return nil
}

// last returns the context of a call whose text is kept. News may ride on no other.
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
	f.Keys = cmp.Or(reply.Keys, f.Keys)
	return nil
}

func (f *Finished) isStopped() bool {
	return slices.ContainsFunc(f.Gates, func(gate tasks.Gate) bool { return gate.Step == f.Step && gate.State == tasks.GateStopped })
}

func (f *Finished) awaitsReview() bool { return f.Step == tasks.Review && len(f.Asked) > 0 }
