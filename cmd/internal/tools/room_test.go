package tools_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
)

func TestPromptsWithOnlyRoomTokenAndAliasWork(t *testing.T) {
	play(t, func(w *world) {
		guest := user{w: w, token: w.guest.token, room: "Payments"}
		guest.as("claude-payments").write("contracts", "POST /payments", "amount")
		question := guest.ask("context-oracle", "Which currency?")
		guest.do("board_pending", args{"alias": "context-oracle"}, question, "by anonymous")
		guest.as("context-oracle").answer(question, "Euros.")
		guest.do("board_pending", args{"alias": "claude-risk"}, "Euros.")
		guest.do("room_info", nil, "claude-payments: working", "claude-risk: working")
		guest.refused(rooms.CodeInvalid, "board_pending", nil, "alias=")
	})
}

func TestNamesFoldAndPathsAreRefused(t *testing.T) {
	play(t, func(w *world) {
		nobody := user{w: w}
		nobody.do("room_create", args{"name": "Payments Risk"}, "created room payments-risk")
		nobody.refused(rooms.CodeConflict, "room_create", args{"name": "payments_risk"}, "exists already")
		nobody.do("room_create", args{"name": "決済 チーム"}, "created room 決済-チーム")
		for _, name := range []string{"../up", "a/b", `a\b`, "..", "!!!", " "} {
			nobody.refused(rooms.CodeInvalid, "room_create", args{"name": name})
			w.guest.refused(rooms.CodeInvalid, "room_join", args{"alias": name})
		}
		w.guest.refused(rooms.CodeInvalid, "room_join", args{"alias": "Human"}, "reserved")
	})
}

func TestAMemberTokenNamesItsAlias(t *testing.T) {
	play(t, func(w *world) {
		worker := w.guest.join("Claude Risk")
		note := args{"id": worker.write("notes", "k", "v")}
		lacks(t, worker.do("board_read", note, "by claude-risk"), "via")
		equal(t, "via", value[rooms.Page](worker, "board_read", note).Posts[0].Via, "member")
		worker.as("claude-risk").do("board_list", nil)
		worker.as("someone").refused(rooms.CodeForbidden, "board_list", nil, "claude-risk's")
		worker.refused(rooms.CodeForbidden, "room_join", args{"alias": "second"}, "room token")
		w.create(args{"name": "other"})
		worker.refused(rooms.CodeForbidden, "board_list", args{"room": "other"}, "for room payments")
		user{w: w}.refused(rooms.CodeUnauthorized, "board_write", entry("notes", "k", "v"), `board_write(room="<room>", token=`, "section=…")
	})
}

func TestAReplacementRejoins(t *testing.T) {
	play(t, func(w *world) {
		crashed := w.guest.join("worker")
		question := w.hub.ask("worker", "Status?")
		crashed.do("board_pending", nil, question)
		open := crashed.begin("board_pending", nil)
		w.guest.refused(rooms.CodeConflict, "room_join", args{"alias": "worker"}, "rejoin=true")
		joined := value[rooms.Joined](w.guest, "room_join", args{"alias": "worker", "rejoin": true})
		open.returned("token is dead")
		crashed.refused(rooms.CodeUnauthorized, "board_list", nil, "dead")
		user{w: w, token: joined.MemberToken}.do("board_pending", nil, question)
		w.hub.do("room_info", args{"view": "activity"}, "worker rejoined")
		equal(t, "the moderator's new token", value[rooms.Joined](w.guest, "room_join", args{"alias": "context-oracle", "rejoin": true}).MemberToken, "")
		w.hub.do("board_list", nil)
	})
}

func TestOnlyTheModeratorClosesSuchARoom(t *testing.T) {
	play(t, func(w *world) {
		hub, guest := w.create(args{"name": "strict", "moderator_only_close": true, "creator_alias": "lead"})
		guest.as("lead").refused(rooms.CodeForbidden, "room_close", nil, "member token")
		worker := guest.join("worker")
		worker.refused(rooms.CodeForbidden, "room_close", nil)
		open := worker.begin("board_pending", nil)
		hub.do("room_close", args{"reason": "shipped"}, "closed strict")
		open.returned("closed by lead", `"shipped"`)
		worker.refused(rooms.CodeGone, "board_list", nil, `"shipped"`)
		equal(t, "the folder exists", w.exists("strict"), false)
		w.create(args{"name": "strict"})
		worker.refused(rooms.CodeGone, "board_list", args{"room": "strict"}, `"shipped"`)
		w.guest.do("room_close", nil, "closed payments")
	})
}

