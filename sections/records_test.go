package sections_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"whiteboard/sections"
	"whiteboard/sections/search"
)

// record returns a decision with the title Queue, imported from FOLDER/NUMBER.md of the repository pay.
func record(id sections.ID, folder string, number int, revises ...sections.ID) sections.Post {
	post := entry(sections.Decision, id, "Queue", revises...)
	post.Record = &sections.Record{Repository: []string{"pay", "host/pay"}, Path: fmt.Sprintf("%s/%d.md", folder, number), Number: strconv.Itoa(number)}
	return post
}

func byNumber(number int) sections.RecordLink {
	return sections.RecordLink{Number: strconv.Itoa(number)}
}

func superseding(post sections.Post, links ...sections.RecordLink) sections.Post {
	post.Record.Supersedes = links
	return post
}

func supersededBy(post sections.Post, links ...sections.RecordLink) sections.Post {
	post.Record.SupersededBy = links
	return post
}

func saying(post sections.Post, status sections.Status) sections.Post {
	post.OwnStatus = string(status)
	return post
}

func TestRecordsAndProposalsHaveTheStatusesThatTheirAuthorsMeant(t *testing.T) {
	t.Parallel()
	a := record("a", "adr", 1)
	b := func() sections.Post { return superseding(record("b", "adr", 2), byNumber(1)) }
	renamed := record("a2", "new", 7, "a")
	renamed.Record.Formerly = []string{"adr/1.md"}
	cases := []struct {
		name  string
		posts history
		want  string // each entry's status, and what is in its place
	}{
		{"the newer end", history{a, b()}, "superseded>b current"},
		{"the older end", history{supersededBy(record("a", "adr", 1), byNumber(2)), record("b", "adr", 2)}, "superseded>b current"},
		{"a missing successor", history{supersededBy(record("a", "adr", 1), byNumber(2))}, "superseded"},
		{"a proposed successor", history{a, saying(b(), sections.Proposed)}, "current proposed"},
		{"a rejected successor", history{a, saying(b(), sections.Withdrawn)}, "current withdrawn"},
		{"a link that a new version drops", history{a, b(), record("b2", "adr", 2, "b")}, "current superseded>b2 current"},
		{"an ordinary revision of the successor", history{a, b(), entry(sections.Decision, "c", "Bus", "b")}, "superseded>c superseded>c current"},
		{"a former path", history{a, renamed, superseding(record("b", "adr", 2), sections.RecordLink{Path: "adr/1.md"})}, "superseded>b superseded>b current"},
		{"its own folder first", history{a, record("x", "other", 1), b()}, "superseded>b current current"},
		{"a number that two have", history{record("x", "one", 1), record("y", "two", 1), b()}, "current current current"},
		{"two successors", history{a, b(), superseding(record("c", "adr", 3), byNumber(1))}, "superseded>c current current"},
		{"a cycle", history{superseding(record("a", "adr", 1), byNumber(2)), b()}, "superseded superseded"},
		{"a post with a record's title", history{a, entry(sections.Decision, "c", "Queue")}, "current current"},
		{"a version that is proposed again", history{a, saying(record("a2", "adr", 1, "a"), sections.Proposed)}, "superseded>a2 proposed"},
		{"a proposed revision", history{contract("c"), saying(contract("d", "c"), sections.Proposed)}, "current proposed"},
		{"a disputed proposal", history{saying(contract("c"), sections.Proposed), dispute("x", "c", "")}, "proposed"},
		{"an answer, which is no record", history{question(""), saying(answer("x", "ann"), sections.Proposed)}, "answered"},
	}
	for _, c := range cases {
		board := c.posts.board()
		var got []string
		for _, post := range c.posts {
			words := string(board.Status(post.ID))
			if latest := board.Latest(board.Post(post.ID)); latest.ID != post.ID {
				words += ">" + string(latest.ID)
			}
			if post.IsEntry() {
				got = append(got, words)
			}
		}
		if !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestRecordsAreFoundByRepositoryAndPresentPath(t *testing.T) {
	t.Parallel()
	removed := record("b2", "adr", 2, "b")
	removed.Record.Removed = true
	board := history{record("a", "adr", 1), superseding(record("a2", "new", 1, "a"), byNumber(2)), record("b", "adr", 2), removed}.board()
	records := board.Records()
	if got := idsOf(records.Heads("pay")); got != "a2 b2" {
		t.Errorf("the heads are %q", got)
	}
	if records.Head("pay", "adr/2.md") != board.Post("b2") || records.Head("pay", "adr/1.md") != nil || records.Head("", "adr/2.md") != nil {
		t.Error("want the removed record, and none at an old path or in another scope")
	}
	if records.Scope([]string{"fork", "host/pay"}) != "pay" || records.Scope([]string{"fork"}) != "" {
		t.Error("want the scope pay for a shared name, and none without")
	}
	if got := idsOf(board.Revisions(board.Post("b2"))); got != "b b2" {
		t.Errorf("the revisions are %q, want no other record among them", got)
	}
}

func TestASearchRanksAProposalBelowWhatIsInForce(t *testing.T) {
	t.Parallel()
	board := history{record("a", "adr", 1), saying(record("b", "adr", 2), sections.Proposed)}.board()
	for limit, want := range map[int]string{1: "a", 2: "a b"} {
		var found []*sections.Post
		for _, hit := range board.Search(search.Parse("queue"), sections.Filter{}, limit) {
			found = append(found, hit.Entry)
		}
		if idsOf(found) != want {
			t.Errorf("with limit %d: got %q, want %q", limit, idsOf(found), want)
		}
	}
}
