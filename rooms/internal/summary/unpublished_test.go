package summary_test

import (
	"testing"

	"whiteboard/rooms/internal/roomtest"
	"whiteboard/rooms/internal/summary"
	"whiteboard/rooms/internal/work"
	"whiteboard/sections"
)

func TestOnlyItsAuthorsChangeMakesAStandingContractUnpublished(t *testing.T) {
	room := roomtest.New("ann", "bob")
	pins := &sections.Pins{Places: []sections.Pin{{Path: "api.yaml", Hash: "h1", Published: true}}}
	roomtest.Put(room, post{ID: "c-1", Type: sections.Contract, Title: "API", Author: "ann", Pins: pins})
	listed := func() int { return len(summary.InfoFor(room, roomtest.Member("bob"), now).Unpublished) }
	for _, step := range []struct {
		what, alias, hash string
		changed           bool
		listed            int
	}{
		{"another member's change", "bob", "h1", true, 0},
		{"a change from another text", "ann", "h0", true, 0},
		{"the author's change", "ann", "h1", true, 1},
		{"a second change", "ann", "h1", true, 1},
		{"a return to the text", "ann", "h1", false, 0},
		{"a later change", "ann", "h1", true, 1},
	} {
		_, err := work.RecordFile(room, roomtest.Member(step.alias), work.FileReport{Path: "api.yaml", Hash: step.hash, Changed: step.changed})
		equal(t, step.what, err, nil)
		equal(t, step.what, listed(), step.listed)
	}
	roomtest.Put(room, post{ID: "c-2", Type: sections.Contract, Title: "API", Author: "bob", Supersedes: []sections.ID{"c-1"}})
	equal(t, "once superseded", listed(), 0)
}
