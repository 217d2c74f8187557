package tools

import (
	"cmp"
	"fmt"
	"strings"

	"whiteboard/rooms"
	"whiteboard/rooms/reason"
	"whiteboard/sections/tasks"
)

func taskLine(task rooms.TaskView) string {
	words := fmt.Sprintf("%s %s%s, owned by %s: %s", task.ID, quote(task.Title), task.Status.Warning(), task.Owner, taskState(task))
	if len(task.BuiltOn) > 0 {
		words += "; built on " + joinFew(task.BuiltOn)
	}
	if len(task.Outdated) > 0 {
		words += "; OUTDATED by the contract revision " + joinFew(task.Outdated)
	}
	if len(task.Skipped) > 0 {
		words += "; skipped " + joinFew(task.Skipped)
	}
	return words + "."
}

func taskState(task rooms.TaskView) string {
	switch {
	case task.Abandoned:
		return "abandoned"
	case len(task.WaitsFor) > 0:
		return "waits for " + joinFew(task.WaitsFor)
	case !task.Done && task.Step == tasks.Review && task.Reviewer != "":
		return "at review by " + task.Reviewer
	case !task.Done:
		return "at " + string(task.Step)
	}
	words := "done"
	if task.DoneAt != nil {
		words += " at " + contentLabel(task.DoneAt.Fingerprint)
	}
	if task.SelfCertified {
		words += ", self-certified"
	}
	return words
}

func contentLabel(fingerprint string) string {
	return "content " + quoteStart(fmt.Sprintf("%.12s", fingerprint), 12)
}

func verdictLine(verdict rooms.TaskVerdict) string {
	words := fmt.Sprintf("review %s: rejected by %s", verdict.ID, verdict.Author)
	if verdict.Approves {
		words = fmt.Sprintf("review %s: approved by %s", verdict.ID, verdict.Author)
	}
	if verdict.Content != "" {
		words += " at " + contentLabel(verdict.Content)
	}
	if verdict.Outdated {
		words += "; the work or its plan has changed since"
	}
	return words
}

func taskBriefLine(task rooms.TaskBrief) string {
	words := fmt.Sprintf("%s %s%s", task.ID, quoteStart(task.Title, 80), task.Status.Warning())
	if task.WaitsFor != "" {
		words += " waits for " + string(task.WaitsFor)
	} else {
		words += " at " + task.Step + ", ready"
	}
	if task.BuiltOn != "" {
		words += "; built on " + task.BuiltOn
	}
	return words
}

func (t *text) taskCounts(list *rooms.Tasks) {
	if list.WaitingCount == 0 {
		t.line("%s.", pluralize(list.Total, "task"))
		return
	}
	t.line("%s: %d ready, which come first, and %d waiting.", pluralize(list.Total, "task"), list.ReadyCount, list.WaitingCount)
}

// firstStep tells the owner of a new task how to go on. Work that is not done yet is no stop.
func (t *text) firstStep(task *rooms.TaskView) {
	if !task.Yours || (task.Step != tasks.Implement && task.Step != tasks.Test) {
		t.stop(task)
		return
	}
	t.advice(task)
	t.line("When the work is done, run %s.", finishCommand(task))
	if task.Unreported {
		t.tokenAdvice()
	}
}

func finishCommand(task *rooms.TaskView) string {
	wait := ""
	if task.Reviewer != "" {
		wait = " --wait 100"
	}
	return fmt.Sprintf("`whiteboard task finish %s --summary \"what was done\"%s`", task.ID, wait)
}

func (t *text) tokenAdvice() {
	t.line("Without hooks, add --url %s --token <your token>.", t.baseURL)
}

// advice warns an owner that others work in its worktree. The other gates' advice shows in the score.
func (t *text) advice(task *rooms.TaskView) {
	for _, gate := range task.Gates {
		if gate.Step == tasks.Implement && gate.Advice != "" {
			t.line("Note: %s.", gate.Advice)
		}
	}
}

// stop says what stops an open task, and to its owner what to do about that.
func (t *text) stop(task *rooms.TaskView) {
	if task.Abandoned || task.Done {
		return
	}
	if !task.Yours {
		t.drift(task, "")
		return
	}
	t.advice(task)
	missing := ""
	for _, gate := range task.Gates {
		if gate.State == tasks.GateStopped {
			missing = gate.Missing
			t.stoppedGate(task, gate)
		}
	}
	t.drift(task, missing)
}