func TestARoomExpires(t *testing.T) {
	play(t, func(w *world) {
		hub, _ := w.create(args{"name": "brief", "ttl_hours": 0.25})
		w.create(args{"name": "unused", "ttl_hours": 0.01})
		hub.do("room_extend", args{"hours": "0.25"}, "30 min left")
		warning := hub.begin("board_pending", nil)
		w.pass(28 * time.Minute)
		warning.returned("The room expires at", "room_extend")
		equal(t, "an unused room's folder exists", w.exists("unused"), false)
		open := hub.begin("board_pending", nil)
		w.pass(2*time.Minute + time.Second)
		open.returned("error", "expired")
		equal(t, "the folder exists", w.exists("brief"), false)
	})
}

func TestExpiryAppliesBeforeTheReaperAndAfterDowntime(t *testing.T) {
	play(t, func(w *world) {
		hub, _ := w.create(args{"name": "instant", "ttl_hours": 0.0001})
		time.Sleep(400 * time.Millisecond)
		hub.refused(rooms.CodeGone, "board_list", nil, "expired")
		w.stop()
		time.Sleep(25 * time.Hour)
		w.start()
		w.hub.refused(rooms.CodeGone, "board_list", nil, "expired")
	})
}

func TestWritesRaceWithAClose(t *testing.T) {
	play(t, func(w *world) {
		_, lost := race(40, func(i int) (*tools.Result, error) {
			if i == 20 {
				return w.hub.call(t.Context(), "room_close", nil)
			}
			return w.guest.call(t.Context(), "board_write", entry("alerts", strings.Repeat("x", i+1), "text", args{"author": strings.Repeat("w", i%5+1)}))
		})
		for _, err := range lost {
			equal(t, err.Error(), rooms.CodeOf(err), rooms.CodeGone)
		}
		w.pass(5 * time.Second)
		equal(t, "the folder exists", w.exists("payments"), false)
	})
}

func TestTheServerDeletesOnlyWhatIsSurelyItsOwn(t *testing.T) {
	play(t, func(w *world) {
		w.save("payments/contracts/.git/HEAD", "ref")
		w.hub.refused(rooms.CodeConflict, "room_close", nil, ".git")
		w.save("holiday/photo.md", "mine")
		user{w: w}.refused(rooms.CodeConflict, "room_create", args{"name": "holiday"}, "already holds")
		mangled, _ := w.create(args{"name": "mangled"})
		newer, _ := w.create(args{"name": "newer"})
		kept, _ := w.create(args{"name": "kept"})
		w.save("mangled/room.yaml", "mode: [volatile")
		w.save("newer/room.yaml", strings.Replace(w.read("newer/room.yaml"), "format: 1", "format: 2", 1))
		w.save("kept/room.yaml", strings.Replace(w.read("kept/room.yaml"), "volatile", "archive", 1))
		w.stop()
		time.Sleep(48 * time.Hour)
		w.start()
		w.hub.refused(rooms.CodeGone, "board_list", nil, "still on the server")
		mangled.refused(rooms.CodeUnavailable, "board_list", nil, "room.yaml has bad YAML")
		newer.refused(rooms.CodeUnavailable, "room_close", nil, "format 2")
		kept.do("room_info", nil, "an archive")
		for _, name := range []string{"payments/room.yaml", "holiday/photo.md", "mangled/access.yaml", "newer/access.yaml"} {
			equal(t, name+" exists", w.exists(name), true)
		}
		w.damaged = true
	})
}

func TestARemovedFolderDoesNotComeBack(t *testing.T) {
	play(t, func(w *world) {
		open := w.hub.begin("board_pending", nil)
		w.check(os.RemoveAll(w.path("payments")))
		w.guest.refused(rooms.CodeStorage, "board_write", entry("notes", "k", "v"))
		w.pass(12 * time.Second)
		open.returned("folder was removed")
		equal(t, "the folder exists", w.exists("payments"), false)
	})
}

func TestAnIdleRoomIsLetGoAndComesBackWhole(t *testing.T) {
	play(t, func(w *world) {
		question := w.guest.as("worker").ask("context-oracle", "Still there?")
		w.pass(31 * time.Minute)
		equal(t, "rooms in memory", w.table.Store.Stats().LoadedRooms, 0)
		w.hub.do("board_pending", nil, question)
	})
}

