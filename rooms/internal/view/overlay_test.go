package view_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"whiteboard/rooms/internal/roomtest"
	"whiteboard/rooms/internal/view"
	"whiteboard/sections"
)

// The archive holds the first two decisions, and a linked room may hold the rest.
var (
	oldest    = post{ID: "d-0", Type: sections.Decision, Title: "Queue", Body: "Use cron.", Created: now.Add(-2 * time.Hour)}
	archived  = post{ID: "d-1", Type: sections.Decision, Title: "Queue", Body: "Use Kafka.", Supersedes: ids{"d-0"}, Created: now.Add(-time.Hour)}
	revised   = post{ID: "d-2", Type: sections.Decision, Title: "Queue", Body: "Use Redis.", Supersedes: ids{"d-1"}}
	again     = post{ID: "d-3", Type: sections.Decision, Title: "Queue", Body: "Use NATS.", Supersedes: ids{"d-2"}}
	withdrawn = post{ID: "r-back", Type: sections.Withdraw, Thread: "d-2"}
	unlike    = post{ID: "n-1", Type: sections.Note, Title: "Other", Supersedes: ids{"d-1"}}
)

// linked returns the viewers of a room with these posts, and of its archive.
func linked(posts ...post) (own, archive view.Viewer) {
	team := roomtest.NewArchive()
	roomtest.Put(team, oldest)
	roomtest.Put(team, archived)
	room := roomWith(posts...)
	return view.Of(room), view.OfArchive(team, view.OverlayOf(room))
}

func TestEveryViewOfAnArchivedEntryGivesTheSameStatus(t *testing.T) {
	for _, row := range []struct {
		name       string
		room       []post
		want, diff string
	}{
		{"the room has not touched it", nil, "team current []", ""},
		{"the room revised it", []post{revised}, "team superseded [d-2]", "-Use Kafka.\n+Use Redis.\n"},
		{"the room revised it twice", []post{revised, again}, "team superseded [d-3]", "-Use Kafka.\n+Use NATS.\n"},
		{"the room withdrew its revision", []post{revised, withdrawn}, "team current []", ""},
		{"a post of another type names it", []post{unlike}, "team current []", ""},
	} {
		t.Run(row.name, func(t *testing.T) {
			_, archive := linked(row.room...)
			page, err := archive.ReadThread("d-1", "", nil, wholePage(), now)
			must(t, err)
			thread, err := archive.Thread("d-1", nil)
			must(t, err)
			for door, shown := range map[string]view.PostView{
				"heading":  archive.Heading(archive.Post("d-1")),
				"by id":    page.Posts[0],
				"by title": archive.Nearest(sections.Filter{Title: "queue"}, 5)[0],
				"web page": thread.Entry,
				"chain":    archive.Chain("d-1", 1).Revisions[0],
			} {
				equal(t, door, fmt.Sprint(shown.Archive, " ", shown.Status, " ", shown.SupersededBy), row.want)
				views := []view.PostView{shown}
				view.AddDiffs(views, 1)
				equal(t, door+": diff", strings.TrimPrefix(views[0].SuccessorDiff, "@@ -1 +1 @@\n"), row.diff)
			}
		})
	}
}

func TestAChainRunsAcrossBothBoards(t *testing.T) {
	for _, row := range []struct {
		name string
		room []post
		from sections.ID
		most int
		want string
	}{
		{"from the room's newest", []post{revised, again}, "d-3", 9, "d-0 d-1 d-2 d-3"},
		{"from the archive's oldest", []post{revised, again}, "d-0", 9, "d-0 d-1 d-2 d-3"},
		{"only the last few", []post{revised, again}, "d-0", 3, "d-1 d-2 d-3"},
		{"from the archive, once the revision is withdrawn", []post{revised, withdrawn}, "d-1", 9, "d-0 d-1"},
		{"from the withdrawal", []post{revised, withdrawn}, "r-back", 9, "d-0 d-1 d-2"},
		{"from a post of another type", []post{unlike}, "n-1", 9, "n-1"},
	} {
		home, other := linked(row.room...)
		if home.Post(row.from) == nil {
			home, other = other, home
		}
		equal(t, row.name, idsOf(other.Continue(home.Chain(row.from, row.most), row.most)), row.want)
	}
}

func TestASearchKnowsWhatTheRoomHasSuperseded(t *testing.T) {
	for _, row := range []struct {
		name   string
		room   []post
		status sections.Status
		want   string
	}{
		{"any status: the new text is above the old", []post{revised}, "", "d-2 current for d-1, d-1 superseded"},
		{"current", []post{revised}, sections.Current, "d-2 current for d-1"},
		{"superseded", []post{revised}, sections.Superseded, "d-1 superseded"},
		{"contested", []post{revised}, sections.Contested, ""},
		{"contested, once the revision is disputed", []post{revised, {Type: sections.Dispute, Thread: "d-2"}}, sections.Contested, "d-2 contested for d-1"},
		{"withdrawn", []post{revised}, sections.Withdrawn, ""},
		{"pending", []post{revised}, sections.Pending, ""},
		{"answered", []post{revised}, sections.Answered, ""},
		{"resolved", []post{revised}, sections.Resolved, ""},
		{"current, after two revisions", []post{revised, again}, sections.Current, "d-3 current for d-1"},
		{"current, once the revision is withdrawn", []post{revised, withdrawn}, sections.Current, "d-1 current"},
		{"superseded, once the revision is withdrawn", []post{revised, withdrawn}, sections.Superseded, ""},
		{"a close failed halfway, so both boards hold it", []post{archived, {Type: sections.Withdraw, Thread: "d-1"}}, sections.Current, ""},
	} {
		var filter sections.Filter
		if row.status != "" {
			filter.Statuses = []sections.Status{row.status}
		}
		equal(t, row.name, searchBoth(view.Search("kafka", filter, 10), row.room), row.want)
	}
	current := sections.Filter{Statuses: []sections.Status{sections.Current}}
	equal(t, "both texts match", searchBoth(view.Search("queue", current, 10), []post{revised}), "d-2 current for d-1")
	equal(t, "the archive's post by its id", searchBoth(view.Search("d-1", sections.Filter{}, 10), nil), "d-1 current")
	equal(t, "a replaced post by its id", searchBoth(view.Search("d-1", current, 10), []post{revised}), "d-2 current for d-1")
	equal(t, "one hit is asked for", searchBoth(view.Search("kafka", sections.Filter{}, 1), []post{revised}), "d-2 current for d-1")
}

// searchBoth names each hit, its status, and the outdated post that it stands in for.
func searchBoth(query view.Query, posts []post) string {
	own, archive := linked(posts...)
	var found []string
	for _, hit := range query.Best(append(own.Hits(query), own.WithoutCopies(archive.Hits(query))...)) {
		name := fmt.Sprint(hit.Entry.ID, " ", hit.Entry.Status)
		if hit.Outdated != "" {
			name += " for " + string(hit.Outdated)
		}
		found = append(found, name)
	}
	return strings.Join(found, ", ")
}
