package tasks

import (
	"fmt"
	"slices"
	"strings"

	"whiteboard/sections"
)

// Facts is what the gates need to know beyond the board.
type Facts struct {
	// Present is nil if the worktree's content was not just reported.
	Present *Sighting
	Summary string
	// Behind lists the contracts whose present text the owner has not seen.
	Behind []sections.ID
	// Sharers are the other members in the owner's worktree.
	Sharers   []string
	Moderator string
}

// GateState says how a gate stands.
type GateState string

// The states of a gate.
const (
	GatePassed  GateState = "passed"
	GateReady   GateState = "ready" // task_advance would pass it
	GateStopped GateState = "stopped"
	GateAhead   GateState = "ahead"
	GateSkipped GateState = "skipped"
)

// Gate is one step of a task, judged.
type Gate struct {
	Step  Step      `json:"step"`
	State GateState `json:"state"`
	// Missing says what stops it, and Next is the call that mends that.
	Missing string `json:"missing,omitempty"`
	Next    string `json:"next,omitempty"`
	// NeedsShell is true if Next names a whiteboard command, which only a shell can run.
	NeedsShell bool   `json:"needs_shell,omitempty"`
	Advice     string `json:"advice,omitempty"`
	// Setback is the failed run or the rejection that stops it.
	Setback sections.ID `json:"setback,omitempty"`
}

// Gates judges every step. Those after the plan are judged afresh until the task
// ends, so an edit after they were passed stops it there again.
func (t *Task) Gates(facts Facts) []Gate {
	var gates []Gate
	stopped := false
	for _, step := range Steps() {
		gate := Gate{State: GatePassed}
		switch settled := t.Ended != nil || step == Intake || step == Plan; {
		case t.skips(step):
			gate.State = GateSkipped
		case t.Passed(step) && settled:
		case stopped || t.Ended != nil:
			gate.State = GateAhead
		default:
			gate = t.gate(step, facts)
			if stopped = gate.Missing != ""; stopped {
				gate.State = GateStopped
				if warning := t.elsewhere(step, facts.Present); warning != "" {
					gate.Next += warning
					gate.NeedsShell = true
				}
			} else if gate.State = GateReady; t.Passed(step) {
				gate.State = GatePassed
			}
		}
		gate.Step = step
		gates = append(gates, gate)
	}
	return gates
}

// elsewhere warns a caller whose report comes from another worktree than the task's work.
func (t *Task) elsewhere(step Step, present *Sighting) string {
	last := t.Worktree()
	if (step != Implement && step != Test) || present == nil || last == nil || last.Path == "" || last.Path == present.Path {
		return ""
	}
	return fmt.Sprintf("; but this call came from %.200q, so if the work is in %.200q, run `whiteboard task advance %s` there", present.Path, last.Path, t.Entry.ID)
}

func (t *Task) gate(step Step, facts Facts) Gate {
	switch step {
	case Plan:
		return t.planGate()
	case Implement:
		return t.implementGate(facts)
	case Test:
		return t.testGate(facts)
	case Review:
		return t.reviewGate(facts)
	default:
		return t.finishGate(facts)
	}
}

func (t *Task) advanceCall(arguments string) string {
	return fmt.Sprintf("task_advance(id=%q%s)", t.Entry.ID, arguments)
}

func (t *Task) advanceCommand() string {
	return fmt.Sprintf("`whiteboard task advance %s --summary \"what was done\"`", t.Entry.ID)
}

func (t *Task) unreported() Gate {
	return Gate{
		Missing:    "the worktree's present content was not reported with this call",
		Next:       fmt.Sprintf("run %s in the worktree", t.advanceCommand()),
		NeedsShell: true,
	}
}

func (t *Task) planGate() Gate {
	spec := t.Spec.Data
	var missing []string
	arguments := ""
	if strings.TrimSpace(spec.Plan) == "" {
		missing, arguments = append(missing, "plan"), `, plan="…"`
	}
	if len(spec.Criteria) == 0 {
		missing, arguments = append(missing, "criteria"), arguments+`, criteria=["…"]`
	}
	if len(spec.Checks) == 0 && !t.skips(Test) {
		missing, arguments = append(missing, "checks"), arguments+`, checks=["<a name from .whiteboard.yaml, or a preset such as go>"]`
	}
	if len(missing) == 0 {
		return Gate{}
	}
	return Gate{Missing: "it has no " + strings.Join(missing, " and no "), Next: t.advanceCall(arguments)}
}

