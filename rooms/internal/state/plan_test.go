package state_test

import (
	"slices"
	"testing"

	"whiteboard/rooms/internal/roomtest"
	"whiteboard/sections"
)

func TestThePlanFollowsItsTasksInAnyOrder(t *testing.T) {
	room := roomtest.New("ann")
	assign := func(id sections.ID, needs ...sections.ID) {
		roomtest.Put(room, sections.Post{ID: id, Type: sections.Task, Title: string(id), Data: &sections.Data{Owner: "ann", Needs: needs}})
	}
	wantReady := func(want ...sections.ID) {
		t.Helper()
		var got []sections.ID
		for _, task := range room.Plan.AssignedTo("ann") {
			got = append(got, task.Entry.ID)
		}
		if !slices.Equal(got, want) {
			t.Errorf("ready: got %v, want %v", got, want)
		}
	}
	assign("t-b", "t-a")
	wantReady("t-b")
	assign("t-a", "t-b")
	wantReady()
	if got := room.Plan.Circle(); !slices.Equal(got, []sections.ID{"t-a", "t-b", "t-a"}) {
		t.Errorf("the circle is %v", got)
	}
	roomtest.Put(room, sections.Post{Type: sections.Step, Thread: "t-a", Data: &sections.Data{Abandoned: true}})
	wantReady("t-b")
	if got := room.Plan.Circle(); got != nil {
		t.Errorf("the circle is still %v", got)
	}
}
