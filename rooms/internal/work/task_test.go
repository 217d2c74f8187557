package work_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/roomtest"
	"whiteboard/rooms/internal/work"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

func TestStartingATask(t *testing.T) {
	for _, row := range []struct {
		name    string
		change  func(*work.NewTask)
		step    tasks.Step
		refusal reason.Reason
	}{
		{"a whole plan is frozen at once", func(*work.NewTask) {}, tasks.Implement, ""},
		{"a plan without checks is not", func(r *work.NewTask) { r.Checks = nil }, tasks.Plan, ""},
		{"only some steps", func(r *work.NewTask) { r.Steps = []string{" Test"} }, tasks.Test, ""},
		{"a contract by title, and by id", func(r *work.NewTask) { r.Contracts = []string{"api", "c-p0000001"} }, tasks.Implement, ""},
		{"an unknown contract", func(r *work.NewTask) { r.Contracts = []string{"Missing"} }, "", reason.NoContract},
		{"too many contracts", func(r *work.NewTask) { r.Contracts = slices.Repeat([]string{"API"}, 21) }, "", reason.TooManyContracts},
		{"too many criteria", func(r *work.NewTask) { r.Criteria = slices.Repeat([]string{"x"}, 21) }, "", reason.TooManyCriteria},
		{"too long a plan", func(r *work.NewTask) { r.Plan = strings.Repeat("x", 4001) }, "", reason.ArgumentTooLong},
		{"no objective", func(r *work.NewTask) { r.Objective = " " }, "", reason.TextEmpty},
		{"a command in place of a check's name", func(r *work.NewTask) { r.Checks = []string{"go test"} }, "", reason.BadCheckName},
		{"an unknown step", func(r *work.NewTask) { r.Steps = []string{"deploy"} }, "", reason.NoStep},
		{"a required review that is skipped", func(r *work.NewTask) {
			r.ReviewRequired = true
			r.Steps = []string{"test"}
		}, "", reason.ReviewStepNeeded},
	} {
		t.Run(row.name, func(t *testing.T) {
			m, request := newTeam(t), work.NewTask{Title: "T", Objective: "O", Spec: wholePlan}
			m.writeContract("v1")
			row.change(&request)
			post, err := m.decideTask(ann, request)
			roomtest.WantReason(t, err, row.refusal)
			if err != nil {
				return
			}
			m.task = m.store(post, nil).ID
			equal(t, "the step", m.find().Step(), row.step)
			equal(t, "a retry", m.store(m.decideTask(ann, request)).ID, m.task)
		})
	}
}

func TestWorkNeedsAName(t *testing.T) {
	m, nobody := newTeam(t), typed("")
	m.start(ann, work.NewTask{})
	_, startErr := m.decideTask(nobody, work.NewTask{Title: "T", Objective: "O"})
	_, runErr := m.decideRun(nobody, "bbbb", unit(0))
	_, offerErr := m.decideOffer(nobody, "", nil)
	_, takeErr := work.DecideTakeover(m.room, nobody, "", "ann", m.now)
	_, reportErr := work.RecordReport(m.room, nobody, work.Report{}, m.now)
	for _, err := range []error{startErr, runErr, offerErr, takeErr, reportErr} {
		roomtest.WantReason(t, err, reason.AliasNeeded)
	}
}

func TestWhoMovesATask(t *testing.T) {
	refused := reason.OwnerAdvances
	for _, row := range []struct {
		name             string
		owner, caller    access.Caller
		advance, abandon reason.Reason
	}{
		{"its owner", ann, ann, "", ""},
		{"another member", ann, bob, refused, refused},
		{"the moderator, who can only give it up", ann, hub, refused, ""},
		{"the moderator's typed name", ann, typed("hub"), refused, refused},
		{"the typed name of an ordinary owner", ann, typed("ann"), refused, refused},
		{"the typed name of the moderator who owns it", hub, typed("hub"), refused, refused},
		{"the typed name of the person who owns it", dana, typed("dana"), refused, refused},
		{"the typed name that started it", typed("ann"), typed("ann"), "", ""},
	} {
		t.Run(row.name, func(t *testing.T) {
			m := newTeam(t)
			m.start(row.owner, work.NewTask{})
			_, err := m.decideAdvance(row.caller, "bbbb", finish)
			roomtest.WantReason(t, err, row.advance)
			move, err := m.decideAdvance(row.caller, "bbbb", work.Advance{Abandon: true})
			roomtest.WantReason(t, err, row.abandon)
			if err == nil {
				m.store(move.Post, nil)
				equal(t, "abandoned", work.Show(m.room, "bob", m.find(), nil).Abandoned, true)
			}
		})
	}
}

