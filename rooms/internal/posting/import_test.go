package posting_test

import (
	"testing"

	"whiteboard/rooms/internal/posting"
	"whiteboard/rooms/internal/roomtest"
	"whiteboard/sections"
)

func TestWhichVersionAnImportedRecordFollows(t *testing.T) {
	t.Parallel()
	importer := posting.Importer{Caller: ann, Repository: []string{"shop"}}
	version := func(id sections.ID, path, digest string, formerly ...string) *sections.Post {
		record := &sections.Record{Repository: importer.Repository, Path: path, Digest: digest, Formerly: formerly}
		return &sections.Post{ID: id, Type: sections.Decision, Title: path, Author: "ann", Created: now, Record: record}
	}
	room := roomtest.NewArchive("ann")
	a := roomtest.Put(room, *version("d-aaaaaaaa", "a.md", "1")).ID
	b := roomtest.Put(room, *version("d-bbbbbbbb", "b.md", "2")).ID
	for name, test := range map[string]struct {
		incoming posting.Incoming
		isNew    bool
		follows  ids
	}{
		"unchanged":                    {posting.Incoming{Record: version("", "a.md", "1")}, false, nil},
		"edited":                       {posting.Incoming{Record: version("", "a.md", "3")}, true, ids{a}},
		"swapped":                      {posting.Incoming{Record: version("", "a.md", "2"), Follows: b}, true, ids{b}},
		"after a version that is gone": {posting.Incoming{Record: version("", "a.md", "3"), Follows: "d-cccccccc"}, true, ids{a}},
		"once at another's path":       {posting.Incoming{Record: version("", "c.md", "3", "a.md")}, true, nil},
		"removed":                      {posting.Incoming{Removed: "b.md"}, true, ids{b}},
	} {
		post, isNew, err := posting.DecideIncoming(room, importer, test.incoming, now)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		equal(t, name, isNew, test.isNew)
		sameIDs(t, name, post.Supersedes, test.follows)
	}
}