func TestTokensNeverReachTheDiskOrAResult(t *testing.T) {
	play(t, func(w *world) {
		secret := w.guest.token
		id := w.hub.post("board_write", entry("notes", "key "+secret, "use "+strings.ToUpper(secret), args{"sources": secret}), "masked")
		w.hub.do("board_status", args{"state": "working", "note": secret})
		w.hub.do("room_expect", args{"aliases": "a", "brief": secret})
		w.hub.do("report", args{"worktree": args{"branch": secret}})
		w.create(args{"name": secret, "description": secret})
		lacks(t, strings.ToLower(w.hub.do("board_read", args{"id": id}, "wbr_[masked]")), secret)
		for _, bad := range []args{{"hours": secret}, {secret: 1}, {"hours": "......................................" + secret}} {
			lacks(t, w.hub.refused(rooms.CodeInvalid, "room_extend", bad), secret[4:16])
		}
		w.pass(2 * time.Second)
		equal(t, "files with the token's letters", len(w.grep("(?i)"+secret[4:])), 0)
	})
}

func TestTheOperatorReplacesTokens(t *testing.T) {
	play(t, func(w *world) {
		worker, operator := w.guest.join("worker"), w.operator("payments")
		workerWait, guestWait := worker.begin("board_pending", nil), w.guest.as("other").begin("board_pending", nil)
		rotated := value[rooms.Rotated](operator, "rooms_rotate", nil)
		guestWait.returned("dead")
		workerWait.stillOpen()
		user{w: w, token: rotated.RoomToken}.do("board_list", nil)
		operator.do("rooms_revoke", args{"member": "worker"})
		workerWait.returned("dead")
		operator.refused(rooms.CodeNotFound, "rooms_revoke", args{"member": "nobody"}, "worker")
		lead := value[rooms.Rotated](operator, "rooms_rotate", args{"member": "context-oracle"})
		w.restart()
		w.hub.refused(rooms.CodeUnauthorized, "board_list", nil, "dead")
		user{w: w, token: lead.MemberToken}.do("room_info", nil, "worker: left")
		w.operator("").do("rooms_list", nil, "payments: volatile")
	})
}

func TestLinksInARoomLeadNowhere(t *testing.T) {
	play(t, func(w *world) {
		secrets, _ := w.create(args{"name": "secrets"})
		secrets.write("decisions", "Hidden", "the crown jewels")
		w.hub.write("notes", "k", "v")
		w.check(os.Symlink("../../"+w.grep("crown jewels")[0], w.path("payments/notes/link.md")))
		w.check(os.Symlink("../secrets/decisions", w.path("payments/decisions")))
		w.check(os.Symlink("secrets", w.path("alias")))
		w.restart()
		lacks(t, w.hub.do("board_read", nil)+w.hub.do("board_search", args{"query": "jewels"}), "crown")
		w.hub.do("room_info", nil, "link.md", "symbolic link")
		w.hub.refused(rooms.CodeStorage, "board_write", entry("decisions", "Planted", "text"), "symbolic link")
		lacks(t, w.operator("").do("rooms_list", nil), "alias")
		w.hub.do("room_close", nil)
		secrets.do("board_read", nil, "crown jewels")
		equal(t, "planted files", len(w.grep("Planted")), 0)
	})
}

func TestASpanOfZeroIsAsIfLeftOut(t *testing.T) {
	play(t, func(w *world) {
		created := value[rooms.Created](user{w: w}, "room_create", args{"name": "zero", "ttl_hours": 0})
		leased := value[rooms.Leased](w.hub, "board_claim", args{"paths": "api", "minutes": 0})
		expected := value[rooms.Expectation](w.hub, "room_expect", args{"aliases": "ann", "within_minutes": 0})
		for _, row := range []struct {
			argument string
			end      time.Time
			want     time.Duration
		}{
			{"ttl_hours", created.Room.Expires, 24 * time.Hour},
			{"minutes", leased.Claimed[0].Until, time.Hour},
			{"within_minutes", expected.Due, 5 * time.Minute},
		} {
			if got := time.Until(row.end); got != row.want {
				w.t.Errorf("%s of 0 gives %v, want %v", row.argument, got, row.want)
			}
		}
		w.create(args{"name": "team", "mode": "archive", "ttl_hours": 0})
		w.hub.do("board_claim", args{"release": true, "minutes": 0}, "released")
		w.hub.refused(rooms.CodeInvalid, "board_claim", args{"paths": "api", "minutes": -1})
	})
}
