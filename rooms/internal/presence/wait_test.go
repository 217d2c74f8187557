package presence_test

import (
	"fmt"
	"strings"
	"testing"

	"whiteboard/rooms/internal/presence"
	"whiteboard/rooms/internal/roomtest"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

var (
	forSchema = state.Wait{Title: "Ledger schema", From: "ann"}
	forAnn    = state.Wait{Member: "ann"}
)

func TestAWaitIsRefused(t *testing.T) {
	for _, row := range []struct {
		name string
		wait state.Wait
		want reason.Reason
	}{
		{"for a blank title", state.Wait{Title: " ", From: "ann"}, reason.WaitNeedsOneThing},
		{"for two things", state.Wait{Title: "API", Member: "ann"}, reason.WaitNeedsOneThing},
		{"for oneself, in another spelling", state.Wait{Member: "Bob"}, reason.WaitForSelf},
		{"for a path", state.Wait{Member: "../ann"}, reason.NameHoldsPath},
		{"for an endless title", state.Wait{Title: strings.Repeat("x", 201)}, reason.ArgumentTooLong},
		{"but not for a title from a member", forSchema, ""},
	} {
		t.Run(row.name, func(t *testing.T) {
			_, err := presence.CheckWait(roomtest.Limits, roomtest.Member("bob"), row.wait)
			roomtest.WantReason(t, err, row.want)
		})
	}
	s := steps{bobAsksAnn}.play(t)
	s.put(sections.Post{ID: "c-1", Type: sections.Contract, Title: "API"})
	for id, want := range map[sections.ID]reason.Reason{"q-1": "", "c-1": reason.NothingToWaitFor, "q-gone": reason.NoPost} {
		_, err := presence.AwaitableEntry(s.room, id)
		roomtest.WantReason(t, err, want)
	}
}

func TestWhatEndsAWaitAndWhatTheWaiterIsTold(t *testing.T) {
	forNote := state.Wait{Title: "Ledger schema", From: "ann", Section: "notes"}
	for _, row := range []struct {
		name  string
		wait  state.Wait
		steps steps
		over  bool
		told  reasons
	}{
		{"the title comes, in another case", forSchema, steps{writes("ann", sections.Note, "ledger  SCHEMA")}, true, reasons{postNews}},
		{"another member writes the contract", forSchema, steps{writes("hub", sections.Contract, "Ledger schema")}, true, reasons{postNews}},
		{"the waiter writes it itself", forSchema, steps{writes("bob", sections.Contract, "Ledger schema")}, true, nil},
		{"another member only remarks on it", forSchema, steps{writes("hub", sections.Note, "Ledger schema")}, false, reasons{reason.NearMatch}},
		{"a note is what was asked for", forNote, steps{writes("hub", sections.Note, "Ledger schema")}, true, reasons{postNews}},
		{"someone asks about it", forSchema, steps{writes("ann", sections.Question, "Ledger schema")}, false, nil},
		{"a title nearly matches", forSchema, steps{writes("ann", sections.Contract, "Ledger schema v1")}, false, reasons{reason.NearMatch}},
		{"something else is written", forSchema, steps{writes("ann", sections.Contract, "Fonts")}, false, nil},
		{"its maker finishes without it", forSchema, steps{says("ann", state.Done)}, false, reasons{reason.BlockerDone}},
		{"its maker leaves", forSchema, steps{says("ann", state.Left)}, false, reasons{reason.BlockerGone}},
		{"its maker is only silent", forSchema, steps{minutes(10)}, false, nil},
		{"its maker waits on one that never starts", forSchema, steps{hubExpectsCy, waits("ann", state.Wait{Member: "cy"}), minutes(5)}, false, reasons{reason.BlockerGone}},
		{"its maker waits on the waiter", forSchema, steps{waits("ann", state.Wait{Member: "bob"})}, false, reasons{reason.WaitsInACircle}},
		{"its maker is in a circle of others", forSchema, steps{waits("ann", state.Wait{Member: "hub"}), waits("hub", forAnn)}, false, nil},
		{"the member is done", forAnn, steps{says("ann", state.Done)}, true, reasons{reason.MemberChanged}},
		{"the member is done, and leaves", forAnn, steps{says("ann", state.Done), says("ann", state.Left)}, true, reasons{reason.MemberChanged}},
		{"the member leaves unfinished", forAnn, steps{says("ann", state.Left)}, false, reasons{reason.BlockerGone}},
	} {
		t.Run(row.name, func(t *testing.T) {
			s := append(steps{waits("bob", row.wait)}, row.steps...).play(t)
			equal(t, "over", presence.IsOver(s.room, &row.wait, s.now), row.over)
			equal(t, "still waiting", presence.Of(s.room, "bob", s.now) == state.Waiting, !row.over)
			equal(t, "told", s.takeNews("bob"), row.told)
			s.wait("bob", row.wait)
			presence.RaiseAlarms(s.room, s.now)
			equal(t, "told on waiting again", s.takeNews("bob"), nil)
		})
	}
}

func TestAWaiterIsToldTrulyHowMuchAFinishedMemberWrote(t *testing.T) {
	s := steps{waits("bob", forSchema)}.play(t)
	for i := range 108 {
		s.write("ann", sections.Finding, fmt.Sprint("Font ", i))
	}
	s.say("ann", state.Done, "")
	told := s.room.Member("bob").News[0].Notice.Words(reason.Model)
	if !strings.Contains(told, "Font 107") || !strings.Contains(told, "100 more") {
		t.Errorf("the notice must name the newest eight and count the rest: %s", told)
	}
}

func TestAWaitReturnsWhatItWasForAndLeavesNoNewsOfIt(t *testing.T) {
	withdraws := func(s *scene) { s.put(sections.Post{Author: "hub", Type: sections.Withdraw, Thread: "q-1"}) }
	for _, row := range []struct {
		name string
		wait state.Wait
		step func(*scene)
		want []sections.Type
	}{
		{"an entry", forSchema, writes("ann", sections.Contract, "Ledger schema"), []sections.Type{sections.Contract}},
		{"an answer", state.Wait{ID: "q-1"}, annAnswers, []sections.Type{sections.Question, sections.Answer}},
		{"how a question ended without one", state.Wait{ID: "q-1"}, withdraws, []sections.Type{sections.Question, sections.Withdraw}},
		{"what a member wrote", forAnn, writes("ann", sections.Finding, "Fonts"), []sections.Type{sections.Finding}},
	} {
		s := steps{bobAsksAnn, waits("bob", row.wait), row.step}.play(t)
		var shown []sections.Type
		for _, post := range presence.ShowAwaited(s.room, "bob", &row.wait, view.NewBudget(20_000), s.now) {
			shown = append(shown, post.Type)
		}
		equal(t, row.name, shown, row.want)
		equal(t, row.name+": news", s.takeNews("bob"), nil)
	}
}

func TestAWaiterIsPointedToTheArchiveOnce(t *testing.T) {
	for want, successors := range map[reason.Reason][]sections.ID{reason.MatchInArchive: nil, reason.MatchSuperseded: {"c-new"}} {
		s := steps{waits("bob", forSchema)}.play(t)
		archived := view.PostView{Post: sections.Post{ID: "c-old"}, Archive: "team", SupersededBy: successors}
		equal(t, "the first time", presence.TellOfArchived(s.room, "bob", archived, s.now), true)
		equal(t, "the second time", presence.TellOfArchived(s.room, "bob", archived, s.now), false)
		equal(t, "told", s.takeNews("bob"), reasons{want})
	}
}

// A verdict has no reasons, so this looks for the names and states in its sentences.
func TestTheVerdictNamesWhatHoldsTheRoomUp(t *testing.T) {
	asksZed := func(s *scene) { s.ask("zed") }
	asksPeople := func(s *scene) { s.ask("human") }
	for _, row := range []struct {
		name  string
		steps steps
		want  []string
	}{
		{"all are at work", nil, nil},
		{"a member waits for any news", steps{annOpensWait}, nil},
		{"a worker is not due yet", steps{hubExpectsCy}, []string{"1 of 1 not started yet: cy"}},
		{"a member waits on one that never started", steps{hubExpectsCy, waits("bob", state.Wait{Title: "API", From: "cy"}), minutes(5)},
			[]string{"1 of 1 never started: cy", `bob waits on cy for "API"`}},
		{"a chain ends at a silent member", steps{waits("hub", state.Wait{Member: "bob"}), waits("bob", forAnn), minutes(10)},
			[]string{"root blocker is ann", "bob waits on ann", "ann has been silent for 10 min"}},
		{"a chain ends at a person", steps{asksPeople, waits("bob", state.Wait{ID: "q-1"}), waits("ann", state.Wait{Member: "bob"})},
			[]string{"a person", "bob waits on human"}},
		{"two wait on each other", steps{waits("ann", state.Wait{Member: "bob"}), waits("bob", forAnn)}, []string{"ann → bob → ann", "bob → ann → bob"}},
		{"a member is done with its task open", steps{writes("ann", sections.Task, "Export"), says("ann", state.Done)}, []string{"not finished"}},
		{"a question is for nobody here", steps{asksZed}, []string{"q-1 is for zed"}},
		{"an archive is quiet", steps{inAnArchive, asksZed, minutes(60)}, nil},
	} {
		t.Run(row.name, func(t *testing.T) {
			s := row.steps.play(t)
			holdups := presence.VerdictOn(s.room, presence.Views(s.room, s.now), s.now).Holdups
			if len(holdups) != len(row.want) {
				t.Fatalf("got %q, want %q", holdups, row.want)
			}
			for i, want := range row.want {
				if !strings.Contains(holdups[i], want) {
					t.Errorf("%q lacks %q", holdups[i], want)
				}
			}
		})
	}
}
