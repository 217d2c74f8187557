package tasks_test

import (
	"slices"
	"strings"
	"testing"

	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// factsAt returns the facts of a call that reports this content and gives a summary.
func factsAt(content string) tasks.Facts {
	return tasks.Facts{Present: seen(content), Summary: "Done.", Moderator: moderator}
}

func TestTheStatesOfTheGates(t *testing.T) {
	passing := run("owner", changed)
	for _, test := range []struct {
		name    string
		entry   []option
		posts   thread
		content string
		// want has the states of intake, plan, implement, test, review and finish.
		want string
	}{
		{"the plan is complete but not frozen", []option{unfrozen}, nil, original, "passed ready stopped ahead ahead ahead"},
		{"the work is done but not checked", nil, nil, changed, "passed passed ready stopped ahead ahead"},
		{"the check has passed", nil, thread{passing}, changed, "passed passed ready ready ready ready"},
		{"the task was advanced", nil, thread{passing, advance("implement", "test")}, changed, "passed passed passed passed ready ready"},
		{"an edit follows a passed test step", nil, thread{passing, advance("implement", "test")}, edited, "passed passed passed stopped ahead ahead"},
		{"the change was reverted", nil, thread{advance("implement"), run("owner", original)}, original, "passed passed stopped ahead ahead ahead"},
		{"no content was reported at the start", []option{withoutContent}, nil, original, "passed passed ready stopped ahead ahead"},
		{"an edit follows the finish", nil, thread{passing, finish()}, edited, "passed passed passed passed passed passed"},
		{"the task was abandoned", nil, thread{abandon()}, changed, "passed passed ahead ahead ahead ahead"},
		{"only implement was chosen", []option{onlySteps("implement")}, nil, changed, "passed skipped ready skipped skipped ready"},
		{"a plan without a test step needs no checks", []option{unfrozen, withoutChecks, onlySteps("plan")}, nil, changed, "passed ready skipped skipped skipped ready"},
		{"a required review has approved", []option{reviewRequired}, thread{passing, approval("peer", changed)}, changed, "passed passed ready ready ready ready"},
	} {
		t.Run(test.name, func(t *testing.T) {
			var got []string
			for _, gate := range newTask(test.posts, test.entry...).Gates(factsAt(test.content)) {
				got = append(got, string(gate.State))
			}
			if !slices.Equal(got, strings.Fields(test.want)) {
				t.Errorf("got %v, want %s", got, test.want)
			}
		})
	}
}

func TestAStopNamesWhatIsMissingAndTheNextCall(t *testing.T) {
	passing := run("owner", changed)
	emptyPlan := func(post *sections.Post) { post.Data = &sections.Data{Plan: " "} }
	unreported := tasks.Facts{Summary: "Done.", Moderator: moderator}
	elsewhere := factsAt(original)
	elsewhere.Present.Path = "/other"
	ownerModerates := factsAt(changed)
	ownerModerates.Moderator = "owner"
	behind := factsAt(changed)
	behind.Behind = []sections.ID{"c-1"}
	blankSummary := factsAt(changed)
	blankSummary.Summary = " \n"

	for _, test := range []struct {
		name  string
		entry []option
		posts thread
		facts tasks.Facts
		// The Missing and Next of want are parts of the whole texts.
		want tasks.Gate
	}{
		{
			"there is no plan", []option{emptyPlan}, nil, factsAt(changed),
			tasks.Gate{Step: tasks.Plan, Missing: "no plan and no criteria and no checks", Next: `task_advance(id="t-1", plan="…", criteria=["…"], checks=[`},
		},
		{
			"the plan names no checks", []option{unfrozen, withoutChecks}, nil, factsAt(changed),
			tasks.Gate{Step: tasks.Plan, Missing: "it has no checks", Next: `task_advance(id="t-1", checks=[`},
		},
		{
			"nothing has changed", nil, nil, factsAt(original),
			tasks.Gate{Step: tasks.Implement, Missing: "as it was", Next: "whiteboard task finish t-1", NeedsShell: true},
		},
		{
			"nothing has changed, and there is no test step", []option{onlySteps("implement")}, nil, factsAt(original),
			tasks.Gate{Step: tasks.Implement, Missing: "as it was", Next: `task_advance(id="t-1")`},
		},
		{
			"the call comes from another worktree", []option{onlySteps("implement")}, nil, elsewhere,
			tasks.Gate{Step: tasks.Implement, Missing: "as it was", Next: `if the work is in "/repo"`, NeedsShell: true},
		},
		{
			"implement needs the content", nil, nil, unreported,
			tasks.Gate{Step: tasks.Implement, Missing: "not reported", Next: "whiteboard task finish t-1", NeedsShell: true},
		},
		{
			"test needs the content", []option{withoutContent}, thread{passing}, unreported,
			tasks.Gate{Step: tasks.Test, Missing: "not reported", Next: "whiteboard task finish t-1", NeedsShell: true},
		},
		{
			"a task without a plan step names no checks", []option{unfrozen, withoutChecks, onlySteps("test")}, nil, factsAt(changed),
			tasks.Gate{Step: tasks.Test, Missing: "no checks", Next: `task_advance(id="t-1", checks=[`},
		},
		{
			"one of two checks has not run", []option{withLint}, thread{passing}, factsAt(changed),
			tasks.Gate{Step: tasks.Test, Missing: "check lint has not run", Next: "whiteboard task finish t-1", NeedsShell: true},
		},
		{
			"a check failed", nil, thread{run("owner", changed, failing)}, factsAt(changed),
			tasks.Gate{Step: tasks.Test, Missing: "exit code 1", Next: "mend it", NeedsShell: true, Setback: "r-1"},
		},
		{
			"a check's command changed", nil, thread{passing, run("owner", changed, otherCommand)}, factsAt(changed),
			tasks.Gate{Step: tasks.Test, Missing: `frozen as "make" but ran as "true"`, Next: "restore the command", NeedsShell: true},
		},
		{
			"a required review needs the content", []option{reviewRequired, onlySteps("review")}, nil, unreported,
			tasks.Gate{Step: tasks.Review, Missing: "not reported", Next: "whiteboard task finish t-1", NeedsShell: true},
		},
		{
			"a required review approved other content", []option{reviewRequired}, thread{passing, approval("peer", edited)}, factsAt(changed),
			tasks.Gate{Step: tasks.Review, Missing: "approved this content", Next: "--wait", NeedsShell: true},
		},
		{
			"an optional review rejected it", nil, thread{passing, rejection("peer")}, factsAt(changed),
			tasks.Gate{Step: tasks.Review, Missing: "peer rejected it in r-2", Next: "the moderator can approve", Setback: "r-2"},
		},
		{
			"the moderator's own task was rejected", nil, thread{passing, rejection("peer")}, ownerModerates,
			tasks.Gate{Step: tasks.Review, Missing: "peer rejected it in r-2", Next: "another member can approve", Setback: "r-2"},
		},
		{
			"the owner has not read a revised contract", nil, thread{passing}, behind,
			tasks.Gate{Step: tasks.Finish, Missing: "contract c-1", Next: `board_read(id="c-1")`},
		},
		{
			"the summary is blank", nil, thread{passing}, blankSummary,
			tasks.Gate{Step: tasks.Finish, Missing: "no summary", Next: "whiteboard task finish t-1 --summary", NeedsShell: true},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			want := test.want
			got := gateOf(want.Step, newTask(test.posts, test.entry...), test.facts)
			if got.State != tasks.GateStopped || got.Setback != want.Setback || got.NeedsShell != want.NeedsShell {
				t.Errorf("got %+v, want a stop like %+v", got, want)
			}
			if !strings.Contains(got.Missing, want.Missing) || !strings.Contains(got.Next, want.Next) {
				t.Errorf("got %+v, want the words of %+v", got, want)
			}
			if got.NeedsShell != strings.Contains(got.Next, "`whiteboard ") {
				t.Errorf("NeedsShell is %t for %q", got.NeedsShell, got.Next)
			}
		})
	}
}

