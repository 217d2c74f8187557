package tools_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
)

func (u user) expect(aliases ...string) map[string]user {
	workers := map[string]user{}
	for _, invitation := range value[rooms.Expectation](u, "room_expect", args{"aliases": aliases, "brief": "Build the ledger export."}).Invitations {
		workers[invitation.Alias] = user{w: u.w, token: invitation.MemberToken}
	}
	return workers
}

func TestTheLeadLearnsEachWorkersTrueState(t *testing.T) {
	play(t, func(w *world) {
		workers := w.hub.expect("track-a", "track-b", "track-c", "track-d", "track-e")
		w.hub.do("room_info", nil, "5 of 5 not started yet", "track-b: expected within 5 min")
		lead := w.hub.begin("board_pending", nil)
		workers["track-a"].do("room_brief", nil, "You are track-a", "Build the ledger export.")
		killed := workers["track-c"].begin("board_pending", nil)
		gated := workers["track-e"].begin("board_wait", args{"title": "Test-mode API", "from": "track-b"})
		killed.hangUp()
		for i := range 20 {
			w.pass(14 * time.Second)
			workers["track-a"].do("board_status", args{"state": "working", "note": fmt.Sprint("step ", i)})
		}
		lead.stillOpen()
		w.pass(21 * time.Second)
		lead.returned("track-b never started", "track-d never started")
		gated.returned("Deadlock", "track-b never started")
		workers["track-e"].begin("board_wait", args{"title": "Test-mode API", "from": "track-b"})
		lead = w.hub.begin("board_pending", nil)
		w.pass(5 * time.Minute)
		lacks(t, lead.returned("track-c has been silent for 10 min", "long run"), "track-b never started", "track-e")
		info := w.hub.do("room_info", nil, "track-a: working", "track-c: silent", "track-d: never-started", `track-e: waiting for "Test-mode API" from track-b`)
		holds(t, strings.Split(info, "\n")[0], `2 of 5 never started: track-b, track-d. track-e waits on track-b for "Test-mode API".`)
		w.hub.wantNothingNew()
		workers["track-b"].do("board_list", nil)
		w.hub.do("room_info", nil, "1 of 5 never started: track-d.")
	})
}

func TestWhoeverExpectedAMemberIsToldOfIt(t *testing.T) {
	play(t, func(w *world) {
		lead := w.guest.join("lead")
		worker := lead.expect("worker")["worker"]
		for _, state := range []string{"blocked", "done", "left"} {
			open := lead.begin("board_pending", nil)
			worker.do("board_status", args{"state": state, "note": "because"})
			open.returned("worker ", state+`: "because"`)
			worker.do("board_status", args{"state": state, "note": "because"})
			lead.wantNothingNew()
		}
		w.hub.wantNothingNew()
		lead.do("board_status", args{"state": "done"})
		w.hub.do("board_pending", nil, "lead is done")
	})
}

func TestExpectingNeverHandsOutAWorkingMembersToken(t *testing.T) {
	play(t, func(w *world) {
		a, b := w.guest.join("a"), w.guest.join("b")
		lacks(t, a.do("room_expect", args{"aliases": "b, context-oracle"}, "b is here already"), "wbm_")
		b.do("board_status", args{"state": "left"})
		lacks(t, a.do("room_expect", args{"aliases": "b"}), "wbm_")
		w.pass(time.Second)
		replacement := w.hub.expect("b")["b"]
		w.hub.do("room_info", nil, "b: expected")
		b.refused(rooms.CodeUnauthorized, "board_list", nil)
		replacement.do("room_brief", nil, "You are b")
		w.guest.refused(rooms.CodeConflict, "room_join", args{"alias": "b"})
	})
}

func TestSilenceIsReportedAsSilence(t *testing.T) {
	play(t, func(w *world) {
		asker, quiet := w.guest.join("asker"), w.guest.join("quiet")
		quiet.write("notes", "k", "v")
		asking := asker.begin("board_ask", args{"to": "quiet", "title": "Early", "content": "?"})
		w.pass(10*time.Minute + time.Second)
		asking.returned("is for quiet, who has been silent for 10 min")
		w.pass(4 * time.Minute)
		asker.do("board_ask", args{"to": "quiet", "title": "Late", "content": "?"}, "silent for 14 min", "long run")
		w.pass(time.Minute)
		asker.wantNothingNew()
		quiet.do("board_list", nil)
		asker.do("room_info", nil, "quiet: working; contact 0 s ago, progress 15 min ago")
	})
}

