package tools_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

func (u user) invite(name string, readOnly bool) user {
	u.w.t.Helper()
	return user{w: u.w, token: value[tools.Invited](u, "invite", args{"name": name, "read_only": readOnly}).MemberToken}
}

func TestAGuestChangesNothingOfAnybodys(t *testing.T) {
	play(t, func(w *world) {
		auditor := w.hub.invite("auditor", true)
		worker := w.guest.join("worker")
		for _, operation := range slices.Sorted(maps.Keys(withTargets)) {
			given := withTargets[operation].arguments(worker, "worker")
			for _, caller := range []user{auditor, auditor.onTheWeb("auditor"), w.guest.as("auditor")} {
				_, err := caller.call(w.t.Context(), operation, given)
				if reads := tools.Named(operation).Effect.ReadOnly; (reads && err != nil) || (!reads && reason.Of(err) != reason.ReadOnly) {
					w.t.Errorf("%s: got %v", operation, err)
				}
			}
		}
	})
}

func TestAGuestWaitsAndNobodyWaitsForIt(t *testing.T) {
	play(t, func(w *world) {
		auditor := w.hub.invite("auditor", true)
		w.restart()
		auditor.do("room_info", nil, "auditor (you, person, read-only)")
		time.AfterFunc(time.Second, func() { w.hub.write("contracts", "Fees", "Two percent.") })
		auditor.do("board_wait", args{"title": "Fees", "wait_seconds": 5}, "Two percent.")

		w.hub.do("board_claim", args{"paths": "api"})
		auditor.do("report", args{"edited": []string{"api/a.go"}, "worktree": args{"branch": "audit"}, "left": true})
		lacks(w.t, w.hub.do("board_pending", nil)+w.hub.do("room_info", nil), "api/a.go", "branch audit", "read-only): left")

		w.hub.ask("human", "Which bank?")
		lacks(w.t, auditor.do("board_pending", nil), "Which bank?")
		for operation, given := range map[string]args{
			"board_ask":        {"to": "auditor", "title": "Why?", "content": "?"},
			"task_start":       {"reviewer": "auditor", "title": "T", "objective": "O"},
			"handover_prepare": {"to": "auditor", "last_output": "x", "next_steps": "y"},
		} {
			w.hub.refused(rooms.CodeConflict, operation, given, "read-only guest")
		}
	})
}

func TestAGuestOfAnArchiveLinksNoRoomToIt(t *testing.T) {
	play(t, func(w *world) {
		team, _ := w.create(args{"name": "team", "mode": "archive"})
		link := args{"name": "mine", "archive_token": team.invite("auditor", true).token}
		user{w: w}.refused(rooms.CodeForbidden, "room_create", link, "only reads the archive team")
		w.hub.refused(rooms.CodeForbidden, "room_close", args{"archive_token": link["archive_token"]}, "only reads the archive team")
	})
}

func TestAnInvitationTakesNobodysName(t *testing.T) {
	play(t, func(w *world) {
		worker := w.guest.join("worker")
		unused := w.hub.invite("Dana Smith", false)
		worker.refused(rooms.CodeConflict, "invite", args{"name": "dana-smith"}, "is a member")
		dana := w.hub.invite("dana smith", false)
		unused.refused(rooms.CodeUnauthorized, "room_info", nil)
		w.pass(time.Hour)
		lacks(w.t, w.hub.do("board_pending", nil), "dana-smith")
		lacks(w.t, w.hub.do("board_write", entry("alerts", "Freeze", "No merges."), "Told: worker"), "dana-smith")
		w.hub.do("room_info", nil, "dana-smith (person): invited, and has not come yet")
		w.hub.ask("human", "Which bank?")
		dana.do("board_pending", nil, "Which bank?", "Freeze")
		w.hub.do("board_write", entry("alerts", "Thaw", "Merge again."), "Told: dana-smith, worker")
		lacks(w.t, w.hub.do("room_info", nil), "has not come")
		for _, name := range []string{"dana-smith", "worker", "context-oracle"} {
			w.hub.refused(rooms.CodeConflict, "invite", args{"name": name}, "is a member")
		}
		w.hub.refused(rooms.CodeInvalid, "invite", args{"name": "human"}, "reserved")
		w.guest.refused(rooms.CodeConflict, "room_join", args{"alias": "dana-smith", "rejoin": true}, "a person's name")

		w.operator("payments").do("rooms_revoke", args{"member": "dana-smith"})
		worker.refused(rooms.CodeForbidden, "invite", args{"name": "dana-smith"}, "no longer has access")
		w.hub.invite("dana-smith", true).refused(rooms.CodeForbidden, "board_write", entry("notes", "k", "v"), "read-only")
		worker.invite("friend", false).refused(rooms.CodeForbidden, "task_review", verdict(aTask(worker), "approve"))
	})
}

