package state_test

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"whiteboard/rooms/internal/roomtest"
	"whiteboard/sections"
)

func TestAChangeHoldsOnlyWhatHasChanged(t *testing.T) {
	room := roomtest.New("ann", "bob")
	alert := roomtest.Put(room, sections.Post{Type: sections.Alert, Title: "Stop"})
	room.MarkRead("bob", alert)
	equal(t, "the first is whole", room.TakeChange("1", false).IsWhole(), true)

	room.Tell("ann", posted(alert.ID), now)
	room.MarkRead("ann", alert)
	change := room.TakeChange("2", false)
	equal(t, "follows", change.Follows, "1")
	equal(t, "members", slices.Collect(maps.Keys(change.Members)), []string{"ann"})
	equal(t, "readers", slices.Collect(maps.Keys(change.Marks)), []string{"ann"})
	equal(t, "it holds the shared part", change.Shared != nil, false)

	room.MarkArrived(alert.ID)
	equal(t, "arrivals", room.TakeChange("3", false).Shared.Arrived, []sections.ID{alert.ID})

	for _, alias := range room.Aliases() {
		room.Tell(alias, posted(alert.ID), now)
	}
	equal(t, "news for all is saved whole", room.TakeChange("4", false).IsWhole(), true)
}

func TestAChangeStaysAsItWasTaken(t *testing.T) {
	room := roomtest.New("ann")
	alert := roomtest.Put(room, sections.Post{Type: sections.Alert, Title: "Stop"})
	room.Tell("ann", posted(alert.ID), now)
	room.MarkRead("ann", alert)
	room.SetDeadline("q-1", now)
	change := room.TakeChange("1", true)
	before, err := json.Marshal(change)
	equal(t, "encoding", err, nil)

	room.MarkShown("ann", alert.ID, now)
	room.ForgetRead("ann", alert.ID)
	room.ClearDeadline("q-1")
	after, err := json.Marshal(change)
	equal(t, "encoding again", err, nil)
	equal(t, "the change", string(after), string(before))
}
