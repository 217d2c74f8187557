package tasks_test

import (
	"strings"
	"testing"

	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

func TestTheStateOfACheck(t *testing.T) {
	onV1 := relyingOn("c-1", "v1")
	withoutDigests := func(post *sections.Post) { post.Data.ContractTexts = nil }
	for _, test := range []struct {
		name  string
		entry []option
		posts thread
		want  tasks.CheckState
		// run is the run that decides.
		run sections.ID
	}{
		{"it never ran", nil, nil, tasks.CheckNotRun, ""},
		{"only another check ran", nil, thread{run("owner", changed, ofLint)}, tasks.CheckNotRun, ""},
		{"its run reported no content", nil, thread{run("owner", changed, withoutContent)}, tasks.CheckNotRun, ""},
		{"it passed on the present content", nil, thread{run("owner", changed)}, tasks.CheckPassed, "r-1"},
		{"it passed on other content", nil, thread{run("owner", edited)}, tasks.CheckStale, "r-1"},
		{"it failed", nil, thread{run("owner", changed, failing)}, tasks.CheckFailed, "r-1"},
		{"it ran out of time", nil, thread{run("owner", changed, timedOut)}, tasks.CheckFailed, "r-1"},
		{"it passed and then failed", nil, thread{run("owner", changed), run("owner", changed, failing)}, tasks.CheckFailed, "r-2"},
		{"it failed and then passed", nil, thread{run("owner", changed, failing), run("owner", changed)}, tasks.CheckPassed, "r-2"},

		{"it passed while files were changing", nil, thread{run("owner", changed, disturbed)}, tasks.CheckVoid, ""},
		{"a disturbed pass follows a failure", nil, thread{run("owner", changed, failing), run("owner", changed, disturbed)}, tasks.CheckFailed, "r-1"},
		{"a disturbed failure follows a pass", nil, thread{run("owner", changed), run("owner", changed, disturbed, failing)}, tasks.CheckFailed, "r-2"},

		{"the plan is not frozen yet", []option{unfrozen}, thread{run("owner", changed)}, tasks.CheckVoid, ""},
		{"the task has no plan step", []option{unfrozen, onlySteps("test")}, thread{run("owner", changed)}, tasks.CheckPassed, "r-1"},
		{"the plan was amended after it ran", nil, thread{run("owner", changed), newPlan()}, tasks.CheckVoid, ""},
		{"its command changed", nil, thread{run("owner", changed, failing), run("owner", changed, otherCommand)}, tasks.CheckRedefined, "r-2"},
		{"its command was restored", nil, thread{run("owner", changed), run("owner", changed, otherCommand), run("owner", changed)}, tasks.CheckPassed, "r-3"},
		{"an amendment allows a new command", nil, thread{run("owner", changed), newPlan(), run("owner", changed, otherCommand, under("r-2"))}, tasks.CheckPassed, "r-3"},

		{"another member failed on this content", nil, thread{run("owner", changed), run("peer", changed, failing)}, tasks.CheckFailed, "r-2"},
		{"another member failed on other content", nil, thread{run("owner", changed), run("peer", edited, failing)}, tasks.CheckPassed, "r-1"},
		{"an earlier owner ran it", nil, thread{run("owner", changed), takeover("heir", "owner")}, tasks.CheckPassed, "r-1"},

		{"its contract is unchanged", []option{onV1}, thread{run("owner", changed, onV1)}, tasks.CheckPassed, "r-1"},
		{"its contract was revised", []option{onV1}, thread{run("owner", changed, onV1), contract("c-2", "v2", "c-1")}, tasks.CheckStale, "r-1"},
		{"its contract's file was edited", []option{onV1}, thread{run("owner", changed, onV1), contract("c-1", "v2")}, tasks.CheckStale, "r-1"},
		{"it ran after the revision", []option{onV1}, thread{contract("c-2", "v2", "c-1"), run("owner", changed, relyingOn("c-2", "v2"))}, tasks.CheckPassed, "r-2"},
		{"its run recorded no digests", []option{onV1}, thread{run("owner", changed, onV1, withoutDigests)}, tasks.CheckPassed, "r-1"},
	} {
		t.Run(test.name, func(t *testing.T) {
			got := newTask(test.posts, test.entry...).Checks(seen(changed))[0]
			if got.State != test.want || got.Run != test.run {
				t.Errorf("got %+v, want %s by the run %q", got, test.want, test.run)
			}
			if (got.Why == "") != (test.want == tasks.CheckPassed) {
				t.Errorf("every state but passed needs a reason, got %+v", got)
			}
		})
	}
}

func TestTheStateOfACheckWhenTheContentIsNotReported(t *testing.T) {
	for _, test := range []struct {
		name string
		run  *sections.Post
		want tasks.CheckState
	}{
		{"the owner's run passed", run("owner", changed), tasks.CheckUnverified},
		{"the owner's run failed", run("owner", changed, failing), tasks.CheckFailed},
		{"only another member ran it", run("peer", changed), tasks.CheckNotRun},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := newTask(thread{test.run}).Checks(nil)[0]; got.State != test.want {
				t.Errorf("got %+v, want %s", got, test.want)
			}
		})
	}
}

// The gate and the score must agree on whether another member ran the checks.
func TestWhichRunIsAWitness(t *testing.T) {
	for _, test := range []struct {
		name string
		run  *sections.Post
		want sections.ID
	}{
		{"another member passed on the same content", run("peer", changed), "r-2"},
		{"the owner ran it again", run("owner", changed), ""},
		{"it ran on other content", run("peer", edited), ""},
		{"it failed", run("peer", changed, failing), ""},
		{"files were changing", run("peer", changed, disturbed), ""},
		{"it ran under another plan", run("peer", changed, under("r-9")), ""},
		{"it ran another command", run("peer", changed, otherCommand), ""},
		{"the owner brought its author in", run("peer", changed, sponsoredBy("owner")), ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			task := newTask(thread{run("owner", changed), test.run, run("owner", changed), finish()})
			if got := task.Checks(seen(changed))[0].Witness; got != test.want {
				t.Errorf("the witness is %q, want %q", got, test.want)
			}
			wantPoints := 4 + 1 + 1
			if test.want != "" {
				wantPoints++
			}
			if got := task.Score(); got.Points != wantPoints {
				t.Errorf("the score is %+v, want %d", got, wantPoints)
			}
		})
	}
}

func TestAStaleCheckNamesTheFilesThatChanged(t *testing.T) {
	for _, test := range []struct {
		name   string
		change tasks.Change
		want   string
	}{
		{"two files", tasks.Change{Since: changed, Paths: []string{"a.go", "b.go"}}, `"a.go", "b.go" changed`},
		{"eight files", tasks.Change{Since: changed, Paths: strings.Fields("1 2 3 4 5 6 7 8")}, `"8" changed`},
		{"nine files", tasks.Change{Since: changed, Paths: strings.Fields("1 2 3 4 5 6 7 8 9")}, `"8", more changed`},
		{"the files are not known for that run", tasks.Change{Since: original, Paths: []string{"a.go"}}, "the content has changed"},
	} {
		t.Run(test.name, func(t *testing.T) {
			present := seen(edited)
			present.Changes = []tasks.Change{test.change}
			got := newTask(thread{run("owner", changed)}).Checks(present)[0]
			if !strings.Contains(got.Why, test.want) {
				t.Errorf("got %q, want %q in it", got.Why, test.want)
			}
		})
	}
}
