package tasks

import (
	"fmt"
	"slices"
	"strings"

	"whiteboard/sections"
)

// Sighting is a report of a worktree as it is now.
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
	// Run is the run that decides the state.
	Run sections.ID `json:"run,omitempty"`
	// Witness is an independent run that also passed on the present content.
	Witness sections.ID `json:"witness,omitempty"`
}

// Checks judges every named check against the present content.
// If that content is unknown, present is nil.
func (t *Task) Checks(present *Sighting) []Check {
	var checks []Check
	for _, name := range t.Spec.Data.Checks {
		checks = append(checks, t.judgeCheck(name, present))
	}
	return checks
}

func (t *Task) judgeCheck(name string, present *Sighting) Check {
	runs, whyVoid := t.validRuns(name, present)
	if len(runs) == 0 {
		if whyVoid != "" {
			return Check{Name: name, State: CheckVoid, Why: whyVoid}
		}
		return Check{Name: name, State: CheckNotRun, Why: "has not run"}
	}
	latest := runs[len(runs)-1]
	state, why := t.judgeRun(latest, frozenCommand(runs), present)
	check := Check{Name: name, State: state, Why: why, Run: latest.ID}
	if state == CheckPassed {
		check.Witness = t.witness(runs, present)
	}
	return check
}

// validRuns returns the runs of a check that count, oldest first. If some runs
// are void, it also says why the last of those is.
func (t *Task) validRuns(name string, present *Sighting) (runs []*sections.Post, whyVoid string) {
	for _, post := range t.Runs {
		run := post.Data.Run
		// Another member's run on other content says nothing about this task.
		isRelevant := t.everOwnedBy(post.Author) || ranOn(post, present)
		if run.Check != name || !isRelevant {
			continue
		}
		switch {
		case t.Freeze == nil || post.Data.Under != t.Spec.ID:
			whyVoid = "ran before the plan in force was frozen"
		case run.Disturbed && succeeded(run): // A failure counts even if files were changing.
			whyVoid = "ran while files were changing"
		default:
			runs = append(runs, post)
		}
	}
	return runs, whyVoid
}

// frozenCommand returns the command of a check's first valid run. Later runs must use the same one.
func frozenCommand(runs []*sections.Post) []string { return runs[0].Data.Run.Command }

func succeeded(run *sections.Run) bool { return run.ExitCode == 0 && !run.TimedOut }

func ranOn(post *sections.Post, content *Sighting) bool {
	return content != nil && content.SameContent(contentOf(post))
}

// witness returns the latest of a check's valid runs that is independent and passed
// on this content with the frozen command. It returns "" if there is none.
func (t *Task) witness(runs []*sections.Post, content *Sighting) sections.ID {
	for _, post := range slices.Backward(runs) {
		run := post.Data.Run
		passedAsFrozen := succeeded(run) && slices.Equal(run.Command, frozenCommand(runs))
		if passedAsFrozen && ranOn(post, content) && t.Independent(post) {
			return post.ID
		}
	}
	return ""
}

// judgeRun returns the state that a check's latest run gives it, and the reason.
func (t *Task) judgeRun(latest *sections.Post, frozen []string, present *Sighting) (CheckState, string) {
	run := latest.Data.Run
	revised := t.RevisedSince(latest)
	switch {
	case !slices.Equal(run.Command, frozen):
		return CheckRedefined, fmt.Sprintf("was frozen as %.200q but ran as %.200q", strings.Join(frozen, " "), strings.Join(run.Command, " "))
	case run.TimedOut:
		return CheckFailed, "ran out of time"
	case run.ExitCode != 0:
		return CheckFailed, fmt.Sprintf("failed with exit code %d", run.ExitCode)
	case len(revised) > 0:
		return CheckStale, fmt.Sprintf("is stale: it ran before the contract revision %s", revised[0])
	case present == nil:
		return CheckUnverified, "passed, but the present content was not reported"
	case !ranOn(latest, present):
		return CheckStale, "is stale: " + present.describeChangeSince(contentOf(latest).Fingerprint)
	}
	return CheckPassed, ""
}

// describeChangeSince names the files that differ from an earlier fingerprint, if they are known.
func (s *Sighting) describeChangeSince(earlier string) string {
	const maxPaths = 8
	for _, change := range s.Changes {
		if change.Since != earlier || len(change.Paths) == 0 {
			continue
		}
		var names []string
		for _, name := range firstN(change.Paths, maxPaths) {
			names = append(names, fmt.Sprintf("%.100q", name))
		}
		if len(change.Paths) > maxPaths {
			names = append(names, "more")
		}
		return strings.Join(names, ", ") + " changed since it ran"
	}
	return "the content has changed since it ran"
}

func firstN(list []string, n int) []string { return list[:min(n, len(list))] }
