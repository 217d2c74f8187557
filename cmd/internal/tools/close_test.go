package tools_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"whiteboard/rooms"
)

func TestAPreviewChangesNothingAndOmitLeavesThreadsOut(t *testing.T) {
	play(t, func(w *world) {
		keeper, team := w.archive()
		known := keeper.write("decisions", "Cents", "old", cited)
		hub, _ := w.create(args{"name": "sprint", "archive_token": team.token})
		first := hub.write("decisions", "Cents", "HIDDEN one", args{"supersedes": known})
		second := hub.write("decisions", "Cents", "HIDDEN two")
		comment := hub.reply("comment", second)
		citing := hub.write("findings", "Kept", "x", args{"sources": second})
		private := hub.write("notes", "Private", "HIDDEN note")
		hub.write("notes", "Shared", "the shared note")
		hub.write("alerts", "Fire", "x")
		omit := []string{first, private}

		hub.do("room_close", args{"preview": true, "omit": omit}, "nothing has changed", "saves 1 post", "Lost (1)", "Fire", "revisions (2)", "outcome (1)", citing)
		hub.refused(rooms.CodeNotFound, "room_close", args{"omit": "f-00000000"}, "f-00000000")
		hub.refused(rooms.CodeInvalid, "room_close", args{"omit": comment}, second)
		lacks(t, keeper.do("board_list", nil), "Kept", "Outcome")
		w.hub.do("room_close", args{"preview": true}, "no archive")

		closed := value[rooms.Closed](hub, "room_close", args{"omit": omit})
		keeper.wantStatus(known, "current")
		keeper.do("board_read", args{"id": citing}, "left out when its room closed")
		keeper.do("board_read", args{"id": closed.Outcome}, "the shared note", "the room sprint@")
		equal(t, "files with omitted text", len(w.grep("HIDDEN")), 0)
	})
}

func TestACloseThatACrashCutShortKeepsItsOmissionsAndItsOneOutcome(t *testing.T) {
	play(t, func(w *world) {
		keeper, team := w.archive()
		hub, _ := w.create(args{"name": "sprint", "archive_token": team.token})
		private := hub.write("findings", "Private", "HIDDEN")
		hub.ask("", "Open")
		hub.write("notes", "Odd", "  spaces and ``` \n\n")
		w.stop()
		w.check(os.CopyFS(w.path(".copy"), os.DirFS(w.path("sprint"))))
		w.start()
		hub.do("room_close", args{"omit": private})

		// The room is back as it was just before its deletion.
		w.stop()
		w.check(os.Rename(w.path(".copy"), w.path("sprint")))
		w.check(os.WriteFile(w.path("sprint/access.yaml"), []byte(w.read("sprint/access.yaml")+"ending:\n  omit: ["+private+"]\n"), 0o600))
		w.start()
		hub.refused(rooms.CodeGone, "board_list", nil)
		equal(t, "outcomes", len(w.grep("Outcome of sprint, begun .*\\n(.*\\n)*The tasks")), 1)
		lacks(t, keeper.do("board_list", nil, "Outcome of sprint"), "Private")
	})
}

func TestAnExpiredRoomsOutcomeContestsNoEarlierOne(t *testing.T) {
	play(t, func(w *world) {
		keeper, team := w.archive()
		for _, title := range []string{"Refunds", "Payouts"} {
			hub, _ := w.create(args{"name": "sprint", "ttl_hours": 0.01, "archive_token": team.token})
			hub.do("task_start", args{"title": title, "objective": "Build " + title})
			w.pass(time.Minute)
			keeper.do("board_search", args{"query": title}, "Outcome of sprint")
		}
		listed := keeper.do("board_list", nil)
		lacks(t, listed, "contested", "superseded")
		equal(t, "outcomes", strings.Count(listed, "Outcome of sprint"), 2)
	})
}

func TestAnOverlapIsToldOnceAcrossARestart(t *testing.T) {
	play(t, func(w *world) {
		ann, bob := w.guest.join("ann"), w.guest.join("bob")
		edit := func() {
			ann.do("report", args{"worktree": args{"path": "/ann"}, "edited": []string{"a.go"}})
			w.restart()
			bob.do("report", args{"worktree": args{"path": "/bob"}, "edited": []string{"a.go"}})
		}
		edit()
		ann.do("board_pending", nil, `You and bob have both edited "a.go"`, "check --with bob")
		bob.do("board_pending", nil, "You and ann")
		w.pass(5 * time.Minute)
		edit()
		ann.wantNothingNew()
		bob.wantNothingNew()
	})
}

func TestAPreviewSaysHowToKeepWhatWouldBeLost(t *testing.T) {
	play(t, func(w *world) {
		_, team := w.archive()
		unlinked, linked := args{"preview": true}, args{"preview": true, "archive_token": team.token}
		lacks(t, w.hub.do("room_close", unlinked), "keep")
		w.hub.write("decisions", "Cents", "x")
		w.hub.do("room_close", unlinked, "Lost (1)", "archive_token")
		lacks(t, w.hub.do("room_close", linked, "saves 1 post"), "keep")
		w.hub.write("alerts", "Fire", "x")
		w.hub.do("room_close", linked, "Lost (1)", `board_write(section="findings"`)
	})
}

func TestTheOutcomeKeepsThePlanAndItsEntriesStillCountAsDropped(t *testing.T) {
	play(t, func(w *world) {
		keeper, team := w.archive()
		hub, _ := w.create(args{"name": "sprint", "archive_token": team.token})
		hub.do("room_expect", args{"aliases": []string{"ann", "bob"}})
		server := hub.assign("Server", "ann")
		hub.do("task_start", args{"title": "Client", "objective": "O", "owner": "bob", "reviewer": "ann", "needs": server})
		hub.do("board_ask", args{"title": "Q", "content": "C", "channel": "pay", "needed_by": "20m"})
		hub.write("alerts", "Fire", "x")
		closed := value[rooms.Closed](hub, "room_close", nil)
		equal(t, "dropped", fmt.Sprint(closed.Dropped), "[{alerts 1 0} {questions 1 0} {tasks 2 0}]")
		equal(t, "lost", fmt.Sprint(closed.Lost), "[{alerts 1 0}]")
		keeper.do("board_read", args{"id": closed.Outcome}, `assigned to: "bob"`, `reviewer: "ann"`, `needs: "`+server, `channel: "pay"`, "needed by: ")
	})
}