func TestDowntimeIsNobodysSilence(t *testing.T) {
	play(t, func(w *world) {
		w.hub.expect("slow")
		w.guest.join("worker").do("board_claim", args{"paths": "api", "minutes": 30})
		w.stop()
		time.Sleep(time.Hour)
		w.start()
		w.hub.do("room_info", nil, "worker: working", "slow: expected", `"api" by worker`)
		w.pass(4 * time.Minute)
		w.hub.wantNothingNew()
		w.pass(7 * time.Minute)
		w.hub.do("board_pending", nil, "slow never started", "worker has been silent")
		w.restart()
		w.hub.do("room_info", nil, "worker: silent", "slow: never-started")
		w.hub.wantNothingNew()
	})
}

func TestAWaitReturnsTheThingAwaited(t *testing.T) {
	play(t, func(w *world) {
		a, b := w.guest.join("a"), w.guest.join("b")
		gate := args{"title": "Test-mode API", "from": "b"}
		open := a.begin("board_wait", gate)
		near := b.write("contracts", "Test mode API v1", "nearly")
		open.returned("near match", near)
		w.hub.do("room_info", nil, `a waits on b for "Test-mode API"`)
		open = a.begin("board_wait", gate)
		w.hub.ask("a", "Interruption")
		open.returned("needs you first", "Interruption")
		open = a.begin("board_wait", gate)
		b.write("contracts", "test-mode api", "the real one")
		open.returned("is over", "the real one")
		a.do("board_wait", gate, "the real one")
		a.wantNothingNew()
		w.hub.do("room_info", nil, "a: working")

		open = a.begin("board_wait", args{"title": "Never written", "from": "b"})
		b.do("board_status", args{"state": "done"})
		open.returned("b is done", near)
		a.do("board_wait", args{"member": "b"}, "b: done", near)

		question := a.ask("context-oracle", "Q")
		open = a.begin("board_wait", args{"id": question})
		w.hub.answer(question, "The answer.")
		open.returned("The answer.")
		a.refused(rooms.CodeInvalid, "board_wait", args{"title": "x", "member": "b"}, "one of")
	})
}

func TestChainsLeadToTheRootBlockerAndCyclesAreDeadlocks(t *testing.T) {
	play(t, func(w *world) {
		a, b, c := w.guest.join("a"), w.guest.join("b"), w.guest.join("c")
		first, second := a.begin("board_wait", args{"member": "b"}), b.begin("board_wait", args{"title": "Schema", "from": "c"})
		c.do("board_status", args{"state": "blocked", "note": "no database"})
		w.hub.do("room_info", nil, `the root blocker is c, who is blocked: "no database"`)
		c.do("board_wait", args{"title": "Client", "from": "a"}, "Deadlock", "c → a → b → c")
		first.returned("Deadlock")
		second.returned("Deadlock")
		w.hub.do("room_info", nil, "a deadlock (a → b → c → a)")
		second = b.begin("board_wait", args{"title": "Schema", "from": "c"})
		c.do("board_status", args{"state": "left"})
		second.returned("Deadlock", "c has left")
	})
}

func TestOverlappingClaimsNeverStandTogether(t *testing.T) {
	play(t, func(w *world) {
		won, lost := race(20, func(i int) (*tools.Result, error) {
			return w.guest.as(fmt.Sprint("m", i)).call(t.Context(), "board_claim", args{"paths": []string{"src/**", "./src/a.go"}[i%2], "note": "mine"})
		})
		equal(t, "winners", len(won), 1)
		holder := won[0].Value.(*rooms.Leased).Claimed[0].Holder
		for _, err := range lost {
			holds(t, err.Error(), holder+" holds", "until 01:00 UTC", `"mine"`)
		}
		w.crash()
		w.hub.do("board_claim", args{"paths": "src-other/a.go"})
		w.hub.refused(rooms.CodeConflict, "board_claim", args{"paths": []string{"docs", "*.go"}})
		w.hub.refused(rooms.CodeInvalid, "board_claim", args{"paths": "../x"}, "leaves the repository")
		w.hub.refused(rooms.CodeInvalid, "board_claim", args{"paths": "/etc"}, "absolute")
		w.guest.as("other").do("board_claim", args{"paths": "docs"})
		w.guest.as("other").refused(rooms.CodeForbidden, "board_claim", args{"paths": "src", "force": true})
		w.hub.do("board_claim", args{"paths": "src", "force": true}, "claimed", "released")
		w.guest.as(holder).do("board_pending", nil, "ended your claim")
	})
}

func TestALeaseRunsFromTheLastContact(t *testing.T) {
	play(t, func(w *world) {
		holder, rival, lease := w.guest.join("holder"), w.guest.join("rival"), args{"paths": "api", "minutes": 20}
		holder.do("board_claim", lease)
		w.pass(15 * time.Minute)
		holder.do("board_list", nil)
		w.pass(15 * time.Minute)
		rival.refused(rooms.CodeConflict, "board_claim", lease, "5 min from now", "silent for 15 min")
		w.pass(6 * time.Minute)
		holder.do("board_list", nil)
		rival.do("board_claim", lease)
		rival.do("board_status", args{"state": "left"})
		holder.do("board_claim", lease)
		holder.do("board_claim", args{"release": true}, `released "api"`)
		w.hub.do("board_claim", lease)
	})
}

