package web

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"whiteboard/rooms"
)

// membersWaiting makes a member of each word. In "a>b", a waits on b.
func membersWaiting(waits string) []rooms.MemberView {
	var members []rooms.MemberView
	for wait := range strings.FieldsSeq(waits) {
		alias, blocker, _ := strings.Cut(wait, ">")
		members = append(members, rooms.MemberView{Alias: alias, State: "waiting", WaitsOn: blocker, WaitsFor: blocker})
	}
	return members
}

func TestThePicturePutsAWaitingMemberLeftOfItsBlocker(t *testing.T) {
	type cell struct{ column, row int }
	for _, test := range []struct {
		name, waits string
		want        map[string]cell
		backArrows  int
	}{
		{"one waits, and a bystander works", "a>b b bystander", map[string]cell{"a": {0, 0}, "b": {1, 0}}, 0},
		{"the blocker is no member", "a>human", map[string]cell{"a": {0, 0}, "human": {1, 0}}, 0},
		{"a chain is listed from its middle", "b>c a>b c", map[string]cell{"a": {0, 0}, "b": {1, 0}, "c": {2, 0}}, 0},
		{"two wait on one", "a>c b>c", map[string]cell{"a": {0, 0}, "b": {0, 1}, "c": {1, 0}}, 0},
		{"a longer chain is below a short one", "a>b c>d d>e", map[string]cell{"a": {1, 0}, "b": {2, 0}, "c": {0, 1}, "d": {1, 1}, "e": {2, 1}}, 0},
		{"two wait on each other", "a>b b>a", map[string]cell{"a": {0, 0}, "b": {1, 0}}, 1},
		{"one waits on itself", "a>a", map[string]cell{"a": {0, 0}}, 1},
	} {
		t.Run(test.name, func(t *testing.T) {
			drawn := draw(membersWaiting(test.waits))
			got := map[string]cell{}
			for _, box := range drawn.Boxes {
				got[box.Alias] = cell{column: box.X / columnStep, row: box.Y / rowStep}
				if box.X+boxWidth > drawn.Width || box.Y+boxHeight > drawn.Height {
					t.Errorf("%+v is outside a picture of %d by %d", box, drawn.Width, drawn.Height)
				}
			}
			if !maps.Equal(got, test.want) {
				t.Errorf("got %v, want %v", got, test.want)
			}
			backArrows := 0
			for _, arrow := range drawn.Arrows {
				if arrow.Back {
					backArrows++
				}
			}
			if len(drawn.Arrows) != strings.Count(test.waits, ">") || backArrows != test.backArrows {
				t.Errorf("got %+v, want an arrow for each wait, and %d back", drawn.Arrows, test.backArrows)
			}
		})
	}
}

func TestThePicturesArrowsJoinTheEdgesOfItsBoxes(t *testing.T) {
	// The box of a spans 4 to 136, and that of b 188 to 320. Both span 4 to 38 in height.
	drawn := draw(membersWaiting("a>b b>a"))
	want := []arrow{
		{Title: "a waits for b", Path: "M136 21 C162 21 162 21 185 21"},
		{Title: "b waits for a", Path: "M254 38 C254 68 70 68 70 41", Back: true},
	}
	if !slices.Equal(drawn.Arrows, want) || drawn.Height != 68 {
		t.Errorf("got %+v, want the arrows %+v and room for them", drawn, want)
	}
}

func TestThereIsNoPictureUnlessSomeoneStillWaits(t *testing.T) {
	for _, member := range []rooms.MemberView{
		{Alias: "a", State: "working"},
		{Alias: "a", State: "done", WaitsOn: "b"},
		{Alias: "a", State: "left", WaitsOn: "b"},
	} {
		if drawn := draw([]rooms.MemberView{member}); drawn != nil {
			t.Errorf("a member that is %s gives %+v", member.State, drawn)
		}
	}
}

func TestThePictureOfACrowdIsBounded(t *testing.T) {
	var members []rooms.MemberView
	for i := range 100 {
		members = append(members, rooms.MemberView{Alias: fmt.Sprint("m", i), WaitsOn: "hub"})
	}
	if drawn := draw(members); len(drawn.Arrows) != maxArrows || len(drawn.Boxes) != maxArrows+1 {
		t.Errorf("got %d arrows and %d boxes", len(drawn.Arrows), len(drawn.Boxes))
	}
}

func TestThePictureShortensALongAliasByCharacters(t *testing.T) {
	for alias, want := range map[string]string{
		strings.Repeat("é", 17): strings.Repeat("é", 17),
		strings.Repeat("é", 18): strings.Repeat("é", 16) + "…",
	} {
		if got := boxLabel(alias); got != want {
			t.Errorf("%s gives %s, want %s", alias, got, want)
		}
	}
}
