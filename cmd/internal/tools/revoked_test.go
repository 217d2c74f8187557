package tools_test

import (
	"testing"

	kit "whiteboard/cmd/internal/testkit"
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