func TestWhatAGateMentionsWithoutStopping(t *testing.T) {
	passing := run("owner", changed)
	for _, test := range []struct {
		name    string
		posts   thread
		sharers []string
		step    tasks.Step
		// want is a part of the advice, or empty if there must be none.
		want string
	}{
		{"the worktree is shared", nil, []string{"peer"}, tasks.Implement, "peer also works in this worktree"},
		{"the worktree is not shared", nil, nil, tasks.Implement, ""},
		{"only the owner ran the checks", thread{passing}, nil, tasks.Test, "no other member"},
		{"another member ran the checks", thread{passing, run("peer", changed)}, nil, tasks.Test, ""},
		{"nobody approved", thread{passing}, nil, tasks.Review, "self-certified"},
		{"another member approved", thread{passing, approval("peer", changed)}, nil, tasks.Review, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			facts := factsAt(changed)
			facts.Sharers = test.sharers
			got := gateOf(test.step, newTask(test.posts), facts)
			if got.State != tasks.GateReady || got.NeedsShell {
				t.Errorf("got %+v, want a gate that is ready", got)
			}
			if !strings.Contains(got.Advice, test.want) || (got.Advice == "") != (test.want == "") {
				t.Errorf("the advice is %q, want %q", got.Advice, test.want)
			}
		})
	}
}

func gateOf(step tasks.Step, task *tasks.Task, facts tasks.Facts) tasks.Gate {
	return task.Gates(facts)[slices.Index(tasks.Steps(), step)]
}
