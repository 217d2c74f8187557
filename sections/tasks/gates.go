package tasks

import (
	"cmp"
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
	GateAhead   GateState = "ahead" // the task has not reached it
	GateSkipped GateState = "skipped"
)

// Gate says whether a task may pass one step, and what it needs if it may not.
type Gate struct {
	Step  Step      `json:"step"`
	State GateState `json:"state"`
	// Missing says what stops the task. It is empty unless State is GateStopped.
	Missing string `json:"missing,omitempty"`
	// Next says what to do about Missing.
	Next string `json:"next,omitempty"`
	// NextInTerminal takes the place of Next for a reader who has commands and no tools. It is empty if Next will do.
	NextInTerminal string `json:"next_in_terminal,omitempty"`
	// NeedsShell is true if Next names a whiteboard command, which only a shell can run.
	NeedsShell bool `json:"needs_shell,omitempty"`
	// Advice is worth knowing, but does not stop the task.
	Advice string `json:"advice,omitempty"`
	// Setback is the failed run or the rejection that stops the task.
	Setback sections.ID `json:"setback,omitempty"`
}

// Gates judges every step, in order. Until the task ends, the steps after the plan
// are judged again each time, so an edit can stop the task at a step that it had passed.
func (t *Task) Gates(facts Facts) []Gate {
	var gates []Gate
	ended := t.Ended != nil
	stopped := false
	needsGate, waits := t.needsGate()
	for _, step := range Steps() {
		staysPassed := ended || step == Intake || step == Plan
		var gate Gate
		switch {
		case t.skips(step):
			gate.State = GateSkipped
		case step == Intake && waits && !ended:
			gate = needsGate
			stopped = true
		case t.Passed(step) && staysPassed:
			gate.State = GatePassed
		case stopped || ended:
			gate.State = GateAhead
		default:
			gate = t.judgeStep(step, facts)
			stopped = gate.State == GateStopped
		}
		gate.Step = step
		gates = append(gates, gate)
	}
	return gates
}

// judgeStep returns the gate of a step that the task has reached.
func (t *Task) judgeStep(step Step, facts Facts) Gate {
	var gate Gate
	switch step {
	case Plan:
		gate = t.planGate()
	case Implement:
		gate = t.implementGate(facts)
	case Test:
		gate = t.testGate(facts)
	case Review:
		gate = t.reviewGate(facts)
	default:
		gate = t.finishGate(facts)
	}
	switch {
	case gate.Missing != "":
		gate.State = GateStopped
		if step == Implement || step == Test {
			t.warnOfOtherWorktree(&gate, facts.Present)
		}
	case t.Passed(step):
		gate.State = GatePassed
	default:
		gate.State = GateReady
	}
	return gate
}

// warnOfOtherWorktree adds to Next if the caller is not in the worktree where the task was last worked on.
func (t *Task) warnOfOtherWorktree(gate *Gate, present *Sighting) {
	last := t.Worktree()
	bothKnown := present != nil && last != nil && last.Path != ""
	if !bothKnown || last.Path == present.Path {
		return
	}
	warning := fmt.Sprintf("; but this call came from %.200q, so if the work is in %.200q, run `whiteboard task finish %s` there",
		present.Path, last.Path, t.Entry.ID)
	gate.Next += warning
	if gate.NextInTerminal != "" {
		gate.NextInTerminal += warning
	}
	gate.NeedsShell = true
}

func (t *Task) planGate() Gate {
	spec := t.Spec.Data
	var missing []string
	arguments, flags := "", ""
	if strings.TrimSpace(spec.Plan) == "" {
		missing = append(missing, "plan")
		arguments += `, plan="…"`
		flags += " --plan TEXT"
	}
	if len(spec.Criteria) == 0 {
		missing = append(missing, "criteria")
		arguments += `, criteria=["…"]`
		flags += " --criteria TEXT"
	}
	if len(spec.Checks) == 0 && !t.skips(Test) {
		missing = append(missing, "checks")
		arguments += `, checks=["<a name from .whiteboard.yaml, or a preset such as go>"]`
		flags += " --checks NAME"
	}
	if len(missing) == 0 {
		return Gate{}
	}
	return Gate{Missing: "it has no " + strings.Join(missing, " and no "), Next: t.advanceCall(arguments), NextInTerminal: "run " + t.advanceCommand(flags)}
}

func (t *Task) implementGate(facts Facts) Gate {
	const maxSharers = 5
	var gate Gate
	atStart := t.startingPoint()
	switch {
	case atStart == nil || atStart.Fingerprint == "": // There is nothing to compare with, so the gate is open.
	case facts.Present == nil:
		gate = t.unreportedGate()
	case facts.Present.SameContent(atStart):
		gate = t.unchangedGate()
	}
	if len(facts.Sharers) > 0 {
		sharers := strings.Join(firstN(facts.Sharers, maxSharers), ", ")
		gate.Advice = sharers + " also works in this worktree, and its edits make your evidence stale"
	}
	return gate
}

// unchangedGate stops a task whose worktree has not changed since it began.
func (t *Task) unchangedGate() Gate {
	const missing = "the worktree is as it was when the task began"
	next := "make the change, then run " + t.finishCommand()
	next += ". For work that was done before, start a task whose steps leave out implement"
	if t.skips(Test) {
		return Gate{Missing: missing, Next: "make the change, then " + t.advanceCall(""), NextInTerminal: next}
	}
	return Gate{Missing: missing, Next: next, NeedsShell: true}
}

// unreportedGate stops a task at a step that cannot be judged without the present content.
func (t *Task) unreportedGate() Gate {
	return Gate{
		Missing:    "the worktree's present content was not reported with this call",
		Next:       fmt.Sprintf("run %s in the worktree", t.finishCommand()),
		NeedsShell: true,
	}
}