func TestTheBriefFitsARoomOfAnySize(t *testing.T) {
	play(t, func(w *world) {
		worker := w.hub.expect("worker")["worker"]
		lesson := w.hub.write("lessons", "Ledger exports time out", "Page them.")
		w.hub.write("lessons", "Fonts", "Unrelated.")
		lacks(t, worker.do("room_brief", nil, lesson), "Fonts")
		for i := range 60 {
			long := fmt.Sprint(i, strings.Repeat("長い題名 ", 38))
			other := w.guest.as(fmt.Sprint(strings.Repeat("m", 60), i))
			for _, section := range []string{"contracts", "decisions", "notes", "alerts"} {
				other.write(section, long, "x")
			}
			other.ask("worker", long)
			other.do("board_status", args{"state": "blocked", "note": long})
			worker.do("board_claim", args{"paths": long, "note": long})
		}
		brief := worker.do("room_brief", nil, "Build the ledger export.", "Contracts (60)", "Alerts, newest first (60)", "Your claims (60)", lesson)
		if size := utf8.RuneCountInString(brief); size > 6000 {
			t.Errorf("the brief has %d characters", size)
		}
		w.hub.do("room_info", nil, "more")
		w.hub.do("room_info", args{"view": "activity"}, "claimed")
	})
}

func TestTheAuditNamesWhatToTidy(t *testing.T) {
	play(t, func(w *world) {
		large, old := w.hub.write("notes", "Dump", strings.Repeat("x", 9000)), w.guest.as("a").ask("", "Anyone?")
		stale := w.hub.write("notes", "Port", "80")
		w.guest.as("a").do("report", args{"edited": "api/a.go"})
		w.stop()
		time.Sleep(13 * time.Hour)
		w.start()
		w.hub.do("room_info", args{"view": "audit"}, large+` "Dump" has 8 KiB`, old+` "Anyone?" has been open for 13 h`, stale+` "Port" is 13 h old`, "a: 2 calls")
		w.hub.do("room_info", args{"view": "activity"}, "a joined", "a posted "+old, `a edited "api/a.go"`)
	})
}

func TestAClientsWaitIsNotContactAndShowsNothing(t *testing.T) {
	play(t, func(w *world) {
		agent := w.guest.join("agent")
		agent.do("report", args{"idle": true})
		listening := agent.begin("peek", nil)
		w.pass(20 * time.Minute)
		w.hub.do("room_info", nil, "agent: idle; contact 20 min ago")
		question := w.hub.ask("agent", "Secret words")
		lacks(t, listening.returned("1 question"), "Secret")
		agent.begin("peek", args{"known": value[rooms.Glimpse](agent, "peek", nil).Mark}).hangUp()
		w.pass(11 * time.Minute)
		w.hub.do("room_info", nil, "agent: silent")
		agent.do("board_pending", args{"wait_seconds": 1}, "For you to deal with\n\n### "+question)
	})
}

func TestIdleWaitersWriteNothing(t *testing.T) {
	play(t, func(w *world) {
		w.hub.begin("board_pending", nil)
		w.pass(2 * time.Second)
		w.put("payments/.state/members.json", "{}")
		w.pass(time.Minute)
		equal(t, "the state file", w.read("payments/.state/members.json"), "{}")
	})
}

func TestAWaitOutlastsItsCallAndIgnoresOthersRemarks(t *testing.T) {
	play(t, func(w *world) {
		a, b := w.guest.join("a"), w.guest.join("b")
		a.do("board_wait", args{"title": "Schema", "from": "b", "wait_seconds": 0}, "Still waiting")
		a.write("notes", "Progress", "waiting")
		w.hub.write("notes", "Schema", "delayed")
		a.do("board_pending", nil, "near match")
		open := a.begin("board_pending", nil)
		b.write("contracts", "Schema", "here it is")
		open.returned("here it is")
	})
}

func TestAMemberThatFinishesStrandsItsQuestionsAndStaysDone(t *testing.T) {
	play(t, func(w *world) {
		a, b := w.guest.join("a"), w.guest.join("b")
		a.ask("b", "Q")
		b.do("board_status", args{"state": "done"})
		a.do("board_pending", nil, "is for b, who is done")
		b.do("board_status", args{"state": "left"})
		equal(t, "found", value[rooms.Awaited](a, "board_wait", args{"member": "b"}).Found, true)
	})
}
