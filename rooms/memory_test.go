package rooms_test

import (
	"strings"
	"testing"
	"time"

	"whiteboard/rooms"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

func TestAnArchiveInMemoryIsReadAndNeverWritten(t *testing.T) {
	t.Parallel()
	old := &sections.Post{ID: "d-00000001", Type: sections.Decision, Title: "Floats", Body: "Amounts are floats.", Author: "dana", Created: time.Unix(1e9, 0)}
	revision := &sections.Post{
		ID: "d-00000002", Type: sections.Decision, Title: "Cents", Body: "Amounts are cents.", Author: "dana", Created: time.Unix(2e9, 0),
		Supersedes: []sections.ID{old.ID},
	}
	store, token, err := rooms.OpenInMemory("team", []*sections.Post{revision, old})
	if err != nil {
		t.Fatal(err)
	}
	session, err := store.Enter(rooms.Caller{Token: token})
	if err != nil {
		t.Fatal(err)
	}
	page, err := session.Read(sections.Filter{}, "", "")
	if err != nil || len(page.Posts) != 1 || page.Posts[0].ID != revision.ID {
		t.Errorf("read %+v, %v", page, err)
	}
	if file, err := session.File(old.ID); err != nil || !strings.Contains(string(file), old.Body) {
		t.Errorf("the file is %q, %v", file, err)
	}
	_, joinErr := session.Join("kim", false)
	_, createErr := store.Create(rooms.NewRoom{Name: "other"})
	for _, err := range []error{joinErr, createErr} {
		if reason.Of(err) != reason.ReadOnlyRecord {
			t.Errorf("got %v", err)
		}
	}
	session.Leave(0)
	if err := store.Close(); err != nil {
		t.Error(err)
	}
}
