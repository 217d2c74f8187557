package life_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"whiteboard/rooms/internal/life"
	"whiteboard/rooms/internal/roomtest"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

func intake(t *testing.T, room, archive *state.Room, omit ...sections.ID) ([]*sections.Post, error) {
	t.Helper()
	plan, err := life.PlanClose(room, omit)
	if err != nil {
		t.Fatal(err)
	}
	posts, _, err := plan.Intake(archive)
	return posts, err
}

func TestALongOutcomeGoesOnInCommentsAndLosesNothing(t *testing.T) {
	room := roomtest.New()
	room.Server.Limits.ContentBytes = 2000
	roomtest.Put(room, sections.Post{Type: sections.Note, Title: "x\n## forged", Body: strings.Repeat("é", 5000) + strings.Repeat("`", 3000)})
	roomtest.Put(room, sections.Post{Type: sections.Question, Title: "Q", Body: "```\n## forged"})
	posts, err := intake(t, room, roomtest.NewArchive())
	roomtest.WantReason(t, err, "")
	var bodies []string
	for i, post := range posts {
		if len(post.Body) > 2000 || !utf8.ValidString(post.Body) || post.IsEntry() != (i == 0) {
			t.Errorf("part %d is a %s of %d bytes", i, post.Type, len(post.Body))
		}
		bodies = append(bodies, post.Body)
	}
	whole := strings.Join(bodies, "")
	if strings.Count(whole, "é") != 5000 || strings.Count(whole, "\n## forged") != 1 || !strings.Contains(whole, "````\n```\n## forged\n````") {
		t.Errorf("got %s", whole)
	}
}

func TestARetriedCloseRevisesItsOutcomeOnlyIfTheRoomHasChanged(t *testing.T) {
	room, archive := roomtest.New(), roomtest.NewArchive()
	finding := roomtest.Put(room, sections.Post{Type: sections.Finding, Title: "F", Body: "x"})
	roomtest.Put(room, sections.Post{Type: sections.Note, Title: "N", Body: "x"})
	first, _ := intake(t, room, archive)
	for _, post := range first {
		roomtest.Put(archive, *post)
	}
	if again, _ := intake(t, room, archive); !again[1].Equal(first[1]) {
		t.Errorf("got %+v, want %+v", again[1], first[1])
	}
	_, err := intake(t, room, archive, finding.ID)
	roomtest.WantReason(t, err, reason.OmitsSaved)

	roomtest.Put(room, sections.Post{Type: sections.Note, Title: "Later", Body: "y"})
	later, err := intake(t, room, archive)
	roomtest.WantReason(t, err, "")
	roomtest.Put(archive, *later[1])
	if status := archive.Board.Status(first[1].ID); status != sections.Superseded {
		t.Errorf("the first outcome is %s", status)
	}
}