func (t *Task) implementGate(facts Facts) Gate {
	var gate Gate
	switch began := fingerprint(t.Entry); {
	case began == "":
	case facts.Present == nil:
		gate = t.unreported()
	case facts.Present.Fingerprint == began:
		gate = Gate{Missing: "the worktree is as it was when the task began", Next: "make the change, then " + t.checkCommand(), NeedsShell: !t.skips(Test)}
	}
	if len(facts.Sharers) > 0 {
		gate.Advice = strings.Join(facts.Sharers[:min(5, len(facts.Sharers))], ", ") + " also works in this worktree, and its edits make your evidence stale"
	}
	return gate
}

func (t *Task) checkCommand() string {
	if t.skips(Test) {
		return t.advanceCall("")
	}
	return fmt.Sprintf("run `whiteboard check --task %s`", t.Entry.ID)
}

func (t *Task) testGate(facts Facts) Gate {
	checks := t.Checks(facts.Present)
	if len(checks) == 0 {
		return Gate{Missing: "it names no checks", Next: t.advanceCall(`, checks=["…"]`)}
	}
	gate := Gate{Next: t.checkCommand(), NeedsShell: true}
	var missing []string
	for _, check := range checks {
		switch check.State {
		case CheckPassed, CheckUnverified:
			continue
		case CheckFailed:
			gate.Setback, gate.Next = check.Run, "mend it, then "+t.checkCommand()
		case CheckRedefined:
			gate.Next = "restore the command, or amend the plan with " + t.advanceCall(", checks=[…]") + "; then " + t.checkCommand()
		default:
		}
		missing = append(missing, "check "+check.Name+" "+check.Why)
	}
	switch {
	case len(missing) > 0:
		gate.Missing = strings.Join(missing[:min(4, len(missing))], "; ")
		return gate
	case facts.Present == nil:
		return t.unreported()
	case slices.ContainsFunc(checks, func(check Check) bool { return check.Witness == "" }):
		return Gate{Advice: "no other member has run the checks"}
	}
	return Gate{}
}

func (t *Task) reviewGate(facts Facts) Gate {
	if rejections := t.Rejections(facts.Moderator); len(rejections) > 0 {
		rejection, arbiter := rejections[0], "the moderator"
		if slices.Contains(t.Owners, facts.Moderator) {
			arbiter = "another member"
		}
		return Gate{
			Missing: fmt.Sprintf("%s rejected it in %s", rejection.Author, rejection.ID), Setback: rejection.ID,
			Next: fmt.Sprintf("board_read(id=%q), mend it and advance again; %s is then asked to review. If it has gone, %s can approve instead", t.Entry.ID, rejection.Author, arbiter),
		}
	}
	content := ""
	if facts.Present != nil {
		content = facts.Present.Fingerprint
	} else if t.Entry.Data.ReviewRequired && t.Worktree() != nil {
		return t.unreported()
	}
	switch {
	case t.Approval(content) != nil:
		return Gate{}
	case t.Entry.Data.ReviewRequired:
		return Gate{
			Missing: "no member who never owned it has approved this content",
			Next: fmt.Sprintf("a review has been asked for, so board_pending(wait_seconds=50) until it comes; "+
				"to choose the reviewer, board_ask it to call task_review(id=%q)", t.Entry.ID),
		}
	}
	return Gate{Advice: "it is self-certified: nobody else approved it"}
}

func (t *Task) finishGate(facts Facts) Gate {
	if len(facts.Behind) > 0 {
		return Gate{
			Missing: fmt.Sprintf("%s has not read the present text of contract %s", t.Owner, facts.Behind[0]),
			Next:    fmt.Sprintf("board_read(id=%q), then %s", facts.Behind[0], t.advanceCall(`, summary="…"`)),
		}
	}
	if strings.TrimSpace(facts.Summary) == "" {
		return Gate{Missing: "it has no summary", Next: t.advanceCall(`, summary="what was done"`) + ", or in a shell " + t.advanceCommand(), NeedsShell: true}
	}
	return Gate{}
}

// ReviewedSinceMove reports whether a review has answered the task's last move.
func (t *Task) ReviewedSinceMove() bool {
	return len(t.Reviews) > 0 && sections.Compare(t.Moved, t.Reviews[len(t.Reviews)-1]) < 0
}

// AwaitsReview reports whether the task's last move stopped at a review that has not come.
func (t *Task) AwaitsReview(moderator string) bool {
	if !t.Open() || t.ReviewedSinceMove() || t.skips(Review) || (t.Step() != Review && t.Step() != Finish) {
		return false
	}
	return len(t.Rejections(moderator)) > 0 || (t.Entry.Data.ReviewRequired && t.Approval(fingerprint(t.Moved)) == nil)
}