func TestHowFarAnAdvanceGets(t *testing.T) {
	const done = tasks.Step("done")
	revise := func(m *team) { m.writeContract("v2", m.find().Contracts()...) }
	slow := unit(0)
	slow.Seconds = 1.5
	for _, row := range []struct {
		name string
		// since is what has happened since the checks passed on the content bbbb.
		since   func(*team)
		content string
		advance work.Advance
		want    tasks.Step
		drift   int
	}{
		{"checked content and a summary", func(*team) {}, "bbbb", finish, done, 0},
		{"no summary", func(*team) {}, "bbbb", work.Advance{}, tasks.Finish, 0},
		{"the change was reverted", func(*team) {}, "aaaa", finish, tasks.Implement, 1},
		{"an edit after the checks", func(*team) {}, "cccc", finish, tasks.Test, 1},
		{"the same plan is sent again", func(*team) {}, "bbbb", work.Advance{Spec: wholePlan, Summary: "Done."}, done, 0},
		{"the criteria are amended", func(*team) {}, "bbbb", work.Advance{Spec: work.Spec{Criteria: []string{"Less"}}, Summary: "Done."}, tasks.Test, 1},
		{"a later run failed", func(m *team) { m.run(ann, "bbbb", unit(1)) }, "bbbb", finish, tasks.Test, 0},
		{"the check ran as another command", func(m *team) { m.run(ann, "bbbb", unit(0, "less")) }, "bbbb", finish, tasks.Test, 1},
		{"naming the check again accepts its new command", func(m *team) {
			m.run(ann, "bbbb", unit(0, "less"))
			m.advance(ann, "bbbb", work.Advance{Spec: work.Spec{Checks: []string{"unit"}}})
			m.run(ann, "bbbb", unit(0, "less"))
		}, "bbbb", finish, done, 0},
		{"the plan was amended while the check ran", func(m *team) {
			m.advance(ann, "bbbb", work.Advance{Spec: work.Spec{Plan: "Another."}})
			m.run(ann, "bbbb", slow)
		}, "bbbb", finish, tasks.Test, 1},
		{"the contract was revised while the check ran", func(m *team) {
			revise(m)
			m.run(ann, "bbbb", slow)
		}, "bbbb", finish, tasks.Test, 2},
		{"the owner has not read the revised contract", func(m *team) {
			revise(m)
			work.RelyOn(m.room, "ann", m.find(), m.now)
			m.run(ann, "bbbb", unit(0))
		}, "bbbb", finish, tasks.Finish, 1},
		{"a reviewer rejected it", func(m *team) { m.review(bob, tasks.Reject) }, "bbbb", finish, tasks.Review, 0},
		{"the owner edited under another's claim", func(m *team) {
			m.claim(bob, "api")
			m.report(ann, work.Report{Edited: []string{"api/a.go"}})
		}, "bbbb", work.Advance{}, tasks.Finish, 1},
	} {
		t.Run(row.name, func(t *testing.T) {
			m := newTeam(t)
			m.writeContract("v1")
			m.start(ann, work.NewTask{Contracts: []string{"API"}})
			m.run(ann, "bbbb", unit(0))
			row.since(m)
			move := m.advance(ann, row.content, row.advance)
			shown := work.ShowMove(m.room, "ann", m.find(), at(row.content), move)
			if shown.Done {
				shown.Step = done
			}
			equal(t, "how far it got", shown.Step, row.want)
			equal(t, "lines of drift", len(shown.Drift), row.drift)
		})
	}
}

func TestATaskThatIsDoneTakesNothingMore(t *testing.T) {
	m := newTeam(t)
	m.start(ann, work.NewTask{})
	m.submit(ann, "bbbb")
	equal(t, "the summary", m.find().Ended.Body, "Done.")
	equal(t, "giving it up stores nothing", m.advance(ann, "bbbb", work.Advance{Abandon: true}).Post.ID, m.task)
	_, err := m.decideRun(ann, "bbbb", unit(1))
	roomtest.WantReason(t, err, reason.TaskEnded)
	_, err = m.decideReview(bob, tasks.Reject, nil)
	roomtest.WantReason(t, err, reason.TaskEnded)
}

func TestEvidenceThatIsRefused(t *testing.T) {
	m := newTeam(t)
	m.task = m.writeContract("v1").ID
	for _, row := range []struct {
		name, content string
		run           sections.Run
		refusal       reason.Reason
	}{
		{"no fingerprint", "", unit(0), reason.EvidenceIncomplete},
		{"no command", "bbbb", sections.Run{Check: "unit"}, reason.EvidenceIncomplete},
		{"a negative duration", "bbbb", sections.Run{Check: "unit", Command: []string{"make"}, Seconds: -1}, reason.EvidenceIncomplete},
		{"a branch as the fingerprint", "main", unit(0), reason.BadHash},
		{"a contract's id as the task", "bbbb", unit(0), reason.NoTask},
	} {
		t.Run(row.name, func(t *testing.T) {
			_, err := m.decideRun(ann, row.content, row.run)
			roomtest.WantReason(t, err, row.refusal)
		})
	}
}