func TestWhatWaitsForARevokedPersonIsNamedAndGoesToNoGuest(t *testing.T) {
	play(t, func(w *world) {
		w.hub.invite("lee", false).do("board_list", nil)
		asker := w.guest.join("asker")
		question := asker.ask("lee", "Which bank?")
		w.operator("payments").do("rooms_revoke", args{"member": "lee"})
		w.pass(2 * time.Second)
		asker.do("board_pending", nil, question, "lee", "has left")
		w.hub.do("board_pending", nil, "lee has left")

		w.hub.refused(rooms.CodeConflict, "invite", args{"name": "lee", "read_only": true}, question+" is waiting for lee")
		asker.do("board_reply", args{"id": question, "content": "Then you.", "to": "hub"})
		w.hub.invite("lee", true).do("board_list", nil)
		asker.refused(rooms.CodeConflict, "board_wait", args{"member": "lee"}, "read-only guest")
	})
}

func TestOffboardingEndsANameEverywhereAndNothingElse(t *testing.T) {
	play(t, func(w *world) {
		elder, team := w.create(args{"name": "team", "mode": "archive"})
		elder.write("decisions", "Amounts", "Cents.", cited)
		danaInTeam, dana, erin := team.join("dana"), w.guest.join("dana"), w.guest.join("erin")
		byHerToken, untouched := w.create(args{"name": "hers", "archive_token": danaInTeam.token})
		byRoomToken, _ := w.create(args{"name": "ours", "archive_token": team.token})
		helper := user{w: w, token: anyToken.FindString(dana.do("room_expect", args{"aliases": "helper"}))}
		friend := helper.invite("friend", false)
		dana.do("board_claim", args{"paths": "api"})
		waited := make(chan error)
		go func() {
			_, err := dana.call(w.t.Context(), "board_wait", args{"title": "Never", "wait_seconds": 600})
			waited <- err
		}()
		synctest.Wait()

		operator := w.operator("")
		operator.refused(rooms.CodeNotFound, "rooms_offboard", args{"name": "dina"}, "Names like it: dana")
		done := value[rooms.Offboarding](operator, "rooms_offboard", args{"name": "Dana"})
		if err := <-waited; reason.Of(err) != reason.TokenDead {
			w.t.Errorf("her wait: got %v", err)
		}
		holds(w.t, strings.Join(tools.OffboardingLines(done), "\n"), "payments: revoked dana, helper, friend.", "team: revoked dana.", "reads it: hers, ours.", "out of 2 rooms")
		w.crash()
		for _, out := range []user{dana, danaInTeam, helper, friend, w.guest, team} {
			out.refused(rooms.CodeUnauthorized, "board_list", nil)
		}
		for _, in := range []user{w.hub, elder, untouched, {w: w, token: done.Rooms[0].RoomToken}, {w: w, token: done.Rooms[1].RoomToken}} {
			in.do("board_list", nil)
		}
		erin.do("board_claim", args{"paths": "api"})
		user{w: w}.refused(rooms.CodeConflict, "room_create", args{"name": "again", "archive_token": danaInTeam.token})
		byHerToken.write("decisions", "Fees", "None.", cited)
		byHerToken.do("room_close", nil, "Saved 1 post to the archive team")
		byRoomToken.do("board_search", args{"query": "cents"}, "Amounts")

		w.operator("team").do("rooms_rotate", nil)
		lacks(w.t, byRoomToken.do("board_search", args{"query": "cents"}), "Amounts")
	})
}

func TestOffboardingNamesARoomThatItCouldNotChange(t *testing.T) {
	play(t, func(w *world) {
		w.create(args{"name": "broken"})
		w.damaged = true
		w.stop()
		w.put("broken/access.yaml", "members: [")
		w.start()
		w.operator("").do("rooms_offboard", args{"name": "context-oracle"}, "broken: NOT DONE", "payments: revoked context-oracle", "was its moderator")
	})
}