func (t *text) stoppedGate(task *rooms.TaskView, gate tasks.Gate) {
	if gate.Step == tasks.Review && len(task.Asked) > 0 {
		gate.Missing += "; asked " + joinFew(task.Asked)
	}
	if t.voice == reason.Terminal {
		gate.Next = cmp.Or(gate.NextInTerminal, gate.Next)
	}
	if gate.Step == tasks.Review && len(task.Asked) > 0 && gate.Setback != "" {
		gate.Next = "wait for the new verdict, or mend what " + string(gate.Setback) + " names if you have not yet; then run " + finishCommand(task)
	}
	t.line("Stopped at %s: %s.\nNext: %s.", gate.Step, gate.Missing, gate.Next)
	if task.Unreported && gate.NeedsShell {
		t.tokenAdvice()
	}
}

// drift leaves out what the result has said already.
func (t *text) drift(task *rooms.TaskView, said string) {
	const most = 8
	var unsaid []string
	for _, item := range task.Drift {
		if !strings.Contains(said, item) {
			unsaid = append(unsaid, item)
		}
	}
	if len(unsaid) > 0 {
		t.line("Drift: %s.", strings.Join(unsaid[:min(most, len(unsaid))], "; "))
	}
}

func (t *text) taskStatus(task *rooms.TaskView) {
	t.raw(taskLine(*task))
	t.stop(task)
	for _, gate := range task.Gates {
		if !task.Yours && !task.Abandoned && gate.State == tasks.GateStopped && gate.Step != tasks.Intake {
			t.line("Stopped at %s: %s.", gate.Step, gate.Missing)
		}
	}
}

// taskDetails shows where another member's work is, its evidence, and what was agreed.
func (t *text) taskDetails(task *rooms.TaskView) {
	if worktree := task.Worktree; worktree != nil && worktree.Path != "" && !task.Yours {
		t.line("The work of %s is in %s, branch %s, commit %s.", task.Owner, quoteStart(worktree.Path, 200), quoteStart(worktree.Branch, 80), quote(fmt.Sprintf("%.9s", worktree.Commit)))
	}
	writeList(t, task.Checks, textBudget-100, func(check tasks.Check) string {
		state := string(check.State)
		if check.State == tasks.CheckUnverified && !task.Yours { // Only its owner can report the present content.
			state = "passed on the content on record"
		}
		return strings.TrimSpace(fmt.Sprintf("check %s: %s %s", quoteStart(check.Name, 64), state, check.Run))
	})
	if task.Amendments > 0 {
		t.line("The plan was amended %s.", pluralize(task.Amendments, "time"))
	}
	if task.Plan != "" {
		t.line("Plan:")
		t.fenced("", task.Plan)
	}
	if len(task.Criteria) > 0 {
		t.line("Criteria:")
		writeList(t, task.Criteria, textBudget-100, quote)
	}
}

// taskDuty gives a member all that it needs to do a task, or to give its verdict on one.
func (t *text) taskDuty(duty rooms.Duty) {
	task := duty.Task
	if task != nil {
		if len(task.BuiltOn) > 0 {
			t.line("Built on %s.", joinFew(task.BuiltOn))
		}
		t.drift(task, "")
		t.taskDetails(task)
	}
	switch {
	case !duty.Assigned && t.voice == reason.Terminal:
		t.line("It awaits review: task_review(id=%q, verdict=…, content=…), as a tool or by `whiteboard call`.", duty.ID)
	case !duty.Assigned && task != nil:
		t.line("It awaits review: task_review(id=%q, verdict=…, content=…), or pass it on with board_reply(to=…).", duty.ID)
	case !duty.Assigned:
		t.line("It awaits review: task_review(id=%q, verdict=…, content=…).", duty.ID)
	case task != nil:
		t.line("It is yours, and ready. When the work is done, run %s.", finishCommand(task))
		if t.voice != reason.Terminal {
			t.tokenAdvice()
		}
	default:
		t.line("It is yours, and ready.")
	}
}