func TestEachGateOfATaskTeachesOneLesson(t *testing.T) {
	m := newTeam(t)
	learn := func() *sections.Post {
		gate, _ := m.advance(ann, "bbbb", finish).Setback()
		return m.store(work.DecideLesson(m.room, ann, gate))
	}
	m.start(ann, work.NewTask{})
	_, isSetback := m.advance(ann, "bbbb", finish).Setback()
	equal(t, "a check that has not run is a setback", isSetback, false)
	m.run(ann, "bbbb", unit(1))
	first := learn()
	equal(t, "the lesson cites the run", first.Sources, []string{string(m.find().Runs[0].ID)})
	equal(t, "the lesson quotes the output", strings.Contains(first.Body, "the output"), true)
	m.run(ann, "bbbb", unit(2))
	equal(t, "a second failure", learn().ID, first.ID)
	m.run(ann, "bbbb", unit(0))
	m.review(bob, tasks.Reject)
	equal(t, "a rejection", learn().Data, &sections.Data{Task: m.task, Gate: "review"})
}

func TestWhoReviews(t *testing.T) {
	annsGuest := access.Caller{Alias: "dana", Holder: "ann", Via: sections.ViaWeb}
	for _, row := range []struct {
		name            string
		caller          access.Caller
		approve, reject reason.Reason
	}{
		{"the moderator", hub, "", ""},
		{"a person", dana, "", ""},
		{"a typed name", typed("hub"), reason.ReviewNeedsProof, reason.ReviewNeedsProof},
		{"the owner", ann, reason.ReviewNotIndependent, ""},
		{"an earlier owner", bob, reason.ReviewNotIndependent, ""},
		{"a person signed in with the owner's token", annsGuest, reason.ReviewNotIndependent, ""},
	} {
		t.Run(row.name, func(t *testing.T) {
			m := newTeam(t)
			m.start(bob, work.NewTask{})
			m.offer(bob, "")
			m.takeOver(ann, "")
			_, err := m.decideReview(row.caller, "maybe", nil)
			roomtest.WantReason(t, err, reason.BadVerdict)
			_, err = m.decideReview(row.caller, tasks.Approve, nil)
			roomtest.WantReason(t, err, row.approve)
			rejection, err := m.decideReview(row.caller, tasks.Reject, nil)
			roomtest.WantReason(t, err, row.reject)
			if err != nil {
				return
			}
			equal(t, "a retry", m.store(rejection, nil).ID, m.store(m.decideReview(row.caller, tasks.Reject, nil)).ID)
			m.review(row.caller, tasks.Approve)
			equal(t, "rejections once their author has approved", len(m.find().Rejections("hub")), 0)
		})
	}
}

func TestApprovingContentThatChangedAfterALook(t *testing.T) {
	for _, row := range []struct {
		name    string
		then    func(*team)
		present *tasks.Sighting
		refusal reason.Reason
	}{
		{"the reviewer has not seen the change", func(*team) {}, nil, reason.ContentChanged},
		{"the reviewer is in an unrelated worktree", func(*team) {}, at("dddd"), reason.ContentChanged},
		{"the reviewer has the new content", func(*team) {}, at("cccc"), ""},
		{"the reviewer looks again", func(m *team) { m.room.MarkTaskSeen("bob", m.task) }, nil, ""},
		{"the reviewer runs the checks on it", func(m *team) { m.run(bob, "cccc", unit(0)) }, nil, ""},
		{"the look was for an earlier review", func(m *team) { work.ForgetLook(m.room, "bob", m.task) }, nil, ""},
	} {
		t.Run(row.name, func(t *testing.T) {
			m := newTeam(t)
			m.start(ann, work.NewTask{ReviewRequired: true})
			m.submit(ann, "bbbb")
			m.room.MarkTaskSeen("bob", m.task)
			m.run(ann, "cccc", unit(0))
			row.then(m)
			approval, err := m.decideReview(bob, tasks.Approve, row.present)
			roomtest.WantReason(t, err, row.refusal)
			if err == nil {
				equal(t, "the approved content", approval.Data.Worktree.Fingerprint, "cccc")
			}
		})
	}
}