func (t *Task) testGate(facts Facts) Gate {
	checks := t.Checks(facts.Present)
	if len(checks) == 0 {
		return Gate{Missing: "it names no checks", Next: t.advanceCall(`, checks=["…"]`), NextInTerminal: "run " + t.advanceCommand(" --checks NAME")}
	}
	var unmet []Check
	for _, check := range checks {
		if check.State != CheckPassed && check.State != CheckUnverified {
			unmet = append(unmet, check)
		}
	}
	switch {
	case len(unmet) > 0:
		return t.unmetChecksGate(unmet)
	case facts.Present == nil:
		return t.unreportedGate()
	case slices.ContainsFunc(checks, func(check Check) bool { return check.Witness == "" }):
		return Gate{Advice: "no other member has run the checks"}
	}
	return Gate{}
}

// unmetChecksGate stops a task at the checks that have to run, or to run again.
func (t *Task) unmetChecksGate(unmet []Check) Gate {
	const maxReasons = 4
	runChecks := "run " + t.finishCommand()
	gate := Gate{Next: runChecks, NeedsShell: true}
	var reasons []string
	for _, check := range unmet {
		reasons = append(reasons, "check "+check.Name+" "+check.Why)
		switch check.State {
		case CheckFailed:
			gate.Setback = check.Run
			gate.Next = "mend it, then " + runChecks
			gate.NextInTerminal = ""
		case CheckRedefined:
			const restore = "restore the command, or amend the plan with "
			gate.Next = restore + t.advanceCall(", checks=[…]") + "; then " + runChecks
			gate.NextInTerminal = restore + t.advanceCommand(" --checks NAME") + "; then " + runChecks
		default:
		}
	}
	gate.Missing = strings.Join(firstN(reasons, maxReasons), "; ")
	return gate
}

func (t *Task) reviewGate(facts Facts) Gate {
	if rejections := t.Rejections(facts.Moderator); len(rejections) > 0 {
		return t.rejectedGate(rejections[0], facts.Moderator)
	}
	required := t.requiresReview()
	content := &sections.Worktree{}
	if facts.Present != nil {
		content = &facts.Present.Worktree
	} else if required && t.Worktree() != nil {
		return t.unreportedGate()
	}
	switch {
	case t.ApprovalOf(content) != nil:
		return Gate{}
	case required:
		return t.unapprovedGate("no reviewer has approved this content")
	}
	return Gate{Advice: "it is self-certified: nobody else approved it"}
}

// unapprovedGate stops a task until a review comes.
func (t *Task) unapprovedGate(missing string) Gate {
	wait := "run " + t.finishCommand(" --wait 100") + ", which waits for the review"
	if t.Worktree() == nil {
		next := "board_pending(wait_seconds=50) until the review comes, then " + t.advanceCall(`, summary="…"`)
		return Gate{Missing: missing, Next: next, NextInTerminal: wait}
	}
	return Gate{Missing: missing, Next: wait, NeedsShell: true}
}

func (t *Task) rejectedGate(rejection *sections.Post, moderator string) Gate {
	substitute := "the moderator"
	if t.everOwnedBy(moderator) {
		substitute = "another member"
	}
	then := fmt.Sprintf("; %s is then asked to review. If it has gone, %s can approve instead", t.StandIn(rejection), substitute)
	if t.everOwnedBy(t.StandIn(rejection)) {
		then = fmt.Sprintf("; %s is then asked to review", cmp.Or(t.Reviewer(), substitute))
	}
	return Gate{
		Missing:        fmt.Sprintf("%s rejected it in %s", rejection.Author, rejection.ID),
		Next:           fmt.Sprintf("board_read(id=%q), mend it and advance again", t.Entry.ID) + then,
		NextInTerminal: "mend it, and run " + t.finishCommand(" --wait 100") + then,
		Setback:        rejection.ID,
	}
}

func (t *Task) finishGate(facts Facts) Gate {
	if len(facts.Behind) > 0 {
		return Gate{
			Missing:        fmt.Sprintf("%s has not read the present text of contract %s", t.Owner, facts.Behind[0]),
			Next:           fmt.Sprintf("board_read(id=%q), then %s", facts.Behind[0], t.advanceCall(`, summary="…"`)),
			NextInTerminal: fmt.Sprintf("run `whiteboard read %s`, then %s", facts.Behind[0], t.finishCommand()),
		}
	}
	if strings.TrimSpace(facts.Summary) == "" {
		return Gate{
			Missing:        "it has no summary",
			Next:           t.advanceCall(`, summary="what was done"`) + ", or in a shell " + t.finishCommand(),
			NextInTerminal: "run " + t.finishCommand(),
			NeedsShell:     true,
		}
	}
	return Gate{}
}

// advanceCall returns the tool call that advances the task. Each further argument starts with a comma.
func (t *Task) advanceCall(moreArguments string) string {
	return fmt.Sprintf("task_advance(id=%q%s)", t.Entry.ID, moreArguments)
}

// advanceCommand returns the shell command that advances the task. Each flag starts with a space.
func (t *Task) advanceCommand(flags string) string {
	return fmt.Sprintf("`whiteboard task advance %s%s`", t.Entry.ID, flags)
}

// finishCommand returns the shell command that runs the task's checks and advances it. A gate that names it in Next sets NeedsShell.
func (t *Task) finishCommand(flags ...string) string {
	return fmt.Sprintf("`whiteboard task finish %s --summary \"what was done\"%s`", t.Entry.ID, strings.Join(flags, ""))
}
