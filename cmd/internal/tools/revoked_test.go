package tools_test

import (
	"testing"
	"time"

	kit "whiteboard/cmd/internal/testkit"
	"whiteboard/rooms"
)

func TestARevokedMemberIsNeitherToldNorAwaited(t *testing.T) {
	play(t, func(w *world) {
		w.hub.write("contracts", "Amounts", "Floats.")
		w.guest.join("stays").do("board_read", args{"section": "contracts"}, "Floats.")
		w.guest.join("ousted").do("board_read", args{"section": "contracts"}, "Floats.")
		w.operator("payments").do("rooms_revoke", args{"member": "ousted"})

		w.hub.do("board_write", entry("alerts", "main is red", "The build fails."), "Told: stays.")
		w.hub.do("board_write", entry("contracts", "Amounts", "Cents."), "Told its readers: stays.")
		info := w.hub.do("room_info", nil, "not yet by stays", `"Amounts": stays`)
		kit.Lacks(t, info, "stays, ousted", "ousted, stays")
	})
}

func TestNoWorkGoesToARevokedMember(t *testing.T) {
	play(t, func(w *world) {
		ann := w.guest.join("ann")
		w.guest.join("bob")
		w.hub.do("room_expect", args{"aliases": "late"})
		offer := ann.post("handover_prepare", args{"to": "bob", "last_output": "x", "next_steps": "y"})
		for _, alias := range []string{"bob", "late"} {
			w.operator("payments").do("rooms_revoke", args{"member": alias})
		}
		w.hub.do("room_info", nil, "late: left")
		ann.do("board_pending", nil, "Your handover "+offer+" is offered to bob, who has left")
		w.pass(2 * time.Second)
		ann.wantNothingNew()
		for _, role := range []string{"owner", "reviewer"} {
			w.hub.refused(rooms.CodeConflict, "task_start", args{"title": "T", "objective": "Do it.", role: "bob"}, "bob was revoked")
		}
	})
}

func TestOnlyItsAddresseeCanDeclineAHandover(t *testing.T) {
	play(t, func(w *world) {
		ann, bob := w.guest.join("ann"), w.guest.join("bob")
		offer := ann.post("handover_prepare", args{"to": "bob", "last_output": "x", "next_steps": "y"})
		bob.refused(rooms.CodeInvalid, "board_reply", args{"id": offer, "content": "Not me.", "to": "hub"}, `kind="withdraw"`)
		w.guest.join("cy").refused(rooms.CodeForbidden, "board_reply", replyOf("withdraw", offer))
		bob.reply("withdraw", offer)
		ann.do("board_pending", nil, "I withdraw this.")
		bob.wantNothingNew()
	})
}
