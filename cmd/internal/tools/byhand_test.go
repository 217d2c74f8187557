package tools_test

import (
	"strings"
	"testing"

	"whiteboard/rooms"
)

func TestFilesPastALimitAreNamed(t *testing.T) {
	play(t, func(w *world) {
		w.put("payments/notes/"+strings.Repeat("d/", 20)+"a.md", "text")
		w.save("payments/notes/keys.md", "---\n"+strings.Repeat("title: a\n", 3000)+"---\ntext")
		w.hub.do("room_info", nil, "keys.md", "is repeated", "more than 16 folders deep")
		found, err := rooms.Check(w.options.Path)
		w.check(err)
		equal(t, "damaged files", len(found.Damage), 2)
		w.damaged = true
	})
}

func TestACutTitleOpensAndIsNoted(t *testing.T) {
	play(t, func(w *world) {
		w.save("payments/notes/revert.md", "---\ntitle: Revert PR #412\n---\ntext")
		w.hub.do("board_list", nil, `"Revert PR"`)
		found, err := rooms.Check(w.options.Path)
		w.check(err)
		if len(found.Notes) != 1 {
			t.Fatalf("got the notes %v", found.Notes)
		}
		holds(t, found.Notes[0].Cause, "line 2: YAML cut the value of title")
	})
}
