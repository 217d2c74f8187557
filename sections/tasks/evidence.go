package tasks

import (
	"fmt"
	"slices"
	"strings"

	"whiteboard/sections"
)

// Sighting is a worktree as it is now.
type Sighting struct {
	sections.Worktree
	Changes []Change
}

// Change lists the files in which the present content differs from an earlier fingerprint.
type Change struct {
	Since string   `json:"since"`
	Paths []string `json:"paths"`
}

// CheckState says what a check's latest run is worth.
type CheckState string

// The states of a check. Only CheckPassed counts.
const (
	CheckPassed     CheckState = "passed"
	CheckFailed     CheckState = "failed"
	CheckNotRun     CheckState = "not-run"
	CheckStale      CheckState = "stale"
	CheckVoid       CheckState = "void"
	CheckRedefined  CheckState = "command-changed"
	CheckUnverified CheckState = "unverified" // it passed, but the present content is not known
)

// Check is one of a task's named checks.
type Check struct {
	Name  string     `json:"name"`
	State CheckState `json:"state"`
	// Why explains any state but CheckPassed.
	Why string `json:"why,omitempty"`
	// Run is the evidence that decides, and Witness another member's run that agrees.
	Run     sections.ID `json:"run,omitempty"`
	Witness sections.ID `json:"witness,omitempty"`
}

// Checks judges every named check against the present content, which may be unknown.
func (t *Task) Checks(present *Sighting) []Check {
	var checks []Check
	for _, name := range t.Spec.Data.Checks {
		checks = append(checks, t.check(name, present))
	}
	return checks
}

func passed(run *sections.Run) bool { return run.ExitCode == 0 && !run.TimedOut }

func (t *Task) check(name string, present *Sighting) Check {
	var first, latest, witness *sections.Post
	check := Check{Name: name, State: CheckNotRun, Why: "has not run"}
	for _, post := range t.Runs {
		run, here := post.Data.Run, present != nil && fingerprint(post) == present.Fingerprint
		switch {
		case run.Check != name || (!here && !slices.Contains(t.Owners, post.Author)):
		case t.Freeze == nil || post.Data.Under != t.Spec.ID:
			check.State, check.Why = CheckVoid, "ran before the plan in force was frozen"
		case run.Disturbed && passed(run): // a failure counts however it came about
			check.State, check.Why = CheckVoid, "ran while files were changing"
		default:
			if latest = post; first == nil {
				first = post
			}
			if here && passed(run) && t.Independent(post) && slices.Equal(run.Command, first.Data.Run.Command) {
				witness = post
			}
		}
	}
	if latest == nil {
		return check
	}
	check.Run = latest.ID
	if check.State, check.Why = t.judge(first.Data.Run, latest, present); check.State == CheckPassed && witness != nil {
		check.Witness = witness.ID
	}
	return check
}

func (t *Task) judge(first *sections.Run, latest *sections.Post, present *Sighting) (CheckState, string) {
	run := latest.Data.Run
	switch revised := t.RevisedSince(latest); {
	case !slices.Equal(run.Command, first.Command):
		return CheckRedefined, fmt.Sprintf("was frozen as %.200q but ran as %.200q", strings.Join(first.Command, " "), strings.Join(run.Command, " "))
	case run.TimedOut:
		return CheckFailed, "ran out of time"
	case !passed(run):
		return CheckFailed, fmt.Sprintf("failed with exit code %d", run.ExitCode)
	case len(revised) > 0:
		return CheckStale, fmt.Sprintf("is stale: it ran before the contract revision %s", revised[0])
	case present == nil:
		return CheckUnverified, "passed, but the present content was not reported"
	case present.Fingerprint != fingerprint(latest):
		return CheckStale, "is stale: " + present.changedSince(fingerprint(latest))
	}
	return CheckPassed, ""
}

func (s *Sighting) changedSince(earlier string) string {
	const most = 8
	for _, change := range s.Changes {
		if change.Since != earlier || len(change.Paths) == 0 {
			continue
		}
		var names []string
		for _, name := range change.Paths[:min(most, len(change.Paths))] {
			names = append(names, fmt.Sprintf("%.100q", name))
		}
		if len(change.Paths) > most {
			names = append(names, "more")
		}
		return strings.Join(names, ", ") + " changed since it ran"
	}
	return "the content has changed since it ran"
}