func TestWhoIsAskedToReview(t *testing.T) {
	for _, row := range []struct {
		name  string
		owner access.Caller
		// verdict is what bob said of the first content, if anything, and content is what the owner submits next.
		verdict, content string
		want             []string
	}{
		{"the moderator", ann, "", "bbbb", []string{"hub"}},
		{"everyone else, if the moderator owns it", hub, "", "bbbb", []string{"ann", "bob", "dana"}},
		{"whoever rejected it, even if nothing has changed", ann, tasks.Reject, "bbbb", []string{"bob"}},
		{"also whoever approved older content", ann, tasks.Approve, "cccc", []string{"hub", "bob"}},
		{"nobody, once it is approved", ann, tasks.Approve, "bbbb", nil},
	} {
		t.Run(row.name, func(t *testing.T) {
			m := newTeam(t)
			m.start(row.owner, work.NewTask{ReviewRequired: true})
			m.submit(row.owner, "bbbb")
			if row.verdict != "" {
				m.review(bob, row.verdict)
			}
			m.submit(row.owner, row.content)
			equal(t, "asked", work.Reviewers(m.room, m.find()), row.want)
			equal(t, "asking again stores nothing", m.advance(row.owner, row.content, finish).Post.ID, m.task)
		})
	}
}

func TestRatingATask(t *testing.T) {
	for _, row := range []struct {
		name     string
		caller   access.Caller
		rating   string
		exitCode int
		points   int
		refusal  reason.Reason
	}{
		{"a person finds it good", dana, "good", 0, 7, ""},
		{"the operator finds it bad", access.Caller{Operator: true, Via: sections.ViaRoom}, "bad", 0, 2, ""},
		{"an unknown rating", dana, "great", 0, 0, reason.BadRating},
		{"it is not done", dana, "good", 1, 0, reason.TaskNotDone},
		{"the moderator is no person", hub, "good", 0, 0, reason.PersonRates},
		{"a person's typed name", typed("dana"), "good", 0, 0, reason.PersonRates},
		{"a person signed in with the owner's token", access.Caller{Alias: "dana", Holder: "ann", Via: sections.ViaWeb}, "good", 0, 0, reason.OwnerRates},
	} {
		t.Run(row.name, func(t *testing.T) {
			m := newTeam(t)
			m.start(ann, work.NewTask{})
			m.run(ann, "bbbb", unit(row.exitCode))
			m.advance(ann, "bbbb", finish)
			rating, err := work.DraftRating(roomtest.Limits, row.caller, row.rating, "")
			if err == nil {
				rating, err = work.DecideRating(m.room, row.caller, m.task, *rating)
			}
			roomtest.WantReason(t, err, row.refusal)
			if err == nil {
				m.store(rating, nil)
				equal(t, "the score", m.find().Score().Points, row.points)
			}
		})
	}
}

func TestOnlyTheOwnersWorktreeSaysHowATaskStands(t *testing.T) {
	m := newTeam(t)
	m.start(ann, work.NewTask{})
	m.run(ann, "bbbb", unit(0))
	for _, row := range []struct {
		name, alias string
		present     *tasks.Sighting
		check       tasks.CheckState
		unreported  bool
	}{
		{"the owner at the checked content", "ann", at("bbbb"), tasks.CheckPassed, false},
		{"the owner after an edit", "ann", at("cccc"), tasks.CheckStale, false},
		{"the owner without hooks", "ann", nil, tasks.CheckUnverified, true},
		{"another member in its own worktree", "bob", at("cccc"), tasks.CheckUnverified, false},
	} {
		shown := work.Show(m.room, row.alias, m.find(), row.present)
		equal(t, row.name, []any{shown.Checks[0].State, shown.Unreported}, []any{row.check, row.unreported})
	}
}

func TestTheListHasOpenTasksFirstAndScoresOldestFirst(t *testing.T) {
	m := newTeam(t)
	contract := m.writeContract("v1")
	m.start(bob, work.NewTask{})
	m.start(ann, work.NewTask{})
	m.submit(ann, "bbbb")
	m.now = m.now.Add(time.Hour)
	m.start(ann, work.NewTask{Steps: []string{"plan"}, Contracts: []string{"API"}})
	m.advance(ann, "bbbb", finish)
	revision := m.writeContract("v2", contract.ID)
	list := work.List(m.room, 2)
	equal(t, "listed, and in all", []int{len(list.Tasks), list.Total}, []int{2, 3})
	equal(t, "the open task's owner", list.Tasks[0].Owner, "bob")
	equal(t, "the newest was outdated by", list.Tasks[1].Outdated, []sections.ID{revision.ID})
	equal(t, "the newest is self-certified", list.Tasks[1].SelfCertified, true)
	equal(t, "the scores", list.Standings[0].Scores, []int{6, 1})
}
