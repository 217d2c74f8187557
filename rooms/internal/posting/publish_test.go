package posting_test

import (
	"testing"

	"whiteboard/rooms/internal/posting"
	"whiteboard/rooms/internal/roomtest"
	"whiteboard/sections"
)

func TestATextEndsUpLinkedToItsFileOnce(t *testing.T) {
	link := func(path string) *sections.Pins {
		return &sections.Pins{Places: []sections.Pin{{Cited: path, Path: path, Hash: "h1", Published: true}}}
	}
	for name, c := range map[string]struct {
		before, written *sections.Pins
		unchanged       bool
	}{
		"newly linked":           {nil, link("api.yaml"), false},
		"linked to another file": {link("old.yaml"), link("api.yaml"), false},
		"the same file again":    {link("api.yaml"), link("api.yaml"), true},
	} {
		current := contract("c-1", "ann", "v1")
		current.Sources = []string{"the plan", "api.yaml"}
		current.Pins = c.before
		room := filled(roomtest.NewArchive("ann"), posts{current})
		draft := contract("", "ann", "v1")
		draft.Sources = []string{"api.yaml"}
		draft.Pins = c.written
		decided, err := posting.DecideEntry(room, ann, draft, posting.Archived{}, now)
		equal(t, name, err, nil)
		equal(t, name+": unchanged", decided.ID == "c-1", c.unchanged)
		if !c.unchanged {
			sameIDs(t, name, decided.Supersedes, ids{"c-1"})
		}
	}
}
